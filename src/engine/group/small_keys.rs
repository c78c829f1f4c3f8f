//! The numbers of the groups that small whole numbers name, so that those need not be printed and hashed.

use crate::value::{Kind, NO_GROUP, RationalVector};

/// A table for this many keys still fits in cache.
const MOST_KEYS: i64 = 1 << 18;

/// By key: its group, or [`NO_GROUP`].
#[derive(Default)]
pub(crate) struct SmallKeys(Vec<u32>);

impl SmallKeys {
    /// The vector's values as keys, if all are small whole numbers.
    pub(crate) fn keys_in(vector: RationalVector) -> Option<Vec<i64>> {
        let are_whole = vector.kind == Kind::Number && vector.common_denominator() == Some(1);
        let bits = vector.numerators.iter().fold(0, |bits, key| bits | key);
        (are_whole && vector.states.is_empty() && (0..MOST_KEYS).contains(&bits))
            .then_some(vector.numerators)
    }

    /// The group of each key, if all are known.
    pub(crate) fn find(&self, keys: &[i64]) -> Option<Vec<u32>> {
        let group = |&key: &i64| self.0.get(key as usize).copied().unwrap_or(NO_GROUP);
        Some(Vec::from_iter(keys.iter().map(group))).filter(|groups| are_all_known(groups))
    }

    /// A key whose group is [`NO_GROUP`] stays as it is.
    pub(crate) fn learn(&mut self, keys: &[i64], groups: &[u32]) {
        let size = keys.iter().max().map_or(0, |&most| most as usize + 1);
        self.0.resize(self.0.len().max(size), NO_GROUP);
        for (&key, &group) in keys.iter().zip(groups) {
            self.0[key as usize] = self.0[key as usize].min(group);
        }
    }
}

pub(crate) fn are_all_known(groups: &[u32]) -> bool {
    groups.iter().fold(true, |all, &group| all & (group != NO_GROUP))
}
