//! The result of checking a package, for a person and for a program.

use std::io::{self, Write};

use serde_json::{Value, json};
use tiebreak_console::escape::{json_text, message};

use super::verification::{Row, TimeLimit, Verification};
use crate::attempt::{BAD, GOOD, write_sections};
use crate::text::{aligned, counted, duration, seconds, trimmed_number};

impl Verification {
    /// Writes the report with colours, which `out` may strip.
    pub(crate) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{}, checked by {}.",
            counted(self.tests, "test"),
            counted(self.validators, "input validator")
        )?;
        if let Some(TimeLimit { limit, basis }) = &self.time_limit {
            writeln!(out, "The time limit is {} of CPU time: {basis}.", seconds(*limit))?;
        }
        if !self.rows.is_empty() {
            self.write_table(out)?;
        }
        let surprises = Vec::from_iter(
            self.rows
                .iter()
                .filter_map(|it| Some(format!("{}: {}", it.path, it.surprise.as_ref()?))),
        );
        let lines =
            |texts: &[String]| texts.iter().flat_map(|it| it.lines()).map(message).collect();
        let (skipped, faults) = (&self.remarks.skipped, &self.faults);
        write_sections(
            out,
            [
                ("Skipped", lines(skipped)),
                ("Invalid data", lines(faults)),
                ("Not as expected", lines(&surprises)),
            ],
        )?;
        let (style, title) = match self.holds() {
            true if self.rows.is_empty() => (BAD, "Nothing was judged"),
            true if !self.has_model => (BAD, "Not verified"),
            true => (GOOD, "Verified"),
            false => (BAD, "Failed"),
        };
        let expected = format!(
            "{} of {} as expected",
            self.rows.len() - surprises.len(),
            counted(self.rows.len(), "submission")
        );
        let invalid = (!faults.is_empty())
            .then(|| format!(", {} in the data", counted(faults.len(), "fault")));
        let skipped =
            (!skipped.is_empty()).then(|| format!(", {} skipped", counted(skipped.len(), "part")));
        writeln!(
            out,
            "\n{style}{title}{style:#}: {expected}{}{}.",
            invalid.unwrap_or_default(),
            skipped.unwrap_or_default()
        )
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let cells = |row: &Row| {
            let (time, test) = row.slowest.as_ref().map_or_else(
                Default::default,
                |(time, was_cut_short, test)| {
                    (if *was_cut_short { "stopped".into() } else { duration(*time) }, test.clone())
                },
            );
            let expected = if row.surprise.is_none() { "yes" } else { "NO" };
            [
                row.path.clone(),
                row.verdict.title().into(),
                expected.into(),
                row.score.map(trimmed_number).unwrap_or_default(),
                time,
                test,
            ]
        };
        let header =
            ["submission", "verdict", "expected", "score", "slowest", "on"].map(String::from);
        let mut rows =
            Vec::from_iter([header].into_iter().chain(self.rows.iter().map(cells)).map(Vec::from));
        if !self.is_scoring {
            rows.iter_mut().for_each(|row| drop(row.remove(3)));
        }
        let lines = aligned(&rows, 3..4 + usize::from(self.is_scoring));
        writeln!(out, "\n{}", lines[0])?;
        self.rows.iter().zip(&lines[1..]).try_for_each(|(row, line)| match row.surprise {
            Some(_) => writeln!(out, "{BAD}{line}{BAD:#}"),
            None => writeln!(out, "{line}"),
        })
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |row: &Row| {
            json!({
                "path": row.path,
                "verdict": row.verdict,
                "score": row.score.and_then(|it| trimmed_number(it).parse::<serde_json::Number>().ok()),
                "as_expected": row.surprise.is_none(),
                "reason": row.surprise,
                "ms": row.slowest.as_ref().map(|it| it.0.as_secs_f64() * 1000.0),
            })
        };
        let object = json!({
            "version": 1,
            "time_limit_s": self.time_limit.as_ref().map(|it| it.limit.as_secs_f64()),
            "verified": self.holds() && self.has_model,
            "skipped": self.remarks.skipped,
            "warnings": self.remarks.warnings,
            "invalid": self.faults,
            "submissions": self.rows.iter().map(entry).collect::<Vec<Value>>(),
        });
        out.write_all(json_text(&object).as_bytes())
    }
}
