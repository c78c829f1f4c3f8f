//! Sorting more words than fit in cache, with one copy of them in memory.
//!
//! The words are made twice: once to count how many have each value of their top bits, and once
//! to put each in its place by them. What is left to sort then fits in cache.

use std::slice::IterMut;

use super::{populate, radix};
use crate::base::parallel;

/// Aim for buckets of about this many words.
const BUCKET_WORDS: usize = 128;
const MOST_BUCKET_BITS: u32 = 11;

/// What a sort has to work with.
pub(crate) struct Room {
    /// For [`radix::sort`].
    pub(crate) spare: Vec<u64>,
    /// More than one only while the others have nothing else to do.
    threads: usize,
    /// Fewer words than this are not shared out.
    shared_from: usize,
}

impl Room {
    fn for_one_thread() -> Self {
        Self { spare: Vec::new(), threads: 1, shared_from: usize::MAX }
    }

    fn threads_for(&self, words: &[u64]) -> usize {
        if words.len() < self.shared_from { 1 } else { self.threads }
    }

    /// Puts a key above each serial number, sorts the words, and gives `finish` each run of equal keys.
    #[inline]
    pub(crate) fn sort_by(
        &mut self,
        words: &mut [u64],
        serial_bits: u32,
        key: impl Fn(u64) -> u64 + Sync,
        finish: &(impl Fn(&mut [u64], &mut Self) + Sync),
    ) {
        let add_keys = |words: &mut [u64]| {
            words.iter_mut().for_each(|word| *word |= key(*word) << serial_bits)
        };
        match self.threads_for(words) {
            1 => add_keys(words),
            threads => {
                _ = parallel::map(
                    threads,
                    words.chunks_mut(words.len().div_ceil(threads)),
                    add_keys,
                )
            }
        }
        radix::sort(words, &mut self.spare);
        self.finish_runs(words, serial_bits, finish);
    }

    /// Takes the keys off sorted words, and gives `finish` each run in which they were equal.
    #[inline]
    fn finish_runs(
        &mut self,
        words: &mut [u64],
        serial_bits: u32,
        finish: &(impl Fn(&mut [u64], &mut Self) + Sync),
    ) {
        let in_turn = |words: &mut [u64], room: &mut Self| {
            for run in words.chunk_by_mut(|a, b| (a ^ b) >> serial_bits == 0) {
                run.iter_mut().for_each(|word| *word &= (1 << serial_bits) - 1);
                finish(run, room);
            }
        };
        let threads = self.threads_for(words);
        if threads == 1 {
            return in_turn(words, self);
        }
        let (length, mut rest, mut pieces) = (words.len().div_ceil(8 * threads), words, Vec::new());
        while let Some(last) = rest.get(length).or(rest.last()).map(|word| word >> serial_bits) {
            let end = rest.partition_point(|word| word >> serial_bits <= last);
            pieces.extend(rest.split_off_mut(..end));
        }
        self.share_out(pieces, &in_turn);
    }

    /// Gives short pieces to one thread each, and then each long one to all of them.
    fn share_out(
        &mut self,
        mut pieces: Vec<&mut [u64]>,
        work: &(dyn Fn(&mut [u64], &mut Self) + Sync),
    ) {
        let longest = pieces.iter().map(|it| it.len()).sum::<usize>() / (2 * self.threads);
        let long: Vec<_> = pieces.extract_if(.., |it| it.len() > longest).collect();
        let mut tasks = vec![(0, Vec::new())];
        for piece in pieces {
            match tasks.last_mut().filter(|task| task.0 <= longest / 8) {
                Some(task) => {
                    task.0 += piece.len();
                    task.1.push(piece);
                }
                None => tasks.push((piece.len(), vec![piece])),
            }
        }
        parallel::map(self.threads, tasks, |(_, pieces)| {
            let mut room = Self::for_one_thread();
            pieces.into_iter().for_each(|piece| work(piece, &mut room));
        });

        long.into_iter().for_each(|piece| work(piece, self));
    }
}

/// Sorts `count` words, which come in `parts`: `make` puts a part's words in an empty list. It is
/// asked twice, unless the part `is_dear`.
///
/// A word is a key of `key_bits` over a serial number of `serial_bits`, which rises from each word
/// to the next. Each stretch of equal keys is then given to `finish`, on any thread, as
/// serial numbers alone. Those of a stretch of several are first shown to `announce`, some at a
/// time, so that what will be needed of them can be sent for, and then again, for what that points to.
pub(crate) fn sort_words(
    threads: usize,
    (count, parts): (usize, usize),
    (key_bits, serial_bits): (u32, u32),
    (make, is_dear): (impl Fn(usize, &mut Vec<u64>) + Sync, impl Fn(usize) -> bool + Sync),
    (announce, finish): (Option<impl Fn(u64, bool) + Sync>, impl Fn(&mut [u64], &mut Room) + Sync),
) -> Vec<u64> {
    let mut spread = Spread::new(threads, (count, parts), (key_bits, serial_bits), (make, is_dear));
    spread.sort_each(|_, bucket, room| {
        let Some(announce) = &announce else {
            return room.finish_runs(bucket, serial_bits, &finish);
        };
        let mut rest = bucket;
        while let Some(last) =
            rest.get(BUCKET_WORDS).or(rest.last()).map(|word| word >> serial_bits)
        {
            let end = rest.partition_point(|word| word >> serial_bits <= last);
            let piece = rest.split_off_mut(..end).unwrap_or_default();
            for is_again in [false, true].into_iter().filter(|_| end <= 16 * BUCKET_WORDS) {
                let runs =
                    piece.chunk_by(|a, b| (a ^ b) >> serial_bits == 0).filter(|run| run.len() > 1);
                runs.flatten().for_each(|word| announce(word & ((1 << serial_bits) - 1), is_again));
            }
            room.finish_runs(piece, serial_bits, &finish);
        }
    });
    spread.words
}

/// Words in buckets by their top bits.
pub(crate) struct Spread {
    words: Vec<u64>,
    lengths: Vec<usize>,
    /// How many bits of their keys differ within a bucket, and how many the serial numbers have.
    bits: (u32, u32),
    threads: usize,
}

impl Spread {
    /// The arguments are as for [`sort_words`].
    pub(crate) fn new(
        threads: usize,
        (count, parts): (usize, usize),
        (key_bits, serial_bits): (u32, u32),
        (make, is_dear): (impl Fn(usize, &mut Vec<u64>) + Sync, impl Fn(usize) -> bool + Sync),
    ) -> Self {
        let bucket_bits = (count / BUCKET_WORDS).max(1).ilog2().min(MOST_BUCKET_BITS).min(key_bits);
        let shift = key_bits + serial_bits - bucket_bits;
        let parts_of = |share: usize| parts * share / threads..parts * (share + 1) / threads;
        let (counts, kept): (Vec<_>, Vec<_>) = parallel::map(threads, 0..threads, |share| {
            let (mut counts, mut words) = (vec![0; 1 << bucket_bits], Vec::new());
            let count_part = |part: usize| {
                words.clear();
                make(part, &mut words);
                words.iter().for_each(|word| counts[(word >> shift) as usize] += 1);
                is_dear(part).then(|| std::mem::take(&mut words))
            };
            let kept: Vec<Option<Vec<u64>>> = parts_of(share).map(count_part).collect();
            (counts, kept)
        })
        .into_iter()
        .unzip();

        let mut sorted = vec![0; count];
        parallel::map(threads, sorted.chunks_mut(count.div_ceil(threads).max(1)), populate);
        let mut places: Vec<Vec<IterMut<'_, u64>>> = counts.iter().map(|_| Vec::new()).collect();
        let mut rest = &mut sorted[..];
        for bucket in 0..1 << bucket_bits {
            for (places, counts) in places.iter_mut().zip(&counts) {
                places.push(rest.split_off_mut(..counts[bucket]).unwrap_or_default().iter_mut());
            }
        }
        parallel::map(
            threads,
            places.into_iter().zip(kept).enumerate(),
            |(share, (mut places, kept))| {
                let mut words = Vec::new();
                for (part, kept) in parts_of(share).zip(kept) {
                    words.clear();
                    match kept {
                        Some(kept) => words = kept,
                        None => make(part, &mut words),
                    }
                    for &word in &words {
                        *places[(word >> shift) as usize].next().expect("the words were counted") =
                            word;
                    }
                }
            },
        );

        let lengths = (0..1 << bucket_bits).map(|bucket| counts.iter().map(|it| it[bucket]).sum());
        Self {
            words: sorted,
            lengths: lengths.collect(),
            bits: (key_bits - bucket_bits, serial_bits),
            threads,
        }
    }

    /// Sorts each bucket on any thread, and gives it to `take` with the position of its first word.
    pub(crate) fn sort_each(&mut self, take: impl Fn(usize, &mut [u64], &mut Room) + Sync) {
        let (count, first, bits) = (self.words.len(), self.words.as_ptr().addr(), self.bits);
        let mut rest = &mut self.words[..];
        let buckets =
            self.lengths.iter().filter_map(|&length| rest.split_off_mut(..length)).collect();
        let mut room = Room {
            spare: Vec::new(),
            threads: self.threads,
            shared_from: count.div_ceil(16).max(2),
        };
        room.share_out(buckets, &|bucket, room| {
            sort_by_key(bucket, bits, &mut room.spare);
            take((bucket.as_ptr().addr() - first) / size_of::<u64>(), bucket, room);
        });
    }
}

/// Sorts words that are in order of their serial numbers, and differ in only `key_bits` above those.
fn sort_by_key(words: &mut [u64], (key_bits, serial_bits): (u32, u32), spare: &mut Vec<u64>) {
    if words.is_sorted() {
        return;
    }
    if key_bits > 8 || words.len() < 64 {
        return radix::sort(words, spare);
    }
    // One stable pass leaves the serial numbers in order.
    let digit = |word: u64| usize::from((word >> serial_bits) as u8) & ((1 << key_bits) - 1);
    let mut starts = [0; 256];
    words.iter().for_each(|&word| starts[digit(word)] += 1);
    starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
    spare.clear();
    spare.extend_from_slice(words);
    for &word in &*spare {
        let start = &mut starts[digit(word)];
        words[*start] = word;
        *start += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(30))]

        #[test]
        fn it_sorts_as_comparison_does(count in 0..20_000u64, key_bits in 0..30u32, threads in 1..4usize, seed: u64) {
            let key = |serial: u64| (serial ^ seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32 & ((1 << key_bits) - 1);
            let mut words: Vec<u64> = (0..count).map(|serial| key(serial) << 15 | serial).collect();
            let parts: Vec<&[u64]> = words.chunks(777).collect();
            let make = |part: usize, out: &mut Vec<u64>| out.extend(parts[part]);
            let reverse = |equals: &mut [u64], _: &mut super::Room| equals.reverse();
            let found = super::sort_words(threads, (words.len(), parts.len()), (key_bits, 15), (make, |part| part % 2 == 0), (None::<fn(u64, bool)>, reverse));
            words.sort_by_key(|word| (word >> 15, !word));
            prop_assert!(found.into_iter().eq(words.iter().map(|word| word & 0x7FFF)));
        }
    }
}
