//! `count(condition)`: counts each group's ranked rows that meet it.

use crate::Error;
use crate::engine::order::sorted_rows::Selection;
use crate::engine::scan::stage::RankedStage;
use crate::engine::standings::ranking::{RankedPage, Ranking};

/// The condition's place in the program. It may use the counts of earlier ones.
pub(crate) struct CountCondition(pub(crate) usize);

impl RankedStage for CountCondition {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let mut counts = vec![0; ranking.sorted.groups.len()];
        let add = |groups: Vec<u32>| {
            groups.into_iter().for_each(|group| counts[group as usize] += 1);
            Ok::<_, Error>(())
        };
        ranking.each_page(Selection::All, |page| groups_meeting(page, self.0), add)?;
        let conditions = ranking.rules.program.conditions.len();
        for (own, count) in ranking.counts.chunks_mut(conditions).zip(counts) {
            own[self.0] = count;
        }
        Ok(())
    }
}

/// The group of each ranked row that meets a condition of `count`.
fn groups_meeting(page: &mut RankedPage<'_>, at: usize) -> Result<Vec<u32>, Error> {
    let condition = &page.values.frame.program.conditions[at];
    let (vector, mut groups) = (page.values.columns.truths(&condition.expr), Vec::new());
    for (row, ranked) in page.rows.iter().enumerate().filter(|(_, ranked)| ranked.tie.is_some()) {
        let holds = match vector.as_ref().and_then(|vector| vector.reading(row)) {
            Some(reading) => reading.is_ok_and(|truth| !truth.amount.is_zero()),
            None => page.values.declined(row).condition(condition)? == Ok(true),
        };
        groups.extend(holds.then_some(ranked.group));
    }
    Ok(groups)
}
