//! Radix sort for keys that fit in cache.
//!
//! Only the highest bits that vary are sorted by, enough to tell most keys apart. The few keys
//! that are then still out of order are mended afterwards.

use std::ops::{BitOr, BitXor};

/// An unsigned integer.
pub(crate) trait Key:
    Copy + Ord + Default + Send + Sync + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The place of the highest set bit, counted from 1.
    fn bit_length(self) -> u32;

    /// The bits from `shift` up, as many as fit.
    fn bits_from(self, shift: u32) -> u32;
}

macro_rules! keys {
    ($($integer:ty)*) => {$(
        impl Key for $integer {
            #[inline]
            fn bit_length(self) -> u32 {
                Self::BITS - self.leading_zeros()
            }

            #[inline]
            fn bits_from(self, shift: u32) -> u32 {
                (self >> shift) as u32
            }
        }
    )*};
}

keys!(u32 u64 u128);

/// The bits in which any of `keys` differs from `first`.
pub(crate) fn varying<K: Key>(first: K, keys: &[K]) -> K {
    keys.iter()
        .fold(K::default(), |bits, &key| bits | (key ^ first))
}

/// Sorts fewer than 2³² `keys`, using `spare` as room to work in.
pub(crate) fn sort<K: Key>(keys: &mut [K], spare: &mut Vec<K>) {
    match keys.len() {
        0..=64 => keys.sort_unstable(),
        65..=600 => sort_by_digits::<K, 256, 2>(keys, spare),
        601..=8000 => sort_by_digits::<K, 1024, 2>(keys, spare),
        _ => sort_by_digits::<K, 1024, 3>(keys, spare),
    }
}

fn sort_by_digits<K: Key, const RADIX: usize, const DIGITS: usize>(
    keys: &mut [K],
    spare: &mut Vec<K>,
) {
    let width = RADIX.ilog2();
    let length = varying(keys[0], keys).bit_length();
    if length == 0 {
        return;
    }
    let shift = length.saturating_sub(width * DIGITS as u32);
    let digit =
        |key: K, place: usize| (key.bits_from(shift) >> (width * place as u32)) as usize % RADIX;

    let mut starts = [[0u32; RADIX]; DIGITS];
    for &key in &*keys {
        for (place, counts) in starts.iter_mut().enumerate() {
            counts[digit(key, place)] += 1;
        }
    }
    let mut totals = [0; DIGITS];
    for value in 0..RADIX {
        for (counts, total) in starts.iter_mut().zip(&mut totals) {
            *total += std::mem::replace(&mut counts[value], *total);
        }
    }

    if spare.len() < keys.len() {
        spare.resize(keys.len(), K::default());
    }
    let (mut from, mut to) = (&mut *keys, &mut spare[..]);
    to = &mut to[..from.len()];
    for (place, starts) in starts.iter_mut().enumerate() {
        for &key in &*from {
            let start = &mut starts[digit(key, place)];
            to[*start as usize] = key;
            *start += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    if DIGITS % 2 == 1 {
        to.copy_from_slice(from);
    }
    if shift > 0 {
        mend(keys, shift, spare);
    }
}

/// Sorts keys that are in order by their bits from `shift` up.
fn mend<K: Key>(mut keys: &mut [K], shift: u32, spare: &mut Vec<K>) {
    while let Some(descent) = keys.windows(2).position(|pair| pair[0] > pair[1]) {
        let top = keys[descent].bits_from(shift);
        let alike = |key: &&K| key.bits_from(shift) == top;
        let start = descent - keys[..descent].iter().rev().take_while(alike).count();
        let end = descent + keys[descent..].iter().take_while(alike).count();
        sort(&mut keys[start..end], spare);
        keys = &mut keys[end..];
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(60))]

        #[test]
        fn it_sorts_as_comparison_does(
            count in prop_oneof![0..700usize, 700..12_000usize],
            masks: [u128; 2],
            shift in 0..128u32,
            mut state: u128,
        ) {
            let mut next = || {
                state = state.wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645).wrapping_add(1);
                ((state ^ state >> 64) & masks[0] & masks[1]) >> shift
            };
            let mut wide: Vec<u128> = (0..count).map(|_| next()).collect();
            let mut narrow: Vec<u32> = wide.iter().map(|&key| key as u32).collect();
            let (mut sorted_wide, mut sorted_narrow) = (wide.clone(), narrow.clone());
            sorted_wide.sort();
            sorted_narrow.sort();
            super::sort(&mut wide, &mut Vec::new());
            super::sort(&mut narrow, &mut Vec::new());
            prop_assert!(wide == sorted_wide && narrow == sorted_narrow);
        }
    }
}
