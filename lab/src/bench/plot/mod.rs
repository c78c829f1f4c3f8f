//! The results as an SVG picture: bars for one size, log-log lines for a sweep.

mod axis;
mod canvas;

use std::io::{self, Write};

use axis::Axis;
use canvas::{Anchor, Canvas, FAINT, INK, MUTED};

use super::machine::Machine;
use super::results::{Results, SizeResult, Timing};
use super::table::heading;
use crate::text::{abridged, milliseconds, rounded};

const WIDTH: f64 = 760.0;
const TOP: f64 = 48.0;
/// Room under the chart for the axis and the caption.
const BOTTOM: f64 = 56.0;
const ROW_HEIGHT: f64 = 28.0;
const NAME_LENGTH: usize = 30;
/// Past this ratio of slowest to fastest, the fast entrants' bars would be too short to compare.
const WIDEST_LINEAR_RANGE: f64 = 40.0;

/// Colours that stay apart under the usual kinds of colour blindness.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];
const RIVAL: &str = "#9db4c7";
const FLOOR: &str = "#dde3e8";
const FAILED: &str = "#b3261e";

pub(crate) fn write(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let canvas = match &results.sizes[..] {
        [size] => bars(results, size),
        _ => lines(results),
    };
    out.write_all(canvas.finish().as_bytes())
}

fn names(results: &Results<'_>) -> Vec<String> {
    results.entrants.iter().map(|entrant| abridged(&entrant.shown(), NAME_LENGTH)).collect()
}

fn ends(timing: &Timing) -> (f64, f64) {
    timing.interval.map_or((timing.median, timing.median), |interval| (interval.low, interval.high))
}

/// The least and the greatest time to be drawn.
fn extent<'a>(timings: impl Iterator<Item = &'a Timing>) -> (f64, f64) {
    timings.map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0))
}

fn time_label(ms: f64) -> String {
    // Through `f32`, which drops the last bits of 3 × 0.2.
    if ms < 1000.0 { format!("{} ms", ms as f32) } else { format!("{} s", (ms / 1000.0) as f32) }
}

fn rows_label(rows: f64) -> String {
    match rows {
        1e6.. => format!("{}M", rows / 1e6),
        1e3.. => format!("{}k", rows / 1e3),
        _ => rows.to_string(),
    }
}

fn bars(results: &Results<'_>, size: &SizeResult) -> Canvas {
    let names = names(results);
    let left = 28.0 + names.iter().map(|name| Canvas::width_of(name)).fold(0.0, f64::max);
    let bottom = TOP + ROW_HEIGHT * names.len() as f64;
    let (fastest, slowest) = extent(size.timings());
    let span = (left, WIDTH - 130.0);
    let (axis, scale) = match slowest / fastest > WIDEST_LINEAR_RANGE {
        true => (
            Axis::logarithmic(10f64.powf((fastest / 1.5).log10().floor()), slowest, span),
            " on a log scale",
        ),
        false => (Axis::linear(slowest, span), ""),
    };
    let caption = format!("Median time{scale}, with its 95% interval. {}", Machine::this());
    let mut canvas = Canvas::new((WIDTH, bottom + BOTTOM), &heading(results, size), &caption);
    for tick in axis.ticks() {
        let x = axis.place(tick);
        canvas.line(&[(x, TOP), (x, bottom)], FAINT, 1.0);
        canvas.text((x, bottom + 18.0), Anchor::Middle, MUTED, &time_label(tick));
    }
    for (who, (name, result)) in names.iter().zip(&size.by_entrant).enumerate() {
        let y = TOP + ROW_HEIGHT * (who as f64 + 0.5);
        canvas.text((left - 10.0, y + 4.5), Anchor::End, INK, name);
        let Some(timing) = &result.timing else {
            canvas.text(
                (left + 6.0, y + 4.5),
                Anchor::Start,
                FAILED,
                result.ruling.verdict.title(),
            );
            continue;
        };
        let (colour, ratio) = match (results.entrants[who].checked, timing.ratio) {
            _ if size.baseline == Some(who) => (COLOURS[0], None),
            (checked, ratio) => (if checked { RIVAL } else { FLOOR }, ratio),
        };
        canvas.bar((left, y - 9.0), (axis.place(timing.median) - left, 18.0), colour);
        let (low, high) = ends(timing);
        if timing.interval.is_some() {
            canvas.whisker((axis.place(low), y), (axis.place(high), y), INK);
        }
        let ratio = ratio.map_or(String::new(), |ratio| format!(" ({}×)", rounded(ratio)));
        let label = format!("{}{ratio}", milliseconds(timing.median));
        canvas.text((axis.place(high) + 7.0, y + 4.5), Anchor::Start, INK, &label);
    }
    canvas
}

fn lines(results: &Results<'_>) -> Canvas {
    const LEFT: f64 = 72.0;
    const RIGHT: f64 = WIDTH - 280.0;
    const LEGEND_STEP: f64 = 40.0;
    let names = names(results);
    let bottom = TOP + (LEGEND_STEP * names.len() as f64).max(320.0);
    let counts: Vec<_> = results.sizes.iter().map(|size| size.rows as f64).collect();
    let across =
        Axis::logarithmic(counts[0], counts[counts.len() - 1], (LEFT + 12.0, RIGHT - 12.0));
    let (fastest, slowest) = extent(results.sizes.iter().flat_map(SizeResult::timings));
    let decade = |time: f64, round: fn(f64) -> f64| 10f64.powf(round(time.log10()));
    let up = Axis::logarithmic(
        decade(fastest / 1.01, f64::floor),
        decade(slowest, f64::ceil),
        (bottom, TOP),
    );

    let caption =
        format!("Median time against rows, on log scales, with 95% intervals. {}", Machine::this());
    let mut canvas = Canvas::new((WIDTH, bottom + BOTTOM), &results.title, &caption);
    for tick in up.ticks() {
        let y = up.place(tick);
        canvas.line(&[(LEFT, y), (RIGHT, y)], FAINT, 1.0);
        canvas.text((LEFT - 8.0, y + 4.5), Anchor::End, MUTED, &time_label(tick));
    }
    for rows in counts {
        let x = across.place(rows);
        canvas.line(&[(x, TOP), (x, bottom)], FAINT, 1.0);
        canvas.text((x, bottom + 18.0), Anchor::Middle, MUTED, &rows_label(rows));
    }
    for ((who, name), colour) in names.iter().enumerate().zip(COLOURS.into_iter().cycle()) {
        let mut points = Vec::new();
        for (rows, timing) in results.curve(who) {
            let (x, (low, high)) = (across.place(rows), ends(timing));
            canvas.whisker((x, up.place(low)), (x, up.place(high)), colour);
            canvas.dot((x, up.place(timing.median)), colour);
            points.push((x, up.place(timing.median)));
        }
        canvas.line(&points, colour, 2.0);
        let y = TOP + 8.0 + LEGEND_STEP * who as f64;
        canvas.line(&[(RIGHT + 16.0, y), (RIGHT + 36.0, y)], colour, 3.0);
        canvas.text((RIGHT + 44.0, y + 4.5), Anchor::Start, INK, name);
        canvas.text((RIGHT + 44.0, y + 20.0), Anchor::Start, MUTED, &legend_note(results, who));
    }
    canvas
}

/// The first failure of entrant `who`, which explains a line that stops short, or else its growth.
fn legend_note(results: &Results<'_>, who: usize) -> String {
    let Some(size) = results.sizes.iter().find(|size| size.by_entrant[who].timing.is_none()) else {
        return results.growth(who);
    };
    let growth =
        results.growth_exponent(who).map_or(String::new(), |exponent| format!("N^{exponent:.2}; "));
    let verdict =
        size.by_entrant[who].ruling.verdict.title().trim_end_matches(" exceeded").to_lowercase();
    format!("{growth}{verdict} at {}", rows_label(size.rows as f64))
}
