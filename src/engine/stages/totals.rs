//! `--total`: sums the columns that need no ranks, and in the end finishes all sums.

use crate::Error;
use crate::engine::aggregate::sums::Sums;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RankedStage, RowStage, in_turn};
use crate::engine::standings::ranking::Ranking;
use crate::formula::{Formula, Needs};

pub(crate) struct Totals<'r>(pub(crate) &'r [Formula]);

impl RowStage for Totals<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let ranked = scanner.classifier.rows(RowStatus::is_ranked);
        let sums = Sums::of(self.0, Needs::Row, &mut scanner.values, ranked)?;
        in_turn(move |collector, _| collector.findings.sums.absorb(sums, self.0))
    }
}

pub(crate) struct FinishTotals;

impl RankedStage for FinishTotals {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let findings = &mut ranking.findings;
        findings.totals = std::mem::take(&mut findings.sums)
            .totals(&ranking.rules.totals, &mut findings.notes)?;
        Ok(())
    }
}
