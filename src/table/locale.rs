//! What the first mebibyte of a sheet proves about its conventions. It is looked at only when a
//! cell cannot be understood on its own.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::records::{CarefulSplitter, Separator, valid_start};
use super::sample::Sample;
use crate::base::input::Head;
use crate::value::{
    Forms, Kind, Meaning, Number, Question, Side, Suffix, plain_value, spell, spell_loosely,
};

pub(crate) struct LocaleSample {
    rows: Sample,
    separator: Separator,
    /// What each column's cells prove, and what all of them do.
    forms: OnceLock<(Vec<Forms>, Forms)>,
    has_commas: OnceLock<bool>,
    loose_cells: OnceLock<Vec<LooseCells>>,
    fine_numbers: OnceLock<Vec<Number>>,
    lead: Option<Lead>,
}

/// For rows that were put together: the first file, whose conventions they follow.
#[derive(Clone)]
pub(crate) struct Lead {
    pub(crate) sample: Arc<LocaleSample>,
    /// By column: the one of that file that it comes from.
    pub(crate) columns: Vec<Option<usize>>,
    /// With several files: what the options say of the first. The others' cells were spelled to fit.
    pub(crate) chosen_for_several: Option<[Option<Side>; 2]>,
}

/// What a column's cells show about those of its cells that are spelled loosely.
#[derive(Clone, Default)]
pub(super) struct LooseCells {
    /// What these prove.
    pub(super) proof: Forms,
    /// The first to have a maximum, and that maximum.
    pub(super) first_out_of: Option<(Number, String)>,
    /// Whether a later one has another.
    pub(super) maxima_differ: bool,
    /// The time zones that they name, such as `Europe/Paris`.
    pub(super) places: BTreeSet<String>,
}

/// How large a column's numbers are.
#[derive(Clone, Default)]
pub(crate) struct Sizes {
    /// The greatest of those that have only one reading, and its text.
    pub(crate) greatest_sure: Option<(Number, String)>,
    /// The least of those that have two, if they are read as thousands.
    pub(crate) least_in_thousands: Option<Number>,
}

impl LocaleSample {
    pub(crate) fn new(head: Head, separator: Separator) -> Self {
        Self::of(Sample::Text(head), separator)
    }

    pub(super) fn of(rows: Sample, separator: Separator) -> Self {
        Self {
            rows,
            separator,
            forms: OnceLock::new(),
            has_commas: OnceLock::new(),
            loose_cells: OnceLock::new(),
            fine_numbers: OnceLock::new(),
            lead: None,
        }
    }

    pub(crate) fn led_by(rows: Sample, separator: Separator, lead: Lead) -> Self {
        Self { lead: Some(lead), ..Self::of(rows, separator) }
    }

    /// How long the first lines of a sheet that is still to be read are, or else 0.
    pub(super) fn row_bytes(&self) -> usize {
        let opening = self.rows.opening();
        opening.len() / memchr::memchr_iter(b'\n', &opening).count().max(1)
    }

    pub(crate) fn is_of_several_files(&self) -> bool {
        self.lead.as_ref().is_some_and(|it| it.chosen_for_several.is_some())
    }

    /// What the options say of the first of several files.
    pub(super) fn chosen_for_several(&self, question: Question) -> Option<Side> {
        self.lead.as_ref()?.chosen_for_several?[question as usize]
    }

    /// A sample that is kept for long must not depend on its file.
    pub(crate) fn copied(&self) -> std::io::Result<Self> {
        Ok(Self { lead: self.lead.clone(), ..Self::of(self.rows.copied()?, self.separator) })
    }

    /// How to read a cell of `column`, or a parameter, that has two readings, if that is known.
    pub(super) fn side(
        &self,
        column: Option<usize>,
        question: Question,
        usual: Option<Side>,
    ) -> Option<Side> {
        if let Some(Lead { sample, columns, chosen_for_several }) = &self.lead {
            let proven = || sample.side(column.and_then(|it| *columns.get(it)?), question, usual);
            return match chosen_for_several {
                Some(chosen) => {
                    chosen[question as usize].or_else(proven).or(usual).or(Some(Side::BOTH[0]))
                }
                None => proven(),
            };
        }
        let is_point = (question, usual) == (Question::Decimal, Some(Side::POINT));
        if is_point && self.separator != Separator::SEMICOLON && !self.has_commas() {
            return usual;
        }
        // Only in a `;` file is `1.234` in doubt enough for other columns to decide it.
        let usual = usual.filter(|_| !is_point || self.separator != Separator::SEMICOLON);
        let (columns, sheet) = self.forms();
        match proven(column.and_then(|it| columns.get(it)).copied().unwrap_or_default(), question) {
            [None, None] if usual.is_some() => usual,
            [None, None] => only(proven(*sheet, question)),
            own => only(own),
        }
    }

    /// The mark that the sheet is told or shown to have. One of several files does not speak for the
    /// others' points.
    pub(super) fn sure_decimal_mark(&self) -> Option<Side> {
        match &self.lead {
            Some(Lead { chosen_for_several: Some([chosen, _]), .. }) => {
                chosen.or(self.shows_decimal_comma().then_some(Side::COMMA))
            }
            _ => self.side(None, Question::Decimal, None),
        }
    }

    /// Whether the cells show a decimal comma, and never a point.
    pub(super) fn shows_decimal_comma(&self) -> bool {
        if let Some(lead) = &self.lead {
            let chosen = lead.chosen_for_several.and_then(|it| it[Question::Decimal as usize]);
            return chosen
                .map_or_else(|| lead.sample.shows_decimal_comma(), |it| it == Side::COMMA);
        }
        self.separator != Separator::COMMA
            && self.has_commas()
            && only(proven(self.forms().1, Question::Decimal)) == Some(Side::COMMA)
    }

    /// Whether any cell can be read only with a decimal comma.
    pub(crate) fn has_decimal_comma(&self) -> bool {
        self.forms().1.contains(Forms::proving(Question::Decimal, Side::COMMA))
    }

    /// Whether any cell can hold a comma. Most sheets with three decimals need no more proof.
    fn has_commas(&self) -> bool {
        let sign = if self.separator == Separator::COMMA { b'"' } else { b',' };
        let look = || {
            let mut is_found = false;
            self.rows.each_piece(self.separator, |bytes, _| {
                is_found = memchr::memchr(sign, bytes).is_some();
                if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            is_found
        };
        *self.has_commas.get_or_init(look)
    }

    /// Whether a letter may follow a slash in one of these columns, as it does in `Europe/Paris`.
    pub(super) fn may_name_places(&self, columns: &[usize]) -> bool {
        let has_a_place = |bytes: &[u8]| {
            memchr::memchr_iter(b'/', bytes)
                .any(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic))
        };
        columns.iter().any(|&column| self.rows.may_pass(column, has_a_place))
    }

    /// Shows `visit` the cells of each row until it breaks. Says whether it saw the whole sheet.
    pub(crate) fn each_row(
        &self,
        mut visit: impl FnMut(&[Cow<'_, str>]) -> ControlFlow<()>,
    ) -> bool {
        let mut visit_after = |seen: usize, bytes: &[u8], ends_with_a_row| {
            let mut splitter =
                CarefulSplitter::new(valid_start(bytes), self.separator, ends_with_a_row);
            let (mut cells, mut rows) = (Vec::new(), 0);
            while let Ok(true) = splitter.next(&mut cells) {
                rows += 1;
                if rows > seen {
                    visit(&cells)?;
                }
            }
            ControlFlow::Continue(rows)
        };
        let ControlFlow::Continue(seen) = visit_after(0, &self.rows.opening(), false) else {
            return false;
        };
        self.rows.each_piece(self.separator, |bytes, ends_with_a_row| {
            visit_after(seen, bytes, ends_with_a_row).map_continue(drop)
        })
    }

    /// What `note` makes of each column's trimmed cells.
    fn by_column<T: Clone + Default>(&self, note: impl Fn(&mut T, &str)) -> Vec<T> {
        let mut columns = Vec::new();
        self.each_row(|cells| {
            columns.resize(columns.len().max(cells.len()), T::default());
            for (at, cell) in cells.iter().enumerate().filter(|it| !self.rows.is_typed(it.0)) {
                note(&mut columns[at], cell.trim());
            }
            ControlFlow::Continue(())
        });
        columns
    }

    fn forms(&self) -> &(Vec<Forms>, Forms) {
        self.forms.get_or_init(|| {
            let columns: Vec<Forms> = self.by_column(|forms, cell| {
                if let Ok(Some(spelled)) = spell(cell) {
                    *forms |= proof(&spelled.meaning);
                }
            });
            let sheet = columns.iter().copied().collect();
            (columns, sheet)
        })
    }

    /// By column.
    pub(super) fn loose_cells(&self) -> &[LooseCells] {
        self.loose_cells.get_or_init(|| {
            self.by_column(|found: &mut LooseCells, cell| {
                // It may be a half, so it takes another mark out of 2 to show that it is one.
                let is_loose = cell != "1/2"
                    && plain_value(cell.as_bytes(), b'.').is_none()
                    && matches!(spell(cell), Ok(None));
                let Some((spelled, suffix)) = is_loose.then(|| spell_loosely(cell)).flatten()
                else {
                    return;
                };
                found.proof |= proof(&spelled.meaning);
                match suffix {
                    Some(Suffix::OutOf(most)) => {
                        let (first, _) =
                            found.first_out_of.get_or_insert_with(|| (most.clone(), cell.into()));
                        found.maxima_differ |= *first != most;
                    }
                    Some(Suffix::Place(place)) => _ = found.places.insert(place),
                    _ => {}
                }
            })
        })
    }

    pub(crate) fn sizes(&self, column: usize) -> Sizes {
        let mut sizes = Sizes::default();
        self.each_row(|cells| {
            let cell = cells.get(column).map_or("", |cell| cell.trim());
            let number = spell(cell).ok().flatten().filter(|spelled| spelled.kind == Kind::Number);
            match number.map(|spelled| spelled.meaning) {
                Some(Meaning::Plain(amount) | Meaning::Proving(_, _, amount))
                    if !amount.is_zero() =>
                {
                    sizes.greatest_sure =
                        sizes.greatest_sure.take().max(Some((amount.abs(), cell.into())));
                }
                Some(Meaning::Either { readings: [first, second], .. }) => {
                    let thousands = first.abs().max(second.abs());
                    sizes.least_in_thousands =
                        sizes.least_in_thousands.take().into_iter().chain([thousands]).min();
                }
                _ => {}
            }
            ControlFlow::Continue(())
        });
        sizes
    }

    /// In ascending order, what the numbers of all columns that are very close to a short decimal are
    /// read as.
    pub(super) fn fine_numbers(&self) -> &[Number] {
        self.fine_numbers.get_or_init(|| {
            let mut numbers = Vec::new();
            self.each_row(|cells| {
                let has_run =
                    |cell: &&Cow<'_, str>| cell.contains("00000000") || cell.contains("99999999");
                for spelled in
                    cells.iter().filter(has_run).filter_map(|cell| spell(cell.trim()).ok()?)
                {
                    if let Meaning::Proving(Question::Decimal, _, amount) = spelled.meaning {
                        numbers.push(amount.without_noise().unwrap_or(amount));
                    }
                }
                ControlFlow::Continue(())
            });
            numbers.sort_unstable();
            numbers
        })
    }
}

fn proof(meaning: &Meaning) -> Forms {
    match *meaning {
        Meaning::Proving(question, side, _) => Forms::proving(question, side),
        _ => Forms::empty(),
    }
}

pub(super) fn proven(forms: Forms, question: Question) -> [Option<Side>; 2] {
    Side::BOTH.map(|side| forms.contains(Forms::proving(question, side)).then_some(side))
}

pub(super) fn only([first, second]: [Option<Side>; 2]) -> Option<Side> {
    first.xor(second)
}
