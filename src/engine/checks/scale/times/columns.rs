//! Which columns may hold times.

use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::results::{ResultColumn, Role};
use crate::formula::Evaluator;

/// The columns that go into the ranks and may hold times.
pub(super) fn time_columns(rules: &BoundRules) -> Vec<ResultColumn<'_>> {
    let mut columns = ResultColumn::all(rules);
    // Waiting keeps the whole table, which a mere sum of points is not worth.
    columns.retain(|column| {
        !matches!(column.role, Role::Place | Role::Adjustment)
            && (is_likely_a_time(column) || !column.guards.need_competitors(rules))
    });
    columns
}

fn is_likely_a_time(column: &ResultColumn<'_>) -> bool {
    column.role == Role::Time || column.lowest_wins()
}

pub(super) fn may_have_times(column: &ResultColumn<'_>, values: &mut Evaluator<'_>) -> bool {
    is_likely_a_time(column) || column.may_have_durations(values)
}
