//! The sum of any number of fractions: exact while that fits, and else far closer than is printed.

use foldhash::HashMap;

use super::number::{Number, Unworkable};
use super::rounding::Rounding;

/// Fractions wait by their denominators until there are this many, as adding unlike ones is slow.
const MOST_WAITING: usize = 1 << 16;

/// An inexact sum is kept to this many places for each term, so two billion of them lose under 1e-8.
const KEPT_PLACES: u32 = 18;
const SCALE: i128 = 10i128.pow(KEPT_PLACES);

#[derive(Default)]
pub(crate) struct LongSum {
    /// Numerators by their denominator. The latest stands apart, as most columns have only one.
    waiting: HashMap<i64, i128>,
    latest: (i64, i128),
    /// Those that were added one by one. They wait only once they are absorbed, or at the end.
    fresh: Vec<(i64, i128)>,
    settled: Option<Number>,
    is_inexact: bool,
}

impl LongSum {
    #[inline]
    pub(crate) fn add(&mut self, number: &Number) -> Result<(), Unworkable> {
        match number.terms() {
            Some((top, bottom)) => {
                match self.fresh.last_mut().filter(|it| it.0 == bottom) {
                    Some(last) => last.1 += i128::from(top),
                    None => self.fresh.push((bottom, top.into())),
                }
                Ok(())
            }
            None => self.settle(number),
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) -> Result<(), Unworkable> {
        self.is_inexact |= other.is_inexact;
        other.settled.iter().try_for_each(|it| self.settle(it))?;
        let mut terms = other
            .waiting
            .into_iter()
            .chain([other.latest])
            .chain(other.fresh)
            .filter(|it| it.1 != 0);
        terms.try_for_each(|(bottom, top)| self.add_terms(top, bottom))
    }

    /// The sum, and whether it is exact.
    pub(crate) fn finish(mut self) -> Result<(Number, bool), Unworkable> {
        std::mem::take(&mut self.fresh)
            .into_iter()
            .try_for_each(|(bottom, top)| self.add_terms(top, bottom))?;
        self.add_terms(0, 0)?;
        self.settle_waiting()?;
        Ok((self.settled.unwrap_or(Number::whole(0)), !self.is_inexact))
    }

    #[inline]
    fn add_terms(&mut self, top: i128, bottom: i64) -> Result<(), Unworkable> {
        if bottom == self.latest.0 {
            self.latest.1 += top;
            return Ok(());
        }
        let (bottom, top) = std::mem::replace(&mut self.latest, (bottom, top));
        if top != 0 {
            *self.waiting.entry(bottom).or_default() += top;
        }
        if self.waiting.len() < MOST_WAITING { Ok(()) } else { self.settle_waiting() }
    }

    fn settle_waiting(&mut self) -> Result<(), Unworkable> {
        let mut terms: Vec<_> = self.waiting.drain().collect();
        terms.sort_unstable();
        let (mut whole, mut parts) = (0, 0);
        for (bottom, top) in terms.into_iter().map(|(bottom, top)| (i128::from(bottom), top)) {
            if self.is_inexact {
                whole += top / bottom;
                parts += top % bottom * SCALE / bottom;
            } else {
                self.settle(&Number::wide(top, bottom))?;
            }
        }
        self.settle(&Number::wide(whole, 1))?;
        self.settle(&Number::wide(parts, SCALE))
    }

    fn settle(&mut self, number: &Number) -> Result<(), Unworkable> {
        let sum = self.settled.take().unwrap_or(Number::whole(0));
        let exact = if self.is_inexact { None } else { sum.plus(number).ok() };
        let exact = exact.filter(|sum| sum.as_long().is_none());
        self.is_inexact = exact.is_none();
        let cut = |it: &Number| it.rounded(Rounding::HalfAwayFromZero, KEPT_PLACES.into());
        self.settled = Some(exact.map_or_else(|| cut(&sum)?.plus(&cut(number)?), Ok)?);
        Ok(())
    }
}
