//! The order of a column of ordered categories.

use foldhash::HashMap;

use super::chunk::Chunk;

#[derive(Clone)]
pub(crate) struct Categories(HashMap<String, i64>);

impl Categories {
    /// Each chunk lists its own, and may leave out those that it lacks. There is an order only if all
    /// lists fit the longest.
    pub(crate) fn of(chunks: &[&Chunk]) -> Option<Self> {
        let filled = chunks.iter().filter(|chunk| !matches!(chunk, Chunk::Empty(_)));
        let mut lists = Vec::new();
        for chunk in filled {
            let list = chunk.ordered_categories()?;
            if lists.last() != Some(&list) {
                lists.push(list);
            }
        }
        let longest = lists.iter().max_by_key(|list| list.len())?;
        let categories = Self(longest.iter().cloned().zip(1..).collect());
        let fits = |list: &Vec<String>| {
            let places: Option<Vec<i64>> = list.iter().map(|name| categories.place(name)).collect();
            places.is_some_and(|places| places.is_sorted())
        };
        lists.iter().all(fits).then_some(categories)
    }

    /// From the lowest.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.0.keys().map(String::as_str));
        names.sort_by_key(|name| self.place(name));
        names
    }

    /// The lowest has the place 1.
    pub(crate) fn place(&self, name: &str) -> Option<i64> {
        self.0.get(name).copied()
    }
}
