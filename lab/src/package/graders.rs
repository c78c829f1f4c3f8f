//! Verdicts and scores as the legacy format finds them: a grader sums up each group.

use tiebreak_console::Failure;

use super::grade::{Codes, Grade, Marks, is_within};
use super::groups::{Group, Item};
use crate::referee::Points;
use crate::text::trimmed_number;
use crate::verdict::Verdict;

/// From the worst, each with its code for a grader.
const VERDICTS: [(Verdict, &str); 6] = [
    (Verdict::RuntimeError, "RTE"),
    (Verdict::MemoryLimit, "RTE"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::OutputLimit, "WA"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::Accepted, "AC"),
];

type Outcome = (Verdict, f64);

/// Runs the package's own grader with some arguments on some lines, and gives what it prints.
pub(super) type CustomGrader<'a> = &'a dyn Fn(&[String], &str) -> Result<String, Failure>;

pub(super) fn grade(
    root: &Group,
    marks: &Marks<'_>,
    custom: CustomGrader<'_>,
) -> Result<Grade, Failure> {
    let mut grade = Grade {
        verdict: Verdict::Accepted,
        scores: Default::default(),
        best_score: None,
        counted: Vec::new(),
    };
    grade.verdict = of_group(root, marks, custom, &mut grade)?.0;
    Ok(grade)
}

fn of_group(
    group: &Group,
    marks: &Marks<'_>,
    custom: CustomGrader<'_>,
    grade: &mut Grade,
) -> Result<Outcome, Failure> {
    let (grading, mut results) = (&group.grading, Vec::new());
    for item in &group.items {
        let result = match item {
            Item::Group(inner) => of_group(inner, marks, custom, grade)?,
            Item::Case(at) => {
                let Some(mark) = marks[*at] else { continue };
                grade.counted.push(*at);
                let score = match mark.points {
                    _ if !mark.ruling.accepts() => grading.reject_score,
                    Some(Points::Score(score)) => score,
                    Some(Points::Share(share)) => share * grading.accept_score,
                    None => grading.accept_score,
                };
                (mark.ruling.verdict, score)
            }
        };
        if !is_ignored(group, item) {
            results.push(result);
            if result.0 != Verdict::Accepted && grading.stops_at_a_failure {
                break;
            }
        }
    }
    let result = match grading.is_custom && !results.is_empty() {
        true => by_custom_grader(group, &results, custom)?,
        false => by_default_grader(&grading.flags, &results),
    };
    grade.scores.insert(group.name.clone(), result.1);
    Ok(result)
}

/// Fails if a group's score is outside its `range`. A group that was not run to its end may be.
pub(super) fn check_ranges(root: &Group, marks: &Marks<'_>, grade: &Grade) -> Result<(), Failure> {
    for group in root.descendants().into_iter().rev().chain([root]) {
        let cases = group.cases();
        let is_complete = cases.iter().any(|&at| marks[at].is_some())
            && cases.iter().all(|&at| marks[at].is_some() || is_passed_over(group, at, marks));
        let (range, score) = (group.grading.range, grade.scores.get(&group.name));
        if let Some(&score) = score.filter(|&&score| is_complete && !is_within(score, range)) {
            return Err(Failure::trouble(format_args!(
                "data/{}: a score of {} is outside its range of {} to {}",
                group.name,
                trimmed_number(score),
                range[0],
                range[1]
            )));
        }
    }
    Ok(())
}

pub(super) const DEFAULT_FLAGS: [&str; 9] = [
    "worst_error",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

fn is_ignored(group: &Group, item: &Item) -> bool {
    let Group { grading, items, .. } = group;
    let is_sample = matches!(item, Item::Group(it) if it.name == "sample");
    is_sample
        && items.len() > 1
        && !grading.is_custom
        && grading.flags.iter().any(|it| it == "ignore_sample")
}

fn by_default_grader(flags: &[String], results: &[Outcome]) -> Outcome {
    let last_of =
        |modes: &[&str]| flags.iter().rev().map(String::as_str).find(|it| modes.contains(it));
    let (mut verdicts, scores) = (results.iter().map(|it| it.0), results.iter().map(|it| it.1));
    let has = |verdict| results.iter().any(|it| it.0 == verdict);
    let verdict = match last_of(&["worst_error", "first_error", "always_accept"]) {
        _ if last_of(&["accept_if_any_accepted"]).is_some() && has(Verdict::Accepted) => None,
        Some("always_accept") => None,
        Some("first_error") => verdicts.find(|&it| it != Verdict::Accepted),
        _ => VERDICTS.iter().map(|it| it.0).find(|&it| has(it)),
    };
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("min") => scores.reduce(f64::min),
        Some("max") => scores.reduce(f64::max),
        Some("avg") => scores.reduce(|a, b| a + b).map(|sum| sum / results.len() as f64),
        _ => scores.reduce(|a, b| a + b),
    };
    (verdict.unwrap_or(Verdict::Accepted), score.unwrap_or(0.0))
}

fn by_custom_grader(
    group: &Group,
    results: &[Outcome],
    custom: CustomGrader<'_>,
) -> Result<Outcome, Failure> {
    let code = |verdict| VERDICTS.iter().find(|it| it.0 == verdict).map_or("WA", |it| it.1);
    let lines: String = results.iter().map(|it| format!("{} {}\n", code(it.0), it.1)).collect();
    let printed = custom(&group.grading.flags, &lines)?;
    let read = || {
        let (code, score) = printed.trim().split_once(char::is_whitespace)?;
        let verdict = VERDICTS.iter().find(|it| Some(Codes::of(it.0)) == Codes::from_name(code))?.0;
        Some((verdict, score.trim().parse().ok().filter(|it: &f64| it.is_finite())?))
    };
    read().ok_or_else(|| {
        Failure::trouble(format_args!(
            "the grader failed on data/{}: it must print AC, WA, TLE or RTE, and a score",
            group.name
        ))
    })
}

/// Whether the results so far show that a judge would stop before this test.
pub(super) fn is_passed_over(group: &Group, case: usize, marks: &Marks<'_>) -> bool {
    for item in &group.items {
        match item {
            Item::Case(at) if *at == case => return false,
            Item::Group(inner) if item.cases().contains(&case) => {
                return is_passed_over(inner, case, marks);
            }
            _ if group.grading.stops_at_a_failure
                && !is_ignored(group, item)
                && has_failed(item, marks) =>
            {
                return true;
            }
            _ => {}
        }
    }
    false
}

/// Whether it is sure to be rejected, whatever the other results will be.
fn has_failed(item: &Item, marks: &Marks<'_>) -> bool {
    match item {
        Item::Case(at) => marks[*at].is_some_and(|it| !it.ruling.accepts()),
        Item::Group(Group { grading, items, .. }) => {
            let forgives = grading
                .flags
                .iter()
                .any(|it| it == "always_accept" || it == "accept_if_any_accepted");
            !grading.is_custom && !forgives && items.iter().any(|it| has_failed(it, marks))
        }
    }
}
