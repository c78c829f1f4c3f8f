//! `--let`: tries every derived column of every row once, so that no fault is left for the time of
//! writing.

use crate::Error;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::RowStage;
use crate::formula::Needs;
use crate::value::DECLINED;

pub(crate) struct Derive;

impl RowStage for Derive {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        scanner
            .values
            .doubt_derived(Needs::Row, |states| scanner.classifier.open_from(states, DECLINED));
    }

    fn judge<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        _: usize,
    ) -> Result<Option<RowStatus>, Error> {
        scanner.values.check_derived(Needs::Row).map(|()| None)
    }
}
