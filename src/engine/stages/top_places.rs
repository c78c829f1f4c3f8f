//! `--top FORMULA`: each group's own number of places, on which all its rows must agree.

use foldhash::HashMap;

use crate::Error;
use crate::base::message::{self, message, option, quote};
use crate::engine::order::sorted_rows::GroupRange;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RankedStage, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::{Collector, Findings};
use crate::engine::standings::ranking::Ranking;
use crate::formula::Formula;
use crate::value::NO_GROUP;
use crate::value::{DECLINED, Style, Value};

pub(crate) struct TopPlaces<'r> {
    formula: &'r Formula,
    /// By group: the line that first gave its places.
    lines: SoFar<Vec<u64>>,
}

impl<'r> TopPlaces<'r> {
    pub(crate) fn new(formula: &'r Formula) -> Self {
        Self { formula, lines: SoFar::default() }
    }

    fn admit(
        &self,
        collector: &mut Collector,
        row: usize,
        places: usize,
        line: u64,
    ) -> Result<(), Error> {
        let (group, mut lines) = (collector.group(row) as usize, self.lines.get());
        collector.findings.top_places.resize(collector.group_count, None);
        lines.resize(collector.group_count, 0);
        match &mut collector.findings.top_places[group] {
            unknown @ None => (*unknown, lines[group]) = (Some(places), line),
            Some(known) if *known == places => {}
            Some(known) => {
                let clash = message![
                    format!(" is {places} here and {known} on "),
                    message::line(lines[group])
                ];
                let message = message![option("top"), clash, ", but needs one value in each group"];
                return Err(Error::data(line, message));
            }
        }
        Ok(())
    }
}

impl RowStage for TopPlaces<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let vector = scanner.values.columns.vector(&self.formula.expr);
        scanner
            .classifier
            .open_from(vector.as_ref().map(|it| it.known_states()).as_deref(), DECLINED);
    }

    fn judge<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        _: usize,
    ) -> Result<Option<RowStatus>, Error> {
        scanner.values.row.value(self.formula).map(|_| None)
    }

    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let vector = scanner.values.columns.vector(&self.formula.expr);
        let (mut latest, mut changes) = (HashMap::default(), Vec::new());
        for row in scanner.classifier.rows(|status| status != RowStatus::LeftOut) {
            let Value::Scalar(value) = scanner.values.scalar(self.formula, &vector, row)? else {
                continue;
            };
            let places = value.as_count().ok_or_else(|| {
                let found = message![
                    format!(" {} is ", self.formula.text),
                    quote(value.shown(Style::PLAIN))
                ];
                let message =
                    message![option("top"), found, ", which is not a whole number of places"];
                Error::data(scanner.batch.origin(row).line, message)
            })?;
            let group = scanner.group(row);
            if group == NO_GROUP || latest.insert(group, places) != Some(places) {
                changes.push((row, places, scanner.batch.offset(row).line));
            }
        }
        in_turn(move |collector, start| {
            changes.into_iter().try_for_each(|(row, places, line)| {
                self.admit(collector, row, places, start.line + line)
            })
        })
    }
}

/// Fails if a group has ranked rows, and none of its rows says how many places it has.
pub(crate) struct RequireTopPlaces<'r>(pub(crate) &'r Formula);

impl RankedStage for RequireTopPlaces<'_> {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let Findings { top_places, .. } = &ranking.findings;
        let lacks_places = |(group, range): (usize, &GroupRange)| {
            range.ranked > 0 && top_places.get(group).is_none_or(Option::is_none)
        };
        let Some(group) = ranking.sorted.groups.iter().enumerate().position(lacks_places) else {
            return Ok(());
        };
        let whose = (!ranking.rules.per.is_empty())
            .then(|| format!(" of the group {}", ranking.findings.group_shown(group as u32)));
        Err(Error::data(
            None,
            message![option("top"), format!(" {} is missing in every row", self.0.text), whose],
        ))
    }
}
