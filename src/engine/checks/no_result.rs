//! `no-result`: a time or a place of 0 or below that would win. Timing systems write 0:00:00 for those
//! who have not finished.

use foldhash::HashMap;

use super::results::{ResultColumn, Role, ShownCell, Tie, ranges_by_tie, tie_of};
use super::survey::{Survey, as_stage, over_table};
use super::{Look, absence};
use crate::Error;
use crate::base::message::{message, option, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::NO_RESULT;
use crate::engine::order::store::Store;
use crate::engine::scan::stage::SoFar;
use crate::formula::Evaluator;
use crate::table::{Batch, name_words};

pub(super) const LOOKS: &[Look] = &[
    Look::Rows(|rules| as_stage(Zeros::new(rules))),
    Look::Gathered(|world| over_table(Zeros::new(world.rules), world)),
];

/// With more different negative values than this, they are amounts, and not codes such as -1.
const MOST_CODES: usize = 2;

/// In a sum, a column whose best time is this many times less than another's holds penalties.
const MINOR_TERM: f64 = 10.0;

const UNITS: [&[&str]; 4] = [
    &["h", "hr", "hrs", "hour", "hours"],
    &["m", "min", "mins", "minute", "minutes"],
    &["s", "sec", "secs", "seconds"],
    &["ms", "millis", "milliseconds", "hundredths", "tenths"],
];

struct Zeros<'r> {
    rules: &'r BoundRules,
    columns: Vec<ResultColumn<'r>>,
    /// By column.
    tallies: SoFar<Vec<Tally>>,
}

#[derive(Default)]
struct Tally {
    /// The first cell of 0 or below in each tie that the column breaks. A first key has just one tie.
    suspects: HashMap<Tie, ShownCell>,
    zeros: usize,
    negatives: Vec<f64>,
    positives: usize,
    least_positive: Option<f64>,
    has_gaps: bool,
    has_durations: bool,
}

impl Tally {
    fn add_negative(&mut self, size: f64) {
        if self.negatives.len() <= MOST_CODES && !self.negatives.contains(&size) {
            self.negatives.push(size);
        }
    }

    fn add_least(&mut self, size: f64) {
        self.least_positive = Some(self.least_positive.map_or(size, |least| least.min(size)));
    }
}

/// Whether the check has to go through the rows again once the competitors' values are known.
pub(super) fn needs_table(rules: &BoundRules) -> bool {
    rules.checks(&NO_RESULT) && Zeros::new(rules).is_some_and(|zeros| zeros.waits())
}

/// Whether it holds the seconds beside a column of minutes, or the like.
fn is_a_part_of_a_time(column: usize, rules: &BoundRules) -> bool {
    let unit = |column: usize| {
        let words = name_words(&rules.reader.schema.names[column]);
        UNITS.iter().position(|unit| words.iter().any(|word| unit.contains(&word.as_str())))
    };
    let others = (0..rules.key_inputs.len()).filter(|&other| rules.key_inputs[other]);
    let mut others = others.filter(|&other| {
        Role::of(other, rules) != Role::Adjustment
            || name_words(&rules.reader.schema.names[other]).len() == 1
    });
    unit(column)
        .is_some_and(|own| others.any(|other| unit(other).is_some_and(|other| other != own)))
}

/// Whether the sheet itself gives the row first place, so that its 0 is a gap.
fn is_the_leader(batch: &Batch<'_>, row: usize, rules: &BoundRules) -> bool {
    let mut columns = (0..rules.program.files.width).filter(|&column| !rules.key_inputs[column]);
    columns.any(|column| {
        batch.text(row, column).trim() == "1" && Role::of(column, rules) == Role::Place
    })
}

impl<'r> Zeros<'r> {
    fn new(rules: &'r BoundRules) -> Option<Self> {
        let mut columns = ResultColumn::all(rules);
        columns.retain(|column| {
            // Only rows have their keys at hand, to show whether a tie is broken.
            let can_tell = !rules.program.has_competitors || column.tie_break().is_none();
            column.lowest_wins()
                && !column.influence.is_of_the_worst
                && !matches!(column.role, Role::Gap | Role::Adjustment)
                && !is_a_part_of_a_time(column.column, rules)
                && can_tell
        });
        let tallies = SoFar(Vec::from_iter(columns.iter().map(|_| Tally::default())).into());
        (!columns.is_empty()).then_some(Self { rules, columns, tallies })
    }

    fn tally<'a>(
        &'a self,
        column: &'a ResultColumn<'_>,
        values: &mut Evaluator<'a>,
        rows: &[usize],
    ) -> Tally {
        let rows = column.guards.passing(values, rows);
        let amounts = column.read(values, &rows);
        let mut tally = Tally { has_durations: amounts.has_durations, ..Tally::default() };
        let add = |(count, least): (usize, f64), &size: &f64| {
            (count + usize::from(size > 0.0), if size > 0.0 && size < least { size } else { least })
        };
        let (positives, least) = amounts.sizes.iter().fold((0, f64::INFINITY), add);
        (tally.positives, tally.least_positive) = (positives, (positives > 0).then_some(least));
        tally.has_gaps = (0..rows.len()).any(|at| amounts.has_plus(at));
        for (&row, &size) in rows.iter().zip(&amounts.sizes) {
            if size <= 0.0 {
                tally.zeros += 1;
                tally.has_gaps |= column.role == Role::Time
                    && !amounts.has_durations
                    && is_the_leader(values.frame.batch, row, self.rules);
                if size < 0.0 {
                    tally.add_negative(size);
                }
                // Where a plain number breaks ties, zeros are many, and are no times.
                let tie = match column.tie_break() {
                    Some(_) if column.role == Role::Unknown && !amounts.has_durations => continue,
                    Some(key) => tie_of(self.rules, key, values, row),
                    None => Tie::new(),
                };
                let cell = || ShownCell::new(values.frame.batch, row, column.column, size);
                tally.suspects.entry(tie).or_insert_with(cell);
            }
        }
        tally
    }

    /// Whether a 0 in this column stands for no result.
    fn is_no_result(&self, column: &ResultColumn<'_>, tally: &Tally, all: &[Tally]) -> bool {
        let Some(least) = tally.least_positive else { return false };
        let is_a_time = column.role == Role::Time || tally.has_durations;
        let is_a_penalty = || {
            let is_far_more = |other: &Tally| other.least_positive > Some(MINOR_TERM * least);
            column.is_a_term(self.rules)
                && (all.iter().any(is_far_more)
                    || column.role == Role::Unknown && tally.zeros > tally.positives)
        };
        !tally.has_gaps
            && tally.negatives.len() <= MOST_CODES
            && (column.role == Role::Place || is_a_time && !is_a_penalty())
    }

    fn refusal(&self, column: &ResultColumn<'_>, cell: &ShownCell) -> Error {
        let what = if column.role == Role::Place { "place" } else { "time" };
        let cause = message![
            self.rules.reader.column_named(column.column),
            ": ",
            quote(&cell.text),
            format!(" would count as the best {what}, but looks like no result: "),
            "if there is none, empty the cell, or use ",
            option("value"),
            format!(" '{}='", word_for(cell, &self.rules.reader.schema.names[column.column]))
        ];
        NO_RESULT.refusal(cell.line, cause)
    }
}

/// The cell as `--value` names it, in its column alone.
fn word_for(cell: &ShownCell, column: &str) -> String {
    format!("{}:{}", crate::formula::as_typed(column.trim()), cell.text)
}

impl Survey for Zeros<'_> {
    type Found = Vec<Tally>;

    fn waits(&self) -> bool {
        absence::sums_rows(self.rules)
            || self.columns.iter().any(|column| column.guards.need_competitors(self.rules))
    }

    fn look<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> Vec<Tally> {
        self.columns.iter().map(|column| self.tally(column, values, rows)).collect()
    }

    fn take(&self, found: Vec<Tally>, first_line: u64) {
        for (all, own) in self.tallies.get().iter_mut().zip(found) {
            for (tie, cell) in own.suspects {
                all.suspects.entry(tie).or_insert_with(|| cell.placed(first_line));
            }
            own.negatives.into_iter().for_each(|size| all.add_negative(size));
            own.least_positive.into_iter().for_each(|size| all.add_least(size));
            all.zeros += own.zeros;
            all.positives += own.positives;
            all.has_gaps |= own.has_gaps;
            all.has_durations |= own.has_durations;
        }
    }

    fn verdict(&self, kept: &Store) -> Result<(), Error> {
        let (tallies, mut winners) = (self.tallies.get(), Vec::new());
        for (column, tally) in self.columns.iter().zip(tallies.iter()) {
            if tally.suspects.is_empty() || !self.is_no_result(column, tally, &tallies) {
                continue;
            }
            let ranges = column.tie_break().map(|key| ranges_by_tie(kept, key));
            let decides = |tie: &Tie| match &ranges {
                Some(ranges) => ranges.get(tie).is_some_and(|[least, greatest]| least < greatest),
                None => true,
            };
            let deciding = tally.suspects.iter().filter(|(tie, _)| decides(tie));
            winners.extend(deciding.map(|(_, cell)| (column, cell)));
        }
        let first = winners.into_iter().min_by_key(|(_, cell)| cell.line);
        first.map_or(Ok(()), |(column, cell)| Err(self.refusal(column, cell)))
    }
}
