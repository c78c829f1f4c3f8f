//! A merged cell is read as it is shown, whatever lies under it.

use std::fmt::Write;

use proptest::prelude::*;

use crate::built::{SHEET, inline, ods, rewritten, text, xlsx};
use crate::support::{Ran, run, seeded};
use crate::{assert_says, rank};

const HIDDEN: &str = "hidden under a merged cell";

/// Rows of an id and two marks, `a` and `b`, of which an empty one has no cell.
fn marks(rows: &[[&str; 2]], merges: &str) -> Vec<u8> {
    let mut xml = format!("<row>{}</row>", ["id", "a", "b"].map(inline).concat());
    for (id, [a, b]) in (1..).zip(rows) {
        write!(xml, "<row><c><v>{id}</v></c><c><v>{a}</v></c><c><v>{b}</v></c></row>").unwrap();
    }
    xlsx(&xml, &format!("<mergeCells>{merges}</mergeCells>"))
}

fn merge(cells: &str) -> String {
    format!(r#"<mergeCell ref="{cells}"/>"#)
}

fn in_order(book: Vec<u8>) -> Ran {
    run("rank --allow duplicate --by 'id asc' --select 'a, b'", book)
}

#[test]
fn a_hidden_value_is_not_read_in_any_format() {
    for name in ["traps.xlsx", "traps.xls", "traps.ods"] {
        let ran = rank(name, "--by mark");
        assert_eq!(ran.stdout, "rank,name,mark,bonus\n1,Cy,80,\n2,Ada,70,1\n2,Bo,70,2\n", "{name}");
        assert_says(&ran, &["hidden under a merged cell is not read (B3 and 1 more)"]);
    }
}

#[test]
fn a_merge_that_shows_nothing_hides_its_values_too() {
    let ran = in_order(marks(&[["", "1"], ["2", "3"], ["4", "5"]], &merge("B2:C3")));
    assert_eq!(ran.stdout, "a,b\n,\n,\n4,5\n");
    assert_says(&ran, &["(C2 and 2 more)"]);
}

#[test]
fn a_copy_of_what_is_shown_needs_no_note() {
    let ran = in_order(marks(&[["7", "1"], ["7", "2"]], &merge("B2:B3")));
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("a,b\n7,1\n7,2\n", ""));
}

#[test]
fn a_merge_is_found_however_it_is_written() {
    let twice = merge("B2:B3").repeat(2);
    let others = ["<mergeCell\n\tref = 'b2:b3'></mergeCell>", r#"<x:mergeCell ref="B3:B2"/>"#];
    for merges in others.into_iter().chain([&*twice]) {
        let ran = in_order(marks(&[["7", "1"], ["9", "2"]], merges));
        assert_eq!(ran.stdout, "a,b\n7,1\n7,2\n", "{merges}");
    }
    let book = rewritten(marks(&[["7", "1"], ["9", "2"]], &merge("B2:B3")), |name, xml| {
        *xml = xml.replace("worksheets/sheet1.xml", "/xl/Marks");
        if name == SHEET {
            *name = r"XL\marks".into();
        }
    });
    assert_eq!(in_order(book).stdout, "a,b\n7,1\n7,2\n");
}

#[test]
fn every_merge_of_a_long_sheet_is_found() {
    let merges: String = (2..9002).map(|row| merge(&format!("B{row}:C{row}"))).collect();
    let ran = in_order(marks(&[["1", "2"]; 9000], &merges));
    assert_eq!(ran.stdout, format!("a,b\n{}", "1,\n".repeat(9000)));
}

#[test]
fn a_hidden_formula_is_not_missed() {
    let rows = format!(
        "<row>{}</row><row><c><v>1</v></c><c><v>7</v></c><c><f>1+1</f></c></row>",
        ["id", "a", "b"].map(inline).concat()
    );
    let ran = in_order(xlsx(&rows, &format!("<mergeCells>{}</mergeCells>", merge("B2:C2"))));
    assert_eq!(ran.stdout, "a,b\n7,\n");
    assert!(!ran.stderr.contains("calculated"), "{ran:?}");
}

#[test]
fn a_repeated_ods_row_repeats_its_merges() {
    let ran = in_order(ods(&format!(
        r#"<table:table-row>{}</table:table-row>
        <table:table-row table:number-rows-repeated="2"><table:table-cell office:value="1"/>
        <table:table-cell office:value="7" table:number-columns-spanned="2"/>
        <table:covered-table-cell office:value="9"/></table:table-row>
        <table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-spanned="2" table:number-columns-repeated="9"/>
        </table:table-row>"#,
        ["id", "a", "b"].map(text).concat()
    )));
    assert_eq!(ran.stdout, "a,b\n7,\n7,\n");
    assert_says(&ran, &[HIDDEN]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_sheet_reads_as_it_is_shown(blocks in prop::collection::vec((0..6_usize, 1..4_usize, 0..2_usize, 1..3_usize), 0..8)) {
        let stored: Vec<[String; 2]> = (1..=8).map(|row| [format!("{row}1"), format!("{row}2")]).collect();
        let (mut shown, mut is_merged, mut merges) = (stored.clone(), [[false; 2]; 8], String::new());
        for (top, height, left, width) in blocks {
            let (rows, columns) = (top..top + height, left..(left + width).min(2));
            if rows.clone().any(|row| is_merged[row][columns.clone()].contains(&true)) {
                continue;
            }
            let letters = ['B', 'C'];
            merges += &merge(&format!("{}{}:{}{}", letters[left], top + 2, letters[columns.end - 1], rows.end + 1));
            for row in rows {
                is_merged[row][columns.clone()].fill(true);
                shown[row][columns.clone()].fill(String::new());
                shown[row][left].clone_from(&stored[top][left]);
            }
        }
        let stored: Vec<[&str; 2]> = stored.iter().map(|[a, b]| [a.as_str(), b.as_str()]).collect();
        let shown: String = shown.iter().map(|row| row.join(",") + "\n").collect();
        prop_assert_eq!(in_order(marks(&stored, &merges)).stdout, format!("a,b\n{shown}"));
    }
}
