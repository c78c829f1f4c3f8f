//! `--per`: finds each row's group.

use crate::Error;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::spelling::{Meetings, Names};
use crate::engine::group::numberer::{Numberer, Pending};
use crate::engine::group::numbering::{Merger, by_row};
use crate::engine::group::row_keys::keys_of;
use crate::engine::group::small_keys::typed_keys;
use crate::engine::order::keys::KeyColumn;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;

use crate::value::{firsts, items_of};

/// The groups so far. The commits add to them, and the threads that scan look them up for their cutoffs.
pub(crate) struct Grouping<'r> {
    rules: &'r BoundRules,
    names: Numberer,
    /// The line of each group's first row.
    lines: SoFar<Vec<u64>>,
}

impl<'r> Grouping<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        Self { rules, names: Numberer::default(), lines: SoFar::default() }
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
    let findings = &mut collector.findings;
    let names = findings.group_names.only(&merger.firsts);
    for counts in [&mut findings.top_places, &mut findings.seats]
        .into_iter()
        .filter(|counts| !counts.is_empty())
    {
        let mut merged = vec![None; names.len()];
        for (own, &number) in counts.iter().zip(&merger.numbers) {
            merged[number as usize] = merged[number as usize].or(*own);
        }
        *counts = merged;
    }
    collector.group_count = names.len();
    (findings.group_names, findings.has_respelled_groups) = (names, true);
}

impl RowStage for Grouping<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, naming) = (scanner.batch, &self.rules.per_formulas);
        let (rows, count, lines) = (scanner.classifier.staying(), batch.len(), batch.row_lines());
        let small_keys =
            (!scanner.kernel.is_careful()).then(|| typed_keys(batch, naming.iter())).flatten();
        let small_keys =
            small_keys.map(|all| if rows.len() < count { items_of(&rows, &all) } else { all });
        let keys = match small_keys.as_deref().and_then(|keys| self.names.by_small_keys(keys)) {
            Some(groups) => Pending::known(groups),
            None => {
                let keys = Pending::new(keys_of(&mut scanner.values, naming, &rows)?, small_keys);
                if self.rules.top.is_some() {
                    self.names.look_up(keys)
                } else {
                    self.names.look_ahead(keys)
                }
            }
        };
        if self.rules.top.is_some() {
            scanner.groups = by_row(keys.numbers().into(), &rows, count);
        }
        in_turn(move |collector, start| {
            let ((numbers, groups), first_lines) =
                (self.names.commit(keys), &mut *self.lines.get());
            if groups > first_lines.len() {
                let firsts = firsts(&numbers, first_lines.len() as u32).into_iter();
                first_lines.extend(firsts.map(|at| start.line + lines.of(rows[at as usize])));
            }
            (collector.groups, collector.group_count) = (by_row(numbers, &rows, count), groups);
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let (groups, lines) = (self.names.take_names(), self.lines.get());
        let (names, columns) = (Names::of(&groups), Vec::from_iter(&self.rules.per_formulas));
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
