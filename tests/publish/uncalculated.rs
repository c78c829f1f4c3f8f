//! What a library stores for a formula that it cannot work out is never taken for a mark.

use rust_xlsxwriter::Workbook;

use crate::assert_refused;
use crate::built::{Record, edited, inline, xls, xlsx};
use crate::support::{Ran, run};

const ONE_PLUS_ONE: &[u8] = b"\x1E\x01\0\x1E\x01\0\x03";
const EMPTY_TEXT: [u8; 8] = *b"\x03\0\0\0\0\0\xFF\xFF";
const ZERO: &str = "<c><f>1+1</f><v>0</v></c>";

fn by_score(book: Vec<u8>) -> Ran {
    run("rank --by score", book)
}

/// A score in `cell`, with these settings for the workbook and for the sheet.
fn with_settings(cell: &str, book: &str, sheet: &str) -> Ran {
    let bytes = xlsx(&format!("<row>{}</row><row>{cell}</row>", inline("score")), sheet);
    by_score(edited(bytes, "xl/workbook.xml", ["<calcPr", "/>"], book))
}

#[test]
fn a_request_to_calculate_is_known_in_each_spelling() {
    for request in [
        r#"<calcPr fullCalcOnLoad="1"/>"#,
        r#"<calcPr calcId="1" fullCalcOnLoad="true"/>"#,
        "<calcPr\nfullCalcOnLoad = '1' ></calcPr>",
        "<x:calcPr fullCalcOnLoad=' True '/>",
        r#"<calcPr fullCalcOnLoad="&#49;"/>"#,
    ] {
        assert_refused(&with_settings(ZERO, request, ""), &["line 2", "never calculated"]);
    }
    let request = r#"<sheetCalcPr fullCalcOnLoad="true"/>"#;
    assert_refused(&with_settings(ZERO, "", request), &["never calculated"]);
    let as_text = r#"<c t="str"><f>1+1</f><v>0</v></c>"#;
    assert_refused(&with_settings(as_text, "", request), &["never calculated"]);
}

#[test]
fn a_zero_that_was_calculated_is_a_mark() {
    let footer = r#"<headerFooter><oddFooter>calcPr fullCalcOnLoad="1"</oddFooter></headerFooter>"#;
    for settings in [r#"fullCalcOnLoad="0""#, r#"fullCalcOnLoad="false""#, r#"forceFullCalc="1""#] {
        let ran = with_settings(ZERO, &format!("<calcPr {settings}/>"), footer);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("rank,score\n1,0\n", ""));
    }
}

#[test]
fn every_cell_of_an_array_formula_counts() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["first", "score"]).unwrap();
    sheet.write_array_formula(1, 0, 2, 1, "={1,2;3,4}").unwrap();
    assert_refused(&by_score(book.save_to_buffer().unwrap()), &["line 2", "never calculated"]);

    let with_rest = |cells: &str, rest: &str| {
        let header = ["first", "score"].map(inline).concat();
        let array = format!(r#"<c><f t="array" ref="{cells}">X1:Y2</f><v/></c>"#);
        by_score(xlsx(&format!("<row>{header}</row><row>{array}{rest}</row>"), ""))
    };
    assert_refused(&with_rest("A2:B3", ""), &["line 2", "never calculated"]);
    assert_refused(&with_rest("A2:XFD99999", ""), &["A2 fills over a million cells"]);
    let ran = with_rest("A2:B2", "<c><v>7</v></c>");
    assert_eq!(ran.stdout, "rank,first,score\n1,#FORMULA NOT CALCULATED,7\n");
}

#[test]
fn a_placeholder_zero_is_no_mark_in_xls() {
    let zero = |flags| Record::formula(1, [0; 8], flags, ONE_PLUS_ONE);
    let pending = Record::new(0x005E, &[0]);
    assert_refused(&by_score(xls(&[], &[zero(2)])), &["line 2", "never calculated"]);
    assert_refused(&by_score(xls(&[], &[pending, zero(0)])), &["line 2", "never calculated"]);

    assert_eq!(by_score(xls(&[], &[zero(0)])).stdout, "rank,score\n1,0\n");
    let two = Record::formula(2, 2_f64.to_le_bytes(), 2, ONE_PLUS_ONE);
    assert_eq!(by_score(xls(&[], &[zero(2), two])).stdout, "rank,score\n1,2\n2,0\n");
    let saved_by_calc = Record::new(0x005C, &[4]).and(b"\0Calc  ");
    assert_eq!(by_score(xls(&[saved_by_calc], &[zero(2)])).stdout, "rank,score\n1,0\n");
}

#[test]
fn placeholder_text_is_no_missing_mark_in_xls() {
    let with = |result, tokens| {
        by_score(xls(&[], &[Record::number(1, 0, 3.0), Record::formula(2, result, 0, tokens)]))
    };
    assert_refused(&with(EMPTY_TEXT, ONE_PLUS_ONE), &["line 3", "never calculated"]);
    let text_that_never_follows = *b"\0\0\0\0\0\0\xFF\xFF";
    assert_refused(&with(text_that_never_follows, ONE_PLUS_ONE), &["line 3", "never calculated"]);
    assert_eq!(with(EMPTY_TEXT, b"\x17\0\0").stdout, "rank,score\n1,3\n");
}

#[test]
fn results_that_are_out_of_date_are_refused() {
    let (manual, behind) = (r#"calcMode="manual""#, r#"calcCompleted="0""#);
    let says = |cell, settings: &[&str]| {
        with_settings(cell, &format!("<calcPr {}/>", settings.join(" ")), "")
    };
    assert_refused(&says(ZERO, &[manual, behind]), &["out of date"]);
    assert_refused(&says(ZERO, &[manual, r#"calcOnSave="0""#]), &["out of date"]);
    assert_eq!(says(ZERO, &[manual, r#"calcOnSave="0" calcCompleted="1""#]).stderr, "");
    assert_eq!(says(ZERO, &[manual]).stderr, "");
    assert_eq!(says(ZERO, &[behind]).stderr, "");
    assert_eq!(says("<c><v>1</v></c>", &[manual, behind]).stderr, "");

    let in_mode = |mode| {
        let two = Record::formula(1, 2_f64.to_le_bytes(), 0, ONE_PLUS_ONE);
        by_score(xls(&[], &[Record::new(0x005E, &[0]), Record::new(0x000D, &[mode]), two]))
    };
    assert_refused(&in_mode(0), &["out of date"]);
    assert_eq!(in_mode(1).stderr, "");
}

#[test]
fn a_column_of_placeholder_zeros_is_refused_beside_one_with_results() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["given", "score"]).unwrap();
    sheet.write_formula(1, 0, "=1+1").unwrap().set_formula_result(1, 0, "2");
    sheet.write_formula(1, 1, "=2+2").unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(run("rank --by given --select given", &bytes).stdout, "given\n2\n");
    assert_refused(&by_score(bytes), &["line 2", "out of date"]);
}
