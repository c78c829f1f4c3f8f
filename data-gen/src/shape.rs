//! The ways in which scores and names can be spread over an input.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, by_name};

/// How scores and names are spread over the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Every value of a field is as likely as any other.
    #[default]
    Uniform,
    /// A bell curve, like real marks.
    Bell,
    /// Scores grow down the file.
    Rising,
    /// Scores fall down the file.
    Falling,
    /// The rows are in the order of the standings, names included.
    Sorted,
    /// The reverse of [`Shape::Sorted`].
    Reversed,
    /// Heavy ties: only a few different scores.
    Ties,
    /// Scores within two points of one value.
    Close,
    /// A tie across the last place that counts.
    CutoffTies,
    /// All rows tie until the last few overtake them.
    Overtaken,
    /// Scores on and beside each line that a rule draws.
    Boundaries,
    /// The shortest, longest and most alike names, on tied scores.
    ExtremeNames,
    /// The largest legal output.
    LargestOutput,
}

impl Shape {
    /// Every shape.
    pub const ALL: &[Shape] = &[
        Self::Uniform,
        Self::Bell,
        Self::Rising,
        Self::Falling,
        Self::Sorted,
        Self::Reversed,
        Self::Ties,
        Self::Close,
        Self::CutoffTies,
        Self::Overtaken,
        Self::Boundaries,
        Self::ExtremeNames,
        Self::LargestOutput,
    ];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Bell => "bell",
            Self::Rising => "rising",
            Self::Falling => "falling",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::Ties => "ties",
            Self::Close => "close",
            Self::CutoffTies => "cutoff-ties",
            Self::Overtaken => "overtaken",
            Self::Boundaries => "boundaries",
            Self::ExtremeNames => "extreme-names",
            Self::LargestOutput => "largest-output",
        }
    }

    /// One line for a list of shapes.
    pub fn description(self) -> &'static str {
        match self {
            Self::Uniform => "every value of a field is as likely as any other",
            Self::Bell => "a bell curve, like real marks",
            Self::Rising => "scores grow down the file, so a running cutoff prunes nothing",
            Self::Falling => "scores fall down the file",
            Self::Sorted => "already in the order of the standings, names included",
            Self::Reversed => "the order of the standings backwards, names included",
            Self::Ties => "heavy ties: only a few different scores",
            Self::Close => "scores within two points of one value",
            Self::CutoffTies => "ties across the cutoff: rank K, the lines L and H, third place",
            Self::Overtaken => "all rows tie until the last few overtake them",
            Self::Boundaries => "scores on and beside each boundary of a rule or a range",
            Self::ExtremeNames => "the shortest, longest and most alike names, on tied scores",
            Self::LargestOutput => "the largest legal output for the number of rows",
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name("shape", Self::ALL, Self::name, name)
    }
}
