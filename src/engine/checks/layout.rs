//! `layout`: rows, columns or events that are not where they seem to be.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "layout",
    help: "Rows, columns or events that are not where they seem to be",
    looks: &[],
};
