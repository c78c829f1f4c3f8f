//! `--per`: finds each row's group.

use std::sync::{PoisonError, RwLock};

use crate::Error;
use crate::engine::classifier::RowStatus;
use crate::engine::collector::{Collector, NEW_GROUP};
use crate::engine::groups::{GroupNames, PART_END};
use crate::engine::key_table::push_name;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, in_turn};

/// The groups so far. The threads that scan look them up, and the commits add to them.
#[derive(Default)]
pub(crate) struct Grouping(RwLock<GroupNames>);

impl RowStage for Grouping {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (mut new, mut name) = (GroupNames::default(), Vec::new());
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
        }
        if new.len() == 0 {
            return Ok(None);
        }
        in_turn(move |collector, _| {
            let mut names = self.0.write().unwrap_or_else(PoisonError::into_inner);
            collector.new_groups =
                (0..new.len() as u32).map(|it| names.number(new.name(it))).collect();
            collector.group_count = names.len();
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        collector.findings.group_names =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(())
    }
}
