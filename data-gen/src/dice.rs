//! Random choices. They rest on xoshiro256++'s fixed stream and on integer arithmetic alone, so
//! that no platform or later version of a dependency can change them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub(crate) struct Dice(Xoshiro256PlusPlus);

/// Maps 64 random bits onto `0..bound`. The bias is at most `bound` in 2^64.
pub(crate) fn scale(bits: u64, bound: u64) -> u64 {
    ((u128::from(bits) * u128::from(bound)) >> 64) as u64
}

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        scale(self.bits(), bound)
    }

    /// Both ends are included.
    pub(crate) fn between(&mut self, low: u8, high: u8) -> u8 {
        low + self.below(u64::from(high - low) + 1) as u8
    }

    /// Like [`Dice::between`], but a quarter of the throws go to the ends, where bugs live.
    pub(crate) fn favouring_ends(&mut self, low: u8, high: u8) -> u8 {
        let anywhere = self.between(low, high);
        match self.below(8) {
            0 => low,
            1 => high,
            _ => anywhere,
        }
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// An exam mark in 40..=100, most often near 70.
    pub(crate) fn bell(&mut self) -> u8 {
        let bits = self.bits().to_le_bytes();
        40 + bits[..4].iter().map(|byte| byte % 16).sum::<u8>()
    }
}
