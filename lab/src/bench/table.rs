//! The results as tables: for a terminal, and in Markdown.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::machine::Machine;
use super::results::{EntrantResult, Results, SizeResult};
use crate::text::{abridged, counted, last_lines, mebibytes, milliseconds, rounded};

const COLUMNS: [&str; 6] = ["median", "spread", "CPU", "rows/s", "memory", "runs"];
const COLUMN_WIDTHS: [usize; 6] = [10, 8, 10, 8, 11, 6];
const NAME_WIDTH: usize = 32;
const BAR_WIDTH: usize = 20;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const BAR: Style = AnsiColor::Cyan.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();

fn cells(result: &EntrantResult) -> [String; 6] {
    let Some(timing) = &result.timing else {
        return COLUMNS.map(|_| "-".into());
    };
    let rate = match timing.rows_per_second {
        rate @ 999.5e6.. => format!("{}G", rounded(rate / 1e9)),
        rate @ 999.5e3.. => format!("{}M", rounded(rate / 1e6)),
        rate @ 999.5.. => format!("{}k", rounded(rate / 1e3)),
        rate => format!("{rate:.0}"),
    };
    [
        milliseconds(timing.median),
        if timing.times.len() > 1 { format!("{:.1}%", 100.0 * timing.spread) } else { "-".into() },
        milliseconds(timing.cpu),
        rate,
        mebibytes(timing.peak_memory),
        timing.times.len().to_string(),
    ]
}

pub(super) fn heading(results: &Results<'_>, size: &SizeResult) -> String {
    let length = match size.bytes {
        ..100_000 => counted(size.bytes, "byte"),
        bytes => mebibytes(bytes),
    };
    format!("{}: {}, {length}", results.title, counted(size.rows, "row"))
}

/// Writes with colours, which `out` may strip.
pub(crate) fn write_for_terminal(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let names = results.entrants.iter().map(|entrant| abridged(&entrant.shown(), NAME_WIDTH));
    let mut names: Vec<_> = names.collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    for name in &mut names {
        *name += &" ".repeat(width - name.width());
    }
    for (index, size) in results.sizes.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        writeln!(out, "{gap}{BOLD}{}{BOLD:#}\n", heading(results, size))?;
        writeln!(out, "{DIM}{:width$}{}{DIM:#}", "", aligned(COLUMNS.map(String::from)))?;
        for (name, result) in names.iter().zip(&size.by_entrant) {
            writeln!(out, "{name}{}", aligned(cells(result)))?;
        }
        writeln!(out)?;
        write_bars(size, &names, out)?;
    }
    if results.is_sweep() {
        writeln!(out, "\n{BOLD}Growth between the two largest sizes finished{BOLD:#}\n")?;
        for (who, name) in names.iter().enumerate() {
            writeln!(out, "{name}  {}", results.growth(who))?;
        }
    }
    for (index, warning) in results.warnings().iter().enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        writeln!(out, "{gap}{WARNING}warning:{WARNING:#} {warning}")?;
    }
    Ok(())
}

fn aligned(cells: [String; 6]) -> String {
    cells.iter().zip(COLUMN_WIDTHS).map(|(cell, width)| format!("{cell:>width$}")).collect()
}

fn write_bars(size: &SizeResult, names: &[String], out: &mut dyn Write) -> io::Result<()> {
    let slowest = size.timings().map(|timing| timing.median).fold(0.0, f64::max);
    for (who, (name, result)) in names.iter().zip(&size.by_entrant).enumerate() {
        let against_baseline = size.against_baseline(who);
        if let Some(timing) = &result.timing {
            writeln!(
                out,
                "{name}  {BAR}{:BAR_WIDTH$}{BAR:#}  {against_baseline}",
                bar(timing.median / slowest)
            )?;
            continue;
        }
        writeln!(out, "{name}  {BAD}{against_baseline}{BAD:#}")?;
        for line in last_lines(&result.errors, 3) {
            writeln!(out, "{:indent$}  {DIM}{line}{DIM:#}", "", indent = name.width())?;
        }
    }
    Ok(())
}

/// `share` of the full width, to an eighth of a character and never empty.
fn bar(share: f64) -> String {
    let eighths = ((share * 8.0 * BAR_WIDTH as f64).round() as usize).max(1);
    let rest = (eighths % 8).checked_sub(1).and_then(|index| "▏▎▍▌▋▊▉".chars().nth(index));
    std::iter::repeat_n('█', eighths / 8).chain(rest).collect()
}

pub(crate) fn write_markdown(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> =
        results.entrants.iter().map(|entrant| markdown_escaped(&entrant.shown())).collect();
    for size in &results.sizes {
        writeln!(out, "**{}**\n", markdown_escaped(&heading(results, size)))?;
        writeln!(
            out,
            "| command | {} | against the baseline (95% interval) |",
            COLUMNS.join(" | ")
        )?;
        writeln!(out, "|---|{}---|", "--:|".repeat(COLUMNS.len()))?;
        for (who, (name, result)) in names.iter().zip(&size.by_entrant).enumerate() {
            writeln!(
                out,
                "| {name} | {} | {} |",
                cells(result).join(" | "),
                size.against_baseline(who)
            )?;
        }
        writeln!(out)?;
    }
    if results.is_sweep() {
        writeln!(out, "| command | growth between the two largest sizes finished |\n|---|---|")?;
        for (who, name) in names.iter().enumerate() {
            writeln!(out, "| {name} | {} |", results.growth(who))?;
        }
        writeln!(out)?;
    }
    for warning in results.warnings() {
        writeln!(out, "Warning: {}.\n", markdown_escaped(&warning))?;
    }
    writeln!(out, "Machine: {}.", markdown_escaped(&Machine::this().to_string()))
}

/// `text` with every character escaped that could start markup inside a line.
fn markdown_escaped(text: &str) -> String {
    let escaped = |character| r"\`*_[]<>|&~$".contains(character).then_some('\\');
    text.chars().flat_map(|character| escaped(character).into_iter().chain([character])).collect()
}

#[cfg(test)]
mod tests {
    use super::bar;

    #[test]
    fn a_bar_is_drawn_to_an_eighth() {
        assert_eq!([0.0, 0.05, 0.125].map(bar), ["▏", "█", "██▌"]);
        assert_eq!(bar(1.0).chars().count(), 20);
    }
}
