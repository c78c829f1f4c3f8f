//! `hidden`: hidden rows and columns of a workbook.
//!
//! Whoever hid a column did not mean to publish it. A hidden row may be someone who withdrew, or
//! only a filter that was left on.

use super::{Check, InputFile, Look};
use crate::Error;
use crate::base::message::{Message, message, option};
use crate::base::note::Note;
use crate::base::text::excerpt;
use crate::engine::classifier::RowStatus;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage};

pub(crate) static CHECK: Check = Check {
    name: "hidden",
    help: "Hidden rows and columns of a workbook",
    looks: &[Look::Input(in_joined_file), Look::Rows(HiddenRows::stage)],
};

/// Tells of the hidden columns that the standings leave out.
pub(in crate::engine) fn columns_note(names: &[&str]) -> Option<Note> {
    let names: Vec<&str> = names.iter().copied().filter(|name| !name.trim().is_empty()).collect();
    let (first, others) = names.split_first()?;
    let opening = match others.len() {
        0 => format!("the hidden column {} is", excerpt(first)),
        more => format!("the hidden column {} and {more} more are", excerpt(first)),
    };
    let text = message![opening, " printed only if named in ", option("select")];
    Some(CHECK.note(text.in_column(first)))
}

fn refusal(line: u64, row_of: &str) -> Error {
    let cause =
        format!("this row{row_of} is hidden or filtered out in the workbook, and holds data");
    let advice: Message = message![": to leave hidden rows out, use ", option("skip-hidden")];
    CHECK.refusal(line, message![cause, advice])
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
