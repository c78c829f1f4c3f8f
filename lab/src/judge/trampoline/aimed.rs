//! Inputs aimed at each rule and limit of `trampoline`.

use std::iter::repeat_n;

use crate::judge::case::{Case, Row, jumbled, letters};
use crate::judge::trial::{Stage, Trial};

pub(super) fn trials() -> Vec<Trial> {
    let stages = [
        (Stage::Sample, samples()),
        (Stage::Edge, marks()),
        (Stage::Edge, medals()),
        (Stage::Largest, largest()),
    ];
    let mut trials = Vec::new();
    for (stage, cases) in stages {
        trials.extend(cases.into_iter().map(|(name, case)| Trial::built(stage, name, case)));
    }
    for execution in [1, 4, 10, 13, 20, 27, 30, 36, 39] {
        let name = format!("many-ways-to-score-{}", 30 + execution);
        trials.push(Trial::built(Stage::Edge, name, many_ways(execution)));
    }
    trials
}

#[rustfmt::skip]
fn samples() -> Vec<(&'static str, Case)> {
    vec![
        ("three-medals", written("HERON 2 5 7 6 9 4 6 / CRANE 4 3 8 2 5 6 4 / EGRET 1 9 8 7 8 6 7 / STORK 5 1 4 2 3 6 5")),
        ("tie-for-bronze", written("WRENS 3 2 4 5 6 5 9 / LARKS 6 7 1 8 4 3 5 / TERNS 4 0 1 2 3 4 7 / ROOKS 5 4 6 2 8 5 7")),
    ]
}

#[rustfmt::skip]
fn marks() -> Vec<(&'static str, Case)> {
    vec![
        ("all-score-0", scoring([0, 0, 0])),
        ("all-score-100", scoring([100, 100, 100])),
        ("equal-marks", written("AAAAA 0 5 5 5 5 5 5 / BBBBB 1 10 10 10 10 10 10 / CCCCC 2 1 1 1 1 1 1")),
        ("repeated-highest", written("AAAAA 0 9 9 1 2 3 4 / BBBBB 1 1 10 10 10 10 10 / CCCCC 2 2 7 3 7 4 7")),
        ("repeated-lowest", written("AAAAA 0 1 1 6 7 8 9 / BBBBB 1 3 3 3 3 3 10 / CCCCC 2 8 2 7 2 6 2")),
        ("extremes-first-and-last", written("AAAAA 0 10 2 3 4 5 1 / BBBBB 1 1 2 3 4 5 10 / CCCCC 2 9 0 3 4 5 6")),
        ("extremes-in-the-middle", written("AAAAA 0 2 10 1 3 4 5 / BBBBB 1 2 3 10 1 4 5 / CCCCC 2 2 3 4 10 0 5")),
        ("marks-outweigh-problems", written("AAAAA 3 0 0 0 0 0 10 / BBBBB 0 8 8 8 8 8 0 / CCCCC 1 6 6 6 6 6 6 / DDDDD 2 3 3 3 3 3 3")),
        ("first-and-last-codes", written("ZZZZZ 1 0 0 0 0 0 0 / AAAAA 1 0 0 0 0 0 0 / AAAAB 1 0 0 0 0 0 0 / BAAAA 1 0 0 0 0 0 0")),
    ]
}

#[rustfmt::skip]
fn medals() -> Vec<(&'static str, Case)> {
    vec![
        ("three-teams-rising", scoring([9, 10, 100])),
        ("fourth-misses-by-one", scoring([47, 50, 48, 49])),
        ("bronze-scores-0", scoring([0, 20, 0, 30, 0])),
        ("two-golds", scoring([40, 60, 50, 60])),
        ("three-golds", scoring([60, 50, 60, 60])),
        ("four-golds", scoring([60, 60, 50, 60, 60])),
        ("two-silvers", scoring([50, 40, 60, 50])),
        ("three-silvers", scoring([50, 50, 40, 60, 50])),
        ("two-bronzes", scoring([40, 60, 30, 40, 50])),
        ("two-golds-and-two-bronzes", scoring([50, 60, 50, 60, 40])),
        ("tie-for-fourth", scoring([30, 60, 30, 40, 50])),
        ("bronzes-overtaken-by-the-last-row", scoring([40, 40, 60, 40, 50, 70])),
        ("tie-of-17", scoring(repeat_n(50, 17))),
        ("ties-of-40", scoring([50, 30].repeat(40).into_iter().chain([70]))),
        ("every-score-rising", scoring(0..=100)),
        ("256-golds", scoring(repeat_n(50, 256).chain([40]))),
        ("1000-golds", scoring(repeat_n(50, 1_000))),
        ("1000-medallists-leaders-last", scoring(repeat_n(50, 998).chain([40, 60, 70]))),
        ("1000-medallists-leader-first", scoring([70, 40].into_iter().chain(repeat_n(50, 999)))),
        ("1001-tied-then-overtaken", scoring(repeat_n(50, 1_001).chain([60, 60, 60]))),
        ("1000-overtake-1500", scoring(repeat_n(50, 1_500).chain(repeat_n(51, 1_000)))),
    ]
}

#[rustfmt::skip]
fn largest() -> Vec<(&'static str, Case)> {
    let bronzes = |row: usize| match row {
        0 => 99,
        99_999 => 100,
        ..=99_800 if row.is_multiple_of(100) => 98,
        _ => 97,
    };
    vec![
        ("998-bronzes-among-99000-fourths", scoring((0..100_000).map(bronzes))),
        ("99997-tied-for-fourth", scoring([1, 1].into_iter().chain(repeat_n(0, 99_997)).chain([1]))),
    ]
}

fn written(rows: &str) -> Case {
    Case::written(&[], rows)
}

fn teams(marks: impl Iterator<Item = [u8; 7]>) -> Case {
    let row =
        |(index, marks): (_, [u8; 7])| Row::new(letters(113 * jumbled(index), 5, b'A'), &marks);
    Case::new(&[], marks.enumerate().map(row))
}

fn scoring(scores: impl IntoIterator<Item = u8>) -> Case {
    teams(scores.into_iter().map(|score| {
        let solved = (score / 10).min(6);
        let share = |judge| (score - 10 * solved + judge) / 4;
        [solved, share(0), 10, share(1), 0, share(2), share(3)]
    }))
}

/// Teams that reach one score with different marks, in all 720 orders. Only medallists are printed,
/// so a tie is the one way to see many scores at once.
fn many_ways(execution: u8) -> Case {
    let mut ascending = vec![Vec::new()];
    for _ in 0..6 {
        let longer = |marks: Vec<u8>| {
            (marks.last().copied().unwrap_or(0)..=10)
                .map(move |mark| [&marks[..], &[mark]].concat())
        };
        ascending = ascending.into_iter().flat_map(longer).collect();
    }
    ascending.retain(|marks| marks[1..5].iter().sum::<u8>() == execution);
    teams((0..720).map(|mut order| {
        let mut marks = ascending[order % ascending.len()].clone();
        let mut next = || {
            let place = order % marks.len();
            order /= marks.len();
            marks.remove(place)
        };
        [3, next(), next(), next(), next(), next(), next()]
    }))
}
