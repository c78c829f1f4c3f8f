//! What the page says. scripts/check_published.py checks how it looks in a browser.

use crate::support::run;

pub(crate) fn page(options: &str, sheet: &str) -> String {
    let ran = run(&format!("rank {options} --to html"), sheet);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

/// Each piece of `text` from `start` to the next `end`, without them.
pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// The text of an element, given from within its opening tag.
pub(crate) fn text(element: &str) -> String {
    element.split('<').map(|piece| piece.split_once('>').unwrap().1).collect()
}

pub(crate) fn ranks(page: &str) -> Vec<String> {
    between(page, r#"<td class="rank""#, "</td>").into_iter().map(text).collect()
}

/// The first table's headings and then all rows but the notes, with `|` between their cells.
pub(crate) fn lines(page: &str) -> Vec<String> {
    let line = |row: &str, [start, end]: [&str; 2]| {
        Vec::from_iter(between(row, start, end).into_iter().map(text)).join("|")
    };
    let rows = between(page, "<tr", "</tr>");
    let cells = rows.iter().filter(|row| row.contains("<td") && !row.contains(r#"class="note""#));
    let cells = cells.map(|row| line(row, ["<td", "</td>"]));
    [line(rows[0], ["<th", "</th>"])].into_iter().chain(cells).collect()
}

pub(crate) fn notes(page: &str) -> Vec<String> {
    between(page, r#"<tr class="note""#, "</tr>").into_iter().map(text).collect()
}

/// The cells of a column that is published alone, in the order given.
fn column(options: &str, cells: &str) -> String {
    let rows = cells.split(' ').enumerate().map(|(at, cell)| format!("{at};{cell}\n"));
    let options = format!("--by 'turn asc' --select mark --allow scale {options}");
    lines(&page(&options, &format!("turn;mark\n{}", String::from_iter(rows))))[1..].join(" ")
}

#[test]
fn typed_numbers_gain_zeros_and_keep_their_digits() {
    assert_eq!(column("", "7.125 7.5 8 85% DNF 1:02.5"), "7.125 7.500 8.000 85.000% DNF 1:02.500");
    assert_eq!(column("--let 'twice = 2 * mark'", "7.25 7.5 8"), "7.25 7.50 8.00");
    assert_eq!(column("", "18,5 17 1,5e3"), "18,5 17,0 1,5e3");
    assert_eq!(column("", "0.9123456 0.8000000"), "0.9123456 0.8000000");
    assert_eq!(column("", "007 1.5 12"), "007 1.5 12");
}

#[test]
fn numbers_that_no_rule_reads_may_be_codes() {
    assert_eq!(column("", "7.1 7.10 7.11 8"), "7.1 7.10 7.11 8");
}

#[test]
fn a_sheet_with_decimal_commas_has_them_everywhere() {
    let sheet = "name;a;b\nAda;8,5;3\nBo;8,5;1\n";
    let rules = "--let 'half = b / 2' --let 'third = b / 3' --let 'part = b * 3 / 16' --by 'a, b / 4' --total part --select 'rank, name, a, b, half, third'";
    let page = page(rules, sheet);
    assert_eq!(lines(&page)[1..], ["1|Ada|8,5|3|1,5|1,00|0,75", "2|Bo|8,5|1|0,5|0,33|0,25"]);
    assert_eq!(notes(&page)[0], "Level with Bo on a (8,5). Ahead on b / 4, 0,75 to 0,25.");
    assert!(page.contains("<dd>0,75</dd>"));
    let markdown = run(&format!("rank {rules} --to markdown"), sheet).stdout;
    assert!(markdown.contains(" 1,5 |") && markdown.contains(" 0,333333 |"), "{markdown}");
}

#[test]
fn stacked_sheets_show_one_decimal_mark() {
    let folder = "examples/standardised-marks";
    let sheets = format!("{folder}/10A.csv {folder}/10B.csv {folder}/10C.csv");
    let page = page(&format!("{sheets} --rules {folder}/standardised-marks.toml"), "");
    assert!(!lines(&page).concat().contains(','), "{:?}", lines(&page));
    assert!(lines(&page)[3].ends_with("|18.5|1.157"));
}

#[test]
fn the_list_is_cut_only_if_someone_is_left_out() {
    let sheet = "class,name,a\nX,Ada,1\nY,Bo,2\nY,Cy,3\n";
    for (top, is_cut) in [(1, true), (2, false)] {
        let page = page(&format!("--by a --per class --top {top}"), sheet);
        assert_eq!(page.contains("data-cut="), is_cut);
    }
}

#[test]
fn long_decimals_are_rounded_as_far_as_leaves_them_different() {
    for (thirds, shown) in [
        ("275.7 241.9 1", "91.90 80.63 0.33"),
        ("241.9 241.89 3", "80.633 80.630 1.000"),
        ("179.99 100", "59.997 33.333"),
        ("0.01 0.02", "0.00333 0.00667"),
        ("1 1.00000003 2", "0.33333333 0.33333334 0.667"),
        ("1 1 2", "0.333 0.333 0.667"),
    ] {
        assert_eq!(column("--let 'mark = mark / 3'", thirds), shown);
    }
    assert_eq!(column("", "80.63333333 91.9"), "80.63 91.90");
    assert_eq!(column("--let 'mark = round(mark / 3, 7)'", "1 3"), "0.3333333 1.0000000");
}

#[test]
fn a_word_stands_beside_what_it_counts_as() {
    let sheet = "boat,r1,r2\nTern,1,DNF\nGull,2,1\n";
    let page = page("--let 'sum = r1 + r2' --by 'sum asc' --value DNF=3", sheet);
    assert_eq!(lines(&page)[1..], ["1|Gull|2|1|3", "2|Tern|1|DNF 3|4"]);
}

#[test]
fn only_a_code_that_a_result_comes_from_stands_beside_it() {
    let sheet = "race,boat,place,code,flag,remark\n1,Tern,1,,GBR,DNS\n1,Gull,,ZFP,GBR,\n\
        2,Tern,,hospital,GBR,\n2,Gull,Ret,,GBR,\n";
    let rules = r#"--each boat --across race --value Ret= --allow status --by 'sum(points) asc'
        --let 'points = if(code == "" and flag != "X", coalesce(place, 3), 4)' --select 'boat, across(points)'"#;
    let wanted = ["boat|1|2|sum(points)", "Tern|1|4|5", "Gull|ZFP 4|Ret 3|7"];
    assert_eq!(lines(&page(rules, sheet)), wanted);
}

#[test]
fn the_name_is_the_column_that_tells_rows_apart() {
    let sheet = "fleet,id,club,boat,Helm name,First name,Surname,score\n\
        A,7,X,Tern,Ada,A,B,2\nA,8,X,Gull,Bo,A,C,1\nA,9,X,Skua,Cy,D,C,0\n";
    for (columns, wanted) in [
        ("rank, fleet, id, club, boat, score", &["boat"][..]),
        ("rank, boat, `Helm name`", &["Helm name"]),
        ("rank, boat, `First name`, Surname", &["First name", "Surname"]),
        ("rank, fleet, id, score", &["id"]),
        ("rank, score", &[]),
    ] {
        let page = page(&format!("--by score --then boat --per fleet --select '{columns}'"), sheet);
        assert_eq!(between(&page, r#"<th scope="col" class="name">"#, "<"), wanted);
    }
}

#[test]
fn a_group_is_named_in_its_heading_and_not_in_its_rows() {
    let sheet = "year,pool,team,points\n2022,Pool C,Ash,3\n";
    let page = page("--by points --per 'year, pool' --label 'year = Season'", sheet);
    assert_eq!(lines(&page), ["rank|team|points", "1|Ash|3"]);
    assert_eq!(text(between(&page, "<h2", "</h2>")[0]), "Season 2022, Pool C");
}

#[test]
fn a_handful_of_rows_has_no_chart() {
    for (rows, has_chart) in [(24, false), (25, true)] {
        let sheet = String::from_iter((0..rows).map(|row| format!("N{row},{}\n", row * row % 17)));
        let page = page("--by score", &format!("name,score\n{sheet}"));
        assert_eq!(page.contains("<figure"), has_chart);
    }
}

#[test]
fn the_chart_has_a_cutoff_only_with_top() {
    let sheet = String::from_iter((0..30).map(|row| format!("N{row},{}\n", 40 + row * row % 61)));
    let [all, top] = ["", "--top 2"]
        .map(|top| page(&format!("--by score {top}"), &format!("name,score\n{sheet}")));
    assert!(all.contains("among the 30 ranked, from 100 to 40.") && !all.contains(">cutoff"));
    assert!(top.contains(">cutoff 98</text>"));
}

#[test]
fn every_group_has_a_link_and_many_are_folded_away() {
    for (groups, links, is_folded) in [(1, 0, false), (20, 20, false), (200, 200, true)] {
        let rows: String = (0..groups).map(|group| format!("g{group},1\n")).collect();
        let page = page("--by score --per class", &format!("class,score\n{rows}"));
        let targets = between(&page, r##"<li><a href="#"##, "\"");
        assert_eq!(targets, between(&page, r#"<section id=""#, "\"")[..links]);
        assert_eq!(page.contains("Jump to a group"), is_folded);
    }
}
