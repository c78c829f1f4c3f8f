//! `no-result`: a time or a place of 0 that would win.

use super::Check;

pub(crate) static CHECK: Check =
    Check { name: "no-result", help: "A time or a place of 0 that would win", looks: &[] };
