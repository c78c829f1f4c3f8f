//! Putting rows in order without sorting them all by comparison.

mod buckets;
mod chunks;
pub(crate) mod radix;
mod runs;
mod top;

pub(crate) use buckets::Buckets;
pub(crate) use runs::Runs;
pub(crate) use top::Top;
