//! Warns of a ranked row that has DSQ, DNF or the like that no rule deals with.

use super::{Check, Look};
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::counted;
use crate::engine::collector::Collector;
use crate::engine::rules::BoundRules;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::summaries::comparison;
use crate::formula::Expr;
use crate::table::{Batch, is_for_statuses, is_status};
use crate::value::Value;

pub(crate) static CHECK: Check = Check {
    name: "status",
    help: "DSQ, DNF and the like in a column that no rule reads",
    looks: &[Look::Keys(|rules| Some(Box::new(Statuses::new(rules))))],
};

/// The remedy names up to this many spellings.
const MOST_WORDS: usize = 6;

pub(crate) struct Statuses<'r> {
    rules: &'r BoundRules,
    /// By column: whether it has no marks and goes into no key, so that a status in it could go unheeded.
    is_watched: Vec<bool>,
    /// The quoted texts of the filters. A row that has one of them is ranked on purpose.
    named: Vec<&'r str>,
    found: SoFar<Found>,
}

#[derive(Default)]
struct Found {
    rows: usize,
    /// The line, the column and the text of the first cell with each spelling.
    cells: Vec<(u64, usize, String)>,
}

impl Found {
    fn add(&mut self, line: u64, column: usize, text: &str) {
        let is_new = self.cells.iter().all(|it| (it.1, it.2.as_str()) != (column, text));
        if is_new && self.cells.len() < MOST_WORDS {
            self.cells.push((line, column, text.into()));
        }
    }
}

impl<'r> Statuses<'r> {
    pub(crate) fn new(rules: &'r BoundRules) -> Self {
        let is_a_mark = |at: usize| rules.program.read_columns[at] && rules.scored_columns[at];
        let mut is_watched: Vec<bool> = (0..rules.key_inputs.len())
            .map(|at| !(rules.key_inputs[at] || is_a_mark(at)))
            .collect();
        let keys = rules.per_formulas.iter().chain(&rules.each_formulas);
        rules.inputs_of(keys).into_iter().for_each(|column| is_watched[column] = false);
        let filters =
            rules.program.sources(rules.filters.iter().chain(&rules.unranked).map(|it| &it.expr));
        let named = filters.into_iter().filter_map(|it| {
            if let Expr::Text(text) | Expr::Parameter(text) = it { Some(text.trim()) } else { None }
        });
        Self { rules, is_watched, named: named.collect(), found: SoFar::default() }
    }

    /// One race of a series, among places in `R1`, `R2` and so on, says nothing of the competitor's
    /// rank; nor does the second run when the first is ranked. Among times that are added up, it does.
    fn is_in_series(&self, batch: &Batch<'_>, row: usize, column: usize) -> bool {
        let (reader, stem) =
            (&self.rules.reader, |name: &String| name.replace(|it: char| it.is_ascii_digit(), ""));
        let names = &reader.schema.names;
        let is_sibling = |&at: &usize| {
            names.get(at).is_some_and(|it| *it != names[column] && stem(it) == stem(&names[column]))
        };
        let siblings: Vec<usize> =
            [column.wrapping_sub(1), column + 1].into_iter().filter(is_sibling).collect();
        let is_a_time = |&at: &usize| {
            let cell = batch.text(row, at);
            self.is_watched[at]
                && cell.contains(['.', ',', ':'])
                && reader.as_typed(Some(at), &cell).is_some()
        };
        !siblings.is_empty() && !siblings.iter().any(is_a_time)
    }
}

impl RowStage for Statuses<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, mut found, mut latest) = (scanner.batch, Found::default(), None);
        for &(row, column) in scanner.labelled_cells().iter() {
            if self.is_watched[column]
                && latest != Some(row)
                && scanner.status(row).is_ranked()
                && let text = batch.text(row, column)
                && is_status(&text, true)
                && is_status(&text, is_for_statuses(&self.rules.reader.schema.names[column]))
                && !self.named.contains(&text.trim())
                && !self.is_in_series(batch, row, column)
                && !has_no_points(scanner, row)?
            {
                (found.rows, latest) = (found.rows + 1, Some(row));
                found.add(batch.offset(row).line, column, batch.text(row, column).trim());
            }
        }
        if found.rows == 0 {
            return Ok(None);
        }
        in_turn(move |_, start| {
            let mut all = self.found.get();
            all.rows += found.rows;
            found
                .cells
                .iter()
                .for_each(|(line, column, text)| all.add(start.line + line, *column, text));
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let (found, reader) = (self.found.get(), &self.rules.reader);
        let Some((number, column, text)) = found.cells.first() else { return Ok(()) };
        let tests: Vec<String> =
            found.cells.iter().map(|it| comparison(reader, it.1, "==", &it.2)).collect();
        let others = (found.rows > 1)
            .then(|| format!(" (and the like in {})", counted(found.rows - 1, "other row")));
        let warning = message![
            line(*number),
            " is ranked, but has ",
            quote(text),
            " in ",
            reader.column_named(*column),
            ", which no rule deals with",
            others,
            ": ",
            Remedy::Unrank(match self.rules.each.is_empty() {
                true => tests.join(" or "),
                false => format!("count_if({}) > 0", tests.join(" or ")),
            })
        ];
        collector.findings.notes.push(Note::warning(warning));
        Ok(())
    }
}

/// With 0 points where the most win, the sheet has already put the row last.
fn has_no_points(scanner: &mut BatchScanner<'_>, row: usize) -> Result<bool, Error> {
    let BoundRules { each, program, reader, by, .. } = scanner.rules;
    if !each.is_empty() {
        // A competitor's keys are not known yet, so any mark of the row stands for them.
        let adds_nothing =
            |column: usize| match reader.read(Some(column), &scanner.batch.text(row, column)) {
                Ok(Ok(mark)) => mark.amount.is_zero() && by[0].is_descending,
                reading => reading.is_ok(),
            };
        return Ok((0..scanner.batch.width())
            .filter(|&at| program.read_columns[at])
            .any(adds_nothing));
    }
    let is_zero = matches!(scanner.key(0, row)?, Value::Scalar(points) if points.amount.is_zero());
    Ok(is_zero && scanner.rules.by[0].is_descending)
}
