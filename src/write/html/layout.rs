//! Which columns the page has, and which of them say who a row is and what decided its place.

use foldhash::HashSet;

use super::numbers::NumberFormat;
use super::wording::key_heading;
use crate::table::{
    Column, Compared, Disclosure, KeyFacts, Report, ResultCodes, Role, Row, has, name_words,
    names_competitors, names_ids, names_teams,
};
use crate::write::profile::ColumnProfile;

/// So many rows show which column tells rows apart, and how wide its letters are.
const SAMPLE_ROWS: usize = 200;

/// A heading with nothing but these words is that of a person's name, or of a part of it.
const PERSONAL_NAMES: &str = "name first last given family full surname forename firstname lastname \
    fullname vorname nachname nom prénom nombre apellido apellidos voornaam achternaam";

/// What a column is to a reader. On a narrow screen, all but the details share a row's first line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Rank,
    Name,
    Score,
    Detail,
}

pub(super) struct PageColumn {
    /// Its place in [`Layout::all`].
    pub(super) at: usize,
    pub(super) part: Part,
    pub(super) profile: ColumnProfile,
    /// Unless it holds mostly text.
    pub(super) numbers: Option<NumberFormat>,
    /// The longest code that stands beside one of its results.
    pub(super) longest_code: Option<String>,
}

pub(super) struct Layout {
    pub(super) keys: Vec<KeyFacts>,
    /// The columns of the standings, and then one for each key.
    pub(super) all: Vec<Column>,
    pub(super) columns: Vec<PageColumn>,
    pub(super) codes: ResultCodes,
    pub(super) sample: Vec<Row>,
    /// For figures that stand in no column.
    pub(super) plain: NumberFormat,
    /// Whether a sentence can call a row by its [`Part::Name`], which may be a mere `pass`.
    pub(super) has_true_names: bool,
}

impl Layout {
    pub(super) fn of(report: &dyn Report) -> Self {
        let (keys, own) = (report.keys(), report.columns());
        let key_column = |(number, key): (usize, &KeyFacts)| match key.compares {
            Compared::Value { shown: Disclosure::Unlisted { places }, .. } => {
                Column::for_key(key_heading(key, number), places)
            }
            _ => Column::for_key(String::new(), None),
        };
        let all = own.iter().cloned().chain(keys.iter().enumerate().map(key_column)).collect();
        let sample = report.rows().take(SAMPLE_ROWS).collect();
        let mut layout = Self {
            keys,
            all,
            columns: Vec::new(),
            codes: report.result_codes(),
            sample,
            plain: NumberFormat::plain(report.decimal_mark()),
            has_true_names: false,
        };

        // A group's name is in its heading.
        let mut shown = Vec::from_iter((0..own.len()).filter(|&at| !own[at].names_group));
        let of_keys = (0..layout.keys.len()).filter_map(|key| layout.column_of_key(key));
        shown.extend(of_keys.filter(|&at| at >= own.len()));
        if shown.is_empty() {
            shown.extend(0..own.len());
        }
        let profiles = ColumnProfile::of_cells(report, &layout.all, &shown);
        let mut longest_codes = vec![None; layout.all.len()];
        for (&(at, _), code) in &layout.codes {
            longest_codes[at] = longest_codes[at].max(Some((code.len(), code)));
        }
        let column = |(at, profile): (usize, ColumnProfile)| {
            let part = match layout.all[at].role() {
                Role::Rank => Part::Rank,
                _ if layout.column_of_key(0) == Some(at) => Part::Score,
                _ => Part::Detail,
            };
            let numbers = (part != Part::Rank)
                .then(|| NumberFormat::of_column(report, (at, &layout.all[at]), &profile));
            let longest_code = longest_codes[at].map(|(_, code)| code.clone());
            PageColumn { at, part, profile, numbers: numbers.flatten(), longest_code }
        };
        layout.columns = shown.into_iter().zip(profiles).map(column).collect();
        for name in layout.name_columns() {
            layout.columns[name].part = Part::Name;
            layout.has_true_names |= layout.names_rows(layout.columns[name].at);
        }
        layout
    }

    /// The place in [`Self::all`] of a key's figures, unless it has none or they are held back.
    pub(super) fn column_of_key(&self, key: usize) -> Option<usize> {
        match self.keys[key].compares {
            Compared::Value { shown: Disclosure::InColumn(at), .. } => Some(at),
            Compared::Value { shown: Disclosure::Unlisted { .. }, .. } => {
                Some(self.all.len() - self.keys.len() + key)
            }
            Compared::Category(column) => column,
            _ => None,
        }
    }

    /// How the figures of a key are printed in its column.
    pub(super) fn format_of_key(&self, key: usize) -> &NumberFormat {
        let at = self.column_of_key(key);
        let column = self.columns.iter().find(|column| Some(column.at) == at);
        column.and_then(|column| column.numbers.as_ref()).unwrap_or(&self.plain)
    }

    /// The column that best says who a row is, with its neighbour if the two are parts of one name.
    fn name_columns(&self) -> Vec<usize> {
        let names = |own: usize| {
            let column = &self.all[self.columns[own].at];
            [column.name(), column.heading()]
        };
        let is_personal = |own: usize| {
            self.columns[own].numbers.is_none() && names(own).into_iter().any(names_persons)
        };
        let may_name = |&own: &usize| {
            let PageColumn { at, part, numbers, .. } = &self.columns[own];
            let column = &self.all[*at];
            let is_an_id = names_ids(column.name()) || names_competitors(column.name());
            *part == Part::Detail
                && (column.names_competitor || numbers.is_none() || is_an_id && !column.is_counted)
                && *at < self.all.len() - self.keys.len()
        };
        let best = (0..self.columns.len()).filter(may_name).min_by_key(|&own| {
            let PageColumn { at, profile, numbers, .. } = &self.columns[own];
            let (column, names) = (&self.all[*at], names(own));
            let is_an_id = numbers.is_some() || profile.has_ids || names_ids(column.name());
            (
                is_an_id || !column.names_competitor,
                !is_personal(own),
                self.repeats_itself(*at),
                is_an_id,
                !names.into_iter().any(names_competitors),
                names.into_iter().any(names_teams),
                column.role() == Role::Derived,
            )
        });
        let Some(best) = best else { return Vec::new() };
        let next = Some(best + 1).filter(|&next| next < self.columns.len() && may_name(&next));
        [best]
            .into_iter()
            .chain(next.filter(|&next| is_personal(best) && is_personal(next)))
            .collect()
    }

    /// Whether the rules, a column's heading or its cells show that it holds names.
    fn names_rows(&self, at: usize) -> bool {
        let column = &self.all[at];
        let is_telling = |name| names_persons(name) || names_competitors(name);
        column.names_competitor
            || [column.name(), column.heading()].into_iter().any(is_telling)
            || column.role() == Role::Input && !self.repeats_itself(at)
    }

    /// Whether over a quarter of a column's first cells are empty, or like an earlier one of their group.
    fn repeats_itself(&self, column: usize) -> bool {
        let cells = self.sample.iter().map(|row| (row.group(), row.cells()[column].text().trim()));
        let different = HashSet::from_iter(cells.filter(|(_, text)| !text.is_empty()));
        4 * different.len() < 3 * self.sample.len()
    }
}

fn names_persons(heading: &str) -> bool {
    let words = name_words(heading);
    !words.is_empty() && words.iter().all(|word| has(PERSONAL_NAMES, word))
}
