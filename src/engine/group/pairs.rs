//! Numbering the pairs of two lists of numbers.

use std::hint::select_unpredictable;

use crate::value::{KeyTable, Keys, NO_GROUP};

/// Up to so many pairs for each item may have a place of their own, which needs no hash.
const PLACES_AN_ITEM: usize = 4;
const KEYS_AT_A_TIME: usize = 2048;

/// Each item's pair in order of first appearance, and how many pairs there are. Each list comes with how many
/// numbers it has. An item whose first is [`NO_GROUP`] stays so, and only then may its second be.
pub(crate) fn number_pairs(
    (firsts, first_count): (&[u32], usize),
    (seconds, second_count): (&[u32], usize),
) -> (Vec<u32>, usize) {
    let places = firsts
        .iter()
        .zip(seconds)
        .map(|(&a, &b)| u64::from(a) * second_count as u64 + u64::from(b));
    let size = first_count as u64 * second_count as u64;
    if size <= (PLACES_AN_ITEM * firsts.len()) as u64 {
        let (mut known, mut count) = (vec![NO_GROUP; size as usize], 0);
        let number = |place: u64| {
            let Some(own) = known.get_mut(place.min(size) as usize) else { return NO_GROUP };
            let is_new = *own == NO_GROUP;
            (*own, count) = (select_unpredictable(is_new, count, *own), count + u32::from(is_new));
            *own
        };
        return (places.map(number).collect(), count as usize);
    }
    let (mut table, mut numbers) = (KeyTable::default(), vec![NO_GROUP; firsts.len()]);
    let mut listed = places.zip(&mut numbers).filter(|it| it.0 < size).peekable();
    while listed.peek().is_some() {
        let some = Vec::from_iter(listed.by_ref().take(KEYS_AT_A_TIME));
        let keys =
            Keys::written(some.len(), |at, out| out.extend_from_slice(&some[at].0.to_le_bytes()));
        some.into_iter().zip(table.number(&keys)).for_each(|((_, own), number)| *own = number);
    }
    (numbers, table.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{NO_GROUP, number_pairs};

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn pairs_are_numbered_as_a_list_of_the_different_ones_would_have_it(
            pairs in prop::collection::vec(prop::option::weighted(0.9, (0..7u32, 0..5u32)), 0..60),
            count in prop::sample::select(&[7, 1 << 30][..]),
        ) {
            let mut known = Vec::new();
            let number = |pair: &Option<(u32, u32)>| pair.map_or(NO_GROUP, |pair| {
                known.extend((!known.contains(&pair)).then_some(pair));
                known.iter().position(|&own| own == pair).unwrap() as u32
            });
            let expected = Vec::from_iter(pairs.iter().map(number));
            let (firsts, seconds): (Vec<_>, Vec<_>) = pairs.iter().map(|it| it.unwrap_or((NO_GROUP, NO_GROUP))).unzip();
            prop_assert_eq!(number_pairs((&firsts, count), (&seconds, 5)), (expected, known.len()));
        }
    }
}
