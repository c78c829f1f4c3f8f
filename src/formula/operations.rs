//! Every operation in a formula, with the conditions under which it is reached.

use super::expr::{Connective, Expr};

/// A condition, and whether it must be true or false.
pub(crate) type Guard<'p> = (&'p Expr, bool);

impl Expr {
    /// Shows `visit` each node, with the node above it and the guards that lead to it after these. It does
    /// not go into derived columns or gathered values.
    pub(crate) fn each_operation<'p>(
        &'p self,
        parent: Option<&'p Self>,
        guards: &mut Vec<Guard<'p>>,
        visit: &mut impl FnMut(&'p Self, Option<&'p Self>, &[Guard<'p>]),
    ) {
        visit(self, parent, guards);
        let outer = guards.len();
        match self {
            Self::If(cases, otherwise) => {
                for [condition, value] in cases {
                    condition.each_operation(Some(self), guards, visit);
                    guards.push((condition, true));
                    value.each_operation(Some(self), guards, visit);
                    guards.pop();
                    guards.push((condition, false));
                }
                otherwise.each_operation(Some(self), guards, visit);
            }
            Self::Logic(connective, terms) => {
                for term in terms {
                    term.each_operation(Some(self), guards, visit);
                    guards.push((term, *connective == Connective::And));
                }
            }
            _ => self
                .parts()
                .into_iter()
                .for_each(|part| part.each_operation(Some(self), guards, visit)),
        }
        guards.truncate(outer);
    }
}
