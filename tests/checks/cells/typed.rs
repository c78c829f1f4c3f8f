//! What the types of a frame's columns mean for the standings.
#![cfg(feature = "arrow")]

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    Array, ArrayRef, Date32Array, DictionaryArray, Float64Array, RecordBatch, StringArray,
    TimestampSecondArray,
};
use arrow_schema::{Field, Schema};

use crate::support::{Ran, pipe, tiebreak};

/// Ranks a table of these columns, whose rows are named a, b, c and so on in the column `n`.
fn ranked(rules: &str, columns: &[(&str, ArrayRef)]) -> Ran {
    let names = ('a'..).take(columns[0].1.len()).map(String::from);
    let names = [("n", Arc::new(StringArray::from_iter_values(names)) as ArrayRef)];
    let columns = || names.iter().chain(columns);
    let field = |(name, array): &(&str, ArrayRef)| {
        Field::new(*name, array.data_type().clone(), true).with_dict_is_ordered(true)
    };
    let schema = Arc::new(Schema::new(Vec::from_iter(columns().map(field))));
    let arrays = columns().map(|(_, array)| array.clone()).collect();
    let mut writer = arrow_ipc::writer::StreamWriter::try_new(Vec::new(), &schema).unwrap();
    writer.write(&RecordBatch::try_new(schema, arrays).unwrap()).unwrap();
    let stream = writer.into_inner().unwrap();
    let command = || tiebreak(shell_words::split(&format!("rank {rules}")).unwrap());
    let ran = pipe(&mut command(), &stream);
    assert_eq!(ran, pipe(command().env("TIEBREAK_KERNEL", "careful"), &stream));
    ran
}

fn names(rules: &str, columns: &[(&str, ArrayRef)]) -> String {
    let ran = ranked(&format!("{rules} --select n"), columns);
    assert_eq!(ran.status, Some(0), "{rules}: {ran:?}");
    ran.stdout.lines().skip(1).collect()
}

fn floats(floats: &[f64]) -> [(&'static str, ArrayRef); 1] {
    [("x", Arc::new(Float64Array::from(floats.to_vec())))]
}

/// Half an hour before and after the midnight that starts 1 July 2024 in Paris.
fn sent(zone: &str) -> (&'static str, ArrayRef) {
    (
        "sent",
        Arc::new(
            TimestampSecondArray::from(vec![1_719_783_000, 1_719_786_600]).with_timezone(zone),
        ),
    )
}

#[test]
fn floats_lose_their_noise() {
    let columns = floats(&[0.3, 0.1 + 0.2, 0.1]);
    assert_eq!(names("--by x", &columns), "abc");
    assert_eq!(names("--by x --where 'x == 0.3'", &columns), "ab");
    assert_eq!(names("--by x --allow noise", &columns), "bac");
    assert!(ranked("--by x", &columns).stderr.contains("0.30000000000000004"));
}

#[test]
fn an_infinite_key_is_at_its_end() {
    let columns = floats(&[f64::MAX, f64::NEG_INFINITY, f64::INFINITY, -4.0]);
    assert_eq!(names("--by x", &columns), "cadb");
    assert_eq!(names("--by 'x asc' --top 2", &columns), "bd");
    assert_eq!(names("--by 'n == \"z\"' --then x", &columns), "bdac");
    assert_eq!(names("--by 'rank(x) asc'", &columns), "cadb");
    assert_eq!(ranked("--by 'x + 1'", &columns).status, Some(1));
}

#[test]
fn ordered_categories_rank_in_their_own_order() {
    for categories in [["low", "NA", "high"], ["3.9", "3.10", "3.11"]] {
        let (keys, values) =
            (vec![Some(1), None, Some(2), Some(0)], StringArray::from(categories.to_vec()));
        let levels = DictionaryArray::<Int8Type>::new(keys.into(), Arc::new(values));
        let columns = [("level", Arc::new(levels) as ArrayRef)];
        assert_eq!(names("--by level", &columns), "cadb");
        assert_eq!(names("--each n --by 'level asc'", &columns), "dacb");
        assert_eq!(names("--by 'n == \"z\"' --then level", &columns), "dacb");
    }
}

#[test]
fn a_time_without_a_zone_is_in_that_of_its_column() {
    for zone in ["Europe/Paris", "+02:00"] {
        let deadline = ("end", Arc::new(Date32Array::from(vec![19_905; 2])) as ArrayRef);
        let columns = [sent(zone), deadline];
        for condition in [
            "sent < \"2024-07-01\"",
            "sent < end",
            "sent - \"2024-07-01\" < 0",
            "sent == \"2024-06-30 23:30\"",
            "starts_with(sent, \"2024-06\")",
        ] {
            assert_eq!(names(&format!("--by 'sent asc' --where '{condition}'"), &columns), "a");
        }
        assert_eq!(names("--each n --by 'max(sent) >= \"2024-07-01\"'", &columns), "ba");
        assert_eq!(names("--by 'sent asc' --where 'sent < end' --allow time-zone", &columns), "ab");
    }
}

#[test]
fn a_deadline_follows_the_column_that_it_meets() {
    let columns = [sent("Europe/Paris"), ("seen", sent("UTC").1)];
    assert_eq!(names("--by 'sent asc' --where 'seen < \"2024-07-01\"'", &columns), "ab");
    assert_eq!(names("--by 'seen asc' --where 'sent < \"2024-07-01\"'", &columns), "a");
    let both = ranked("--by 'max(sent, seen) < \"2024-07-01\"'", &columns);
    assert!(both.status == Some(1) && both.stderr.contains("--allow time-zone"), "{both:?}");
}

#[test]
fn a_time_prints_in_its_zone() {
    for format in ["csv", "json", "markdown", "html", "table"] {
        let rules = format!("--let 'later = sent + \"1:00\"' --by 'sent asc' --to {format}");
        let printed = ranked(&rules, &[sent("Europe/Paris")]).stdout;
        let has = |time| printed.contains(time);
        assert!(has("2024-07-01T00:30:00+02:00") && has("2024-06-30T23:31:00+02:00"), "{printed}");
    }
    assert!(ranked("--by 'sent asc'", &[sent("UTC")]).stdout.contains("2024-06-30T22:30:00Z"));
}
