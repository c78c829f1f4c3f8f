//! The sums of `--total`.

use std::collections::BTreeMap;

use crate::Error;
use crate::base::message::{Message, message, option, quote};
use crate::base::note::Note;
use crate::formula::{Evaluator, Formula, Needs};
use crate::table::Total;
use crate::value::Number;
use crate::value::{Kind, LongSum, Rounding, Scalar, Style, Unworkable, Value};

/// By the place of the `--total`.
#[derive(Default)]
pub(crate) struct Sums(BTreeMap<usize, (Kind, LongSum)>);

/// The places of a total that cannot be kept exact.
const ROUNDED_PLACES: u32 = 6;

impl Sums {
    /// Of the `ranked` rows, for the totals that have these `needs`.
    pub(crate) fn of<'a>(
        totals: &'a [Formula],
        needs: Needs,
        values: &mut Evaluator<'a>,
        ranked: impl Iterator<Item = usize> + Clone,
    ) -> Result<Self, Error> {
        let mut sums = Self::default();
        for (at, total) in totals.iter().enumerate().filter(|(_, it)| it.needs == needs) {
            let vector = values.columns.vector(&total.expr);
            let plain =
                vector.as_deref().filter(|it| it.kind == Kind::Number && it.states.is_empty());
            if let Some((vector, sum)) =
                plain.zip(plain.and_then(|_| sums.of_kind(at, Kind::Number)))
            {
                let mut terms = ranked.clone().map(|row| vector.terms(row));
                terms
                    .try_for_each(|(top, bottom)| sum.add(&Number::ratio(top, bottom)))
                    .map_err(|why| fault(total, None, why.to_string()))?;
                continue;
            }
            for row in ranked.clone() {
                if let Value::Scalar(value) = values.scalar(total, &vector, row)? {
                    let line = Some(values.frame.batch.origin(row).line);
                    let unfit = || {
                        fault(
                            total,
                            line,
                            message![quote(value.shown(Style::PLAIN)), " is not a number"],
                        )
                    };
                    let sum = sums.of_kind(at, value.kind).ok_or_else(unfit)?;
                    sum.add(&value.amount).map_err(|why| fault(total, line, why.to_string()))?;
                }
            }
        }
        Ok(sums)
    }

    /// The sum that a value of this kind goes into, if it can be summed.
    #[inline]
    fn of_kind(&mut self, at: usize, kind: Kind) -> Option<&mut LongSum> {
        let (own, sum) = self.0.entry(at).or_insert_with(|| (Kind::Number, LongSum::default()));
        *own = own.with(kind)?;
        Some(sum)
    }

    pub(crate) fn absorb(&mut self, other: Self, totals: &[Formula]) -> Result<(), Error> {
        other.0.into_iter().try_for_each(|(at, (kind, sum))| {
            let own = self.of_kind(at, kind).expect("sums are numbers or durations");
            own.absorb(sum).map_err(|why| fault(&totals[at], None, why.to_string()))
        })
    }

    /// Adds a note for each that had to be rounded.
    pub(crate) fn totals(
        mut self,
        totals: &[Formula],
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Total>, Error> {
        let total = |(at, total): (usize, &Formula)| {
            let (kind, sum) = self.0.remove(&at).unwrap_or((Kind::Number, LongSum::default()));
            let finished = sum.finish().and_then(|(sum, is_exact)| {
                if is_exact {
                    return Ok(sum);
                }
                let why = format!(
                    " {} has {}, so it is rounded to {ROUNDED_PLACES} places",
                    total.text,
                    Unworkable::TooLarge
                );
                notes.push(Note::new(message![option("total"), why]));
                sum.rounded(Rounding::HalfAwayFromZero, ROUNDED_PLACES.into())
            });
            let sum =
                Scalar::new(kind, finished.map_err(|why| fault(total, None, why.to_string()))?);
            Ok(Total { name: total.text.clone(), sum, places: total.places })
        };
        totals.iter().enumerate().map(total).collect()
    }
}

fn fault(total: &Formula, line: Option<u64>, why: impl Into<Message>) -> Error {
    Error::data(line, message![option("total"), format!(" {}: ", total.text), why.into()])
}
