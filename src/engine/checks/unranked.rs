//! `unranked`: an unranked competitor in rank(...), per or overall.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "unranked",
    help: "An unranked competitor in rank(...), per or overall",
    looks: &[],
};
