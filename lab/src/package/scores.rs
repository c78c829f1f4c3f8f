//! Verdicts and scores as 2025-09 finds them.

use tiebreak_console::Failure;

use super::grade::{Grade, Marks, is_within};
use super::groups::{Aggregation, Group, Item};
use crate::referee::Points;
use crate::verdict::Verdict;

pub(super) fn grade(root: &Group, marks: &Marks<'_>, is_scoring: bool) -> Result<Grade, Failure> {
    let counted = Vec::from_iter((0..marks.len()).filter(|&at| marks[at].is_some()));
    let failure =
        marks.iter().flatten().map(|it| it.ruling.verdict).find(|&it| it != Verdict::Accepted);
    let mut grade = Grade {
        verdict: failure.unwrap_or(Verdict::Accepted),
        scores: Default::default(),
        best_score: None,
        counted,
    };
    let mut scorer = Scorer { marks, failed: Vec::new(), grade: &mut grade };
    for (item, group) in
        root.items.iter().filter_map(|it| Some((it, as_group(it)?))).filter(|_| is_scoring)
    {
        if group.name == "secret" {
            let score = scorer.of_group(item, group)?;
            scorer.grade.scores.insert(String::new(), score);
            scorer.grade.best_score = group.scoring.most;
        } else if !scorer.passes(item) {
            scorer.failed.push(&group.name);
        }
    }
    Ok(grade)
}

fn as_group(item: &Item) -> Option<&Group> {
    if let Item::Group(group) = item { Some(group) } else { None }
}

struct Scorer<'a> {
    marks: &'a Marks<'a>,
    /// The groups so far that were not passed.
    failed: Vec<&'a str>,
    grade: &'a mut Grade,
}

impl<'a> Scorer<'a> {
    fn passes(&self, item: &Item) -> bool {
        item.cases().into_iter().all(|at| self.marks[at].is_some_and(|it| it.ruling.accepts()))
    }

    fn of_group(&mut self, item: &Item, group: &'a Group) -> Result<f64, Failure> {
        let (scoring, fault) = (&group.scoring, |cause: &str| {
            Failure::trouble(format_args!("data/{}: {cause}", group.name))
        });
        let is_open = !scoring.required.iter().any(|it| self.failed.contains(&it.as_str()));
        let passes = is_open && self.passes(item);
        // A folder that says nothing of scores only tidies the tests.
        let is_scored = |it: &Group| {
            it.scoring.most.is_some() || it.scoring.aggregation != Aggregation::PassFail
        };
        let inner = Vec::from_iter(group.items.iter().filter_map(|it| Some((it, as_group(it)?))));
        let scores = if inner.iter().any(|it| is_scored(it.1)) {
            if inner.len() < group.items.len() {
                return Err(fault("it may have tests or groups with scores, but not both"));
            }
            inner.into_iter().map(|it| self.of_group(it.0, it.1)).collect::<Result<Vec<_>, _>>()?
        } else if scoring.aggregation == Aggregation::PassFail {
            Vec::new()
        } else {
            let cases = item.cases();
            let most = scoring.most.map(|it| {
                if scoring.aggregation == Aggregation::Sum { it / cases.len() as f64 } else { it }
            });
            cases
                .into_iter()
                .map(|at| self.of_case(at, most))
                .collect::<Result<_, _>>()
                .map_err(fault)?
        };
        let score = match scoring.aggregation {
            _ if !is_open => 0.0,
            Aggregation::PassFail => {
                f64::from(passes)
                    * scoring.most.ok_or_else(|| fault("a pass-fail group needs a max_score"))?
            }
            Aggregation::Sum => scores.iter().sum(),
            Aggregation::Min => scores.into_iter().reduce(f64::min).unwrap_or(0.0),
        };
        if !is_within(score, [0.0, scoring.most.unwrap_or(f64::INFINITY)]) {
            return Err(fault(&format!("a score of {score} is more than its max_score")));
        }
        self.failed.extend((!passes).then_some(group.name.as_str()));
        self.grade.scores.insert(group.name.clone(), score);
        Ok(score)
    }

    fn of_case(&self, at: usize, most: Option<f64>) -> Result<f64, &'static str> {
        let Some(mark) = self.marks[at].filter(|it| it.ruling.accepts()) else { return Ok(0.0) };
        match (mark.points, most) {
            (Some(Points::Score(score)), _)
                if is_within(score, [0.0, most.unwrap_or(f64::INFINITY)]) =>
            {
                Ok(score)
            }
            (Some(Points::Score(_)), _) => Err(
                "the output validator gave a test less than 0, or more than its share of max_score",
            ),
            (Some(Points::Share(share)), Some(most)) => Ok(share * most),
            (None, Some(most)) => Ok(most),
            (_, None) => Err("without a max_score, the output validator must write score.txt"),
        }
    }
}
