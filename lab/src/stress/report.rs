//! The result of a stress test, for a person and for a program.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tiebreak_console::escape::{file_name, json_text};

use super::outcome::{Finding, Outcome};
use crate::attempt::{Attempt, GOOD};
use crate::text::{counted, duration, grouped, mebibytes};
use crate::verdict::Verdict;

/// Of an output that exceeded its limit, the JSON holds only this much.
const ENDLESS_OUTPUT_BYTES: usize = 64 * 1024;

pub(crate) const NEEDS_FORMAT: &str =
    "--shrink-time needs a description of the input to shrink it: add --format FILE";

const MAY_BE_FORBIDDEN: [&str; 2] = [
    "This input fits the description, but it may be one that the statement forbids.",
    "If it is, rule it out with a `require` line in the description, or with --validator.",
];

pub(crate) struct Report<'a> {
    pub(crate) outcome: &'a Outcome,
    pub(crate) seed: u64,
    /// Whether anything judged the outputs.
    pub(crate) checks_outputs: bool,
    /// Whether the input's format is known, so that a failure could be shrunk.
    pub(crate) knows_format: bool,
    /// The command that gives the same failure: one line of printable characters.
    pub(crate) repeat: String,
    pub(crate) saved: &'a [PathBuf],
}

impl Report<'_> {
    /// Writes the report with colours, which `out` may strip.
    pub(crate) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(finding) = &self.outcome.finding else {
            let (time, memory) = self.outcome.peak_usage;
            let (judged, uncompared) =
                (counted(self.outcome.judged, "input"), self.outcome.uncompared);
            if !self.checks_outputs {
                write!(out, "{GOOD}No crash and no exceeded limit{GOOD:#} on {judged}.")?;
            } else if uncompared == 0 {
                write!(out, "{GOOD}Accepted{GOOD:#} on {judged}.")?;
            } else {
                write!(
                    out,
                    "{GOOD}Accepted{GOOD:#} on {judged} compared with the reference. On {} more, only \
                     crashes and limits were looked for.",
                    grouped(uncompared as u64)
                )?;
            }
            let (time, memory) = (duration(time), mebibytes(memory));
            return writeln!(out, " The longest run took {time}, and the largest held {memory}.");
        };
        let remark = if finding.open_points.is_empty() {
            ""
        } else {
            ", on an input that the statement leaves open"
        };
        let sections = vec![
            ("Likely mistake", finding.likely_mistakes.iter().map(|&text| text.into()).collect()),
            ("Note", self.notes(finding)),
            ("Saved", self.saved.iter().map(file_name).collect()),
            ("Repeat it with", vec![self.repeat.clone()]),
        ];
        finding.attempt.write(out, (remark, &finding.origin), sections)
    }

    fn notes(&self, finding: &Finding) -> Vec<String> {
        let mut notes = Vec::from_iter(open_note(finding).into_iter().chain(finding.hint.clone()));
        if finding.is_described {
            notes.extend(MAY_BE_FORBIDDEN.map(String::from));
        }
        if finding.unsteady {
            notes.push(
                "A second run on this input ended differently. Look for uninitialised memory, \
                 randomness or a race condition."
                    .into(),
            );
        }
        if !self.knows_format {
            notes.push(format!("{NEEDS_FORMAT}."));
        }
        if self.saved.is_empty() && !finding.attempt.is_readable() {
            notes.push("Add --save DIR to keep the whole input.".into());
        }
        notes
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let finding = self.outcome.finding.as_ref();
        let verdict = finding.map_or(Verdict::Accepted, |found| found.attempt.ruling.verdict);
        let mut object = json!({ "version": 1, "verdict": verdict, "cases": self.outcome.cases, "seed": self.seed });
        object["compared"] = json!(if self.checks_outputs { self.outcome.judged } else { 0 });
        if !self.outcome.warnings.is_empty() {
            object["warnings"] = json!(self.outcome.warnings);
        }
        if let Some(finding) = finding {
            let Attempt { input, expected, run, ruling, .. } = &finding.attempt;
            let shown =
                if verdict == Verdict::OutputLimit { ENDLESS_OUTPUT_BYTES } else { usize::MAX };
            let saved: Vec<Cow<'_, str>> =
                self.saved.iter().map(|path| path.to_string_lossy()).collect();
            object["reason"] = json!(ruling.reason);
            object["input"] = json!(String::from_utf8_lossy(input));
            object["expected"] = json!(expected.as_deref().map(String::from_utf8_lossy));
            object["actual"] =
                json!(String::from_utf8_lossy(&run.output[..run.output.len().min(shown)]));
            object["stderr"] = json!(String::from_utf8_lossy(&run.errors));
            object["message"] = json!(Some(&ruling.message).filter(|it| !it.is_empty()));
            object["hint"] = json!(finding.hint);
            object["likely_mistakes"] = json!(finding.likely_mistakes);
            object["open_question"] = json!(open_note(finding));
            object["may_be_forbidden"] = json!(finding.is_described);
            object["unsteady"] = json!(finding.unsteady);
            object["saved"] = json!(saved);
            object["repeat"] = json!(self.repeat);
        }
        out.write_all(json_text(&object).as_bytes())
    }
}

fn open_note(finding: &Finding) -> Option<String> {
    (!finding.open_points.is_empty()).then(|| {
        let points = finding.open_points.join(" and ");
        format!(
            "This input has {points}, which the statement leaves open: the judge may not test this."
        )
    })
}
