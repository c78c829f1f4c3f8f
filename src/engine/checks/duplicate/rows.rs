//! Refuses the same row twice, where an id, a date or a round shows that it is one result.
//!
//! Rows are compared by fingerprints of 64 bits. Of ten million different rows, two have the same one
//! in about three sheets of a million, and the sheet is then refused in vain.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::Error;
use crate::base::message::{line, message, option};
use crate::base::repeats::may_repeat;
use crate::engine::binding::rules::{BoundRules, Top};
use crate::engine::checks::cells::event_columns;
use crate::engine::checks::table::DUPLICATE;
use crate::engine::order::sorted_rows::Selection;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::engine::standings::ranking::{RankedPage, Ranking};
use crate::formula::{Gathering, How, Level, Reducer, Reduction};
use crate::table::{Batch, Origin, has, names_competitors, names_dates, names_ids, names_teams};
use crate::value::{Combine, PART_END, TextVector, ValueType};

/// A column of one of these names may hold dates.
const OCCASIONS: [&str; 8] =
    ["when", "played", "played on", "on", "time", "submitted", "sent", "kickoff"];

/// A column of one of these names tells which of a competitor's results a row is.
const TASKS: &str = "task problem question element dive routine apparatus attempt subject";

pub(in crate::engine) fn may_name_dates(name: &str) -> bool {
    OCCASIONS.iter().any(|occasion| occasion.eq_ignore_ascii_case(name.trim()))
}

/// The columns that make a row one result.
struct Marks {
    ids: Vec<usize>,
    occasions: Vec<usize>,
    /// Those that make no two rows differ.
    row_numbers: Vec<usize>,
    /// The columns of `--each` and `--per`, or of `--applicant`, if a competitor is expected to have one row. That is so in a wide
    /// sheet, unless it has dates or rounds, or its competitors are teams.
    names: Vec<usize>,
}

impl Marks {
    fn of(rules: &BoundRules) -> Option<Self> {
        (!repeats_change_nothing(rules)).then_some(())?;
        let (names, own) = (&rules.reader.schema.names, rules.inputs_of(&rules.each_formulas));
        // With `--each`, a competitor's id is the same in all of its rows.
        let is_theirs = |column: usize| {
            own.contains(&column) || !own.is_empty() && name_is_a_competitors(&names[column])
        };
        let columns = || (0..rules.program.files.width).filter(|&column| !is_theirs(column));
        let mut occasions = event_columns(rules);
        occasions.retain(|&column| column < rules.program.files.width);
        let is_when = |column: usize| {
            names_dates(&names[column])
                || may_name_dates(&names[column]) && starts_with_a_date(column, rules)
        };
        occasions.extend(columns().filter(|&column| is_when(column)));
        let ids: Vec<usize> = columns().filter(|&column| names_ids(&names[column])).collect();
        let row_numbers = columns().filter(|&column| numbers_rows(column, rules)).collect();
        let applicant =
            rules.seats.as_ref().map(|seats| rules.inputs_of(&seats.applicant_formulas));
        let applicant =
            applicant.filter(|own| own.iter().all(|&column| column < rules.program.files.width));
        let is_wide = rules.reader.schema.unpivot.is_some()
            && (rules.program.has_competitors || applicant.is_some());
        let has_one_row = is_wide
            && occasions.is_empty()
            && !columns().any(|column| has(TASKS, &names[column].trim().to_lowercase()))
            && rules.each.len() == rules.each_formulas.len()
            && !own.iter().all(|&column| names_teams(&names[column]));
        let naming = rules.each_formulas.iter().chain(&rules.per_formulas);
        let names = match applicant {
            Some(applicant) if is_wide => applicant,
            _ if has_one_row => rules.inputs_of(naming),
            _ => Vec::new(),
        };
        (is_wide || !ids.is_empty() || !occasions.is_empty()).then_some(Self {
            ids,
            occasions,
            row_numbers,
            names,
        })
    }

    /// Whether a competitor has many different rows for one id, date or round, as far as the start of
    /// the sheet shows.
    fn is_a_log(&self, rules: &BoundRules) -> bool {
        let (names, width) = (&rules.reader.schema.names, rules.program.files.width);
        let mut key = rules.inputs_of(rules.each_formulas.iter().chain(&rules.per_formulas));
        if !rules.program.has_competitors {
            key.extend(
                (0..width).find(|&column| {
                    names_competitors(&names[column]) && !names_ids(&names[column])
                }),
            );
        }
        key.extend(self.ids.iter().filter(|_| self.names.is_empty()).chain(&self.occasions));
        let (hasher, mut rows_by_key) =
            (FixedState::default(), HashMap::<u64, (u64, bool)>::default());
        let look = |cells: &[Cow<'_, str>]| {
            let key = hasher.hash_one(Vec::from_iter(key.iter().map(|&column| cells.get(column))));
            let compared = (0..width).filter(|column| !self.row_numbers.contains(column));
            let row = hasher.hash_one(Vec::from_iter(compared.map(|column| cells.get(column))));
            let (first, differs) = rows_by_key.entry(key).or_insert((row, false));
            *differs |= *first != row;
            ControlFlow::Continue(())
        };
        rules.reader.schema.locale.as_ref().map(|sample| sample.each_row(look));
        let with_several = rows_by_key.values().filter(|(_, differs)| *differs).count();
        let are_many = 4 * with_several > rows_by_key.len();
        if self.names.is_empty() {
            return with_several >= 3 || are_many;
        }
        // A long list has some namesakes. Where a sheet has only names and marks, so may a short one.
        let tells_more = (0..width).any(|column| {
            !self.names.contains(&column) && rules.reader.schema.unpivoted_into(column) == column
        });
        rules.seats.is_none()
            && are_many
            && (tells_more || with_several > 1 || rows_by_key.len() == 1)
    }

    /// The same row in two files is two results, unless it tells its own occasion.
    fn keeps_files_apart(&self, rules: &BoundRules) -> bool {
        rules.program.reads_source || self.occasions.is_empty() && rules.program.has_competitors
    }
}

/// Whether all that competitors take from their rows is their best, their worst, their different values, or one
/// value for each of something.
fn repeats_change_nothing(rules: &BoundRules) -> bool {
    let is_the_same = |gathering: &Gathering| match &gathering.how {
        _ if gathering.over != Level::Row || gathering.once_per().is_some() => true,
        How::Reduce(Reduction { function: Reducer::Summary(summary), picks, .. }) => {
            matches!(summary.combine, Combine::Lowest | Combine::Highest)
                && summary.counts == 0
                && picks.is_empty()
        }
        How::Reduce(reduction) => {
            matches!(reduction.function, Reducer::CountDistinct | Reducer::Only)
        }
        how => matches!(how, How::Steady(_) | How::Copy(_)),
    };
    rules.program.has_competitors && rules.program.gatherings.iter().all(is_the_same)
}

/// Whether it is the unnamed index that a filter or a sort leaves in a pandas frame, and no rule reads it.
fn numbers_rows(column: usize, rules: &BoundRules) -> bool {
    let name = &rules.reader.schema.names[column];
    (name == "index" || name.starts_with("__index_level_"))
        && rules.reader.value_type(column, false) == ValueType::Integer
        && !rules.program.used_columns[column]
}

fn starts_with_a_date(column: usize, rules: &BoundRules) -> bool {
    let mut is_a_date = false;
    let look = |cells: &[Cow<'_, str>]| {
        let value = cells.get(column).and_then(|cell| rules.reader.as_typed(Some(column), cell));
        is_a_date = value.is_some_and(|value| value.kind.is_date());
        ControlFlow::Break(())
    };
    rules.reader.schema.locale.as_ref().map(|sample| sample.each_row(look));
    is_a_date
}

/// `student id` names a competitor, and a bare `id` may be the row's.
fn name_is_a_competitors(name: &str) -> bool {
    names_competitors(name) && names_competitors(&name.to_lowercase().replace("id", " "))
}

/// Whether a row behind the cutoff can change nothing that is printed, and may be dropped unseen.
fn only_the_listed_matter(rules: &BoundRules) -> bool {
    matches!(rules.top, Some(Top::Places(_) | Top::Formula(_)))
        && !rules.needs_table()
        && !rules.program.needs_whole_group
        && rules.totals.is_empty()
}

/// The fingerprints of some rows.
struct Prints {
    prints: Vec<u64>,
    /// Each row's line, counted from `start`. It is empty if each row has the next.
    lines: Vec<u64>,
    start: u64,
}

impl Prints {
    fn of(
        batch: &Batch<'_>,
        (rules, marks): (&BoundRules, &Marks),
        counts: impl Fn(usize) -> bool,
        are_all: bool,
    ) -> Self {
        // A match is one row of the sheet.
        let sides = 1 + usize::from(rules.program.has_sides);
        let prints = match &marks.names[..] {
            [] => batch.fingerprints(
                (rules.program.files.width, sides),
                &marks.row_numbers,
                &rules.reader,
            ),
            names => {
                let names = TextVector::joined(
                    names.iter().map(|&column| batch.trimmed_texts(column)).collect(),
                    PART_END,
                );
                names
                    .iter()
                    .step_by(sides)
                    .map(|name| foldhash::quality::FixedState::default().hash_one(name))
                    .collect()
            }
        };
        if are_all && batch.offsets.is_empty() && batch.more_rows as usize + 1 == sides {
            return Self { prints, lines: Vec::new(), start: 0 };
        }
        let rows = (0..batch.len()).step_by(sides).filter(|&row| (row..row + sides).any(&counts));
        let (prints, lines) = rows.map(|row| (prints[row / sides], batch.offset(row).line)).unzip();
        Self { prints, lines, start: 0 }
    }

    fn line(&self, at: usize) -> u64 {
        self.start + self.lines.get(at).copied().unwrap_or(at as u64)
    }
}

/// The lines of the first two rows with one fingerprint.
fn first_repeat(all: &[Prints]) -> Option<[u64; 2]> {
    let suspects = may_repeat(&Vec::from_iter(all.iter().map(|some| &some.prints[..])));
    let mut lines = HashMap::default();
    all.iter().find_map(|some| {
        let repeat =
            |at: usize| Some([lines.insert(some.prints[at], some.line(at))?, some.line(at)]);
        suspects(&some.prints).into_iter().find_map(repeat)
    })
}

fn refuse_repeats(all: &[Prints], marks: &Marks, rules: &BoundRules) -> Result<(), Error> {
    let Some([first, second]) = first_repeat(all).filter(|_| !marks.is_a_log(rules)) else {
        return Ok(());
    };
    let earlier = line(first.min(second));
    let twice = " in every cell, and would count twice: if it is one result, remove it";
    let as_one = ", so the two would count as one: remove it, or if they are two, add a column that tells them apart to ";
    let cause = match marks.names.is_empty() {
        true => message!["this row repeats ", earlier, twice],
        false => message![
            "this row has the same competitor as ",
            earlier,
            as_one,
            option(if rules.seats.is_some() { "applicant" } else { "each" })
        ],
    };
    Err(DUPLICATE.refusal(first.max(second), cause))
}

struct Repeats<'r> {
    rules: &'r BoundRules,
    marks: Marks,
    found: SoFar<Vec<Prints>>,
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let marks = Marks::of(rules).filter(|_| !only_the_listed_matter(rules))?;
    Some(Box::new(Repeats { rules, marks, found: SoFar::default() }))
}

impl RowStage for Repeats<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let counts =
            |row: usize| !matches!(scanner.status(row), RowStatus::LeftOut | RowStatus::Unranked);
        let are_all = scanner.classifier.all_plain || (0..scanner.batch.len()).all(counts);
        let prints = Prints::of(scanner.batch, (self.rules, &self.marks), counts, are_all);
        in_turn(move |_, start: Origin| {
            self.found.get().push(Prints { start: start.line, ..prints });
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        let (all, files) = (self.found.get(), &self.rules.program.files);
        let are_together = |a: &Prints, b: &Prints| {
            !self.marks.keeps_files_apart(self.rules)
                || files.number(a.line(0)) == files.number(b.line(0))
        };
        all.chunk_by(are_together)
            .try_for_each(|some| refuse_repeats(some, &self.marks, self.rules))
    }
}

pub(super) fn look_at_the_listed(ranking: &Ranking) -> Result<(), Error> {
    let rules = &*ranking.rules;
    let Some(marks) = Marks::of(rules).filter(|_| only_the_listed_matter(rules)) else {
        return Ok(());
    };
    let prints = |page: &mut RankedPage<'_>| {
        let is_tied = |row: usize| ranking.is_tied(&page.rows[row]);
        Ok(Prints::of(page.values.frame.batch, (rules, &marks), is_tied, false))
    };
    let mut all = Vec::new();
    ranking.each_page(Selection::Listed, prints, |some| {
        all.push(some);
        Ok::<_, Error>(())
    })?;
    refuse_repeats(&all, &marks, rules)
}
