//! A formula as it would be if each missing mark that leaves it without a value counted as 0.

use super::expr::{Expr, Formula, Gathering, How, Operand, Program, Reducer, Reduction};
use super::signature::Takes;
use crate::value::{Number, Scalar};

/// Derived columns are written out in place, up to this many in all.
const MOST_EXPANSIONS: usize = 4096;

pub(crate) struct ZeroFilled {
    pub(crate) formula: Formula,
    /// The cells, and the values of a competitor's rows, that it reads as 0 if they are missing.
    pub(crate) marks: Vec<Formula>,
}

impl ZeroFilled {
    pub(crate) fn new(formula: &Formula, program: &Program) -> Self {
        let mut filler = Filler { program, marks: Vec::new(), expansions: 0 };
        let mut filled = formula.clone();
        filler.fill(&mut filled.expr);
        let marks =
            filler.marks.into_iter().map(|expr| Formula { expr, text: String::new(), ..*formula });
        Self { formula: filled, marks: marks.collect() }
    }
}

struct Filler<'p> {
    program: &'p Program,
    marks: Vec<Expr>,
    expansions: usize,
}

impl Filler<'_> {
    fn fill(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Column(_) => self.mark(expr),
            Expr::Held(slot) if is_a_competitors_mark(&self.program.gatherings[*slot]) => {
                self.mark(expr)
            }
            Expr::Derived(at) if self.expansions < MOST_EXPANSIONS => {
                self.expansions += 1;
                *expr = self.program.derived[*at].expr.clone();
                self.fill(expr);
            }
            Expr::Settle(part) | Expr::Negate(part) => self.fill(part),
            Expr::Arithmetic(first, steps) => {
                self.fill(first);
                steps.iter_mut().for_each(|step| self.fill(&mut step.1));
            }
            Expr::Calculate(calculation, arguments) => {
                let amounts = calculation.takes.iter().zip(arguments);
                amounts.filter(|pair| *pair.0 == Takes::Amount).for_each(|pair| self.fill(pair.1));
            }
            Expr::If(cases, otherwise) => {
                for [condition, value] in cases {
                    self.fill_condition(condition);
                    self.fill(value);
                }
                self.fill(otherwise);
            }
            Expr::Coalesce(values) => {
                values.last_mut().into_iter().for_each(|last| self.fill(last))
            }
            Expr::Aggregate(aggregate) => self.fill_operands(&mut aggregate.operands),
            _ => {}
        }
    }

    fn fill_condition(&mut self, condition: &mut Expr) {
        match condition {
            Expr::Compare(comparison, sides) if comparison.is_ordering() => {
                sides.iter_mut().for_each(|side| self.fill(side))
            }
            Expr::Not(term) => self.fill_condition(term),
            Expr::Logic(_, terms) => terms.iter_mut().for_each(|term| self.fill_condition(term)),
            _ => {}
        }
    }

    fn fill_operands(&mut self, operands: &mut [Operand]) {
        for operand in operands {
            match operand {
                Operand::Value(value, None) => self.fill(value),
                Operand::Value(_, Some(_)) => {}
                Operand::Pick { among, .. } => self.fill_operands(among),
            }
        }
    }

    fn mark(&mut self, expr: &mut Expr) {
        let is_known = self.marks.iter().any(|known| match (known, &*expr) {
            (Expr::Column(a), Expr::Column(b)) | (Expr::Held(a), Expr::Held(b)) => a == b,
            _ => false,
        });
        if !is_known {
            self.marks.push(expr.clone());
        }
        let zero = Expr::Constant(Scalar::number(Number::whole(0)));
        *expr = Expr::Coalesce(vec![expr.clone(), zero]);
    }
}

fn is_a_competitors_mark(gathering: &Gathering) -> bool {
    gathering.per.is_none()
        && matches!(
            gathering.how,
            How::Steady(_) | How::Reduce(Reduction { function: Reducer::Summary(_), .. })
        )
}
