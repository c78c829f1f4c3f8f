//! The buckets of a counting sort, filled as rows are parsed.
//!
//! A bucket is a chain of chunks from one arena. Its chunks double in size, so a nearly empty
//! bucket touches little memory. A bucket that is emptied gives its chunks to the others, so
//! memory follows what is kept and not what has passed through.
#![allow(unsafe_code)]

use std::ptr::{self, NonNull};

use super::chunks::{CHUNK_SIZES, ChunkStore, SMALLEST_CHUNK};
use crate::base::vector::prefetch;

/// Growable lists of `K`, a plain value of 1, 2, 4, 8 or 16 bytes.
pub(crate) struct Buckets<K> {
    store: ChunkStore,
    tails: Vec<Tail<K>>,
}

/// A bucket's last chunk. It is filled up to `next`, and its footer is at `end`. Both are null for
/// an empty bucket.
#[derive(Clone, Copy)]
struct Tail<K> {
    next: *mut K,
    end: *mut K,
}

/// The end of every chunk that is in a bucket. All chunks before a bucket's last are full.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Footer {
    /// The footer of the chunk before, or null.
    previous: *mut Footer,
    /// The number of keys in the chunks before, which also decides this one's size.
    earlier: usize,
}

// SAFETY: every pointer leads into the arena of `store`, which moves along.
unsafe impl<K: Send> Send for Buckets<K> {}
// SAFETY: a shared reference only reads chunks; it neither writes one nor uses the arena.
unsafe impl<K: Sync> Sync for Buckets<K> {}

impl<K: Copy> Buckets<K> {
    const EMPTY: Tail<K> = Tail { next: ptr::null_mut(), end: ptr::null_mut() };

    pub(crate) fn new(count: usize) -> Self {
        const { assert!(size_of::<Footer>().is_multiple_of(size_of::<K>()) && size_of::<K>() > 0) };
        Self { store: ChunkStore::default(), tails: vec![Self::EMPTY; count] }
    }

    pub(crate) fn count(&self) -> usize {
        self.tails.len()
    }

    /// Adds `count` empty buckets, and gives the number of the first.
    pub(crate) fn add_buckets(&mut self, count: usize) -> usize {
        let first = self.tails.len();
        self.tails.resize(first + count, Self::EMPTY);
        first
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, bucket: usize, key: K) {
        self.scatter([(bucket, key)]);
    }

    pub(crate) fn extend(&mut self, bucket: usize, keys: &[K]) {
        self.scatter(keys.iter().map(|&key| (bucket, key)));
    }

    /// Adds each key to its bucket.
    #[inline(always)]
    pub(crate) fn scatter(&mut self, keys: impl IntoIterator<Item = (usize, K)>) {
        let tails = &mut self.tails[..];
        for (bucket, key) in keys {
            let tail = &mut tails[bucket];
            if tail.next == tail.end {
                *tail = Self::new_chunk(*tail, &mut self.store);
            }
            let next = tail.next;
            // SAFETY: `next` is before `end` in a chunk of this bucket's own.
            unsafe { next.write(key) };
            tail.next = next.wrapping_add(1);
            // The CPU cannot follow so many streams of writes by itself.
            prefetch(next.wrapping_byte_add(64));
        }
    }

    #[inline]
    pub(crate) fn len(&self, bucket: usize) -> usize {
        let mut chunks = self.chain(self.tails[bucket]);
        chunks.next().map_or(0, |(keys, earlier)| earlier + keys.len())
    }

    /// The bucket's keys, a chunk at a time, from its last chunk to its first.
    pub(crate) fn chunks(&self, bucket: usize) -> impl Iterator<Item = &[K]> {
        self.chain(self.tails[bucket]).map(|(keys, _)| keys)
    }

    pub(crate) fn clear(&mut self, bucket: usize) {
        self.drain(bucket, |_, _| {});
    }

    /// Moves each key of `bucket` to the bucket that `destination` gives for it.
    pub(crate) fn regroup(&mut self, bucket: usize, destination: impl Fn(K) -> usize) {
        self.drain(bucket, |buckets, keys| {
            buckets.scatter(keys.iter().map(|&key| (destination(key), key)));
        });
    }

    fn drain(&mut self, bucket: usize, mut take: impl FnMut(&mut Self, &[K])) {
        let mut tail = std::mem::replace(&mut self.tails[bucket], Self::EMPTY);
        // SAFETY: the chain is in no bucket and not yet spare, so nothing else writes to it.
        while let Some((keys, earlier)) = unsafe { Self::pop_chunk(&mut tail) } {
            // SAFETY: the keys are filled in, and their chunk becomes spare only afterwards.
            take(self, unsafe { keys.as_ref() });
            // SAFETY: the chunk was taken for this class, and has left its chain.
            unsafe { self.store.give_back(Self::size_class(earlier), keys.cast()) };
        }
    }

    fn chain(&self, mut tail: Tail<K>) -> impl Iterator<Item = (&[K], usize)> {
        // SAFETY: the tail is one of ours, and nothing is written while `self` is borrowed.
        std::iter::from_fn(move || unsafe {
            Self::pop_chunk(&mut tail).map(|(keys, earlier)| (keys.as_ref(), earlier))
        })
    }

    /// The last chunk's keys and the number before them; `tail` then ends with the chunk before.
    ///
    /// # Safety
    ///
    /// `tail` must be empty or the end of a chain that is still in the arena and not spare.
    unsafe fn pop_chunk(tail: &mut Tail<K>) -> Option<(NonNull<[K]>, usize)> {
        // SAFETY: a chunk's footer is written when it is made, and its keys lie right before it.
        unsafe {
            let end = NonNull::new(tail.end)?;
            let Footer { previous, earlier } = end.cast().read();
            let start = end.sub(Self::capacity(earlier));
            let length = tail.next.offset_from_unsigned(start.as_ptr());
            (tail.next, tail.end) = (previous.cast(), previous.cast());
            prefetch(previous);
            Some((NonNull::slice_from_raw_parts(start, length), earlier))
        }
    }

    /// The chunk that follows the `full` one.
    #[inline(never)]
    fn new_chunk(full: Tail<K>, store: &mut ChunkStore) -> Tail<K> {
        // SAFETY: `full` is a bucket's tail.
        let last = unsafe { Self::pop_chunk(&mut { full }) };
        let earlier = last.map_or(0, |(keys, earlier)| earlier + keys.len());
        let start = store.take(Self::size_class(earlier));
        let (next, previous) = (start.cast::<K>().as_ptr(), full.end.cast());
        // SAFETY: the chunk is unused, and has room for its keys and then an aligned footer.
        unsafe {
            let end = next.add(Self::capacity(earlier));
            end.cast::<Footer>().write(Footer { previous, earlier });
            Tail { next, end }
        }
    }

    fn size_class(earlier: usize) -> usize {
        let smallest = (SMALLEST_CHUNK - size_of::<Footer>()) / size_of::<K>();
        ((earlier / smallest + 1).ilog2() as usize).min(CHUNK_SIZES - 1)
    }

    fn capacity(earlier: usize) -> usize {
        ((SMALLEST_CHUNK << Self::size_class(earlier)) - size_of::<Footer>()) / size_of::<K>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Buckets;

    fn contents(buckets: &Buckets<u32>, bucket: usize) -> Vec<u32> {
        let mut keys: Vec<u32> = buckets.chunks(bucket).flatten().copied().collect();
        keys.sort_unstable();
        keys
    }

    proptest! {
        #![proptest_config(crate::seeded(40))]

        #[test]
        fn buckets_hold_what_vectors_would(
            steps in prop::collection::vec((0..4usize, 0..6u8, 0..900u32), 0..30),
        ) {
            let mut buckets = Buckets::new(4);
            let mut plain = vec![Vec::new(); 4];
            for (bucket, action, count) in steps {
                if action == 0 {
                    buckets.clear(bucket);
                    plain[bucket].clear();
                } else if action == 1 {
                    buckets.regroup(bucket, |key| key as usize % 4);
                    for key in std::mem::take(&mut plain[bucket]) {
                        plain[key as usize % 4].push(key);
                    }
                } else {
                    (0..count).for_each(|key| buckets.push(bucket, key));
                    plain[bucket].extend(0..count);
                }
            }
            for (bucket, keys) in plain.iter_mut().enumerate() {
                keys.sort_unstable();
                prop_assert_eq!(buckets.len(bucket), keys.len());
                prop_assert_eq!(&contents(&buckets, bucket), keys);
            }
        }
    }

    #[test]
    fn an_emptied_bucket_gives_its_memory_to_the_next() {
        let mut buckets = Buckets::new(50);
        let mut sizes = (0..50).map(|bucket| {
            (0..10_000u32).for_each(|key| buckets.push(bucket, key));
            buckets.clear(bucket);
            buckets.store.carved_bytes()
        });
        assert_eq!(sizes.next(), sizes.last());
    }
}
