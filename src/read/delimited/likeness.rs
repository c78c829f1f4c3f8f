//! Telling a header from the rows of data and of totals that the rules may also happen to fit.

use std::borrow::Cow;

use crate::table::{Certainty, is_missing_word, names_competitors, summary_label};
use crate::value::{Kind, spell, spell_loosely};

type Cells<'a> = &'a [Cow<'a, str>];

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Empty,
    /// A word for a missing mark, which may stand among cells of any sort.
    Missing,
    Text,
    /// Gradebooks have columns named 2024, over marks that are no years.
    Year,
    Amount,
    Date,
}

impl Sort {
    fn of(cell: &str) -> Self {
        let cell = cell.trim();
        match spell(cell).ok().flatten().or_else(|| Some(spell_loosely(cell)?.0)) {
            _ if cell.is_empty() => Self::Empty,
            None if is_missing_word(cell) => Self::Missing,
            None => Self::Text,
            Some(_) if matches!(cell.parse(), Ok(1900..=2100)) => Self::Year,
            Some(spelled) if matches!(spelled.kind, Kind::Number | Kind::Duration) => Self::Amount,
            Some(_) => Self::Date,
        }
    }

    fn is_value(self) -> bool {
        matches!(self, Self::Year | Self::Amount | Self::Date)
    }
}

/// A row that may be the header, with the rows around it.
pub(super) struct Candidate<'a> {
    pub(super) cells: Cells<'a>,
    /// The full rows above it, and some of the rows below.
    pub(super) above: Vec<Cells<'a>>,
    pub(super) below: Vec<Cells<'a>>,
}

impl Candidate<'_> {
    fn sorts(&self) -> Vec<Sort> {
        self.cells.iter().map(|cell| Sort::of(cell)).collect()
    }

    fn sorts_below(&self, column: usize) -> impl Iterator<Item = Sort> {
        self.below.iter().filter_map(move |row| Some(Sort::of(row.get(column)?)))
    }

    /// Whether it has a label such as Total, with numbers after it. In a header, that is the name of a
    /// column of numbers.
    pub(super) fn is_summary(&self) -> bool {
        let sorts = self.sorts();
        let Some(first_value) = sorts.iter().position(|it| it.is_value()) else { return false };
        let is_label = |cell: &Cow<'_, str>| {
            summary_label(cell).is_some_and(|label| label.certainty > Certainty::Partial)
        };
        let Some(label) = self.cells[..first_value].iter().position(is_label) else { return false };
        // Years or dates over marks are the names of columns.
        let is_a_name = |(column, &sort): (usize, &Sort)| {
            matches!(sort, Sort::Year | Sort::Date)
                && self.sorts_below(column).any(|it| it == Sort::Amount)
        };
        if sorts.iter().enumerate().filter(|it| it.1.is_value()).all(is_a_name) {
            return false;
        }
        let is_alone = sorts.iter().filter(|it| **it == Sort::Text).count() == 1;
        let heads_values = self.sorts_below(label).any(Sort::is_value);
        match self.above.is_empty() {
            true => is_alone && !heads_values,
            false => is_alone || !heads_values,
        }
    }

    /// Whether it has marks, and nothing sets it apart from the rows below.
    pub(super) fn may_be_data(&self) -> bool {
        let sorts = self.sorts();
        let stands_out = |(column, &sort): (usize, &Sort)| {
            let mut values = self.sorts_below(column).filter(|it| it.is_value()).peekable();
            let is_alike = |below| below == sort || (sort, below) == (Sort::Amount, Sort::Year);
            !matches!(sort, Sort::Empty | Sort::Missing)
                && values.peek().is_some()
                && !values.any(is_alike)
        };
        let is_all_text = |row: &Cells<'_>| row.iter().all(|it| Sort::of(it) == Sort::Text);
        // Problems, judges and holes are numbered so, and pandas starts at 0.
        let numbers: Vec<u32> = self.cells.iter().filter_map(|it| it.trim().parse().ok()).collect();
        let counts_up =
            |from| numbers.len() >= 2 && numbers.iter().copied().eq((from..).take(numbers.len()));
        let is_numbered = (counts_up(0) || counts_up(1)) && !self.above.iter().any(is_all_text);
        sorts.iter().any(|sort| sort.is_value())
            && !sorts.iter().enumerate().any(stands_out)
            && !is_numbered
            && !self
                .cells
                .iter()
                .any(|it| !it.contains(|it: char| it.is_ascii_digit()) && names_competitors(it))
    }
}
