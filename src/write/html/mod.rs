//! One self-contained page: each group's table and chart, and then the rules.

mod chart;
mod layout;
mod redaction;
mod search;
mod table;

use std::io::{self, BufWriter, Write};

use super::escape::html;
use super::writer::each_page;
use super::writer::{Look, Writer};
use crate::base::message::message;
use crate::base::note::Note;
use crate::base::output::PIECE_BYTES;
use crate::base::remedy::Remedy;
use crate::table::{AppliedRule, Group, Page, Report, Scores};
use crate::value::Scalar;
use chart::Histogram;
use layout::Layout;
use search::{SCRIPT, SCRIPT_HASH};
use table::{GroupTable, Legend};

/// More links than this would push the standings off a phone's screen, so they are folded away.
const MOST_OPEN_LINKS: usize = 20;

pub(super) struct Html;

impl Writer for Html {
    fn write(
        &self,
        report: &dyn Report,
        look: &Look,
        out: &mut dyn Write,
    ) -> io::Result<Vec<Note>> {
        let out = BufWriter::with_capacity(PIECE_BYTES, out);
        let layout = &Layout::of(report);
        let mut page = Document { report, layout, out, sections: 0, legend: Legend::default() };
        page.head(look.title.as_deref().unwrap_or("Standings"))?;
        writeln!(page.out, "{}", search::BOX)?;
        page.links()?;
        let by_group = |rows: &mut dyn Page<'_>| {
            let (mut stretches, mut start) = (Vec::new(), 0);
            while start < rows.len() {
                let group = rows.group(start);
                let end =
                    (start..rows.len()).find(|&row| rows.group(row) != group).unwrap_or(rows.len());
                stretches
                    .push((group, GroupTable { report, layout, group }.rows(rows, start..end)));
                start = end;
            }
            stretches
        };
        each_page(report, by_group, |stretches| {
            stretches.into_iter().try_for_each(|(group, (rows, legend))| {
                page.go_to(group)?;
                page.legend.absorb(legend);
                page.out.write_all(&rows)
            })
        })?;
        page.go_to(report.group_count())?;
        let is_whole = report.group_count() == 0 || report.group(0).ranked.is_some();
        page.totals()?;
        page.rules()?;
        writeln!(page.out, "</main>\n<script>{SCRIPT}</script>\n</body>\n</html>")?;
        page.out.flush()?;
        let note = message![
            "the page has no chart and no count of all ranked rows, as those behind the cutoff were not kept: ",
            Remedy::KeepAllRows
        ];
        Ok((!is_whole).then(|| Note::new(note)).into_iter().collect())
    }

    fn tells_of_all_rows(&self) -> bool {
        true
    }
}

struct Document<'a, W> {
    report: &'a dyn Report,
    layout: &'a Layout,
    out: W,
    /// How many groups' sections have been opened, and the marks in the latest.
    sections: usize,
    legend: Legend,
}

impl<W: Write> Document<'_, W> {
    fn head(&mut self, title: &str) -> io::Result<()> {
        let title = html(title);
        let (style, column_style) = (include_str!("page.css"), &self.layout.style);
        writeln!(
            self.out,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src '{SCRIPT_HASH}'">
<title>{title}</title>
<style>
{style}{column_style}
</style>
</head>
<body>
<main>
<h1>{title}</h1>"#
        )
    }

    fn links(&mut self) -> io::Result<()> {
        let count = self.report.group_count();
        if count < 2 {
            return Ok(());
        }
        let (fold, end_of_fold) = match count {
            ..=MOST_OPEN_LINKS => ("", ""),
            _ => ("<details><summary>Jump to a group</summary>", "</details>"),
        };
        writeln!(self.out, r#"<nav aria-label="Groups">{fold}<ul>"#)?;
        for number in 1..=count {
            let group = self.report.group(number - 1);
            writeln!(self.out, r##"<li><a href="#group-{number}">{}</a></li>"##, name(&group))?;
        }
        writeln!(self.out, "</ul>{end_of_fold}</nav>")
    }

    /// Opens and closes sections until that of `group` is open, or all are closed.
    fn go_to(&mut self, group: usize) -> io::Result<()> {
        while self.sections <= group {
            if let Some(open) = self.sections.checked_sub(1) {
                self.close_section(open)?;
            }
            if self.sections < self.report.group_count() {
                self.open_section(self.sections)?;
            }
            self.sections += 1;
        }
        Ok(())
    }

    fn open_section(&mut self, number: usize) -> io::Result<()> {
        let group = &self.report.group(number);
        writeln!(self.out, r#"<section id="group-{}">"#, number + 1)?;
        if number > 0 {
            writeln!(self.out, r##"<a class="top" href="#top">Top</a>"##)?;
        }
        let mut label = name(group);
        if label.is_empty() {
            label = "Standings".into();
        } else {
            writeln!(self.out, "<h2>{label}</h2>")?;
        }
        writeln!(self.out, "<p>{}</p>", summary(group))?;
        if group.listed > 0 {
            GroupTable { report: self.report, layout: self.layout, group: number }
                .open(&mut self.out, &label)?;
        }
        Ok(())
    }

    fn close_section(&mut self, number: usize) -> io::Result<()> {
        let (group, legend) = (&self.report.group(number), std::mem::take(&mut self.legend));
        if group.listed > 0 {
            GroupTable { report: self.report, layout: self.layout, group: number }
                .close(&mut self.out, &legend)?;
        }
        self.figure(number, group)?;
        writeln!(self.out, "</section>")
    }

    fn figure(&mut self, number: usize, group: &Group) -> io::Result<()> {
        let (Some(Scores { key, style, ties, best, last, cutoff }), Some(ranked @ 2..)) =
            (self.report.scores(number), group.ranked)
        else {
            return Ok(());
        };
        let Some(chart) = Histogram::new(&ties, group.listed, best.kind) else {
            return Ok(());
        };
        let key = redaction::redacted(&key, false);
        let shown = |score: &Scalar| score.shown(style);
        let (name, best, last) = (html(&key), shown(&best), shown(&last));
        let mut caption =
            format!("Distribution of {name} among the {ranked} ranked, from {best} to {last}.");
        let cutoff = cutoff.map(|score| (score.amount.to_f64(), shown(&score)));
        if let Some((_, score)) = &cutoff {
            caption +=
                &format!(" The last place listed has {score}; grey stands for those not listed.");
        }
        writeln!(self.out, "<figure>")?;
        let cutoff = cutoff.as_ref().map(|(score, text)| (*score, text.as_str()));
        chart.write(&mut self.out, &format!("Histogram of {name}"), cutoff)?;
        writeln!(self.out, "<figcaption>{caption}</figcaption>\n</figure>")
    }

    fn totals(&mut self) -> io::Result<()> {
        let totals = self.report.totals().iter();
        let entries = totals.map(|total| (html(total.name()).into(), total.text()));
        self.list("Totals over all ranked rows", entries.collect())
    }

    fn rules(&mut self) -> io::Result<()> {
        let rules = self.report.rules();
        let entry = |(rule, text): (&AppliedRule, String)| {
            let meaning = rule.meaning.map(|it| format!(" ({it})")).unwrap_or_default();
            (rule.label.into(), format!("<code>{}</code>{meaning}", html(&text)))
        };
        self.list("Rules", rules.iter().zip(redaction::published(rules)).map(entry).collect())
    }

    /// The terms and their descriptions are HTML. Neighbours with one term share it.
    fn list(&mut self, heading: &str, entries: Vec<(String, String)>) -> io::Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "<section>\n<h2>{heading}</h2>\n<dl>")?;
        for entries in entries.chunk_by(|a, b| a.0 == b.0) {
            writeln!(self.out, "<dt>{}</dt>", entries[0].0)?;
            for (_, description) in entries {
                writeln!(self.out, "<dd>{description}</dd>")?;
            }
        }
        writeln!(self.out, "</dl>\n</section>")
    }
}

/// As HTML. It is empty only without `--per`.
fn name(group: &Group) -> String {
    let part = |part: &String| {
        if part.is_empty() { "(blank)".into() } else { html(part).into_owned() }
    };
    group.name.iter().map(part).collect::<Vec<_>>().join(", ")
}

fn summary(group: &Group) -> String {
    let (listed, Some(ranked)) = (group.listed, group.ranked) else {
        return format!("The first {}.", group.listed);
    };
    match listed.checked_sub(ranked) {
        None => format!("The first {listed} of {ranked} ranked."),
        Some(0) => format!("{ranked} ranked."),
        Some(others) => format!("{ranked} ranked, and {others} without a rank."),
    }
}
