//! Which keys have their figures on the page, and which have them nowhere.

use crate::page::{lines, notes, page};

/// Enough rows for a chart. All are level on `level`, and each secret starts with 7391.
fn sheet() -> String {
    let row = |at: usize| format!("N{at},5,{},7391{:02}\n", at * at % 13, at * 7 % 30);
    format!("name,level,open,secret\n{}", String::from_iter((0..30).map(row)))
}

#[test]
fn a_key_that_is_left_out_has_no_figures_and_nor_has_a_formula_of_it() {
    for rules in [
        "--by secret",
        "--by 'level, secret'",
        "--by 'secret, level' --top 3",
        "--by 'secret + level'",
        "--by 'level, secret + 0 * open' --top 3",
        "--by 'level, max(secret per name)'",
        "--let 'twice = 2 * secret' --by 'level, twice / 2'",
        "--let 'sum = 739100 + open' --by 'sum, level'",
        "--let 'sum = 739100 + open' --by 'level, sum + 1'",
        "--each name --by 'sum(secret)'",
        "--each name --by 'level, secret'",
        "--each name --by 'level, max(secret) + open'",
        "--by 'round(secret / 3), open' --ties ordinal",
    ] {
        let page = page(&format!("{rules} --select 'rank, name, level, open'"), &sheet());
        let shown = page.split_once("<body").unwrap().1.split_once("<details>").unwrap().0;
        assert!(!shown.contains("7391") && !shown.contains("2463"), "{rules}: {shown}");
        assert_eq!(lines(&page)[0], "rank|name|level|open", "{rules}");
        assert_eq!(shown.contains("<figure"), rules.contains("--by 'level"), "{rules}");
    }
}

#[test]
fn a_note_names_a_held_back_key_and_does_not_say_that_it_is_missing() {
    let sheet = "name,a,b,c\nAda,1,2,4\nBo,1,2,\n";
    let page = page("--by 'a, b, c' --select 'name, a'", sheet);
    assert_eq!(notes(&page)[1], "Level with Ada on a (1) and b. Behind on c.");
    let nameless = notes(&crate::page::page("--by 'a, b, c' --select 'rank, a'", sheet));
    assert_eq!(nameless[0], "Level with the place below on a (1) and b. Ahead on c.");
}

#[test]
fn a_formula_of_what_is_shown_gets_a_column_and_a_chart() {
    for (rules, headings) in [
        ("--by 'level + open'", "rank|name|level|open|secret|level + open"),
        (
            "--by 'open / max(open overall)' --select 'name, open'",
            "name|open|open / max(open overall)",
        ),
        ("--by '0.25 * level + 0.75 * open + 100' --select level..open", "level|open|score"),
        ("--by 'open, 2 * open' --label '2 * open = Twice' --select open", "open|Twice"),
        ("--each name --by 'sum(open)'", "rank|name|sum(open)"),
        ("--let 'sum = level + secret' --by 'level + secret' --select sum", "sum"),
    ] {
        let page = page(rules, &sheet());
        assert_eq!(lines(&page)[0], headings);
        assert!(page.contains("<figure"), "{rules}");
    }
    let guests = page("--by 'a + b' --unranked 'a == 9'", "a,b\n1,2\n9,9\n3,\n");
    assert_eq!(lines(&guests)[1..], ["1|1|2|3", "|9|9|18", "|3||"]);
}

#[test]
fn a_hidden_column_is_held_back_without_select() {
    let rules = "tests/checks/workbooks/files/hidden-helper-column.xlsx --by 'raw + 0'";
    assert!(!lines(&page(rules, ""))[0].contains('+'));
    assert!(lines(&page(&format!("{rules} --allow hidden"), ""))[0].ends_with("+ 0"));
}

#[test]
fn a_text_that_a_formula_looks_for_is_nowhere() {
    let sheet = "name,a,b\nAda,9,1\nBo,9,1\nDale,1,1\n";
    for rules in [
        r#"--let 'bonus = if(name == "Dale", 3, 0)' --by 'a + bonus'"#,
        r#"--let 'bonus = if(("Dale") != lower(name), 3, 0)' --by 'a + bonus'"#,
        r#"--let 'bonus = if(b > 0 and name in ("Cy", "Dale"), 3, 0)' --by 'a + bonus'"#,
        r#"--set who=Dale --let 'bonus = if(name = who, 3, 0)' --by 'a + bonus'"#,
        r#"--let 'who = if(b > 0, "Dale", "Cy")' --by 'a, name == who' --select 'name, a'"#,
        r#"--by 'a, name == "Dale"' --ties ordinal"#,
    ] {
        assert!(!page(&format!("{rules} --top 2"), sheet).contains("Dale"), "{rules}");
    }
    let grades =
        page(r#"--let 'grade = if(a >= 5 and b == 1, "Merit", "Fail")' --by a --top 1"#, sheet);
    assert!(grades.contains("Fail"));
    let note = &notes(&page(r#"--by 'a, name == "Bo"'"#, sheet))[0];
    assert_eq!(note, "Level with Ada on a (9). Ahead on tie-break 1, yes to no.");
}

#[test]
fn capitals_in_a_column_that_is_left_out_are_no_code() {
    let sheet = "test,name,mark,code\n1,Ada,5,ADHD\n1,Bo,6,\n2,Ada,5,\n2,Bo,6,SEN\n";
    let rules = r#"--each name --across test --allow status --let 'points = mark + if(code == "", 0, 2)'
        --let 'all = sum(points)' --by all --select 'name, across(points), all'"#;
    assert_eq!(lines(&page(rules, sheet))[1..], ["Bo|6|8|14", "Ada|7|5|12"]);
}
