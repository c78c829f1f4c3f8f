//! The rows that follow each other in the standings, and what separates them.

use super::ranking::{RankedPage, Ranking, Scratch};
use crate::engine::order::sorted_rows::Selection;
use crate::value::Scalar;

/// Two rows that follow each other and are not tied.
pub(crate) struct Neighbours {
    /// That of the second.
    position: u32,
    /// The key that separates them, and its values.
    pub(crate) key: usize,
    pub(crate) values: [Option<Scalar>; 2],
}

impl Ranking {
    /// Down to the first row out.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = Neighbours> {
        let sorted = &self.sorted;
        let positions = sorted.groups.iter().flat_map(|stretch| {
            let starts = sorted.ties_of(stretch).skip(1).map(|tie| tie.start);
            starts.take_while(|&start| start <= stretch.start + stretch.listed)
        });
        positions.filter_map(|position| self.neighbours_at(position))
    }

    fn neighbours_at(&self, position: u32) -> Option<Neighbours> {
        let values = |key| [position - 1, position].map(|it| self.key(key, self.sorted.id(it)));
        let mut pairs =
            (0..self.rules.by.len()).map(|key| Neighbours { position, key, values: values(key) });
        pairs.find(|Neighbours { values: [a, b], .. }| {
            a.as_ref().map(|it| &it.amount) != b.as_ref().map(|it| &it.amount)
        })
    }

    pub(crate) fn look_at<T>(
        &self,
        pair: &Neighbours,
        look: impl FnOnce(&mut RankedPage<'_>) -> T,
    ) -> T {
        let (mut scratch, position) = (Scratch::default(), pair.position as usize);
        self.select(Selection::All, position - 1..position + 1, &mut scratch);
        self.page(&mut scratch, look)
    }
}
