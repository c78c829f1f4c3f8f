//! `scale`: numbers or times of one column that are on different scales.

mod spellings;
mod times;

use super::Look;
use super::survey::{Survey, as_stage, over_table};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::SCALE;
use times::clusters::Clusters;
use times::gaps::Gaps;

pub(super) const LOOKS: &[Look] = &[
    Look::Rows(|rules| as_stage(Gaps::new(rules))),
    Look::Gathered(|world| over_table(Gaps::new(world.rules), world)),
    Look::Rows(|rules| as_stage(Clusters::new(rules))),
    Look::Gathered(|world| over_table(Clusters::new(world.rules), world)),
    Look::Rows(spellings::stage),
    Look::Formats(spellings::look),
];

/// Whether the check has to go through the rows again once the competitors' values are known.
pub(super) fn needs_table(rules: &BoundRules) -> bool {
    rules.checks(&SCALE)
        && (Gaps::new(rules).is_some_and(|gaps| gaps.waits())
            || Clusters::new(rules).is_some_and(|clusters| clusters.waits()))
}
