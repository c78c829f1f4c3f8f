//! Inputs aimed at each rule and limit of `virtue`.

use std::iter::repeat_n;

use tiebreak_data_gen::Shape;

use crate::judge::case::{Case, Row, jumbled};
use crate::judge::interface::Judge;
use crate::judge::plan::TrialSpec;
use crate::judge::trial::{Stage, Trial};

pub(super) fn trials(judge: &dyn Judge, seed: u64) -> Vec<Trial> {
    let mut trials = Vec::new();
    let stages = [
        (Stage::Sample, samples()),
        (Stage::Edge, edges()),
        (Stage::Largest, single_classes()),
        (Stage::Open, open()),
    ];
    for (stage, cases) in stages {
        trials.extend(cases.into_iter().map(|(name, case)| Trial::built(stage, name, case)));
    }
    let generated = [
        (Stage::Largest, "l-equals-h-largest", Shape::Bell, [("L", 60), ("H", 60)]),
        (Stage::Largest, "highest-h", Shape::Rising, [("L", 60), ("H", 99)]),
        (Stage::Largest, "almost-nobody-admitted", Shape::Bell, [("L", 99), ("H", 99)]),
        (Stage::Open, "l-above-h-largest", Shape::Falling, [("L", 70), ("H", 65)]),
    ];
    trials.extend(generated.map(|(stage, name, shape, header)| {
        TrialSpec { rows: 100_000, shape, header: &header }.trial(judge, stage, name, seed)
    }));
    trials
}

#[rustfmt::skip]
fn samples() -> Vec<(&'static str, Case)> {
    vec![
        ("four-classes", scoring([60, 85], [[70, 95], [72, 64], [50, 99], [90, 66], [88, 91]])),
        ("tie-breaks", scoring([65, 75], [[80, 90], [90, 80], [80, 90], [99, 40]])),
    ]
}

#[rustfmt::skip]
fn edges() -> Vec<(&'static str, Case)> {
    vec![
        ("one-row", scoring([60, 80], [[70, 70]])),
        ("one-row-scores-0", scoring([60, 80], [[0, 0]])),
        ("one-row-scores-100", scoring([60, 80], [[100, 100]])),
        ("nobody-admitted", scoring([60, 80], [[59, 100], [100, 59], [59, 59]])),
        ("exactly-l", scoring([60, 80], [[60, 60], [60, 70], [70, 60]])),
        ("l-is-not-60", scoring([70, 80], [[69, 90], [70, 70], [90, 69], [60, 60]])),
        ("exactly-h", scoring([60, 80], [[100, 79], [80, 80], [80, 81], [81, 80]])),
        ("virtue-exactly-h", scoring([60, 80], [[79, 79], [80, 60], [79, 100]])),
        ("h-is-not-80", scoring([60, 70], [[100, 69], [69, 69], [70, 70], [70, 60]])),
        ("equal-scores-are-class-3", scoring([60, 80], [[70, 79], [61, 61], [61, 60]])),
        ("talent-alone-is-class-4", scoring([60, 80], [[79, 100], [79, 80], [61, 60]])),
        ("class-before-total", scoring([60, 80], [[79, 100], [79, 78], [81, 60], [100, 79], [81, 81]])),
        ("only-class-2", scoring([60, 80], [[85, 75], [95, 61], [90, 70]])),
        ("only-class-3", scoring([60, 80], [[70, 68], [75, 61], [72, 66]])),
        ("only-class-4", scoring([60, 80], [[65, 90], [70, 75], [70, 85]])),
        ("total-before-virtue", scoring([60, 80], [[95, 81], [81, 99]])),
        ("virtue-breaks-a-tie", scoring([60, 80], [[85, 95], [95, 85], [90, 90], [100, 80], [80, 100]])),
        ("id-breaks-a-tie", Case::written(&[60, 80], "10000002 90 90 / 10000003 90 90 / 10000001 90 90")),
        ("smallest-and-largest-ids", Case::written(&[60, 80], "99999999 100 100 / 10000000 100 100 / 99999998 100 100 / 99999997 100 99 / 10000001 99 100")),
        ("l-equals-h", scoring([75, 75], [[75, 75], [74, 100], [100, 75], [75, 100]])),
        ("highest-h", scoring([60, 99], [[98, 100], [99, 99], [100, 98], [98, 98], [99, 60]])),
        ("l-and-h-are-99", scoring([99, 99], [[99, 99], [100, 98], [99, 100], [100, 100]])),
        ("tie-of-17", scoring([60, 80], repeat_n([70, 70], 17))),
        ("ties-in-every-class", scoring([60, 80], [[70, 75], [75, 70], [85, 70], [85, 85]].repeat(20))),
        ("every-pair", every_pair([60, 80])),
        ("every-pair-l-equals-h", every_pair([60, 60])),
        ("every-pair-widest-gap", every_pair([60, 99])),
        ("every-pair-narrowest-gap", every_pair([87, 88])),
    ]
}

/// Many solutions keep an array for each class, and each must have room for every row. The
/// shape `largest-output` fills the first.
fn single_classes() -> Vec<(&'static str, Case)> {
    let filled = |virtue: u8, talent: u8| {
        let pair = |row: usize| [virtue + (row % 10) as u8, talent + (row / 10 % 10) as u8];
        scoring([60, 80], (0..100_000).map(pair))
    };
    vec![
        ("all-in-class-2", filled(91, 70)),
        ("all-in-class-3", filled(70, 60)),
        ("all-in-class-4", filled(60, 91)),
    ]
}

#[rustfmt::skip]
fn open() -> Vec<(&'static str, Case)> {
    vec![
        ("leading-zeros", Case::written(&[60, 80], "10000000 90 90 / 00000089 90 90 / 09999999 90 90 / 00000100 90 90")),
        ("id-of-all-zeros", Case::written(&[60, 80], "00000000 70 70")),
        ("l-above-h", scoring([80, 70], [[75, 75], [80, 80], [90, 75], [85, 95]])),
        ("l-is-100", scoring([100, 99], [[100, 99], [100, 100], [99, 100], [100, 100]])),
        ("h-is-1", scoring([60, 1], [[1, 1], [60, 100], [70, 60], [59, 59]])),
        ("every-pair-l-above-h", every_pair([75, 40])),
    ]
}

fn scoring(header: [u8; 2], pairs: impl IntoIterator<Item = [u8; 2]>) -> Case {
    let id = |index| (10_000_000 + 899 * jumbled(index)).to_string();
    Case::new(
        &header,
        pairs.into_iter().enumerate().map(|(index, pair)| Row::new(id(index), &pair)),
    )
}

/// Any rule that depends on a row's scores alone shows here.
fn every_pair(header: [u8; 2]) -> Case {
    scoring(header, (0..=100).flat_map(|talent| (0..=100).map(move |virtue| [virtue, talent])))
}
