//! A rank for each kept row, where nothing else is wanted of the order and so it need not be kept.
//!
//! Each bucket of words is sorted in cache, and its ranks go straight to their rows.
//! [`SortedRows`](super::sorted_rows::SortedRows) is the plain twin.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::sort::{STARTS_TIE, Sorter};
use super::sorted_rows::{GroupRange, sizes};
use super::store::Store;
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::TieStyle;

/// By id: twice the row's rank, or 0 if it has none. The style is not [`TieStyle::Dense`], whose ranks
/// need all earlier buckets.
pub(crate) fn double_ranks_by_id(
    store: &Store,
    groups: usize,
    rules: &BoundRules,
    threads: usize,
) -> Vec<u32> {
    let (sorter, mut start) = (Sorter::new(store, rules), 0);
    // By section: how many rows come before its group, or `None` if it has no ranks.
    let of_group = |size: &GroupRange| {
        start += size.len;
        [Some(start - size.len), None]
    };
    let befores = Vec::from_iter(sizes(store, groups).iter().flat_map(of_group));
    let ids = store.chunks.len() << store.row_bits;
    let ranks = Vec::from_iter((0..ids).map(|_| AtomicU32::new(0)));
    sorter.each_bucket(threads, |start, words, layout| {
        let put = |word: u64, double_rank: u32| {
            let before = befores[layout.section(word)];
            ranks[layout.id(word)].store(before.map_or(0, |it| double_rank - 2 * it), Relaxed);
        };
        let starts_tie =
            |before: u64, word: u64| (word & STARTS_TIE != 0) | !layout.have_one_key(before, word);
        let (start, first) = (start as u32, words.first().copied().unwrap_or(0));
        match rules.ties {
            TieStyle::Competition => {
                let (mut above, mut before) = (start, first);
                for (position, &word) in (start..).zip(words) {
                    above =
                        std::hint::select_unpredictable(starts_tie(before, word), position, above);
                    before = word;
                    put(word, 2 * (above + 1));
                }
            }
            TieStyle::Ordinal => {
                (start..).zip(words).for_each(|(position, &word)| put(word, 2 * (position + 1)))
            }
            style => {
                let mut above = start;
                for tie in words.chunk_by(|&before, &word| !starts_tie(before, word)) {
                    let through = above + tie.len() as u32;
                    let double =
                        if style == TieStyle::Average { above + 1 + through } else { 2 * through };
                    tie.iter().for_each(|&word| put(word, double));
                    above = through;
                }
            }
        }
    });
    ranks.into_iter().map(AtomicU32::into_inner).collect()
}
