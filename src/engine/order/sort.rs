//! Putting the kept rows in order.
//!
//! As many keys as fit are packed into a word above the row's id, and the words are sorted. Rows
//! whose words agree are sorted again by the keys that come next.

use std::ops::Range;

use super::key_encoding::KeyEncoder;
use super::keys::KeyValue;
use super::store::Store;
use super::text_codes::{common_length, first_bytes};
use crate::base::order::{Room, Spread, sort_words};
use crate::engine::binding::rules::BoundRules;

/// Set on the id of the first row of each tie. A row that ties with no other is a tie of one.
pub(crate) const STARTS_TIE: u64 = 1 << 63;

/// After this many rounds, texts that still start alike are sorted by comparing them.
const TEXT_ROUNDS: u32 = 8;
/// So many rows are sooner compared than given codes.
const FEW: usize = 4;

/// Takes a run of equal rows.
type Finish<'a> = &'a (dyn Fn(&mut [u64], &mut Room) + Sync);

pub(crate) struct Sorter<'a> {
    store: &'a Store,
    /// For the section and each key.
    pub(crate) encoders: Vec<KeyEncoder>,
    /// How many of them decide the rank.
    deciding: usize,
    id_bits: u32,
}

/// The start of some keys, as it fits in a word.
struct Packing {
    /// Each key with the number of its bits that are taken.
    fields: Vec<(usize, u32)>,
    /// The first key that the word does not wholly decide.
    undecided: usize,
}

impl Packing {
    fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.1).sum()
    }
}

/// Where a word has its row's section, the start of its keys, and its id.
#[derive(Clone, Copy)]
pub(crate) struct WordLayout {
    id_bits: u32,
    section_shift: u32,
    least_section: i64,
}

impl WordLayout {
    #[inline(always)]
    pub(crate) fn id(self, word: u64) -> usize {
        (word & ((1 << self.id_bits) - 1)) as usize
    }

    #[inline(always)]
    pub(crate) fn section(self, word: u64) -> usize {
        (((word & !STARTS_TIE) >> self.section_shift) as i64 + self.least_section) as usize
    }

    #[inline(always)]
    pub(crate) fn have_one_key(self, a: u64, b: u64) -> bool {
        ((a ^ b) & !STARTS_TIE) >> self.id_bits == 0
    }
}

/// How rows that agree in the keys before some range are sorted by it: a packing from each key on.
struct Level {
    keys: Range<usize>,
    packings: Vec<Packing>,
}

impl<'a> Sorter<'a> {
    pub(crate) fn new(store: &'a Store, rules: &BoundRules) -> Self {
        let directions = rules.by.iter().chain(&rules.then).map(|key| key.is_descending);
        let encoder = |(key, is_descending): (usize, bool)| {
            KeyEncoder::new(store.chunks.iter().map(move |chunk| &chunk.keys[key]), is_descending)
        };
        Self {
            store,
            encoders: [false].into_iter().chain(directions).enumerate().map(encoder).collect(),
            deciding: 1 + rules.by.len(),
            id_bits: store.id_bits(),
        }
    }

    fn packing(&self, keys: Range<usize>) -> Packing {
        let mut packing = Packing { fields: Vec::new(), undecided: keys.start };
        let mut room = 63 - self.id_bits;
        for (key, encoder) in keys.clone().zip(&self.encoders[keys]) {
            let bits = encoder.bits.min(room);
            packing.fields.extend((bits > 0).then_some((key, bits)));
            room -= bits;
            if bits < encoder.bits || !encoder.is_exact {
                break;
            }
            packing.undecided += 1;
        }
        packing
    }

    fn level(&self, keys: Range<usize>) -> Level {
        let packings = keys.clone().map(|first| self.packing(first..keys.end)).collect();
        Level { keys, packings }
    }

    /// The ids of all rows, by section, by the keys and then in input order, with [`STARTS_TIE`].
    pub(crate) fn sorted(&self, threads: usize) -> Vec<u64> {
        let (deciding, listing) =
            (self.level(0..self.deciding), self.level(self.deciding..self.encoders.len()));
        let first = &deciding.packings[0];
        let finish = |equals: &mut [u64], room: &mut Room| {
            self.refine(&deciding, first.undecided, equals, room, &|tie, room| {
                self.refine(&listing, listing.keys.start, tie, room, &|_, _| {});
                tie[0] |= STARTS_TIE;
            });
        };
        let next_key = first.undecided;
        let announce = (next_key < self.encoders.len()).then_some(|id, is_again| {
            let (chunk, row) = self.store.find(id);
            let key = &chunk.keys[next_key];
            if is_again { key.prefetch_text(row) } else { key.prefetch(row, true) }
        });
        let size = (self.store.rows, self.store.chunks.len());
        sort_words(
            threads,
            size,
            (first.bits(), self.id_bits),
            self.words(first),
            (announce, finish),
        )
    }

    /// What makes the words of a chunk, and what tells whether those are too dear to be made twice.
    fn words(
        &self,
        first: &Packing,
    ) -> (impl Fn(usize, &mut Vec<u64>) + Sync, impl Fn(usize) -> bool + Sync) {
        let make = |at: usize, words: &mut Vec<u64>| {
            let chunk = &self.store.chunks[at];
            words.resize(chunk.len(), 0);
            for &(key, bits) in &first.fields {
                self.encoders[key].append(&chunk.keys[key], bits, words);
            }
            let (first_id, id_bits) = ((at as u64) << self.store.row_bits, self.id_bits);
            for (row, word) in words.iter_mut().enumerate() {
                *word = *word << id_bits | (first_id + row as u64);
            }
        };
        let is_dear = |at: usize| {
            let keys = &self.store.chunks[at].keys;
            first.fields.iter().any(|&(key, _)| self.encoders[key].factor(&keys[key]).is_none())
        };
        (make, is_dear)
    }

    /// Sorts by section and by the keys of `--by`, and gives `take` each stretch of words on any thread,
    /// with the position of its first. Neighbours are tied if they have one key and the second lacks
    /// [`STARTS_TIE`].
    pub(crate) fn each_bucket(
        &self,
        threads: usize,
        take: impl Fn(usize, &[u64], WordLayout) + Sync,
    ) {
        let deciding = self.level(0..self.deciding);
        let (first, id_bits) = (&deciding.packings[0], self.id_bits);
        let layout = WordLayout {
            id_bits,
            section_shift: id_bits + first.bits() - self.encoders[0].bits,
            least_section: self.encoders[0].least(),
        };
        let size = (self.store.rows, self.store.chunks.len());
        let mut spread = Spread::new(threads, size, (first.bits(), id_bits), self.words(first));
        spread.sort_each(|start, words, room| {
            let is_alike = |pair: &[u64]| layout.have_one_key(pair[0], pair[1]);
            let mut rest = &mut words[..];
            while first.undecided < self.deciding
                && let Some(at) = rest.windows(2).position(is_alike)
            {
                let key = rest[at] >> id_bits << id_bits;
                let end = at
                    + rest[at..].iter().take_while(|&&word| layout.have_one_key(key, word)).count();
                let alike = &mut rest.split_off_mut(..end).unwrap_or_default()[at..];
                alike.iter_mut().for_each(|word| *word ^= key);
                self.refine(&deciding, first.undecided, alike, room, &|tie, _| {
                    tie[0] |= STARTS_TIE
                });
                alike.iter_mut().for_each(|word| *word |= key);
            }
            take(start, words, layout);
        });
    }

    /// Sorts ascending `ids` by the level's keys from `key` on, and hands on each run of equal rows.
    fn refine(
        &self,
        level: &Level,
        key: usize,
        ids: &mut [u64],
        room: &mut Room,
        finish: Finish<'_>,
    ) {
        if ids.len() == 1 || key == level.keys.end {
            return finish(ids, room);
        }
        let packing = &level.packings[key - level.keys.start];
        let next =
            |equals: &mut [u64], room: &mut Room| self.refine(level, key + 1, equals, room, finish);
        if ids.len() <= FEW && packing.undecided == key {
            return self.tell_apart(key, ids, 0, room, &next);
        }
        let code = |id: u64| {
            let (chunk, row) = self.store.find(id);
            let append = |word: u64, &(key, bits): &(usize, u32)| {
                let encoder = &self.encoders[key];
                word << bits | encoder.code(&chunk.keys[key], row) >> (encoder.bits - bits)
            };
            packing.fields.iter().fold(0, append)
        };
        room.sort_by(ids, self.id_bits, code, &|equals, room| {
            if packing.undecided > key {
                self.refine(level, packing.undecided, equals, room, finish);
            } else {
                self.tell_apart(key, equals, TEXT_ROUNDS, room, &next);
            }
        });
    }

    /// Sorts ascending `ids` by one key whose codes are alike, and hands on each run of equal rows.
    /// Texts are sorted by the bytes that follow their common start, for up to `rounds` more times.
    fn tell_apart(
        &self,
        key: usize,
        ids: &mut [u64],
        rounds: u32,
        room: &mut Room,
        finish: Finish<'_>,
    ) {
        if ids.len() == 1 {
            return finish(ids, room);
        }
        let is_descending = self.encoders[key].is_descending;
        let is_worth_a_round = rounds > 0 && ids.len() > FEW;
        let Some(common) = is_worth_a_round.then(|| self.common_start(key, ids)).flatten() else {
            let order = |a: &u64, b: &u64| self.store.order(key, [*a, *b], is_descending);
            ids.sort_by(order);
            return ids
                .chunk_by_mut(|a, b| order(a, b).is_eq())
                .for_each(|equals| finish(equals, room));
        };
        let code = |id: u64| {
            let rest = &self.text(key, id).unwrap_or_default()[common..];
            first_bytes(rest, is_descending) >> (self.id_bits + 1)
        };
        room.sort_by(ids, self.id_bits, code, &|equals, room| {
            self.tell_apart(key, equals, rounds - 1, room, finish)
        });
    }

    fn text(&self, key: usize, id: u64) -> Option<&[u8]> {
        match self.store.key(key, id) {
            KeyValue::Text(text) => Some(text),
            _ => None,
        }
    }

    /// How many bytes the rows' keys start with alike, if all are text and not all the same.
    fn common_start(&self, key: usize, ids: &[u64]) -> Option<usize> {
        let first = self.text(key, ids[0])?;
        let (mut common, mut longest) = (first.len(), first.len());
        for &id in ids {
            let text = self.text(key, id)?;
            common = common_length(&first[..common], text);
            longest = longest.max(text.len());
        }
        (common < longest).then_some(common)
    }
}
