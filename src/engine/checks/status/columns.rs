//! Which columns hold statuses, and what each of their cells means for its row.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::texts_that_rank;
use crate::formula::{Expr, is_named_like_a_place};
use crate::table::{
    Batch, Status, mentions_a_status, name_words, names_competitors, names_remarks, status_in,
};
use crate::value::Dictionary;

/// What a row says when all went well.
const FINISHED: [&str; 6] = ["ok", "finished", "finisher", "finish", "fin", "classified"];
/// These say so too, but also stand among other words that do, so they make no other word suspect.
const ALSO_FINE: [&str; 22] = [
    "",
    "completed",
    "complete",
    "valid",
    "official",
    "active",
    "enrolled",
    "running",
    "lap",
    "laps",
    "lapped",
    "q",
    "dnq",
    "qualified",
    "pb",
    "sb",
    "nr",
    "wr",
    "cr",
    "or",
    "winner",
    "provisional",
];
const YES: [&str; 6] = ["yes", "y", "x", "true", "✓", "✔"];
/// These may stand beside the status that a column is named for.
const AROUND_A_FLAG: [&str; 8] = ["is", "was", "has", "flag", "y", "n", "yes", "no"];
/// A column with one of these in its name tells of another occasion.
const OTHER_OCCASIONS: [&str; 6] = ["last", "previous", "prev", "prior", "past", "former"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Named `status`.
    Statuses,
    Remarks,
    /// Named like `code`, `result` or `place`, or not at all. Its other cells must show what it is.
    Likely,
    /// Named for one status, as `disqualified` is.
    Flags,
    Names,
    /// One of several, as `run 2` is.
    Series,
    Other,
    /// It goes into a key or a group, or tells of another occasion.
    Unwatched,
}

/// What a cell means for its row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Finished,
    Nothing,
    NoPlace,
    /// It may or may not mean that.
    Doubtful,
    /// Any other word.
    Unknown,
}

pub(super) struct StatusColumns<'r> {
    rules: &'r BoundRules,
    pub(super) roles: Vec<Role>,
    /// The texts that the keys and the conditions quote. A row that has one is ranked on purpose.
    quoted: Vec<&'r str>,
    /// By column, as far as the start of the sheet shows: whether its cells are all empty or statuses,
    /// and whether they are so but for numbers.
    holds_only_statuses: Vec<OnceLock<[bool; 2]>>,
}

/// Whether its letters alone are one of [`ALSO_FINE`].
fn is_also_fine(cell: &str) -> bool {
    let (mut letters, mut length) = ([0; 16], 0);
    for letter in cell.chars().filter(|letter| letter.is_alphabetic()) {
        let Some(room) = letters.get_mut(length).filter(|_| letter.is_ascii()) else {
            return false;
        };
        (*room, length) = (letter as u8 | 0x20, length + 1);
    }
    ALSO_FINE.iter().any(|word| word.as_bytes() == &letters[..length])
}

fn is_finished(cell: &str) -> bool {
    FINISHED.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a trimmed cell is empty or says that all went well.
pub(in crate::engine) fn is_fine(cell: &str) -> bool {
    is_finished(cell) || is_also_fine(cell) && !cell.starts_with(char::is_numeric)
}

/// Whether the check looks at every cell of a column of this name, which may hold text or not.
pub(in crate::engine) fn is_known_by_name(name: &str, holds_text: bool) -> bool {
    match role_by_name(name) {
        Role::Flags => true,
        Role::Statuses | Role::Remarks | Role::Likely => holds_text,
        _ => false,
    }
}

fn role_by_name(name: &str) -> Role {
    let words = name_words(name);
    let any = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let flag = Vec::from_iter(
        words.iter().map(String::as_str).filter(|word| !AROUND_A_FLAG.contains(word)),
    );
    let is_out = |word: &str| status_in(word) == Some(Status::Out) || word == "withdrawn";
    if !name.contains(char::is_numeric)
        && (is_out(&flag.concat()) || !flag.is_empty() && flag.iter().all(|word| is_out(word)))
    {
        Role::Flags
    } else if any(&OTHER_OCCASIONS) && !names_competitors(name)
        || words.iter().any(|word| word.len() == 4 && word.parse::<u16>().is_ok())
    {
        Role::Unwatched
    } else if name.contains(char::is_numeric) {
        Role::Series
    } else if any(&["status", "statut", "irm"]) {
        Role::Statuses
    } else if names_remarks(name) {
        Role::Remarks
    } else if names_competitors(name) {
        Role::Names
    } else if words.is_empty()
        || is_named_like_a_place(name)
        || words.iter().all(|word| {
            ["code", "flag", "result", "outcome", "finish", "race", "final"]
                .contains(&word.as_str())
        })
    {
        Role::Likely
    } else {
        Role::Other
    }
}

impl<'r> StatusColumns<'r> {
    pub(super) fn new(rules: &'r BoundRules) -> Self {
        let program = &rules.program;
        let mut roles: Vec<Role> =
            rules.reader.schema.names.iter().map(|name| role_by_name(name)).collect();
        let quoted = texts_that_rank(rules);
        for (column, role) in roles.iter_mut().enumerate() {
            let is_a_mark = program.read_columns[column] && rules.scored_columns[column];
            if rules.key_inputs[column]
                || is_a_mark
                || *role == Role::Flags && rules.scored_columns[column]
            {
                *role = Role::Unwatched;
            }
        }
        for column in rules.inputs_of(&rules.per_formulas) {
            roles[column] = Role::Unwatched;
        }
        for column in
            (0..roles.len()).filter(|&column| rules.reader.schema.unpivoted_into(column) != column)
        {
            roles[column] = Role::Unwatched;
        }
        for column in rules.inputs_of(&rules.each_formulas) {
            roles[column] = Role::Names;
        }
        // A condition that sets finishers apart has dealt with all the others.
        for condition in rules.filters.iter().chain(&rules.unranked) {
            let names_finishers =
                |part: &&Expr| matches!(part, Expr::Text(text) if is_finished(text.trim()));
            if program.sources([&condition.expr]).iter().any(names_finishers) {
                rules
                    .inputs_of([condition])
                    .into_iter()
                    .for_each(|column| roles[column] = Role::Unwatched);
            }
        }
        Self { rules, holds_only_statuses: vec![OnceLock::new(); roles.len()], roles, quoted }
    }

    /// The columns with one of these roles.
    pub(super) fn with(&self, roles: &[Role]) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| roles.contains(&self.roles[column])).collect()
    }

    pub(super) fn is_quoted(&self, cell: &str) -> bool {
        self.quoted.iter().any(|text| text.eq_ignore_ascii_case(cell))
    }

    /// What each of a batch's cells means.
    pub(super) fn meanings(&self, batch: &Batch<'_>, column: usize) -> Vec<Meaning> {
        let texts = batch.texts(column);
        // A column of places has too many different cells to look at each, and none says anything.
        let has_no_letter = |cell: &[u8]| cell.iter().all(|&byte| byte < b'A');
        if self.roles[column] == Role::Likely && texts.iter().all(has_no_letter) {
            return vec![Meaning::Nothing; texts.len()];
        }
        let dictionary = Dictionary::of(&texts);
        let meanings = dictionary.map(&texts, |cell| self.meaning(column, cell.trim()));
        dictionary.codes.iter().map(|&code| meanings[code as usize]).collect()
    }

    /// `cell` is trimmed.
    pub(super) fn meaning(&self, column: usize, cell: &str) -> Meaning {
        let role = self.roles[column];
        if cell.is_empty() {
            return Meaning::Nothing;
        } else if is_finished(cell) {
            return Meaning::Finished;
        } else if self.is_quoted(cell) {
            return Meaning::Nothing;
        } else if role == Role::Flags {
            return self.meaning_of_flag(column, cell);
        }
        let Some(status) = status_in(cell) else {
            return if is_also_fine(cell) {
                Meaning::Nothing
            } else if matches!(role, Role::Statuses | Role::Remarks) && mentions_a_status(cell) {
                Meaning::Doubtful
            } else {
                Meaning::Unknown
            };
        };
        let [is_pure, is_pure_but_for_numbers] = self.holds_only_statuses(column);
        match (role, status) {
            (Role::Statuses | Role::Remarks, Status::Out) => Meaning::NoPlace,
            (Role::Statuses | Role::Remarks, Status::Doubtful) => Meaning::Doubtful,
            (Role::Statuses | Role::Remarks | Role::Likely, Status::MaybeOut) if is_pure => {
                Meaning::NoPlace
            }
            (Role::Likely, Status::Out) if is_pure_but_for_numbers => Meaning::NoPlace,
            (Role::Likely | Role::Other, Status::Out | Status::Doubtful) if is_pure => {
                Meaning::Doubtful
            }
            _ => Meaning::Unknown,
        }
    }

    fn meaning_of_flag(&self, column: usize, cell: &str) -> Meaning {
        if YES.contains(&&*cell.to_lowercase()) || status_in(cell) == Some(Status::Out) {
            return Meaning::NoPlace;
        }
        // In a table of points, such a column counts the races that were not finished.
        let may_count = self.rules.by[0].is_descending
            && self.rules.reader.schema.names[column].trim().len() <= 4;
        if cell == "1"
            && !may_count
            && self.all_cells(column, |cell| matches!(cell, "" | "0" | "1"))
        {
            Meaning::Doubtful
        } else {
            Meaning::Nothing
        }
    }

    fn holds_only_statuses(&self, column: usize) -> [bool; 2] {
        let fits =
            |cell: &str| is_finished(cell) || status_in(cell).is_some() || is_also_fine(cell);
        let is_number =
            |cell: &str| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
        *self.holds_only_statuses[column].get_or_init(|| {
            let fit = self.all_cells(column, fits);
            [fit && self.all_cells(column, |cell| !is_number(cell)), fit]
        })
    }

    fn all_cells(&self, column: usize, fits: impl Fn(&str) -> bool) -> bool {
        let mut all_fit = true;
        let look = |cells: &[std::borrow::Cow<'_, str>]| {
            all_fit = fits(cells.get(column).map_or("", |cell| cell.trim()));
            if all_fit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        self.rules.reader.schema.locale.as_ref().map(|sample| sample.each_row(look));
        all_fit
    }
}
