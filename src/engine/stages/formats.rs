//! Reads every column that the rules use as numbers, and checks that its cells are spelled alike.

use crate::Error;
use crate::engine::binding::rules::BoundRules;
use crate::engine::scan::checked_rows::CheckedRows;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::table::{CellReader, FormatChecks, FormatExample};

pub(crate) struct Formats<'r> {
    rules: &'r BoundRules,
    reader: &'r CellReader,
    checked: CheckedRows,
    checks: SoFar<FormatChecks>,
}

impl<'r> Formats<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        Self {
            reader: &rules.reader,
            rules,
            checked: CheckedRows::new(rules),
            checks: SoFar::default(),
        }
    }

    /// The batch's first cell that counts and was read by the same guess as the example.
    fn counted_guess(
        &self,
        scanner: &BatchScanner<'_>,
        example: &FormatExample,
    ) -> Option<FormatExample> {
        let (guess, column) = (example.guess()?, example.column);
        // Each of several files has its own conventions, and was checked by itself.
        let is_one_file = !self.reader.schema.locale.as_ref()?.is_of_several_files();
        (is_one_file && self.rules.scored_columns[column]).then_some(())?;
        let rows = (0..scanner.batch.len()).filter(|&row| self.checked.has(scanner, row, column));
        let mut cells = rows.map(|row| {
            let (line, text) = (scanner.batch.offset(row).line, scanner.batch.text(row, column));
            FormatExample {
                column,
                forms: self.reader.forms_of(column, &text),
                line,
                text: text.into(),
            }
        });
        cells.find(|cell| cell.guess() == Some(guess))
    }
}

impl RowStage for Formats<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let read_columns = scanner.rules.program.read_columns.iter().enumerate();
        for (column, _) in read_columns.filter(|(_, is_read)| **is_read) {
            if scanner.values.columns.floats(column).is_none() {
                scanner.values.columns.column(column);
            }
        }
    }

    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut examples = scanner.values.columns.examples.clone();
        examples.sort_by_key(|example| example.line);
        let guesses: Vec<_> =
            examples.iter().filter_map(|example| self.counted_guess(scanner, example)).collect();
        in_turn(move |_, start| {
            let mut checks = self.checks.get();
            guesses.iter().for_each(|guess| checks.add_guess(guess, start.line));
            examples
                .into_iter()
                .try_for_each(|example| checks.admit(example, start.line, self.reader))
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let mut checks = self.checks.get();
        collector.findings.has_decimal_comma = checks.decimal_mark(self.reader) == b',';
        collector.findings.formats = std::mem::take(&mut *checks);
        crate::engine::checks::on_formats(&collector.findings.formats, self.reader, self.rules)
    }
}
