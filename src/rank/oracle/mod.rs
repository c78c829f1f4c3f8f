//! Random sheets under random rules, against a plain ranking on big fractions. The blocks are
//! tiny, so every run has many batches, several threads and many prunings.

mod formulas;
mod kinds;

use std::cmp::Ordering;

use num_rational::BigRational;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::string::string_regex;

use super::{AtCutoff, Rules, Table, TieStyle, rank};
use crate::{Kernel, Options};
use formulas::{
    Amount, COLUMNS, Cells, DivisionByZero, Truth, amounts, decimal, fraction, truths, whole,
};

#[derive(Clone, Debug)]
struct Case {
    /// Each row's group, label and cells.
    rows: Vec<(usize, String, Vec<String>)>,
    value: Amount,
    second_key: Option<(Amount, bool)>,
    is_descending: bool,
    then_descending: Option<bool>,
    filter: Option<Truth>,
    guests: Option<Truth>,
    is_grouped: bool,
    ties: TieStyle,
    top: Option<Top>,
    at_cutoff: AtCutoff,
    counted: Option<Truth>,
}

#[derive(Clone, Copy, Debug)]
enum Top {
    Places(usize),
    Percent(usize),
    /// As many as the group's number.
    Seats,
}

#[derive(Clone)]
struct Entrant {
    index: usize,
    /// The first is missing if it has no rank.
    keys: [Option<BigRational>; 2],
    value: Option<BigRational>,
}

fn in_order<T: Ord>(a: &Option<T>, b: &Option<T>, is_descending: bool) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if is_descending => b.cmp(a),
        (Some(a), Some(b)) => a.cmp(b),
        _ => b.is_some().cmp(&a.is_some()),
    }
}

impl Case {
    fn sheet(&self) -> String {
        let row = |(index, (group, label, cells)): (usize, &(usize, String, Vec<String>))| {
            format!("{index},{group},{label},{}\n", cells.join(","))
        };
        format!(
            "id,g,label,{}\n{}",
            COLUMNS.join(","),
            String::from_iter(self.rows.iter().enumerate().map(row))
        )
    }

    fn rules(&self) -> Rules {
        let direction = |is_descending| if is_descending { "desc" } else { "asc" };
        // A key has to read a column.
        let key = |amount: &Amount| format!("if(missing(id), 0, {amount})");
        let second = (self.second_key.iter())
            .map(|(amount, down)| format!(", {} {}", key(amount), direction(*down)));
        let by = format!("v {}{}", direction(self.is_descending), String::from_iter(second));
        let counted =
            self.counted.as_ref().map(|it| format!("count({it}) + cume_dist() - percent_rank()"));
        let top = self.top.map(|top| match top {
            Top::Places(places) => places.to_string(),
            Top::Percent(percent) => format!("{percent}%"),
            Top::Seats => if self.is_grouped { "g" } else { "0 * g + 2" }.into(),
        });
        let options = [
            ("then", self.then_descending.map(|down| format!("label {}", direction(down)))),
            ("where", self.filter.as_ref().map(Truth::to_string)),
            ("unranked", self.guests.as_ref().map(Truth::to_string)),
            ("per", self.is_grouped.then(|| "g".into())),
            ("top", top),
        ];
        let rules = Rules::allowing_all().derive("v", &format!("0 * id + {}", self.value));
        let rules = rules.derive("late", counted.as_deref().unwrap_or("rank()")).by(&by);
        let rules = rules.ties(self.ties).at_cutoff(self.at_cutoff).select("id, rank, v, late");
        let given = options.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(rules, |rules, (name, value)| rules.option(name, &value).unwrap())
    }

    fn cells(&self, index: usize) -> Cells {
        let values = self.rows[index].2.iter().map(|cell| fraction(cell)).collect();
        Cells { values, row: index + 1 }
    }

    fn entrant(&self, index: usize) -> Result<Option<Entrant>, DivisionByZero> {
        let cells = self.cells(index);
        let holds = |truth: &Option<Truth>| {
            truth.as_ref().map(|it| Ok(it.of(&cells)? == Some(true))).transpose()
        };
        if holds(&self.filter)? == Some(false) {
            return Ok(None);
        }
        let value = self.value.of(&cells)?;
        let is_guest = holds(&self.guests)? == Some(true);
        let first = value.clone().filter(|_| !is_guest);
        let second = self.second_key.as_ref().filter(|_| first.is_some()).map(|it| it.0.of(&cells));
        let keys = [first, second.transpose()?.flatten()];
        Ok(Some(Entrant { index, keys, value }))
    }

    fn compare(&self, a: &Entrant, b: &Entrant) -> Ordering {
        let second_descends = self.second_key.as_ref().is_some_and(|it| it.1);
        in_order(&a.keys[0], &b.keys[0], self.is_descending).then(in_order(
            &a.keys[1],
            &b.keys[1],
            second_descends,
        ))
    }

    /// The text of the standings, or else the line of the first fault where that is known.
    fn expected(&self) -> Result<String, Option<u64>> {
        let mut groups: Vec<(usize, Vec<Entrant>)> = Vec::new();
        for index in 0..self.rows.len() {
            let Some(entrant) = self.entrant(index).or(Err(Some(index as u64 + 2)))? else {
                continue;
            };
            let name = if self.is_grouped { self.rows[index].0 } else { 2 };
            match groups.iter_mut().find(|group| group.0 == name) {
                Some(group) => group.1.push(entrant),
                None => groups.push((name, vec![entrant])),
            }
        }
        let texts =
            groups.into_iter().map(|(name, entrants)| self.group(name, entrants).or(Err(None)));
        Ok(format!("id,rank,v,late\n{}", texts.collect::<Result<String, _>>()?))
    }

    fn group(&self, seats: usize, entrants: Vec<Entrant>) -> Result<String, DivisionByZero> {
        let (mut ranked, others): (Vec<_>, Vec<_>) =
            entrants.into_iter().partition(|it| it.keys[0].is_some());
        if let Some(is_descending) = self.then_descending {
            let label = |it: &Entrant| {
                let text = &self.rows[it.index].1;
                (!text.is_empty()).then(|| fraction(text).ok_or(text))
            };
            ranked.sort_by(|a, b| in_order(&label(a), &label(b), is_descending));
        }
        ranked.sort_by(|a, b| self.compare(a, b));
        let mut meeting = 0;
        for (entrant, truth) in ranked.iter().zip(self.counted.iter().cycle()) {
            meeting += usize::from(truth.of(&self.cells(entrant.index))? == Some(true));
        }
        let (count, mut text, mut above) = (ranked.len(), String::new(), 0);
        for (scores, tie) in (1..).zip(ranked.chunk_by(|a, b| self.compare(a, b).is_eq())) {
            let through = above + tie.len();
            for (place, entrant) in (above + 1..).zip(tie) {
                let rank = match self.ties {
                    TieStyle::Competition => whole(above + 1),
                    TieStyle::Dense => whole(scores),
                    TieStyle::Ordinal => whole(place),
                    TieStyle::Modified => whole(through),
                    TieStyle::Average => whole(above + 1 + through) / whole(2),
                };
                let share = whole(meeting) + whole(through) / whole(count)
                    - whole(above) / whole((count - 1).max(1));
                let late = if self.counted.is_some() { &share } else { &rank };
                if self.is_kept([above + 1, place, through, scores], count, seats) {
                    let value = entrant.value.as_ref().map(decimal).unwrap_or_default();
                    text += &format!(
                        "{},{},{value},{}\n",
                        entrant.index,
                        decimal(&rank),
                        decimal(late)
                    );
                }
            }
            above = through;
        }
        for entrant in others.iter().filter(|_| self.top.is_none()) {
            text += &format!(
                "{},,{},\n",
                entrant.index,
                entrant.value.as_ref().map(decimal).unwrap_or_default()
            );
        }
        Ok(text)
    }

    fn is_kept(
        &self,
        [first, place, last, scores]: [usize; 4],
        count: usize,
        seats: usize,
    ) -> bool {
        let (places, counts_rows) = match self.top {
            None => return true,
            Some(Top::Places(places)) => (places, false),
            Some(Top::Seats) => (seats, false),
            Some(Top::Percent(percent)) => ((percent * count).div_ceil(100), true),
        };
        places
            >= match (self.at_cutoff, self.ties) {
                (AtCutoff::Drop, _) => last,
                (AtCutoff::Split, _) | (_, TieStyle::Ordinal) => place,
                (_, TieStyle::Dense) if !counts_rows => scores,
                _ => first,
            }
    }

    /// The text of the standings and their notes, or the error.
    fn found(
        &self,
        kernel: Kernel,
        block_bytes: usize,
        threads: usize,
        as_table: bool,
    ) -> Result<(String, String), crate::Error> {
        let mut options = Options::default().kernel(kernel).threads(threads.try_into().unwrap());
        options.block_bytes = block_bytes;
        let (sheet, rules, mut text) = (self.sheet(), self.rules(), Vec::new());
        let standings = match as_table {
            true => Table::read_for(&sheet, &rules, &options)?.rank(&rules, &options)?,
            false => rank(&sheet, &rules, &options)?,
        };
        standings.write_to(&mut text)?;
        Ok((String::from_utf8(text).unwrap(), format!("{:?}", standings.notes())))
    }
}

fn rows() -> impl Strategy<Value = Vec<(usize, String, Vec<String>)>> {
    let texts = |pattern| string_regex(pattern).unwrap().boxed();
    let label = texts("|[1-9]|1[0-9]|(student)?[b-dé]{1,2}|student(aaaaaaaa)?[b-d]{0,2}");
    let cells = [
        "[1-4]",
        "[1-9]|[1-9]\\.[05]|[0-9]|NA|",
        "-?[1-9][0-9]?(\\.[0-9]{1,3})?|[1-9]|DNS",
        "[1-3]|[1-9]|[1-9]\\.5|-?9[0-9]{17,18}|[1-9][0-9]{9}",
        "[1-3]|0\\.3(0{15}[1-4])?|1[0-9]{24}|",
    ];
    let row = |cell| (0..4usize, label.clone(), prop::collection::vec(texts(cell), COLUMNS.len()));
    prop::strategy::Union::new(cells.map(|cell| prop::collection::vec(row(cell), 0..70)))
}

fn cases() -> impl Strategy<Value = Case> {
    use TieStyle::*;
    let top = prop_oneof![3 => (0..6usize).prop_map(Top::Places), 1 => (0..=100usize).prop_map(Top::Percent), 1 => Just(Top::Seats)];
    let truth = || weighted(0.25, truths(amounts()));
    let keys =
        (amounts(), weighted(0.5, (amounts(), any::<bool>())), any::<(bool, Option<bool>, bool)>());
    let ties = select(&[Competition, Dense, Ordinal, Modified, Average][..]);
    let cut =
        (ties, weighted(0.6, top), select(&[AtCutoff::Keep, AtCutoff::Drop, AtCutoff::Split][..]));
    (rows(), keys, [truth(), truth(), truth()], cut).prop_map(
        |(rows, keys, [filter, guests, counted], cut)| {
            let (
                (value, second_key, (is_descending, then_descending, is_grouped)),
                (ties, top, at_cutoff),
            ) = (keys, cut);
            Case {
                rows,
                value,
                second_key,
                is_descending,
                then_descending,
                filter,
                guests,
                is_grouped,
                ties,
                top,
                at_cutoff,
                counted,
            }
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded(250))]

    #[test]
    fn every_way_of_ranking_agrees_with_plain_fractions(case in cases(), block_bytes in 8..400usize) {
        let careful = Kernel::available().last().unwrap();
        let runs = [(Kernel::best(), block_bytes, 2, false), (Kernel::best(), block_bytes, 2, true), (Kernel::best(), 1 << 16, 1, false), (careful, 1 << 16, 1, false)];
        let [first, others @ ..] = runs.map(|(kernel, bytes, threads, as_table)| case.found(kernel, bytes, threads, as_table));
        let told = |run: &Result<_, crate::Error>| format!("{:?}", run.as_ref().map_err(ToString::to_string));
        for other in &others {
            prop_assert_eq!(told(&first), told(other), "{:?}", case.rules());
        }
        match (first, case.expected()) {
            (Ok((found, _)), Ok(expected)) => prop_assert_eq!(found, expected, "{:?}", case.rules()),
            (Err(error), Err(line)) => {
                prop_assert!(error.to_string().contains("division by zero"), "{error}");
                prop_assert!(line.is_none() || line == error.line(), "{error}");
            }
            (found, expected) => prop_assert!(false, "{found:?} is not {expected:?} under {:?}", case.rules()),
        }
    }
}
