//! Someone whom `--top` leaves out for a missing mark, who would make the cut if it counted as 0.
//! Without `--top` they are listed with no place, for all to see.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::one_row::skipped_mark;
use crate::Error;
use crate::base::message::{Message, message, option};
use crate::base::remedy::Remedy;
use crate::base::text::one_line;
use crate::engine::binding::rules::{BoundRules, Top};
use crate::engine::binding::settings::{AtCutoff, TieStyle};
use crate::engine::checks::table::ABSENCE;
use crate::engine::gather::{Taken, World};
use crate::engine::order::keys::KeyValue;
use crate::engine::order::sorted_rows::places;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::{Evaluator, Expr, Frame, Gathered, How, ZeroFilled};
use crate::value::{Absence, Style, Value};

struct LeftOut<'r> {
    rules: &'r BoundRules,
    /// The keys of `--by`.
    keys: Vec<ZeroFilled>,
    /// The values from many rows, with 0 for each missing mark.
    gathered: Gathered,
    /// By group: the best of those who have no place.
    best: SoFar<HashMap<u32, Candidate>>,
}

struct Candidate {
    line: u64,
    /// What its keys would be.
    keys: Vec<Value<'static>>,
    absence: Absence,
    column: Option<usize>,
}

/// The first key with its missing marks as 0, if the highest wins and there is a cutoff.
fn first_key(rules: &BoundRules) -> Option<ZeroFilled> {
    let key = rules.by.first().filter(|key| {
        key.is_descending && !key.is_missing_last && rules.top.is_some() && rules.seats.is_none()
    })?;
    Some(ZeroFilled::new(&key.formula, &rules.program))
}

/// Works out each sum of a competitor's rows once more, with 0 for its missing marks.
pub(super) fn fill_with_zeros(world: &mut World<'_>) -> Result<(), Error> {
    for mark in first_key(world.rules).map(|key| key.marks).unwrap_or_default() {
        let Expr::Held(slot) = mark.expr else { continue };
        let Some(Taken::Accumulated(mut accumulator)) = world.taken.remove(&slot) else { continue };
        Arc::make_mut(&mut accumulator).fill_with_zeros();
        let mut with_zeros = world.afresh();
        with_zeros.taken.insert(slot, Taken::Accumulated(accumulator));
        if with_zeros.fill(slot).is_ok() {
            let filled = with_zeros.gathered.held[slot].take();
            world.gathered.zero_filled.extend(filled.map(|held| (slot, held)));
        }
    }
    Ok(())
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let has_several = first_key(rules)?.marks.len() > 1 || !rules.gathered.zero_filled.is_empty();
    if !has_several {
        return None;
    }
    let mut gathered = rules.gathered.clone();
    for (slot, held) in &rules.gathered.zero_filled {
        gathered.held[*slot] = Some(held.clone());
    }
    let keys = rules.by.iter().map(|key| ZeroFilled::new(&key.formula, &rules.program)).collect();
    Some(Box::new(LeftOut { rules, keys, gathered, best: SoFar::default() }))
}

impl LeftOut<'_> {
    /// `Less` if the first keys are the better.
    fn order<'k>(&self, a: &[Value<'_>], b: impl Fn(usize) -> KeyValue<'k>) -> Ordering {
        let by_key = |(at, key): (usize, &crate::formula::Key)| {
            KeyValue::of(&a[at]).against(&b(at), key.is_descending)
        };
        let mut orders = self.rules.by.iter().enumerate().map(by_key);
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn keep_best(&self, best: &mut HashMap<u32, Candidate>, group: u32, new: Candidate) {
        let is_better =
            |old: &Candidate| self.order(&new.keys, |at| KeyValue::of(&old.keys[at])).is_lt();
        if best.get(&group).is_none_or(is_better) {
            best.insert(group, new);
        }
    }

    /// The row with its missing marks as 0, if it has some other mark and would score.
    fn candidate<'a>(
        &'a self,
        as_written: &mut Evaluator<'a>,
        filled: &mut Evaluator<'a>,
        row: usize,
    ) -> Option<Candidate> {
        let marks = &self.keys[0].marks;
        marks.iter().find(|mark| matches!(filled.row.at(row).scalar(mark), Ok(Ok(_))))?;
        let keys =
            self.keys.iter().map(|key| filled.row.at(row).scalar(&key.formula).map(Value::from));
        let keys: Vec<Value<'static>> = keys.collect::<Result<_, _>>().ok()?;
        matches!(&keys[0], Value::Scalar(first) if !first.amount.is_zero()).then_some(())?;
        let (mark, absence) = (marks.iter())
            .find_map(|mark| Some((mark, as_written.row.at(row).scalar(mark).ok()?.err()?)))?;
        let column = match mark.expr {
            Expr::Column(column) => Some(column),
            Expr::Held(slot) => match &self.rules.program.gatherings[slot].how {
                How::Reduce(reduction) => self.rules.inputs_of([&reduction.value]).pop(),
                _ => None,
            },
            _ => None,
        };
        Some(Candidate { line: filled.frame.batch.offset(row).line, keys, absence, column })
    }

    /// Those of the candidates that would be listed.
    fn making_the_cut<'c>(
        &self,
        best: &'c HashMap<u32, Candidate>,
        collector: &Collector,
    ) -> Vec<&'c Candidate> {
        let rules = self.rules;
        let counts_scores = rules.ties == TieStyle::Dense
            && rules.at_cutoff == AtCutoff::Keep
            && !matches!(rules.top, Some(Top::Percent(_)));
        let mut fields = HashMap::<u32, Field>::default();
        for chunk in &collector.store.chunks {
            for row in 0..chunk.len() {
                let section = chunk.keys[0].numerators.get(row);
                let group = (section / 2) as u32;
                let Some(candidate) = best.get(&group).filter(|_| section % 2 == 0) else {
                    continue;
                };
                let (field, key) =
                    (fields.entry(group).or_default(), |at: usize| chunk.keys[at + 1].get(row));
                field.ranked += 1;
                let is_ahead = match self.order(&candidate.keys, key) {
                    Ordering::Equal => rules.at_cutoff == AtCutoff::Drop,
                    order => order.is_gt(),
                };
                let score = || {
                    Vec::from_iter(
                        (0..rules.by.len()).map(|at| key(at).owned().shown(Style::PLAIN)),
                    )
                };
                field.ahead +=
                    u32::from(is_ahead && (!counts_scores || field.scores.insert(score())));
            }
        }
        let makes_it = |(group, _): &(&u32, &Candidate)| {
            let (ranked, ahead) =
                fields.get(group).map_or((0, 0), |field| (field.ranked, field.ahead));
            places(rules, &collector.findings.top_places, **group as usize, ranked + 1)
                > Some(ahead)
        };
        best.iter().filter(makes_it).map(|(_, candidate)| candidate).collect()
    }

    fn refusal(&self, candidate: &Candidate) -> Error {
        let Candidate { line, keys, absence, column } = candidate;
        let (rules, key) = (self.rules, one_line(&self.rules.by[0].formula.text));
        let scoring: Message = match *absence {
            Absence::NO_VALUE => "to count it as 0, use coalesce()".into(),
            Absence::EMPTY => Remedy::ValueWord("=0".into()).into(),
            word => Remedy::ValueWord(format!("{}=0", rules.reader.spelling(word))).into(),
        };
        let whom = if rules.program.has_competitors { "competitor" } else { "row" };
        let cause = message![
            column.map(|column| message![rules.reader.column_named(column), ": "]),
            skipped_mark(*absence, rules),
            format!(" leaves this {whom} without a place, so "),
            option("top"),
            format!(
                " would not list it, though it makes the cut with {} ",
                keys[0].shown(Style::PLAIN)
            ),
            "if that counts as 0: ",
            scoring,
            rules.program.has_competitors.then_some("; to skip it, use present(...)"),
            "; ",
            Remedy::Unrank(format!("missing({key})"))
        ];
        ABSENCE.refusal(*line, cause)
    }
}

/// The ranked rows of a candidate's group.
#[derive(Default)]
struct Field {
    ranked: u32,
    /// How many places are taken before the candidate's.
    ahead: u32,
    /// The keys of those rows, where equal ones take one place.
    scores: HashSet<Vec<String>>,
}

impl RowStage for LeftOut<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        if scanner.keyless_rows.is_empty() {
            return Ok(None);
        }
        let frame = Frame { gathered: &self.gathered, ..scanner.values.frame };
        let mut filled = Evaluator::new(frame, scanner.kernel);
        scanner.keyless_rows.sort_unstable();
        let candidate =
            |&row: &usize| Some((row, self.candidate(&mut scanner.values, &mut filled, row)?));
        let candidates = Vec::from_iter(scanner.keyless_rows.iter().filter_map(candidate));
        in_turn(move |collector, start| {
            for (row, candidate) in candidates {
                let placed = Candidate { line: start.line + candidate.line, ..candidate };
                self.keep_best(&mut self.best.get(), collector.group(row), placed);
            }
            Ok(())
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let best = self.best.get();
        let listed =
            if best.is_empty() { Vec::new() } else { self.making_the_cut(&best, collector) };
        let first = listed.into_iter().min_by_key(|candidate| candidate.line);
        first.map_or(Ok(()), |candidate| Err(self.refusal(candidate)))
    }
}
