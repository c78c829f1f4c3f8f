//! `--label` and `--about`: the organiser's own words.

use std::io::Cursor;

use calamine::{Reader, Xlsx};
use tiebreak::Options;
use tiebreak::rank::{Format, Rules, rank};

use crate::assert_says;
use crate::page::{between, lines, notes, page};
use crate::support::run;

const SHEET: &str = "name,a,b\nAda,1,2\nBo,2,1\n";
const RULES: &str = "--let 'sum = a + b' --by 'sum, a' --select 'rank, name, a, sum' \
    --label 'sum = Total points' --label 'A=Exam | <1>' --label 'rank = Place'";

fn first_line(format: &str) -> String {
    let ran = run(&format!("rank {RULES} --to {format}"), SHEET);
    ran.stdout.lines().next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn readers_see_labels_and_programs_see_names() {
    assert_eq!(first_line("table"), "Place name Exam | <1> Total points");
    assert_eq!(first_line("markdown"), r"| Place | name | Exam \| &lt;1> | Total points |");
    assert_eq!(first_line("csv"), "rank,name,a,sum");
    assert_eq!(first_line("jsonl"), r#"{"rank":1,"name":"Bo","a":"2","sum":3}"#);
    let page = page(RULES, SHEET);
    assert_eq!(lines(&page)[0], "Place|name|Exam | &lt;1&gt;|Total points");
    assert_eq!(
        notes(&page)[0],
        "Level with Ada on 3 total points. Ahead on exam | &lt;1&gt;, 2 to 1."
    );
}

#[test]
fn a_rule_file_has_a_table_of_labels_and_later_ones_win() {
    let file = "by = 'a'\nabout = 'Ours'\n[label]\nname = 'Pupil'\na = 'First'\nb = 'Second'\n";
    let rules = Rules::from_toml(file).unwrap().label("a", "=1+1").label("b", "").to(Format::Xlsx);
    let (standings, mut book) = (rank(SHEET, &rules, &Options::default()).unwrap(), Vec::new());
    let names = standings.columns().iter().map(|column| (column.name(), column.heading()));
    assert!(names.eq([("rank", "rank"), ("name", "Pupil"), ("a", "=1+1"), ("b", "b")]));
    standings.write_to(&mut book).unwrap();
    let sheet = Xlsx::new(Cursor::new(book)).unwrap().worksheet_range("Standings").unwrap();
    assert_eq!(sheet.headers().unwrap(), ["rank", "Pupil", "=1+1", "b"]);
}

#[test]
fn a_label_for_nothing_is_an_error_and_in_a_rule_file_a_warning() {
    let ran = run("rank --by a --label 'nmae = Pupil'", SHEET);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
    assert_says(&ran, &["--label", r#"no column or key is called "nmae""#, "name"]);
    let rules = Rules::from_toml("by = 'a'\n[label]\nclub = 'Club'\n").unwrap();
    let standings = rank(SHEET, &rules, &Options::default()).unwrap();
    assert!(standings.notes()[0].is_warning() && standings.notes()[0].text().contains("club"));
}

#[test]
fn a_key_that_compares_takes_a_label() {
    for key in ["a>=2", "a == 2", "a != 2", "if(a = 2, 1, 0)", r#"name == "a=b""#] {
        let page = crate::page::page(&format!("--by '{key}' --label '{key} = Won = yes'"), SHEET);
        assert!(page.contains(">Won = yes</th>"), "{key}");
    }
}

#[test]
fn events_take_labels_too() {
    let rules = "--rules tests/publish/series.toml --select 'boat, across(score), across(code)' \
        --label 'R10 = Final' --label 'score = pts'";
    let headings = "boat|R1 pts|R2 pts|Final pts|R1 code|R2 code|Final code";
    assert_eq!(lines(&page(rules, include_str!("series.csv")))[0], headings);
}

#[test]
fn standings_with_labels_are_replaced_like_any_others() {
    let rules =
        Rules::new().derive("sum", "a + b").by("sum").label("rank", "#").label("sum", "All");
    let standings = rank(SHEET, &rules, &Options::default()).unwrap();
    let earlier = Cursor::new("#  name  a  b  All\n1  Ada   9  9   18\n");
    standings.check_replacing("out.txt", earlier, &rules).unwrap();
}

#[test]
fn about_stays_text_and_an_empty_line_starts_a_paragraph() {
    let page = page("--by a --about 'Protests by <b>6</b>\nat the desk.\n\nR & C'", SHEET);
    let header = between(&page, "<header>", "</header>")[0];
    assert_eq!(
        between(header, "<p>", "</p>"),
        ["Protests by &lt;b&gt;6&lt;/b&gt;\nat the desk.", "R &amp; C"]
    );
}
