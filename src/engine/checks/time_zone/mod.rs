//! `time-zone`: times in named zones, or with and without an offset.
//!
//! The table's reader works out the zones that it can. This tells of that, and refuses times on
//! different clocks where they are still set against each other.

mod clock;
mod meetings;

use std::collections::BTreeMap;

use super::Look;
use super::cells::value_at;
use crate::Error;
use crate::base::note::Note;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::TIME_ZONE;
use crate::engine::scan::checked_rows::CheckedRows;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::Expr;
use crate::table::CellReader;
use crate::value::{Forms, Number, Scalar, Style, has_declined};
use clock::{CellPlace, Clock, Time};
use meetings::{Meetings, all_parts};

pub(super) const LOOKS: &[Look] = &[Look::Rows(stage)];

/// No clock on earth is further than this from UTC, in seconds.
const GREATEST_OFFSET: i64 = 14 * 3600;

fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let read = (0..rules.program.read_columns.len()).filter(|&at| rules.program.read_columns[at]);
    Some(Box::new(Clocks {
        rules,
        checked: CheckedRows::new(rules),
        typed_columns: read.filter(|&column| rules.reader.has_typed_dates(column)).collect(),
        deadlines: all_parts(rules)
            .into_iter()
            .filter_map(|part| Deadline::of(part, rules))
            .collect(),
        found: SoFar::default(),
    }))
}

/// A column that is compared with a time of the rules. Its zone matters only for cells near that time.
struct Deadline<'r> {
    comparison: &'r Expr,
    column: usize,
    time: &'r Scalar,
}

impl<'r> Deadline<'r> {
    fn of(comparison: &'r Expr, rules: &'r BoundRules) -> Option<Self> {
        let Expr::Compare(_, sides) = comparison else { return None };
        match sides.each_ref().map(|side| rules.program.unnamed(side)) {
            [&Expr::Column(column), Expr::Constant(time)]
            | [Expr::Constant(time), &Expr::Column(column)]
                if time.kind.is_date() && rules.reader.abbreviated_times().is_empty() =>
            {
                Some(Self { comparison, column, time })
            }
            _ => None,
        }
    }

    fn is_in_doubt_for(&self, time: &Scalar) -> bool {
        time.kind != self.time.kind
            && time.amount.distance(&self.time.amount) <= Number::whole(GREATEST_OFFSET)
    }
}

#[derive(Default)]
struct FoundTimes {
    /// By column: its first time on each clock.
    by_column: BTreeMap<usize, Vec<Time>>,
    /// By deadline: the first time that could be on either side of it.
    in_doubt: BTreeMap<usize, Time>,
}

impl FoundTimes {
    /// Two clocks are a fault already, so no more are kept.
    fn lacks(&self, column: usize, clock: &Clock) -> bool {
        let known = self.by_column.get(&column).map_or(&[][..], |times| times);
        known.len() < 2 && known.iter().all(|time| time.clock != *clock)
    }

    fn absorb(&mut self, later: Self, first_line: u64) {
        let placed = |time: Time| Time {
            cell: time.cell.map(|cell| CellPlace { line: first_line + cell.line, ..cell }),
            ..time
        };
        for (column, times) in later.by_column {
            for time in times {
                if self.lacks(column, &time.clock) {
                    self.by_column.entry(column).or_default().push(placed(time));
                }
            }
        }
        for (deadline, time) in later.in_doubt {
            self.in_doubt.entry(deadline).or_insert_with(|| placed(time));
        }
    }
}

struct Clocks<'r> {
    rules: &'r BoundRules,
    checked: CheckedRows,
    /// Those that the rules read, and whose type is that of dates.
    typed_columns: Vec<usize>,
    deadlines: Vec<Deadline<'r>>,
    found: SoFar<FoundTimes>,
}

impl Clocks<'_> {
    /// `forms` are those of the column's cells in this batch.
    fn look_at(
        &self,
        scanner: &mut BatchScanner<'_>,
        column: usize,
        forms: Forms,
        found: &mut FoundTimes,
    ) {
        let vector = scanner.values.columns.column(column);
        let deadlines =
            || self.deadlines.iter().enumerate().filter(|(_, deadline)| deadline.column == column);
        let is_all_alike = vector.is_some_and(|vector| {
            !has_declined(&vector.known_states())
                && deadlines().all(|(_, deadline)| deadline.time.kind == vector.kind)
        });
        let (batch, reader) = (scanner.batch, &self.rules.reader);
        for row in 0..batch.len() {
            let value =
                self.checked.has(scanner, row, column).then(|| value_at(scanner, row, column));
            let Some(value) = value.flatten() else { continue };
            let spelling =
                if forms.contains(Forms::NAMED_ZONE) { batch.text(row, column) } else { "".into() };
            let Some(clock) = Clock::of(&value, &spelling) else { continue };
            let time = || {
                let cell = batch.cell(row, column);
                let text = reader.shown_in_zone(&cell).unwrap_or_else(|| cell.shown(Style::PLAIN));
                Time {
                    clock: clock.clone(),
                    text,
                    cell: Some(CellPlace { column, line: batch.offset(row).line }),
                }
            };
            if found.lacks(column, &clock) {
                found.by_column.entry(column).or_default().push(time());
            }
            if is_all_alike && !forms.contains(Forms::NAMED_ZONE) {
                break;
            }
            for (at, _) in deadlines().filter(|(_, deadline)| deadline.is_in_doubt_for(&value)) {
                found.in_doubt.entry(at).or_insert_with(time);
            }
        }
    }

    fn meetings(&self, found: &FoundTimes) -> Vec<Vec<Time>> {
        let mut meetings = Meetings::new(self.rules, &found.by_column);
        for part in all_parts(self.rules) {
            match self.deadlines.iter().position(|deadline| std::ptr::eq(deadline.comparison, part))
            {
                Some(at) => {
                    let mut times = meetings.of_the_rules(self.deadlines[at].time);
                    times.extend(found.in_doubt.get(&at).cloned());
                    meetings.found.push(times);
                }
                None => _ = meetings.times(part),
            }
        }
        for key in self.rules.by.iter().chain(&self.rules.then) {
            meetings.compare([&key.formula.expr]);
        }
        meetings.found
    }
}

impl RowStage for Clocks<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let of_times = Forms::WITH_OFFSET | Forms::WITHOUT_OFFSET | Forms::NAMED_ZONE;
        let mut columns =
            BTreeMap::from_iter(self.typed_columns.iter().map(|&at| (at, Forms::empty())));
        for example in scanner
            .values
            .columns
            .examples
            .iter()
            .filter(|example| example.forms.intersects(of_times))
        {
            *columns.entry(example.column).or_default() |= example.forms;
        }
        columns.retain(|&column, _| self.rules.program.read_columns[column]);
        if columns.is_empty() {
            return Ok(None);
        }
        let mut found = FoundTimes::default();
        columns
            .into_iter()
            .for_each(|(column, forms)| self.look_at(scanner, column, forms, &mut found));
        in_turn(move |_, start| {
            self.found.get().absorb(found, start.line);
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let (found, reader) = (self.found.get(), &self.rules.reader);
        if found.by_column.is_empty() {
            return Ok(());
        }
        for times in self.meetings(&found) {
            let pairs = (0..times.len()).flat_map(|later| (0..later).map(move |at| [at, later]));
            for [one, other] in pairs.map(|pair| pair.map(|at| &times[at])) {
                if let Some(clash) = one.clash(other, reader) {
                    return Err(TIME_ZONE.refusal(one.line().max(other.line()), clash));
                }
            }
        }
        collector.findings.notes.extend(notes(reader));
        Ok(())
    }
}

fn notes(reader: &CellReader) -> impl Iterator<Item = Note> {
    let assumed = reader.assumed_zone().map(|name| {
        let zone = name.map(|name| format!(" ({name})")).unwrap_or_default();
        TIME_ZONE.note(format!("times without a zone are read in the zone of the column that they are set against{zone}"))
    });
    let offsets = "times in named zones are compared by their offsets from UTC, which differ, and not by their clocks";
    assumed.into_iter().chain(reader.has_worked_out_offsets().then(|| TIME_ZONE.note(offsets)))
}
