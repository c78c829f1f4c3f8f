//! Warns of a key that is a negative duration, as after a finish past midnight.

use std::collections::BTreeMap;

use super::{Check, Look};
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::note::Note;
use crate::base::text::{counted, one_line};
use crate::engine::classifier::RowStatus;
use crate::engine::collector::Collector;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::formula::Expr;
use crate::value::{Kind, Style, Value};

pub(crate) static CHECK: Check = Check {
    name: "negative-time",
    help: "A finish before its start",
    looks: &[Look::Keys(|rules| Some(Box::new(NegativeTimes::new(rules))))],
};

pub(crate) struct NegativeTimes<'r> {
    rules: &'r BoundRules,
    /// By key.
    found: SoFar<BTreeMap<usize, Found>>,
}

struct Found {
    first_line: u64,
    shown: String,
    rows: usize,
}

impl<'r> NegativeTimes<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        Self { rules, found: SoFar::default() }
    }
}

fn negative_rows(scanner: &BatchScanner<'_>, key: usize) -> Vec<usize> {
    let is_negative = |value: &Value<'_>| matches!(value, Value::Scalar(it) if it.kind == Kind::Duration && it.amount.is_negative());
    let mut rows: Vec<usize> =
        scanner.judged().filter(|it| is_negative(&it.1[key])).map(|it| it.0).collect();
    if let Some(vector) = scanner.key_vectors[key].as_deref().filter(|it| it.kind == Kind::Duration)
    {
        let negative = (0..scanner.batch.len())
            .filter(|&row| vector.amount(row).is_ok_and(|it| it.is_negative()));
        rows.extend(negative.filter(|&row| scanner.status(row) == RowStatus::Plain));
    }
    rows
}

impl RowStage for NegativeTimes<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut found = Vec::new();
        for (at, key) in self.rules.by.iter().enumerate() {
            // `-time` is meant to be negative.
            let is_negated =
                matches!(self.rules.program.unnamed(&key.formula.expr), Expr::Negate(_));
            let rows = if is_negated { Vec::new() } else { negative_rows(scanner, at) };
            if let Some(&row) = rows.iter().min() {
                let (first_line, shown) =
                    (scanner.batch.offset(row).line, scanner.key(at, row)?.shown(Style::PLAIN));
                found.push((at, Found { first_line, shown, rows: rows.len() }));
            }
        }
        if found.is_empty() {
            return Ok(None);
        }
        in_turn(move |_, start| {
            for (key, found) in found {
                let (rows, first_line) = (found.rows, start.line + found.first_line);
                self.found
                    .get()
                    .entry(key)
                    .or_insert(Found { first_line, rows: 0, ..found })
                    .rows += rows;
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        for (&key, Found { first_line, shown, rows }) in self.found.get().iter() {
            let key = one_line(&self.rules.by[key].formula.text);
            let others =
                (*rows > 1).then(|| format!(", and in {}", counted(rows - 1, "other row")));
            let warning = message![
                format!("the key {key} is a negative time on "),
                line(*first_line),
                " (",
                quote(shown),
                ")",
                others,
                ": add \"24:00:00\" to a finish after midnight, or if it is meant, divide the key by \"0:01\" to rank by seconds"
            ];
            collector.findings.notes.push(Note::warning(warning));
        }
        Ok(())
    }
}
