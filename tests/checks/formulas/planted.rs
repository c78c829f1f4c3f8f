//! A clean sheet is never refused, and the same sheet with one cell spoilt always is, at that cell.

use proptest::prelude::*;

use crate::support::{run, seeded};

/// `cells` follow each row's name, and `spoilt` takes the place of one row's.
fn assert_found(
    args: &str,
    header: &str,
    mut cells: Vec<String>,
    at: usize,
    spoilt: String,
    check: &str,
) {
    let sheet = |cells: &[String]| {
        let rows = cells.iter().enumerate().map(|(row, cells)| format!("p{row},{cells}\n"));
        format!("name,{header}\n{}", rows.collect::<String>())
    };
    let clean = run(args, sheet(&cells));
    assert_eq!(clean.status, Some(0), "{clean:?}");
    cells[at] = spoilt;
    let ran = run(args, sheet(&cells));
    let names_both = [format!("line {}:", at + 2), format!("--allow {check}")]
        .iter()
        .all(|words| ran.stderr.contains(words));
    assert!(ran.status == Some(1) && names_both, "{ran:?}");
}

fn clock(minutes: u32) -> String {
    format!("{}:{:02}:00", minutes / 60 % 24, minutes % 60)
}

/// Numbers for some rows, and one of those rows.
fn rows() -> impl Strategy<Value = (Vec<u32>, usize)> {
    prop::collection::vec(60..100u32, 3..30)
        .prop_flat_map(|rows| (Just(rows.clone()), 0..rows.len()))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_finish_after_midnight((rows, at) in rows(), key in prop::sample::select(vec![
        "--by 'finish - start asc'", "--let 't = finish - start' --by '\"1:00:00\" / t'",
        "--each name --by 'sum(1.1 * (finish - start)) asc'",
    ])) {
        let times = |start: u32, taken: u32| format!("{},{}", clock(start), clock(start + taken));
        let cells = rows.iter().map(|&taken| times(1200, taken)).collect();
        assert_found(&format!("rank {key}"), "start,finish", cells, at, times(1400, rows[at]), "negative-time");
    }

    #[test]
    fn a_penalty_in_percent((rows, at) in rows()) {
        let cells = rows.iter().map(|mark| format!("{mark},0.{}", mark % 3)).collect();
        assert_found("rank --by 'mark * (1 - penalty)'", "mark,penalty", cells, at, "70,10%".into(), "unit");
    }

    #[test]
    fn bare_minutes((rows, at) in rows()) {
        let cells = rows.iter().map(|&taken| format!("{},{}:00", clock(taken), taken % 3)).collect();
        assert_found("rank --by 'time + late_min asc'", "time,late_min", cells, at, "1:10:00,2".into(), "unit");
    }

    #[test]
    fn a_score_that_became_a_date((rows, at) in rows()) {
        let cells = rows.iter().map(|goals| format!("{}-{}", goals % 7, goals % 4)).collect();
        assert_found("rank --by 'number(score, 1)'", "score", cells, at, "2024-01-02".into(), "unit");
    }
}
