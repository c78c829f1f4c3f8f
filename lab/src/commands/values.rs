//! Parsers for the values that these subcommands' options share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use tiebreak_data_gen::Shape;
use tiebreak_data_gen::described::Plan;

use crate::judge::{self, Judge};

pub(super) fn problem() -> impl TypedValueParser<Value = &'static dyn Judge> {
    let names = PossibleValuesParser::new(judge::all().map(|judge| judge.name()));
    names.try_map(|name| judge::named(&name).ok_or("no such problem"))
}

/// Those of the three problems, and those of a description.
pub(super) fn shape() -> PossibleValuesParser {
    let mut names = Vec::from_iter(Shape::ALL.iter().map(|shape| shape.name()));
    names.extend(Plan::shapes().map(|it| it.0).filter(|name| name.parse::<Shape>().is_err()));
    PossibleValuesParser::new(names)
}

/// A path whose ending, if it has one, does not promise another format.
pub(super) fn svg_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(ending) if !ending.eq_ignore_ascii_case("svg") => {
            Err("a plot is SVG, so its name must end in .svg")
        }
        _ => Ok(path),
    })
}

/// A number that is not negative, times the factor of its unit in any letter case.
fn scaled(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (_, factor) =
        units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
    let value = number.trim().replace('_', "").parse::<f64>().ok()? * factor;
    (value.is_finite() && value >= 0.0).then_some(value)
}

/// `5000`, `100k`, `2.5M`, `1e6`.
pub(super) fn count(text: &str) -> Result<u64, &'static str> {
    let value = scaled(text, &[("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9)]);
    // 4.35 times 1,000 is a hair short of 4,350 in binary.
    let whole = value.filter(|value| (value - value.round()).abs() < 1e-6);
    whole
        .map(|value| value.round() as u64)
        .ok_or("expected a whole number such as 5000, 100k or 10M")
}

/// `2`, `0.5s`, `500ms`.
pub(super) fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        scaled(text, &[("", 1.0), ("s", 1.0), ("ms", 1e-3)]).filter(|&seconds| seconds <= 1e6);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a time such as 2, 0.5 or 500ms, of at most a million seconds")
}

pub(super) fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(time(text)?).filter(|limit| limit.as_millis() > 0).ok_or("the limit must be at least 1ms")
}

/// `1e-6`, `0.001`.
pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    match number.ok_or("expected a number such as 1e-6 or 0.001")? {
        error @ ..1.0 => Ok(error),
        _ => Err(
            "the error is also relative, so a tolerance of 1 or more would accept almost any number; \
             for six decimal places, write 1e-6",
        ),
    }
}

/// `256`, `256M`, `256MiB`, `1G`, in bytes.
pub(super) fn memory(text: &str) -> Result<u64, &'static str> {
    let unit = text.trim_end_matches(['b', 'B']).trim_end_matches('i');
    let units = [("", 1.0), ("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)];
    let mebibytes = scaled(unit, &units).filter(|&size| size >= 1.0);
    // A count of bytes, such as 4096B, must not pass for MiB.
    let mebibytes = mebibytes.filter(|_| unit == text || unit.ends_with(char::is_alphabetic));
    mebibytes
        .map(|size| (size * f64::from(1 << 20)) as u64)
        .ok_or("expected 1 MiB or more, such as 256, 64M or 1G")
}

/// `G=80`, `n=1e6`, `x=-0.5`. A whole number is given back in digits.
pub(super) fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').map(|it| (it.0.trim(), it.1.trim())).unwrap_or_default();
    let (sign, size) = value.split_at(usize::from(value.starts_with('-')));
    let is_plain =
        size.parse::<f64>().is_ok() && size.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let number = size
        .parse::<u64>()
        .ok()
        .or(count(size).ok().filter(|_| !is_plain))
        .map(|it| it.to_string());
    let number = number
        .or(is_plain.then(|| size.into()))
        .ok_or("expected a name and a number, such as G=80")?;
    Ok((name.into(), format!("{sign}{number}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read() {
        assert_eq!(
            ["7", "4.35k", "10M", "1e6", "1_000"].map(count),
            [7, 4_350, 10_000_000, 1_000_000, 1_000].map(Ok)
        );
        assert_eq!(["0.5", "0.5s", "500ms"].map(time), [Ok(Duration::from_millis(500)); 3]);
        assert_eq!(["1024", "1024M", "1024MiB", "1 GB"].map(memory), [Ok(1 << 30); 4]);
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "-1", "inf", "NaN", "1x", "k", "1e999"] {
            assert!(count(text).is_err() && time(text).is_err() && memory(text).is_err(), "{text}");
        }
        assert!(count("1.5").is_err() && time_limit("0").is_err() && memory("4096B").is_err());
    }
}
