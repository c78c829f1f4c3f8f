//! The results for a program to read. docs/benchmarking.md describes the fields.

use std::io::{self, Write};

use serde_json::{Value, json};
use tiebreak_console::escape::json_text;

use super::machine::Machine;
use super::results::{Results, SizeResult};

pub(crate) fn write(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let of_entrant = |who| results.sizes.iter().map(move |size| entry(results, size, who));
    let object = json!({
        "version": 1,
        "tiebreak": env!("CARGO_PKG_VERSION"),
        "machine": Machine::this(),
        "input": results.title,
        "results": (0..results.entrants.len()).flat_map(of_entrant).collect::<Vec<_>>(),
        "warnings": results.warnings(),
    });
    out.write_all(json_text(&object).as_bytes())
}

fn entry(results: &Results<'_>, size: &SizeResult, who: usize) -> Value {
    let (entrant, result) = (&results.entrants[who], &size.by_entrant[who]);
    let timing = result.timing.as_ref();
    let ratio_interval = timing.and_then(|timing| timing.ratio_interval);
    json!({
        "name": entrant.program.typed(),
        "label": entrant.label,
        "rows": size.rows,
        "verdict": result.ruling.verdict,
        "reason": timing.is_none().then_some(&result.ruling.reason),
        "checked": entrant.checked,
        "baseline": size.baseline == Some(who),
        "median_ms": timing.map(|timing| timing.median),
        "spread": timing.map(|timing| timing.spread),
        "cpu_ms": timing.map(|timing| timing.cpu),
        "rows_per_second": timing.map(|timing| timing.rows_per_second.round()),
        "peak_rss_bytes": timing.map(|timing| timing.peak_memory),
        "ratio": timing.and_then(|timing| timing.ratio),
        "ratio_low": ratio_interval.map(|interval| interval.low),
        "ratio_high": ratio_interval.map(|interval| interval.high),
        "growth_exponent": results.growth_exponent(who),
        "times_ms": timing.map_or(&[][..], |timing| &timing.times),
    })
}
