//! Numbering the distinct keys of many rows, in order of first appearance. It is the one way from cells
//! to competitors, groups, partners and dictionaries.
//!
//! A key of up to 11 bytes lies in its slot, so finding it costs one cache miss, and a batch of keys
//! has its misses side by side.

use super::keys::{Keys, LONG, hasher};
use super::text_vector::TextVector;
use crate::base::vector::prefetch;

/// In place of a number, for a row that is in no group.
pub(crate) const NO_GROUP: u32 = u32::MAX;

/// A slot has a key's tag, and its number above that.
const TAG: u128 = (1 << 96) - 1;

/// How many keys ahead a slot is fetched.
const AHEAD: usize = 24;

const CACHED_SLOTS: usize = 1 << 15;

pub(crate) struct KeyTable {
    /// A power of two of them, of which a quarter or more are 0.
    slots: Vec<u128>,
    names: Vec<u8>,
    /// Where each name starts, and where the last ends.
    starts: Vec<usize>,
}

impl Default for KeyTable {
    fn default() -> Self {
        Self::with_room(0)
    }
}

impl KeyTable {
    pub(crate) fn with_room(keys: usize) -> Self {
        let slots = vec![0; (keys + keys / 3 + 64).next_power_of_two()];
        Self { slots, names: Vec::new(), starts: vec![0] }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn name(&self, number: u32) -> &[u8] {
        &self.names[self.starts[number as usize]..self.starts[number as usize + 1]]
    }

    /// All names one after another, if each is this long.
    pub(crate) fn joined_names(&self, length: usize) -> Option<&[u8]> {
        let pairs = self.starts.iter().zip(&self.starts[1..]);
        pairs.fold(true, |all, (start, end)| all & (end - start == length)).then_some(&self.names)
    }

    /// The key's number, or else the slot that it would take.
    #[inline(always)]
    fn probe(&self, keys: &Keys, at: usize) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        if let Some(&hash) = keys.hashes.get(at + AHEAD) {
            prefetch(self.slots.as_ptr().wrapping_add(hash as usize & mask));
        }
        let (tag, mut place) = (keys.tags[at], keys.hashes[at] as usize & mask);
        loop {
            let (slot, number) = (self.slots[place], (self.slots[place] >> 96) as u32);
            if slot & TAG == tag && (tag < LONG || is_same(self.name(number), keys.long(at))) {
                return Ok(number);
            }
            if slot == 0 {
                return Err(place);
            }
            place = (place + 1) & mask;
        }
    }

    /// The number of each key, or [`NO_GROUP`].
    pub(crate) fn find(&self, keys: &Keys) -> Vec<u32> {
        (0..keys.len()).map(|at| self.probe(keys, at).unwrap_or(NO_GROUP)).collect()
    }

    /// The number of each key. One that is new gets the next.
    pub(crate) fn number(&mut self, keys: &Keys) -> Vec<u32> {
        let (mut numbers, mut at) = (vec![0; keys.len()], 0);
        while let Some((new, place)) = self.find_from(keys, at, &mut numbers) {
            (numbers[new], at) = (self.insert(keys, new, place), new + 1);
        }
        numbers
    }

    /// Gives the keys from `start` on their `numbers`, up to the first new one. Tells which that is, and the
    /// slot that it would take.
    #[inline(always)]
    fn find_from(&self, keys: &Keys, start: usize, numbers: &mut [u32]) -> Option<(usize, usize)> {
        (start..numbers.len())
            .find_map(|at| Some((at, self.probe(keys, at).map(|it| numbers[at] = it).err()?)))
    }

    #[inline(always)]
    fn insert(&mut self, keys: &Keys, at: usize, place: usize) -> u32 {
        let number = self.len() as u32;
        self.slots[place] = keys.tags[at] | u128::from(number) << 96;
        keys.push(at, &mut self.names);
        self.starts.push(self.names.len());
        // While the slots fit in cache, a second probe costs more than their room.
        let quarters = if self.slots.len() < CACHED_SLOTS { 1 } else { 3 };
        if self.len() > self.slots.len() / 4 * quarters {
            self.spread_over(
                if self.slots.len() < 8 * CACHED_SLOTS { 4 } else { 2 } * self.slots.len(),
            );
        }
        number
    }

    #[cold]
    fn spread_over(&mut self, slots: usize) {
        let mask = slots - 1;
        let (old, hash) = (std::mem::replace(&mut self.slots, vec![0; mask + 1]), hasher());
        for slot in old.into_iter().filter(|&it| it != 0) {
            let mut place = hash(slot & TAG) as usize & mask;
            while self.slots[place] != 0 {
                place = (place + 1) & mask;
            }
            self.slots[place] = slot;
        }
    }

    /// These names as keys.
    pub(crate) fn keys(&self, numbers: &[u32]) -> Keys {
        Keys::written(numbers.len(), |at, out| out.extend_from_slice(self.name(numbers[at])))
    }

    /// The table of just these names, in this order.
    pub(crate) fn only(&self, numbers: &[u32]) -> Self {
        let mut table = Self::with_room(numbers.len());
        table.number(&self.keys(numbers));
        table
    }
}

/// Whether two long keys are the same. Most need no call.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() || !(8..=32).contains(&a.len()) {
        return a == b;
    }
    let word =
        |key: &[u8], at: usize| key[at..].first_chunk().map_or(0, |it| u64::from_ne_bytes(*it));
    let (last, differs) = (a.len() - 8, |at: usize| word(a, at) ^ word(b, at));
    differs(0) | differs(last.min(8)) | differs(last.min(16)) | differs(last) == 0
}

/// The different texts of some rows, so that work on a text is done once.
pub(crate) struct Dictionary {
    /// By text: the first row that has it.
    pub(crate) firsts: Vec<u32>,
    /// By row: the number of its text.
    pub(crate) codes: Vec<u32>,
}

impl Dictionary {
    pub(crate) fn of(texts: &TextVector<'_>) -> Self {
        let codes = KeyTable::default().number(&Keys::of_texts(texts.borrowed()));
        Self { firsts: firsts(&codes, 0), codes }
    }

    /// What `work` makes of each different one of its `texts`.
    pub(crate) fn map<'t, T>(
        &self,
        texts: &'t TextVector<'_>,
        mut work: impl FnMut(&'t str) -> T,
    ) -> Vec<T> {
        self.firsts.iter().map(|&row| work(texts.text(row as usize))).collect()
    }
}

/// The places of the keys that were the first to get their numbers, when so many were `known` before.
pub(crate) fn firsts(numbers: &[u32], mut known: u32) -> Vec<u32> {
    let (mut firsts, mut count) = (vec![0; numbers.len()], 0);
    for (at, &number) in (0..).zip(numbers) {
        firsts[count] = at;
        count += usize::from(number == known);
        known += u32::from(number == known);
    }
    firsts.truncate(count);
    firsts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{KeyTable, Keys};

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn keys_are_numbered_as_a_list_of_the_different_ones_would_have_it(
            names in prop::collection::vec("[a\u{0}]{0,4}|x{9}[ab]{0,5}|[ab]x{0,20}[ab]x{10}|[a-z]{3}", 0..400),
        ) {
            let (mut table, mut known) = (KeyTable::default(), Vec::new());
            for names in names.chunks(37) {
                let keys = Keys::written(names.len(), |at, out| out.extend(names[at].bytes()));
                for (name, number) in names.iter().zip(table.number(&keys)) {
                    known.extend((!known.contains(&name)).then_some(name));
                    prop_assert_eq!(known[number as usize], name);
                    prop_assert_eq!(table.name(number), name.as_bytes());
                }
            }
        }
    }
}
