//! Workbooks that are locked, damaged or past a limit.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::support::{Ran, run, seeded};
use crate::{assert_refused, rank, workbook};

const SHEET: &str = "xl/worksheets/sheet1.xml";

fn zipped(parts: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in parts {
        zip.start_file(name, options).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook in which all of `part` between the first `from` and the last `to` is `inner`.
fn edited(name: &str, part: &str, [from, to]: [&str; 2], inner: &str) -> Vec<u8> {
    let mut zip = ZipArchive::new(Cursor::new(workbook(name))).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().into()).collect();
    zipped(names.into_iter().map(|name| {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        if name == part {
            let mut xml = String::from_utf8(bytes).unwrap();
            xml.replace_range(xml.find(from).unwrap() + from.len()..xml.rfind(to).unwrap(), inner);
            bytes = xml.into();
        }
        (name, bytes)
    }))
}

fn xlsx_with(cells: &str) -> Vec<u8> {
    let header = r#"<row><c t="inlineStr"><is><t>score</t></is></c></row>"#;
    let rows = format!("{header}<row>{cells}</row>");
    edited("from-1904.xlsx", SHEET, ["<sheetData>", "</sheetData>"], &rows)
}

fn ods_with(rows: u64, columns: u64, attributes: &str, text: &str) -> Vec<u8> {
    let table = format!(
        r#"<table:table table:name="Marks"><table:table-row>
        <table:table-cell office:value-type="string"><text:p>score</text:p></table:table-cell>
        </table:table-row><table:table-row table:number-rows-repeated="{rows}">
        <table:table-cell table:number-columns-repeated="{columns}" {attributes}>{text}</table:table-cell>
        </table:table-row></table:table>"#
    );
    edited(
        "from-1904.ods",
        "content.xml",
        ["<office:spreadsheet>", "</office:spreadsheet>"],
        &table,
    )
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
    assert_refused(&by_score(bytes), &["damaged"]);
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
    let ran = rank("stray.xlsx", "--by score --select 'rank, name' --top 2");
    assert_eq!(ran.stdout, "rank,name\n1,Bo\n2,Ada\n");
    assert_refused(&rank("stray.ods", "--by score"), &["XFD1048576"]);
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
}

#[test]
fn a_bare_formula_is_no_empty_mark() {
    let ran = by_score(xlsx_with("<c><f>1+1</f></c>"));
    assert_refused(&ran, &["line 2", "NOT CALCULATED"]);
    let ran = by_score(ods_with(1, 1, r#"table:formula="of:=1+1""#, ""));
    assert_refused(&ran, &["line 2", "NOT CALCULATED"]);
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
