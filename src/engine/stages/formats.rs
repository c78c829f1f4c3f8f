//! Reads every column that the rules use as numbers, and checks that its cells are spelled alike.

use crate::Error;
use crate::engine::collector::Collector;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::table::{CellReader, FormatChecks};

pub(crate) struct Formats<'r> {
    rules: &'r BoundRules,
    reader: &'r CellReader,
    checks: SoFar<FormatChecks>,
}

impl<'r> Formats<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        Self { reader: &rules.reader, rules, checks: SoFar::default() }
    }
}

impl RowStage for Formats<'_> {
    fn settle<'a>(&'a self, scanner: &mut BatchScanner<'a>) {
        let read_columns = scanner.rules.program.read_columns.iter().enumerate();
        for (column, _) in read_columns.filter(|(_, is_read)| **is_read) {
            scanner.values.columns.column(column);
        }
    }

    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let mut examples = std::mem::take(&mut scanner.values.columns.examples);
        examples.sort_by_key(|example| example.line);
        in_turn(move |_, start| {
            let mut checks = self.checks.get();
            examples
                .into_iter()
                .try_for_each(|example| checks.admit(example, start.line, self.reader))
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let mut checks = self.checks.get();
        collector.findings.has_decimal_comma = checks.decimal_mark(self.reader) == b',';
        collector.findings.notes.extend(checks.warnings(self.reader));
        collector.findings.formats = std::mem::take(&mut *checks);
        crate::engine::checks::on_formats(&collector.findings.formats, self.reader, self.rules)
    }
}
