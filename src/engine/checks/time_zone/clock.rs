//! The clock that a time was read from, and which times cannot be set against each other.

use crate::base::message::{Message, line, message, quote};
use crate::table::CellReader;
use crate::value::{Kind, Scalar};

#[derive(Clone, PartialEq)]
pub(super) enum Clock {
    /// That of no stated place.
    Local,
    /// The moment is known, from an offset or from the zone database.
    Offset,
    /// Such as `CST`, which is one offset in Chicago and another in Shanghai.
    Abbreviated(String),
}

impl Clock {
    /// `text` is how the time was written.
    pub(super) fn of(time: &Scalar, text: &str) -> Option<Self> {
        match time.kind {
            Kind::Instant => Some(Self::Offset),
            Kind::Date => {
                Some(CellReader::abbreviation_in(text).map_or(Self::Local, Self::Abbreviated))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellPlace {
    pub(super) column: usize,
    pub(super) line: u64,
}

#[derive(Clone, PartialEq)]
pub(super) struct Time {
    pub(super) clock: Clock,
    pub(super) text: String,
    /// A time in the rules has none.
    pub(super) cell: Option<CellPlace>,
}

impl Time {
    pub(super) fn line(&self) -> Option<u64> {
        self.cell.map(|cell| cell.line)
    }

    /// Where the sheet has one abbreviation, a time in the rules or in another column may leave it off.
    fn lends_its_clock_to(&self, other: &Self) -> bool {
        matches!((&self.clock, &other.clock), (Clock::Abbreviated(_), Clock::Local))
            && self.cell.is_some_and(|own| other.cell.is_none_or(|cell| cell.column != own.column))
    }

    /// Why the two cannot be compared, and what to do.
    pub(super) fn clash(&self, other: &Self, reader: &CellReader) -> Option<Message> {
        if self.clock == other.clock
            || self.lends_its_clock_to(other)
            || other.lends_its_clock_to(self)
        {
            return None;
        }
        let shown = |time: &Self| match time.cell {
            Some(cell) => message![
                quote(&time.text),
                " in ",
                reader.column_named(cell.column),
                " on ",
                line(cell.line)
            ],
            None => message![quote(&time.text), " in the rules"],
        };
        let (zoned, local) = match (&self.clock, &other.clock) {
            (_, Clock::Local) => (self, other),
            (Clock::Local, _) => (other, self),
            _ => {
                let rest = " are not in one time zone, and an abbreviation does not tell its offset: write each zone as an offset, such as -05:00, or as a place, such as America/Chicago";
                return Some(message![shown(self), " and ", shown(other), rest]);
            }
        };
        let advice = match (&zoned.clock, local.cell, zoned.cell) {
            (Clock::Offset, Some(_), None) => {
                "write the rule's time by the sheet's clock, with no offset"
            }
            (Clock::Offset, None, _) => {
                "write it with a time of day and an offset, such as T00:00+01:00"
            }
            (Clock::Offset, ..) => "write each time with its offset, such as +01:00",
            _ => "write both with the same zone, or with none",
        };
        Some(message![
            shown(local),
            " has no time zone or offset, and ",
            shown(zoned),
            " has one: ",
            advice
        ])
    }
}
