//! A sailing series in each format. Each boat discards its worst race, but Skua's DNE has to count.

use crate::page::{lines, notes, page};
use crate::support::run;
use crate::writing::{stored, to_xlsx};

const RULES: &str = "--rules tests/publish/series.toml";
const RACES: &str = include_str!("series.csv");

fn written(format: &str) -> String {
    let ran = run(&format!("rank {RULES} --to {format}"), RACES);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

#[test]
fn a_table_has_discards_in_parentheses() {
    let table = "\
rank  boat   R1   R2  R10  nett
----  ----  ---  ---  ---  ----
   1  Gull    2  (3)    1     3
   2  Tern    1  (4)    2     3
   3  Skua  (3)    1    4     5
";
    assert_eq!(written("table"), table);
}

#[test]
fn markdown_has_discards_in_parentheses() {
    let table = "\
| rank | boat |  R1 |  R2 | R10 | nett |
| ---: | ---- | --: | --: | --: | ---: |
|    1 | Gull |   2 | (3) |   1 |    3 |
|    2 | Tern |   1 | (4) |   2 |    3 |
|    3 | Skua | (3) |   1 |   4 |    5 |
";
    assert_eq!(written("markdown"), table);
}

#[test]
fn the_page_explains_its_discards_and_the_tie_on_the_last_race() {
    let page = page(RULES, RACES);
    assert_eq!(lines(&page)[1..], ["1|Gull|2|(3)|1|3", "2|Tern|1|(4)|2|3", "3|Skua|(3)|1|DNE 4|5"]);
    let note = "Level with Tern on nett (3) and countback of score. \
        Ahead on the last result (R10), 1 to 2 (lower is better).";
    assert_eq!(notes(&page)[0], note);
    assert!(page.contains("A result in (parentheses) is discarded."));
}

#[test]
fn a_workbook_has_the_parentheses_in_its_number_format() {
    let book = to_xlsx(RACES, RULES).1.unwrap();
    assert_eq!(stored(&book, 3), [r"3 as \(0\)", r"4 as \(0\)", "1 as 0"]);
}

#[test]
fn formats_for_programs_have_the_plain_values() {
    let csv = "rank,boat,R1,R2,R10,nett\n1,Gull,2,3,1,3\n2,Tern,1,4,2,3\n3,Skua,3,1,4,5\n";
    assert_eq!(written("csv"), csv);
    assert_eq!(written("tsv"), csv.replace(',', "\t"));
    let rows: serde_json::Value = serde_json::from_str(&written("json")).unwrap();
    assert_eq!(rows[0]["R2"], 3);
}
