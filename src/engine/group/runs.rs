//! Items that are sorted by their groups once, so that each group's lie side by side.

use crate::base::parallel;
use crate::value::NO_GROUP;

#[derive(Default)]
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

    /// With each group's items in ascending order.
    pub(crate) fn sorted(mut self, threads: usize) -> Self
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
            for run in starts.windows(2) {
                items[(run[0] - starts[0]) as usize..(run[1] - starts[0]) as usize].sort_unstable();
            }
        });
        self
    }
}
