//! The threads' buckets as one ordered list of runs, each small enough to sort in cache.
//!
//! A run is sorted only when it is read, so that sorting, formatting and writing it are one task.

use std::io::{self, Write};
use std::ops::Range;

use super::Buckets;
use super::radix::{self, Key};
use crate::Options;
use crate::base::output::{PIECE_BYTES, write_pieces};
use crate::base::parallel;

/// Keys in order: by bucket, and then by value. `L` labels the keys of a bucket.
pub(crate) struct Runs<K, L> {
    /// Each thread's buckets. A run is the same bucket in all of them.
    shares: Vec<Buckets<K>>,
    runs: Vec<Run<L>>,
    threads: usize,
}

#[derive(Clone, Copy)]
struct Run<L> {
    label: L,
    /// Narrow, since `virtue` has over a thousand runs even for a small input.
    bucket: u32,
    len: usize,
}

/// How a large run is cut up: into `1 << bits` parts, by its keys' bits from `shift` up.
#[derive(Clone, Copy)]
struct Cut {
    shift: u32,
    bits: u32,
}

#[derive(Default)]
struct Scratch<K> {
    keys: Vec<K>,
    spare: Vec<K>,
}

impl<K> Scratch<K> {
    fn reserve(&mut self, keys: usize) {
        for room in [&mut self.keys, &mut self.spare] {
            room.reserve(keys.saturating_sub(room.len()));
        }
    }
}

/// Sorting and formatting a key takes about as long as parsing this much input.
const BYTES_A_KEY: usize = 48;

impl<K: Key, L: Copy + Send + Sync> Runs<K, L> {
    /// Takes the buckets that `order` lists, each with its label.
    pub(crate) fn new(
        shares: Vec<Buckets<K>>,
        order: impl IntoIterator<Item = (usize, L)>,
        options: &Options,
    ) -> Self {
        let mut runs = Vec::with_capacity(shares.first().map_or(0, Buckets::count));
        let filled = |(bucket, label)| Self::run(&shares, bucket, label);
        runs.extend(order.into_iter().filter_map(filled));
        let mut whole = Self { shares, runs, threads: 1 };
        whole.threads = options.threads_for((whole.len() * BYTES_A_KEY) as u64);
        while whole.cut_runs_over(4 * options.block_bytes / size_of::<K>()) {}
        whole
    }

    fn run(shares: &[Buckets<K>], bucket: usize, label: L) -> Option<Run<L>> {
        let len = shares.iter().map(|share| share.len(bucket)).sum();
        (len > 0).then_some(Run {
            label,
            bucket: u32::try_from(bucket).expect("buckets are few"),
            len,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.runs.iter().map(|run| run.len).sum()
    }

    /// Cuts each run of more than `most` keys by the highest bits that vary in it, and says
    /// whether there was one. Each thread moves its own share, into the chunks that this frees.
    fn cut_runs_over(&mut self, most: usize) -> bool {
        let large: Vec<Run<L>> = self.runs.iter().copied().filter(|run| run.len > most).collect();
        let threads = self.threads.min(self.shares.len());
        let cuts: Vec<(usize, Cut)> = (large.iter().zip(self.varying_bits(&large, threads)))
            .filter(|&(_, varying)| varying > 0)
            .map(|(run, varying)| {
                // Text and decimal digits use few of a digit's values, so there are parts to spare.
                let bits = ((run.len / most.max(1)).ilog2() + 5).min(12).min(varying);
                (run.bucket as usize, Cut { shift: varying - bits, bits })
            })
            .collect();
        if cuts.is_empty() {
            return false;
        }
        let firsts = parallel::map(threads, &mut self.shares, |share| {
            let cut_one = |&(bucket, Cut { shift, bits }): &(usize, Cut)| {
                let first = share.add_buckets(1 << bits);
                share.regroup(bucket, |key| {
                    first + (key.bits_from(shift) & ((1 << bits) - 1)) as usize
                });
                first
            };
            cuts.iter().map(cut_one).collect::<Vec<usize>>()
        });
        let mut cuts = cuts.iter().zip(&firsts[0]).peekable();
        for run in std::mem::take(&mut self.runs) {
            match cuts.next_if(|((bucket, _), _)| *bucket == run.bucket as usize) {
                Some(((_, cut), &first)) => {
                    let parts = first..first + (1 << cut.bits);
                    let parts = parts.filter_map(|part| Self::run(&self.shares, part, run.label));
                    self.runs.extend(parts);
                }
                None => self.runs.push(run),
            }
        }
        true
    }

    /// For each run, the place of the highest bit in which its keys differ.
    fn varying_bits(&self, runs: &[Run<L>], threads: usize) -> Vec<u32> {
        if runs.is_empty() {
            return Vec::new();
        }
        let by_share = parallel::map(threads, &self.shares, |share| {
            let in_run = |run: &Run<L>| {
                let first = self.chunks(run).next().map_or(K::default(), |keys| keys[0]);
                let chunks = share.chunks(run.bucket as usize);
                chunks.map(|keys| radix::varying(first, keys).bit_length()).max()
            };
            runs.iter().map(in_run).collect::<Vec<_>>()
        });
        let highest = |run: usize| by_share.iter().filter_map(|share| share[run]).max();
        (0..runs.len()).map(|run| highest(run).unwrap_or(0)).collect()
    }

    fn chunks(&self, run: &Run<L>) -> impl Iterator<Item = &[K]> {
        self.shares.iter().flat_map(|share| share.chunks(run.bucket as usize))
    }

    fn sort(&self, run: &Run<L>, scratch: &mut Scratch<K>) {
        scratch.keys.clear();
        self.chunks(run).for_each(|keys| scratch.keys.extend_from_slice(keys));
        radix::sort(&mut scratch.keys, &mut scratch.spare);
    }

    /// Each run's label and sorted keys, in order. Equal keys of a bucket are in the same run.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (L, Vec<K>)> {
        let mut scratch = Scratch::default();
        self.runs.iter().map(move |run| {
            self.sort(run, &mut scratch);
            (run.label, std::mem::take(&mut scratch.keys))
        })
    }

    /// Writes `head`, and then what `format` makes of each run: about `line_bytes` for a key.
    pub(crate) fn write(
        &self,
        out: &mut dyn Write,
        head: &[u8],
        line_bytes: usize,
        format: impl Fn(L, &[K], &mut Vec<u8>) + Sync,
    ) -> io::Result<()> {
        let pieces = self.pieces(PIECE_BYTES / line_bytes);
        let longest = self.runs.iter().map(|run| run.len).max().unwrap_or(0);
        write_pieces(out, self.threads, pieces.len(), |scratch: &mut Scratch<K>, piece, buffer| {
            // Room that is not used costs nothing, while a buffer that moves faults in new pages.
            buffer.reserve(2 * longest * line_bytes);
            scratch.reserve(longest);
            if piece == 0 {
                buffer.extend_from_slice(head);
            }
            for run in &self.runs[pieces[piece].clone()] {
                self.sort(run, scratch);
                format(run.label, &scratch.keys, buffer);
            }
        })
    }

    /// Groups the runs into at least one piece, each of up to `most` keys or of a single run.
    fn pieces(&self, most: usize) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut keys) = (Vec::new(), 0, 0);
        for (index, run) in self.runs.iter().enumerate() {
            if keys > 0 && keys + run.len > most {
                pieces.push(start..index);
                (start, keys) = (index, 0);
            }
            keys += run.len;
        }
        pieces.push(start..self.runs.len());
        pieces
    }
}
