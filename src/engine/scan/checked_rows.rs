//! Which cells a check on spellings looks at. A row that `--where` leaves out or `--unranked` picks
//! is the user's own, so only the cells that such a condition compares are checked there.

use super::scanner::BatchScanner;
use crate::engine::binding::rules::BoundRules;
use crate::formula::{Evaluator, Expr, Formula, How};

pub(crate) struct CheckedRows {
    /// By input column: whether a condition compares its values.
    decides: Vec<bool>,
}

impl CheckedRows {
    pub(crate) fn new(rules: &BoundRules) -> Self {
        let conditions = rules.filters.iter().chain(&rules.unranked);
        let parts = rules.program.sources(conditions.map(|condition| &condition.expr));
        let comparisons = parts.into_iter().filter(|part| matches!(part, Expr::Compare(..)));
        let mut decides = vec![false; rules.program.read_columns.len()];
        for part in rules.program.sources(comparisons) {
            if let Expr::Column(column) = *part {
                decides[column] = true;
            }
        }
        Self { decides }
    }

    /// Every row of the batch must have its status.
    pub(crate) fn has(&self, scanner: &BatchScanner<'_>, row: usize, column: usize) -> bool {
        self.decides[column] || scanner.status(row).is_ranked() && !is_of_an_unranked(scanner, row)
    }
}

/// With `--each`, rows are checked before any competitor is unranked, so the row itself is asked.
fn is_of_an_unranked(scanner: &BatchScanner<'_>, row: usize) -> bool {
    let picks = |condition| {
        let mut values = Evaluator::new(scanner.values.frame, scanner.kernel);
        values.row.at(row).condition(condition).is_ok_and(|holds| holds == Ok(true))
    };
    unranked_by_row(scanner.rules).is_some_and(picks)
}

fn unranked_by_row(rules: &BoundRules) -> Option<&Formula> {
    let mut condition = rules.unranked.as_ref().filter(|_| rules.program.has_competitors)?;
    if let Expr::Held(slot) = condition.expr
        && let How::Steady(of_a_row) = &rules.program.gatherings[slot].how
    {
        condition = of_a_row;
    }
    (!condition.gathers).then_some(condition)
}
