//! Trying a package's own output validator on the jury's answers, and on nonsense.

use std::time::Duration;

use tiebreak_console::Failure;

use crate::files;
use crate::package::{Case, Jury, Remarks, Trials};
use crate::verdict::Ruling;

const NONSENSE: &[u8] = b"this -7 is not 0.5x an answer\n";
const TESTS_FOR_NONSENSE: usize = 5;

/// The ruling on a test's file with this extension, as if an accepted submission had printed it.
pub(super) fn ruling_on(jury: &Jury<'_>, case: &Case, extension: &str) -> Result<Ruling, Failure> {
    let output = files::read(&case.input.with_extension(extension))?;
    ruling_on_output(jury, case, &output, &format!("data/{}.{extension}", case.name))
}

fn ruling_on_output(
    jury: &Jury<'_>,
    case: &Case,
    output: &[u8],
    name: &str,
) -> Result<Ruling, Failure> {
    let stored = jury.test(case)?;
    jury.referee(Duration::ZERO).check_submitted(
        output,
        jury.model_folder(),
        stored.open()?.test(name),
    )
}

/// Fails if a submission is about to be blamed on a test where the validator accepts nothing, not
/// even the jury's answer.
pub(super) fn audit(
    jury: &Jury<'_>,
    trials: &Trials<'_>,
    remarks: &mut Remarks,
) -> Result<(), Failure> {
    if !jury.checks_single_outputs() {
        return Ok(());
    }
    let (cases, tallies) = (&jury.package.data.cases, trials.tallies());
    let answered = || cases.iter().zip(&tallies).filter(|(case, _)| case.beside("ans").is_some());
    if let Some((case, _)) = answered().find(|(_, tally)| tally.accuses && !tally.has_accepted) {
        // An answer file may hold notes for the validator, and not an output.
        let are_notes = answered()
            .find(|(_, tally)| tally.has_accepted)
            .is_some_and(|(other, _)| !ruling_on(jury, other, "ans").is_ok_and(|it| it.accepts()));
        if !are_notes {
            let ruling = ruling_on(jury, case, "ans")?;
            if !ruling.accepts() {
                return Err(Failure::trouble(format_args!(
                    "the output validator rejects the jury's own data/{}.ans, and every submission on that test, so mend the validator or that file first: {}",
                    case.name, ruling.reason
                )));
            }
        }
    }
    let accepts_nonsense = |case: &Case| {
        ruling_on_output(jury, case, NONSENSE, &case.name).is_ok_and(|it| it.accepts())
    };
    if !tallies.iter().any(|tally| tally.has_rejected)
        && cases.iter().take(TESTS_FOR_NONSENSE).all(accepts_nonsense)
    {
        remarks.warn("the output validator rejected nothing, not even a line of nonsense, so its word shows little");
    }
    Ok(())
}
