//! `noise`: rounding errors of a spreadsheet, as in 59.999999999999986.
//!
//! The table's reader removes them, so that no rule ever sees one. This tells of the first, and refuses
//! what is left of 0, such as 1.4210854715202E-14, where it breaks a tie.

use std::collections::BTreeSet;

use super::Look;
use super::cells::value_at;
use crate::Error;
use crate::base::message::{message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::NOISE;
use crate::engine::explain::naming_cells;
use crate::engine::order::keys::GREATEST_REMAINDER;
use crate::engine::scan::checked_rows::CheckedRows;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::engine::standings::ranking::Ranking;
use crate::formula::Expr;
use crate::table::FormatExample;
use crate::value::{Forms, Number, Style};

pub(super) const LOOKS: &[Look] = &[Look::Rows(stage), Look::Order(look_for_a_remainder)];

fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    Some(Box::new(Noise { rules, checked: CheckedRows::new(rules), first: SoFar::default() }))
}

/// Whether it is a few units of a float's last bit: a small whole number over a power of two.
fn is_a_remainder(number: &Number) -> bool {
    let size = number.to_f64().abs();
    let units = size / 2f64.powi(size.log2().floor() as i32 - 5);
    (1e-20..GREATEST_REMAINDER).contains(&size) && (units - units.round()).abs() < 1e-11
}

fn look_for_a_remainder(ranking: &Ranking) -> Result<(), Error> {
    let rules = &*ranking.rules;
    let column_of = |key: usize| match *rules.program.unnamed(&rules.by[key].formula.expr) {
        Expr::Column(column) => Some(column),
        _ => None,
    };
    let has_tiny_cells = |key: usize| {
        let extents = || ranking.store.chunks.iter().map(|chunk| chunk.keys[1 + key].extent);
        column_of(key).is_some()
            && extents().any(|extent| extent.may_have_remainders())
            && extents().any(|extent| extent.least <= 0.0 && extent.most >= 0.0)
    };
    if !(0..rules.by.len()).any(has_tiny_cells) {
        return Ok(());
    }
    for pair in ranking.neighbours() {
        let ([Some(a), Some(b)], Some(column)) = (&pair.values, column_of(pair.key)) else {
            continue;
        };
        let (row, other) = if a.amount.is_zero() { (1, 0) } else { (0, 1) };
        if [a, b][other].amount.is_zero() && is_a_remainder(&[a, b][row].amount) {
            return Err(ranking.look_at(&pair, |page| {
                let who = naming_cells(rules, &page.values, row);
                let key = rules.by[pair.key].formula.text.trim();
                let cause = message![
                    rules.reader.column_named(column),
                    ": ",
                    quote(page.values.frame.batch.text(row, column).trim()),
                    (!who.is_empty()).then(|| format!(" ({who})")),
                    " may be a spreadsheet's rounding error for 0, and would then be tied: ",
                    format!("if it is, rank by round({key}, 9)")
                ];
                NOISE.refusal(None, cause)
            }));
        }
    }
    Ok(())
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
