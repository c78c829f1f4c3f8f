//! The public surface: pinned bytes, the meaning of each shape, and refusals. That every input is
//! legal is tested beside the judge-format checker, in the `tiebreak` package.

use std::collections::HashSet;
use std::fmt::Write;

use tiebreak_data_gen::{Problem, Recipe, Shape};

fn recipe(problem: Problem, rows: u64, shape: Shape) -> Recipe {
    Recipe::new(problem, rows).unwrap().shape(shape)
}

/// The fields of each row after the header.
fn rows(recipe: &Recipe) -> Vec<Vec<String>> {
    let text = String::from_utf8(recipe.to_vec()).unwrap();
    text.lines().skip(1).map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn fame_scores(recipe: &Recipe) -> Vec<u8> {
    rows(recipe).iter().map(|row| row[1].parse().unwrap()).collect()
}

fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// A seed is a promise. A new shape adds lines to golden.txt; no line there may ever change.
#[test]
fn the_bytes_of_every_shape_are_pinned() {
    let mut found = String::new();
    for &problem in Problem::ALL {
        for &shape in Shape::ALL {
            write!(found, "{problem} {shape}").unwrap();
            let past_the_judge = (shape == Shape::Ties).then_some((140_000, 2));
            for (rows, seed) in
                [(3, 0), (50, 1), (9_000, u64::MAX)].into_iter().chain(past_the_judge)
            {
                let hash = fnv1a(&recipe(problem, rows, shape).seed(seed).to_vec());
                write!(found, " {hash:016x}").unwrap();
            }
            found.push('\n');
        }
    }
    assert!(found.lines().eq(include_str!("golden.txt").lines()), "found:\n{found}");
}

#[test]
fn names_stay_distinct_past_the_judges_size() {
    for &problem in Problem::ALL {
        for shape in [Shape::Uniform, Shape::Reversed, Shape::ExtremeNames] {
            let text = recipe(problem, 150_000, shape).to_vec();
            let lines = str::from_utf8(&text).unwrap().lines().skip(1);
            let names: HashSet<_> = lines.map(|line| line.split(' ').next()).collect();
            assert_eq!(names.len(), 150_000, "{problem} {shape}");
        }
    }
}

#[test]
fn it_is_known_when_names_run_out() {
    let repeat_after =
        |rows| recipe(Problem::Trampoline, rows, Shape::Uniform).names_repeat_after();
    assert_eq!(repeat_after(11_881_376), None);
    assert_eq!(repeat_after(11_881_377), Some(11_881_376));
}

#[test]
fn slopes_go_the_way_they_say() {
    let rising = fame_scores(&recipe(Problem::Fame, 500, Shape::Rising));
    assert!(rising.is_sorted() && rising[0] == 0 && rising[499] == 100);
    let falling = fame_scores(&recipe(Problem::Fame, 500, Shape::Falling));
    assert!(falling.iter().rev().eq(&rising));
    assert!(rows(&recipe(Problem::Fame, 500, Shape::Sorted)).is_sorted());
    assert!(rows(&recipe(Problem::Virtue, 500, Shape::Reversed)).iter().rev().is_sorted());
}

#[test]
fn a_tie_runs_across_the_cutoff() {
    for seed in 0..50 {
        let tied = recipe(Problem::Fame, 30, Shape::CutoffTies).seed(seed).set("K", 7).unwrap();
        let mut scores = fame_scores(&tied);
        scores.sort_unstable_by(|a, b| b.cmp(a));
        assert_eq!(scores[6], scores[7], "seed {seed}");
    }
}

#[test]
fn boundaries_follow_a_fixed_header() {
    let recipe = recipe(Problem::Fame, 500, Shape::Boundaries).set("g", 75).unwrap();
    let scores: HashSet<u8> = fame_scores(&recipe).into_iter().collect();
    assert_eq!(scores, HashSet::from([0, 1, 59, 60, 61, 74, 75, 76, 99, 100]));
}

#[test]
fn extreme_names_reach_both_ends() {
    let has = |problem, wanted: &[&str]| {
        let rows = rows(&recipe(problem, 16, Shape::ExtremeNames));
        wanted.iter().all(|name| rows.iter().any(|row| row[0] == *name))
    };
    assert!(has(Problem::Fame, &["a", "A", "aZZZZZZZZZZZZZZ", "00000000000000b", "1"]));
    assert!(has(Problem::Virtue, &["00000000", "99999999"]));
    assert!(has(Problem::Trampoline, &["AAAAA", "ZZZZZ"]));
}

#[test]
fn what_the_judge_forbids_is_refused() {
    let fame = || recipe(Problem::Fame, 5, Shape::Uniform);
    let refusal = |result: Result<Recipe, _>| format!("{}", result.unwrap_err());
    assert_eq!(refusal(fame().set("K", 6)), "K must be from 1 to 5 when N is 5, not 6");
    assert!(refusal(fame().set("G", 60)).contains("61 to 99"));
    assert!(refusal(fame().set("G", 256 + 80)).contains("336"));
    assert!(refusal(fame().set("L", 60)).contains("G and K"));
    assert!(refusal(Recipe::new(Problem::Trampoline, 2)).contains("from 3"));
    assert!("square".parse::<Shape>().unwrap_err().to_string().contains("uniform, bell"));
}
