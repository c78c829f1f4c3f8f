//! Inputs aimed at each rule and limit of `fame`.

use std::iter::repeat_n;

use tiebreak_data_gen::Shape;

use crate::judge::case::{Case, Row, jumbled, letters};
use crate::judge::interface::Judge;
use crate::judge::plan::TrialSpec;
use crate::judge::trial::{Stage, Trial};

pub(super) fn trials(judge: &dyn Judge, seed: u64) -> Vec<Trial> {
    let samples = [
        (
            "vouchers-and-ranks",
            [85, 3],
            "oak@uni.test 72 / elm@uni.test 91 / fir@uni.test 45 / ash@uni.test 88",
        ),
        ("tie-for-last-place", [75, 2], "yew 83 / box 97 / bay 83 / fig 64 / gum 83"),
    ];
    let written =
        |(name, header, rows): (&'static str, [u8; 2], &str)| (name, Case::written(&header, rows));
    let samples = samples.map(written).map(|(name, case)| Trial::built(Stage::Sample, name, case));
    let edges = small().into_iter().map(written).chain(scripted());
    let edges = edges.map(|(name, case)| Trial::built(Stage::Edge, name, case));
    let largest = [
        ("all-score-100", Shape::LargestOutput, [("G", 99), ("K", 1)]),
        ("single-place", Shape::Rising, [("G", 61), ("K", 1)]),
    ];
    let largest = largest.map(|(name, shape, header)| {
        TrialSpec { rows: 10_000, shape, header: &header }.trial(judge, Stage::Largest, name, seed)
    });
    let all_zero =
        Trial::built(Stage::Largest, "all-score-0", scoring([80, 100], repeat_n(0, 10_000)));
    samples.into_iter().chain(edges).chain(largest).chain([all_zero]).collect()
}

#[rustfmt::skip]
fn small() -> Vec<(&'static str, [u8; 2], &'static str)> {
    vec![
        ("one-row", [80, 1], "a 70"),
        ("one-row-scores-0", [80, 1], "a 0"),
        ("one-row-scores-100", [80, 1], "a 100"),
        ("around-60", [80, 1], "a 59 / b 60 / c 61"),
        ("around-g", [80, 1], "a 79 / b 80 / c 81"),
        ("lowest-g", [61, 2], "a 60 / b 61 / c 62"),
        ("highest-g", [99, 2], "a 98 / b 99 / c 100"),
        ("nobody-passes", [80, 2], "a 10 / b 59 / c 30"),
        ("everyone-listed", [80, 4], "c 0 / a 100 / d 9 / b 10"),
        ("all-tied-at-0", [80, 1], "b 0 / c 0 / a 0"),
        ("all-tied-at-100", [80, 3], "b 100 / c 100 / a 100"),
        ("rank-after-a-tie", [80, 4], "d 70 / b 90 / a 90 / c 80"),
        ("tie-across-k", [80, 2], "c 90 / z 95 / a 90 / d 70 / b 90"),
        ("tie-ends-at-k", [80, 3], "c 90 / z 95 / a 90 / d 70"),
        ("tie-starts-after-k", [80, 2], "c 70 / z 95 / a 70 / d 90"),
        ("tie-skips-rank-k", [80, 2], "b 90 / c 80 / a 90"),
        ("tie-runs-to-the-last-row", [80, 2], "c 65 / a 90 / b 65"),
        ("several-ties", [80, 6], "g 70 / b 90 / e 80 / a 90 / f 70 / d 80 / c 80 / h 69"),
        ("prefixes", [80, 1], "abc 70 / b 70 / a 70 / ab 70 / a! 70 / a~ 70"),
        ("letter-case", [80, 1], "a 70 / B 70 / b 70 / A 70 / _ 70 / Z 70"),
        ("accounts-that-look-like-numbers", [80, 1], "9 70 / 10 70 / 010 70 / -1 70 / 1e1 70 / 0 70"),
        ("punctuation", [80, 1], r#"a.b 70 / a@b 70 / a-b 70 / %s%d 70 / a,b 70 / "a" 70 / \n 70 / #a 70 / a_b 70"#),
        ("longest-accounts", [80, 1], "abcdefghijklmnz 70 / abcdefghijklmna 70 / abcdefghijklmn 70 / abcdefghz 70"),
        ("longest-account-scores-100", [80, 2], "~~~~~~~~~~~~~~~ 100 / !!!!!!!!!!!!!!! 100"),
    ]
}

fn scripted() -> Vec<(&'static str, Case)> {
    let every_character = (b'!'..=b'~').rev().map(|byte| Row::new(char::from(byte), &[70]));
    let tie_at_rank = |rank: usize| repeat_n(90, rank - 1).chain(repeat_n(80, 30)).chain([70]);
    vec![
        ("tie-of-17", scoring([80, 1], repeat_n(70, 17))),
        ("two-ties-of-40", scoring([80, 41], (0..80).map(|row| 70 + row % 2))),
        ("every-character", Case::new(&[80, 1], every_character)),
        ("every-score", scoring([80, 100], 0..=100)),
        ("k-and-n-are-100", scoring([80, 100], (0..100).rev())),
        ("tie-at-rank-100", scoring([80, 100], tie_at_rank(100))),
        ("tie-at-rank-101", scoring([80, 100], tie_at_rank(101))),
        ("tie-of-256", scoring([80, 2], repeat_n(90, 256).chain([80]))),
        ("total-past-16-bits", scoring([61, 1], repeat_n(61, 1_310).chain([62]))),
    ]
}

fn scoring(header: [u8; 2], scores: impl Iterator<Item = u8>) -> Case {
    let row = |(index, score)| Row::new(letters(jumbled(index), 4, b'a'), &[score]);
    Case::new(&header, scores.enumerate().map(row))
}
