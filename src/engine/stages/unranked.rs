//! `--unranked`: rows that are listed, and get no place.

use crate::Error;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::RowStage;
use crate::formula::Formula;
use crate::value::DECLINED;

pub(crate) struct Unranked<'r>(pub(crate) &'r Formula);

impl RowStage for Unranked<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let truths = scanner.values.columns.truths(&self.0.expr);
        scanner.classifier.open_from(truths.as_ref().map(|it| &it.states[..]), DECLINED);
        let Some(truths) = truths else { return };
        let picked = scanner.classifier.rows(|status| status == RowStatus::Plain);
        let picked = Vec::from_iter(picked.filter(|&row| matches!(truths.lane(row), Ok((1, _)))));
        scanner.unrank(&picked);
    }

    fn judge<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        _: usize,
    ) -> Result<Option<RowStatus>, Error> {
        Ok((scanner.values.row.condition(self.0)? == Ok(true)).then_some(RowStatus::Unranked))
    }
}
