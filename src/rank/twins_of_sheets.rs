//! More [twins](super::twins): the fast paths for what everyday sheets have, such as names, dates and quotes.

use proptest::prelude::*;
use proptest::sample::select;

use super::twins::{assert_twins, careful, in_pieces, outcome, rules};
use super::{Inputs, Join, Rules, rank_all};
use crate::{Input, Options};

/// A sheet with a column for each pattern.
fn sheet(header: &'static str, cells: &[&'static str]) -> impl Strategy<Value = String> + use<> {
    prop::collection::vec(cells.to_vec(), 1..80).prop_map(move |rows| {
        rows.iter().fold(format!("{header}\n"), |sheet, row| sheet + &row.join(",") + "\n")
    })
}

const DAYS_FIRST: [&str; 4] = [
    "(0?[1-9]|1[0-3]|28)/(0?[1-9]|12)/(1900|202[34])",
    "(0?[1-3]|1[23])\\.0?[1-3]\\.(0001|2000|9999)( (0?[0-9]|23):[0-5]9(:0[01])?)?",
    "29-02-(2000|2024)|[1-3]-[1-3]-2024|2024-02-0[1-3]",
    "(0000|1899|1970|2100|9999)-(0[1-9]|1[0-2])-(0[1-9]|28)([T ][01]?9:30(:59)?)?|2000-02-29|9999-12-31",
];

const CURVES: [&str; 7] = [
    "floor(25.4347 * power(a, 1.81))",
    "ceil(power(a, b / 10), 2)",
    "round(sqrt(a) * sqrt(b), 1)",
    "floor(sqrt(a * a))",
    "round(ln(a + 1) - ln(b + 1), 3)",
    "floor(-power(sqrt(a + 1), ln(b + 1)), 1)",
    "floor(power(a - b, 2))",
];

const JOINED_TEXTS: [&str; 4] = [
    r#"concat(id, " (", a, ")")"#,
    r#"concat(floor(coalesce(a, 1) / 4) * 2.5, "s", lower(id))"#,
    r#"concat(concat(lower(id), "-"), round(a / 3, 2), 7)"#,
    r#"if(n > 1, concat(id, n), "none")"#,
];

const LABELS: &str = "Total|TOTAL 2|Totally|Max|Maximilian|Max\\.|Mark|Martin|Summe|Sum41|Weiß|Lower|Low|no|No show\
    |no-show|DNF|DNF2|Bo - DSQ|P1 \\(D\\.N\\.F\\.\\)|Points possible|\\*Mean\\*|Général|Didn't finish|-7|85%";

fn joined(
    sheets: [&str; 2],
    rules: &Rules,
    options: &Options,
) -> Result<(Vec<u8>, Vec<String>), String> {
    let inputs =
        Inputs::new().stack(Input::from(sheets[0])).join(Input::from(sheets[1]).named("extra.csv"));
    let (standings, mut out) =
        (rank_all(inputs, rules, options).map_err(|it| it.to_string())?, Vec::new());
    standings.write_to(&mut out).unwrap();
    Ok((out, standings.notes().iter().map(ToString::to_string).collect()))
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn dates_are_read_as_the_first_of_their_shape(
        sheet in select(&DAYS_FIRST[..]).prop_flat_map(|day| sheet("id,day", &["[a-z]{6}", day])),
        order in select(&["dmy", "mdy"][..]),
    ) {
        let rules = rules(&[("dates", order), ("let", r#"next = day - "0:01" + "0:01""#), ("by", "day asc")]);
        assert_twins(&sheet, &rules, &["day"])?;
    }

    #[test]
    fn roundings_of_roots_powers_and_logarithms_are_those_of_their_exact_values(
        sheet in sheet("id,a,b", &["[a-z]{6}", "[1-9][0-9]?\\.[0-9]{1,2}|[1-9]|", "[1-9][0-9]\\.[0-9]|[0-9]"]),
        formula in select(&CURVES[..]),
    ) {
        assert_twins(&sheet, &rules(&[("let", &format!("t = {formula}")), ("by", "t")]), &[])?;
    }

    #[test]
    fn joined_texts_are_those_of_the_row_evaluator(
        sheet in sheet("id,a,n", &[" ?[A-Cé][a-b] ?", "[0-9]{1,2}(\\.5)?|[1-9]|[1-9]{3}|", "[1-3]"]),
        formula in select(&JOINED_TEXTS[..]),
        role in select(&["then", "per"][..]),
    ) {
        assert_twins(&sheet, &rules(&[("let", &format!("t = {formula}")), (role, "t"), ("by", "n")]), &[])?;
    }

    #[test]
    fn quotes_stay_only_where_they_are_needed(
        sheet in sheet(
            "id,note,n",
            &["\"[a-z]{1,40}\"|[a-z]{3}", "\"([a-z ,]|\"\"){0,40}\"|\"[a-z]{30,34},?\"|", "\"[1-9]\"|[1-9]"],
        ),
        line_end in select(&["\n", "\r\n"][..]),
        key in select(&["n", "n - mean(n overall)"][..]),
    ) {
        assert_twins(&sheet.replace('\n', line_end), &rules(&[("by", key)]), &[])?;
    }

    #[test]
    fn only_cells_that_are_no_numbers_get_a_guard(
        sheet in sheet("id,a,b,n", &["[a-z]{1,30}", "-[0-9]{1,3}(\\.[0-9])?", "-[1-9]|-1\\.5|-[0-9]{40,70}", "[1-3]"]),
        odd in select(&["-1.2.3", "-.", "-1+2", "-1.x", "--1", "=1", "-7 up", "\"-1,5 x\""][..]),
        at in any::<prop::sample::Index>(),
    ) {
        let mut lines = Vec::from_iter(sheet.lines().map(String::from));
        lines.insert(1 + at.index(lines.len()), format!("odd,-1,{odd},2"));
        let (written, _) = outcome(&(lines.join("\n") + "\n"), &rules(&[("by", "n")]), &Options::default()).unwrap();
        prop_assert_eq!(written.matches('\'').count(), 1, "{}", written);
    }

    #[test]
    fn the_sieve_loses_no_label(
        sheet in sheet("code,born,rise,name,a", &["P[0-9]{6}", "200[0-9]-01-01", "-?[0-9]%", "[A-Z][a-z]{3} Ng[a-z]{5}", "[1-9]"]),
        label in LABELS,
        (column, at) in (0..4usize, any::<prop::sample::Index>()),
    ) {
        let (mut lines, mut cells) = (Vec::from_iter(sheet.lines().map(String::from)), ["", "", "", "", "9"]);
        cells[column] = &label;
        lines.insert(1 + at.index(lines.len()), cells.join(","));
        let (sheet, rules) = (lines.join("\n") + "\n", Rules::new().option("by", "a").unwrap());
        prop_assert_eq!(outcome(&sheet, &rules, &in_pieces()), outcome(&sheet, &rules, &careful()));
    }

    #[test]
    fn competitors_are_the_same_when_a_join_has_numbered_them(
        matches in sheet("home,away,hg,ag", &["A[ab]|A long club's name", "B[ab]|C", "[0-3]|", "[0-3]"]),
        extra in select(&["id,fine\nAa,1\n", "id,fine\nBb,2\nC,1\n"][..]),
    ) {
        let options = [
            ("sides", "id = home, away"),
            ("sides", "goals = 2 * hg, 2 * ag"),
            ("where", "not missing(goals)"),
            ("each", "id"),
            ("by", "sum(goals) - coalesce(fine, 0)"),
        ];
        let rules = rules(&options).join(Join::new("extra.csv", "id"));
        let found = joined([&matches, extra], &rules, &in_pieces());
        prop_assert!(found.is_ok(), "{:?}", found);
        prop_assert_eq!(found, joined([&matches, extra], &rules, &careful()));
    }

    #[test]
    fn functions_that_share_their_values_give_what_each_does_alone(
        sheet in sheet("id,a", &["[a-e]", "[0-9]{1,2}(\\.5)?|1\\.[0-9]{17}|[1-9]|[1-9]|[1-9]|"]),
        per in select(&["", " per id", " where a > 1"][..]),
    ) {
        let all = ["sum(", "mean(", "stdev(", "stdevp(", "median(", "sum_highest(2, ", "trimmed_mean(1, 0, ", "min(", "max("];
        let lets = Vec::from_iter((0..).zip(all).map(|(at, call)| format!("f{at} = {call}a{per})")));
        let column = |at: usize, lets: &[String]| {
            let select = format!("id, f{at}");
            let own = [("each", "id"), ("by", "count_present(a)"), ("select", &select)];
            let options = Vec::from_iter(lets.iter().map(|it| ("let", it.as_str())).chain(own));
            outcome(&sheet, &rules(&options), &in_pieces()).unwrap().0
        };
        for at in 0..all.len() {
            prop_assert_eq!(column(at, &lets), column(at, &lets[at..=at]));
        }
    }
}

#[test]
fn a_side_that_meets_itself_is_refused_once_all_names_are_known() {
    let matches = format!("home,away,hg,ag\n{}Ajax,Ajax,1,1\n", "Ajax,Bari,1,0\n".repeat(400));
    let options = [
        ("sides", "id = home, away"),
        ("sides", "goals = hg, ag"),
        ("each", "id"),
        ("by", "sum(goals) - coalesce(fine, 0)"),
    ];
    let rules = rules(&options).join(Join::new("extra.csv", "id"));
    let fault = joined([&matches, "id,fine\nAjax,1\n"], &rules, &in_pieces()).unwrap_err();
    assert!(fault.contains("402") && fault.contains("is on both sides"), "{fault}");
}
