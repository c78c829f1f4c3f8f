//! The fields and limits of a problem's input, and how a fault in one is told.

use std::fmt;
use std::ops::RangeInclusive;

/// The fields of a problem's lines, apart from N.
pub(crate) struct Format {
    pub(crate) header: Vec<Number>,
    pub(crate) name: Name,
    pub(crate) marks: Vec<Number>,
}

pub(crate) struct Number {
    pub(crate) label: &'static str,
    pub(crate) range: RangeInclusive<u64>,
    /// Whether it counts places, and so may not exceed N.
    pub(crate) counts_places: bool,
}

impl Number {
    pub(crate) fn new(label: &'static str, range: RangeInclusive<u64>) -> Self {
        Self { label, range, counts_places: false }
    }
}

/// The first field of a row.
pub(crate) struct Name {
    pub(crate) label: &'static str,
    pub(crate) length: RangeInclusive<usize>,
    pub(crate) bytes: RangeInclusive<u8>,
    pub(crate) in_words: &'static str,
}

/// The first thing that is wrong with an input.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}
