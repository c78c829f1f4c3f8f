//! Fractions of thousands of digits are answered, and are still exact.

use crate::support::run;

/// Rows of `name,got,most`, with denominators that have little in common.
fn ratios(name: &str) -> Vec<String> {
    (0..1000u64)
        .map(|at| format!("{name},{},{}\n", 1 + at * 7919 % 100_000, 1_000_003 + 2 * at))
        .collect()
}

#[test]
fn means_of_a_thousand_ratios_tie_only_if_they_are_equal() {
    let (forwards, mut backwards, mut ahead) = (ratios("a"), ratios("b"), ratios("c"));
    backwards.reverse();
    ahead[0] = "c,1.000000000000000000000000000000000000012345,1000003\n".into();
    let sheet = format!("name,got,most\n{}", [forwards, backwards, ahead].concat().concat());
    let ran =
        run("rank --each name --let 'm = 100 * mean(got / most)' --by m --allow noise", sheet);
    let mean: f64 = (0..1000)
        .map(|at| f64::from(1 + at * 7919 % 100_000) / f64::from(1_000_003 + 2 * at))
        .sum();
    let mean = format!("{:.6}", mean / 10.0);
    assert_eq!(ran.stdout, format!("rank,name,m\n1,c,{mean}\n2,a,{mean}\n2,b,{mean}\n"), "{ran:?}");
}

#[test]
fn long_terms_that_cancel_leave_a_short_number() {
    let rest = (0..1000u64).map(|at| {
        format!("a,{},{}\n", 1_000_002 + 2 * at - at * 7919 % 100_000, 1_000_003 + 2 * at)
    });
    let sheet = format!("name,got,most\n{}{}", ratios("a").concat(), rest.collect::<String>());
    let ran = run(
        "rank --each name --let 'm = mean(got / most)' --let 's = round(stdev(got / most), 1)' --by m",
        sheet,
    );
    assert_eq!(ran.stdout, "rank,name,m,s\n1,a,0.5,0.5\n", "{ran:?}");
}

#[test]
fn a_year_of_daily_returns() {
    let change = |day: i32| f64::from(day * 7919 % 20_011 - 10_000) / 1_000_003.0;
    let rows: String = (0..365).map(|day| format!("a,{}\n", change(day))).collect();
    let ran = run(
        "rank --each fund --let 'r = product(1 + change) - 1' --by r",
        format!("fund,change\n{rows}"),
    );
    let product: f64 = (0..365).map(|day| 1.0 + change(day)).product();
    assert_eq!(ran.stdout, format!("rank,fund,r\n1,a,{:.6}\n", product - 1.0), "{ran:?}");
}

#[test]
fn a_fraction_that_is_too_long_to_work_out_is_still_answered() {
    let sheet = format!("name,got,most\n{}", ratios("a").concat());
    let squarings: String =
        (0..12).map(|at| format!(" --let 'x{} = x{at} * x{at}'", at + 1)).collect();
    let args = format!(
        "rank --each name --let 'x0 = 1 + mean(got / most) / 1000'{squarings} --by x12 --select x12"
    );
    let sum: f64 = (0..1000)
        .map(|at| f64::from(1 + at * 7919 % 100_000) / f64::from(1_000_003 + 2 * at))
        .sum();
    assert_eq!(run(&args, sheet).stdout, format!("x12\n{:.6}\n", (1.0 + sum / 1e6).powi(4096)));
}
