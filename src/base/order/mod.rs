//! Putting rows in order without sorting them all by comparison.

mod buckets;
mod chunks;
mod narrow;
pub(crate) mod radix;
mod runs;
mod spread;

pub(crate) use buckets::Buckets;
pub(crate) use chunks::populate;
pub(crate) use narrow::Narrow;
pub(crate) use runs::Runs;
pub(crate) use spread::{Room, Spread, sort_words};
