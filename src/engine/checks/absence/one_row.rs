//! A mark that a sum within one row skips, where the lowest wins.

use super::sums::{
    are_incidents, counted, counts_missing, gains_from_fewer, is_a_failure, lowest_parts,
};
use crate::Error;
use crate::base::message::{Message, line, message, quote};
use crate::base::remedy::Remedy;
use crate::base::text::{counted as plural, one_line};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::fields::{BatchFields, Fields, event_columns};
use crate::engine::checks::results::{Role, columns_in};
use crate::engine::checks::survey::{Guards, Survey, formula_of};
use crate::engine::checks::table::ABSENCE;
use crate::engine::order::store::Store;
use crate::engine::scan::stage::SoFar;
use crate::formula::{Evaluator, Expr, Formula, Influence, RowFunction};
use crate::value::{Absence, Reading, Summary, Value};

pub(super) struct SkippedMarks<'r> {
    rules: &'r BoundRules,
    sums: Vec<SkippingSum>,
    /// Rows are compared with those that agree in these.
    field_columns: Vec<Formula>,
}

struct SkippingSum {
    summary: &'static Summary,
    skipping: Vec<Formula>,
    others: usize,
    picks: Vec<Formula>,
    counts: Vec<Formula>,
    guards: Guards,
    /// Whether an empty cell means that there was nothing to add.
    has_incidents: bool,
    fields: SoFar<Fields<Extremes>>,
}

/// The rows of a field in which the fewest and the most values count.
#[derive(Clone, Default)]
pub(super) struct Extremes {
    fewest: Option<ShortRow>,
    most: Option<RowCount>,
}

#[derive(Clone, Copy)]
struct RowCount {
    line: u64,
    counted: usize,
}

#[derive(Clone, Copy)]
struct ShortRow {
    count: RowCount,
    /// Which of the skipping values is missing, and how.
    value: usize,
    absence: Absence,
}

impl Extremes {
    fn add(&mut self, count: Option<RowCount>, short: Option<ShortRow>) {
        if count.map(|row| row.counted) > self.most.map(|row| row.counted) {
            self.most = count;
        }
        let is_fewer =
            |new: &ShortRow| self.fewest.is_none_or(|old| new.count.counted < old.count.counted);
        self.fewest = short.filter(is_fewer).or(self.fewest);
    }
}

impl SkippingSum {
    fn new(influence: &Influence<'_>, rules: &BoundRules) -> Option<Self> {
        let RowFunction { summary, counts, skipping, others, picks } =
            RowFunction::of(influence.part)?;
        if !gains_from_fewer(summary)
            || skipping.is_empty()
            || counts_missing(rules, influence.part, &[])
        {
            return None;
        }
        let formulas = |parts: Vec<&Expr>| {
            parts.into_iter().map(|part| formula_of(part, rules)).collect::<Vec<_>>()
        };
        Some(Self {
            summary,
            has_incidents: skipping.iter().all(|value| are_incidents(value, rules))
                || is_added_to_a_time(influence, rules),
            skipping: formulas(skipping),
            others,
            picks: formulas(picks),
            counts: formulas(counts.iter().collect()),
            guards: Guards::of(influence, rules),
            fields: SoFar::default(),
        })
    }

    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.skipping.iter().chain(&self.picks).chain(&self.counts)
    }

    fn extremes<'a>(
        &'a self,
        field_columns: &'a [Formula],
        values: &mut Evaluator<'a>,
        rows: &[usize],
        rules: &BoundRules,
    ) -> BatchFields<Extremes> {
        let rows = self.guards.passing(values, rows);
        let mut fields = BatchFields::<Extremes>::new(field_columns, values, &rows);
        let vectors: Vec<_> =
            self.formulas().map(|formula| values.columns.vector(&formula.expr)).collect();
        let mut readings: Vec<Reading> = Vec::new();
        let mut numbers = Vec::new();
        for (at, &row) in rows.iter().enumerate() {
            readings.clear();
            readings.extend(self.formulas().zip(&vectors).map(|(formula, vector)| {
                match values.scalar(formula, vector, row) {
                    Ok(Value::Scalar(value)) => Ok(value),
                    Ok(Value::Missing(absence)) => Err(absence),
                    _ => Err(Absence::NO_VALUE),
                }
            }));
            let (marks, arguments) = readings.split_at(self.skipping.len());
            numbers.clear();
            numbers.extend(arguments.iter().filter_map(|count| count.as_ref().ok()?.as_count()));
            let Some((picks, counts)) = numbers.split_at_checked(self.picks.len()) else {
                continue;
            };
            let missing = marks.iter().enumerate().filter_map(|(value, mark)| {
                let absence = *mark.as_ref().err()?;
                (!self.has_incidents || is_a_failure(absence, rules)).then_some((value, absence))
            });
            let given = self.others + marks.len() - missing.clone().count();
            let count = RowCount {
                line: values.frame.batch.offset(row).line,
                counted: counted(self.summary, given, picks, counts),
            };
            // A word tells more than an empty cell.
            let short = missing.min_by_key(|mark| std::cmp::Reverse(mark.1));
            let short = short.map(|(value, absence)| ShortRow { count, value, absence });
            fields.of(at).add(Some(count), short.filter(|_| count.counted > 0));
        }
        fields
    }
}

/// Whether the sum is added to a time, as the penalties at the gates of a slalom are.
fn is_added_to_a_time(influence: &Influence<'_>, rules: &BoundRules) -> bool {
    let has_time =
        |columns: Vec<usize>| columns.iter().any(|&at| Role::of(at, rules) == Role::Time);
    has_time(columns_in(influence.other_terms.iter().copied(), rules))
        && !has_time(columns_in([influence.part], rules))
}

impl<'r> SkippedMarks<'r> {
    pub(super) fn new(rules: &'r BoundRules) -> Option<Self> {
        let parts = lowest_parts(rules);
        let sums: Vec<_> = parts.iter().filter_map(|part| SkippingSum::new(part, rules)).collect();
        let mut field_columns = rules.per_formulas.clone();
        if rules.program.has_competitors {
            field_columns.extend(event_columns(rules));
        }
        (!sums.is_empty()).then_some(Self { rules, sums, field_columns })
    }

    fn refusal(&self, sum: &SkippingSum, short: ShortRow, full: RowCount) -> Error {
        let reader = &self.rules.reader;
        let column = match *self.rules.program.unnamed(&sum.skipping[short.value].expr) {
            Expr::Column(column) => Some(message![reader.column_named(column), ": "]),
            _ => None,
        };
        let cause = message![
            column,
            skipped_mark(short.absence, self.rules),
            format!(" is skipped, so this row has {} where ", plural(short.count.counted, "value")),
            line(full.line),
            format!(" has {}, and ", full.counted),
            advice(short.absence, self.rules)
        ];
        ABSENCE.refusal(short.count.line, cause)
    }
}

/// A missing mark, as a refusal names it.
pub(super) fn skipped_mark(absence: Absence, rules: &BoundRules) -> Message {
    match absence {
        Absence::EMPTY => "an empty cell".into(),
        Absence::NO_VALUE => "a missing value".into(),
        _ => quote(rules.reader.spelling(absence)),
    }
}

/// Why a skipped mark matters, and what to do for each reading of it.
pub(super) fn advice(absence: Absence, rules: &BoundRules) -> Message {
    let scoring: Message = match absence {
        Absence::NO_VALUE => "to score it, use coalesce()".into(),
        Absence::EMPTY => Remedy::ValueWord("=NUMBER".into()).into(),
        _ => Remedy::ValueWord(format!("{}=NUMBER", rules.reader.spelling(absence))).into(),
    };
    message![
        format!("the lowest {} wins: ", one_line(&rules.by[0].formula.text)),
        scoring,
        "; to give no place, add the values up without skipping any"
    ]
}

impl Survey for SkippedMarks<'_> {
    type Found = Vec<BatchFields<Extremes>>;

    fn waits(&self) -> bool {
        let gathers = |sum: &SkippingSum| sum.formulas().any(|formula| formula.gathers);
        self.sums.iter().any(|sum| {
            sum.guards.need_competitors(self.rules)
                || self.rules.program.has_competitors && gathers(sum)
        })
    }

    fn look<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> Self::Found {
        let sums = self.sums.iter();
        sums.map(|sum| sum.extremes(&self.field_columns, values, rows, self.rules)).collect()
    }

    fn take(&self, found: Self::Found, first_line: u64) {
        let placed = |count: RowCount| RowCount { line: first_line + count.line, ..count };
        for (sum, fields) in self.sums.iter().zip(found) {
            sum.fields.get().absorb(fields, |known, Extremes { fewest, most }| {
                let fewest = fewest.map(|short| ShortRow { count: placed(short.count), ..short });
                known.add(most.map(placed), fewest);
            });
        }
    }

    fn verdict(&self, _: &Store) -> Result<(), Error> {
        for sum in &self.sums {
            for Extremes { fewest, most } in &sum.fields.get().figures {
                if let (Some(short), Some(full)) = (*fewest, *most)
                    && short.count.counted < full.counted
                {
                    return Err(self.refusal(sum, short, full));
                }
            }
        }
        Ok(())
    }
}
