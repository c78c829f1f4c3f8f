//! Spells a stored value as the text that a person would have typed for it.

use std::fmt::Write;

use calamine::{CellErrorType, Data};
use jiff::civil::{DateTime, Time, date};
use jiff::{SignedDuration, Span, SpanRelativeTo, Unit};

use super::number_format::{Format, TimeFormat};

const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

/// Spells the cells of one workbook, through one buffer.
pub(super) struct Speller {
    text: String,
    from_1904: bool,
}

impl Speller {
    pub(super) fn new(from_1904: bool) -> Self {
        let text = String::new();
        Self { text, from_1904 }
    }

    pub(super) fn spell<'a>(&'a mut self, value: &'a Data, format: Format) -> &'a str {
        self.text.clear();
        match value {
            Data::Empty => {}
            Data::String(text) => return text,
            Data::Bool(holds) => self.push(holds),
            Data::Error(CellErrorType::Other(name)) if name.trim().is_empty() => return "#ERROR!",
            Data::Error(error) => self.push(error),
            Data::Int(number) => self.quantity(*number as f64, format),
            Data::Float(number) => self.quantity(*number, format),
            Data::DateTime(serial) if serial.is_duration() => {
                self.serial(serial.as_f64(), TimeFormat::Elapsed)
            }
            Data::DateTime(serial) => {
                self.serial(serial.as_f64(), format.time.unwrap_or(TimeFormat::Date))
            }
            Data::DateTimeIso(text) | Data::DurationIso(text) => {
                if self.iso(text).is_none() {
                    return text;
                }
            }
        }
        &self.text
    }

    fn push(&mut self, text: impl std::fmt::Display) {
        // A String takes whatever is written to it.
        _ = write!(self.text, "{text}");
    }

    /// calamine tells a time only by the first section of its format.
    fn quantity(&mut self, stored: f64, format: Format) {
        match format.time {
            Some(time) => self.serial(stored, time),
            None => self.number(stored, format),
        }
    }

    /// A date, a time of day or a duration as ISO 8601 has it, to the millisecond. Strict xlsx
    /// spells out the noise of a count of days.
    fn iso(&mut self, text: &str) -> Option<()> {
        let text = to_the_nanosecond(text);
        let clock = text.strip_prefix('T').unwrap_or(&text);
        let time = if text.contains('P') {
            text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?
        } else if clock.contains(':') && !clock.contains(['+', '-', 'T', 'Z']) {
            clock.parse::<Time>().ok()?.duration_since(Time::midnight())
        } else {
            let moment = text.parse::<DateTime>().ok().filter(|_| !has_offset(&text))?;
            self.date(moment.round(Unit::Millisecond).ok()?);
            return Some(());
        };
        self.duration((time.as_secs_f64() * 1e3).round() as i64);
        Some(())
    }

    fn number(&mut self, stored: f64, format: Format) {
        let number = at_15_digits(stored.abs(), format.percent);
        if !number.is_finite() {
            return self.push("#NUM!");
        }
        if number < 1e15 && number as i64 as f64 == number {
            self.text.push_str(itoa::Buffer::new().format(number as u64));
        } else if (1e-4..1e15).contains(&number) {
            self.text.push_str(zmij::Buffer::new().format_finite(number));
        } else {
            self.push(number);
        }
        if format.digits > 1 {
            let digits = self.text.find('.').unwrap_or(self.text.len());
            self.text.insert_str(0, &"0".repeat(format.digits.saturating_sub(digits)));
        }
        if stored < 0.0 {
            self.text.insert(0, '-');
        }
        if format.percent {
            self.text.push('%');
        }
    }

    /// A count of days, which is a duration or a date as its format says.
    fn serial(&mut self, days: f64, format: TimeFormat) {
        // Spreadsheets keep time to the millisecond. Anything finer is noise from their division.
        let milliseconds = (days * MILLISECONDS_A_DAY).round() as i64;
        let longest = match format {
            TimeFormat::Date => 1.0,
            // A clock format on a value of over a year hides a date.
            TimeFormat::Clock => 366.0,
            TimeFormat::Elapsed => 1e9,
        };
        if days.abs() < longest {
            return self.duration(milliseconds);
        }
        let epoch = match days {
            _ if self.from_1904 => date(1904, 1, 1),
            // Excel counts a 29 February 1900, as day 60.
            1.0..60.0 => date(1899, 12, 31),
            _ => date(1899, 12, 30),
        };
        match DateTime::from(epoch).checked_add(SignedDuration::from_millis(milliseconds)) {
            Ok(moment) if days.is_finite() && moment.year() > 0 => self.date(moment),
            _ => self.number(days, Format::default()),
        }
    }

    fn date(&mut self, moment: DateTime) {
        if moment.time() == Time::midnight() {
            self.push(moment.date());
        } else {
            self.push(moment);
        }
    }

    fn duration(&mut self, milliseconds: i64) {
        let sign = if milliseconds < 0 { "-" } else { "" };
        let (whole, part) =
            (milliseconds.unsigned_abs() / 1000, milliseconds.unsigned_abs() % 1000);
        let (hours, minutes, seconds) = (whole / 3600, whole / 60 % 60, whole % 60);
        self.push(format_args!("{sign}{hours}:{minutes:02}:{seconds:02}"));
        if part > 0 {
            self.push(format!(".{part:03}").trim_end_matches('0'));
        }
    }
}

/// `number` rounded to 15 significant digits, and then times 100 if it is a percentage. A decimal
/// that short is the shortest spelling of its nearest double, so the result prints as that decimal.
fn at_15_digits(number: f64, percent: bool) -> f64 {
    // Most marks have at most two places, and need no trip through text.
    let hundredths = (number * 100.0 + 0.5) as i64 as f64;
    if hundredths < 1e15 && hundredths / 100.0 == number {
        return if percent { hundredths } else { number };
    }
    let rounded = format!("{number:.14e}");
    let shifted = rounded.split_once('e').and_then(|(digits, exponent)| {
        let exponent = exponent.parse::<i32>().ok()? + if percent { 2 } else { 0 };
        format!("{digits}e{exponent}").parse().ok()
    });
    shifted.unwrap_or(f64::NAN)
}

fn has_offset(moment: &str) -> bool {
    moment.split_once('T').is_some_and(|(_, time)| time.contains(['+', '-', 'Z']))
}

/// The text with no more than nine digits after its point, which is all that jiff reads.
fn to_the_nanosecond(text: &str) -> String {
    let Some((before, after)) = text.split_once('.') else { return text.into() };
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    format!("{before}.{}{}", &after[..digits.min(9)], &after[digits..])
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTime;
    use calamine::ExcelDateTimeType::{DateTime, TimeDelta};
    use proptest::prelude::*;

    use super::*;

    fn spelt(value: Data, code: &str) -> String {
        Speller::new(false).spell(&value, Format::new(code)).into()
    }

    #[test]
    fn a_number_is_its_stored_value_at_15_digits() {
        for (number, code, text) in [
            (0.1 + 0.2, "General", "0.3"),
            (84.449, "0.0", "84.449"),
            (2.0 / 3.0, "0.00", "0.666666666666667"),
            (-0.0, "General", "0"),
            (1e-7, "0.00E+00", "0.0000001"),
            (1234567890123456789.0, "0", "1234567890123460000"),
            (1234.5, "#,##0.00", "1234.5"),
            (0.07, "0%", "7%"),
            (-0.5755, "[Red]0.0%;(0.0%)", "-57.55%"),
            (85.0, "0\"%\"", "85"),
            (85.0, "0\\%", "85"),
            (85.0, "0_%", "85"),
            (0.85, "[=0]\"-\";0%", "85%"),
            (0.85, "[=0]0;[<0]-0.0;0.0%", "85%"),
            (0.85, "0.00;0%", "0.85"),
            (0.85, ";;;", "0.85"),
            (1.25, "[=0]\"\";[h]:mm", "30:00:00"),
            (45322.0, "[=0]\"\";d/m/yy", "2024-01-31"),
            (7.0, "00000", "00007"),
            (-7.5, "000.00", "-007.5"),
            (7.0, "\"No. 00\"0;000", "7"),
            (f64::NAN, "General", "#NUM!"),
            (f64::INFINITY, "0%", "#NUM!"),
        ] {
            assert_eq!(spelt(Data::Float(number), code), text, "{number} as {code}");
        }
    }

    #[test]
    fn a_count_of_days_is_a_date_or_a_duration() {
        for (days, kind, code, text) in [
            (45322.0, DateTime, "d/m/yy", "2024-01-31"),
            (45322.4375, DateTime, "d/m/yy", "2024-01-31T10:30:00"),
            (45322.4375, DateTime, "h:mm", "2024-01-31T10:30:00"),
            (45322.9999999999, DateTime, "d/m/yy h:mm", "2024-02-01"),
            (59.0, DateTime, "d/m/yy", "1900-02-28"),
            (61.0, DateTime, "d/m/yy", "1900-03-01"),
            (-364.0, DateTime, "d/m/yy", "1898-12-31"),
            (1e300, DateTime, "d/m/yy", &format!("1{}", "0".repeat(300))),
            (276.11 / 86400.0, DateTime, "mm:ss.00", "0:04:36.11"),
            (1.25, DateTime, "h:mm", "30:00:00"),
            (1.25, DateTime, "d:hh:mm:ss", "30:00:00"),
            (1.25, DateTime, "d \"days\" h:mm", "30:00:00"),
            (45322.25, DateTime, "dd hh:mm", "2024-01-31T06:00:00"),
            (61.25, DateTime, "d/m h:mm", "1900-03-01T06:00:00"),
            (-1.25, TimeDelta, "[h]:mm", "-30:00:00"),
        ] {
            let value = Data::DateTime(ExcelDateTime::new(days, kind, false));
            assert_eq!(spelt(value, code), text, "{days} as {code}");
        }
    }

    #[test]
    fn iso_text_is_spelt_like_any_other_time() {
        let duration = |text: &str| spelt(Data::DurationIso(text.into()), "");
        assert_eq!(duration("PT00H04M36.109999999S"), "0:04:36.11");
        assert_eq!(duration("-P1DT2H"), "-26:00:00");
        let date = |text: &str| spelt(Data::DateTimeIso(text.into()), "");
        assert_eq!(date("2024-01-31T00:00:00"), "2024-01-31");
        assert_eq!(date("2024-01-31T23:59:59.99999979045242400"), "2024-02-01");
        assert_eq!(date("00:39:59.99999999999845125"), "0:40:00");
        assert_eq!(date("PT25H10M0.00000000000154875S"), "25:10:00");
        assert_eq!(date("2024-01-31T10:30:00+02:00"), "2024-01-31T10:30:00+02:00");
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn what_was_typed_comes_back(digits in 1..1_000_000_000_000_000_u64, cut in 0..15_u32, places in 0..18_i32) {
            let digits = (digits / 10_u64.pow(cut)).max(1);
            let typed: f64 = format!("{digits}e-{places}").parse().unwrap();
            prop_assert_eq!(spelt(Data::Float(typed), "0"), typed.to_string());
            prop_assert_eq!(spelt(Data::Float(typed.next_up()), "0"), typed.to_string());
            let stored = format!("{digits}e-{}", places + 2).parse().unwrap();
            prop_assert_eq!(spelt(Data::Float(stored), "0%"), format!("{typed}%"));
        }
    }
}
