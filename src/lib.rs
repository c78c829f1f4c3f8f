//! Turns scores into standings, exactly and fast.

mod error;
mod formula;
mod input;
mod options;
mod output;
mod parallel;
pub mod rank;
mod scan;
mod sheet;

pub use error::{Error, ErrorKind};
pub use input::Input;
pub use options::Options;
pub use scan::vector::Kernel;

/// Settings for a property test that tries the same `cases` on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
