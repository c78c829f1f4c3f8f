//! `unit`: a percentage used as a fraction, minutes added to a time, or a score that became a date.

mod bounds;
mod dates;
mod minutes;
mod percentages;

use super::Look;
use super::suspects::{TrySuspects, try_gathered};
use super::table::UNIT;

pub(super) const LOOKS: &[Look] = &[
    Look::Rules(percentages::of_the_rules),
    Look::Rows(percentages::stage),
    Look::Rows(bounds::stage),
    Look::Gathered(bounds::of_gathered),
    Look::Rows(dates::stage),
    Look::Rows(|rules| TrySuspects::stage(&UNIT, minutes::suspects(rules))),
    Look::Gathered(|world| try_gathered(&UNIT, &minutes::suspects(world.rules), world)),
];
