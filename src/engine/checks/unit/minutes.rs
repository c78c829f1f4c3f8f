//! A number whose name says minutes, added to a time, beside which it counts as seconds.

use crate::base::message::{message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::suspects::{Suspect, name_of, operations, passed_on, reached, terms};
use crate::formula::{Expr, is_named_like_a_time, is_named_like_minutes};
use crate::value::{Kind, Number, Operator, Scalar, Style};

/// The factors of a product that keeps their unit, as one with 60 or `"1:00"` does not.
fn factors(expr: &Expr) -> Vec<&Expr> {
    let converts = |factor: &&Expr| matches!(factor, Expr::Constant(scalar) if scalar.kind != Kind::Number || scalar.amount >= Number::whole(60));
    match expr {
        Expr::Arithmetic(_, steps)
            if steps.iter().all(|step| step.0 == Operator::Multiply)
                && !expr.parts().iter().any(converts) =>
        {
            expr.parts()
        }
        _ => Vec::new(),
    }
}

/// The names of the columns and parameters whose unit the term has.
fn names<'r>(rules: &'r BoundRules, term: &'r Expr) -> Vec<&'r str> {
    let name = |part: &Expr| match part {
        Expr::Constant(constant) => {
            let mut given = rules.program.given_values.iter();
            given
                .find(|given| given.value == *constant && !given.name.starts_with('"'))
                .map(|given| given.name.as_str())
        }
        _ => name_of(rules, part),
    };
    let parts = reached(term, |part| [passed_on(rules, part), factors(part)].concat());
    parts.into_iter().filter_map(name).collect()
}

pub(super) fn suspects(rules: &BoundRules) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for operation in operations(rules) {
        let terms = terms(operation.expr);
        let names: Vec<_> = terms.iter().map(|term| names(rules, term)).collect();
        let minutes = |at: usize| names[at].iter().find(|name| is_named_like_minutes(name));
        for (at, name) in (0..terms.len()).filter_map(|at| Some((at, minutes(at)?))) {
            for other in (0..terms.len()).filter(|&other| other != at) {
                let is_a_time = minutes(other).is_none()
                    && names[other].iter().any(|name| is_named_like_a_time(name));
                let (name, is_bare) = (name.to_string(), names[other].is_empty());
                let test = move |own: &Scalar, other: &Scalar| {
                    let [own_text, other_text] =
                        [own, other].map(|value| move || quote(value.shown(Style::PLAIN)));
                    match (own.kind, other.kind) {
                        (Kind::Number, Kind::Duration | Kind::Number) if own.amount.is_zero() => {
                            None
                        }
                        (Kind::Number, Kind::Duration) => Some(message![
                            format!("{name} is "),
                            own_text(),
                            ", which counts as seconds beside the time ",
                            other_text(),
                            format!(": for minutes, write {name} * \"1:00\"")
                        ]),
                        (Kind::Number, Kind::Number) if is_a_time => Some(message![
                            format!("{name} is "),
                            own_text(),
                            " minutes, and the time ",
                            other_text(),
                            format!(" may be in seconds: if it is, write {name} * 60")
                        ]),
                        (Kind::Duration, Kind::Number) if is_bare && !other.amount.is_zero() => {
                            Some(message![
                                format!("{name} is the time "),
                                own_text(),
                                ", beside which ",
                                other_text(),
                                " counts as seconds: for minutes, multiply that by \"1:00\""
                            ])
                        }
                        _ => None,
                    }
                };
                let operands = [at, other].map(|at| terms[at].clone());
                suspects.push(Suspect::new(rules, &operation, operands, is_a_time, test));
            }
        }
    }
    suspects
}
