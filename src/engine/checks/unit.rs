//! `unit`: a percentage used as a fraction, minutes added to a time, or a score that became a date.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "unit",
    help: "A percentage used as a fraction, minutes added to a time, or a score that became a date",
    looks: &[],
};
