//! Refuses a name that is a typed value in one stacked input, and is spelt otherwise as text in another.
//! Names go by their text, and a typed value has only one spelling.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::Error;
use crate::base::message::{message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::SPELLING;
use crate::table::{CellReader, Table, is_plain_text};
use crate::value::{Style, Value};

/// `table` is the stack of all inputs.
pub(in crate::engine) fn look_at_stack(table: &Table, rules: &BoundRules) -> Result<(), Error> {
    let names = rules.per_formulas.iter().chain(&rules.each_formulas).chain(&rules.event);
    let columns = rules.inputs_of(names.filter(|_| rules.checks(&SPELLING)));
    columns.into_iter().find_map(|column| other_spelling(table, column)).map_or(Ok(()), Err)
}

fn other_spelling(table: &Table, column: usize) -> Option<Error> {
    let columns =
        table.schema.columns.as_ref().filter(|it| it.is_typed && it.holds_text(column))?;
    let typed = |row: usize| match columns.cell(row, column) {
        Value::Typed(_, cell) => cell.map(|value| value.shown(Style::PLAIN)),
        _ => None,
    };
    (0..columns.rows()).find_map(typed)?;
    let all_typed = LazyCell::new(|| HashSet::from_iter((0..columns.rows()).filter_map(typed)));
    let reader = CellReader::new(&table.schema);
    (0..columns.rows()).find_map(|row| {
        let Value::Cell(_, text) = columns.cell(row, column) else { return None };
        let value =
            (!is_plain_text(text.as_bytes())).then(|| reader.as_typed(Some(column), &text))??;
        let printed = value.shown(Style::PLAIN);
        (printed != text.trim() && all_typed.contains(&printed)).then(|| {
            let doubt = format!(" may be the value {printed} of an input with types");
            let cell = message![reader.column_named(column), ": the text ", quote(text.trim())];
            let remedy = ": if they are one, give the column one type in all inputs";
            SPELLING.refusal(table.line(row), message![cell, doubt, remedy])
        })
    })
}
