//! Vectors of 32 bytes. A kernel is written once over [`Simd`], in safe code, and each instruction
//! set is a thin wrapper.
//!
//! A kernel, and whatever it calls with a vector, must be `#[inline(always)]` and must keep
//! vectors out of closures that might not be inlined: it is compiled with an instruction set's
//! features only where it is inlined into that set's `run`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod filling;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;

use std::fmt;
use std::str::FromStr;

pub(crate) use filling::collected;

use super::text::excerpt;
use crate::Error;

/// The bytes in a vector.
pub(crate) const LANES: usize = 32;

/// An instruction set. Holding a value proves that the CPU has it.
pub(crate) trait Simd: Copy {
    type Vector: Vector;

    fn load(self, bytes: &[u8; LANES]) -> Self::Vector;

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Vector {
        self.load(&[byte; LANES])
    }

    /// Loads `bytes[at..at + 32]`.
    #[inline(always)]
    fn load_at(self, bytes: &[u8], at: usize) -> Self::Vector {
        self.load(bytes[at..].first_chunk().expect("a load stays within its block"))
    }

    /// Loads the same 16 bytes into both halves, as [`Vector::pick`] wants them.
    #[inline(always)]
    fn load_twice(self, half: [u8; 16]) -> Self::Vector {
        self.load(&bytemuck::cast([half, half]))
    }
}

/// Operations lane by lane. A comparison gives 0xFF where it holds, and 0 elsewhere.
pub(crate) trait Vector: Copy {
    fn bytes(self) -> [u8; LANES];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`
    fn and_not(self, other: Self) -> Self;
    /// Wraps around.
    fn add(self, other: Self) -> Self;
    /// Wraps around.
    fn sub(self, other: Self) -> Self;
    /// By how much `self` is over `other`, or else 0.
    fn excess(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn eq(self, other: Self) -> Self;
    /// Compares as signed bytes, so everything outside ASCII is less than 0.
    fn less(self, other: Self) -> Self;
    /// Each index below 16 picks that byte of its own half of `self`, and one from 0x80 up gives 0.
    /// Any other index gives a byte that depends on the instruction set.
    fn pick(self, indices: Self) -> Self;
    /// The lanes' top bits, lane 0 lowest.
    fn mask(self) -> u32;

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.bytes().iter().fold(0, |any, byte| any | byte) == 0
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        self.bytes().iter().map(|&byte| u32::from(byte)).sum()
    }
}

/// Hints that `place`, which may be any address, will be used soon, on the targets where stable Rust can.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    avx2::prefetch(place);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// Work that is written once for every instruction set.
pub(crate) trait Job {
    type Output;

    /// Implementations must be `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// Runs a plain loop, which the compiler turns into the best instruction set's own vectors. The closure
/// must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    struct Loop<F>(F);

    impl<R, F: FnOnce() -> R> Job for Loop<F> {
        type Output = R;

        #[inline(always)]
        fn run<S: Simd>(self, _: S) -> R {
            self.0()
        }
    }
    Kernel::best().run(Loop(work))
}

/// A set of parsing instructions that this CPU has. Every kernel gives the same results and the
/// same errors.
///
/// It parses from its name: `avx2`, `neon`, `portable`, or `careful` for no fast path at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
    Portable,
    Careful,
}

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Instructions::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            neon::Neon::detect().map(Instructions::Neon),
            Some(Instructions::Portable),
            Some(Instructions::Careful),
        ];
        all.into_iter().flatten().map(Self)
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        (Self::available().next()).unwrap_or(Self(Instructions::Portable))
    }

    /// Whether every row is to be left to the plain twin of each fast path.
    pub(crate) fn is_careful(self) -> bool {
        self.0 == Instructions::Careful
    }

    #[inline]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(avx2) => avx2.run(job),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Instructions::Neon(neon) => neon.run(job),
            Instructions::Portable | Instructions::Careful => portable::Portable.run(job),
        }
    }
}

/// The places of the flags that are set, of which there are few.
pub(crate) fn places_of(flags: &[bool]) -> Vec<usize> {
    memchr::memchr_iter(1, bytemuck::cast_slice(flags)).collect()
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Instructions::Neon(_) => "neon",
            Instructions::Portable => "portable",
            Instructions::Careful => "careful",
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        (Self::available().find(|kernel| kernel.to_string() == name)).ok_or_else(|| {
            let known: Vec<String> = Self::available().map(|known| known.to_string()).collect();
            let (name, known) = (excerpt(name), known.join(", "));
            Error::rules(format!("this CPU has no kernel {name}; it has {known}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Job, Kernel, LANES, Simd, Vector, portable::Portable};

    #[derive(Clone, Copy)]
    struct EveryOperation([u8; LANES], [u8; LANES]);

    impl Job for EveryOperation {
        type Output = (Vec<[u8; LANES]>, u32, u32, [bool; 2]);

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let (a, b) = (simd.load(&self.0), simd.load(&self.1));
            let operations = [
                Vector::and,
                Vector::or,
                Vector::xor,
                Vector::and_not,
                Vector::add,
                Vector::sub,
                Vector::excess,
                Vector::min,
                Vector::max,
                Vector::eq,
                Vector::less,
            ];
            let mut results = operations.map(|op: fn(_, _) -> S::Vector| op(a, b).bytes()).to_vec();
            results.push(a.eq(a.min(b)).bytes());
            results.push(a.pick(b.and(simd.splat(0x8F))).bytes());
            (results, a.mask(), a.sum(), [a.is_zero(), a.xor(a).is_zero()])
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn every_instruction_set_agrees_with_the_portable_one(a: [u8; LANES], b: [u8; LANES]) {
            let job = EveryOperation(a, b);
            for kernel in Kernel::available() {
                prop_assert_eq!(kernel.run(job), Portable.run(job));
            }
        }
    }
}
