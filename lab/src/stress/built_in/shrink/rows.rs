//! Taking rows away.

use super::shrinker::{Halt, Shrinker};
use crate::judge::Case;

/// An input with more rows than this, from which no sixteenth can go, fails because of its size.
const MANY_ROWS: usize = 200;
const FINEST_SPLIT_OF_MANY: usize = 16;
/// Up to this size, all pairs of rows are tried as well.
const FEW_ROWS: usize = 8;

impl Shrinker<'_> {
    pub(super) fn drop_rows(&mut self) -> Result<(), Halt> {
        let listed = self.listed();
        self.offer_without(|row| !listed[row])?;
        if self.rows() > MANY_ROWS {
            self.drop_the_tail()?;
        }
        self.drop_runs()?;
        self.drop_pairs()
    }

    fn rows(&self) -> usize {
        self.best.rows.len()
    }

    /// For each row, whether the right answer prints it.
    fn listed(&self) -> Vec<bool> {
        let mut listed = vec![false; self.rows()];
        for row in self.judge.listed(&self.best) {
            listed[row] = true;
        }
        listed
    }

    /// Bisects for the shortest start that fails, which finds a limit on size exactly.
    fn drop_the_tail(&mut self) -> Result<(), Halt> {
        let mut passing = 0;
        while passing + 1 < self.rows() {
            let middle = passing.midpoint(self.rows());
            if !self.offer_without(|row| row >= middle)? {
                passing = middle;
            }
        }
        Ok(())
    }

    /// Delta debugging: tries to drop each half, then each quarter, and so on down to single rows.
    fn drop_runs(&mut self) -> Result<(), Halt> {
        let mut length = self.rows();
        while length > 1 {
            length = length.min(self.rows()).div_ceil(2);
            let (mut start, before) = (0, self.rows());
            while start < self.rows() {
                if !self.offer_without(|row| (start..start + length).contains(&row))? {
                    start += length;
                }
            }
            if self.rows() == before
                && before > MANY_ROWS
                && length <= before / FINEST_SPLIT_OF_MANY
            {
                break;
            }
        }
        Ok(())
    }

    /// Some rows can only go together, such as two that keep a count even.
    fn drop_pairs(&mut self) -> Result<(), Halt> {
        let rows = if self.rows() <= FEW_ROWS { self.rows() } else { 0 };
        for pair in (0..rows).flat_map(|second| (0..second).map(move |first| [first, second])) {
            if self.offer_without(|row| pair.contains(&row))? {
                break;
            }
        }
        Ok(())
    }

    /// Offers the rows that are not `dropped`. A header value that counts places is tried as it is,
    /// and then less the listed rows that went, which leaves the cutoff on the same row.
    fn offer_without(&mut self, dropped: impl Fn(usize) -> bool) -> Result<bool, Halt> {
        let kept = (0..self.rows()).filter(|&row| !dropped(row));
        let mut candidate =
            Case::new(&self.best.header, kept.map(|row| self.best.rows[row].clone()));
        let header = self.judge.format().header;
        let Some(slot) = header.iter().position(|value| value.counts_places) else {
            return self.offer(candidate);
        };
        let places = usize::from(self.best.header[slot]);
        let vacated = self.judge.listed(&self.best).into_iter().filter(|&row| dropped(row)).count();
        for places in [places, places.saturating_sub(vacated).max(1)] {
            candidate.header[slot] = places.min(candidate.rows.len()) as u8;
            if self.offer(candidate.clone())? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
