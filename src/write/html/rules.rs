//! What follows the standings: the totals, the order of the keys, and the formulas.

use std::io::{self, Write};

use super::{redaction, wording};
use crate::table::{AppliedRule, KeyFacts, Report};
use crate::write::escape::html;

pub(super) const HEADING: &str = "How places are decided";

pub(super) fn write_totals(out: &mut impl Write, report: &dyn Report) -> io::Result<()> {
    let (totals, mark) = (report.totals().iter(), char::from(report.decimal_mark()).to_string());
    let entries = Vec::from_iter(
        totals.map(|total| (report.label(total.name()), total.text().replace('.', &mark))),
    );
    if entries.is_empty() {
        return Ok(());
    }
    writeln!(out, "<section>\n<h2>Totals over all ranked rows</h2>")?;
    write_list(out, &entries)?;
    writeln!(out, "</section>")
}

pub(super) fn write_rules(
    out: &mut impl Write,
    report: &dyn Report,
    keys: &[KeyFacts],
) -> io::Result<()> {
    let (order, rules) = (wording::order_of(keys, report.shares_places()), report.rules());
    writeln!(out, "<section id=\"rules\">\n<h2>{HEADING}</h2>\n<p>{}</p>", html(&order))?;
    writeln!(out, "<details><summary>The formulas</summary>")?;
    let entry = |(rule, text): (&AppliedRule, String)| {
        let meaning = rule.meaning.map(|it| format!(" ({it})")).unwrap_or_default();
        (rule.label, format!("<code>{}</code>{meaning}", html(&text)))
    };
    write_list(out, &Vec::from_iter(rules.iter().zip(redaction::published(rules)).map(entry)))?;
    writeln!(out, "</details>\n</section>")
}

/// The terms are text, and their descriptions HTML. Neighbours with one term share it.
fn write_list(out: &mut impl Write, entries: &[(&str, String)]) -> io::Result<()> {
    writeln!(out, "<dl>")?;
    for entries in entries.chunk_by(|a, b| a.0 == b.0) {
        writeln!(out, "<dt>{}</dt>", html(entries[0].0))?;
        for (_, description) in entries {
            writeln!(out, "<dd>{description}</dd>")?;
        }
    }
    writeln!(out, "</dl>")
}
