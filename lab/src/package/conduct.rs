//! What the format asks of a run beyond its verdict: the score files of the output validator, and
//! the limit on all that a submission writes.

use super::contents::Package;
use super::data::Case;
use super::settings::Version;
use crate::referee::Judged;
use crate::text::mebibytes;
use crate::verdict::{Ruling, Verdict};

/// What the output validator did with its score files that the format calls a judge error.
pub(super) fn misuse_of_scores(package: &Package, case: &Case, judged: &Judged) -> Option<String> {
    let (settings, verdict) = (&package.settings, judged.ruling.verdict);
    let Some(file) = judged.traces.score_file else {
        return (settings.promises_scores && verdict == Verdict::Accepted).then(|| {
            "it wrote no score.txt, though `validation` in problem.yaml has `score`".into()
        });
    };
    let objection = match settings.version {
        _ if !settings.is_scoring => "problem.yaml does not have `type: scoring`",
        Version::Legacy if !settings.promises_scores => {
            "problem.yaml does not have `validation: custom score`"
        }
        _ if package.data.has_graders || case.name.starts_with("sample/") => return None,
        _ if verdict == Verdict::WrongAnswer => "it rejects the output",
        _ => return None,
    };
    Some(format!("it wrote {file}, though {objection}"))
}

/// Since the draft, standard error and written files count as output.
pub(super) fn excess_output(package: &Package, judged: &Judged) -> Option<Ruling> {
    let (settings, verdict) = (&package.settings, judged.ruling.verdict);
    let limit = settings.limits.output as u64;
    let is_over = settings.version != Version::Legacy
        && matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer)
        && judged.traces.bytes_written > limit;
    is_over.then(|| {
        let reason =
            format!("it wrote more than {}, counting standard error and files", mebibytes(limit));
        Ruling::new(Verdict::OutputLimit, reason)
    })
}
