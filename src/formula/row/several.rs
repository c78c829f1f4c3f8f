//! The functions of several values, for one row.

use super::{RowEvaluator, Want};
use crate::base::message::{message, quote};
use crate::base::remedy::Remedy;
use crate::formula::expr::{Aggregate, Expr, Operand};
use crate::formula::fault::{Fault, Outcome, misfit};
use crate::table::CellReader;
use crate::value::{Absence, Kind, Number, Reading, Scalar, Summary, Value, numbers_in};

impl<'a> RowEvaluator<'a> {
    /// The last value stands as it is, so `coalesce(x, "absent")` prints that word.
    pub(super) fn coalesce(&mut self, values: &'a [Expr]) -> Outcome<Value<'a>> {
        let mut value = Value::Missing(Absence::NO_VALUE);
        for expr in values {
            value = self.evaluate(expr)?;
            if self.absence(&value).is_none() {
                break;
            }
        }
        Ok(value)
    }

    pub(super) fn count_present(&mut self, values: &'a [Expr]) -> Outcome<i64> {
        values.iter().try_fold(0, |count, expr| {
            let value = self.evaluate(expr)?;
            Ok(count + i64::from(self.absence(&value).is_none()))
        })
    }

    /// The first of `values` says which of the others.
    pub(super) fn nth(&mut self, values: &'a [Expr]) -> Outcome<Value<'a>> {
        match self.count(&values[0])? {
            Ok(at @ 1..) if at < values.len() => self.evaluate(&values[at]),
            reading => Ok(Value::Missing(reading.err().unwrap_or(Absence::NO_VALUE))),
        }
    }

    pub(super) fn number_in(&mut self, [text, which]: &'a [Expr; 2]) -> Outcome<Reading> {
        let (text, which) = match (self.text(text)?, self.count(which)?) {
            (Ok(text), Ok(which)) => (text, which),
            (Err(absence), _) | (_, Err(absence)) => return Ok(Err(absence)),
        };
        number_in(&text, which, self.frame.reader)
    }

    fn count(&mut self, expr: &'a Expr) -> Outcome<Reading<usize>> {
        Ok(match self.read(expr, Want::Quantity)? {
            Ok(it) => Ok(it.as_count().ok_or_else(|| misfit(&it, "a count of values"))?),
            Err(absence) => Err(absence),
        })
    }

    pub(super) fn aggregate(&mut self, aggregate: &'a Aggregate) -> Outcome<Reading<Scalar>> {
        let (start, (counts, found)) = (self.stack.len(), self.stack_all(aggregate)?);
        let result = match (found.absence, found.kind) {
            (None, Some(kind)) => aggregate
                .summary
                .of(&mut self.stack[start..], counts)?
                .map(|it| Scalar::new(kind, it)),
            _ => None,
        };
        self.stack.truncate(start);
        Ok(result.ok_or(found.absence.or(found.skipped).unwrap_or(Absence::NO_VALUE)))
    }

    /// For each function within `expr` that drops some of its values, those values.
    pub(crate) fn dropped(&mut self, expr: &'a Expr) -> Vec<Vec<Scalar>> {
        let mut all: Vec<_> =
            expr.parts().into_iter().flat_map(|part| self.dropped(part)).collect();
        if let Expr::Aggregate(aggregate) = expr
            && let (start, Ok((counts, found))) = (self.stack.len(), self.stack_all(aggregate))
        {
            let mut dropped = found.dropped;
            dropped.extend(aggregate.summary.dropped(self.stack.split_off(start), counts));
            let kind = found.kind.filter(|_| found.absence.is_none() && !dropped.is_empty());
            all.extend(
                kind.map(|kind| dropped.into_iter().map(|it| Scalar::new(kind, it)).collect()),
            );
        }
        all
    }

    /// Puts the values on the stack, and gives the function's counts.
    fn stack_all(&mut self, aggregate: &'a Aggregate) -> Outcome<([usize; 2], Found)> {
        let (mut counts, mut found) = ([0; 2], Found::default());
        for (count, expr) in counts.iter_mut().zip(&aggregate.counts) {
            *count = found.or_zero(self.count(expr)?);
        }
        self.stack_up(&aggregate.operands, aggregate.summary, &mut found)?;
        Ok((counts, found))
    }

    fn stack_up(
        &mut self,
        operands: &'a [Operand],
        summary: &Summary,
        found: &mut Found,
    ) -> Outcome<()> {
        for operand in operands {
            match operand {
                Operand::Value(expr, skip_slot) => {
                    match (self.read(expr, Want::Quantity)?, skip_slot) {
                        (Ok(value), _) => {
                            let so_far = found.kind.unwrap_or(value.kind);
                            found.kind = so_far.with(value.kind).filter(|&it| summary.accepts(it));
                            if found.kind.is_none() {
                                return Err(misfit(
                                    &value,
                                    if so_far == value.kind { Kind::Number } else { so_far },
                                ));
                            }
                            self.stack.push(value.amount);
                        }
                        (Err(missing), Some(slot)) => {
                            self.skipped.push((*slot, missing));
                            found.skipped = found.skipped.max(Some(missing));
                        }
                        (Err(missing), None) => found.absence = found.absence.max(Some(missing)),
                    }
                }
                Operand::Pick { is_highest, count, among } => {
                    let (count, start) = (found.or_zero(self.count(count)?), self.stack.len());
                    self.stack_up(among, summary, found)?;
                    self.stack[start..]
                        .sort_unstable_by(|a, b| if *is_highest { b.cmp(a) } else { a.cmp(b) });
                    let end = self.stack.len().min(start.saturating_add(count));
                    found.dropped.extend(self.stack.drain(end..));
                }
            }
        }
        Ok(())
    }
}

/// The number that is `which` in a text, from 1.
pub(in crate::formula) fn number_in(
    text: &str,
    which: usize,
    reader: &CellReader,
) -> Outcome<Reading> {
    let is_inner = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    let has_commas = text.as_bytes().windows(3).any(is_inner).then(|| reader.has_decimal_commas());
    let in_doubt = || {
        Fault::Cell(message![
            quote(text),
            " could have decimal commas: ",
            Remedy::ChooseDecimalMark
        ])
    };
    let numbers = numbers_in(text, has_commas.unwrap_or(Some(false)).ok_or_else(in_doubt)?);
    let none = reader.read(None, text).ok().and_then(Result::err).unwrap_or(Absence::NO_VALUE);
    let number = numbers.into_iter().nth(which.wrapping_sub(1)).map(Scalar::number);
    Ok(number.map(|number| reader.without_noise(&number).unwrap_or(number)).ok_or(none))
}

/// What is known of a function's values besides themselves.
#[derive(Default)]
struct Found {
    kind: Option<Kind>,
    /// Why the result is missing, and why it would be if no value were left.
    absence: Option<Absence>,
    skipped: Option<Absence>,
    /// By `highest` and `lowest`.
    dropped: Vec<Number>,
}

impl Found {
    fn or_zero(&mut self, count: Reading<usize>) -> usize {
        self.absence = self.absence.max(count.err());
        count.unwrap_or(0)
    }
}
