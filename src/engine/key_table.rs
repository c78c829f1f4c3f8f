//! Numbering the distinct keys of many rows, in order of first appearance.
//!
//! A key of up to 11 bytes lies in its slot, so finding it costs one cache miss, and a batch of keys
//! has its misses side by side.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::groups::PART_END;
use crate::Kernel;
use crate::base::vector::prefetch;
use crate::formula::NO_GROUP;
use crate::table::Batch;
use crate::value::{Style, Value};

/// A slot has the key or a hash of it in its low 11 bytes, then its length plus 1, then its number.
const SHORT: usize = 11;
const LONG: u128 = 0xFF << 88;
const TAG: u128 = (1 << 96) - 1;

/// How many keys ahead a slot is fetched.
const AHEAD: usize = 24;

const CACHED_SLOTS: usize = 1 << 15;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// Appends a value as the name of a group: its text, trimmed.
#[inline]
pub(super) fn push_name(name: &mut Vec<u8>, value: Value<'_>, places: Option<u32>) {
    match value {
        Value::Text(text) | Value::Cell(_, text) => name.extend_from_slice(text.trim().as_bytes()),
        // Its six places would join it with others.
        Value::Scalar(it) | Value::Typed(_, Some(it)) if it.amount.exact_places().is_none() => {
            name.extend_from_slice(it.amount.as_fraction().as_bytes())
        }
        other => other.push(name, Style { places, ..Style::PLAIN }),
    }
}

/// A key's parts, with commas between them.
pub(super) fn shown(key: &[u8]) -> String {
    let parts: Vec<_> = key.split(|&byte| byte == PART_END).map(String::from_utf8_lossy).collect();
    parts.join(", ")
}

/// Texts, one after another.
#[derive(Default)]
struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    #[inline]
    fn get(&self, at: usize) -> &[u8] {
        &self.bytes[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }
}

/// Some keys, made ready on the thread that read them.
#[derive(Default)]
pub(super) struct Keys {
    /// Each is as a slot is, but a long key has its place in `long` for its number.
    tags: Vec<[u8; 16]>,
    long: Texts,
    has_parts: bool,
    /// That of each tag.
    hashes: Vec<u32>,
}

/// The tags of a column's cells, with 0 for one that is long, empty or may be padded.
pub(super) struct ShortCells(Vec<[u8; 16]>);

impl ShortCells {
    pub(super) fn of(batch: &Batch<'_>, column: usize, kernel: Kernel) -> Self {
        let tag = |bytes: &[u8], start: usize, end: usize| match &bytes[start..end] {
            cell @ ([first @ last] | [first, .., last])
                if cell.len() <= SHORT && first.is_ascii_graphic() && last.is_ascii_graphic() =>
            {
                let word = bytes[start..]
                    .first_chunk()
                    .map_or_else(|| word_of(cell), |it| u128::from_le_bytes(*it));
                (word & MASKS[cell.len()] | ((cell.len() + 1) as u128) << 88).to_le_bytes()
            }
            _ => [0; 16],
        };
        Self(
            (!kernel.is_careful())
                .then(|| batch.map_cells(column, tag))
                .flatten()
                .unwrap_or_default(),
        )
    }

    pub(super) const NONE: Self = Self(Vec::new());
}

#[inline(never)]
fn word_of(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte))
}

/// By length: the bytes of a key that long.
const MASKS: [u128; SHORT + 1] = {
    let (mut masks, mut length) = ([0; SHORT + 1], 0);
    while length <= SHORT {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl Keys {
    pub(super) fn with_room(keys: usize) -> Self {
        Self { tags: Vec::with_capacity(keys), hashes: Vec::with_capacity(keys), ..Self::default() }
    }

    /// The keys of all rows of a batch, if all their cells are short.
    pub(super) fn all_short(cells: &mut ShortCells, rows: usize) -> Option<Self> {
        (cells.0.len() == rows && cells.0.iter().fold(true, |all, it| all & (it[SHORT] != 0)))
            .then_some(())?;
        let (tags, hasher) = (std::mem::take(&mut cells.0), &*HASHER);
        let hashes =
            tags.iter().map(|tag| hasher.hash_one(u128::from_le_bytes(*tag)) as u32).collect();
        Some(Self { tags, hashes, ..Self::default() })
    }

    #[inline(always)]
    fn push_tag(&mut self, tag: u128) {
        self.tags.push(tag.to_le_bytes());
        self.hashes.push(HASHER.hash_one(tag & TAG) as u32);
    }

    /// Adds the row's cell as a whole key, if it is one of the short ones. Pushing it as a part is the
    /// plain twin of this.
    #[inline(always)]
    pub(super) fn push_short(&mut self, cells: &ShortCells, row: usize) -> bool {
        let tag = cells.0.get(row).copied().map_or(0, u128::from_le_bytes);
        if tag != 0 {
            self.push_tag(tag);
        }
        tag != 0
    }

    /// Adds a part to the key at hand, and says whether it is empty.
    #[inline]
    pub(super) fn push_part(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        if std::mem::replace(&mut self.has_parts, true) {
            self.long.bytes.push(PART_END);
        }
        let start = self.long.bytes.len();
        write(&mut self.long.bytes);
        self.long.bytes.len() == start
    }

    #[inline]
    pub(super) fn end_key(&mut self) {
        let Texts { bytes, ends } = &mut self.long;
        let (start, end) = (ends.last().copied().unwrap_or(0), bytes.len());
        let tag = if end - start <= SHORT {
            let word = word_of(&bytes[start..]);
            bytes.truncate(start);
            word | ((end - start + 1) as u128) << 88
        } else {
            ends.push(end);
            u128::from(HASHER.hash_one(&bytes[start..])) | LONG | ((ends.len() - 1) as u128) << 96
        };
        self.push_tag(tag);
        self.has_parts = false;
    }

    pub(super) fn push(&mut self, key: &[u8]) {
        self.push_part(|bytes| bytes.extend_from_slice(key));
        self.end_key();
    }

    #[inline]
    fn tag(&self, at: usize) -> u128 {
        u128::from_le_bytes(self.tags[at]) & TAG
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> &[u8] {
        match &self.tags[at] {
            tag if tag[SHORT] == 0xFF => self.long.get((u128::from_le_bytes(*tag) >> 96) as usize),
            tag => &tag[..usize::from(tag[SHORT]) - 1],
        }
    }

    #[inline]
    pub(super) fn are_equal(&self, a: usize, b: usize) -> bool {
        self.tag(a) == self.tag(b) && self.get(a) == self.get(b)
    }

    pub(super) fn len(&self) -> usize {
        self.tags.len()
    }
}

pub(super) struct KeyTable {
    /// A power of two of them, of which a quarter or more are 0.
    slots: Vec<u128>,
    names: Texts,
}

impl KeyTable {
    pub(super) fn with_room(keys: usize) -> Self {
        Self { slots: vec![0; (keys + keys / 3 + 64).next_power_of_two()], names: Texts::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.names.ends.len()
    }

    pub(super) fn name(&self, number: u32) -> &[u8] {
        self.names.get(number as usize)
    }

    /// Sends for the slots of the first keys.
    fn prepare(&self, keys: &Keys) {
        keys.hashes
            .iter()
            .take(AHEAD)
            .for_each(|&hash| prefetch(&self.slots[hash as usize & (self.slots.len() - 1)]));
    }

    /// The key's number, or else the slot that it would take.
    #[inline(always)]
    fn probe(&self, keys: &Keys, at: usize) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        if let Some(&hash) = keys.hashes.get(at + AHEAD) {
            prefetch(&self.slots[hash as usize & mask]);
        }
        let (tag, mut place) = (keys.tag(at), keys.hashes[at] as usize & mask);
        loop {
            let (slot, number) = (self.slots[place], (self.slots[place] >> 96) as u32);
            if slot & TAG == tag && (tag < LONG || self.name(number) == keys.get(at)) {
                return Ok(number);
            }
            if slot == 0 {
                return Err(place);
            }
            place = (place + 1) & mask;
        }
    }

    /// The number of each key, or [`NO_GROUP`].
    pub(super) fn find(&self, keys: &Keys) -> Vec<u32> {
        self.prepare(keys);
        (0..keys.len()).map(|at| self.probe(keys, at).unwrap_or(NO_GROUP)).collect()
    }

    /// The number of each key. One that is new gets the next.
    pub(super) fn number(&mut self, keys: &Keys) -> Vec<u32> {
        self.prepare(keys);
        (0..keys.len())
            .map(|at| self.probe(keys, at).unwrap_or_else(|place| self.insert(keys, at, place)))
            .collect()
    }

    #[inline(never)]
    fn insert(&mut self, keys: &Keys, at: usize, place: usize) -> u32 {
        let number = self.len() as u32;
        self.slots[place] = keys.tag(at) | u128::from(number) << 96;
        self.names.bytes.extend_from_slice(keys.get(at));
        self.names.ends.push(self.names.bytes.len());
        // While the slots fit in cache, a second probe costs more than their room.
        let most = if self.slots.len() < CACHED_SLOTS {
            self.slots.len() / 4
        } else {
            self.slots.len() / 4 * 3
        };
        if self.len() > most {
            self.grow();
        }
        number
    }

    #[cold]
    fn grow(&mut self) {
        let mask = if self.slots.len() < CACHED_SLOTS / 2 { 4 } else { 2 } * self.slots.len() - 1;
        for slot in
            std::mem::replace(&mut self.slots, vec![0; mask + 1]).into_iter().filter(|&it| it != 0)
        {
            let mut place = HASHER.hash_one(slot & TAG) as u32 as usize & mask;
            while self.slots[place] != 0 {
                place = (place + 1) & mask;
            }
            self.slots[place] = slot;
        }
    }

    /// The table of just these names, in this order.
    pub(super) fn only(&self, numbers: &[u32]) -> Self {
        let (mut table, mut keys) = (Self::with_room(numbers.len()), Keys::default());
        numbers.iter().for_each(|&number| keys.push(self.name(number)));
        table.number(&keys);
        table
    }
}

/// The names that were found to be others.
pub(super) struct Merger {
    /// By name: its new number. The numbers keep the order of first appearance.
    pub(super) numbers: Vec<u32>,
    /// By new number: the name that came first.
    pub(super) firsts: Vec<u32>,
    /// Each name that was joined to another, after that one.
    pub(super) pairs: Vec<[u32; 2]>,
}

impl Merger {
    /// Gives each member of a group the new number of that group.
    pub(super) fn renumber(&self, groups: &mut [u32]) {
        groups
            .iter_mut()
            .filter(|group| **group != NO_GROUP)
            .for_each(|group| *group = self.numbers[*group as usize]);
    }
}
