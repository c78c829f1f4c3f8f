//! Refuses a word of `--value` that no cell has, if it is a slip for a missing mark of the sheet.

use std::collections::BTreeMap;

use crate::Error;
use crate::base::message::{message, option, quote};
use crate::base::text::excerpt;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::Sighted;
use crate::engine::checks::table::SPELLING;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::table::{is_missing_word, status_in};

struct MissingWords<'r> {
    rules: &'r BoundRules,
    columns: Vec<usize>,
    /// The first cell with each word, by its column and the word in lower case.
    found: SoFar<BTreeMap<(usize, String), Sighted>>,
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let is_valued = |&column: &usize| {
        rules.scored_columns[column]
            && rules.program.read_columns[column]
            && rules.reader.has_word_values(column)
    };
    let columns: Vec<usize> = (0..rules.scored_columns.len()).filter(is_valued).collect();
    (!columns.is_empty())
        .then(|| Box::new(MissingWords { rules, columns, found: SoFar::default() }) as _)
}

/// Both are in lower case. `DNS` is a word of its own, and so no slip for `DNF`.
fn is_a_slip(word: &str, cell: &str) -> bool {
    let [word, cell] =
        [word, cell].map(|text| text.replace(|letter: char| !letter.is_alphanumeric(), ""));
    let is_near = word.len() >= 3
        && cell.len() >= 3
        && strsim::osa_distance(&word, &cell) <= 1 + cell.len() / 6;
    let is_shortened =
        word.len() >= 3 && cell.len() >= 3 && (cell.starts_with(&word) || word.starts_with(&cell));
    !word.is_empty() && word == cell
        || (is_near || is_shortened) && !is_missing_word(&word) && status_in(&word).is_none()
}

impl RowStage for MissingWords<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, mut found) = (scanner.batch, BTreeMap::new());
        for &column in &self.columns {
            let vector = scanner.values.columns.column(column);
            let in_doubt =
                vector.map_or_else(|| (0..batch.len()).collect(), |it| it.rows_in_doubt());
            for row in in_doubt.into_iter().filter(|&row| scanner.status(row) != RowStatus::LeftOut)
            {
                let text = batch.text(row, column);
                if is_missing_word(text.trim())
                    && matches!(self.rules.reader.read(Some(column), &text), Ok(Err(_)))
                {
                    found
                        .entry((column, text.trim().to_lowercase()))
                        .or_insert_with(|| Sighted::at(batch, row, column));
                }
            }
        }
        in_turn(move |_, start| {
            for (word, cell) in found {
                self.found.get().entry(word).or_insert_with(|| cell.placed(start));
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        let reader = &self.rules.reader;
        for ((column, lowered), cell) in self.found.get().iter() {
            if let Some(word) =
                reader.unmatched_words(*column).find(|word| is_a_slip(word, lowered))
            {
                let opening =
                    message![reader.column_named(*column), " has ", quote(&cell.text), ", but "];
                let slip =
                    format!(" names {}, which no cell has: correct that word", excerpt(word));
                return Err(SPELLING.refusal(cell.line, message![opening, option("value"), slip]));
            }
        }
        Ok(())
    }
}
