//! Whether the standings give a key's values away. If they do not, nothing else that is published may.

use super::output::Content;
use super::rules::BoundRules;
use crate::formula::{Expr, Formula, How, Target};

/// Whether the key is a column of the standings, or is worked out from nothing but such columns.
pub(crate) fn is_published(key: &Formula, rules: &BoundRules) -> bool {
    let program = &rules.program;
    let is_a_column = |part: &Expr| {
        let shows = |content: Content| match (part, content) {
            (Expr::Column(at), Content::Column(Target::Input(shown)))
            | (Expr::Derived(at), Content::Column(Target::Derived(shown))) => *at == shown,
            (Expr::Column(at), _) => rules.steady_input(content) == Some(*at),
            (Expr::Held(slot), Content::Column(Target::Derived(shown))) => {
                matches!(program.derived[shown].expr, Expr::Held(own) if own == *slot)
            }
            _ => false,
        };
        rules.output.iter().any(|column| shows(column.1))
    };
    // All that goes into a column which is shown is out of the question.
    let parts = program.own_parts(&key.expr);
    let mut is_within_a_column = vec![false; parts.len()];
    for column in parts.iter().filter(|part| is_a_column(part)) {
        for inner in program.own_parts(column) {
            let place = parts.iter().position(|part| std::ptr::eq(*part, inner));
            place.into_iter().for_each(|place| is_within_a_column[place] = true);
        }
    }
    let is_held_back = |part: &Expr| match *part {
        Expr::Column(_) => true,
        // Without `--select`, a value from many rows is not shown only as it has no name.
        Expr::Held(slot) => {
            rules.has_selection || matches!(program.gatherings[slot].how, How::Steady(_))
        }
        _ => false,
    };
    parts.iter().zip(is_within_a_column).all(|(part, is_within)| is_within || !is_held_back(part))
}
