//! One value for each group: sums, means, extremes, counts and their kin.

use std::collections::BTreeMap;

use super::passes::{Groups, Member, NOTHING, Read, Through, World, printed, readings, truths};
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::text::one_line;
use crate::engine::competitors::Buckets;
use crate::engine::details::Working;
use crate::engine::key_table::{KeyTable, Keys, push_name};
use crate::engine::running::{BatchValues, Found, Listed};
use crate::formula::{Evaluator, Expr, Formula, Gathering, Held, NO_GROUP, Reducer, Reduction};
use crate::value::{Absence, Combine, Number, Reading, Scalar, Style, Summary, Value};

fn whole(count: usize) -> Value<'static> {
    Value::Scalar(Scalar::number(Number::whole(count as i64)))
}

/// Both are by member, and are empty without `once per`.
#[derive(Default)]
pub(super) struct Once {
    /// For [`Through::only`]: it passes over all but the leaders.
    pub(super) only: Vec<u32>,
    /// The member that stands for this one, if it takes part.
    leaders: Vec<u32>,
}

impl Once {
    /// Gives each member its leader's value.
    pub(super) fn share(&self, values: &mut [Value<'static>]) {
        for (member, &leader) in
            self.leaders.iter().enumerate().filter(|(_, leader)| **leader != NO_GROUP)
        {
            values[member] = values[leader as usize].clone();
        }
    }
}

impl World<'_> {
    pub(super) fn reduce(
        &mut self,
        slot: usize,
        gathering: &Gathering,
        reduction: &Reduction,
    ) -> Result<(Held, Option<Working>), Error> {
        let (over, groups) =
            (gathering.over, self.groups(gathering.over, gathering.per.as_deref())?);
        let once = self.once(gathering, &[&reduction.value])?;
        let through = Through { over, filters: &gathering.filters, only: &once.only };
        let (values, working) = match reduction.function {
            Reducer::Summary(summary) => {
                let found = match self.found.remove(&slot) {
                    Some(found) => found,
                    None => self.find(reduction, summary, through, &groups)?,
                };
                let summarised = self.summarise(gathering, reduction, summary, &found, &groups)?;
                // The check on those whom `--top` leaves out goes through these values again.
                let has_missing = || found.listed.iter().any(|value| value.reading.is_err());
                if self.rules.top.is_some() && !reduction.skips_missing && has_missing() {
                    self.found.insert(slot, found);
                }
                summarised
            }
            Reducer::Nth => (self.nth(gathering, reduction, through, &groups)?, None),
            Reducer::CountIf => (self.tally(through, &reduction.value, &groups, truths)?, None),
            Reducer::CountPresent => {
                (self.tally(through, &reduction.value, &groups, are_present)?, None)
            }
            Reducer::CountDistinct => {
                (self.count_distinct(through, &reduction.value, &groups)?, None)
            }
        };
        Ok((self.for_groups(over, groups, values), working))
    }

    /// With `once per`: which members stand for those that count as one, which must agree in the `values`.
    pub(super) fn once(
        &mut self,
        gathering: &Gathering,
        values: &[&Formula],
    ) -> Result<Once, Error> {
        let Some(columns) = gathering.once_per() else { return Ok(Once::default()) };
        let all = match &gathering.per {
            Some(per) => [per, columns].concat(),
            None => [&self.rules.per_formulas[..], &self.rules.each_formulas, columns].concat(),
        };
        let (over, units) = (gathering.over, self.groups(gathering.over, Some(&all))?);
        let mut leaders = vec![NO_GROUP; units.of.len()];
        for formula in values {
            let through = Through { over, filters: &gathering.filters, only: &[] };
            let mut found = self.list(through, formula, printed)?;
            found.sort_by_key(|(member, _)| self.turn(over, *member));
            let mut firsts = vec![None; units.count];
            for entry @ (member, value) in &found {
                let (first, earlier) =
                    *firsts[units.of[*member as usize] as usize].get_or_insert(entry);
                leaders[*member as usize] = *first;
                if !self.agree(earlier, value) {
                    let listed: Vec<_> =
                        columns.iter().map(|column| column.text.as_str()).collect();
                    let clash = message![
                        format!("{} is ", one_line(&formula.text)),
                        quote(value.shown(Style::PLAIN)),
                        " here and ",
                        quote(earlier.shown(Style::PLAIN)),
                        " on ",
                        line(self.line(over, *first)),
                        format!(
                            ", but {} needs one value for each {}",
                            one_line(&gathering.text),
                            listed.join(", ")
                        )
                    ];
                    return Err(Error::data(self.line(over, *member), clash));
                }
            }
        }
        let only = (0..)
            .zip(&leaders)
            .map(|(member, &leader)| if member == leader { 0 } else { NO_GROUP });
        Ok(Once { only: only.collect(), leaders })
    }

    /// A function's `n`, for each group.
    pub(super) fn counts(
        &self,
        gathering: &Gathering,
        count: &Formula,
        groups: &Groups,
    ) -> Result<Vec<Reading<usize>>, Error> {
        let fault = |line, found: &Scalar| {
            Error::data(
                line,
                message![
                    quote(found.shown(Style::PLAIN)),
                    format!(" is not a count of values, in {}", one_line(&gathering.text))
                ],
            )
        };
        if let Expr::Constant(constant) = &count.expr {
            return Ok(vec![
                Ok(constant.as_count().ok_or_else(|| Error::rules(format!(
                    "{} needs a whole number, 0 or more, as its count",
                    one_line(&gathering.text)
                )))?);
                groups.count
            ]);
        }
        let mut counts = vec![None; groups.count];
        for (member, reading) in self.list(Through::all(gathering.over), count, readings)? {
            let here = || self.line(gathering.over, member);
            let own = match reading {
                Ok(found) => Ok(found.as_count().ok_or_else(|| fault(here(), &found))?),
                Err(absence) => Err(absence),
            };
            if *counts[groups.of[member as usize] as usize].get_or_insert(own) != own {
                return Err(Error::data(
                    here(),
                    format!(
                        "the count in {} must be the same for its whole group",
                        one_line(&gathering.text)
                    ),
                ));
            }
        }
        Ok(counts.into_iter().map(|it| it.unwrap_or(Ok(0))).collect())
    }

    fn tally(
        &self,
        through: Through<'_>,
        formula: &Formula,
        groups: &Groups,
        test: Read<bool>,
    ) -> Result<Vec<Value<'static>>, Error> {
        let mut counts = vec![0u32; groups.count];
        self.pass(
            through,
            &[formula],
            |values, formulas, members| {
                let passed =
                    members.iter().zip(test(values, formulas[0], members)?).filter(|it| it.1);
                Ok(passed.map(|it| groups.of[it.0.number as usize]).collect::<Vec<_>>())
            },
            |passed| {
                passed.into_iter().for_each(|group| counts[group as usize] += 1);
                Ok(())
            },
        )?;
        Ok(counts.into_iter().map(|it| whole(it as usize)).collect())
    }

    fn count_distinct(
        &self,
        through: Through<'_>,
        formula: &Formula,
        groups: &Groups,
    ) -> Result<Vec<Value<'static>>, Error> {
        let (mut counts, mut seen) = (vec![0; groups.count], KeyTable::with_room(0));
        self.pass(
            through,
            &[formula],
            |values, formulas, members| {
                let (mut keys, mut owners) = (Keys::with_room(members.len()), Vec::new());
                for (member, value) in members
                    .iter()
                    .zip(printed(values, formulas[0], members)?)
                    .filter(|it| !it.1.is_empty())
                {
                    let group = groups.of[member.number as usize];
                    keys.push_part(|key| {
                        key.extend_from_slice(&group.to_le_bytes());
                        push_name(key, value, None);
                    });
                    keys.end_key();
                    owners.push(group);
                }
                Ok((keys, owners))
            },
            |(keys, owners)| {
                let mut next = seen.len() as u32;
                for (group, number) in owners.into_iter().zip(seen.number(&keys)) {
                    counts[group as usize] += usize::from(number == next);
                    next = next.max(number + 1);
                }
                Ok(())
            },
        )?;
        Ok(counts.into_iter().map(whole).collect())
    }

    fn nth(
        &self,
        gathering: &Gathering,
        reduction: &Reduction,
        through: Through<'_>,
        groups: &Groups,
    ) -> Result<Vec<Value<'static>>, Error> {
        let mut found = self.list(through, &reduction.value, readings)?;
        found.retain(|it| it.1.is_ok() || !reduction.skips_missing);
        found.sort_by_key(|it| self.turn(gathering.over, it.0));
        let buckets = Buckets::new(found.iter().map(|it| groups.of[it.0 as usize]), groups.count);
        let pick = |(group, count): (usize, Reading<usize>)| match count {
            Ok(count) => buckets
                .get(group)
                .get(count.wrapping_sub(1))
                .map_or(NOTHING, |&at| found[at as usize].1.clone().into()),
            Err(absence) => Value::Missing(absence),
        };
        Ok(self
            .counts(gathering, &reduction.counts[0], groups)?
            .into_iter()
            .enumerate()
            .map(pick)
            .collect())
    }

    fn find(
        &self,
        reduction: &Reduction,
        summary: &Summary,
        through: Through<'_>,
        groups: &Groups,
    ) -> Result<Found, Error> {
        let mut found = Found::new(summary, groups.count);
        self.pass(
            through,
            &[&reduction.value],
            |values, formulas, members| {
                BatchValues::read(
                    values,
                    formulas[0],
                    (reduction, summary),
                    members.iter().map(|it| (it.row, it.number)),
                )
            },
            |values| {
                found.add(values, (&groups.of, 0), groups.count);
                Ok(())
            },
        )?;
        Ok(found)
    }

    fn summarise(
        &mut self,
        gathering: &Gathering,
        reduction: &Reduction,
        summary: &Summary,
        Found { running, listed }: &Found,
        groups: &Groups,
    ) -> Result<(Vec<Value<'static>>, Option<Working>), Error> {
        let all_counts = reduction.picks.iter().map(|it| &it.1).chain(&reduction.counts);
        let all_counts: Vec<_> =
            all_counts.map(|it| self.counts(gathering, it, groups)).collect::<Result<_, _>>()?;
        let buckets = Buckets::new(listed.iter().map(|it| it.group), groups.count);
        let (mut skipped, mut dropped, mut numbers) = (BTreeMap::new(), Vec::new(), Vec::new());
        let text = one_line(&gathering.text);
        let one = |(group, &(_, ran)): (usize, &(i64, u32))| {
            let (mut kind, mut absences) = (running.kind.filter(|_| ran > 0), [None; 2]);
            let entries = || buckets.get(group).iter().map(|&at| &listed[at as usize]);
            numbers.clear();
            for Listed { member, reading, .. } in entries() {
                match reading {
                    Ok(value) => {
                        kind = kind
                            .unwrap_or(value.kind)
                            .with(value.kind)
                            .filter(|&it| summary.accepts(it));
                        let unfit = || {
                            message![
                                quote(value.shown(Style::PLAIN)),
                                format!(
                                    " does not fit with the other values, or is not a number, in {text}"
                                )
                            ]
                        };
                        kind.ok_or_else(|| {
                            Error::data(self.line(gathering.over, *member), unfit())
                        })?;
                        numbers.push(value.amount.clone());
                    }
                    Err(absence) => {
                        let worst = &mut absences[usize::from(reduction.skips_missing)];
                        *worst = Some(*absence).max(*worst);
                        if reduction.skips_missing && *absence != Absence::NO_VALUE {
                            *skipped.entry(*absence).or_default() += 1;
                        }
                    }
                }
            }
            let counts: Result<Vec<usize>, Absence> =
                all_counts.iter().map(|it| it[group]).collect();
            let (counts, kind) = match (counts, absences, kind) {
                (Err(absence), ..) | (_, [Some(absence), _], _) | (_, [_, Some(absence)], None) => {
                    return Ok(Value::Missing(absence));
                }
                (.., None) => {
                    return Ok(if summary.combine == Combine::Sum { whole(0) } else { NOTHING });
                }
                (Ok(counts), _, Some(kind)) => (counts, kind),
            };
            let (picked, counts) = counts.split_at(reduction.picks.len());
            let (counts, mut left_out) =
                ([0, 1].map(|at| counts.get(at).copied().unwrap_or(0)), Vec::new());
            for (&(is_highest, _), &count) in reduction.picks.iter().zip(picked) {
                numbers
                    .sort_unstable_by(|a: &Number, b| if is_highest { b.cmp(a) } else { a.cmp(b) });
                left_out.extend(numbers.drain(count.min(numbers.len())..));
            }
            if self.rules.explain.is_some() && gathering.per.is_none() {
                left_out.extend(summary.dropped(numbers.clone(), counts));
                dropped.resize(group, Vec::new());
                dropped.push(left_out.into_iter().map(|it| Scalar::new(kind, it)).collect());
            }
            let result = running.summarise(group, summary, &mut numbers, counts);
            let first_line = || entries().next().map(|it| self.line(gathering.over, it.member));
            let result =
                result.map_err(|why| Error::data(first_line(), format!("{why} in {text}")))?;
            Ok(result.map_or(NOTHING, |it| Value::Scalar(Scalar::new(kind, it))))
        };
        let values = running.figures.iter().enumerate().map(one).collect::<Result<_, Error>>()?;
        if !skipped.is_empty() {
            self.skipped
                .insert(format!("{:?} {:?}", reduction.value.expr, gathering.filters), skipped);
        }
        Ok((values, Some(Working::Dropped(dropped))))
    }
}

fn are_present<'b>(
    values: &mut Evaluator<'b>,
    formula: &'b Formula,
    members: &[Member],
) -> Result<Vec<bool>, Error> {
    Ok(printed(values, formula, members)?
        .into_iter()
        .map(|it| !values.row.is_missing(&it))
        .collect())
}
