//! The sum of each row's values without its few lowest or highest, or of just those, a column at a time.
//! To sort each row's values is the plain twin.

use std::borrow::Cow;
use std::ops::Range;

use super::scalar::{Absence, Kind};
use super::vector::{DECLINED, PRESENT, RationalVector};
use crate::base::vector::widest;

/// To keep more values of each row takes longer than to sort them all.
const MOST_KEPT: usize = 24;

/// An operand's numerators and states, and whether it is skipped when missing.
pub(super) type Lanes<'a> = (Cow<'a, [i64]>, &'a [u8], bool);

/// By the number of a row's values: which of them count, in ascending order.
type Stretches = [Option<Range<usize>>];

/// Each list has an item for each row.
pub(super) struct Ends {
    sums: Vec<i64>,
    /// The lowest value, the next lowest and so on, and the same for the values' negatives.
    lowest: [Vec<Vec<i64>>; 2],
    operands: usize,
    /// How many values are skipped, the worst state among those, and the worst among the others. All are
    /// empty if no value is missing.
    skips: Vec<u32>,
    skipped: Vec<u8>,
    states: Vec<u8>,
}

/// The sum of the `count` lowest of `length` values is found from the nearer end: which that is, and how many
/// of its values it takes.
fn nearer_end(count: usize, length: usize) -> (usize, usize) {
    if 2 * count <= length { (0, count) } else { (1, length - count) }
}

impl Ends {
    /// No sum of the numerators may overflow.
    pub(super) fn of(columns: &[Lanes<'_>], stretches: &Stretches) -> Option<Self> {
        let may_lack = columns.iter().filter(|(_, states, skips)| *skips && !states.is_empty());
        let (mut depths, rows) = ([0; 2], columns[0].0.len());
        for length in columns.len() - may_lack.count()..=columns.len() {
            for count in stretches.get(length)?.iter().flat_map(|it| [it.start, it.end]) {
                let (end, depth) = nearer_end(count, length);
                depths[end] = depth.max(depths[end]);
            }
        }
        (depths[0] + depths[1] <= MOST_KEPT).then_some(())?;
        let gaps = if columns.iter().all(|column| column.1.is_empty()) { 0 } else { rows };
        let mut ends = Self {
            sums: vec![0; rows],
            lowest: depths.map(|depth| vec![vec![i64::MAX; rows]; depth]),
            operands: columns.len(),
            skips: vec![0; gaps],
            skipped: vec![Absence::NO_VALUE.0; gaps],
            states: vec![PRESENT; gaps],
        };
        let mut carried = vec![0; rows];
        widest(
            #[inline(always)]
            || {
                for column in columns {
                    ends.add(column, &mut carried);
                }
            },
        );
        Some(ends)
    }

    #[inline(always)]
    fn add(&mut self, (numerators, states, skips): &Lanes<'_>, carried: &mut [i64]) {
        for (sum, own) in self.sums.iter_mut().zip(&**numerators) {
            *sum += own;
        }
        for ((sum, own), &state) in self.sums.iter_mut().zip(&**numerators).zip(*states) {
            *sum -= if state == PRESENT { 0 } else { *own };
        }
        for (lowest, sign) in self.lowest.iter_mut().zip([0, -1]).filter(|it| !it.0.is_empty()) {
            for (carried, own) in carried.iter_mut().zip(&**numerators) {
                *carried = (own ^ sign) - sign;
            }
            for (carried, &state) in carried.iter_mut().zip(*states) {
                *carried = if state == PRESENT { *carried } else { i64::MAX };
            }
            for level in lowest {
                for (kept, carried) in level.iter_mut().zip(&mut *carried) {
                    (*kept, *carried) = ((*kept).min(*carried), (*kept).max(*carried));
                }
            }
        }
        let tallies = self.skips.iter_mut().zip(&mut self.skipped).zip(&mut self.states);
        for (((count, skipped), worst), &state) in tallies.zip(*states) {
            let is_skipped = *skips & (state != PRESENT) & (state != DECLINED);
            *count += u32::from(is_skipped);
            *skipped = if is_skipped { state.max(*skipped) } else { *skipped };
            *worst = if is_skipped { *worst } else { state.max(*worst) };
        }
    }

    /// The sum of the `count` lowest of a row's `length` values.
    #[inline(always)]
    fn sum_of_lowest(&self, row: usize, count: usize, length: usize) -> i64 {
        let (end, depth) = nearer_end(count, length);
        let before = if end == 0 { 0 } else { self.sums[row] };
        self.lowest[end][..depth].iter().fold(before, |sum, level| sum + level[row])
    }

    /// The sums or the means, for numerators with this denominator whose sums have this bound.
    pub(super) fn vector(
        &self,
        kind: Kind,
        stretches: &Stretches,
        (common, bound): (i64, i64),
        is_mean: bool,
    ) -> Option<RationalVector> {
        let sum = |row, stretch: &Range<usize>, length| {
            self.sum_of_lowest(row, stretch.end, length)
                - self.sum_of_lowest(row, stretch.start, length)
        };
        let denominator =
            |stretch: &Range<usize>| common * if is_mean { stretch.len() as i64 } else { 1 };
        if let (Some(stretch), []) = (&stretches[self.operands], &self.states[..]) {
            let sums = (0..self.sums.len()).map(|row| sum(row, stretch, self.operands));
            return Some(RationalVector::plain(kind, sums.collect(), denominator(stretch), bound));
        }
        RationalVector::gathered(kind, self.sums.len(), |row| {
            if let Some(&state) = self.states.get(row).filter(|&&state| state != PRESENT) {
                return Err(state);
            }
            let length = self.operands - self.skips.get(row).map_or(0, |&count| count as usize);
            let missing = self.skipped.get(row).copied().unwrap_or(Absence::NO_VALUE.0);
            let stretch = stretches[length].as_ref().ok_or(missing)?;
            Ok((sum(row, stretch, length), denominator(stretch)))
        })
    }
}
