//! `overwrite`: an output that would replace other work.
//!
//! The library opens no file, so this check looks at no point of a run. Whoever writes a file asks it first.

use crate::Error;
use crate::base::message::{Message, message};
use crate::base::text::{excerpt, folded, printable};
use crate::engine::binding::output::Content;
use crate::engine::binding::settings::RankOptions;
use crate::engine::checks::table::OVERWRITE;
use crate::engine::standings::report::Ranked;
use crate::formula::is_named_like_a_place;
use crate::table::Report;

/// Only so many rows of a sheet, and of the standings, are compared.
pub(crate) const COMPARED_ROWS: usize = 1000;

/// So many rows are not in order by chance.
const ROWS_BEYOND_CHANCE: usize = 6;

/// What a file holds that is not ours to replace.
pub(crate) enum OtherWork {
    Page,
    /// The names of its sheets.
    Workbook(Vec<String>),
    Sheet,
}

impl OtherWork {
    /// `name` is the file's.
    pub(crate) fn refusal(&self, name: &str) -> Error {
        let what = match self {
            Self::Page => "a page that is not earlier standings".into(),
            Self::Workbook(sheets) => {
                let shown: Vec<_> = sheets.iter().take(3).map(excerpt).collect();
                let more = if sheets.len() > shown.len() { ", ..." } else { "" };
                format!("a workbook whose sheets would all be lost ({}{more})", shown.join(", "))
            }
            Self::Sheet => "a sheet with the columns of an input, and not earlier standings".into(),
        };
        let cause = format!("the output would replace {}, which is {what}: ", printable(name));
        refusal(message![cause, "name another file"])
    }
}

/// For standard output that goes into the input of this name.
pub(crate) fn refusal_to_append(name: &str) -> Error {
    let cause = format!("standard output goes into the input {}: ", printable(name));
    refusal(message![cause, "send it to another file"])
}

fn refusal(cause: Message) -> Error {
    Error::rules(OVERWRITE.explain(cause))
}

/// The start of a sheet that an output would replace.
pub(crate) struct ExistingSheet {
    pub(crate) names: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// Tells a sheet that is like an input from one that is like the standings. All names are folded.
pub(crate) struct Likeness<'a> {
    ranked: &'a Ranked,
    inputs: Vec<String>,
    /// Those of the inputs that go into a key.
    key_inputs: Vec<String>,
    outputs: Vec<String>,
    rank_name: String,
}

fn folded_names<'n>(names: impl IntoIterator<Item = &'n String>) -> Vec<String> {
    names.into_iter().map(|name| folded(name.trim())).filter(|name| !name.is_empty()).collect()
}

impl<'a> Likeness<'a> {
    pub(crate) fn new(ranked: &'a Ranked, options: &RankOptions) -> Self {
        let rules = &ranked.ranking.rules;
        let is_a_side = |name: &String| options.sides.iter().any(|side| side.0 == *name);
        let inputs = rules.reader.schema.names.iter().zip(&rules.key_inputs);
        let inputs = inputs.filter(|(name, _)| !is_a_side(name));
        Self {
            ranked,
            key_inputs: folded_names(inputs.clone().filter(|input| *input.1).map(|input| input.0)),
            inputs: folded_names(inputs.map(|input| input.0)),
            outputs: folded_names(rules.output.iter().map(|column| &column.0)),
            rank_name: folded(options.rank_name.as_deref().unwrap_or("rank")),
        }
    }

    /// Whether a header has a column that is ranked by, and either most of the input's or no others.
    pub(crate) fn has_input_columns(&self, names: &[String]) -> bool {
        let names = folded_names(names);
        let shared = names.iter().filter(|name| self.inputs.contains(name)).count();
        self.key_inputs.iter().any(|input| names.contains(input))
            && (2 * shared > self.inputs.len() || shared == names.len() && shared > 1)
    }

    pub(crate) fn has_output_columns(&self, names: &[String]) -> bool {
        let headings = self.ranked.columns().iter().map(|column| column.heading().to_owned());
        let names = folded_names(names);
        names == self.outputs || names == folded_names(&Vec::from_iter(headings))
    }

    pub(crate) fn is_earlier_standings(&self, sheet: &ExistingSheet) -> bool {
        let names = folded_names(&sheet.names);
        let is_alike = self.has_output_columns(&sheet.names);
        let is_new = |name: &String| !self.inputs.contains(name);
        let has_ranks = sheet.names.iter().enumerate().any(|(at, name)| {
            let name = folded(name.trim());
            let is_a_rank = name == self.rank_name || name == "rank";
            (is_a_rank || is_new(&name) && is_named_like_a_place(&name)) && holds_places(sheet, at)
        });
        let is_a_selection = is_alike || self.inputs.iter().any(|input| !names.contains(input));
        has_ranks
            || is_alike && names.iter().any(is_new)
            || is_a_selection && self.is_an_earlier_order(sheet)
    }

    /// Standings without ranks are known by their order, and by having some of today's competitors.
    fn is_an_earlier_order(&self, sheet: &ExistingSheet) -> bool {
        let (rules, report): (_, &dyn Report) = (&self.ranked.ranking.rules, self.ranked);
        let is_text = |cell: &str| rules.reader.as_typed(None, cell).is_none() && !cell.is_empty();
        let own = report.rows().take(COMPARED_ROWS);
        let own = own.filter_map(|row| {
            let shown = row.cells().iter().zip(&rules.output);
            let mut cells = shown.filter(|(_, column)| column.1 != Content::Rank);
            cells.find(|(cell, _)| is_text(cell.text())).map(|(cell, _)| cell.text().to_owned())
        });
        let names: Vec<String> = own.collect();
        let has_a_competitor = sheet.rows.iter().flatten().any(|cell| names.contains(cell));

        let key = &rules.by[0];
        let key_name = folded(key.formula.text.trim().trim_matches('`'));
        let Some(column) = sheet.names.iter().position(|name| folded(name.trim()) == key_name)
        else {
            return has_a_competitor && self.has_output_columns(&sheet.names);
        };
        let scores = sheet.rows.iter().filter_map(|row| rules.reader.as_typed(None, &row[column]));
        let scores: Vec<_> = scores.map(Some).collect();
        let breaks = scores.windows(2).filter(|pair| key.order(&pair[0], &pair[1]).is_gt()).count();
        let sections = report.group_count() * (1 + usize::from(rules.unranked.is_some()));
        breaks < sections.max(1)
            && (has_a_competitor || scores.len() >= ROWS_BEYOND_CHANCE * sections)
    }
}

/// Whether the column has nothing but numbers from 1 up, and empty cells.
fn holds_places(sheet: &ExistingSheet, column: usize) -> bool {
    let is_a_place = |cell: &str| cell.replace(',', ".").parse().is_ok_and(|rank: f64| rank >= 1.0);
    sheet.rows.iter().map(|row| row[column].trim()).all(|cell| cell.is_empty() || is_a_place(cell))
}

/// Whether a file that starts so is a page, and not one that this program wrote.
pub(crate) fn is_a_foreign_page(opening: &[u8]) -> bool {
    let opening = String::from_utf8_lossy(&opening[..opening.len().min(1024)]).to_lowercase();
    let opening = opening.trim_start_matches('\u{FEFF}').trim_start();
    let is_a_page =
        opening.starts_with('<') || opening.contains("<html") || opening.contains("<!doctype");
    is_a_page
        && !opening.contains(
            "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-",
        )
}
