//! `noise`: rounding errors of a spreadsheet, as in 59.999999999999986.
//!
//! The table's reader removes them, so that no rule ever sees one. This tells of the first.

use std::collections::BTreeSet;

use super::Look;
use super::cells::value_at;
use crate::Error;
use crate::base::message::message;
use crate::engine::checked_rows::CheckedRows;
use crate::engine::checks::table::NOISE;
use crate::engine::collector::Collector;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::table::FormatExample;
use crate::value::{Forms, Style};

pub(super) const LOOKS: &[Look] = &[Look::Rows(stage)];

fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    Some(Box::new(Noise { rules, checked: CheckedRows::new(rules), first: SoFar::default() }))
}

struct Noise<'r> {
    rules: &'r BoundRules,
    checked: CheckedRows,
    first: SoFar<Option<NoisyCell>>,
}

struct NoisyCell {
    cell: FormatExample,
    read_as: String,
}

impl Noise<'_> {
    fn first_in(&self, scanner: &mut BatchScanner<'_>, column: usize) -> Option<NoisyCell> {
        let (batch, reader) = (scanner.batch, &self.rules.reader);
        let mut rows = (0..batch.len()).filter(|&row| self.checked.has(scanner, row, column));
        let row = rows.find(|&row| {
            reader.forms_of(column, &batch.text(row, column)).contains(Forms::NOISE)
        })?;
        let (line, text) = (batch.offset(row).line, batch.text(row, column).trim().into());
        Some(NoisyCell {
            cell: FormatExample { column, forms: Forms::NOISE, line, text },
            read_as: value_at(scanner, row, column)?.shown(Style::PLAIN),
        })
    }
}

impl RowStage for Noise<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let noisy = scanner
            .values
            .columns
            .examples
            .iter()
            .filter(|example| example.forms.contains(Forms::NOISE));
        let columns = BTreeSet::from_iter(noisy.map(|example| example.column));
        let firsts = columns.into_iter().filter_map(|column| self.first_in(scanner, column));
        let Some(mut first) = firsts.min_by_key(|first| first.cell.line) else { return Ok(None) };
        in_turn(move |_, start| {
            first.cell.line += start.line;
            self.first.get().get_or_insert(first);
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        if let Some(NoisyCell { cell, read_as }) = self.first.get().take() {
            collector.findings.notes.push(NOISE.note(message![
                self.rules.reader.column_named(cell.column),
                ": ",
                cell.shown(),
                format!(" is read as {read_as}, since numbers that end in a rounding error are shortened"),
            ]));
        }
        Ok(())
    }
}
