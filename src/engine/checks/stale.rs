//! `stale`: a workbook's formula that is out of date or was never calculated.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "stale",
    help: "A workbook's formula that is out of date or was never calculated",
    looks: &[],
};
