//! Warns of rows of totals, averages and extremes, which are not competitors.

use super::{Check, Look};
use crate::Error;
use crate::base::message::{line, message};
use crate::base::note::Note;
use crate::base::text::counted;
use crate::engine::classifier::RowStatus;
use crate::engine::collector::Collector;
use crate::engine::scanner::BatchScanner;
use crate::engine::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::summaries::{are_extremes, label_at, verdict};
use crate::table::{CellReader, SummaryLabel};

pub(crate) static CHECK: Check = Check {
    name: "summary-row",
    help: "A total, an average or a row of maxima among the competitors",
    looks: &[Look::FirstRows(|rules| Some(Box::new(SummaryRows::new(&rules.reader))))],
};

/// This many rows are named, and the rest are counted.
const MOST_TOLD: usize = 8;

pub(crate) struct SummaryRows<'r> {
    reader: &'r CellReader,
    found: SoFar<Found>,
}

struct Suspect {
    line: u64,
    column: usize,
    label: SummaryLabel,
    cells: Vec<String>,
}

#[derive(Default)]
struct Found {
    sure: Vec<Suspect>,
    untold: usize,
    /// The rows labelled Max or Min before the first competitor, and since the latest. Any other is a
    /// pupil of that name.
    extremes: [Vec<Suspect>; 2],
    /// Those labelled Highest or the like, which may stand under each class.
    unnamed_extremes: Vec<Suspect>,
    has_competitors: bool,
}

impl<'r> SummaryRows<'r> {
    pub(crate) fn new(reader: &'r CellReader) -> Self {
        Self { reader, found: SoFar::default() }
    }
}

impl Found {
    /// `competitors` are the lines of a batch's first and last ranked row that has no label.
    fn admit(&mut self, suspects: Vec<Suspect>, competitors: Option<[u64; 2]>) {
        if competitors.is_some() {
            self.extremes[1].clear();
        }
        for suspect in suspects {
            let list = match (suspect.label, competitors) {
                (SummaryLabel::Sure { .. }, _) => {
                    self.untold += usize::from(self.sure.len() == MOST_TOLD);
                    &mut self.sure
                }
                (SummaryLabel::Extreme { is_a_name: false, .. }, _) => &mut self.unnamed_extremes,
                _ if !self.has_competitors && competitors.is_none_or(|it| suspect.line < it[0]) => {
                    &mut self.extremes[0]
                }
                _ if competitors.is_none_or(|it| suspect.line > it[1]) => &mut self.extremes[1],
                _ => continue,
            };
            if list.len() < MOST_TOLD {
                list.push(suspect);
            }
        }
        self.has_competitors |= competitors.is_some();
    }
}

impl RowStage for SummaryRows<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let (batch, mut rows, mut suspects) = (scanner.batch, Vec::new(), Vec::new());
        for &(row, column) in scanner.labelled_cells().iter() {
            if rows.last() != Some(&row)
                && let Some(label) = label_at(batch, row, column, self.reader)
            {
                rows.push(row);
                if !is_dealt_with(scanner, row)? {
                    let cells = (0..batch.width()).map(|at| batch.text(row, at).into()).collect();
                    suspects.push(Suspect { line: batch.offset(row).line, column, label, cells });
                }
            }
        }
        let is_competitor =
            |row: &usize| scanner.status(*row).is_ranked() && rows.binary_search(row).is_err();
        let ends = (0..batch.len()).find(is_competitor).zip((0..batch.len()).rfind(is_competitor));
        let competitors = ends.map(|(first, last)| [first, last].map(|row| batch.offset(row).line));
        in_turn(move |_, start| {
            suspects.iter_mut().for_each(|suspect| suspect.line += start.line);
            self.found
                .get()
                .admit(suspects, competitors.map(|it| it.map(|line| start.line + line)));
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let Found { mut sure, untold, extremes, unnamed_extremes, .. } =
            std::mem::take(&mut *self.found.get());
        sure.extend(extremes.into_iter().flatten().chain(unnamed_extremes).filter(|it| {
            let SummaryLabel::Extreme { is_highest, is_bare, is_a_name } = it.label else {
                return false;
            };
            let agree = |of_its_block| {
                are_extremes(&it.cells, (is_highest, is_bare), of_its_block, self.reader)
            };
            agree(false) || !is_a_name && agree(true)
        }));
        sure.sort_by_key(|suspect| suspect.line);
        // The two sides of a match have one line.
        sure.dedup_by_key(|suspect| suspect.line);
        let notes = &mut collector.findings.notes;
        notes.extend(sure.iter().map(|Suspect { line: number, column, cells, .. }| {
            let verdict = verdict(self.reader, *column, &cells[*column]);
            Note::warning(message![line(*number), verdict])
        }));
        if untold > 0 {
            notes.push(Note::warning(format!(
                "such a label is also in {}",
                counted(untold, "later row")
            )));
        }
        Ok(())
    }
}

/// Whether `--where` or `--unranked` names the row.
fn is_dealt_with(scanner: &mut BatchScanner<'_>, row: usize) -> Result<bool, Error> {
    Ok(match (scanner.status(row), &scanner.rules.unranked) {
        (RowStatus::LeftOut, _) => true,
        (RowStatus::Unranked, Some(unranked)) => {
            scanner.values.row.at(row).condition(unranked)? == Ok(true)
        }
        _ => false,
    })
}
