//! A figure for each field: the rows that are in one group and one event, and so can be compared.

use super::survey::formula_of;
use crate::engine::binding::rules::BoundRules;
use crate::engine::group::row_keys::names_of;
use crate::formula::{Evaluator, Expr, Formula};
use crate::value::{KeyTable, Keys, firsts};

/// The columns that tell events apart, without any that a key takes as a mark.
pub(super) fn event_columns(rules: &BoundRules) -> Vec<Formula> {
    let columns = super::cells::event_columns(rules).into_iter();
    let columns = columns.filter(|&column| !is_a_mark(column, rules));
    columns.map(|column| formula_of(&Expr::Column(column), rules)).collect()
}

/// Whether a key adds up the column or ranks by it, as it may one that is called `round`.
fn is_a_mark(column: usize, rules: &BoundRules) -> bool {
    let influences = rules.program.influences(&rules.by);
    influences.iter().any(|influence| matches!(*influence.part, Expr::Column(at) if at == column))
}

/// The figures of one batch.
pub(super) struct BatchFields<T> {
    /// `None` if all rows are one field.
    names: Option<Keys>,
    of_row: Vec<u32>,
    figures: Vec<T>,
}

impl<T: Default> BatchFields<T> {
    /// The fields of these rows, each of which agrees in the `columns`.
    pub(super) fn new<'a>(
        columns: &'a [Formula],
        values: &mut Evaluator<'a>,
        rows: &[usize],
    ) -> Self {
        if columns.is_empty() {
            return Self { names: None, of_row: Vec::new(), figures: vec![T::default()] };
        }
        let mut table = KeyTable::default();
        let rows = Vec::from_iter(rows.iter().map(|&row| row as u32));
        // A fault in a column is for its own stage to tell.
        let names = columns.iter().filter_map(|column| names_of(values, column, &rows).ok());
        let names = Keys::of_parts(names.collect(), rows.len());
        let of_row = table.number(&names);
        let names = names.only(&firsts(&of_row, 0));
        Self {
            names: Some(names),
            of_row,
            figures: (0..table.len()).map(|_| T::default()).collect(),
        }
    }

    /// The figure of the field of a row, by its place among those that were given.
    #[inline]
    pub(super) fn of(&mut self, at: usize) -> &mut T {
        &mut self.figures[self.of_row.get(at).map_or(0, |&field| field as usize)]
    }
}

/// The figures of all batches so far, in the order in which their fields came.
#[derive(Default)]
pub(super) struct Fields<T> {
    names: Option<KeyTable>,
    pub(super) figures: Vec<T>,
}

impl<T: Default> Fields<T> {
    pub(super) fn absorb(&mut self, batch: BatchFields<T>, mut merge: impl FnMut(&mut T, T)) {
        let numbers = match batch.names {
            Some(names) => self.names.get_or_insert_with(|| KeyTable::with_room(0)).number(&names),
            None => vec![0],
        };
        self.figures.resize_with(self.names.as_ref().map_or(1, KeyTable::len), T::default);
        for (field, figure) in numbers.into_iter().zip(batch.figures) {
            merge(&mut self.figures[field as usize], figure);
        }
    }
}
