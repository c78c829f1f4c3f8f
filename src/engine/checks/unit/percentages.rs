//! A percentage used as a fraction. `10%` is the number 10, so `1 - penalty` is -9.

use crate::Error;
use crate::base::message::{Message, message, quote};
use crate::base::text::one_line;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::value_at;
use crate::engine::checks::suspects::{
    Operation, is_checked, operations, passed_on, reached, terms,
};
use crate::engine::checks::table::UNIT;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::{Expr, How, Reducer, Reduction, as_typed};
use crate::value::{Combine, Kind, Number, Operator, Value};

/// A constant that makes a value this many times smaller, or more, is taken to convert it.
const CONVERTING: i64 = 50;

fn misused(text: &str, formula: &str) -> Message {
    let number = text.trim_end_matches(['%', ' ']);
    message![
        quote(text),
        format!(" is the number {number}, but {} uses it as a fraction: ", one_line(formula))
    ]
}

pub(super) fn of_the_rules(rules: &BoundRules) -> Result<(), Error> {
    rules.program.misused_percentage.as_ref().map_or(Ok(()), |found| {
        let advice = "divide it by 100, or write it as a fraction, such as 0.3 for 30%";
        Err(Error::rules(UNIT.explain(misused(&found.text, &found.formula).then(advice))))
    })
}

fn as_number(expr: &Expr) -> Option<&Number> {
    match expr {
        Expr::Constant(scalar) if scalar.kind == Kind::Number => Some(&scalar.amount),
        _ => None,
    }
}

/// The factors of a product or a quotient that vary, unless it may convert a percentage.
fn varying_factors(expr: &Expr) -> Vec<&Expr> {
    let Expr::Arithmetic(first, steps) = expr else { return Vec::new() };
    let steps = steps.iter().map(|(operator, operand)| (*operator, operand));
    let mut factors = Vec::new();
    for (operator, operand) in [(Operator::Multiply, &**first)].into_iter().chain(steps) {
        match (operator, as_number(operand)) {
            (Operator::Multiply, None) => factors.push(operand),
            (Operator::Multiply, Some(factor)) if factor.abs() > Number::ratio(1, CONVERTING) => {}
            (Operator::Divide, Some(divisor)) if divisor.abs() < Number::whole(CONVERTING) => {}
            _ => return Vec::new(),
        }
    }
    factors
}

/// The columns whose scale the expression has. Among `other_factors`, each factor's counts.
fn columns_of(rules: &BoundRules, expr: &Expr, other_factors: bool) -> Vec<usize> {
    let parts = reached(expr, |part| {
        let factors =
            Some(varying_factors(part)).filter(|factors| other_factors || factors.len() == 1);
        let added = match part {
            Expr::Arithmetic(_, steps) if steps.iter().all(|step| step.0 == Operator::Add) => {
                terms(part)
            }
            _ => Vec::new(),
        };
        [passed_on(rules, part), factors.unwrap_or_default(), added].concat()
    });
    parts
        .into_iter()
        .filter_map(|part| if let Expr::Column(column) = *part { Some(column) } else { None })
        .collect()
}

/// Whether the operation's result is multiplied by, as `bonus + 1` then is a factor and no mark.
fn is_a_factor(rules: &BoundRules, operation: &Operation<'_>) -> bool {
    let is_multiplied = |how: &How| {
        matches!(how, How::Reduce(Reduction { function: Reducer::Summary(summary), value, .. })
            if summary.combine == Combine::Product && std::ptr::eq(&value.expr, operation.expr))
    };
    match operation.parent {
        Some(Expr::Arithmetic(_, steps)) => {
            matches!(steps[0].0, Operator::Multiply | Operator::Divide)
                && operation.parent.is_some_and(|parent| {
                    parent.parts().iter().filter(|part| as_number(part).is_none()).count() > 1
                })
        }
        Some(Expr::Aggregate(aggregate)) => aggregate.combine() == Combine::Product,
        _ => rules.program.gatherings.iter().any(|gathering| is_multiplied(&gathering.how)),
    }
}

/// The columns that a sum uses as fractions: `1 - penalty`, `(bonus + 1) * mark` and `mark - mark * penalty`.
fn fractions_in_sum(rules: &BoundRules, operation: &Operation<'_>) -> Vec<usize> {
    let terms = terms(operation.expr);
    let is_one = |term: &&Expr| as_number(term) == Some(&Number::whole(1));
    if terms.first().is_some_and(is_one)
        || terms.iter().any(is_one) && is_a_factor(rules, operation)
    {
        return terms.iter().flat_map(|term| columns_of(rules, term, true)).collect();
    }
    let is_a_term =
        |factor: &&Expr| terms.iter().any(|term| format!("{term:?}") == format!("{factor:?}"));
    let shares = terms
        .iter()
        .map(|term| varying_factors(term))
        .filter(|factors| factors.iter().any(is_a_term));
    let rates = shares.flatten().filter(|factor| !is_a_term(factor));
    rates.flat_map(|rate| columns_of(rules, rate, false)).collect()
}

/// Those that are compared with a number between 0 and 1, unless that is written as a percentage too.
fn fractions_in_comparison(rules: &BoundRules, expr: &Expr) -> Vec<usize> {
    let Expr::Compare(_, sides) = expr else { return Vec::new() };
    let is_a_fraction = |side: &Expr| {
        as_number(rules.program.unnamed(side)).is_some_and(|number| {
            let is_given = rules
                .program
                .given_values
                .iter()
                .any(|given| given.is_a_percentage && given.value.amount == *number);
            Number::whole(0) < *number && *number < Number::whole(1) && !is_given
        })
    };
    match &**sides {
        [value, bound] | [bound, value] if is_a_fraction(bound) => columns_of(rules, value, false),
        _ => Vec::new(),
    }
}

/// What a column's percentages have shown so far.
#[derive(Default)]
struct Percentages {
    /// The line and the text of the first that is not 0.
    first: Option<(u64, String)>,
    /// Whether one is over 0% and at most 1%, so that a bound of 0.5 may well be 0.5%.
    has_small: bool,
}

struct UsedAsFraction<'r> {
    column: usize,
    formula: &'r str,
    is_compared: bool,
    decides: bool,
    seen: SoFar<Percentages>,
}

struct Fractions<'r> {
    rules: &'r BoundRules,
    uses: Vec<UsedAsFraction<'r>>,
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let mut uses = Vec::new();
    for operation in operations(rules) {
        let (formula, decides) = (&operation.formula.text[..], operation.decides);
        let found = [
            (fractions_in_sum(rules, &operation), false),
            (fractions_in_comparison(rules, operation.expr), true),
        ];
        for (columns, is_compared) in found {
            let used = |column| UsedAsFraction {
                column,
                formula,
                is_compared,
                decides,
                seen: SoFar::default(),
            };
            uses.extend(columns.into_iter().map(used));
        }
    }
    (!uses.is_empty()).then(|| Box::new(Fractions { rules, uses }) as Box<dyn RowStage>)
}

impl UsedAsFraction<'_> {
    fn percentages(&self, scanner: &mut BatchScanner<'_>) -> Percentages {
        let mut found = Percentages::default();
        for row in 0..scanner.batch.len() {
            if let Value::Cell(_, text) = scanner.batch.cell(row, self.column)
                && text.trim_end().ends_with('%')
                && is_checked(scanner, row, self.decides)
                && let Some(value) =
                    value_at(scanner, row, self.column).filter(|value| !value.amount.is_zero())
            {
                found
                    .first
                    .get_or_insert_with(|| (scanner.batch.offset(row).line, text.trim().into()));
                found.has_small |= value.amount.abs() <= Number::whole(1);
            }
        }
        found
    }
}

impl RowStage for Fractions<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let found: Vec<Percentages> =
            self.uses.iter().map(|used| used.percentages(scanner)).collect();
        in_turn(move |_, start| {
            for (used, found) in self.uses.iter().zip(found) {
                let mut seen = used.seen.get();
                let first = found.first.map(|(line, text)| (start.line + line, text));
                seen.first = seen.first.take().or(first);
                seen.has_small |= found.has_small;
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        for used in &self.uses {
            let Percentages { first, has_small } = std::mem::take(&mut *used.seen.get());
            if let Some((line, text)) = first.filter(|_| !(used.is_compared && has_small)) {
                let name = as_typed(self.rules.reader.schema.names[used.column].trim());
                let column = self.rules.reader.column_named(used.column);
                let cause = message![
                    column,
                    ": ",
                    misused(&text, used.formula),
                    format!("write {name} / 100 there")
                ];
                return Err(UNIT.refusal(line, cause));
            }
        }
        Ok(())
    }
}
