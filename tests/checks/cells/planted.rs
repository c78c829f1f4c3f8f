//! A clean sheet is never refused, and with a fault planted it never gives other standings.

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{Ran, pipe, run, seeded, tiebreak};

/// Ranks a column `m` of these cells, and holds the plain twin to the same outcome.
fn ranked(rules: &str, cells: &[String]) -> Ran {
    let rows = cells.iter().enumerate().map(|(row, cell)| format!("p{row};{cell}\n"));
    let sheet = format!("name;m\n{}", String::from_iter(rows));
    let args = format!("rank {rules} --select rank,name");
    let mut careful = tiebreak(shell_words::split(&args).unwrap());
    let ran = run(&args, &sheet);
    assert_eq!(ran, pipe(careful.env("TIEBREAK_KERNEL", "careful"), &sheet));
    ran
}

/// Ranks the clean cells, and then with one replaced by `fault`. Says whether that was refused.
fn is_refused_or_harmless(rules: &str, clean: &[String], at: usize, fault: String) -> bool {
    let expected = ranked(rules, clean);
    assert_eq!(expected.status, Some(0), "{expected:?}");
    let mut cells = clean.to_vec();
    cells[at] = fault;
    let ran = ranked(rules, &cells);
    assert!(ran.status == Some(1) || ran.stdout == expected.stdout, "{cells:?}: {ran:?}");
    ran.status == Some(1)
}

fn spelled<T: Copy>(values: &[T], spell: impl Fn(T) -> String) -> Vec<String> {
    values.iter().copied().map(spell).collect()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn noise_changes_no_rank(tenths in prop::collection::vec(595..605_u32, 2..9), at: Index, steps in -9..9_i64) {
        let clean = spelled(&tenths, |tenths| (f64::from(tenths) / 10.0).to_string());
        let at = at.index(clean.len());
        let noisy = f64::from_bits(clean[at].parse::<f64>().unwrap().to_bits().wrapping_add_signed(steps));
        prop_assert!(!is_refused_or_harmless("--by m --unranked 'm < 60'", &clean, at, noisy.to_string()));
    }

    #[test]
    fn removing_noise_swaps_no_rows(mut cells in prop::collection::vec("0\\.1(0{8,11}|9{8,11})[0-9]{1,6}", 2..12)) {
        // These sort as text as they do as numbers, and rows that tie stay in input order.
        cells.sort();
        let ran = ranked("--by 'm asc'", &cells);
        let names: Vec<&str> = ran.stdout.lines().skip(1).filter_map(|row| row.split(';').nth(1)).collect();
        prop_assert_eq!(names, Vec::from_iter((0..cells.len()).map(|row| format!("p{row}"))));
    }

    #[test]
    fn a_time_in_another_zone_changes_no_rank(minutes in prop::collection::vec(0..240_i64, 2..9), at: Index) {
        // The clocks of Paris go forward within these hours.
        let start: Timestamp = "2024-03-30T23:00Z".parse().unwrap();
        let written = |minutes: i64, zone: &str, format: &str| {
            let moment = start + jiff::SignedDuration::from_mins(minutes);
            moment.in_tz(zone).unwrap().strftime(format).to_string()
        };
        let clean = spelled(&minutes, |minutes| written(minutes, "Europe/Paris", "%F %R %Q"));
        let at = at.index(clean.len());
        let plant = |format| is_refused_or_harmless("--by 'm asc'", &clean, at, written(minutes[at], "Asia/Kolkata", format));
        prop_assert_eq!(["%F %R %Q", "%FT%R%:z", "%F %R", "%F %R %Z"].map(plant), [false, false, true, true]);
    }

    #[test]
    fn a_mark_on_another_scale_is_refused(marks in prop::collection::vec(10..100_u32, 2..9), at: Index) {
        let (at, plant) = (at.index(marks.len()), is_refused_or_harmless);
        let (mark, percentages) = (marks[at], spelled(&marks, |mark| format!("{mark}%")));
        prop_assert!(!plant("--by m", &percentages, at, mark.to_string()));
        let fraction = format!("0.{mark}");
        prop_assert!(plant("--by m", &percentages, at, fraction));
        let tenths = spelled(&marks, |mark| format!("{}.{} / 10", mark / 10, mark % 10));
        prop_assert!(plant("--by m", &tenths, at, percentages[at].clone()));
        let mut slipped = spelled(&marks, |mark| format!("{mark}.500"));
        slipped[at] = format!("{mark},5");
        prop_assert_eq!(ranked("--by m", &slipped).status, Some(1));
    }
}

#[test]
fn a_fault_is_found_far_from_the_cells_that_show_it() {
    for (usual, odd) in [("85%", "0.9"), ("0.9", "85%"), ("2024-01-01T10:00Z", "2024-01-01T09:00")]
    {
        let (rows, remark) = (2100, "x".repeat(500));
        let sheet = format!("m,text\n{}{odd},x\n", format!("{usual},{remark}\n").repeat(rows));
        let ran = run("rank --by 'm desc' --top 1 --threads 2", sheet);
        assert_eq!(ran.status, Some(1), "{odd}");
        assert!(ran.stderr.contains(&format!("line {}", rows + 2)), "{}", ran.stderr);
    }
}
