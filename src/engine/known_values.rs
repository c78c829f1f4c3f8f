//! The values of the standings that are known with no look at the rows' cells: the ranks, the keys, and
//! the derived columns that were kept.

use super::output::Content;
use super::ranking::Ranking;
use super::sorted_rows::RankedRow;
use crate::formula::Target;
use crate::value::{Absence, Kind, Number, RationalVector, Scalar, Value, Values};

impl Ranking {
    /// Whether [`Self::known`] knows the column, in rows that have a rank.
    pub(super) fn is_known(&self, content: Content) -> bool {
        match content {
            _ if self.options.kernel.is_careful() || self.respelled_part(content).is_some() => {
                false
            }
            Content::Rank => true,
            Content::Column(column) => self.key_for(column).or(self.kept_place(column)).is_some(),
        }
    }

    pub(super) fn known<'r>(
        &self,
        content: Content,
        rows: impl Iterator<Item = &'r RankedRow> + Clone,
    ) -> Option<Values> {
        self.is_known(content).then_some(())?;
        let Content::Column(column) = content else { return Some(self.ranks(rows)) };
        let ids = Vec::from_iter(rows.clone().map(|row| row.id));
        match (self.kept_place(column), self.key_for(column)) {
            (Some(place), _) => Some(self.kept_values(place, &ids)),
            (_, key) => {
                key.filter(|_| { rows }.all(|row| row.tie.is_some())).map(|it| self.keys(it, &ids))
            }
        }
    }

    fn ranks<'r>(&self, rows: impl Iterator<Item = &'r RankedRow>) -> Values {
        let double =
            |row| self.sorted.place(row, self.rules.ties, &[]).map_or(-2, |it| it.double_rank);
        let mut ranks = Vec::from_iter(rows.map(double));
        if ranks.iter().fold(0, |bits, rank| bits | rank) % 2 == 0 {
            ranks.iter_mut().for_each(|rank| *rank >>= 1);
            return Values::of_counts(ranks);
        }
        let rank = |double: i64| (double > 0).then(|| Scalar::number(Number::ratio(double, 2)));
        ranks.into_iter().map(|double| Value::from(rank(double).ok_or(Absence::NO_VALUE))).collect()
    }

    fn keys(&self, key: usize, ids: &[u64]) -> Values {
        self.store.prefetch_keys(key + 1, ids.iter().copied(), true);
        let terms = |at: usize| {
            let (chunk, row) = self.store.find(ids[at]);
            chunk.keys[key + 1].terms(row)
        };
        let by_value = |&id: &u64| Value::from(self.key(key, id).ok_or(Absence::NO_VALUE));
        small(self.findings.key_kinds[key].0, ids.len(), terms)
            .unwrap_or_else(|| ids.iter().map(by_value).collect())
    }

    fn kept_values(&self, place: usize, ids: &[u64]) -> Values {
        let own = |id: u64| {
            let (chunk, row) = self.store.find(id);
            (&chunk.derived[place], row)
        };
        ids.iter().map(|&id| own(id)).for_each(|(values, row)| values.prefetch(row));
        let kind = ids.first().and_then(|&id| own(id).0.vector()).map(|vector| vector.kind);
        let terms = |at: usize| {
            let (values, row) = own(ids[at]);
            values
                .vector()
                .filter(|vector| Some(vector.kind) == kind)
                .map(|vector| vector.lane(row))
        };
        let by_value = || ids.iter().map(|&id| self.kept_value(place, id)).collect();
        kind.and_then(|kind| small(kind, ids.len(), terms)).unwrap_or_else(by_value)
    }

    /// The key of `--by` that is just this column, if it holds all that the column prints.
    pub(super) fn key_for(&self, column: Target) -> Option<usize> {
        self.rules.key_for(column).filter(|&key| self.findings.key_kinds[key].1)
    }

    /// Where the column is among those whose values were kept, if it is one.
    pub(super) fn kept_place(&self, column: Target) -> Option<usize> {
        self.store.derived.iter().position(|&at| Target::Derived(at) == column)
    }

    /// The value of the column that has this [place](Self::kept_place).
    #[inline]
    pub(super) fn kept_value(&self, place: usize, id: u64) -> Value<'_> {
        let (chunk, row) = self.store.find(id);
        chunk.derived[place].get(row)
    }
}

/// The values of some lanes, if each is missing or a small fraction.
#[inline(always)]
fn small(
    kind: Kind,
    count: usize,
    lane: impl Fn(usize) -> Option<Result<(i64, i64), u8>>,
) -> Option<Values> {
    let mut are_small = true;
    let vector = RationalVector::gathered(kind, count, |at| {
        lane(at).unwrap_or_else(|| {
            are_small = false;
            Ok((0, 1))
        })
    });
    vector.filter(|_| are_small).map(Values::of_vector)
}
