//! `--require`: refuses the first row or competitor for which a condition is false.

use crate::Error;
use crate::base::message::{Message, message, option};
use crate::base::text::{excerpt, one_line};
use crate::engine::binding::rules::{BoundRules, Requirement};
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::RowStage;
use crate::formula::{Evaluator, Expr, Target, as_typed};
use crate::value::Style;

/// A refusal shows up to this many of the values that the condition reads.
const MOST_SHOWN: usize = 12;

pub(crate) struct Require<'r>(pub(crate) &'r Requirement);

impl RowStage for Require<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let truths = scanner.values.columns.truths(&self.0.condition.expr);
        scanner.classifier.by_truth(truths.as_deref(), [RowStatus::Open, RowStatus::Plain]);
    }

    fn judge<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        row: usize,
    ) -> Result<Option<RowStatus>, Error> {
        match scanner.values.row.condition(&self.0.condition)? {
            Ok(false) => Err(self.0.refusal(scanner.rules, &mut scanner.values, row)),
            _ => Ok(None),
        }
    }
}

impl Requirement {
    #[cold]
    pub(in crate::engine) fn refusal(
        &self,
        rules: &BoundRules,
        values: &mut Evaluator<'_>,
        row: usize,
    ) -> Error {
        let condition = one_line(&self.condition.text);
        let is_of_competitors = rules.program.is_of_the_ranked(&self.condition);
        let mut parts = rules.program.own_parts(&self.condition.expr);
        // The columns after `per` say which group's value it is.
        for part in parts.clone() {
            if let Expr::Held(slot) = *part {
                let per = rules.program.gatherings[slot].per.iter().flatten();
                parts.extend(per.map(|column| &column.expr));
            }
        }
        let is_read = |target: Target| {
            parts.iter().any(|part| match (part, target) {
                (Expr::Column(read), Target::Input(at))
                | (Expr::Derived(read), Target::Derived(at)) => *read == at,
                _ => false,
            }) || match (is_of_competitors, target) {
                (true, _) => rules.each.iter().any(|each| each.1 == target),
                (false, Target::Input(at)) => rules.inputs_of(&rules.event).contains(&at),
                (false, Target::Derived(_)) => false,
            }
        };
        let shown = |(name, target): &(String, Target)| {
            let value = values.value(*target, row).ok()?.shown(Style::PLAIN);
            let value =
                if value.trim().is_empty() { "empty".into() } else { excerpt(value.trim()) };
            Some(format!("{} is {value}", as_typed(name.trim())))
        };
        let read = rules.named.iter().filter(|column| is_read(column.1));
        let cells: Vec<String> = read.filter_map(shown).take(MOST_SHOWN).collect();
        let cause: Message = match self.message.as_deref() {
            Some(message) => message.into(),
            None => message![option("require"), format!(" {condition} is not met")],
        };
        let cells = (!cells.is_empty()).then(|| format!(" ({})", cells.join(", ")));
        Error::data(values.frame.batch.origin(row).line, message![cause, cells])
    }
}
