//! One run of a solution with all that is known of it, and how a report shows one that failed.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::compare::lines;
use super::excerpt::{around, final_lines, first_lines};
use super::process::{Ending, Program, Run};
use super::referee::{Judged, Method};
use super::text::last_lines;
use super::verdict::Ruling;

const INPUT_LINES: usize = 40;
const OUTPUT_LINES: usize = 10;
const CONVERSATION_LINES: usize = 30;

const HEADING: Style = Style::new().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

/// A warning for when all runs have passed.
pub(crate) const ALL_EMPTY: &str =
    "every output was empty, so passing shows little; a solution must print to standard output";

/// A heading and its lines. One without lines is left out.
pub(crate) type Section = (&'static str, Vec<String>);

#[derive(Clone)]
pub(crate) struct Attempt {
    pub(crate) input: Vec<u8>,
    pub(crate) expected: Option<Vec<u8>>,
    pub(crate) run: Run,
    pub(crate) ruling: Ruling,
    /// Whether the run's output is its conversation with an interactor.
    pub(crate) is_interactive: bool,
}

impl Attempt {
    pub(crate) fn new(
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
        judged: Judged,
        method: &Method,
    ) -> Self {
        let Judged { run, ruling, .. } = judged;
        Self { input, expected, run, ruling, is_interactive: method.interactor.is_some() }
    }

    pub(crate) fn if_failed(self) -> Option<Self> {
        (!self.ruling.accepts()).then_some(self)
    }

    /// Whether the input is short enough to be shown whole.
    pub(crate) fn is_readable(&self) -> bool {
        lines(&self.input).count() <= INPUT_LINES
    }

    /// What would most likely put it right.
    pub(crate) fn hint(&self, solution: &Program, method: &Method) -> Option<String> {
        if self.run.usage.ending == Ending::Stalled {
            return Some(
                "Flush the output after each line: std::endl in C++, flush=True in Python.".into(),
            );
        }
        let is_silent = self.run.output.is_empty() && self.run.usage.ending == Ending::Status(0);
        if let Some(advice) = solution.advice_on_files().filter(|_| is_silent) {
            return Some(format!("Standard output is empty, and {advice}."));
        }
        method
            .comparison
            .hint(self.ruling.difference.and(self.expected.as_ref())?, &self.run.output)
    }

    /// `remark` follows the verdict, and `origin` names the input.
    pub(crate) fn write(
        &self,
        out: &mut dyn Write,
        (remark, origin): (&str, &str),
        more: Vec<Section>,
    ) -> io::Result<()> {
        let Ruling { verdict, reason, .. } = &self.ruling;
        writeln!(
            out,
            "{BAD}{}{BAD:#}{remark}: {}.",
            verdict.title(),
            reason.trim_end_matches('.')
        )?;
        writeln!(out, "Found on {origin}.")?;
        write_sections(out, self.sections().into_iter().chain(more))
    }

    fn sections(&self) -> [Section; 5] {
        let Self { input, expected, run, ruling, is_interactive } = self;
        let shown = |text, is_expected: bool| match ruling.difference {
            Some(it) if is_expected => around(text, it.expected, it.white_space_alone, GOOD),
            Some(it) => around(text, it.actual, it.white_space_alone, BAD),
            None => first_lines(text, OUTPUT_LINES),
        };
        let expected = expected.as_ref().filter(|it| ruling.difference.is_some() || !it.is_empty());
        // The reason has a message of one line.
        let message = if ruling.message.contains('\n') { ruling.message.as_bytes() } else { b"" };
        [
            (
                "Input",
                first_lines(input, if self.is_readable() { INPUT_LINES } else { OUTPUT_LINES }),
            ),
            ("Expected output", expected.map(|it| shown(it, true)).unwrap_or_default()),
            match is_interactive {
                true => (
                    "Conversation (> is yours, < the interactor's)",
                    final_lines(&run.output, CONVERSATION_LINES),
                ),
                false => ("Your output", shown(&run.output, false)),
            },
            ("Message", last_lines(message, OUTPUT_LINES)),
            ("End of your standard error", last_lines(&run.errors, OUTPUT_LINES)),
        ]
    }
}

pub(crate) fn write_sections(
    out: &mut dyn Write,
    sections: impl IntoIterator<Item = Section>,
) -> io::Result<()> {
    for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
        lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    Ok(())
}
