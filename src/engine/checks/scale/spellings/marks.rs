//! Percentages, marks out of a maximum and bare numbers, where one column has several of these.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::maxima::{self, Maximum};
use crate::Error;
use crate::base::message::{Message, line, message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::{event_columns, value_at};
use crate::engine::checks::table::SCALE;
use crate::engine::scan::checked_rows::CheckedRows;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::table::{CellReader, columns_with_words};
use crate::value::{Forms, Kind, Number, PRESENT, RationalVector};

/// A bare number of up to 1 may be a fraction if a percentage is at least this many times as great.
const FRACTION_RATIO: i64 = 10;
/// Bonus marks may pass the maximum, but not by this factor.
const BONUS_RATIO: i64 = 2;

#[derive(Clone)]
struct Mark {
    /// Its size, or its maximum if it is out of one.
    size: Number,
    line: u64,
    text: String,
}

impl Mark {
    fn at(scanner: &BatchScanner<'_>, row: usize, column: usize, size: Number) -> Self {
        let text = scanner.batch.text(row, column).trim().into();
        Self { size, line: scanner.batch.offset(row).line, text }
    }

    fn shown(&self) -> Message {
        message![quote(&self.text), " on ", line(self.line)]
    }

    fn times(&self, factor: i64) -> Number {
        self.size.times(&Number::whole(factor)).unwrap_or_else(|_| self.size.clone())
    }

    fn as_maximum(&self, amount: Number) -> Maximum {
        Maximum { amount, line: Some(self.line), evidence: self.shown() }
    }
}

/// Which mark of a column's is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kept {
    GreatestPercentage,
    FirstOutOf,
    LeastBare,
    GreatestBare,
    /// Of up to 1, in a batch with only bare numbers.
    FirstFraction,
    /// That in a row of the maxima.
    FirstMaximum,
}

/// Marks of different groups or events are never set against each other, and may well differ in scale.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    column: usize,
    kept: Kept,
    /// Its cells in the columns of `--per` and of events; empty for a mark that stands for any group.
    group: Vec<String>,
}

#[derive(Default)]
struct KeptMarks(BTreeMap<Slot, Mark>);

impl KeptMarks {
    fn offer(&mut self, slot: Slot, size: &Number, mark: impl FnOnce() -> Mark) {
        let is_better = self.0.get(&slot).is_none_or(|known| match slot.kept {
            Kept::GreatestPercentage | Kept::GreatestBare => *size > known.size,
            Kept::LeastBare => *size < known.size,
            Kept::FirstOutOf | Kept::FirstFraction | Kept::FirstMaximum => false,
        });
        if is_better {
            self.0.insert(slot, mark());
        }
    }

    /// In any group.
    fn first(&self, column: usize, kept: Kept) -> Option<&Mark> {
        let (slot, mark) = self.0.range(Slot { column, kept, group: Vec::new() }..).next()?;
        ((slot.column, slot.kept) == (column, kept)).then_some(mark)
    }

    /// Another mark that is on another scale than this one, and what follows the two in a message.
    fn clash(&self, slot: &Slot, mark: &Mark) -> Option<(&Mark, &'static str)> {
        let beside = |kept| self.0.get(&Slot { kept, ..slot.clone() });
        match slot.kept {
            Kept::GreatestPercentage => {
                let is_fraction = |bare: &&Mark| {
                    bare.size <= Number::whole(1) && bare.times(FRACTION_RATIO) <= mark.size
                };
                let bare = [beside(Kept::LeastBare), self.first(slot.column, Kept::FirstFraction)];
                let advice = ", and may be a fraction of 1 or a percentage: write it with its % sign, as 90% or 0.9%";
                Some((bare.into_iter().flatten().find(is_fraction)?, advice))
            }
            Kept::FirstOutOf => {
                let percentage =
                    beside(Kept::GreatestPercentage).filter(|_| mark.size != Number::whole(100));
                let too_great = || {
                    beside(Kept::GreatestBare).filter(|bare| bare.size > mark.times(BONUS_RATIO))
                };
                Some((
                    percentage.or_else(too_great)?,
                    ", and is on another scale: write it out of the same maximum",
                ))
            }
            _ => None,
        }
    }

    fn maximum(&self, column: usize, reader: &CellReader) -> Option<Maximum> {
        let own = |kept| self.first(column, kept).map(|mark| mark.as_maximum(mark.size.clone()));
        let percentage = self.first(column, Kept::GreatestPercentage);
        own(Kept::FirstOutOf)
            .or_else(|| percentage.map(|mark| mark.as_maximum(Number::whole(100))))
            .or_else(|| own(Kept::FirstMaximum))
            .or_else(|| maxima::in_name(&reader.schema.names[column]))
    }
}

pub(super) struct Marks<'r> {
    rules: &'r BoundRules,
    checked: CheckedRows,
    /// Those that are scored, each with whether an earlier batch had its first fraction.
    columns: BTreeMap<usize, AtomicBool>,
    group_columns: Vec<usize>,
    chosen_among: Vec<Vec<usize>>,
    found: SoFar<KeptMarks>,
}

impl<'r> Marks<'r> {
    pub(super) fn new(rules: &'r BoundRules) -> Self {
        let is_scored = |&at: &usize| rules.program.read_columns[at] && rules.scored_columns[at];
        Self {
            rules,
            checked: CheckedRows::new(rules),
            columns: (0..rules.scored_columns.len())
                .filter(is_scored)
                .map(|at| (at, false.into()))
                .collect(),
            group_columns: [rules.inputs_of(&rules.per_formulas), event_columns(rules)].concat(),
            chosen_among: maxima::chosen_among(rules),
            found: SoFar::default(),
        }
    }

    /// For a column that has percentages or maxima in this batch.
    fn look_at_all(&self, scanner: &mut BatchScanner<'_>, column: usize, found: &mut KeptMarks) {
        let batch = scanner.batch;
        for row in 0..batch.len() {
            let value =
                self.checked.has(scanner, row, column).then(|| value_at(scanner, row, column));
            let Some(value) = value.flatten() else { continue };
            let (text, size) = (batch.text(row, column), value.amount.abs());
            let (kinds, size): (&[Kept], _) = if text.trim_end().ends_with(['%', '％']) {
                (&[Kept::GreatestPercentage], size)
            } else if let Some(maximum) = CellReader::maximum_in(&text) {
                (&[Kept::FirstOutOf], maximum)
            } else if !size.is_zero() && self.is_bare(scanner, row, column) {
                (&[Kept::LeastBare, Kept::GreatestBare], size)
            } else {
                continue;
            };
            for &kept in kinds {
                let group =
                    self.group_columns.iter().map(|&at| batch.text(row, at).trim().to_lowercase());
                let slot = Slot { column: batch.source(row, column), kept, group: group.collect() };
                found.offer(slot, &size, || Mark::at(scanner, row, column, size.clone()));
            }
        }
    }

    /// A word that `--value` counts as a number is not.
    fn is_bare(&self, scanner: &BatchScanner<'_>, row: usize, column: usize) -> bool {
        self.rules
            .reader
            .forms_of(column, &scanner.batch.text(row, column))
            .contains(Forms::BARE_NUMBER)
    }

    fn first_fraction(&self, scanner: &BatchScanner<'_>, column: usize) -> Option<Mark> {
        let vector = scanner
            .values
            .columns
            .known_column(column)
            .filter(|vector| may_have_fractions(vector))?;
        let is_fraction = |&row: &usize| {
            let (top, bottom) = vector.terms(row);
            vector.state(row) == PRESENT && (1..=bottom).contains(&top.abs())
        };
        let mut rows = (0..scanner.batch.len()).filter(is_fraction);
        let row = rows.find(|&row| {
            self.checked.has(scanner, row, column) && self.is_bare(scanner, row, column)
        })?;
        Some(Mark::at(scanner, row, column, vector.amount(row).ok()?.abs()))
    }

    fn look_for_maxima(&self, scanner: &mut BatchScanner<'_>, found: &mut KeptMarks) {
        let (batch, rows) =
            (scanner.batch, scanner.classifier.listed(|status| !status.is_ranked()));
        if rows.is_empty() || self.chosen_among.is_empty() {
            return;
        }
        let mut labelled = Vec::new();
        for column in columns_with_words(batch, scanner.kernel) {
            let texts = batch.texts(column);
            labelled.extend(
                rows.iter()
                    .map(|&row| row as usize)
                    .filter(|&row| maxima::labels_maxima(texts.get(row))),
            );
        }
        labelled.sort_unstable();
        for row in labelled {
            for &column in self.chosen_among.iter().flatten() {
                if let Some(value) = value_at(scanner, row, column) {
                    let slot = Slot { column, kept: Kept::FirstMaximum, group: Vec::new() };
                    found.offer(slot, &value.amount, || {
                        Mark::at(scanner, row, column, value.amount.clone())
                    });
                }
            }
        }
    }
}

/// A loop with no branch rules out most columns.
fn may_have_fractions(vector: &RationalVector) -> bool {
    let has_one = |common: i64| {
        vector
            .numerators
            .iter()
            .fold(false, |any, top| any | (top.unsigned_abs().wrapping_sub(1) < common as u64))
    };
    vector.kind == Kind::Number && vector.common_denominator().is_none_or(has_one)
}

impl RowStage for Marks<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let examples = scanner.values.columns.examples.iter();
        let scaled =
            examples.filter(|example| example.forms.intersects(Forms::PERCENT | Forms::OUT_OF));
        let scaled: Vec<usize> = scaled.map(|example| example.column).collect();
        let mut found = KeptMarks::default();
        for (&column, has_fraction) in &self.columns {
            if scaled.contains(&column) {
                self.look_at_all(scanner, column, &mut found);
            } else if !has_fraction.load(Relaxed) {
                let slot = Slot { column, kept: Kept::FirstFraction, group: Vec::new() };
                found.0.extend(self.first_fraction(scanner, column).map(|mark| (slot, mark)));
            }
        }
        if !self.chosen_among.is_empty() && !scanner.classifier.all_plain {
            self.look_for_maxima(scanner, &mut found);
        }
        if found.0.is_empty() {
            return Ok(None);
        }
        in_turn(move |_, start| {
            let mut all = self.found.get();
            for (slot, mark) in found.0 {
                if slot.kept == Kept::FirstFraction {
                    self.columns[&slot.column].store(true, Relaxed);
                }
                all.offer(slot, &mark.size.clone(), || Mark {
                    line: start.line + mark.line,
                    ..mark
                });
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        let (found, reader, check) = (self.found.get(), &self.rules.reader, &SCALE);
        for (slot, mark) in &found.0 {
            if let Some((odd, advice)) = found.clash(slot, mark) {
                let column = reader.column_named(slot.column);
                let words = message![
                    column,
                    ": ",
                    quote(&odd.text),
                    " is among marks such as ",
                    mark.shown(),
                    advice
                ];
                return Err(check.refusal(odd.line, words));
            }
        }
        // The row of maxima is gone by the time that its columns are rows.
        let in_its_row = |column| {
            let rules = self.rules;
            let leaves_rows_out = !rules.gathered.byes.is_empty()
                || !rules.filters.is_empty()
                || rules.unranked.is_some();
            (rules.is_unpivoted() && leaves_rows_out).then_some(())?;
            let amount = rules.program.files.maximum(1, column)?.clone();
            Some(Maximum { amount, line: None, evidence: "the row of maxima".into() })
        };
        let maximum_of = |column| found.maximum(column, reader).or_else(|| in_its_row(column));
        match self
            .chosen_among
            .iter()
            .find_map(|columns| maxima::clash(columns, maximum_of, reader))
        {
            Some((line, words)) => Err(check.refusal(line, words)),
            None => Ok(()),
        }
    }
}
