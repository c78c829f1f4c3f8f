//! Saves a [`Book`] as xlsx, xls or ods, with no more in the file than a reader needs.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::model::{Book, Cell, Sheet};

fn zipped(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, text) in parts {
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// No part has the name that Excel gives it, and no row or cell gives its place.
pub(super) fn xlsx(book: &Book) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://purl.oclc.org/ooxml/officeDocument/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let (mut links, mut sheets, mut parts) =
        (link("s", "styles", "../looks.xml"), String::new(), Vec::new());
    for (number, sheet) in book.sheets.iter().enumerate() {
        let (name, state) = (&sheet.name, if sheet.is_hidden { "hidden" } else { "visible" });
        sheets += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{number}"/>"#);
        links += &link(&format!("r{number}"), "worksheet", &format!("./sheet%20{number}.xml"));
        parts.push((format!("data/sheet {number}.xml"), xlsx_sheet(sheet)));
    }
    let calculation = if book.is_calculation_off {
        r#"<calcPr calcMode="manual" calcCompleted="0"/>"#
    } else {
        ""
    };
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/></cellXfs></styleSheet>"#;
    let to_book = link("b", "officeDocument", "data/book.xml");
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{to_book}</Relationships>")),
        ("data/_rels/book.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "data/book.xml".into(),
            format!("<workbook><sheets>{sheets}</sheets>{calculation}</workbook>"),
        ),
        ("looks.xml".into(), styles.into()),
    ]);
    zipped(parts)
}

fn xlsx_sheet(sheet: &Sheet) -> String {
    let mut xml = String::from("<worksheet><cols>");
    for column in &sheet.hidden_columns {
        xml += &format!(r#"<col min="{0}" max="{0}" hidden="1"/>"#, column + 1);
    }
    xml += "</cols><sheetData>";
    for (row, cells) in sheet.rows.iter().enumerate() {
        xml += &format!(r#"<row hidden="{}">"#, sheet.hidden_rows.contains(&row));
        xml.extend(cells.iter().map(|cell| match cell {
            Cell::Empty => "<c/>".into(),
            Cell::Text(text) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
            Cell::Number(number) => format!("<c><v>{number}</v></c>"),
            Cell::Share(share) => format!(r#"<c s="1"><v>{share}</v></c>"#),
            Cell::Formula(Some(result)) => format!("<c><f>1+1</f><v>{result}</v></c>"),
            Cell::Formula(None) => "<c><f>1+1</f></c>".into(),
        }));
        xml += "</row>";
    }
    xml += "</sheetData><mergeCells>";
    for merge in &sheet.merges {
        let (letter, rows) = (char::from(b'A' + merge.column as u8), &merge.rows);
        xml += &format!(r#"<mergeCell ref="{letter}{}:{letter}{}"/>"#, rows.start + 1, rows.end);
    }
    xml + "</mergeCells></worksheet>"
}

pub(super) fn ods(book: &Book) -> Vec<u8> {
    let style = r#"<style name="hidden"><table-properties display="false"/></style>"#;
    let tables: String = book.sheets.iter().map(ods_table).collect();
    let content = format!(
        "<document-content><automatic-styles>{style}</automatic-styles>\
         <body><spreadsheet>{tables}</spreadsheet></body></document-content>"
    );
    let setting = format!(r#"<item name="AutoCalculate">{}</item>"#, !book.is_calculation_off);
    zipped(vec![
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("content.xml".into(), content),
        ("settings.xml".into(), format!("<settings>{setting}</settings>")),
    ])
}

fn ods_table(sheet: &Sheet) -> String {
    let style = if sheet.is_hidden { "hidden" } else { "plain" };
    let mut xml = format!(r#"<table name="{}" style-name="{style}">"#, sheet.name);
    for column in 0..8 {
        let state = if sheet.hidden_columns.contains(&column) { "collapse" } else { "visible" };
        xml += &format!(r#"<table-column visibility="{state}"/>"#);
    }
    for (row, cells) in sheet.rows.iter().enumerate() {
        let state = if sheet.hidden_rows.contains(&row) { "filter" } else { "visible" };
        xml += &format!(r#"<table-row visibility="{state}">"#);
        for (column, cell) in cells.iter().enumerate() {
            let mut merges = sheet.merges.iter();
            let merge = merges.find(|merge| merge.column == column && merge.rows.start == row);
            let span = merge.map_or(1, |merge| merge.rows.len());
            let value = match cell {
                Cell::Empty => String::new(),
                Cell::Text(text) => format!(r#"value-type="string" string-value="{text}""#),
                Cell::Number(number) => format!(r#"value-type="float" value="{number}""#),
                Cell::Share(share) => format!(r#"value-type="percentage" value="{share}""#),
                Cell::Formula(Some(result)) => format!(r#"formula="=1+1" value="{result}""#),
                Cell::Formula(None) => r#"formula="=1+1""#.into(),
            };
            xml += &format!(r#"<table-cell number-rows-spanned="{span}" {value}/>"#);
        }
        xml += "</table-row>";
    }
    xml + "</table>"
}

/// A record of an xls file, whose body is `words` and then `bytes`.
fn record(kind: usize, words: &[usize], bytes: &[u8]) -> Vec<u8> {
    let head = [kind, 2 * words.len() + bytes.len()];
    let words = head.iter().chain(words).flat_map(|&word| (word as u16).to_le_bytes());
    words.chain(bytes.iter().copied()).collect()
}

pub(super) fn xls(book: &Book) -> Vec<u8> {
    let sheets: Vec<_> = book.sheets.iter().map(|sheet| xls_sheet(sheet, book)).collect();
    let globals = |mut start: usize| {
        let mut stream = record(0x0809, &[0x600, 5], &[]);
        stream.extend(record(0x041E, &[164, 4], b"\x000.0%"));
        stream
            .extend([0, 164].into_iter().flat_map(|format| record(0x00E0, &[0, format], &[0; 16])));
        for (sheet, bytes) in book.sheets.iter().zip(&sheets) {
            let words = [start, start >> 16, sheet.is_hidden.into(), sheet.name.len()];
            stream.extend(record(0x0085, &words, sheet.name.as_bytes()));
            start += bytes.len();
        }
        [stream, record(0x000A, &[], &[])].concat()
    };
    let stream = [globals(globals(0).len()), sheets.concat()].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

fn xls_sheet(sheet: &Sheet, book: &Book) -> Vec<u8> {
    let mut records = vec![record(0x0809, &[0x600, 0x10], &[])];
    if book.is_calculation_off {
        records.extend([record(0x005E, &[0], &[]), record(0x000D, &[0], &[])]);
    }
    for &column in &sheet.hidden_columns {
        records.push(record(0x007D, &[column, column, 2000, 0, 1, 0], &[]));
    }
    for (row, cells) in sheet.rows.iter().enumerate() {
        let flags = if sheet.hidden_rows.contains(&row) { 0x120 } else { 0x100 };
        records.push(record(0x0208, &[row, 0, cells.len(), 255, 0, 0, flags, 0], &[]));
        records.extend(cells.iter().enumerate().map(|(column, cell)| match cell {
            Cell::Empty => Vec::new(),
            Cell::Text(text) => {
                record(0x0204, &[row, column, 0, text.len()], &[b"\0", text.as_bytes()].concat())
            }
            Cell::Number(number) => record(0x0203, &[row, column, 0], &number.to_le_bytes()),
            Cell::Share(share) => record(0x0203, &[row, column, 1], &share.to_le_bytes()),
            Cell::Formula(result) => {
                let result = result.map_or(*b"\0\0\0\0\0\0\xFF\xFF", f64::to_le_bytes);
                record(0x0006, &[row, column, 0], &[result, [0; 8]].concat())
            }
        }));
    }
    for merge in &sheet.merges {
        let words = [1, merge.rows.start, merge.rows.end - 1, merge.column, merge.column];
        records.push(record(0x00E5, &words, &[]));
    }
    records.push(record(0x000A, &[], &[]));
    records.concat()
}
