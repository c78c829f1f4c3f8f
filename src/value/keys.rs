//! The keys of some rows, made ready for a [`KeyTable`](super::KeyTable) on the thread that read them.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::text_vector::TextVector;
use crate::base::output::push_part;

/// Stands between the parts of a key. No UTF-8 text holds it.
pub(crate) const PART_END: u8 = 0xFF;

/// A tag has the key or a hash of it in its low 11 bytes, and then its length plus 1, or this for a hash.
const SHORT: usize = 11;
pub(super) const LONG: u128 = 0xFF << 88;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// By length: the bytes of a key that long.
const MASKS: [u128; SHORT + 1] = {
    let (mut masks, mut length) = ([0; SHORT + 1], 0);
    while length <= SHORT {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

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
    /// All keys, if any is too long for its tag.
    texts: TextVector<'static>,
}

/// Where in a table a tag belongs.
#[inline(always)]
pub(super) fn hasher() -> impl Fn(u128) -> u32 {
    let hasher = &*HASHER;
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

    pub(super) fn of_texts(texts: TextVector<'_>) -> Self {
        let (bytes, state, mut has_long) = (&*texts.bytes, &*HASHER, false);
        let tag = |&[start, end]: &[usize; 2]| match (
            MASKS.get(end - start),
            bytes[start..].first_chunk(),
        ) {
            (Some(mask), word) => {
                let word =
                    word.map_or_else(|| word_of(&bytes[start..end]), |it| u128::from_le_bytes(*it));
                word & mask | ((end - start + 1) as u128) << 88
            }
            (None, _) => {
                has_long = true;
                u128::from(state.hash_one(&bytes[start..end])) | LONG
            }
        };
        let tags: Vec<u128> = texts.spans.iter().map(tag).collect();
        let hashes = tags.iter().copied().map(hasher()).collect();
        Self { tags, hashes, texts: if has_long { texts.into_owned() } else { Default::default() } }
    }

    /// Just these keys, which are in ascending order.
    pub(crate) fn only(self, places: &[u32]) -> Self {
        if places.len() == self.len() {
            return self;
        }
        let (tags, hashes) =
            places.iter().map(|&at| (self.tags[at as usize], self.hashes[at as usize])).unzip();
        Self { tags, hashes, texts: self.texts.only(places) }
    }

    pub(crate) fn len(&self) -> usize {
        self.tags.len()
    }

    /// A key that is too long for its tag.
    #[inline(always)]
    pub(super) fn long(&self, at: usize) -> &[u8] {
        self.texts.get(at)
    }

    #[inline(always)]
    pub(crate) fn push(&self, at: usize, out: &mut Vec<u8>) {
        if self.tags[at] >= LONG {
            return self.texts.push(at, out);
        }
        let mut padded = [0; 32];
        padded[..16].copy_from_slice(&self.tags[at].to_le_bytes());
        push_part(out, &padded, 0..usize::from(padded[SHORT]) - 1);
    }

    pub(crate) fn shown(&self, at: usize) -> String {
        let mut key = Vec::new();
        self.push(at, &mut key);
        shown_key(&key)
    }

    #[inline]
    pub(crate) fn are_equal(&self, a: usize, b: usize) -> bool {
        self.tags[a] == self.tags[b] && (self.tags[a] < LONG || self.long(a) == self.long(b))
    }
}

#[inline(never)]
fn word_of(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte))
}
