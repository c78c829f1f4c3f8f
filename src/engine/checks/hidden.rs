//! `hidden`: hidden rows and columns of a workbook.
//!
//! A hidden row may be someone who withdrew, or only a filter that was left on. Hidden columns are
//! dealt with in `output/hidden_columns.rs`.

use super::{InputFile, Look};
use crate::Error;
use crate::base::message::{Message, message, option};
use crate::base::note::Note;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::HIDDEN;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage};

pub(super) const LOOKS: &[Look] = &[Look::Input(in_joined_file), Look::Rows(HiddenRows::stage)];

fn refusal(line: u64, row_of: &str) -> Error {
    let cause =
        format!("this row{row_of} is hidden or filtered out in the workbook, and holds data");
    let advice: Message = message![": to leave hidden rows out, use ", option("skip-hidden")];
    HIDDEN.refusal(line, message![cause, advice])
}

fn in_joined_file(input: &InputFile<'_>, _: &BoundRules) -> Result<Vec<Note>, Error> {
    match input.schema.workbook.hidden_lines.first() {
        Some(&line) if input.is_joined => Err(refusal(line, " of the joined sheet")),
        _ => Ok(Vec::new()),
    }
}

/// It has the lines of the hidden rows.
struct HiddenRows<'r>(&'r [u64]);

impl HiddenRows<'_> {
    fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
        let lines = &rules.reader.schema.workbook.hidden_lines;
        (!lines.is_empty()).then(|| Box::new(HiddenRows(lines)) as _)
    }
}

impl RowStage for HiddenRows<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        for row in 0..scanner.batch.len() {
            let line = scanner.batch.origin(row).line;
            let is_dealt_with = match (scanner.status(row), &scanner.rules.unranked) {
                _ if self.0.binary_search(&line).is_err() => continue,
                (RowStatus::LeftOut, _) => true,
                // A row with no score is unranked too, and would be published.
                (RowStatus::Unranked, Some(unranked)) if !scanner.rules.program.has_competitors => {
                    scanner.values.row.at(row).condition(unranked)? == Ok(true)
                }
                _ => false,
            };
            if !is_dealt_with {
                return Err(refusal(line, ""));
            }
        }
        Ok(None)
    }
}
