//! How a solution did on stored tests, for a person and for a program.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tiebreak_console::escape::json_text;

use crate::attempt::{Attempt, BAD, GOOD};
use crate::text::{aligned, counted, duration, mebibytes};
use crate::verdict::{Ruling, Verdict};

pub(crate) struct Results {
    pub(super) lines: Vec<Line>,
    /// The first failure, with its test's place and any hint.
    pub(super) failure: Option<(usize, Attempt, Option<String>)>,
    pub(crate) warnings: Vec<String>,
}

pub(super) struct Line {
    pub(super) name: String,
    pub(super) ruling: Ruling,
    /// On the clock that the limit is for.
    pub(super) time: Duration,
    pub(super) peak_memory: u64,
    /// Whether anything judged its output.
    pub(super) is_compared: bool,
    pub(super) printed_nothing: bool,
}

impl Results {
    pub(crate) fn all_accepted(&self) -> bool {
        self.failure.is_none()
    }

    /// Writes the report with colours, which `out` may strip.
    pub(crate) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let cells = |it: &Line| {
            vec![
                it.name.clone(),
                if it.ruling.accepts() && !it.is_compared {
                    "No crash"
                } else {
                    it.ruling.verdict.title()
                }
                .into(),
                duration(it.time),
                mebibytes(it.peak_memory),
            ]
        };
        for (line, text) in
            self.lines.iter().zip(aligned(&Vec::from_iter(self.lines.iter().map(cells)), 2..4))
        {
            if line.ruling.accepts() {
                writeln!(out, "{text}")?
            } else {
                writeln!(out, "{BAD}{text}{BAD:#}")?
            }
        }
        writeln!(out)?;
        let tests = counted(self.lines.len(), "test");
        let Some((at, attempt, hint)) = &self.failure else {
            let compared = self.lines.iter().filter(|it| it.is_compared).count();
            return match self.lines.len() - compared {
                0 => writeln!(out, "{GOOD}Accepted{GOOD:#} on {tests}."),
                _ if compared == 0 => {
                    writeln!(out, "{GOOD}No crash and no exceeded limit{GOOD:#} on {tests}.")
                }
                others => writeln!(
                    out,
                    "{GOOD}Accepted{GOOD:#} on {}. On {others} more, only crashes and limits were looked for.",
                    counted(compared, "test")
                ),
            };
        };
        let origin = format!("test {}", self.lines[*at].name);
        attempt.write(out, ("", &origin), vec![("Note", Vec::from_iter(hint.clone()))])?;
        writeln!(
            out,
            "\n{} of {tests} passed.",
            self.lines.iter().filter(|it| it.ruling.accepts()).count()
        )
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |line: &Line| {
            json!({
                "name": line.name,
                "verdict": line.ruling.verdict,
                "reason": (!line.ruling.accepts()).then_some(&line.ruling.reason),
                "compared": line.is_compared,
                "ms": line.time.as_secs_f64() * 1000.0,
                "peak_rss_bytes": line.peak_memory,
            })
        };
        let object = json!({
            "version": 1,
            "verdict": self.failure.as_ref().map_or(Verdict::Accepted, |it| it.1.ruling.verdict),
            "hint": self.failure.as_ref().and_then(|it| it.2.as_ref()),
            "warnings": self.warnings,
            "tests": self.lines.iter().map(entry).collect::<Vec<Value>>(),
        });
        out.write_all(json_text(&object).as_bytes())
    }
}
