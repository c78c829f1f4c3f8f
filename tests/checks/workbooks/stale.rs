//! Formulas that are out of date, or were never calculated.

use proptest::prelude::*;

use super::model::{Book, Sheet, assert_prints, assert_refused, marks, rank_files};
use crate::support::seeded;

/// Bo's `extra` is a formula: one with no result, and one whose result may be old.
fn faulty() -> [Book; 2] {
    let sheet = |cell| Sheet::of(&format!("name,mark,extra\nAda,7,1\nBo,8,{cell}"));
    [sheet("=").book(), Book { is_calculation_off: true, ..sheet("=2").book() }]
}

#[test]
fn a_stale_cell_is_refused_however_a_rule_reads_it() {
    for book in faulty() {
        for rules in [
            "--by extra",
            "--by mark --let 'x = 2 * extra'",
            "--by mark --where 'extra == \"yes\"'",
            "--by mark --unranked 'missing(extra)'",
            "--by mark --per extra",
            "--by mark --then extra",
            "--by mark --total extra",
            "--by mark --require 'not missing(extra)'",
            "--each extra --by 'sum(mark)'",
            "--each name --by 'sum(extra)'",
            "--each name --across extra --by 'sum(mark)'",
        ] {
            assert_refused(book.rank(rules), 1, &["line 3", "\"extra\"", "--allow stale"]);
        }
    }
}

#[test]
fn a_stale_cell_that_no_rule_reads_is_no_fault() {
    for book in faulty() {
        let with = |rules| book.rank(&format!("--select name {rules}"));
        assert_eq!(with("--by mark").stderr, "");
        assert_prints(with("--let 'extra = mark' --by extra"), "name\nBo\nAda\n");
        assert_prints(with("--by extra --where 'mark < 8'"), "name\nAda\n");
        assert_prints(with("--by extra --unranked 'mark == 8'"), "name\nAda\nBo\n");
        let printed = book.rank("--by mark --strict");
        assert!(printed.status == Some(0) && printed.stderr.contains("calculat"), "{printed:?}");
    }
    let titled = Book { is_calculation_off: true, ..Sheet::of("=1\nmark,name\n7,Ada").book() };
    assert_prints(titled.rank("--by mark"), "rank,mark,name\n1,7,Ada\n");
}

#[test]
fn a_stale_cell_is_found_in_stacked_and_joined_files() {
    let plain = Sheet::of("extra,name\n1,Cy\n2,Di").book();
    let roster = Sheet::of("name,age\nAda,1\nBo,2").book();
    for book in faulty() {
        let files = [("plain", &plain), ("roster", &roster), ("book", &book)];
        for arguments in [
            "plain book --by extra",
            "roster --join book --on name --by extra",
            "roster --join book --on age=extra --by mark",
            "book --join roster --on extra=age --by mark",
        ] {
            assert_refused(rank_files(&files, arguments), 1, &["book: line 3", "--allow stale"]);
        }
        let ran = rank_files(&files, "roster --join book --on name --by mark --select name");
        assert_prints(ran, "name\nBo\nAda\n");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_stale_mark_never_ranks(mut marks in marks().prop_map(|marks| Vec::from_iter(marks.iter().map(u32::to_string))), at: prop::sample::Index, has_result: bool) {
        let sheet = |marks: &[String]| {
            let rows: String = (0..).zip(marks).map(|(id, mark)| format!("p{id},={mark}\n")).collect();
            Sheet::of(&format!("name,mark\n{rows}")).book()
        };
        let clean = sheet(&marks).rank("--by mark");
        prop_assert_eq!((clean.status, clean.stderr.as_str()), (Some(0), ""));

        *at.get_mut(&mut marks) = if has_result { "3".into() } else { String::new() };
        let planted = Book { is_calculation_off: has_result, ..sheet(&marks) };
        assert_refused(planted.rank("--by mark"), 1, &["--allow stale"]);
    }
}
