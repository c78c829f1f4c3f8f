//! Which cells a check on spellings looks at. A row that `--where` leaves out or `--unranked` picks
//! is the user's own, so only the cells that such a condition compares are checked there.

use super::rules::BoundRules;
use super::scanner::BatchScanner;
use crate::formula::Expr;

pub(super) struct CheckedRows {
    /// By input column: whether a condition compares its values.
    decides: Vec<bool>,
}

impl CheckedRows {
    pub(super) fn new(rules: &BoundRules) -> Self {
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
    pub(super) fn has(&self, scanner: &BatchScanner<'_>, row: usize, column: usize) -> bool {
        self.decides[column] || scanner.status(row).is_ranked()
    }
}
