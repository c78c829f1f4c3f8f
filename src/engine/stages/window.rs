//! Tries the derived columns that need the order, so that no fault is left for the time of writing,
//! and sums those that `--total` names.

use crate::Error;
use crate::engine::aggregate::counters::Counters;
use crate::engine::aggregate::sums::Sums;
use crate::engine::order::sorted_rows::Selection;
use crate::engine::scan::stage::RankedStage;
use crate::engine::standings::ranking::{RankedPage, Ranking};
use crate::formula::{Needs, declines};

pub(crate) struct Window;

impl RankedStage for Window {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let totals = &ranking.rules.totals;
        let needs_all = totals.iter().any(|total| total.needs == Needs::Order);
        let selection = if needs_all { Selection::All } else { Selection::Listed };
        let (mut counters, mut sums) = (Counters::default(), Sums::default());
        ranking.each_page(selection, try_page, |found| {
            counters.absorb(found.0);
            sums.absorb(found.1, totals)
        })?;
        ranking.findings.counters.absorb(counters);
        ranking.findings.sums.absorb(sums, totals)
    }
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
