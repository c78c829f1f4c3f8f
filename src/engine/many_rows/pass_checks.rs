//! What the checks add to every pass over the rows.

use crate::engine::blame::blame;
use crate::engine::checks::spelling;
use crate::engine::gather::PassChecks;

pub(super) const PASS_CHECKS: PassChecks = PassChecks {
    same_groups: spelling::same_groups,
    has_lookalikes: |rules, names| spelling::Names::of(names).has_lookalikes(rules),
    blame,
};
