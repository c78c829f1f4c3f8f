//! Numbering the distinct keys of many rows, in order of first appearance. It is the one way from cells
//! to competitors, groups, partners and dictionaries.
//!
//! A key of up to 11 bytes lies in its slot, so finding it costs one cache miss, and a batch of keys
//! has its misses side by side.

use super::keys::{Keys, hasher, start_alike};
use super::text_vector::TextVector;
use crate::base::vector::prefetch;

/// In place of a number, for a row that is in no group.
pub(crate) const NO_GROUP: u32 = u32::MAX;

/// A slot has a key's tag, and its number above that.
const TAG: u128 = (1 << 96) - 1;

/// How many keys ahead a slot is fetched.
const AHEAD: usize = 24;

const CACHED_SLOTS: usize = 1 << 15;

#[derive(Clone)]
pub(crate) struct KeyTable {
    /// A power of two of them, of which a quarter or more are 0.
    slots: Vec<u128>,
    /// With more keys than this, it needs more slots.
    room: usize,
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
        let slots = vec![0; slots_for(keys)];
        Self { room: room_in(slots.len()), slots, names: Vec::new(), starts: vec![0] }
    }

    /// Makes room for so many keys in all.
    pub(crate) fn reserve(&mut self, keys: usize) {
        if keys > self.room {
            self.move_to(slots_for(keys));
        }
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

    /// The number of each key, or [`NO_GROUP`].
    pub(crate) fn find(&self, keys: &Keys) -> Vec<u32> {
        let mut numbers = vec![0; keys.len()];
        // Two long keys hardly ever have one tag. Their names are compared afterwards, when those can be prefetched.
        self.find_where::<false>(keys, 0, &mut numbers, |_, _| true);
        if keys.has_long && !self.are_named(&numbers, &keys.texts) {
            self.find_from::<false>((keys, &keys.texts), 0, &mut numbers);
        }
        numbers
    }

    /// Whether each text that has a number is the name of that number.
    fn are_named(&self, numbers: &[u32], texts: &TextVector<'_>) -> bool {
        let span = |&number: &u32| self.starts.get(number as usize..)?.first_chunk().copied();
        let names: Vec<Option<[usize; 2]>> = numbers.iter().map(span).collect();
        names.iter().zip(&texts.spans).enumerate().all(|(at, (name, &[start, end]))| {
            if let Some(Some([later, _])) = names.get(at + AHEAD) {
                prefetch(self.names.as_ptr().wrapping_add(*later));
            }
            name.is_none_or(|[first, last]| {
                last - first == end - start
                    && start_alike(&self.names[first..], &texts.bytes[start..], end - start)
            })
        })
    }

    /// The number of each key. One that is new gets the next.
    pub(crate) fn number(&mut self, keys: &Keys) -> Vec<u32> {
        self.number_with(keys, &keys.texts)
    }

    /// The same for texts that need not leave their thread.
    pub(crate) fn number_texts(&mut self, texts: &TextVector<'_>) -> Vec<u32> {
        self.number_with(&Keys::without_texts(texts), texts)
    }

    fn number_with(&mut self, keys: &Keys, texts: &TextVector<'_>) -> Vec<u32> {
        let (mut numbers, mut at) = (vec![0; keys.len()], 0);
        while let Some((new, place)) = self.find_from::<true>((keys, texts), at, &mut numbers) {
            (numbers[new], at) = (self.insert((keys, texts), new, place), new + 1);
        }
        numbers
    }

    /// Gives the keys from `start` on their `numbers`, up to the first new one if it `STOPS` there. Tells which
    /// that is, and the slot that it would take.
    #[inline(always)]
    fn find_from<const STOPS: bool>(
        &self,
        (keys, texts): (&Keys, &TextVector<'_>),
        start: usize,
        numbers: &mut [u32],
    ) -> Option<(usize, usize)> {
        if !keys.has_long {
            return self.find_where::<STOPS>(keys, start, numbers, |_, _| true);
        }
        let (bytes, spans) = (&*texts.bytes, &texts.spans[..]);
        let is_named = |at: usize, number: usize| {
            let ([start, end], own) = (spans[at], &self.starts[number..number + 2]);
            own[1] - own[0] == end - start
                && start_alike(&self.names[own[0]..], &bytes[start..], end - start)
        };
        self.find_where::<STOPS>(keys, start, numbers, is_named)
    }

    /// The same, where `is_named` tells whether a key is the name whose tag it has. It is a function of
    /// its own so that its loop has all the registers.
    #[inline(never)]
    fn find_where<const STOPS: bool>(
        &self,
        keys: &Keys,
        start: usize,
        numbers: &mut [u32],
        is_named: impl Fn(usize, usize) -> bool,
    ) -> Option<(usize, usize)> {
        let (slots, mask) = (&self.slots[..], self.slots.len() - 1);
        let (tags, hashes) = (&keys.tags[..numbers.len()], &keys.hashes[..numbers.len()]);
        for at in start..numbers.len() {
            if let Some(&hash) = hashes.get(at + AHEAD) {
                prefetch(slots.as_ptr().wrapping_add(hash as usize & mask));
            }
            let mut place = hashes[at] as usize & mask;
            numbers[at] = loop {
                let (slot, number) = (slots[place], (slots[place] >> 96) as u32);
                if slot & TAG == tags[at] && is_named(at, number as usize) {
                    break number;
                }
                match slot {
                    0 if STOPS => return Some((at, place)),
                    0 => break NO_GROUP,
                    _ => place = (place + 1) & mask,
                }
            };
        }
        None
    }

    #[inline(always)]
    fn insert(&mut self, (keys, texts): (&Keys, &TextVector<'_>), at: usize, place: usize) -> u32 {
        let number = self.len() as u32;
        self.slots[place] = keys.tags[at] | u128::from(number) << 96;
        keys.push(at, texts, &mut self.names);
        self.starts.push(self.names.len());
        if self.len() > self.room {
            self.grow();
        }
        number
    }

    #[cold]
    fn grow(&mut self) {
        self.move_to(self.slots.len() * if self.slots.len() < 2 * CACHED_SLOTS { 4 } else { 2 });
    }

    fn move_to(&mut self, slots: usize) {
        let (mut old, mut count) = (std::mem::replace(&mut self.slots, vec![0; slots]), 0);
        for at in 0..old.len() {
            old[count] = old[at];
            count += usize::from(old[at] != 0);
        }
        let (mask, hash) = (slots - 1, hasher());
        self.room = room_in(slots);
        for &slot in &old[..count] {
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

fn slots_for(keys: usize) -> usize {
    (6..usize::BITS)
        .map(|bits| 1 << bits)
        .find(|&slots| room_in(slots) >= keys)
        .unwrap_or(usize::MAX)
}

/// How many keys may take so many slots. While those fit in cache, a second probe costs more than room does.
fn room_in(slots: usize) -> usize {
    match slots {
        ..=2048 => slots / 16,
        2049..CACHED_SLOTS => slots / 4,
        _ if slots <= 4 * CACHED_SLOTS => slots / 2,
        _ => slots / 4 * 3,
    }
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
        let mut table = KeyTable::default();
        let codes = table.number_texts(texts);
        let mut rows = (0..).zip(&codes);
        let first = |code: u32| rows.find(|it| *it.1 == code).map_or(0, |it| it.0);
        Self { firsts: (0..table.len() as u32).map(first).collect(), codes }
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

    use super::{KeyTable, Keys, NO_GROUP};

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn keys_are_numbered_as_a_list_of_the_different_ones_would_have_it(
            names in prop::collection::vec("[a\u{0}]{0,4}|x{9}[ab]{0,5}|[ab]x{0,30}[ab]x{10}|x{28,34}[ab]|[a-z]{3}", 0..400),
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

    /// No two texts are known to have one tag, so the keys are given one.
    #[test]
    fn long_keys_with_one_tag_stay_apart() {
        let keys = |names: &[&str]| {
            let mut keys = Keys::written(names.len(), |at, out| out.extend(names[at].bytes()));
            let model = Keys::written(1, |_, out| out.extend(b"Harbour Athletic"));
            keys.tags.fill(model.tags[0]);
            keys.hashes.fill(model.hashes[0]);
            keys
        };
        let mut table = KeyTable::default();
        assert_eq!(table.number(&keys(&["Harbour Athletic", "Harbour Harriers"])), [0, 1]);
        let wanted = ["Harbour Harriers", "Harbour Athletic", "Harbour Striders"];
        assert_eq!(table.find(&keys(&wanted)), [1, 0, NO_GROUP]);
    }
}
