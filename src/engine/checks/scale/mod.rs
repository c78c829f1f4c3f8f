//! `scale`: numbers or times of one column that are on different scales.

mod spellings;
mod times;

use super::{Check, Look};

pub(crate) static CHECK: Check = Check {
    name: "scale",
    help: "Numbers or times of one column that are on different scales",
    looks: &[Look::Rows(times::stage), Look::Formats(spellings::look)],
};
