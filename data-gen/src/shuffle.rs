//! A seeded permutation of `0..len` that needs no table: the source of distinct names in constant
//! memory.

use crate::dice::{Dice, scale};

/// A Feistel network on the smallest near-square grid that holds `len` cells.
pub(crate) struct Shuffle {
    len: u64,
    width: u64,
    height: u64,
    keys: [[u64; 2]; 2],
}

impl Shuffle {
    pub(crate) fn new(len: u64, dice: &mut Dice) -> Self {
        let width = len.isqrt();
        let keys = [[dice.bits(), dice.bits()], [dice.bits(), dice.bits()]];
        Self { len, width, height: len.div_ceil(width), keys }
    }

    /// Where `index`, which is below `len`, goes.
    #[inline]
    pub(crate) fn at(&self, index: u64) -> u64 {
        let (mut x, mut y) = (index % self.width, index / self.width);
        // The grid may have a few cells past `len`. Walking on from one stays a permutation.
        loop {
            for [across, down] in self.keys {
                x = slide(x, y ^ across, self.width);
                y = slide(y, x ^ down, self.height);
            }
            let cell = y * self.width + x;
            if cell < self.len {
                return cell;
            }
        }
    }
}

/// Moves `position` round a circle of `size` by a distance that depends on `key` alone.
#[inline]
fn slide(position: u64, key: u64, size: u64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let moved = position + scale(key.wrapping_mul(ODD), size);
    moved.min(moved.wrapping_sub(size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_is_permuted() {
        for len in (1..200).chain([9_973, 10_000]) {
            let shuffle = Shuffle::new(len, &mut Dice::new(len));
            let mut cells: Vec<u64> = (0..len).map(|index| shuffle.at(index)).collect();
            cells.sort_unstable();
            assert!(cells.into_iter().eq(0..len), "length {len}");
        }
    }
}
