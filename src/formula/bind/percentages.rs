//! Finding where the rules use a percentage of their own as a fraction. `30%` is the number 30, which
//! only the text shows.

use super::Binder;
use crate::formula::expr::MisusedPercentage;
use crate::formula::syntax::{Node, Syntax};
use crate::value::{Number, Operator};

/// Those of a product, or else the term itself.
fn factors(term: &Syntax) -> Vec<&Syntax> {
    match &term.node {
        Node::Arithmetic(_, steps) if steps.iter().all(|step| step.0 == Operator::Multiply) => {
            term.parts().into_iter().flat_map(factors).collect()
        }
        _ => vec![term],
    }
}

fn as_number(term: &Syntax) -> Option<&Number> {
    if let Node::Number(number) = &term.node { Some(number) } else { None }
}

impl Binder<'_> {
    /// The text of a parameter, or quoted text, if it is a percentage.
    fn percentage<'s>(&'s self, term: &'s Syntax) -> Option<&'s str> {
        let text = match &term.node {
            Node::Text(text) => text,
            Node::Name(name) => &self.parameters[self.names.parameter(name)?].0,
            _ => return None,
        };
        Some(text.trim()).filter(|text| text.ends_with('%'))
    }

    fn mentions_a_percentage(&self, term: &Syntax) -> bool {
        self.percentage(term).is_some()
            || term.parts().into_iter().any(|part| self.mentions_a_percentage(part))
    }

    /// The percentage that a term is a multiple of, unless a factor such as 0.01 converts it.
    fn percentage_among<'s>(&'s self, factors: &[&'s Syntax]) -> Option<&'s str> {
        let converts =
            |factor: &&Syntax| as_number(factor).is_some_and(|number| *number < Number::whole(1));
        (!factors.iter().any(converts)).then_some(())?;
        factors.iter().find_map(|factor| self.percentage(factor))
    }

    /// Notes `1 - w` and `a + w * b` among the `terms` of a sum.
    pub(super) fn note_percentage_in_sum(&mut self, written: &str, terms: &[&Syntax]) {
        let has_one = terms.iter().any(|term| as_number(term) == Some(&Number::whole(1)));
        let is_unweighted =
            |term: &&Syntax| as_number(term).is_none() && !self.mentions_a_percentage(term);
        let has_unweighted = terms.iter().any(is_unweighted);
        let misused = terms.iter().find_map(|term| {
            let factors = factors(term);
            let is_a_weight =
                factors.iter().filter(|factor| as_number(factor).is_none()).count() > 1;
            self.percentage_among(&factors).filter(|_| has_one || is_a_weight && has_unweighted)
        });
        let misused =
            misused.map(|text| MisusedPercentage { text: text.into(), formula: written.into() });
        self.program.misused_percentage = self.program.misused_percentage.take().or(misused);
    }
}
