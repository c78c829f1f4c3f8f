//! `duplicate`: a row or a file that is given twice, and earlier standings among the inputs.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "duplicate",
    help: "A row or a file that is given twice, and earlier standings among the inputs",
    looks: &[],
};
