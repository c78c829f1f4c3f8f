//! Benchmarking programs on one input: check each one's output, then time them in turns.

mod benchmark;
mod entrant;
pub(crate) mod json;
mod machine;
pub(crate) mod plot;
pub(crate) mod results;
mod schedule;
mod statistics;
pub(crate) mod table;
pub(crate) mod workload;

pub(crate) use benchmark::Benchmark;
pub(crate) use entrant::Entrant;
pub(crate) use schedule::Budget;
