//! `unit`: a percentage used as a fraction, minutes added to a time, or a score that became a date.

mod bounds;
mod dates;
mod minutes;
mod percentages;

use super::suspects::{TrySuspects, try_gathered};
use super::{Check, Look};

pub(crate) static CHECK: Check = Check {
    name: "unit",
    help: "A percentage used as a fraction, minutes added to a time, or a score that became a date",
    looks: &[
        Look::Rules(percentages::of_the_rules),
        Look::Rows(percentages::stage),
        Look::Rows(bounds::stage),
        Look::Gathered(bounds::of_gathered),
        Look::Rows(dates::stage),
        Look::Rows(|rules| TrySuspects::stage(&CHECK, minutes::suspects(rules))),
        Look::Gathered(|world| try_gathered(&CHECK, &minutes::suspects(world.rules), world)),
    ],
};
