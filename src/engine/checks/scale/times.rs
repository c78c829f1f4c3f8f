//! Warns of a column that has the winner's full time, and for the others only their gaps to it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::engine::collector::Collector;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::formula::Expr;
use crate::value::{DECLINED, Forms, Kind, PRESENT, Scalar};

pub(crate) struct Gaps<'r> {
    rules: &'r BoundRules,
    /// Those that bear on the ranks, unless a formula looks for the sign itself. With each is whether
    /// an earlier batch had a cell with no sign, so that no other need be looked for.
    columns: Vec<(usize, AtomicBool)>,
    found: SoFar<BTreeMap<usize, Found>>,
}

/// Among a column's ranked rows.
#[derive(Default)]
struct Found {
    /// The first cell with a `+`, and the first over 0 with none.
    cells: [Option<Example>; 2],
    has_minus: bool,
}

struct Example {
    line: u64,
    text: String,
    value: Scalar,
}

impl<'r> Gaps<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        let program = &rules.program;
        let bears = |&at: &usize| {
            program.read_columns[at] && rules.scored_columns[at] && !program.searched_columns[at]
        };
        Self {
            rules,
            columns: (0..rules.scored_columns.len())
                .filter(bears)
                .map(|at| (at, false.into()))
                .collect(),
            found: SoFar::default(),
        }
    }

    fn first(&self, scanner: &BatchScanner<'_>, column: usize, has_plus: bool) -> Option<Example> {
        let (vector, reader) = (scanner.values.columns.known_column(column), &self.rules.reader);
        let may_be_positive = |&row: &usize| {
            vector.is_none_or(|it| {
                it.state(row) == DECLINED
                    || it.state(row) == PRESENT && it.numerators[row] >= i64::from(!has_plus)
            })
        };
        let rows = (0..scanner.batch.len()).filter(may_be_positive);
        rows.filter(|&row| scanner.status(row).is_ranked()).find_map(|row| {
            let text = Some(scanner.batch.text(row, column));
            let text = text.filter(|it| it.trim_start().starts_with(['+', '＋']) == has_plus)?;
            let value = reader
                .as_typed(Some(column), &text)
                .or_else(|| reader.read_loosely(Some(column), &text, &[])?.ok())?;
            let is_positive = (has_plus || !value.amount.is_zero()) && !value.amount.is_negative();
            is_positive.then(|| Example {
                line: scanner.batch.offset(row).line,
                text: text.trim().into(),
                value,
            })
        })
    }

    /// Among plain numbers, a `+` is also the sign of a goal difference or a bonus. There it takes
    /// more: the lowest wins, none is negative, and the one without a sign is the greater.
    fn warning(&self, column: usize, found: &Found) -> Option<Note> {
        let [Some(gap), Some(full)] = &found.cells else { return None };
        let is_lowest_first = self.rules.by.iter().any(|key| {
            let is_negated =
                matches!(self.rules.program.unnamed(&key.formula.expr), Expr::Negate(_));
            key.is_descending == is_negated
                && self.rules.inputs_of([&key.formula]).contains(&column)
        });
        let are_seconds =
            is_lowest_first && !found.has_minus && full.value.amount > gap.value.amount;
        (are_seconds || [gap, full].iter().any(|it| it.value.kind == Kind::Duration)).then(|| {
            let [gap, full] =
                [gap, full].map(|it| message![quote(&it.text), " on ", line(it.line)]);
            Note::warning(message![
                self.rules.reader.column_named(column),
                ": ",
                gap,
                " looks like a gap to the winner, but counts as a full time like ",
                full,
                ": ",
                Remedy::WriteFullTimes
            ])
        })
    }
}

impl RowStage for Gaps<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut signs = BTreeMap::<usize, Forms>::new();
        for example in &scanner.values.columns.examples {
            if example.forms.intersects(Forms::PLUS | Forms::MINUS) {
                *signs.entry(example.column).or_default() |= example.forms;
            }
        }
        let mut found = Vec::new();
        for (column, has_full) in &self.columns {
            let forms = signs.get(column).copied().unwrap_or_default();
            let first = |has_plus| self.first(scanner, *column, has_plus);
            let gap = if forms.contains(Forms::PLUS) { first(true) } else { None };
            let full = if has_full.load(Relaxed) { None } else { first(false) };
            if !forms.is_empty() || full.is_some() {
                found.push((
                    *column,
                    has_full,
                    Found { cells: [gap, full], has_minus: forms.contains(Forms::MINUS) },
                ));
            }
        }
        if found.is_empty() {
            return Ok(None);
        }
        in_turn(move |_, start| {
            let mut all = self.found.get();
            for (column, has_full, found) in found {
                let own = all.entry(column).or_default();
                own.has_minus |= found.has_minus;
                for (own, cell) in own.cells.iter_mut().zip(found.cells).filter(|it| it.0.is_none())
                {
                    *own = cell.map(|it| Example { line: start.line + it.line, ..it });
                }
                has_full.store(own.cells[1].is_some(), Relaxed);
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let found = self.found.get();
        collector
            .findings
            .notes
            .extend(found.iter().filter_map(|(&column, it)| self.warning(column, it)));
        Ok(())
    }
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    Some(Box::new(Gaps::new(rules)))
}
