//! `spelling`: one name written in two ways.

use super::Check;

pub(crate) static CHECK: Check =
    Check { name: "spelling", help: "One name written in two ways", looks: &[] };
