//! `merged`: a merged score that would be added once for each row.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "merged",
    help: "A merged score that would be added once for each row",
    looks: &[],
};
