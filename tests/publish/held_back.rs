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
