//! Refuses a row that counts, though one of its cells may say that it should not.

use std::collections::BTreeMap;

use super::columns::{Meaning, Role, StatusColumns};
use super::scores::Score;
use crate::Error;
use crate::base::message::{Message, message, option, quote};
use crate::base::remedy::Remedy;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::{Sighted, comparison};
use crate::engine::checks::table::STATUS;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::{is_named_like_a_finish, is_named_like_a_place, is_named_like_a_time};
use crate::table::{Status, has_status_after_name, name_words, status_in};
use crate::value::{Kind, Value, kept_rows};

/// A column with more unknown words than this holds reasons or categories.
const MOST_UNKNOWN_WORDS: usize = 3;

const PARTS_OF_A_RACE: [&str; 7] =
    ["lap", "laptime", "split", "best", "fastest", "reaction", "pace"];

struct Doubts<'r> {
    rules: &'r BoundRules,
    statuses: StatusColumns<'r>,
    /// The columns whose every cell is looked at.
    watched: Vec<usize>,
    /// With `--each`: what the first key takes from a competitor's rows.
    scores: Vec<Score<'r>>,
    is_a_race: bool,
    words: SoFar<BTreeMap<usize, Words>>,
}

/// What a column has held.
#[derive(Default)]
struct Words {
    finished: usize,
    unknown: usize,
    /// The first few different unknown words, and the first of a row that has a result.
    spellings: Vec<String>,
    first_unknown: Option<Sighted>,
    /// The first such word as `Retired` that took a place away.
    first_weak: Option<Sighted>,
}

impl Words {
    fn add_spelling(&mut self, word: &str) {
        if self.spellings.len() <= MOST_UNKNOWN_WORDS
            && !self.spellings.iter().any(|known| known == word)
        {
            self.spellings.push(word.into());
        }
    }
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let (program, statuses) = (&rules.program, StatusColumns::new(rules));
    let scores = Score::all(rules);
    let mut watched = statuses.with(&[Role::Statuses, Role::Remarks, Role::Likely, Role::Flags]);
    // A match that one side gave up has a winner all the same.
    watched.retain(|_| !program.has_sides);
    // A competitor's condition that reads the column has dealt with its rows.
    let conditions = rules.filters.iter().filter(|filter| filter.gathers).chain(&rules.unranked);
    let dealt_with = rules.inputs_of(conditions.filter(|_| program.has_competitors));
    watched.retain(|column| !dealt_with.contains(column));
    Some(Box::new(Doubts {
        rules,
        statuses,
        watched,
        scores,
        is_a_race: is_a_race(rules),
        words: SoFar::default(),
    }))
}

/// Whether the rows are ranked by the time of a whole race, which only a finisher can have.
fn is_a_race(rules: &BoundRules) -> bool {
    let key = &rules.by[0];
    let is_a_part = |word: &String| PARTS_OF_A_RACE.contains(&word.as_str());
    !key.is_descending
        && is_named_like_a_time(&key.formula.text)
        && !name_words(&key.formula.text).iter().any(is_a_part)
}

/// In a column that may hold anything, only `DSQ` and the like as they stand count.
fn is_plain_status(cell: &str) -> bool {
    cell.trim().get(..3).map_or(cell.trim().eq_ignore_ascii_case("dq"), |start| {
        start.bytes().all(|byte| byte.is_ascii_alphabetic())
    }) && status_in(cell).is_some()
}

impl Doubts<'_> {
    #[cold]
    fn refusal(&self, cell: &Sighted, cause: impl Into<Message>) -> Error {
        let reader = &self.rules.reader;
        let test = comparison(reader, cell.column, "==", &cell.text);
        let remedy = match self.rules.program.has_competitors {
            true => message![
                Remedy::Unrank(format!("count_if({test}) > 0")),
                ", or to count only the other rows, ",
                Remedy::LeaveRowOut(comparison(reader, cell.column, "!=", &cell.text))
            ],
            false => Remedy::Unrank(test).into(),
        };
        let opening = message![reader.column_named(cell.column), " has ", quote(&cell.text)];
        STATUS.refusal(cell.line, message![opening, cause, ": ", remedy])
    }

    /// Whether the sheet has not already put the row last, by its place or by its points.
    fn has_a_result<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        row: usize,
    ) -> Result<bool, Error> {
        let key = &self.rules.by[0];
        if !self.rules.program.has_competitors {
            let name = &key.formula.text;
            let is_last = match scanner.key(0, row)? {
                Value::Scalar(score) if key.is_descending => score.amount.is_zero(),
                // A `finish` may be a time or a place.
                Value::Scalar(score) => {
                    is_named_like_a_finish(name)
                        && score.kind == Kind::Number
                        && score.amount.exact_places() == Some(0)
                }
                _ => false,
            };
            return Ok(!is_last && !is_named_like_a_place(name));
        }
        Ok(self.scores.iter().any(|score| score.is_earned_by(scanner, row)))
    }

    /// Whether the lowest wins, and the row's key is 0 or may be the sum of the legs that it has times for.
    fn is_a_total_of_legs(
        &self,
        scanner: &mut BatchScanner<'_>,
        row: usize,
    ) -> Result<bool, Error> {
        if self.rules.program.has_competitors || self.rules.by[0].is_descending {
            return Ok(false);
        }
        let Value::Scalar(total) = scanner.key(0, row)? else { return Ok(false) };
        let leg = |column: usize| {
            let text = scanner.batch.text(row, column);
            self.rules
                .reader
                .as_typed(Some(column), &text)
                .filter(|leg| leg.kind.is_amount() && text.contains(['.', ',', ':']))
        };
        let legs: Vec<_> =
            self.statuses.with(&[Role::Series, Role::Other]).into_iter().filter_map(leg).collect();
        Ok(total.amount.is_zero()
            || !legs.is_empty() && legs.iter().all(|leg| leg.amount <= total.amount))
    }

    /// Refuses a status after a name, or in a column that its name does not show to hold statuses.
    fn look_elsewhere<'a>(&'a self, scanner: &mut BatchScanner<'a>) -> Result<(), Error> {
        for &(row, column) in scanner.labelled_cells().iter() {
            let (role, text) = (self.statuses.roles[column], scanner.batch.text(row, column));
            let is_suspect = matches!(role, Role::Names | Role::Series | Role::Other)
                && scanner.status(row).is_ranked()
                && !self.statuses.is_quoted(text.trim());
            let cell = || Sighted::at(scanner.batch, row, column).placed(scanner.batch.start);
            if is_suspect && has_status_after_name(&text) && (role == Role::Names || column == 0) {
                return Err(self.refusal(&cell(), ", which seems to be a name with a status"));
            }
            if is_suspect
                && role != Role::Names
                && !self.rules.program.has_sides
                && is_plain_status(&text)
                && let cell = cell()
                && (role == Role::Other
                    && self.statuses.meaning(column, &cell.text) == Meaning::Doubtful
                    && self.has_a_result(scanner, row)?
                    || status_in(&text) == Some(Status::Out)
                        && self.is_a_total_of_legs(scanner, row)?)
            {
                return Err(self.refusal(&cell, ", which may mean that the row has no result"));
            }
        }
        Ok(())
    }

    fn words_in<'a>(
        &'a self,
        scanner: &mut BatchScanner<'a>,
        column: usize,
    ) -> Result<Words, Error> {
        let (batch, mut words) = (scanner.batch, Words::default());
        let meanings = self.statuses.meanings(batch, column);
        // Only the first unknown word of all is wanted, and to tell whether a row has a result takes long.
        let lacks_one =
            self.words.get().get(&column).is_none_or(|so_far| so_far.first_unknown.is_none());
        words.finished = meanings.iter().filter(|&&it| it == Meaning::Finished).count();
        let is_odd = |row: usize| !matches!(meanings[row], Meaning::Finished | Meaning::Nothing);
        for row in kept_rows(&batch.all_rows(), is_odd).into_iter().map(|row| row as usize) {
            let (text, is_ranked) = (|| batch.text(row, column), scanner.status(row).is_ranked());
            let cell = || Sighted::at(batch, row, column);
            match meanings[row] {
                Meaning::Doubtful
                    if is_ranked
                        && (!self.rules.program.has_competitors
                            || self.has_a_result(scanner, row)?) =>
                {
                    return Err(self.refusal(
                        &cell().placed(batch.start),
                        ", which may or may not take its place away",
                    ));
                }
                Meaning::NoPlace if is_ranked && self.has_a_result(scanner, row)? => {
                    return Err(self.refusal(
                        &cell().placed(batch.start),
                        ", but the row still counts for its competitor",
                    ));
                }
                Meaning::NoPlace
                    if words.first_weak.is_none()
                        && scanner.unplaced.contains(&(row, column))
                        && status_in(&text()) == Some(Status::MaybeOut) =>
                {
                    words.first_weak = Some(cell());
                }
                Meaning::Unknown if scanner.status(row) != RowStatus::LeftOut => {
                    words.unknown += 1;
                    if words.spellings.len() <= MOST_UNKNOWN_WORDS {
                        words.add_spelling(text().trim());
                    }
                    if is_ranked
                        && words.first_unknown.is_none()
                        && (words.spellings.len() <= MOST_UNKNOWN_WORDS
                            || self.statuses.roles[column] == Role::Statuses)
                        && lacks_one
                        && (self.statuses.roles[column] != Role::Remarks || self.is_a_race)
                        && self.has_a_result(scanner, row)?
                    {
                        words.first_unknown = Some(cell());
                    }
                }
                _ => {}
            }
        }
        Ok(words)
    }
}

impl RowStage for Doubts<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        self.look_elsewhere(scanner)?;
        let found: Vec<Words> = self
            .watched
            .iter()
            .map(|&column| self.words_in(scanner, column))
            .collect::<Result<_, _>>()?;
        in_turn(move |_, start| {
            for (&column, words) in self.watched.iter().zip(found) {
                let mut all = self.words.get();
                let all = all.entry(column).or_default();
                (all.finished, all.unknown) =
                    (all.finished + words.finished, all.unknown + words.unknown);
                words.spellings.iter().for_each(|word| all.add_spelling(word));
                all.first_unknown =
                    all.first_unknown.take().or(words.first_unknown.map(|cell| cell.placed(start)));
                all.first_weak =
                    all.first_weak.take().or(words.first_weak.map(|cell| cell.placed(start)));
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        for (&column, words) in self.words.get().iter() {
            let is_rare =
                words.finished >= words.unknown && words.spellings.len() <= MOST_UNKNOWN_WORDS;
            let tells_who_finished = words.finished > 0
                && self.statuses.roles[column] == Role::Statuses
                && (self.is_a_race || words.spellings.len() == 1);
            if let Some(cell) =
                words.first_unknown.as_ref().filter(|_| is_rare || tells_who_finished)
            {
                return Err(self.refusal(cell, ", where other rows say that they finished"));
            }
            // The start of the sheet showed only statuses there, and a later row does not.
            if let (Some(cell), Some(other)) = (&words.first_weak, words.spellings.first()) {
                let cause = message![
                    ", which may be a status, or a word like ",
                    quote(other),
                    " that needs no ",
                    option("unranked")
                ];
                return Err(self.refusal(cell, cause));
            }
        }
        Ok(())
    }
}
