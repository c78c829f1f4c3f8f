//! `require_pass`: groups that are run only for a submission that has passed earlier ones.

use tiebreak_console::Failure;

use super::grade::{Mark, Marks};
use super::groups::{Aggregation, Group};
use crate::verdict::Ruling;

struct Dependency {
    cases: Vec<usize>,
    required_name: String,
    required: Vec<usize>,
}

/// In the order of the groups that have them.
#[derive(Default)]
pub(super) struct Dependencies(Vec<Dependency>);

impl Dependencies {
    pub(super) fn of(root: &Group) -> Result<Self, Failure> {
        let (groups, mut found) = (root.descendants(), Vec::new());
        for group in &groups {
            for name in &group.scoring.required {
                let fault = |cause: &str| {
                    Failure::trouble(format_args!(
                        "data/{}: require_pass names {name}, {cause}",
                        group.name
                    ))
                };
                let Some(required) = groups.iter().find(|it| it.name == *name) else {
                    return Err(fault(
                        "but no group with tests has that path under data/; write it as in secret/group1",
                    ));
                };
                let (cases, required_cases) = (group.cases(), required.cases());
                if required_cases.last() >= cases.first() {
                    return Err(fault("which does not come before this group"));
                }
                if name != "sample" && required.scoring.aggregation != Aggregation::PassFail {
                    return Err(fault("whose score_aggregation is not pass-fail"));
                }
                found.push(Dependency {
                    cases,
                    required_name: name.clone(),
                    required: required_cases,
                });
            }
        }
        Ok(Self(found))
    }

    /// The marks as a judge has them: a test that it would not run shares the failure that bars it.
    pub(super) fn applied_to(&self, marks: &[Option<Mark>]) -> Vec<Option<Mark>> {
        let mut marks = marks.to_vec();
        for Dependency { cases, required_name, required } in &self.0 {
            let mut results = required.iter().filter_map(|&at| marks[at].as_ref());
            if let Some(failure) = results.find(|mark| !mark.ruling.accepts()) {
                let reason = format!("it is not run, because {required_name} is not passed");
                let barred = Mark::barred(Ruling::new(failure.ruling.verdict, reason));
                cases.iter().for_each(|&at| marks[at] = Some(barred.clone()));
            }
        }
        marks
    }

    /// Whether the results so far show that a judge would not run this test.
    pub(super) fn bar(&self, case: usize, marks: &Marks<'_>) -> bool {
        let mut is_barred = vec![false; marks.len()];
        for Dependency { cases, required, .. } in &self.0 {
            let fails = |at: usize| marks[at].is_some_and(|mark| !mark.ruling.accepts());
            if required.iter().any(|&at| is_barred[at] || fails(at)) {
                cases.iter().for_each(|&at| is_barred[at] = true);
            }
        }
        is_barred[case]
    }
}
