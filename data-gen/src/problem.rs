//! The problems, and the limits that their judges set on the first line.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, by_name};

/// A judge problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// `N G K`, then rows of `account score`.
    Fame,
    /// `N L H`, then rows of `id virtue talent`.
    Virtue,
    /// `N`, then rows of `code P E1 E2 E3 E4 E5 E6`.
    Trampoline,
}

impl Problem {
    /// Every problem.
    pub const ALL: &[Problem] = &[Self::Fame, Self::Virtue, Self::Trampoline];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fame => "fame",
            Self::Virtue => "virtue",
            Self::Trampoline => "trampoline",
        }
    }

    /// The values of N that the judge allows.
    pub fn judge_rows(self) -> RangeInclusive<u64> {
        match self {
            Self::Fame => 1..=10_000,
            Self::Virtue => 1..=100_000,
            Self::Trampoline => 3..=100_000,
        }
    }

    /// The values that follow N on the first line, each with its legal range.
    pub(crate) fn header(self, rows: u64) -> Vec<(&'static str, RangeInclusive<u8>)> {
        match self {
            Self::Fame => vec![("G", 61..=99), ("K", 1..=rows.min(100) as u8)],
            Self::Virtue => vec![("L", 60..=100), ("H", 1..=99)],
            Self::Trampoline => Vec::new(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name("problem", Self::ALL, Self::name, name)
    }
}
