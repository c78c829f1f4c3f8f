//! Workbooks that are locked, damaged or past a limit.

use proptest::prelude::*;

use crate::built::{self, Record, ods, xls, xlsx, zipped};
use crate::support::{Ran, run, seeded};
use crate::{assert_refused, rank, workbook};

fn xlsx_with(cells: &str) -> Vec<u8> {
    xlsx(&format!("<row>{}</row><row>{cells}</row>", built::inline("score")), "")
}

fn ods_with(rows: u64, columns: u64, attributes: &str, text: &str) -> Vec<u8> {
    ods(&format!(
        r#"<table:table-row>{}</table:table-row><table:table-row table:number-rows-repeated="{rows}">
        <table:table-cell table:number-columns-repeated="{columns}" {attributes}>{text}</table:table-cell>
        </table:table-row>"#,
        built::text("score")
    ))
}

/// Makes the archive's directory state `size` for its last `count` parts.
fn stating(mut zip: Vec<u8>, count: usize, size: u32) -> Vec<u8> {
    let entries: Vec<usize> = memchr::memmem::rfind_iter(&zip, b"PK\x01\x02").take(count).collect();
    for entry in entries {
        zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

fn by_score(bytes: Vec<u8>) -> Ran {
    run("rank --by score", bytes)
}

#[test]
fn a_password_is_named() {
    for name in ["locked.xlsx", "locked.xls", "locked.ods"] {
        assert_refused(&rank(name, "--by lap"), &["password"]);
    }
}

#[test]
fn another_kind_of_archive_is_named() {
    for (part, words) in [
        ("marks.csv", "a zip archive, but not"),
        ("word/document.xml", "an Office document, but not"),
        ("mimetype", "an OpenDocument file, but not"),
        ("xl/workbook.bin", "xlsb"),
    ] {
        assert_refused(&by_score(zipped([(part.into(), b"score\n1\n".into())])), &[words]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for name in ["school.xlsx", "school.xls", "school.ods"] {
        let bytes = workbook(name);
        for length in [8, 600, bytes.len() / 2] {
            assert_refused(&by_score(bytes[..length].into()), &["damaged or cut short"]);
        }
    }
}

#[test]
fn a_changed_digit_fails_the_checksum() {
    let mut bytes = xlsx_with("<c><v>7777</v></c>");
    assert_eq!(by_score(bytes.clone()).stdout, "rank,score\n1,7777\n");
    let digit = memchr::memmem::find(&bytes, b"7777").unwrap();
    bytes[digit] = b'9';
    assert_refused(&by_score(bytes), &["damaged"]);
}

#[test]
fn an_xls_record_that_overstates_its_count_is_refused() {
    let mut bytes = workbook("school.xls");
    let one_merge = memchr::memmem::find(&bytes, b"\xE5\0\x0A\0\x01\0").unwrap();
    bytes[one_merge + 4] = 9;
    let ran = by_score(bytes);
    assert_refused(&ran, &["damaged"]);
    assert!(!ran.stderr.contains("panicked"), "{ran:?}");
}

#[test]
fn damage_that_would_lose_an_xls_cell_is_refused() {
    let lost_text = xls(&[], &[Record::number(1, 0, 1.0), Record::new(0x00FD, &[2, 0, 0, 7, 0])]);
    assert_refused(&by_score(lost_text), &["the text of A3 is lost"]);
    let backwards = xls(&[], &[Record::new(0x00BD, &[1, 5, 0, 0, 0, 4])]);
    assert_refused(&by_score(backwards), &["ends before it starts"]);
    // A chart that begins takes the sheet's own end for its end.
    let endless = xls(&[], &[Record::number(1, 0, 1.0), Record::new(0x0809, &[0x600, 0x20])]);
    assert_refused(&by_score(endless), &["ends too early"]);
}

#[test]
fn damage_to_a_formula_or_a_name_does_not_matter_in_xls() {
    let name = Record::new(0x0018, &[0]);
    let formula = Record::formula(1, 7_f64.to_le_bytes(), 0, b"\x17\xFF\x01\x22");
    let ran = by_score(xls(&[name], &[formula]));
    assert_eq!(ran.stdout, "rank,score\n1,7\n");
}

#[test]
fn a_panic_of_the_xls_parser_is_a_refusal() {
    // The list's one text says that a count of its styles follows, and none does.
    let texts = Record(0x00FC, b"\x01\0\0\0\x01\0\0\0\x01\0\x08".into());
    assert_refused(&by_score(xls(&[texts], &[])), &["damaged", "get another copy"]);
}

#[test]
fn the_oldest_kind_of_xls_password_is_named() {
    let xor = Record::new(0x002F, &[0, 0x1234, 0x5678]);
    assert_refused(&by_score(xls(&[xor], &[Record::number(1, 0, 1.0)])), &["password"]);
}

#[test]
fn an_xlsx_cell_that_would_pass_for_empty_is_refused() {
    for cell in ["<c><v><![CDATA[7]]></v></c>", "<c><v>7</v><f>3+4</f></c>"] {
        assert_refused(&by_score(xlsx_with(cell)), &["unusual form", "save it as xlsx"]);
    }
}

#[test]
fn a_value_that_is_unlike_its_type_is_refused() {
    for value in [r#"office:value="1,5""#, r#"office:boolean-value="yes""#] {
        assert_refused(&by_score(ods_with(1, 1, value, "")), &["damaged", "is stored as"]);
    }
    let merge = r#"<mergeCells><mergeCell ref="A2:"/></mergeCells>"#;
    assert_refused(&by_score(xlsx("", merge)), &["A2: is stored as a range"]);
}

#[test]
fn cells_out_of_order_are_refused() {
    let cells = r#"<c r="A3"><v>1</v></c><c r="A2"><v>2</v></c>"#;
    assert_refused(&by_score(xlsx_with(cells)), &["A2 follows A3"]);
}

#[test]
fn the_unpacked_size_is_limited() {
    assert_refused(&by_score(stating(workbook("school.xlsx"), 2, 3 << 30)), &["4 GiB"]);
    assert_refused(&by_score(stating(workbook("school.xlsx"), 1, 10)), &["damaged"]);
}

#[test]
fn a_cell_may_have_1_mib_and_no_more() {
    let with_text = |length| {
        let text = "x".repeat(length);
        let cells = format!(r#"<c><v>1</v></c><c t="inlineStr"><is><t>{text}</t></is></c>"#);
        run("rank --by score --select score", xlsx_with(&cells))
    };
    assert_eq!(with_text(1 << 20).stdout, "score\n1\n");
    assert_refused(&with_text((1 << 20) + 1), &["line 2", "B2 is over 1 MiB"]);
    assert_refused(&with_text(8 << 20), &["over 1 MiB"]);
}

#[test]
fn columns_are_limited() {
    assert_refused(&by_score(xlsx_with(&"<c><v>1</v></c>".repeat(16_385))), &["line 2", "16,384"]);
    assert_refused(
        &by_score(ods_with(1, 16_385, r#"office:value="1""#, "")),
        &["line 2", "16,384"],
    );
}

#[test]
fn a_stray_cell_costs_no_memory() {
    for name in ["stray.xlsx", "stray.ods"] {
        let ran = rank(name, "--by score --select 'rank, name' --top 2");
        assert_eq!(ran.stdout, "rank,name\n1,Bo\n2,Ada\n");
    }
    assert_refused(&rank("stray.xls", "--by score"), &["mostly empty"]);
    let far: String = (2..5000).map(|row| format!(r#"<c r="XFD{row}"><v>1</v></c>"#)).collect();
    assert_refused(&by_score(xlsx_with(&far)), &["mostly empty", "XFD2"]);
}

#[test]
fn ods_repeats_are_measured_before_they_are_made() {
    let (number, text) = (r#"office:value="1""#, r#"office:value-type="string""#);
    assert_eq!(by_score(ods_with(2, 1, number, "")).stdout, "rank,score\n1,1\n1,1\n");
    assert_refused(&by_score(ods_with(1_000_000, 16_000, number, "")), &["repeated"]);
    assert_refused(&by_score(ods_with(u64::MAX, 1, number, "")), &["1,048,576 rows"]);
    let blanks = r#"<text:p><text:s text:c="30000"/></text:p>"#;
    assert_refused(&by_score(ods_with(100_000, 1, text, blanks)), &["repeated"]);
    let blanks = r#"<text:p><text:s text:c="9000000000"/></text:p>"#;
    assert_refused(&by_score(ods_with(1, 1, text, blanks)), &["A2 is over 1 MiB"]);
    let merged = r#"table:number-rows-spanned="2""#;
    assert_refused(&by_score(ods_with(1_000_000, 16_000, merged, "")), &["repeated"]);
}

#[test]
fn a_bare_formula_is_no_empty_mark() {
    let ran = by_score(xlsx_with("<c><f>1+1</f></c>"));
    assert_refused(&ran, &["line 2", "never calculated"]);
    let ran = by_score(ods_with(1, 1, r#"table:formula="of:=1+1""#, ""));
    assert_refused(&ran, &["line 2", "never calculated"]);
}

proptest! {
    #![proptest_config(seeded(100))]

    /// xls has no checksum, so its parser meets the damage itself.
    #[test]
    fn damage_to_an_xls_file_never_crashes(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let mut bytes = workbook("school.xls");
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let ran = run("rank --by exam", bytes);
        prop_assert!(matches!(ran.status, Some(0..=2)), "{ran:?}");
    }
}
