//! Subtotals that do not follow their rows: those above them, and those gathered at the foot.

use super::ledger::sums_up;
use super::suspects::Suspect;
use super::tally::{Measures, Tally, add};
use crate::engine::scan::scanner::BatchScanner;
use crate::table::{Certainty, SummaryKind, SummaryLabel};

/// A batch with more suspects than this is not searched.
const MOST_SUSPECTS: usize = 200;

/// Marks each of the `found` rows that sums up those just below it, or those that share one of its cells.
pub(super) fn find_their_summaries(
    scanner: &mut BatchScanner<'_>,
    measures: &Measures,
    found: &mut [(usize, Suspect)],
) {
    if found.len() > MOST_SUSPECTS || measures.sides > 1 {
        return;
    }
    let (batch, rules) = (scanner.batch, scanner.rules);
    let suspects = Vec::from_iter(found.iter().map(|(row, _)| *row));
    let is_a_subtotal = |label: &SummaryLabel| {
        label.certainty >= Certainty::Word
            && matches!(label.kind, SummaryKind::Total | SummaryKind::Average)
    };
    for (at, (row, suspect)) in found.iter_mut().enumerate() {
        let Some(label) = suspect.label.filter(is_a_subtotal) else { continue };
        // Rows that are all alike, or just one, prove nothing from afar.
        let label = SummaryLabel { certainty: Certainty::Word, ..label };
        let below = *row + 1..suspects.get(at + 1).copied().unwrap_or(batch.len());
        let mut agrees = sums_up(suspect, label, &measures.tallies(scanner, below));
        for column in (0..rules.program.files.width).filter(|&column| column != suspect.cell.column)
        {
            let own = batch.text(*row, column);
            if agrees || own.trim().is_empty() || rules.scored_columns[column] {
                continue;
            }
            let mut tallies = vec![Tally::EMPTY; measures.all.len()];
            for other in (0..batch.len()).filter(|other| batch.text(*other, column) == own) {
                if suspects.binary_search(&other).is_err() {
                    add(&mut tallies, &measures.tallies(scanner, other..other + 1));
                }
            }
            agrees = sums_up(suspect, label, &tallies);
        }
        suspect.sums_up_a_group = agrees;
    }
}
