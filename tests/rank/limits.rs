//! What is just within each limit is taken, and what is just past it is refused.

use crate::support::run;

fn assert_limit(within: (String, String), past: (String, String), status: i32, words: &str) {
    let taken = run(&format!("rank {}", within.0), within.1);
    assert_eq!(taken.status, Some(0), "{}", taken.stderr);
    let refused = run(&format!("rank {}", past.0), past.1);
    assert_eq!((refused.status, refused.stdout.len()), (Some(status), 0), "{}", refused.stderr);
    assert!(refused.stderr.contains(words) && refused.stderr.len() < 1000, "{}", refused.stderr);
}

#[test]
fn a_cell_of_one_mebibyte() {
    for quote in ["", "\""] {
        let case = |length| {
            ("--by s".into(), format!("n,s\na,1\n{quote}{}{quote},2\n", "x".repeat(length)))
        };
        assert_limit(case(1 << 20), case((1 << 20) + 1), 1, "line 3: the cell");
    }
}

#[test]
fn columns_up_to_16384() {
    let case = |columns: usize| {
        let names: Vec<String> = (1..=columns).map(|at| format!("c{at}")).collect();
        let sheet = format!("{}\n{}\n", names.join(","), vec!["1"; columns].join(","));
        (format!("--by 'sum(c1..c{columns})'"), sheet)
    };
    assert_limit(case(16_384), case(16_385), 1, "16,384 columns");
}

#[test]
fn formulas_nested_200_deep() {
    for (open, close) in
        [("(", ")"), ("abs(1 + 2 * ", ")"), ("if(s > 0 and s < 2, ", ", 0)"), ("-", "")]
    {
        let case = |depth| {
            (format!("--by '{}s{}'", open.repeat(depth), close.repeat(depth)), "s\n1\nNA\n".into())
        };
        assert_limit(case(200), case(201), 2, "200 deep");
    }
}

#[test]
fn a_long_sum_is_not_deep() {
    let ran = run(
        &format!("rank --let 't = {}' --by t --select t", vec!["s"; 20_000].join("+")),
        "s\n0.5\n",
    );
    assert_eq!(ran.stdout, "t\n10000\n");
}

#[test]
fn fractions_of_4096_bits() {
    // 10^1233 has 4,096 bits.
    let case = |power| ("--by 'a * b'".into(), format!("a,b\n1e1000,1e{power}\n"));
    assert_limit(
        case(233),
        case(234),
        1,
        "line 2: too many digits to keep exact (over 4,096 bits) in a * b",
    );
    let cell = |text: String| ("--by s".into(), format!("s\n{text}\n"));
    assert_limit(cell("9".repeat(1233)), cell("9".repeat(500_000)), 1, "4,096 bits");
    assert_limit(cell("1e-1233".into()), cell("1e999999999".into()), 1, "4,096 bits");
}

/// Windows gives the main thread that much.
#[cfg(unix)]
#[test]
fn the_deepest_formula_needs_no_more_than_a_stack_of_one_mebibyte() {
    let deep = |inner: &str| format!("{}{inner}{}", "abs(0 + 1 * ".repeat(66), ")".repeat(66));
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        "ulimit -s 1024 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_tiebreak"),
        "rank",
    ]);
    command.args(["--let", &format!("t0 = {}s{}", "abs(0 + 1 * ".repeat(200), ")".repeat(200))]);
    command.args([
        "--let",
        &format!("t1 = {}", deep("t0")),
        "--let",
        &format!("t2 = {}", deep("t1")),
    ]);
    command.args(["--by", "t2", "--select", "t2", "--threads", "2"]);
    // Enough rows for a second thread, with some that are worked out one at a time.
    let rows = ("2\n".repeat(5000) + "NA\n").repeat(40);
    let ran = crate::support::pipe(&mut command, format!("s\n{rows}3\n"));
    assert_eq!((ran.status, &ran.stdout[..7]), (Some(0), "t2\n3\n2\n"), "{}", ran.stderr);
}

#[test]
fn short_rows_that_lack_100_million_cells() {
    let names: Vec<String> = (1..=16_384).map(|at| format!("c{at}")).collect();
    let case = |rows: usize| {
        (
            "--by c2 --select c1 --top 1".into(),
            format!("{}\n{}", names.join(","), "a,1\n".repeat(rows)),
        )
    };
    assert_limit(case(300), case(500_000), 1, "lack over 100 million cells");
}

#[test]
fn a_repeated_head_to_head_of_50_rounds_and_10_million_rows() {
    let case = |teams: usize| {
        let rules = "--sides 'team = h, a' --sides 'g = hg, ag' --each team \
            --by 'head_to_head_repeated(sum(g - opponent.g))'";
        let matches = (1..teams).map(|team| format!("T{},T{team},1,0\n", team - 1));
        (rules.into(), format!("h,a,hg,ag\n{}", String::from_iter(matches)))
    };
    assert_limit(case(400), case(20_000), 1, "still splitting ties");
}
