//! `--per`: finds each row's group.

use std::sync::{PoisonError, RwLock};

use crate::Error;
use crate::engine::checks::spelling::{Meetings, Names};
use crate::engine::classifier::RowStatus;
use crate::engine::collector::{Collector, NEW_GROUP};
use crate::engine::groups::{GroupNames, PART_END};
use crate::engine::key_table::Merger;
use crate::engine::key_table::push_name;
use crate::engine::keys::KeyColumn;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::SoFar;
use crate::engine::stage::{Commit, RowStage, in_turn};

/// The groups so far. The threads that scan look them up, and the commits add to them.
pub(crate) struct Grouping<'r> {
    rules: &'r BoundRules,
    names: RwLock<GroupNames>,
    /// The line of each group's first row.
    lines: SoFar<Vec<u64>>,
}

impl<'r> Grouping<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        Self { rules, names: RwLock::default(), lines: SoFar::default() }
    }
}

/// Moves the kept rows into the groups that theirs were found to be.
fn regroup(collector: &mut Collector, merger: &Merger) {
    for chunk in &mut collector.store.chunks {
        let section = |row| {
            let section = chunk.keys[0].numerators.get(row);
            2 * i64::from(merger.numbers[section as usize / 2]) + section % 2
        };
        chunk.keys[0] = KeyColumn::common(&Vec::from_iter((0..chunk.len()).map(section)), 1);
    }
    let (findings, mut names) = (&mut collector.findings, GroupNames::default());
    merger.firsts.iter().for_each(|&first| _ = names.number(findings.group_names.name(first)));
    let mut places = vec![None; if findings.top_places.is_empty() { 0 } else { names.len() }];
    for (own, &number) in findings.top_places.iter().zip(&merger.numbers) {
        places[number as usize] = places[number as usize].or(*own);
    }
    (collector.group_count, findings.top_places) = (names.len(), places);
    (findings.group_names, findings.has_respelled_groups) = (names, true);
}

impl RowStage for Grouping<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let known = self.names.read().unwrap_or_else(PoisonError::into_inner);
        let (mut new, mut name) = (GroupNames::default(), Vec::new());
        let mut new_lines = Vec::new();
        scanner.groups = vec![0; scanner.batch.len()];
        for row in scanner.classifier.rows(|status| status != RowStatus::LeftOut) {
            name.clear();
            for &(_, column) in &scanner.rules.per {
                push_name(
                    &mut name,
                    scanner.values.value(column, row)?,
                    scanner.rules.places(column),
                );
                name.push(PART_END);
            }
            scanner.groups[row] =
                known.find(&name).unwrap_or_else(|| NEW_GROUP | new.number(&name));
            new_lines.extend((new.len() > new_lines.len()).then(|| scanner.batch.offset(row).line));
        }
        if new.len() == 0 {
            return Ok(None);
        }
        in_turn(move |collector, start| {
            let mut names = self.names.write().unwrap_or_else(PoisonError::into_inner);
            collector.new_groups =
                (0..new.len() as u32).map(|it| names.number(new.name(it))).collect();
            let mut lines = self.lines.get();
            for (&group, line) in collector.new_groups.iter().zip(new_lines) {
                if group as usize == lines.len() {
                    lines.push(start.line + line);
                }
            }
            collector.group_count = names.len();
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let (groups, lines) =
            (self.names.into_inner().unwrap_or_else(PoisonError::into_inner), self.lines.get());
        let name = |group| &groups.name(group)[..groups.name(group).len() - 1];
        let (names, columns) =
            (Names { count: groups.len(), name: &name }, Vec::from_iter(&self.rules.per_formulas));
        let merger = names.merge(
            self.rules,
            (&columns, false),
            || Ok(Meetings::default()),
            |group| lines[group as usize],
        )?;
        let note = merger.as_ref().map(|merger| names.note(merger));
        collector
            .findings
            .notes
            .extend(note.filter(|note| !collector.findings.notes.contains(note)));
        collector.findings.group_names = groups;
        merger.iter().for_each(|merger| regroup(collector, merger));
        Ok(())
    }
}
