//! Items that are sorted by their groups once, so that each group's lie side by side.

use crate::base::parallel;
use crate::base::vector::widest;
use crate::value::NO_GROUP;

#[derive(Clone, Default)]
pub(crate) struct Runs<T = u32> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Default + Send> Runs<T> {
    /// Puts the `item` at each place of `groups` in that group, of which there are `count`. Each group's
    /// keep their order.
    pub(crate) fn new(groups: &[u32], count: usize, item: impl Fn(usize) -> T) -> Self {
        let mut starts = vec![0; count + 2];
        let listed = || groups.iter().enumerate().filter(|it| *it.1 != NO_GROUP);
        listed().for_each(|(_, &group)| starts[group as usize + 2] += 1);
        starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        let mut items = vec![T::default(); starts[count + 1] as usize];
        for (at, &group) in listed() {
            let next = &mut starts[group as usize + 1];
            items[*next as usize] = item(at);
            *next += 1;
        }
        starts.pop();
        Self { items, starts }
    }

    #[inline]
    pub(crate) fn get(&self, group: usize) -> &[T] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// With each group's items in ascending order. That must be the order of their `key`s, and among equal
    /// keys the order that they have.
    pub(crate) fn sorted(mut self, threads: usize, key: impl Fn(T) -> i64 + Sync) -> Self
    where
        T: Ord,
    {
        let (count, mut rest) = (self.starts.len() - 1, &mut self.items[..]);
        let step = count.div_ceil(4 * threads).max(1);
        let share = |first: usize| {
            let starts = &self.starts[first..=count.min(first + step)];
            (starts, rest.split_off_mut(..(starts[starts.len() - 1] - starts[0]) as usize))
        };
        parallel::map(threads, (0..count).step_by(step).map(share), |(starts, items)| {
            let items = items.unwrap_or_default();
            widest(
                #[inline(always)]
                || {
                    for run in starts.windows(2) {
                        let run = &mut items
                            [(run[0] - starts[0]) as usize..(run[1] - starts[0]) as usize];
                        let is_done = match run.len() {
                            4..=16 => sort_few::<T, 16>(run, &key),
                            17..=32 => sort_few::<T, 32>(run, &key),
                            _ => false,
                        };
                        if !is_done {
                            run.sort_unstable();
                        }
                    }
                },
            );
        });
        self
    }
}

/// Puts each of up to 32 items where the number of smaller ones says, with no branch. Says whether their keys
/// are small enough for that.
#[inline(always)]
fn sort_few<T: Copy + Default, const MOST: usize>(items: &mut [T], key: impl Fn(T) -> i64) -> bool {
    let (mut keys, mut copies, mut sizes) = ([0; MOST], [T::default(); MOST], 0);
    for (at, &item) in items.iter().enumerate() {
        (keys[at % MOST], copies[at % MOST]) = ((key(item) << 5) as i32 | at as i32, item);
        sizes |= key(item).unsigned_abs();
    }
    if sizes >= 1 << 26 {
        return false;
    }
    let mut ranks = [0u32; MOST];
    for &other in &keys[..items.len()] {
        ranks.iter_mut().zip(keys).for_each(|(rank, own)| *rank += u32::from(other < own));
    }
    for (rank, item) in ranks.into_iter().zip(copies).take(items.len()) {
        items[rank as usize] = item;
    }
    true
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Runs;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn runs_are_sorted_as_lists_are(items in prop::collection::vec((0..4u32, -9..9i64), 0..140), shift in 20..26u32) {
            let groups = Vec::from_iter(items.iter().map(|item| item.0));
            let entry = |at: usize| (items[at].1 << shift, at);
            let runs = Runs::new(&groups, 4, entry).sorted(2, |entry| entry.0);
            for group in 0..4 {
                let mut own = Vec::from_iter((0..items.len()).filter(|&at| groups[at] == group).map(entry));
                own.sort_unstable();
                prop_assert_eq!(runs.get(group as usize), own);
            }
        }
    }
}
