//! Arrow types whose values are not what their buffers hold, as types that a table reads.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMillisecondType, Int8Type, Int32Type, Int64Type, IntervalDayTimeType,
    TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType,
    TimestampSecondType,
};
use arrow_array::{ArrayRef, BooleanArray, DictionaryArray, Int64Array, StringArray};
use arrow_schema::Field;
use jiff::SignedDuration;
use jiff::civil::date;

pub(super) const UUID: &str = "arrow.uuid";

pub(super) const MILLISECONDS_A_DAY: i64 = 86_400_000;

const WEEKDAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/// The values that the arrays of a column stand for, unless they can be read as they are. A
/// dictionary among them is in order.
pub(super) fn readable(arrays: &[ArrayRef], field: &Field) -> Option<Vec<ArrayRef>> {
    if field.extension_type_name() == Some("pandas.period") {
        let note: serde_json::Value =
            serde_json::from_str(field.extension_type_metadata()?).ok()?;
        let counts = arrays.iter().map(|array| array.as_primitive_opt::<Int64Type>());
        return periods(&counts.collect::<Option<Vec<_>>>()?, note["freq"].as_str()?);
    }
    let converted = |array: &ArrayRef| -> Option<ArrayRef> {
        Some(match field.extension_type_name() {
            Some(UUID) => {
                let ids =
                    array.as_fixed_size_binary_opt().filter(|ids| ids.value_length() == 16)?;
                Arc::new(ids.iter().map(|id| uuid(id?)).collect::<StringArray>())
            }
            Some("arrow.bool8") => {
                let bytes = array.as_primitive_opt::<Int8Type>()?;
                Arc::new(BooleanArray::from_unary(bytes, |byte| byte != 0))
            }
            _ => {
                let spans = array.as_primitive_opt::<IntervalDayTimeType>()?;
                Arc::new(spans.unary::<_, DurationMillisecondType>(|span| {
                    i64::from(span.days) * MILLISECONDS_A_DAY + i64::from(span.milliseconds)
                }))
            }
        })
    };
    arrays.iter().map(converted).collect()
}

fn uuid(bytes: &[u8]) -> Option<String> {
    let mut text = format!("{:032x}", u128::from_be_bytes(bytes.try_into().ok()?));
    [20, 16, 12, 8].into_iter().for_each(|at| text.insert(at, '-'));
    Some(text)
}

/// pandas counts its periods from 1970. A year is its number, and a day or less is its start. Any
/// other is the text that pandas prints for it.
fn periods(arrays: &[&Int64Array], frequency: &str) -> Option<Vec<ArrayRef>> {
    let frequency = frequency.trim_start_matches(|first: char| first.is_ascii_digit());
    let (unit, last) = frequency.split_once('-').unwrap_or((frequency, WEEKDAYS[0]));
    let year = |count: i64, per_year| count.div_euclid(per_year).saturating_add(1970);
    let converted = |counts: &&Int64Array| -> Option<ArrayRef> {
        let days = |day: fn(i64) -> i64| {
            let day = |count| day(i32::try_from(count).ok()?.into()).try_into().ok();
            Arc::new(counts.unary_opt::<_, Date32Type>(day))
        };
        let seconds = |length: i64| {
            Arc::new(counts.unary_opt::<_, TimestampSecondType>(|count| count.checked_mul(length)))
        };
        Some(match unit {
            "Y" | "A" => Arc::new(counts.unary::<_, Int64Type>(|count| year(count, 1))),
            // Working days, from a Thursday.
            "B" => days(|count| (count + 3).div_euclid(5) * 7 + (count + 3).rem_euclid(5) - 3),
            "D" => days(|count| count),
            "h" | "H" => seconds(3600),
            "min" | "T" => seconds(60),
            "s" | "S" => seconds(1),
            "ms" | "L" => Arc::new(counts.reinterpret_cast::<TimestampMillisecondType>()),
            "us" | "U" => Arc::new(counts.reinterpret_cast::<TimestampMicrosecondType>()),
            "ns" | "N" => Arc::new(counts.reinterpret_cast::<TimestampNanosecondType>()),
            _ => return None,
        })
    };
    match unit {
        "Q" => categories(arrays, |count| {
            Some(format!("{}Q{}", year(count, 4), count.rem_euclid(4) + 1))
        }),
        "M" => categories(arrays, |count| {
            Some(format!("{}-{:02}", year(count, 12), count.rem_euclid(12) + 1))
        }),
        "W" => {
            let weekday = WEEKDAYS.iter().position(|&weekday| weekday == last)? as i64;
            categories(arrays, |count| {
                week(i64::from(i32::try_from(count).ok()?) * 7 + weekday - 4)
            })
        }
        _ => arrays.iter().map(converted).collect(),
    }
}

/// The counts as one dictionary of their names, in ascending order.
fn categories(
    arrays: &[&Int64Array],
    name: impl Fn(i64) -> Option<String>,
) -> Option<Vec<ArrayRef>> {
    let all = arrays.iter().flat_map(|counts| counts.iter().flatten());
    let distinct = Vec::from_iter(BTreeSet::from_iter(all));
    let names: Option<Vec<String>> = distinct.iter().map(|&count| name(count)).collect();
    let names: ArrayRef = Arc::new(StringArray::from(names?));
    let dictionary = |counts: &&Int64Array| {
        let key = |count| Some(distinct.binary_search(&count).ok()? as i32);
        let keys = counts.unary_opt::<_, Int32Type>(key);
        Some(Arc::new(DictionaryArray::try_new(keys, names.clone()).ok()?) as ArrayRef)
    };
    arrays.iter().map(dictionary).collect()
}

/// The week that ends this many days after the start of 1970.
fn week(last_day: i64) -> Option<String> {
    let day =
        |count: i64| date(1970, 1, 1).checked_add(SignedDuration::from_hours(24 * count)).ok();
    Some(format!("{}/{}", day(last_day - 6)?, day(last_day)?))
}
