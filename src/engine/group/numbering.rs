//! Handing on the numbers that a key table gave.

use crate::value::NO_GROUP;

/// For each of `count` rows: its number if it is among the `rows` that have one, or else [`NO_GROUP`].
pub(crate) fn by_row(numbers: Vec<u32>, rows: &[u32], count: usize) -> Vec<u32> {
    if rows.len() == count {
        return numbers;
    }
    let mut all = vec![NO_GROUP; count];
    rows.iter().zip(numbers).for_each(|(&row, number)| all[row as usize] = number);
    all
}

/// The names that were found to be others.
pub(crate) struct Merger {
    /// By name: its new number. The numbers keep the order of first appearance.
    pub(crate) numbers: Vec<u32>,
    /// By new number: the name that came first.
    pub(crate) firsts: Vec<u32>,
    /// Each name that was joined to another, after that one.
    pub(crate) pairs: Vec<[u32; 2]>,
}

impl Merger {
    /// Gives each member of a group the new number of that group.
    pub(crate) fn renumber(&self, groups: &mut [u32]) {
        groups
            .iter_mut()
            .filter(|group| **group != NO_GROUP)
            .for_each(|group| *group = self.numbers[*group as usize]);
    }
}
