//! The keys of some rows, made ready for a [`KeyTable`](super::KeyTable) on the thread that read them.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::selection::items_of;
use super::text_vector::TextVector;
use crate::base::output::push_part;
use crate::base::vector::{collected, widest};

/// Stands between the parts of a key. No UTF-8 text holds it.
pub(crate) const PART_END: u8 = 0xFF;

/// A tag has the key or a hash of it in its low 11 bytes, and then its length plus 1, or this for a hash.
const SHORT: usize = 11;
const LONG: u128 = 0xFF << 88;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A key of up to this many bytes is hashed and compared with no branch on its length.
const WINDOW: usize = 32;

/// By length: the bytes of a key that long.
static MASKS: [[u128; 2]; WINDOW + 1] = {
    let (mut masks, mut length) = ([[0; 2]; WINDOW + 1], 1);
    while length <= WINDOW {
        masks[length] = masks[length - 1];
        masks[length][(length - 1) / 16] |= 0xFF << (8 * ((length - 1) % 16));
        length += 1;
    }
    masks
};

/// By length: the bytes of a short key's tag that are the key's, and the others.
static SHORT_TAGS: [[u128; 2]; 16] = {
    let (mut tags, mut length) = ([[0; 2]; 16], 0);
    while length <= SHORT {
        tags[length] = [MASKS[length][0], (length as u128 + 1) << 88];
        length += 1;
    }
    tags
};

/// The first `length` of these bytes, as far as they fit so many words, and then zeros.
#[inline(always)]
fn window<const WORDS: usize>(bytes: &[u8], length: usize) -> [u128; WORDS] {
    let masks = &MASKS[length.min(WINDOW)];
    match bytes.as_chunks().0.first_chunk::<WORDS>() {
        Some(words) => std::array::from_fn(|at| u128::from_le_bytes(words[at]) & masks[at]),
        None => std::array::from_fn(|at| {
            word_at_the_end(bytes.get(16 * at..).unwrap_or_default()) & masks[at]
        }),
    }
}

#[cold]
#[inline(never)]
fn word_at_the_end(bytes: &[u8]) -> u128 {
    bytes.iter().take(16).rev().fold(0, |word, &byte| word << 8 | u128::from(byte))
}

/// A hash of `bytes[start..end]`, with no branch on a length of up to 32.
#[inline(always)]
pub(crate) fn hash_of_part(
    state: &impl BuildHasher,
    bytes: &[u8],
    start: usize,
    end: usize,
) -> u64 {
    let [first, second] = window(&bytes[start..], end - start);
    match end - start {
        length @ ..=WINDOW => state.hash_one((first, second)) ^ length as u64,
        _ => state.hash_one(&bytes[start..end]),
    }
}

/// Whether the two start with the same `length` bytes.
#[inline(always)]
pub(crate) fn start_alike(a: &[u8], b: &[u8], length: usize) -> bool {
    match (a.first_chunk::<WINDOW>(), b.first_chunk::<WINDOW>(), MASKS.get(length)) {
        (Some(a), Some(b), Some(masks)) => {
            let word = |bytes: &[u8], at: usize| u128::from_le_bytes(bytes.as_chunks().0[at]);
            let differs = |at: usize| (word(a, at) ^ word(b, at)) & masks[at];
            differs(0) | differs(1) == 0
        }
        _ => a[..length] == b[..length],
    }
}

/// A key's parts.
pub(crate) fn key_parts(key: &[u8]) -> Vec<String> {
    key.split(|&byte| byte == PART_END).map(|part| String::from_utf8_lossy(part).into()).collect()
}

/// A key's parts, with commas between them.
pub(crate) fn shown_key(key: &[u8]) -> String {
    key_parts(key).join(", ")
}

#[derive(Default)]
pub(crate) struct Keys {
    pub(super) tags: Vec<u128>,
    /// That of each tag.
    pub(super) hashes: Vec<u32>,
    /// Whether any is too long for its tag. Only then are there `texts`, which are those of all.
    pub(super) has_long: bool,
    pub(super) texts: TextVector<'static>,
}

/// Where in a table a tag belongs.
#[inline(always)]
pub(super) fn hasher() -> impl Fn(u128) -> u32 {
    let hasher = HASHER.clone();
    move |tag| hasher.hash_one(tag) as u32
}

impl Keys {
    /// Each part has a text for each of so many `rows`.
    pub(crate) fn of_parts(parts: Vec<TextVector<'_>>, rows: usize) -> Self {
        match parts.is_empty() {
            true => Self::of_texts(TextVector::repeated("", rows)),
            false => Self::of_texts(TextVector::joined(parts, PART_END)),
        }
    }

    /// What `write` appends for each of `count` keys.
    pub(crate) fn written(count: usize, write: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        Self::of_texts(TextVector::written(count, write))
    }

    fn of_texts(texts: TextVector<'_>) -> Self {
        let mut keys = Self::without_texts(&texts);
        if keys.has_long {
            keys.texts = texts.into_owned();
        }
        keys
    }

    /// Only for as long as the `texts` are at hand.
    pub(super) fn without_texts(texts: &TextVector<'_>) -> Self {
        let (bytes, state) = (&*texts.bytes, &*HASHER);
        let short = |word: u128, length: usize| word | ((length + 1) as u128) << 88;
        let short_tag = move |&[start, end]: &[usize; 2]| {
            let [mask, mark] = SHORT_TAGS[(end - start) % 16];
            let word = bytes[start..].first_chunk().map_or_else(
                || word_at_the_end(&bytes[start..]),
                |word| u128::from_le_bytes(*word),
            );
            word & mask | mark
        };
        let any_tag = |&[start, end]: &[usize; 2]| {
            let (length, hash) = (end - start, hash_of_part(state, bytes, start, end));
            let [first] = window(&bytes[start..], length);
            let long = u128::from(hash) | (length as u128 & 0xFF_FFFF) << 64 | LONG;
            select_unpredictable(length <= SHORT, short(first, length), long)
        };
        // A length past the shortest ones carries into the bits above them.
        let excess = |all: usize, &[start, end]: &[usize; 2]| all | (end - start + 15 - SHORT);
        let has_long = widest(
            #[inline(always)]
            || texts.spans.iter().fold(0, excess),
        ) > 15;
        let tags: Vec<u128> = match has_long {
            true => texts.spans.iter().map(any_tag).collect(),
            false => collected(texts.spans.iter().map(short_tag)),
        };
        let hashes = collected(tags.iter().copied().map(hasher()));
        Self { tags, hashes, has_long, texts: TextVector::default() }
    }

    /// Just these keys, which are in ascending order.
    pub(crate) fn only(self, places: &[u32]) -> Self {
        if places.len() == self.len() {
            return self;
        }
        let (tags, hashes) = (items_of(places, &self.tags), items_of(places, &self.hashes));
        Self { tags, hashes, has_long: self.has_long, texts: self.texts.only(places) }
    }

    pub(crate) fn len(&self) -> usize {
        self.tags.len()
    }

    #[inline(always)]
    pub(super) fn push(&self, at: usize, texts: &TextVector<'_>, out: &mut Vec<u8>) {
        if self.has_long {
            return texts.push(at, out);
        }
        let mut padded = [0; 32];
        padded[..16].copy_from_slice(&self.tags[at].to_le_bytes());
        push_part(out, &padded, 0..usize::from(padded[SHORT]) - 1);
    }

    pub(crate) fn push_key(&self, at: usize, out: &mut Vec<u8>) {
        self.push(at, &self.texts, out);
    }

    pub(crate) fn shown(&self, at: usize) -> String {
        let mut key = Vec::new();
        self.push_key(at, &mut key);
        shown_key(&key)
    }

    /// Equal keys have equal ones.
    pub(crate) fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    #[inline]
    pub(crate) fn are_equal(&self, a: usize, b: usize) -> bool {
        self.tags[a] == self.tags[b] && (!self.has_long || self.texts.get(a) == self.texts.get(b))
    }
}
