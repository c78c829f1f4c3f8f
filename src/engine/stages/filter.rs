//! `--where`: leaves rows out before anything else is worked out for them.

use crate::Error;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::RowStage;
use crate::formula::Formula;

pub(crate) struct Filter<'r>(pub(crate) &'r Formula);

impl RowStage for Filter<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let truths = scanner.values.columns.truths(&self.0.expr);
        for (row, absence) in scanner.classifier.lacking(truths.as_deref()) {
            scanner.counters.undecided.add(absence, 1);
            scanner.classifier.set(row, RowStatus::LeftOut);
        }
        scanner.classifier.by_truth(truths.as_deref(), [RowStatus::LeftOut, RowStatus::Plain]);
    }

    fn judge<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        _: usize,
    ) -> Result<Option<RowStatus>, Error> {
        let holds = scanner.values.row.condition(self.0)?;
        if let Err(absence) = holds {
            scanner.counters.undecided.add(absence, 1);
        }
        Ok((holds != Ok(true)).then_some(RowStatus::LeftOut))
    }
}
