//! `trampoline` solved naively, with a switch for each known misreading. It shares nothing with the
//! library's solver.

use std::cmp::Reverse;

use crate::judge::case::Case;
use crate::judge::misreading::Misreading;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mistake {
    None,
    DropsEveryHighest,
    DropsEveryHighestAndSubtracts,
    DropsEveryLowest,
    DropsEveryLowestAndSubtracts,
    DistinctMarks,
    DropsEveryExtreme,
    DropsNothing,
    KeepsHighest,
    KeepsLowest,
    DropsByPosition,
    MarksAsText,
    SolvedOnce,
    ThreeRows,
    ThreeScores,
    OneBetter,
    ThreeBetter,
    CodeOrder,
    CodeDescending,
    ReverseInputOrder,
    Unsorted,
}

#[rustfmt::skip]
pub(super) fn misreadings() -> Vec<Misreading> {
    let every_highest = "It drops every mark that equals the highest. Only one highest mark is dropped.";
    let every_lowest = "It drops every mark that equals the lowest. Only one lowest mark is dropped.";
    Misreading::each(answer, &[
        (Mistake::DropsEveryHighest, every_highest),
        (Mistake::DropsEveryHighestAndSubtracts, every_highest),
        (Mistake::DropsEveryLowest, every_lowest),
        (Mistake::DropsEveryLowestAndSubtracts, every_lowest),
        (Mistake::DistinctMarks, "It counts equal marks once, as a set does. Each of the middle four counts."),
        (Mistake::DropsEveryExtreme, "It drops every mark that equals the highest or the lowest. Only one of each is dropped."),
        (Mistake::DropsNothing, "It adds all six marks. One highest and one lowest are dropped."),
        (Mistake::KeepsHighest, "It drops the lowest mark but keeps the highest. One of each is dropped."),
        (Mistake::KeepsLowest, "It drops the highest mark but keeps the lowest, as when a minimum starts at 0. One of each is dropped."),
        (Mistake::DropsByPosition, "It drops the first and the last mark. The highest and the lowest are dropped, wherever they stand."),
        (Mistake::MarksAsText, "It sorts the marks as text, so 10 comes before 2. Compare them as numbers."),
        (Mistake::SolvedOnce, "It counts 1 point for each problem solved. Each is worth 10."),
        (Mistake::ThreeRows, "It prints exactly three rows. Every team tied with the third wins a medal too."),
        (Mistake::ThreeScores, "It uses dense ranks: the three highest distinct scores. A medal needs at most two better teams, not scores."),
        (Mistake::OneBetter, "It gives a medal when < 2 teams scored more. Two better teams are allowed: use <=."),
        (Mistake::ThreeBetter, "It gives a medal when up to three teams scored more. At most two may."),
        (Mistake::CodeOrder, "It breaks ties by team code. Ties stay in input order."),
        (Mistake::CodeDescending, "It breaks ties by team code, descending. Ties stay in input order."),
        (Mistake::ReverseInputOrder, "It puts ties in reverse input order. Ties stay in input order."),
        (Mistake::Unsorted, "It prints the medallists in input order. They go by score, descending."),
    ])
}

pub(crate) fn answer(case: &Case, mistake: Mistake) -> String {
    let line = |(row, score): (usize, i16)| format!("{} {score}\n", case.rows[row].name);
    medallists(case, mistake).into_iter().map(line).collect()
}

/// The index and the score of each medallist, in order.
pub(super) fn medallists(case: &Case, mistake: Mistake) -> Vec<(usize, i16)> {
    let scores = case.rows.iter().map(|row| score(&row.marks, mistake));
    let mut teams: Vec<(usize, i16)> = scores.enumerate().collect();
    match mistake {
        Mistake::CodeOrder => teams.sort_by_key(|&(row, _)| &case.rows[row].name),
        Mistake::CodeDescending => teams.sort_by_key(|&(row, _)| Reverse(&case.rows[row].name)),
        Mistake::ReverseInputOrder => teams.reverse(),
        _ => {}
    }
    teams.sort_by_key(|&(_, score)| Reverse(score));

    let mut medallists = Vec::new();
    for (better_scores, tied) in teams.chunk_by(|a, b| a.1 == b.1).enumerate() {
        let better_teams = medallists.len();
        let wins = match mistake {
            Mistake::ThreeScores => better_scores <= 2,
            Mistake::OneBetter => better_teams < 2,
            Mistake::ThreeBetter => better_teams <= 3,
            _ => better_teams <= 2,
        };
        if wins {
            medallists.extend_from_slice(tied);
        }
    }
    match mistake {
        Mistake::ThreeRows => medallists.truncate(3),
        Mistake::Unsorted => medallists.sort_unstable(),
        _ => {}
    }
    medallists
}

fn score(fields: &[u8], mistake: Mistake) -> i16 {
    let mut marks: Vec<i16> = fields[1..].iter().map(|&mark| mark.into()).collect();
    match mistake {
        Mistake::DropsByPosition => {}
        Mistake::MarksAsText => marks.sort_by_cached_key(i16::to_string),
        _ => marks.sort_unstable(),
    }
    let (lowest, highest) = (marks[0], marks[5]);
    let sum = |marks: &[i16], unless: &[i16]| -> i16 {
        marks.iter().filter(|mark| !unless.contains(mark)).sum()
    };
    let execution = match mistake {
        Mistake::DropsEveryHighest => sum(&marks[1..], &[highest]),
        Mistake::DropsEveryLowest => sum(&marks[..5], &[lowest]),
        // These differ from the two above when all six marks are equal.
        Mistake::DropsEveryHighestAndSubtracts => sum(&marks, &[highest]) - lowest,
        Mistake::DropsEveryLowestAndSubtracts => sum(&marks, &[lowest]) - highest,
        Mistake::DropsEveryExtreme => sum(&marks, &[lowest, highest]),
        Mistake::DistinctMarks => {
            marks.dedup();
            sum(&marks, &[lowest, highest])
        }
        Mistake::DropsNothing => sum(&marks, &[]),
        Mistake::KeepsHighest => sum(&marks[1..], &[]),
        Mistake::KeepsLowest => sum(&marks[..5], &[]),
        _ => sum(&marks[1..5], &[]),
    };
    i16::from(fields[0]) * if mistake == Mistake::SolvedOnce { 1 } else { 10 } + execution
}
