//! Vectors that are made of the lanes of others. An oversized value is declined in them.

use std::ops::Range;

use super::scalar::Absence;
use super::selection::{items_in_turn, items_of};
use super::vector::{Denominators, PRESENT, RationalVector, checked_lcm};
use crate::base::vector::{collected, widest};

/// A denominator is shared only while it leaves room for arithmetic.
const GREATEST_SHARED: i64 = 1 << 31;

/// `furthest` is the greatest of the rows.
#[inline(always)]
fn picked<T: Copy>(lanes: &[T], (rows, furthest): (&[u32], u32), filler: T) -> Vec<T> {
    let last = lanes.len().wrapping_sub(1);
    if lanes.is_empty() {
        return vec![filler; rows.len()];
    }
    // With no branch, the loop is unrolled.
    let mut own = collected(rows.iter().map(move |&row| lanes[last.min(row as usize)]));
    if furthest as usize > last {
        widest(
            #[inline(always)]
            || {
                own.iter_mut()
                    .zip(rows)
                    .for_each(|(own, &row)| *own = if row as usize > last { filler } else { *own })
            },
        );
    }
    own
}

impl RationalVector {
    /// The lanes of these rows. One past the end has no value.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        let (length, nothing) = (self.len() as u32, Absence::NO_VALUE.0);
        let furthest = widest(
            #[inline(always)]
            || rows.iter().fold(0, |most, &row| row.max(most)),
        );
        let mut vector =
            Self::plain(self.kind, picked(&self.numerators, (rows, furthest), 0), 1, self.bound);
        vector.denominators = match &self.denominators {
            Denominators::Each(each) => Denominators::Each(picked(each, (rows, furthest), 1)),
            common => common.clone(),
        };
        if !self.states.is_empty() {
            vector.states = picked(&self.states, (rows, furthest), nothing);
        } else if furthest >= length {
            vector.states = rows.iter().map(|&row| u8::from(row >= length) * nothing).collect();
        }
        vector.without_needless_states()
    }

    /// The same for rows of its own, in ascending order.
    pub(crate) fn only(&self, rows: &[u32]) -> Self {
        let mut vector = Self::plain(self.kind, items_of(rows, &self.numerators), 1, self.bound);
        vector.denominators = match &self.denominators {
            Denominators::Each(each) => Denominators::Each(items_of(rows, each)),
            common => common.clone(),
        };
        if !self.states.is_empty() {
            vector.states = items_of(rows, &self.states);
        }
        vector.without_needless_states()
    }

    /// The same for neighbours.
    pub(crate) fn stretch(&self, rows: Range<usize>) -> Self {
        let mut vector =
            Self::plain(self.kind, self.numerators[rows.clone()].into(), 1, self.bound);
        vector.denominators = match &self.denominators {
            Denominators::Each(each) => Denominators::Each(each[rows.clone()].into()),
            common => common.clone(),
        };
        vector.states = self.states.get(rows).unwrap_or_default().into();
        vector.without_needless_states()
    }

    fn without_needless_states(mut self) -> Self {
        if self.states.iter().fold(PRESENT, |worst, &state| worst.max(state)) == PRESENT {
            self.states = Vec::new();
        }
        self
    }

    /// A lane of each in turn, if all are of one kind.
    pub(crate) fn in_turn(all: &[Self]) -> Option<Self> {
        let (count, rows) = (all.len(), all[0].len());
        let kind = all.iter().find(|vector| vector.has_present()).unwrap_or(&all[0]).kind;
        all.iter()
            .all(|vector| vector.kind == kind || !vector.has_present() && !vector.has_oversized())
            .then_some(())?;
        let in_common = || {
            let widen = |common, vector: &Self| {
                checked_lcm(
                    common,
                    vector.common_denominator().filter(|_| !vector.has_oversized())?,
                )
            };
            let common = all.iter().try_fold(1, widen)?;
            let scaled: Vec<_> =
                all.iter().map(|vector| vector.over(common)).collect::<Option<_>>()?;
            let numerators = items_in_turn(&Vec::from_iter(scaled.iter().map(|own| &*own.0)), rows);
            let mut vector =
                Self::plain(kind, numerators, common, scaled.iter().map(|own| own.1).max()?);
            if all.iter().any(|vector| !vector.states.is_empty()) {
                vector.states =
                    items_in_turn(&Vec::from_iter(all.iter().map(|own| &own.states[..])), rows);
            }
            Some(vector)
        };
        let lane =
            |row: usize| all[row % count].amount(row / count).map(|amount| amount.into_owned());
        in_common().or_else(|| Self::of_amounts(kind, count * rows, lane))
    }

    /// The least numerator and the greatest of the lanes that are present, or else two zeros.
    pub(crate) fn range(&self) -> (i64, i64) {
        let widen = |(least, most): (i64, i64), own: i64| (least.min(own), most.max(own));
        let lanes = self.numerators.iter().copied();
        let first = (0..self.len()).find_map(|row| self.lane(row).ok()).map_or(0, |terms| terms.0);
        widest(
            #[inline(always)]
            || match &self.states[..] {
                [] => lanes.fold((first, first), widen),
                states => {
                    let present = |(own, &state)| if state == PRESENT { own } else { first };
                    lanes.zip(states).map(present).fold((first, first), widen)
                }
            },
        )
    }

    /// The numerators of some rows, with NaN where none is present, if they are below 2⁵¹.
    pub(crate) fn float_numerators(&self, rows: Range<usize>) -> Option<Vec<f64>> {
        // Floats near this are the whole numbers, in the order of their bits. AVX2 has no other way to convert.
        const SHIFT: f64 = (3u64 << 51) as f64;
        let float = |top: i64| f64::from_bits(SHIFT.to_bits().wrapping_add_signed(top)) - SHIFT;
        let tops = self.numerators[rows.clone()].iter().copied();
        (self.bound < 1 << 51).then(|| match self.states.get(rows) {
            None => collected(tops.map(float)),
            Some(states) => collected(tops.zip(states).map(move |(top, &state)| {
                f64::from_bits(float(top).to_bits() | u64::from(state != PRESENT).wrapping_neg())
            })),
        })
    }

    pub(super) fn has_present(&self) -> bool {
        self.states.len() < self.len() || self.states.contains(&PRESENT)
    }

    /// With one denominator for all lanes, if there is a small one.
    pub(crate) fn shared(mut self) -> Self {
        let Denominators::Each(each) = &self.denominators else { return self };
        let widen = |common: i64, &own: &i64| match own == common || common % own == 0 {
            true => Some(common),
            false => checked_lcm(common, own).filter(|&it| it < GREATEST_SHARED),
        };
        let common = each.iter().try_fold(1, widen).filter(|_| !self.has_oversized());
        if let Some(common) = common.filter(|&it| self.bound.checked_mul(it).is_some()) {
            let lanes = self.numerators.iter_mut().zip(each).filter(|(_, own)| **own != common);
            lanes.for_each(|(top, own)| *top *= common / own);
            self.bound = self.numerators.iter().fold(0, |bits, top| bits | top.abs());
            self.denominators = Denominators::Common(common);
        }
        self
    }

    /// The other's lanes follow. Neither may have an oversized value.
    pub(super) fn append(&mut self, other: &Self) {
        let rows = self.len();
        if !self.states.is_empty() || !other.states.is_empty() {
            self.states.resize(rows, PRESENT);
            self.states.extend_from_slice(&other.states);
            self.states.resize(rows + other.len(), PRESENT);
        }
        let in_common = || {
            let own = self.common_denominator()?;
            let common = checked_lcm(own, other.common_denominator()?)?;
            Some((common, common / own, self.bound.checked_mul(common / own)?, other.over(common)?))
        };
        if let Some((common, scale, bound, (numerators, other_bound))) = in_common() {
            if scale > 1 {
                self.numerators.iter_mut().for_each(|top| *top *= scale);
            }
            self.numerators.extend_from_slice(&numerators);
            (self.denominators, self.bound) =
                (Denominators::Common(common), bound.max(other_bound));
            return;
        }
        let mut each = match std::mem::replace(&mut self.denominators, Denominators::Common(1)) {
            Denominators::Common(common) => vec![common; rows],
            Denominators::Each(each) => each,
        };
        each.extend((0..other.len()).map(|row| other.terms(row).1));
        self.numerators.extend_from_slice(&other.numerators);
        (self.denominators, self.bound) = (Denominators::Each(each), self.bound.max(other.bound));
    }
}
