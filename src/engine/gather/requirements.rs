//! `--require` with `--each`, where a condition on each row needs values from other rows.

use super::passes::{Through, World};
use crate::Error;
use crate::engine::binding::rules::{BoundRules, Requirement};

pub(in crate::engine) fn of_rows(rules: &BoundRules) -> impl Iterator<Item = &Requirement> {
    rules.requirements.iter().filter(|Requirement { condition, .. }| {
        condition.gathers && !rules.program.is_of_the_ranked(condition)
    })
}

impl World<'_> {
    pub(in crate::engine) fn require_of_rows(&self) -> Result<(), Error> {
        let rules = self.rules;
        let late = rules.filters.iter().filter(|filter| filter.gathers);
        let filters: Vec<_> = late.map(|filter| (filter.clone(), true)).collect();
        of_rows(rules).try_for_each(|requirement| {
            self.pass(
                Through { filters: &filters, ..Through::all(requirement.condition.level) },
                &[&requirement.condition],
                |values, formulas, members| {
                    let truths = values.columns.truths(&formulas[0].expr);
                    for row in members.each_row() {
                        let holds = match truths.as_ref().and_then(|truths| truths.reading(row)) {
                            Some(reading) => reading.map(|truth| !truth.amount.is_zero()),
                            None => values.declined(row).condition(formulas[0])?,
                        };
                        if holds == Ok(false) {
                            return Err(requirement.refusal(rules, values, row));
                        }
                    }
                    Ok(())
                },
                Ok,
            )
        })
    }
}
