//! `unmatched`: a joined score that reaches no competitor.

use super::Check;

pub(crate) static CHECK: Check =
    Check { name: "unmatched", help: "A joined score that reaches no competitor", looks: &[] };
