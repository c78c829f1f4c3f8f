//! The numbers of the groups that small whole numbers stand for, so that their names need not be read and hashed.

use crate::formula::{Expr, Formula};
use crate::table::Batch;
use crate::value::{Kind, NO_GROUP};

/// A table for this many keys still fits in cache.
pub(crate) const MOST_SMALL_KEYS: usize = 1 << 18;

/// By key: its group, or [`NO_GROUP`].
#[derive(Default)]
pub(super) struct SmallKeys(Vec<u32>);

/// Each row's key, if the names are one typed column of small whole numbers.
pub(crate) fn typed_keys<'f>(
    batch: &Batch<'_>,
    mut naming: impl Iterator<Item = &'f Formula>,
) -> Option<Vec<i64>> {
    let (Some(&Formula { expr: Expr::Column(column), .. }), None) = (naming.next(), naming.next())
    else {
        return None;
    };
    let vector = batch.has_no_text(column).then(|| batch.values(column))??;
    let are_whole = vector.kind == Kind::Number && vector.common_denominator() == Some(1);
    let bits = vector.numerators.iter().fold(0, |bits, key| bits | key);
    (are_whole && vector.states.is_empty() && (0..MOST_SMALL_KEYS as i64).contains(&bits))
        .then_some(vector.numerators)
}

impl SmallKeys {
    /// The group of each key, if all are known.
    pub(super) fn find(&self, keys: &[i64]) -> Option<Vec<u32>> {
        let group = |&key: &i64| self.0.get(key as usize).copied().unwrap_or(NO_GROUP);
        let groups = Vec::from_iter(keys.iter().map(group));
        groups.iter().fold(true, |all, &group| all & (group != NO_GROUP)).then_some(groups)
    }

    /// The keys must be below [`MOST_SMALL_KEYS`], or be [`NO_GROUP`] for a row that has none.
    pub(super) fn learn(&mut self, keys: &[i64], groups: &[u32]) {
        for (&key, &group) in keys.iter().zip(groups).filter(|it| *it.0 != i64::from(NO_GROUP)) {
            self.0.resize(self.0.len().max(key as usize + 1), NO_GROUP);
            self.0[key as usize] = group;
        }
    }
}
