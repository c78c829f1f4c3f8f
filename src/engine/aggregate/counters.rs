//! Missing marks, counted by their spelling while rows pass.

use std::collections::BTreeMap;

use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::counted;
use crate::formula::{Evaluator, Needs};
use crate::table::{CellReader, is_missing_word, status_in};
use crate::value::{Absence, DECLINED, PRESENT};

#[derive(Default)]
pub(crate) struct Absences(BTreeMap<Absence, u64>);

impl Absences {
    pub(crate) fn add(&mut self, absence: Absence, count: u64) {
        *self.0.entry(absence).or_default() += count;
    }

    /// How to count the commonest as a number, unless `--value` made it missing. 0 would make a
    /// winner where the lowest wins, as of a runner who did not finish.
    fn remedy(&self, reader: &CellReader, highest_wins: bool) -> Option<Remedy> {
        let words = self.0.iter().filter_map(|(&absence, &count)| match reader.spelling(absence) {
            _ if absence == Absence::EMPTY => Some(("", count)),
            word => is_missing_word(word).then_some((word, count)),
        });
        let word = words.min_by_key(|it| std::cmp::Reverse(it.1))?.0;
        let number = if highest_wins && status_in(word).is_none() { "0" } else { "NUMBER" };
        Some(Remedy::ValueWord(format!("{word}={number}")))
    }

    /// How many there are, as `3 rows`, and how they were spelled, as `2 empty, 1 EX`.
    fn told(&self, noun: &str, reader: &CellReader) -> Option<(String, String)> {
        let total: u64 = self.0.values().sum();
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let spelled =
            |(absence, count): (&Absence, _)| format!("{count} {}", reader.spelling(*absence));
        let spellings: Vec<String> = counts.into_iter().map(spelled).collect();
        (total > 0).then(|| (counted(total, noun), spellings.join(", ")))
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    /// All rows of the source.
    pub(crate) rows: u64,
    /// Rows with no rank, as their first key is missing.
    pub(crate) keyless: Absences,
    /// Rows that `--where` left out, as it was missing.
    pub(crate) undecided: Absences,
    /// Cells that functions skipped.
    pub(crate) skipped: Absences,
}

impl Counters {
    pub(crate) fn absorb(&mut self, other: Self) {
        self.rows += other.rows;
        let pairs = [
            (&mut self.keyless, other.keyless),
            (&mut self.undecided, other.undecided),
            (&mut self.skipped, other.skipped),
        ];
        for (own, other) in pairs {
            other.0.into_iter().for_each(|(absence, count)| own.add(absence, count));
        }
    }

    /// Counts what functions skipped in the row evaluator's row, in formulas with these `needs`.
    pub(crate) fn count_row_skips(&mut self, values: &mut Evaluator<'_>, needs: Needs) {
        for &(slot, absence) in values.row.skipped() {
            if values.frame.program.skip_needs[slot] == needs {
                self.skipped.add(absence, 1);
            }
        }
    }

    /// The same for some rows that the column evaluator has settled.
    pub(crate) fn count_skips_in(
        &mut self,
        values: &Evaluator<'_>,
        needs: Needs,
        rows: impl Iterator<Item = usize> + Clone,
    ) {
        let slots = values.columns.skipped.iter().zip(&values.frame.program.skip_needs);
        for vector in slots.filter_map(|(vector, &own)| vector.as_ref().filter(|_| own == needs)) {
            let states = vector.known_states();
            let states = rows.clone().filter_map(|row| states.get(row));
            states
                .filter(|&&it| it != PRESENT && it != DECLINED)
                .for_each(|&it| self.skipped.add(Absence(it), 1));
        }
    }

    pub(crate) fn notes(
        &self,
        reader: &CellReader,
        highest_wins: bool,
    ) -> impl Iterator<Item = Note> {
        let told = [
            (&self.keyless, "row", message!["left unranked for a missing value"]),
            (
                &self.undecided,
                "row",
                message!["left out by ", option("where"), " for a missing value"],
            ),
            (&self.skipped, "missing cell", message!["skipped by functions"]),
        ];
        told.into_iter().filter_map(move |(absences, noun, what)| {
            let (count, spellings) = absences.told(noun, reader)?;
            let remedy = absences.remedy(reader, highest_wins).map(|remedy| message!["; ", remedy]);
            Some(Note::new(message![count, " ", what, format!(" ({spellings})"), remedy]))
        })
    }
}
