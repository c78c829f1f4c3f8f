//! The models, the trials and the generator, held against each other and against the library.

use tiebreak_data_gen::{Recipe, Shape};

use super::*;

fn faithful_answer(judge: &dyn Judge, case: &Case) -> String {
    match judge.name() {
        "fame" => fame::model::answer(case, fame::model::Mistake::None),
        "virtue" => virtue::model::answer(case, virtue::model::Mistake::None),
        _ => trampoline::model::answer(case, trampoline::model::Mistake::None),
    }
}

#[test]
fn every_trial_is_legal_and_the_model_answers_it_as_the_library_does() {
    for judge in all() {
        for trial in plan(judge, 1, 200) {
            let (text, name) = (trial.text(), format!("{} {}", judge.name(), trial.name));
            let case = check(judge, &text).unwrap_or_else(|fault| panic!("{name}: {fault}"));
            assert!(faithful_answer(judge, &case).as_bytes() == judge.answer(&text), "{name}");
            let open = !judge.open_points(&case).is_empty();
            assert_eq!(open, trial.stage == Stage::Open, "{name}");
        }
    }
}

#[test]
fn every_shape_is_legal_at_awkward_sizes() {
    for judge in all() {
        let fewest = *judge.generator().judge_rows().start();
        for &shape in Shape::ALL {
            for (rows, seeds) in [(fewest, 40), (fewest + 1, 40), (101, 10), (1_001, 3), (2_003, 2)]
            {
                for seed in 0..seeds {
                    let recipe =
                        Recipe::new(judge.generator(), rows).unwrap().shape(shape).seed(seed);
                    let checked = check(judge, &recipe.to_vec());
                    assert!(checked.is_ok(), "{recipe:?}: {checked:?}");
                }
            }
        }
    }
}

#[test]
fn the_aimed_trials_tell_every_reading_from_every_other() {
    for judge in all() {
        let small = plan(judge, 1, 0)
            .into_iter()
            .filter(|trial| trial.rows < 2_000 || trial.name == "every-pair");
        let cases: Vec<_> = small.map(|trial| check(judge, &trial.text()).unwrap()).collect();
        let answers =
            |answer: &dyn Fn(&Case) -> String| cases.iter().map(answer).collect::<Vec<_>>();
        let mut seen = vec![("the statement", answers(&|case| faithful_answer(judge, case)))];
        for Misreading { description, answer } in judge.misreadings() {
            let found = answers(&answer);
            // Variants that share a description give one diagnosis, and need not be told apart.
            let twin = seen
                .iter()
                .find(|(other, earlier)| *other != description && *earlier == found)
                .map(|(twin, _)| twin);
            assert_eq!(twin, None, "{description}");
            seen.push((description, found));
        }
        assert!(seen.len() > 6);
    }
}

#[test]
fn plain_names_are_legal_and_ascend() {
    for judge in all() {
        let names: Vec<_> =
            (0..judge.most_rows() as usize).map(|at| judge.plain_name(at)).collect();
        assert!(names.is_sorted_by(|a, b| a < b));
        let rule = judge.format().name;
        assert!(names.iter().all(|name| rule.length.contains(&name.len())));
    }
}
