//! Operations in the rules that some values make wrong, and trying them on every row that reaches them.

use crate::Error;
use crate::base::message::Message;
use crate::base::text::one_line;
use crate::engine::binding::rules::BoundRules;
use crate::engine::gather::{Rows, Through, World};
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage};
use crate::formula::{Evaluator, Expr, Formula, Guard, How, Level, Needs, Reducer, Reduction};
use crate::value::{Combine, Kind, Operator, Scalar, has_declined};

use super::Check;

/// A node of some formula of the rules.
pub(super) struct Operation<'r> {
    pub(super) expr: &'r Expr,
    pub(super) parent: Option<&'r Expr>,
    pub(super) formula: &'r Formula,
    guards: Vec<Guard<'r>>,
    /// Whether it is part of `--where` or `--unranked`, and so counts in the rows that those take out.
    pub(super) decides: bool,
}

/// Those of every formula that bears on the standings.
pub(super) fn operations(rules: &BoundRules) -> Vec<Operation<'_>> {
    let (program, mut all) = (&rules.program, Vec::new());
    let conditions = || rules.filters.iter().chain(&rules.unranked);
    let deciding = program.sources(conditions().map(|condition| &condition.expr));
    let keys = rules.by.iter().map(|key| &key.formula);
    let plain = program.derived.iter().chain(keys).chain(&rules.side_formulas).chain(conditions());
    let mut formulas: Vec<(&Formula, Vec<Guard<'_>>)> =
        plain.map(|formula| (formula, Vec::new())).collect();
    for gathering in &program.gatherings {
        for formula in gathering.formulas() {
            let others =
                gathering.filters.iter().filter(|filter| !std::ptr::eq(&filter.0, formula));
            formulas
                .push((formula, others.map(|(filter, holds)| (&filter.expr, *holds)).collect()));
        }
    }
    for (formula, mut guards) in
        formulas.into_iter().filter(|(formula, _)| formula.needs == Needs::Row)
    {
        let decides = deciding.iter().any(|part| std::ptr::eq(*part, &formula.expr));
        if decides {
            // A row that another filter leaves out is not checked.
            let is_apart = |filter: &&Formula| {
                !filter.gathers
                    && !program
                        .sources([&filter.expr])
                        .iter()
                        .any(|part| std::ptr::eq(*part, &formula.expr))
            };
            guards.extend(rules.filters.iter().filter(is_apart).map(|filter| (&filter.expr, true)));
        }
        formula.expr.each_operation(None, &mut guards, &mut |expr, parent, guards| {
            all.push(Operation { expr, parent, formula, guards: guards.to_vec(), decides });
        });
    }
    all
}

/// The terms of a sum or a difference, or of `sum(a, b)`.
pub(super) fn terms(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Arithmetic(first, steps)
            if matches!(steps[0].0, Operator::Add | Operator::Subtract) =>
        {
            [&**first].into_iter().chain(steps.iter().map(|step| &step.1)).collect()
        }
        Expr::Aggregate(aggregate) if aggregate.combine() == Combine::Sum => aggregate.values(),
        _ => Vec::new(),
    }
}

/// The expressions whose values this one passes on in their own unit.
pub(super) fn passed_on<'r>(rules: &'r BoundRules, expr: &'r Expr) -> Vec<&'r Expr> {
    match expr {
        Expr::Derived(at) => vec![&rules.program.derived[*at].expr],
        Expr::Settle(_) | Expr::Coalesce(_) | Expr::Opponent(_) | Expr::Negate(_) => expr.parts(),
        Expr::If(cases, otherwise) => {
            cases.iter().map(|[_, value]| value).chain([&**otherwise]).collect()
        }
        Expr::Aggregate(aggregate) => aggregate.values(),
        Expr::Calculate(calculation, arguments) if calculation.is_a_rounding() => {
            vec![&arguments[0]]
        }
        Expr::Held(slot) => match &rules.program.gatherings[*slot].how {
            How::Steady(value)
            | How::Copy(value)
            | How::Reduce(Reduction {
                function: Reducer::Summary(_) | Reducer::Nth, value, ..
            }) => {
                vec![&value.expr]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// The expression, and all that `step` leads to from it. A derived column is gone into once.
pub(super) fn reached<'r>(
    expr: &'r Expr,
    step: impl Fn(&'r Expr) -> Vec<&'r Expr>,
) -> Vec<&'r Expr> {
    let (mut found, mut at) = (vec![expr], 0);
    while let Some(&next) = found.get(at) {
        for part in step(next) {
            if !found.iter().any(|known| std::ptr::eq(*known, part)) {
                found.push(part);
            }
        }
        at += 1;
    }
    found
}

/// The name of a column, of the input or derived.
pub(super) fn name_of<'r>(rules: &'r BoundRules, expr: &Expr) -> Option<&'r str> {
    match *expr {
        Expr::Column(column) => Some(rules.reader.schema.names[column].trim()),
        Expr::Derived(at) => rules.program.derived_names.get(at).map(String::as_str),
        _ => None,
    }
}

/// A part of an operation, as a formula of its own. Messages show the whole formula.
pub(super) fn operand(rules: &BoundRules, operation: &Operation<'_>, expr: Expr) -> Formula {
    let is_gathered = |part: &&Expr| match part {
        Expr::Held(slot) => {
            !matches!(&rules.program.gatherings[*slot].how, How::Copy(value) if !value.gathers)
        }
        _ => false,
    };
    let gathers = rules.program.own_parts(&expr).iter().any(is_gathered);
    Formula { expr, gathers, ..operation.formula.clone() }
}

/// Whether a formula has a value for each row or for each competitor. Rows are gone only if no key needs it.
pub(super) fn level_of(world: &World<'_>, formula: &Formula) -> Option<Level> {
    if world.rules.program.has_competitors && formula.level < Level::Row {
        return Some(Level::Competitor);
    }
    matches!(world.tables.rows, Rows::Kept(_)).then_some(Level::Row)
}

/// Says what is wrong with an operation on these two values, if anything is.
type Test = Box<dyn Fn(&Scalar, &Scalar) -> Option<Message> + Sync>;

/// An operation that is wrong for some values of two of its operands.
pub(super) struct Suspect {
    /// The two operands, and then the conditions of the guards.
    formulas: Vec<Formula>,
    /// What each guard must be.
    wanted: Vec<bool>,
    decides: bool,
    /// Whether two plain numbers may fail the test.
    tests_numbers: bool,
    test: Test,
}

impl Suspect {
    pub(super) fn new(
        rules: &BoundRules,
        operation: &Operation<'_>,
        operands: [Expr; 2],
        tests_numbers: bool,
        test: impl Fn(&Scalar, &Scalar) -> Option<Message> + Sync + 'static,
    ) -> Self {
        let formula = |expr| operand(rules, operation, expr);
        let guards = operation.guards.iter().map(|guard| guard.0.clone());
        Self {
            formulas: operands.into_iter().chain(guards).map(formula).collect(),
            wanted: operation.guards.iter().map(|guard| guard.1).collect(),
            decides: operation.decides,
            tests_numbers,
            test: Box::new(test),
        }
    }

    fn gathers(&self) -> bool {
        self.formulas.iter().any(|formula| formula.gathers)
    }

    /// The first of the `rows` that fails the test. A fault of another sort is left to the formula itself.
    fn refuse_first<'a>(
        &self,
        check: &Check,
        values: &mut Evaluator<'a>,
        formulas: &[&'a Formula],
        rows: impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let vectors = [0, 1].map(|at| values.columns.vector(&formulas[at].expr));
        let are_numbers = vectors.iter().all(|vector| {
            vector.as_ref().is_some_and(|vector| {
                vector.kind == Kind::Number && !has_declined(&vector.known_states())
            })
        });
        if are_numbers && !self.tests_numbers {
            return Ok(());
        }
        for row in rows {
            let [left, right] = [0, 1].map(|at| {
                match vectors[at].as_ref().and_then(|vector| vector.reading(row)) {
                    Some(reading) => reading.ok(),
                    None => values.row.at(row).scalar(formulas[at]).ok()?.ok(),
                }
            });
            let Some(fault) = left.zip(right).and_then(|(left, right)| (self.test)(&left, &right))
            else {
                continue;
            };
            let mut guards = formulas[2..].iter().zip(&self.wanted);
            if guards.all(|(guard, &wanted)| {
                values.row.at(row).condition(guard).is_ok_and(|holds| holds == Ok(wanted))
            }) {
                let place = Message::from(format!("in {}, ", one_line(&formulas[0].text)));
                return Err(check.refusal(values.frame.batch.origin(row).line, place.then(fault)));
            }
        }
        Ok(())
    }
}

/// Whether a check looks at the row. Every row of the batch must have its status.
pub(super) fn is_checked(scanner: &BatchScanner<'_>, row: usize, decides: bool) -> bool {
    decides || !matches!(scanner.status(row), RowStatus::LeftOut | RowStatus::Unranked)
}

/// Tries the suspects that need only their own row.
pub(super) struct TrySuspects {
    check: &'static Check,
    suspects: Vec<Suspect>,
}

impl TrySuspects {
    pub(super) fn stage<'r>(
        check: &'static Check,
        mut suspects: Vec<Suspect>,
    ) -> Option<Box<dyn RowStage + 'r>> {
        suspects.retain(|suspect| !suspect.gathers());
        (!suspects.is_empty()).then(|| Box::new(Self { check, suspects }) as Box<dyn RowStage>)
    }
}

impl RowStage for TrySuspects {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        for suspect in &self.suspects {
            let rows = Vec::from_iter(
                (0..scanner.batch.len()).filter(|&row| is_checked(scanner, row, suspect.decides)),
            );
            let formulas = Vec::from_iter(&suspect.formulas);
            suspect.refuse_first(self.check, &mut scanner.values, &formulas, rows.into_iter())?;
        }
        Ok(None)
    }
}

/// Tries those that need values from other rows.
pub(super) fn try_gathered(
    check: &Check,
    suspects: &[Suspect],
    world: &World<'_>,
) -> Result<(), Error> {
    let rules = world.rules;
    for suspect in suspects.iter().filter(|suspect| suspect.gathers()) {
        let Some(over) = level_of(world, &suspect.formulas[0]) else { continue };
        let late = rules
            .filters
            .iter()
            .filter(|filter| filter.gathers)
            .map(|filter| (filter.clone(), true));
        let unranked = rules.unranked.iter().map(|condition| (condition.clone(), false));
        let filters: Vec<_> = late.chain(unranked).filter(|_| !suspect.decides).collect();
        world.pass(
            Through { over, filters: &filters, only: &[] },
            &Vec::from_iter(&suspect.formulas),
            |values, formulas, members| {
                suspect.refuse_first(check, values, formulas, members.each_row())
            },
            Ok,
        )?;
    }
    Ok(())
}
