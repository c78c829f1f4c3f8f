//! Making the names and numbers that are left plain.

use std::collections::BTreeSet;

use super::shrinker::{Halt, Shrinker};
use crate::judge::Case;

/// Nobody reads more rows than this, so their single values are not worth a run each.
const READABLE_ROWS: usize = 40;

/// Round numbers are simplest, and then small ones.
fn complexity(value: u8) -> (bool, u8) {
    (!value.is_multiple_of(10), value)
}

/// Simpler values to try in place of `value`, the simplest first.
fn simpler(value: u8) -> Vec<u8> {
    let round = value / 10 * 10;
    let mut values = vec![0, 60, 70, round, round + 10, 1, 61, value / 2, value.saturating_sub(1)];
    values.retain(|&other| complexity(other) < complexity(value));
    values.sort_by_key(|&other| complexity(other));
    values.dedup();
    values
}

fn numbers(case: &mut Case) -> impl Iterator<Item = &mut u8> {
    case.header.iter_mut().chain(case.rows.iter_mut().flat_map(|row| &mut row.marks))
}

impl Shrinker<'_> {
    pub(super) fn simplify_values(&mut self) -> Result<(), Halt> {
        let renamed = self.rename_all()?;
        if self.best.rows.len() > READABLE_ROWS {
            return self.simplify_numbers(self.best.header.len());
        }
        self.zero_marks()?;
        self.simplify_equal_numbers()?;
        self.simplify_numbers(usize::MAX)?;
        if !renamed {
            self.simplify_each_name()?;
        }
        Ok(())
    }

    /// Tries plain names in the same order as the present ones, and says whether it now has such.
    fn rename_all(&mut self) -> Result<bool, Halt> {
        let mut by_name: Vec<usize> = (0..self.best.rows.len()).collect();
        by_name.sort_by_key(|&row| &self.best.rows[row].name);
        let mut renamed = self.best.clone();
        for (place, row) in by_name.into_iter().enumerate() {
            renamed.rows[row].name = self.judge.plain_name(place);
        }
        Ok(renamed == self.best || self.offer(renamed)?)
    }

    /// Where the names matter: a plain name for each row that can take one, else a shorter one.
    fn simplify_each_name(&mut self) -> Result<(), Halt> {
        let plain: Vec<_> = (0..self.best.rows.len()).map(|at| self.judge.plain_name(at)).collect();
        for row in 0..plain.len() {
            let name = &self.best.rows[row].name;
            if plain.contains(name) {
                continue;
            }
            let unused =
                plain.iter().find(|name| self.best.rows.iter().all(|row| row.name != **name));
            let shorter = (1..name.len()).map(|length| name[..length].to_owned());
            for name in unused.cloned().into_iter().chain(shorter).collect::<Vec<_>>() {
                if self.offer_edited(|case| case.rows[row].name = name)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The big steps: all marks at once, then a row at a time.
    fn zero_marks(&mut self) -> Result<(), Halt> {
        self.offer_edited(|case| case.rows.iter_mut().for_each(|row| row.marks.fill(0)))?;
        for row in 0..self.best.rows.len() {
            self.offer_edited(|case| case.rows[row].marks.fill(0))?;
        }
        Ok(())
    }

    /// Changes equal numbers together, which keeps a tie a tie and a score on its line.
    fn simplify_equal_numbers(&mut self) -> Result<(), Halt> {
        let values: BTreeSet<u8> = numbers(&mut self.best).map(|value| *value).collect();
        for old in values {
            self.offer_simpler(old, |case, new| {
                numbers(case).filter(|value| **value == old).for_each(|value| *value = new);
            })?;
        }
        Ok(())
    }

    /// Changes the first `count` numbers, one at a time.
    fn simplify_numbers(&mut self, count: usize) -> Result<(), Halt> {
        let values: Vec<u8> = numbers(&mut self.best).take(count).map(|value| *value).collect();
        for (index, old) in values.into_iter().enumerate() {
            self.offer_simpler(old, |case, new| {
                numbers(case).skip(index).take(1).for_each(|value| *value = new);
            })?;
        }
        Ok(())
    }

    fn offer_simpler(&mut self, old: u8, put: impl Fn(&mut Case, u8)) -> Result<(), Halt> {
        for new in simpler(old) {
            if self.offer_edited(|case| put(case, new))? {
                break;
            }
        }
        Ok(())
    }
}
