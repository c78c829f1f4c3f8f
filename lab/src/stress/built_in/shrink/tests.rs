//! The shrinker against the models, with no process in between.

use super::*;
use crate::judge::{self, Stage, check, plan};

fn shrunk(judge: &dyn Judge, case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    let test = |candidate: &Case, text: Vec<u8>| {
        assert_eq!(check(judge, &text).as_ref().ok(), Some(candidate));
        Ok(if fails(candidate) { Answer::Fails } else { Answer::Passes })
    };
    shrink(judge, case, test).unwrap()
}

#[test]
fn every_misreading_shrinks_from_a_random_input_to_a_few_rows() {
    for judge in judge::all() {
        let trials = plan(judge, 1, 400);
        let middling = trials
            .iter()
            .filter(|trial| trial.stage == Stage::Random && (30..120).contains(&trial.rows));
        let cases: Vec<_> = middling.map(|trial| check(judge, &trial.text()).unwrap()).collect();
        for misreading in judge.misreadings() {
            let fails =
                |case: &Case| (misreading.answer)(case).as_bytes() != judge.answer(&case.text());
            if let Some(case) = cases.iter().find(|case| fails(case)) {
                let small = shrunk(judge, case.clone(), fails);
                assert!(
                    fails(&small) && small.rows.len() <= 5,
                    "{}\n{small}",
                    misreading.description
                );
                assert!(judge.open_points(&small).is_empty());
            } else {
                // Only these two cannot show on inputs that are small and leave nothing open.
                let words = misreading.description;
                assert!(words.contains("16 bits") || words.contains("leading zeros"), "{words}");
            }
        }
    }
}

#[test]
fn a_limit_on_size_is_found_exactly() {
    let fame = judge::named("fame").unwrap();
    let largest = plan(fame, 1, 0).into_iter().find(|trial| trial.name == "uniform").unwrap();
    let small = shrunk(fame, check(fame, &largest.text()).unwrap(), |case| case.rows.len() > 1_024);
    assert_eq!(small.rows.len(), 1_025);
}

#[test]
fn a_tie_stays_a_tie_while_its_values_become_plain() {
    let fame = judge::named("fame").unwrap();
    let case = check(fame, b"4 87 3\nzoe 93\nkim 12\nbea 93\nlou 77\n").unwrap();
    let tied = |case: &Case| matches!(&case.rows[..], [a, .., b] | [a, .., b, _] if a.marks == b.marks && a.marks[0] > 20 && a.name > b.name);
    assert_eq!(shrunk(fame, case, tied).to_string(), "2 70 1\nb 30\na 30\n");
}
