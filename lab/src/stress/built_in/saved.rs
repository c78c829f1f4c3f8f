//! A saved input of one of the three problems.

use crate::judge::{Case, Fault, Judge, check};

/// Reads a saved input. An editor may have changed its blanks and line ends, and the solution must
/// not be blamed for those, so they are put back as the judge writes them.
pub(crate) fn saved_case(judge: &dyn Judge, saved: &[u8]) -> Result<Case, Fault> {
    let saved = String::from_utf8_lossy(saved).replace("\r\n", "\n");
    let (mut text, mut line_numbers) = (String::new(), Vec::new());
    let lines = saved.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A').split(['\n', '\r']);
    for (line, number) in lines.zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        text += &line.split_whitespace().collect::<Vec<_>>().join(" ");
        text.push('\n');
        line_numbers.push(number);
    }
    check(judge, text.as_bytes()).map_err(|fault| {
        let after_the_end = line_numbers.last().map_or(1, |last| last + 1);
        Fault { line: line_numbers.get(fault.line - 1).copied().unwrap_or(after_the_end), ..fault }
    })
}
