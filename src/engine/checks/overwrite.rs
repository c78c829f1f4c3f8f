//! `overwrite`: an output that would replace other work.

use super::Check;

pub(crate) static CHECK: Check =
    Check { name: "overwrite", help: "An output that would replace other work", looks: &[] };
