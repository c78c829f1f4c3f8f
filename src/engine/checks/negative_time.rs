//! `negative-time`: a finish before its start, as after midnight, wherever in a formula the subtraction is.
//!
//! A time may well be less than a personal best or a deadline. So what is taken away must be named like a
//! start, or the result like a time, or else both must be times of day that are over half a day apart.

use super::Look;
use super::suspects::{
    Operation, Suspect, TrySuspects, name_of, operations, passed_on, reached, terms, try_gathered,
};
use crate::base::message::{message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::NEGATIVE_TIME;
use crate::formula::{Expr, is_named_like_a_finish, is_named_like_a_start, is_named_like_a_time};
use crate::value::{Kind, Number, Operator, Scalar, Style};

pub(super) const LOOKS: &[Look] = &[
    Look::Rows(|rules| TrySuspects::stage(&NEGATIVE_TIME, suspects(rules))),
    Look::Gathered(|world| try_gathered(&NEGATIVE_TIME, &suspects(world.rules), world)),
];

const DAY: i64 = 24 * 60 * 60;

/// What the names of two operands say of their difference.
#[derive(Clone, Copy)]
struct Naming {
    takes_a_start: bool,
    /// Plain numbers are times only by their names: `finish - start` may be places gained.
    are_times: bool,
}

impl Naming {
    /// There is none if a negative result is to be expected, as of `start - finish`.
    fn of(
        rules: &BoundRules,
        operation: &Operation<'_>,
        left: &Expr,
        right: &Expr,
    ) -> Option<Self> {
        let [left, right] = [left, right].map(|operand| {
            let parts = reached(operand, |part| passed_on(rules, part));
            Vec::from_iter(parts.into_iter().filter_map(|part| name_of(rules, part)))
        });
        let has = |names: &[&str], test: fn(&str) -> bool| names.iter().any(|name| test(name));
        let mut derived = rules.program.derived.iter().zip(&rules.program.derived_names);
        let gives_a_time = !has(&left, is_named_like_a_time)
            && derived.any(|(formula, name)| {
                std::ptr::eq(&formula.expr, operation.expr) && is_named_like_a_time(name)
            });
        let are_initials = matches!((&left[..], &right[..]), (["f" | "e"], ["s"]));
        let is_a_start =
            |names| has(names, is_named_like_a_start) && !has(names, is_named_like_a_finish);
        (!is_a_start(&left)).then(|| Self {
            takes_a_start: is_a_start(&right) || are_initials || gives_a_time,
            are_times: has(&left, is_named_like_a_time) && has(&right, is_named_like_a_time),
        })
    }

    fn is_before_the_start(self, finish: &Scalar, start: &Scalar) -> bool {
        if finish.amount >= start.amount {
            return false;
        }
        let is_a_time_of_day = |time: &Scalar| {
            time.kind == Kind::Duration
                && !time.amount.is_negative()
                && time.amount < Number::whole(DAY)
        };
        let are_plain = finish.kind == Kind::Number && start.kind == Kind::Number;
        match self.takes_a_start {
            true => finish.kind.with(start.kind).is_some() && (self.are_times || !are_plain),
            false => {
                is_a_time_of_day(finish)
                    && is_a_time_of_day(start)
                    && start.amount.distance(&finish.amount) > Number::whole(DAY / 2)
            }
        }
    }
}

fn is_constant(expr: &Expr, seconds: i64) -> bool {
    matches!(expr, Expr::Constant(scalar) if scalar.amount == Number::whole(seconds))
}

/// Whether the rules see to a negative result themselves: they add a day to it, or ask whether it is below 0.
fn is_seen_to(
    rules: &BoundRules,
    all: &[Operation<'_>],
    difference: &Expr,
    [left, right]: [&Expr; 2],
) -> bool {
    let program = &rules.program;
    let has_it =
        |expr: &Expr| program.own_parts(expr).iter().any(|part| std::ptr::eq(*part, difference));
    let has_a_day = |expr: &Expr| {
        reached(expr, |part| passed_on(rules, part)).iter().any(|part| is_constant(part, DAY))
    };
    let is_same = |a: &Expr, b: &Expr| {
        format!("{:?}", program.unnamed(a)) == format!("{:?}", program.unnamed(b))
    };
    all.iter().any(|operation| match operation.expr {
        Expr::Compare(_, sides) if !operation.decides => {
            let [a, b] = &**sides;
            [[a, b], [b, a]].into_iter().any(|[a, b]| {
                has_it(a) && is_constant(b, 0) || is_same(a, left) && is_same(b, right)
            })
        }
        Expr::Compare(_, sides) => has_it(&sides[0]) && is_constant(&sides[1], 0),
        sum => has_it(sum) && terms(sum).into_iter().any(has_a_day),
    })
}

fn suspects(rules: &BoundRules) -> Vec<Suspect> {
    let (all, mut suspects) = (operations(rules), Vec::new());
    for operation in &all {
        let Expr::Arithmetic(first, steps) = operation.expr else { continue };
        for (at, (_, right)) in
            steps.iter().enumerate().filter(|(_, step)| step.0 == Operator::Subtract)
        {
            let Some(naming) = Naming::of(rules, operation, first, right) else { continue };
            let is_a_cell = |operand| matches!(rules.program.unnamed(operand), Expr::Column(_));
            let may_be_of_the_day = at == 0
                && is_a_cell(first)
                && (is_a_cell(right)
                    || matches!(right, Expr::Constant(time) if time.kind == Kind::Duration));
            if !(naming.takes_a_start || may_be_of_the_day)
                || is_seen_to(rules, &all, operation.expr, [first, right])
            {
                continue;
            }
            let left = match &steps[..at] {
                [] => Expr::clone(first),
                earlier => Expr::Arithmetic(first.clone(), earlier.to_vec()),
            };
            let test = move |finish: &Scalar, start: &Scalar| {
                naming.is_before_the_start(finish, start).then(|| {
                    let advice = if finish.kind == Kind::Duration {
                        ": correct it, or if it is on the next day, add if(FINISH < START, \"24:00:00\", 0)"
                    } else {
                        ": correct it"
                    };
                    let [finish, start] = [finish, start].map(|time| quote(time.shown(Style::PLAIN)));
                    message!["the finish ", finish, " is before its start ", start, advice]
                })
            };
            suspects.push(Suspect::new(
                rules,
                operation,
                [left, right.clone()],
                naming.are_times,
                test,
            ));
        }
    }
    suspects
}
