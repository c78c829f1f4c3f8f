//! A fraction compared with a percentage of the rules, as in `got / most >= "50%"`, which nobody reaches.

use crate::Error;
use crate::base::message::{message, quote};
use crate::base::text::one_line;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::suspects::{is_checked, level_of, operand, operations};
use crate::engine::checks::table::UNIT;
use crate::engine::gather::{Through, World};
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::{Evaluator, Expr, Formula};
use crate::value::{Kind, Number, Style};

/// A value that is compared with a percentage of over 1%.
struct Bounded {
    value: Formula,
    bound: Number,
    decides: bool,
    seen: SoFar<Sizes>,
}

#[derive(Clone, Default)]
struct Sizes {
    /// The line and the text of the first value between 0 and 1.
    fraction: Option<(u64, String)>,
    /// Whether some value is over 1, or comes from a percentage.
    has_percentages: bool,
}

impl Sizes {
    /// Lines are counted from the batch's first.
    fn of<'a>(
        values: &mut Evaluator<'a>,
        formula: &'a Formula,
        rows: impl Iterator<Item = usize>,
    ) -> Self {
        let (batch, vector) = (values.frame.batch, values.columns.vector(&formula.expr));
        let parts = values.frame.program.own_parts(&formula.expr);
        let mut sizes = Self::default();
        for row in rows {
            let reading = vector.as_ref().and_then(|vector| vector.reading(row));
            let Some(Ok(value)) = reading.or_else(|| values.row.at(row).scalar(formula).ok())
            else {
                continue;
            };
            let is_a_percentage = |part: &&Expr| matches!(part, Expr::Column(column) if batch.text(row, *column).trim_end().ends_with('%'));
            let size = value.amount.abs();
            if value.kind != Kind::Number
                || size > Number::whole(1)
                || parts.iter().any(is_a_percentage)
            {
                return Self { fraction: None, has_percentages: true };
            }
            if sizes.fraction.is_none() && !size.is_zero() && size < Number::whole(1) {
                sizes.fraction = Some((batch.offset(row).line, value.shown(Style::PLAIN)));
            }
        }
        sizes
    }
}

impl Bounded {
    fn admit(&self, sizes: Sizes, first_line: u64) {
        let mut seen = self.seen.get();
        let fraction = sizes.fraction.map(|(line, text)| (first_line + line, text));
        seen.fraction = seen.fraction.take().or(fraction);
        seen.has_percentages |= sizes.has_percentages;
    }

    fn conclude(&self) -> Result<(), Error> {
        let Sizes { fraction: Some((line, text)), has_percentages: false } =
            self.seen.get().clone()
        else {
            return Ok(());
        };
        let (formula, bound) = (one_line(&self.value.text), &self.bound);
        let cause = format!(
            " and the other values are at most 1, but {formula} compares them with {bound}%, which is the number {bound}"
        );
        Err(UNIT.refusal(
            line,
            message![
                quote(text),
                cause,
                ": multiply them by 100, or write the bound as a fraction"
            ],
        ))
    }
}

fn bounded(rules: &BoundRules, gathers: bool) -> Vec<Bounded> {
    let percentage = |side: &Expr| {
        let mut given = rules.program.given_values.iter().filter(|given| given.is_a_percentage);
        let given =
            given.find(|given| matches!(side, Expr::Constant(bound) if *bound == given.value))?;
        Some(given.value.amount.clone()).filter(|bound| *bound > Number::whole(1))
    };
    let mut all = Vec::new();
    for operation in operations(rules) {
        let Expr::Compare(_, sides) = operation.expr else { continue };
        for at in 0..2 {
            all.extend(percentage(&sides[at]).map(|bound| Bounded {
                value: operand(rules, &operation, sides[1 - at].clone()),
                bound,
                decides: operation.decides,
                seen: SoFar::default(),
            }));
        }
    }
    all.retain(|bounded| bounded.value.gathers == gathers);
    all
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let all = bounded(rules, false);
    (!all.is_empty()).then(|| Box::new(Bounds(all)) as Box<dyn RowStage>)
}

struct Bounds(Vec<Bounded>);

impl RowStage for Bounds {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut found = Vec::new();
        for bounded in &self.0 {
            let rows = Vec::from_iter(
                (0..scanner.batch.len()).filter(|&row| is_checked(scanner, row, bounded.decides)),
            );
            found.push(Sizes::of(&mut scanner.values, &bounded.value, rows.into_iter()));
        }
        in_turn(move |_, start| {
            self.0.iter().zip(found).for_each(|(bounded, sizes)| bounded.admit(sizes, start.line));
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        self.0.iter().try_for_each(Bounded::conclude)
    }
}

pub(super) fn of_gathered(world: &mut World<'_>) -> Result<(), Error> {
    for bounded in bounded(world.rules, true) {
        let Some(over) = level_of(world, &bounded.value) else { continue };
        world.pass(
            Through::all(over),
            &[&bounded.value],
            |values, formulas, members| {
                let sizes = Sizes::of(values, formulas[0], members.each_row());
                Ok((sizes, values.frame.batch.start.line))
            },
            |(sizes, first_line)| {
                bounded.admit(sizes, first_line);
                Ok(())
            },
        )?;
        bounded.conclude()?;
    }
    Ok(())
}
