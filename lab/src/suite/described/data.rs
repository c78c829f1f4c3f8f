//! Making a described problem's tests, and having the reference answer them.

use std::collections::HashSet;

use tiebreak_console::Failure;
use tiebreak_data_gen::described::Coverage;

use super::plans::PlannedTest;
use crate::checker_audit::shown;
use crate::description::{FormatFile, MOST_FAULTS};
use crate::files::Fingerprint;
use crate::process::Ending;
use crate::reference::Reference;
use crate::suite::draft::Draft;
use crate::text::counted;
use crate::{jobs, progress};

const NO_ANSWERS: &str = "the reference printed nothing on every input, so all answers are empty";

pub(super) struct Summary {
    /// The bytes of the longest answer.
    pub(super) longest_answer: usize,
    pub(super) warnings: Vec<String>,
}

struct NewTest<'a> {
    planned: &'a PlannedTest,
    name: String,
    input: Vec<u8>,
}

/// Adds the input of each plan, unless its group has that already. Only `jobs` inputs are held at a time.
pub(super) fn add_tests(
    draft: &mut Draft<'_>,
    plans: &[PlannedTest],
    (format, reference): (&FormatFile, &Reference),
    jobs: usize,
) -> Result<Summary, Failure> {
    let (mut seen, mut faults, mut coverage) = (HashSet::new(), Vec::new(), Coverage::default());
    let (bar, mut longest_answer) = (progress::bar(), 0);
    progress::begin(&bar, "making the tests", plans.len());
    for batch in plans.chunks(jobs) {
        let mut tests = Vec::new();
        for (planned, made) in
            batch.iter().zip(jobs::map(batch, jobs, |it| Ok(format.make(&it.plan, it.is_largest)))?)
        {
            match made {
                Ok((input, sizes)) => {
                    sizes.into_iter().for_each(|sizes| coverage.merge(sizes));
                    let mut fingerprint = Fingerprint::default();
                    fingerprint.add(planned.group).add(&input);
                    if seen.insert(fingerprint.finish()) {
                        tests.push(NewTest { planned, name: planned.name(seen.len()), input });
                    }
                }
                Err(fault) => faults.push((&planned.label, fault)),
            }
            if seen.is_empty() && faults.len() == MOST_FAULTS {
                return Err(Failure::trouble(&faults[0].1));
            }
        }
        let answers = jobs::map(&tests, jobs, |test| answer(reference, test))?;
        for (test, answer) in tests.iter().zip(answers) {
            longest_answer = longest_answer.max(answer.as_ref().map_or(0, Vec::len));
            draft.add_test(&test.name, &test.input, answer.as_deref())?;
        }
        bar.inc(batch.len() as u64);
    }
    let unmade = faults.first().map(|(label, fault)| {
        let count = counted(faults.len(), "input");
        format!("{count} could not be made, the first of them \"{label}\": {fault}")
    });
    let shortfall = coverage.shortfall().map(|cause| format!("{}: {cause}", format.name));
    let silence = (reference.command.is_some() && longest_answer == 0).then(|| NO_ANSWERS.into());
    Ok(Summary {
        longest_answer,
        warnings: [unmade, shortfall, silence].into_iter().flatten().collect(),
    })
}

fn answer(reference: &Reference, test: &NewTest<'_>) -> Result<Option<Vec<u8>>, Failure> {
    let origin = format!("test {}", test.name);
    let Some(run) = reference.run(&test.input, &origin)? else { return Ok(None) };
    let advice = match run.usage.ending {
        Ending::Status(0) => {
            return reference.require_printed(&run.output, &origin).map(|()| Some(run.output));
        }
        Ending::OutOfTime => {
            " Give a faster reference, raise --time-limit, or cap the counts with --rows."
        }
        _ if test.planned.is_largest => {
            " If the reference is only for small inputs, cap the counts with --rows."
        }
        _ => "",
    };
    let (blame, account) = (reference.blame(&origin), reference.runner.account_of(&run));
    let input = shown(&[("Input", &test.input)]);
    Err(Failure::trouble(format_args!("{blame}: {account}{input}\n\nNothing was written.{advice}")))
}
