//! The fast paths for long numbers, texts and pages against the careful kernel. These need to shrink
//! the blocks and to count who took each row, which the public interface does not offer.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Rules, Standings, rank};
use crate::Options;

pub(super) fn rules(options: &[(&str, &str)]) -> Rules {
    options
        .iter()
        .fold(Rules::allowing_all(), |rules, (name, value)| rules.option(name, value).unwrap())
}

/// Blocks of a few rows, on three threads.
pub(super) fn in_pieces() -> Options {
    let mut options = Options::default().threads(3.try_into().unwrap());
    options.block_bytes = 256;
    options
}

pub(super) fn careful() -> Options {
    Options::default().kernel("careful".parse().unwrap())
}

pub(super) fn outcome(
    sheet: &str,
    rules: &Rules,
    options: &Options,
) -> Result<(String, Vec<String>), String> {
    let (standings, mut out) =
        (rank(sheet, rules, options).map_err(|it| it.to_string())?, Vec::new());
    standings.write_to(&mut out).unwrap();
    let notes = standings.notes().iter().map(ToString::to_string);
    Ok((
        String::from_utf8(out).unwrap(),
        notes.chain(standings.totals().iter().map(ToString::to_string)).collect(),
    ))
}

/// The fast paths give what the careful kernel does, and that is a ranking, unless it is `excused`.
pub(super) fn assert_twins(
    sheet: &str,
    rules: &Rules,
    excused: &[&str],
) -> Result<(), TestCaseError> {
    let found = outcome(sheet, rules, &in_pieces());
    let is_excused = |error: &String| excused.iter().any(|words| error.contains(words));
    prop_assert!(found.as_ref().err().is_none_or(is_excused), "{:?}", found);
    prop_assert_eq!(&found, &outcome(sheet, rules, &careful()));
    // A case that both refuse does not count.
    found.map(drop).map_err(TestCaseError::reject)
}

fn column(standings: &Standings, at: usize) -> Vec<String> {
    standings.rows().map(|row| row.cells()[at].text().into()).collect()
}

const NUMBERS: [&str; 6] = [
    "[1-9][0-9]?\\.[0-9]{13,16}",
    "-?[1-9]\\.[0-9]{15}e-[0-9]{1,3}",
    "[1-9][0-9]{0,3}",
    "-?[1-9]\\.[0-9]{3}|-?[1-9]|-0\\.0[1-9]",
    "0\\.3|0\\.30{38}[12]|0\\.29{38}|3e-1|0\\.30000000000000004",
    "[1-9]\\.[0-9]{17}|[1-9]{1,24}|NA||[1-3]",
];

const FORMULAS: [&str; 14] = [
    "a",
    "0.5*a + 0.3*b - 0.2*c",
    "a/b + b/c + c/a + n/b",
    "sum(a/b, b/c)",
    "mean(present(a, b, c))",
    "sum_highest(n, a..c)",
    "trimmed_mean(n - 1, 0, a, b/3, c)",
    "round(a*b, 2) - floor(c/7, 20)",
    "if(a > b, -a, abs(c))",
    "coalesce(a, b) * count_present(a, b, c)",
    "product(a, b) + stdev(a, b, c)",
    "a - mean(a per n)",
    "(a - max(a per n)) / (1 + stdev(b per n))",
    "a * 1e-30 + sqrt(abs(b))",
];

const ON_SHORT_MARKS: [&str; 8] = [
    "trimmed_mean(1, 0, a..c)",
    "median(present(a..c))",
    "sum_highest(2, present(a..c), n)",
    "sum_lowest(2, a, present(b, c)) / 7",
    "max(present(a, b)) - min(b, c)",
    "trimmed_sum(1, 1, present(a..c), n, 2)",
    "round(50 + 10 * (a - mean(a per n)) / (1 + stdev(b overall)), 1)",
    "floor(-a * stdev(b per n), 2) + ceil(c / (1 + stdevp(c overall)))",
];

fn sheet(name: &'static str, number: &'static str) -> impl Strategy<Value = String> {
    let rows = prop::collection::vec([name, number, number, number, "[1-3]"], 1..60);
    rows.prop_map(|rows| {
        rows.iter().fold("id,a,b,c,n\n".into(), |sheet: String, row| sheet + &row.join(",") + "\n")
    })
}

proptest! {
    #![proptest_config(crate::seeded(250))]

    #[test]
    fn long_numbers_give_what_the_row_evaluator_gives(
        sheet in select(&NUMBERS[..]).prop_flat_map(|number| sheet("P[0-9]{2}", number)),
        formula in select(&FORMULAS[..]),
        more in select(&[("then", "b"), ("top", "5"), ("total", "t"), ("where", "a != b"), ("per", "n")][..]),
        by in select(&["t", "t asc", "n, t"][..]),
    ) {
        let rules = rules(&[("by", by), more]).derive("t", formula);
        assert_twins(&sheet, &rules, &["too many digits", "division by zero"])?;
    }

    #[test]
    fn sides_and_byes_with_long_numbers_give_what_the_row_evaluator_gives(
        sheet in select(&NUMBERS[..]).prop_flat_map(|number| sheet("P[0-2]|", number)),
        formula in select(&["sum(if(s > 0, max(opponent.s, 0), 0))", "mean(present(s - opponent.s))", "count_if(s > opponent.s)", "stdev(s)"][..]),
    ) {
        let rules = rules(&[("sides", "p = n, id"), ("sides", "s = a, b"), ("each", "p"), ("by", "t")]).derive("t", formula);
        assert_twins(&sheet, &rules, &["too many digits"])?;
    }

    #[test]
    fn long_numbers_with_commas_and_percent_signs_are_read_as_the_first(
        sheet in select(&["-?[1-9]\\.[0-9]{16}%?", "-?[1-9]\\.[0-9]{3}%?|[1-9]\\.5"][..]).prop_flat_map(|number| sheet("P", number)),
    ) {
        for sheet in [sheet.replace(',', ";").replace('.', ","), sheet] {
            let rules = rules(&[("by", "t")]).derive("t", "a + b");
            assert_twins(&sheet, &rules, &[])?;
        }
    }

    #[test]
    fn short_marks_with_gaps_give_what_the_row_evaluator_gives(
        sheet in select(&["[0-9]{1,2}|", "[0-9]\\.[0-9]||DNS", "|||[1-3]", "-?[0-9]\\.[0-9]{1,2}|[0-9]|"][..]).prop_flat_map(|number| sheet("P[0-9]|[a-c]\"\"", number)),
        formula in select(&ON_SHORT_MARKS[..]),
        more in select(&[("value", "a..c:=0"), ("to", "jsonl"), ("to", "json"), ("select", "t, u, id"), ("per", "n")][..]),
    ) {
        let grade = r#"if(t > 9, "A", t > 3, "B, or so", "C")"#;
        assert_twins(&sheet, &rules(&[("by", "t"), more]).derive("t", formula).derive("u", grade), &["division by zero"])?;
    }

    #[test]
    fn keys_are_in_the_order_of_their_exact_values(
        sheet in select(&NUMBERS[..5]).prop_flat_map(|number| sheet("P", number)),
        formula in select(&["a", "a / b", "a * 7e20 / 7", "a / 3 + a / 6"][..]),
    ) {
        let standings = rank(&sheet, &rules(&[("by", "t asc"), ("select", "t")]).derive("t", formula), &in_pieces()).unwrap();
        let rows: Vec<_> = standings.rows().map(|it| (it.cells()[0].scalar.clone().unwrap().amount, it.rank().unwrap().to_i64())).collect();
        for (value, rank) in &rows {
            prop_assert_eq!(*rank, Some(1 + rows.iter().filter(|it| it.0 < *value).count() as i64));
        }
    }

    #[test]
    fn texts_are_in_the_order_of_their_bytes(
        sheet in select(&["P0[0-2]{0,9}", "x{40}[ab]{0,40}", "[xé中][a-zA-Zé\u{1}-\u{3}]{0,14}", "x[ab]{0,2}"][..]).prop_flat_map(|name| sheet(name, "1")),
        is_descending: bool,
    ) {
        let rules = rules(&[("by", "a"), ("then", if is_descending { "id desc" } else { "id" })]);
        let listed = column(&rank(&sheet, &rules, &in_pieces()).unwrap(), 1);
        let mut wanted: Vec<&str> = sheet.lines().skip(1).flat_map(|it| it.split(',').next()).collect();
        wanted.sort_by(|a, b| if is_descending { b.cmp(a) } else { a.cmp(b) });
        prop_assert_eq!(listed, wanted);
    }

    #[test]
    fn cells_at_a_glance_are_written_as_those_that_are_read(
        sheet in select(&["P[0-9]{2}", "0[0-9]{2}|[1-9]{16}", "[A-Za-z][a-z _*<.&']{0,9}|é|李 [明ë\u{85}\u{a0}\u{301}]{1,3}|www\\.a", "yes|No|NA|[1-9]|May 5 2020|Ab |"][..])
            .prop_flat_map(|name| sheet(name, "-?[1-9][0-9]?(\\.[0-9]{1,4})?|")),
        format in select(&["markdown", "html", "json", "csv"][..]),
        more in select(&[("per", "n"), ("then", "id"), ("select", "n, id, t, a"), ("ties", "average")][..]),
    ) {
        let rules = rules(&[("by", "t, b"), ("to", format), more]).derive("t", "round(a / 20) / 8");
        assert_twins(&sheet, &rules, &[])?;
    }
}

#[test]
fn the_40th_digit_decides_and_the_way_to_a_value_does_not() {
    let (zeros, nines) = ("0".repeat(38), "9".repeat(39));
    let sheet = format!(
        "id,a,b\nunder,0.2{nines},1\ntenths,3,10\nover,0.3{zeros}1,1\nlong,0.3703703670370370367,1.234567890123456789\ntiny,3e-300,1e-299\n"
    );
    for options in [Options::default(), careful()] {
        let standings = rank(&sheet, &rules(&[("by", "a / b")]), &options).unwrap();
        assert_eq!(column(&standings, 0), ["1", "2", "2", "2", "5"]);
        assert_eq!(column(&standings, 1), ["over", "tenths", "long", "tiny", "under"]);
    }
}

#[test]
fn a_text_that_is_missing_is_neither_equal_nor_unequal() {
    let sheet = "id,result\nAda,2 ZFP\nBo,DNF\nCy,3\nDi,\n";
    let same = r#"lower(result) == concat(number(result, 1), " zfp")"#;
    let rules =
        rules(&[("by", "t"), ("select", "id, t")]).derive("t", &format!("if({same}, 1, 0)"));
    for options in [Options::default(), careful()] {
        assert_eq!(outcome(sheet, &rules, &options).unwrap().0, "id,t\nAda,1\nCy,0\nBo,\nDi,\n");
    }
}

#[test]
fn ordinary_sheets_leave_no_row_to_the_row_evaluator() {
    let cells: [fn(f64) -> String; 4] = [
        |it| format!("{}", 100.0 * it),
        |it| format!("{:e}", it.powi(30)),
        |it| format!("{:.0}", 1.0 + 9999.0 * it),
        |it| format!("{:.2}", it - 2.0),
    ];
    for (cell, formula) in cells.into_iter().flat_map(|cell| FORMULAS.map(|it| (cell, it))) {
        let mark = |at: usize| cell((at as f64 * 0.618_033_988_749_895).fract());
        let row = |at: usize| {
            format!(
                "P{at},{},{},{},{}\n",
                mark(3 * at),
                mark(3 * at + 1),
                mark(3 * at + 2),
                at % 3 + 1
            )
        };
        let sheet = "id,a,b,c,n\n".to_owned() + &(1..60).map(row).collect::<String>();
        let standings = rank(
            &sheet,
            &rules(&[("by", "t"), ("then", "id")]).derive("t", formula),
            &Options::default(),
        );
        standings.unwrap();
        assert_eq!(crate::formula::DECLINED_ROWS.take(), 0, "{formula} of {}", mark(1));
    }
}

#[test]
fn a_bye_has_no_score_however_long_its_cell() {
    let options = [("sides", "p = h, v"), ("sides", "s = a, b"), ("each", "p"), ("by", "t")];
    let rules = rules(&options).derive("t", "sum(if(s > 0, max(opponent.s, 0), 0))");
    let standings = rank("h,v,a,b\nAda,Bo,1,2\nCy,,3,1e30\n", &rules, &Options::default()).unwrap();
    assert_eq!(column(&standings, 2), ["2", "1", "0"]);
}

#[test]
fn competitors_found_in_one_pass_are_those_of_the_whole_table() {
    let sheet = |odd: &str| {
        let row = |at: usize| match at {
            10 => "p1,5,\"two\nlines\"\n".into(),
            700 => format!("p4,{odd},\n"),
            _ => format!("p{},{}.{},\n", at * at % 101, at % 31, at % 7),
        };
        String::from("id,points,note\n") + &(0..900).map(row).collect::<String>()
    };
    let formulas = [
        "sum(points)",
        "sum_highest(3, points) - max(points)",
        "sum(points) / mean(sum(points) overall)",
    ];
    for (formula, odd) in
        formulas.iter().flat_map(|it| ["", "1e30", "2026-01-31"].map(|odd| (it, odd)))
    {
        let rules =
            rules(&[("each", "id"), ("where", "id != \"p9\""), ("by", "t")]).derive("t", formula);
        let expected = outcome(&sheet(odd), &rules, &careful());
        assert_eq!(
            expected.as_ref().is_err_and(|it| it.contains("line 703")),
            odd.contains('-'),
            "{expected:?}"
        );
        assert_eq!(outcome(&sheet(odd), &rules, &in_pieces()), expected);
    }
}
