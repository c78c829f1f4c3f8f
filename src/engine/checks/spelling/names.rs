//! Finding, among the distinct names of a column, those that are one.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::likeness::{Holds, Likeness, is_code, likeness, push_loosest, sketch};
use super::meetings::Meetings;
use crate::Error;
use crate::base::message::{Message, line, message, quote};
use crate::base::note::Note;
use crate::base::repeats::may_repeat;
use crate::base::text::{counted, excerpt};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::table::SPELLING;
use crate::engine::group::numbering::Merger;
use crate::formula::{Expr, Formula};
use crate::value::{KeyTable, Keys, PART_END, shown_key};

/// This many names show whether a column holds codes.
const SAMPLED_NAMES: u32 = 200;

/// Distinct names, each of one part for each of some columns.
pub(in crate::engine) struct Names<'a> {
    /// Those of the second are numbered on from the first's.
    tables: [&'a KeyTable; 2],
    count: usize,
    sets: OnceCell<Vec<Vec<u32>>>,
}

impl<'a> Names<'a> {
    pub(in crate::engine) fn of(table: &'a KeyTable) -> Self {
        Self { tables: [table; 2], count: table.len(), sets: OnceCell::new() }
    }

    pub(super) fn of_both(tables: [&'a KeyTable; 2]) -> Self {
        Self { tables, count: tables[0].len() + tables[1].len(), sets: OnceCell::new() }
    }

    pub(super) fn name(&self, number: u32) -> &'a [u8] {
        let [first, second] = self.tables;
        number
            .checked_sub(first.len() as u32)
            .map_or_else(|| first.name(number), |at| second.name(at))
    }

    /// Whether all are codes of one length in capitals, as in most large tables. Those can differ only truly.
    fn are_plain_codes(&self) -> bool {
        let model = self.name(0);
        let is_plain = |byte: &u8| byte.is_ascii_digit() | byte.is_ascii_uppercase();
        let ends = Vec::from_iter((0..model.len()).filter(|&at| model[at] == PART_END));
        let are_plain = |table: &&KeyTable| {
            table.joined_names(model.len()).is_some_and(|bytes| {
                let others = bytes
                    .chunks(128)
                    .map(|some| some.iter().map(|it| u8::from(!is_plain(it))).sum::<u8>());
                others.map(usize::from).sum::<usize>() == ends.len() * table.len()
                    && ends
                        .iter()
                        .all(|&at| bytes.chunks_exact(model.len()).all(|name| name[at] == PART_END))
            })
        };
        self.tables[..1 + usize::from(self.count > self.tables[0].len())].iter().all(are_plain)
    }

    fn parts(&self, number: u32) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.name(number).split(|&byte| byte == PART_END)
    }

    pub(super) fn shown(&self, number: u32) -> String {
        shown_key(self.name(number))
    }

    /// The sets of two or more names that are at all alike, each in ascending order.
    pub(super) fn lookalikes(&self) -> Vec<Vec<u32>> {
        if self.count == 0 || self.are_plain_codes() {
            return Vec::new();
        }
        let sketches =
            Vec::from_iter((0..self.count as u32).map(|number| sketch(self.name(number))));
        let suspects = may_repeat(&[&sketches])(&sketches);
        let suspects = Vec::from_iter(suspects.into_iter().map(|number| number as u32));
        let (mut forms, mut firsts) = (KeyTable::with_room(suspects.len()), Vec::new());
        let mut sets = BTreeMap::<u32, Vec<u32>>::new();
        for some in suspects.chunks(1024) {
            let keys = Keys::written(some.len(), |at, out| {
                for part in self.parts(some[at]) {
                    push_loosest(part, out);
                    out.push(PART_END);
                }
                out.pop();
            });
            for (&number, form) in some.iter().zip(forms.number(&keys)) {
                match firsts.get(form as usize) {
                    Some(&first) => sets.entry(first).or_insert_with(|| vec![first]).push(number),
                    None => firsts.push(number),
                }
            }
        }
        sets.into_values().collect()
    }

    /// The same, unless the check is off.
    fn checked_sets(&self, rules: &BoundRules) -> &[Vec<u32>] {
        self.sets
            .get_or_init(|| if rules.checks(&SPELLING) { self.lookalikes() } else { Vec::new() })
    }

    pub(in crate::engine) fn has_lookalikes(&self, rules: &BoundRules) -> bool {
        !self.checked_sets(rules).is_empty()
    }

    /// What each part's column holds. `are_numbers` tells those that the rules read as numbers.
    pub(super) fn columns(&self, are_numbers: impl IntoIterator<Item = bool>) -> Vec<Holds> {
        let sample = 0..SAMPLED_NAMES.min(self.count as u32);
        let holds = |(at, numbers)| {
            let is_a_code = |&number: &u32| {
                self.parts(number)
                    .nth(at)
                    .is_some_and(|part| is_code(&String::from_utf8_lossy(part)))
            };
            Holds {
                numbers,
                codes: 5 * sample.clone().filter(is_a_code).count() > sample.len().max(5),
            }
        };
        are_numbers.into_iter().enumerate().map(holds).collect()
    }

    pub(super) fn likeness(&self, [a, b]: [u32; 2], columns: &[Holds]) -> Likeness {
        let holds = columns.iter().copied().chain(std::iter::repeat(Holds::default()));
        let pairs = self.parts(a).zip(self.parts(b)).zip(holds);
        let of_parts = pairs.map(|((a, b), holds)| {
            likeness(&String::from_utf8_lossy(a), &String::from_utf8_lossy(b), holds)
        });
        of_parts.min().unwrap_or(Likeness::Same)
    }

    /// Joins the names that are one, if any are. The names are those of `columns`, and `by_value` joins
    /// numbers if the rules read them so. `meetings` is asked only if some names look alike.
    pub(in crate::engine) fn merge(
        &self,
        rules: &BoundRules,
        (columns, by_value): (&[&Formula], bool),
        meetings: impl FnOnce() -> Result<Meetings, Error>,
        line_of: impl Fn(u32) -> u64,
    ) -> Result<Option<Merger>, Error> {
        let sets = self.checked_sets(rules);
        if sets.is_empty() {
            return Ok(None);
        }
        let is_read = |column: &&Formula| matches!(*rules.program.unnamed(&column.expr), Expr::Column(at) if by_value && rules.program.read_columns[at]);
        let (holds, met) = (self.columns(columns.iter().map(is_read)), meetings()?.among(sets));
        let mut pairs = Vec::new();
        for set in sets {
            let mut distinct: Vec<u32> = Vec::new();
            for &number in set {
                let alike =
                    distinct.iter().map(|&other| (other, self.likeness([other, number], &holds)));
                let alike: Vec<_> = alike
                    .filter(|&(other, likeness)| {
                        likeness > Likeness::Different && !met.contains(&[other, number])
                    })
                    .collect();
                match alike[..] {
                    [] => distinct.push(number),
                    [(first, Likeness::Same)] => pairs.push([first, number]),
                    [(first, _), ..] => return Err(self.refusal([first, number], &line_of)),
                }
            }
        }
        if pairs.is_empty() {
            return Ok(None);
        }
        let mut numbers: Vec<u32> = (0..self.count as u32).collect();
        pairs.iter().for_each(|&[first, number]| numbers[number as usize] = first);
        let mut firsts = Vec::new();
        for number in 0..self.count {
            numbers[number] = match numbers[number] as usize {
                first if first < number => numbers[first],
                _ => {
                    firsts.push(number as u32);
                    firsts.len() as u32 - 1
                }
            };
        }
        Ok(Some(Merger { numbers, firsts, pairs }))
    }

    #[cold]
    pub(in crate::engine) fn refusal(
        &self,
        [first, second]: [u32; 2],
        line_of: &impl Fn(u32) -> u64,
    ) -> Error {
        let doubt = message![
            quote(self.shown(second)),
            " may be the same as ",
            excerpt(self.shown(first)),
            " on ",
            line(line_of(first))
        ];
        SPELLING.refusal(line_of(second), message![doubt, ": if they are one, write them alike"])
    }

    /// Tells which names were joined.
    pub(in crate::engine) fn note(&self, merger: &Merger) -> Note {
        note_of(merger.pairs[0].map(|number| self.shown(number)), merger.pairs.len())
    }
}

/// Tells of the first of `count` spellings that were taken for others.
pub(super) fn note_of([first, second]: [String; 2], count: usize) -> Note {
    let others: Option<Message> = (count > 1)
        .then(|| format!(", and likewise {}", counted(count - 1, "other spelling")).into());
    SPELLING.note(message!["took ", quote(second), " for ", excerpt(first), others])
}
