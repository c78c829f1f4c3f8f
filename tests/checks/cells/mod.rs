//! The checks on how cells are spelled, and typed values.

mod planted;
mod typed;

use crate::support::{assert_cases_say, run};

#[test]
fn noise_is_removed() {
    assert_cases_say(include_str!("noise.toml"));
}

#[test]
fn time_zones_are_worked_out_or_refused() {
    assert_cases_say(include_str!("time_zone.toml"));
}

#[test]
fn marks_on_different_scales_are_refused() {
    assert_cases_say(include_str!("scale.toml"));
}

#[test]
fn cells_are_read_and_written_as_they_are_meant() {
    assert_cases_say(include_str!("corrections.toml"));
}

#[test]
fn a_workbooks_text_follows_the_decimal_mark_and_its_stored_numbers_do_not() {
    let workbook = |texts: &[&str]| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_column(0, 0, ["n", "a", "b", "c"].into_iter().take(2 + texts.len())).unwrap();
        sheet.write(0, 1, "m").unwrap().write(1, 1, 2.345).unwrap();
        sheet.write_column(2, 1, texts.iter().copied()).unwrap();
        workbook.save_to_buffer().unwrap()
    };
    let ranked =
        |options: &str, texts| run(&format!("rank --by m --select n {options}"), workbook(texts));
    assert_eq!(ranked("--decimal comma", &["1.234", "7,5"]).stdout, "n\nb\nc\na\n");
    assert_eq!(ranked("", &["7,5"]).stdout, "n\nb\na\n");
    assert_eq!(ranked("", &["1.234"]).stdout, "n\na\nb\n");
    let refused = ranked("", &["1.234", "7,5"]);
    assert!(refused.status == Some(1) && refused.stderr.contains("--decimal"), "{refused:?}");
}
