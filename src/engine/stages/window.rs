//! Tries the derived columns that need the order, so that no fault is left for the time of writing,
//! and sums those that `--total` names.

use crate::Error;
use crate::base::parallel;
use crate::engine::aggregate::counters::Counters;
use crate::engine::aggregate::sums::Sums;
use crate::engine::binding::output::Content;
use crate::engine::binding::settings::TieStyle;
use crate::engine::order::sorted_rows::Selection;
use crate::engine::scan::stage::RankedStage;
use crate::engine::standings::ranking::{RankedPage, Ranking, Scratch};
use crate::formula::{Needs, Target, declines};

pub(crate) struct Window;

impl RankedStage for Window {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let totals = &ranking.rules.totals;
        let needs_all = totals.iter().any(|total| total.needs == Needs::Order);
        let selection = if needs_all { Selection::All } else { Selection::Listed };
        let (mut counters, mut sums) = (Counters::default(), Sums::default());
        if !needs_all && is_sound_by_places(ranking) {
            return Ok(());
        }
        ranking.each_page(selection, try_page, |found| {
            counters.absorb(found.0);
            sums.absorb(found.1, totals)
        })?;
        ranking.findings.counters.absorb(counters);
        ranking.findings.sums.absorb(sums, totals)
    }
}

/// Whether all those columns depend only on the places, and can be worked out for each, which needs no cell.
fn is_sound_by_places(ranking: &Ranking) -> bool {
    let program = &ranking.rules.program;
    let mut late =
        (0..program.derived.len()).filter(|&at| program.derived[at].needs == Needs::Order);
    let (pages, columns) = (
        ranking.pages(Selection::Listed),
        late.clone().map(|at| Content::Column(Target::Derived(at))),
    );
    let is_sound = |page: usize| {
        let mut scratch = Scratch::default();
        ranking.select(Selection::Listed, pages.range(page), &mut scratch);
        if ranking.rules.ties != TieStyle::Ordinal {
            scratch.rows.dedup_by_key(|row| row.tie);
        }
        columns.clone().all(|column| ranking.known(column, scratch.rows.iter()).is_some())
    };
    late.all(|at| ranking.is_by_place(Target::Derived(at)))
        && !program.skip_needs.contains(&Needs::Order)
        && !parallel::map(pages.threads, 0..pages.len(), is_sound).contains(&false)
}

fn try_page(page: &mut RankedPage<'_>) -> Result<(Counters, Sums), Error> {
    let (values, mut counters) = (&mut page.values, Counters::default());
    let mut doubted = vec![false; page.rows.len()];
    values.doubt_derived(Needs::Order, |states| {
        doubted.iter_mut().enumerate().for_each(|(row, it)| *it |= declines(states, row));
    });
    counters.count_skips_in(values, Needs::Order, (0..doubted.len()).filter(|&row| !doubted[row]));
    for row in (0..doubted.len()).filter(|&row| doubted[row]) {
        values.declined(row);
        values.check_derived(Needs::Order)?;
        counters.count_row_skips(values, Needs::Order);
    }
    let ranked = (0..page.rows.len()).filter(|&row| page.rows[row].tie.is_some());
    Ok((counters, Sums::of(&page.ranking.rules.totals, Needs::Order, values, ranked)?))
}
