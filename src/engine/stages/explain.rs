//! `--explain`. The rows in the order are told of only when that is asked for, a page at a time.

use crate::Error;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::engine::explain::{explained_rows, why_left_out};
use crate::engine::order::sorted_rows::Selection;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RankedStage, RowStage, in_turn};
use crate::engine::standings::ranking::{RankedPage, Ranking};

/// Tells of the rows that `--where` leaves out, as they are not kept.
pub(crate) struct ExplainLeftOut;

impl RowStage for ExplainLeftOut {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut texts = Vec::new();
        for row in scanner.classifier.rows(|status| status == RowStatus::LeftOut) {
            let text = why_left_out(scanner.rules, &mut scanner.values, row);
            texts.extend(text.map(|text| (scanner.batch.offset(row).line, text)));
        }
        let files = scanner.rules.program.files.clone();
        in_turn(move |collector, start| {
            let placed =
                |(line, text): (u64, String)| [files.shown(start.line + line), text].concat();
            collector.findings.left_out.extend(texts.into_iter().map(placed));
            Ok(())
        })
    }
}

/// Tries the condition on every row in the order, and warns if it matches none.
pub(crate) struct FindExplained;

impl RankedStage for FindExplained {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        let mut matches = ranking.findings.left_out.len();
        let find = |page: &mut RankedPage<'_>| {
            page.ranking.rules.explain.as_ref().map(|it| explained_rows(page, it)).transpose()
        };
        ranking.each_page(Selection::All, find, |rows| {
            matches += rows.map_or(0, |it| it.len());
            Ok(())
        })?;
        if matches == 0 {
            ranking
                .findings
                .notes
                .push(Note::warning(message![option("explain"), " matches no row"]));
        }
        Ok(())
    }
}
