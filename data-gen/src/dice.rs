//! Random choices. They rest on xoshiro256++'s fixed stream and on integer arithmetic alone, so
//! that no platform or later version of a dependency can change them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub(crate) struct Dice(Xoshiro256PlusPlus);

/// Maps 64 random bits onto `0..bound`. The bias is at most `bound` in 2^64.
#[inline]
pub(crate) fn scale(bits: u64, bound: u64) -> u64 {
    ((u128::from(bits) * u128::from(bound)) >> 64) as u64
}

/// One throw, spent on several small choices: each multiplies it by its number of outcomes and takes
/// the part that overflows. They stay fair while the product of those numbers is far below 2^64.
pub(crate) struct Throw(u64);

impl Throw {
    /// Both ends are included.
    #[inline]
    pub(crate) fn between(&mut self, low: u8, high: u8) -> u8 {
        let product = u128::from(self.0) * (u128::from(high - low) + 1);
        self.0 = product as u64;
        low + (product >> 64) as u8
    }
}

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        scale(self.bits(), bound)
    }

    /// Both ends are included.
    #[inline]
    pub(crate) fn between(&mut self, low: u8, high: u8) -> u8 {
        self.throw().between(low, high)
    }

    #[inline]
    pub(crate) fn throw(&mut self) -> Throw {
        Throw(self.bits())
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

    #[inline]
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// An exam mark in 40..=100, most often near 70.
    #[inline]
    pub(crate) fn bell(&mut self) -> u8 {
        let bits = self.bits().to_le_bytes();
        40 + bits[..4].iter().map(|byte| byte % 16).sum::<u8>()
    }
}
