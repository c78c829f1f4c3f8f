//! `noise`: rounding errors of a spreadsheet, as in 59.999999999999986.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "noise",
    help: "Rounding errors of a spreadsheet, as in 59.999999999999986",
    looks: &[],
};
