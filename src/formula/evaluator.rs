//! The values of a batch's columns: from the vectors where they are sure, and else row by row.

use std::rc::Rc;

use super::columns::ColumnEvaluator;
use super::expr::{Expr, Formula, Frame};
use super::names::Target;
use super::row::RowEvaluator;
use super::typing::{Needs, Type};
use crate::value::{DECLINED, PRESENT, RationalVector, Value, Values, flagged_rows, has_declined};
use crate::{Error, Kernel};

pub(crate) struct Evaluator<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) columns: ColumnEvaluator<'a>,
    pub(crate) row: RowEvaluator<'a>,
}

#[cfg(test)]
thread_local! {
    /// How many rows this thread has left to the row evaluator.
    pub(crate) static DECLINED_ROWS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(frame: Frame<'a>, kernel: Kernel) -> Self {
        Self { frame, columns: ColumnEvaluator::new(frame, kernel), row: RowEvaluator::new(frame) }
    }

    pub(crate) fn is_careful(&self) -> bool {
        self.columns.kernel.is_careful()
    }

    /// The row evaluator, at a row that the vectors decline.
    pub(crate) fn declined(&mut self, row: usize) -> &mut RowEvaluator<'a> {
        #[cfg(test)]
        DECLINED_ROWS.set(DECLINED_ROWS.get() + 1);
        self.row.at(row)
    }

    /// The formula read as a scalar, for some rows in ascending order.
    pub(crate) fn scalars(&mut self, formula: &'a Formula, rows: &[u32]) -> Result<Values, Error> {
        let vector = self.columns.vector(&formula.expr);
        match vector.as_deref().and_then(|vector| known_lanes(vector, rows)) {
            Some(values) => Ok(values),
            None => rows.iter().map(|&row| self.scalar(formula, &vector, row as usize)).collect(),
        }
    }

    /// What the formula prints, for some rows in ascending order.
    pub(crate) fn values(&mut self, formula: &'a Formula, rows: &[u32]) -> Result<Values, Error> {
        let is_scalar = matches!(formula.gives, Type::Quantity | Type::Truth);
        let vector = is_scalar.then(|| self.columns.vector(&formula.expr)).flatten();
        match vector.as_deref().and_then(|vector| known_lanes(vector, rows)) {
            Some(values) => Ok(values),
            None => match self.columns.chosen_texts(&formula.expr, rows) {
                Some(texts) => Ok(texts),
                None => Ok(self.printed(formula, rows)?.into_iter().collect()),
            },
        }
    }

    /// The same for a derived column.
    pub(crate) fn derived_values(&mut self, at: usize, rows: &[u32]) -> Result<Values, Error> {
        let formula = &self.frame.program.derived[at];
        let at_once = match formula.gives {
            Type::Quantity | Type::Truth => {
                self.columns.derived(at).and_then(|it| known_lanes(&it, rows))
            }
            _ => self.columns.chosen_texts(&formula.expr, rows),
        };
        match at_once {
            Some(values) => Ok(values),
            None => rows.iter().map(|&row| self.value(Target::Derived(at), row as usize)).collect(),
        }
    }

    /// What the formula prints for some rows in ascending order, one by one.
    pub(crate) fn printed(
        &mut self,
        formula: &'a Formula,
        rows: &[u32],
    ) -> Result<Vec<Value<'a>>, Error> {
        let mut known = self.columns.printed(&formula.expr);
        let value = |&row: &u32| match (known[row as usize].take(), &formula.expr) {
            (Some(value), _) => Ok(value),
            (None, Expr::Column(column)) => Ok(self.frame.batch.cell(row as usize, *column)),
            (None, _) => self.declined(row as usize).value(formula),
        };
        rows.iter().map(value).collect()
    }

    /// Those of the rows for which a condition comes out as `wanted`. If it is missing, it is false.
    pub(crate) fn passing(
        &mut self,
        (condition, wanted): (&'a Formula, bool),
        rows: &[u32],
    ) -> Result<Vec<u32>, Error> {
        let Some(vector) = self.columns.truths(&condition.expr) else {
            return self.passing_by_row((condition, wanted), &None, rows);
        };
        if declines_any(&vector.states, rows) {
            return self.passing_by_row((condition, wanted), &Some(vector.clone()), rows);
        }
        Ok(flagged_rows(rows, &vector.flags(wanted)))
    }

    fn passing_by_row(
        &mut self,
        (condition, wanted): (&'a Formula, bool),
        vector: &Option<Rc<RationalVector>>,
        rows: &[u32],
    ) -> Result<Vec<u32>, Error> {
        let mut passing = Vec::new();
        for &row in rows {
            let holds = match vector.as_ref().and_then(|vector| vector.reading(row as usize)) {
                Some(reading) => reading.is_ok_and(|truth| !truth.amount.is_zero()),
                None => self.declined(row as usize).condition(condition)? == Ok(true),
            };
            passing.extend((holds == wanted).then_some(row));
        }
        Ok(passing)
    }

    /// Those of the rows in which the formula is not missing.
    pub(crate) fn having(&mut self, formula: &'a Formula, rows: &[u32]) -> Result<Vec<u32>, Error> {
        match self.columns.presence(&formula.expr) {
            Some(states) if states.is_empty() => Ok(rows.into()),
            Some(states) if !declines_any(&states, rows) => {
                Ok(flagged_rows(rows, &Vec::from_iter(states.iter().map(|&it| it == PRESENT))))
            }
            _ => {
                let values = rows.iter().zip(self.printed(formula, rows)?);
                Ok(values
                    .filter(|(_, value)| !self.row.is_missing(value))
                    .map(|it| *it.0)
                    .collect())
            }
        }
    }

    /// What the column prints.
    #[inline]
    pub(crate) fn value(&mut self, column: Target, row: usize) -> Result<Value<'a>, Error> {
        let at = match column {
            Target::Input(at) => {
                return Ok(self.frame.batch.cell(row, at));
            }
            Target::Derived(at) => at,
        };
        let is_scalar =
            matches!(self.frame.program.derived[at].gives, Type::Quantity | Type::Truth);
        let known = match is_scalar {
            true => {
                self.columns.derived(at).and_then(|vector| vector.reading(row)).map(Value::from)
            }
            false => self.columns.printed_derived(at)[row].clone(),
        };
        known.map_or_else(|| self.declined(row).derived(at), Ok)
    }

    /// The formula read as a scalar. `vector` is what [`ColumnEvaluator::vector`] gave for it.
    #[inline]
    pub(crate) fn scalar(
        &mut self,
        formula: &'a Formula,
        vector: &Option<Rc<RationalVector>>,
        row: usize,
    ) -> Result<Value<'a>, Error> {
        match vector.as_ref().and_then(|vector| vector.reading(row)) {
            Some(reading) => Ok(reading.into()),
            None => self.declined(row).scalar(formula).map(Value::from),
        }
    }

    /// Gives `doubt` the states of each derived column that has these `needs`.
    /// `None` declines every row.
    pub(crate) fn doubt_derived(&mut self, needs: Needs, mut doubt: impl FnMut(Option<&[u8]>)) {
        for (at, formula) in self.frame.program.derived.iter().enumerate() {
            match formula.gives {
                _ if formula.needs != needs || !self.frame.program.is_of_the_ranked(formula) => {}
                Type::Quantity | Type::Truth => {
                    doubt(self.columns.derived(at).as_ref().map(|it| it.known_states()).as_deref())
                }
                _ => doubt(self.columns.doubts(&formula.expr).as_deref()),
            }
        }
    }

    /// Works out the derived columns that have these `needs`, in the row evaluator's row.
    pub(crate) fn check_derived(&mut self, needs: Needs) -> Result<(), Error> {
        let program = self.frame.program;
        let derived = program.derived.iter().enumerate();
        let mut wanted = derived
            .filter(|(_, formula)| formula.needs == needs && program.is_of_the_ranked(formula));
        wanted.try_for_each(|(at, _)| self.row.derived(at).map(drop))
    }
}

fn declines_any(states: &[u8], rows: &[u32]) -> bool {
    has_declined(states) && rows.iter().any(|&row| states[row as usize] == DECLINED)
}

/// The lanes of some rows in ascending order, unless one is declined or oversized.
fn known_lanes(vector: &RationalVector, rows: &[u32]) -> Option<Values> {
    (!declines_any(&vector.states, rows)).then(|| {
        Values::of_vector(if rows.len() == vector.len() {
            vector.clone()
        } else {
            vector.only(rows)
        })
    })
}

/// Whether `states`, as [`Evaluator::doubt_derived`] gives them, decline the row.
pub(crate) fn declines(states: Option<&[u8]>, row: usize) -> bool {
    states.is_none_or(|states| states.get(row) == Some(&DECLINED))
}
