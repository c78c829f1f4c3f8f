//! Verdicts and scores as 2025-09 and the 2023-07 draft find them.

use tiebreak_console::Failure;

use super::data::Case;
use super::grade::{Grade, Marks, is_within};
use super::groups::{Aggregation, Group, Item, Maximum};
use super::settings::{Settings, Version};
use crate::referee::Points;
use crate::text::trimmed_number;
use crate::verdict::Verdict;

const USUAL_MAXIMUM: f64 = 100.0;

pub(super) fn grade(
    root: &Group,
    cases: &[Case],
    marks: &Marks<'_>,
    settings: &Settings,
) -> Result<Grade, Failure> {
    let counted = Vec::from_iter((0..marks.len()).filter(|&at| marks[at].is_some()));
    let failure =
        marks.iter().flatten().map(|it| it.ruling.verdict).find(|&it| it != Verdict::Accepted);
    let mut grade = Grade {
        verdict: failure.unwrap_or(Verdict::Accepted),
        scores: Default::default(),
        best_score: None,
        counted,
    };
    if let Some(secret) = root.groups().find(|it| it.name == "secret" && settings.is_scoring) {
        let most = secret.scoring.maximum.or(Some(USUAL_MAXIMUM));
        let is_draft = settings.version == Version::Draft
            || root.descendants().iter().any(|group| group.scoring.is_nested_form);
        let score = Scorer { cases, marks, is_draft, grade: &mut grade }.of_group(secret, most)?;
        grade.scores.insert(String::new(), score);
        grade.best_score = most;
    }
    Ok(grade)
}

struct Scorer<'a> {
    cases: &'a [Case],
    marks: &'a Marks<'a>,
    /// In the draft, a group without a maximum gets a share of its parent's, as a test does.
    is_draft: bool,
    grade: &'a mut Grade,
}

fn fault(name: &str, cause: &str) -> Failure {
    Failure::trouble(format_args!("data/{name}: {cause}"))
}

impl Scorer<'_> {
    /// `most` is `None` if the group is unbounded.
    fn of_group(&mut self, group: &Group, most: Option<f64>) -> Result<f64, Failure> {
        let aggregation = group.scoring.aggregation;
        // Folders that say nothing of themselves only tidy the tests.
        let has_groups = group.groups().any(|inner| self.is_a_group(inner, group));
        let flattened = Vec::from_iter(group.cases().into_iter().map(Item::Case));
        let items = if has_groups { &group.items } else { &flattened };
        let share = share(group, items, most);
        let mut scores = Vec::new();
        for item in items {
            scores.push(match item {
                Item::Case(_) if has_groups && !self.is_draft => {
                    return Err(fault(&group.name, "it may have tests or groups, but not both"));
                }
                Item::Case(at) => self
                    .of_case(*at, aggregation, share)
                    .map_err(|cause| fault(&self.cases[*at].name, &cause))?,
                Item::Group(inner) => {
                    let is_pass_fail = aggregation == Aggregation::PassFail;
                    let own =
                        inner.scoring.maximum.or(share.filter(|_| self.is_draft || is_pass_fail));
                    if is_pass_fail && inner.scoring.aggregation != Aggregation::PassFail {
                        return Err(fault(&inner.name, "it must be pass-fail, as its parent is"));
                    }
                    if own.is_none() && most.is_some() {
                        return Err(fault(
                            &inner.name,
                            "it needs a max_score, as its parent has one",
                        ));
                    }
                    self.of_group(inner, own)?
                }
            });
        }
        let score = match aggregation {
            Aggregation::PassFail => {
                let is_passed = |at: usize| self.marks[at].is_some_and(|it| it.ruling.accepts());
                f64::from(group.cases().into_iter().all(is_passed))
                    * most
                        .ok_or_else(|| fault(&group.name, "a pass-fail group needs a max_score"))?
            }
            Aggregation::Sum => scores.iter().sum(),
            Aggregation::Min => scores.into_iter().reduce(f64::min).unwrap_or(0.0),
        };
        if let Some(most) = most.filter(|&most| !is_within(score, [0.0, most])) {
            let [score, most] = [score, most].map(trimmed_number);
            let cause = format!("a score of {score} is more than its max_score of {most}");
            return Err(fault(&group.name, &cause));
        }
        self.grade.scores.insert(group.name.clone(), score);
        Ok(score)
    }

    fn is_a_group(&self, folder: &Group, parent: &Group) -> bool {
        folder.scoring.is_set
            || match self.is_draft {
                true => parent.scoring.is_nested_form,
                false => folder.has_settings && parent.name == "secret",
            }
    }

    fn of_case(
        &self,
        at: usize,
        aggregation: Aggregation,
        most: Option<f64>,
    ) -> Result<f64, String> {
        let Some(mark) = self.marks[at].filter(|it| it.ruling.accepts()) else { return Ok(0.0) };
        match (mark.points, most) {
            (Some(points), _) if aggregation == Aggregation::PassFail => Err(format!(
                "the output validator wrote {}, but the group is pass-fail; set its score_aggregation to sum or min",
                points.file()
            )),
            (None, _) if aggregation == Aggregation::PassFail => Ok(0.0),
            (Some(Points::Score(score)), _) if is_within(score, [0.0, most.unwrap_or(f64::INFINITY)]) => {
                Ok(score)
            }
            (Some(Points::Score(score)), _) => Err(format!(
                "the output validator wrote {} to score.txt, which is less than 0 or more than the test's share of max_score",
                trimmed_number(score)
            )),
            (Some(Points::Share(share)), Some(most)) => Ok(share * most),
            (None, Some(most)) => Ok(most),
            (_, None) => Err(
                "without a max_score, the output validator must write score.txt, and not score_multiplier.txt".into(),
            ),
        }
    }
}

/// The most that an item without a maximum of its own can give.
fn share(group: &Group, items: &[Item], most: Option<f64>) -> Option<f64> {
    if group.scoring.aggregation != Aggregation::Sum {
        return most;
    }
    let stated = Vec::from_iter(items.iter().filter_map(|item| match item {
        Item::Group(inner) if inner.scoring.maximum != Maximum::Unstated => {
            Some(inner.scoring.maximum.or(None).unwrap_or(0.0))
        }
        _ => None,
    }));
    let left = (most? - stated.iter().sum::<f64>()).max(0.0);
    Some(left / (items.len() - stated.len()).max(1) as f64)
}
