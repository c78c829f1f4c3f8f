//! `time-zone`: times in named zones, or with and without an offset.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "time-zone",
    help: "Times in named zones, or with and without an offset",
    looks: &[],
};
