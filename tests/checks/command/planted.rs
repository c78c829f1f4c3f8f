//! A clean sheet is never refused. With a fault planted in it, it is refused at the fault's line, on the
//! fast path and the careful one, and whether or not the fault lies in the first block.

use proptest::prelude::*;

use crate::support::{Ran, pipe, seeded, tiebreak};

/// Enough runners for several blocks and threads.
const MANY: usize = 12_000;

fn rank(args: &str, sheet: &str) -> Ran {
    let [fast, careful] = [None, Some("careful")].map(|kernel| {
        let mut command = tiebreak(shell_words::split(args).unwrap());
        pipe(command.envs(kernel.map(|name| ("TIEBREAK_KERNEL", name))), sheet)
    });
    assert_eq!(fast, careful, "{args}");
    fast
}

fn clock(seconds: u32) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Each runner's times in two runs, from 30 minutes to 90.
#[derive(Clone, Debug)]
struct Race {
    times: Vec<[u32; 2]>,
    /// The runner in whose second run a fault is planted. It is never the first.
    victim: usize,
}

fn races() -> impl Strategy<Value = Race> {
    let size = prop_oneof![5 => 3..30_usize, 1 => Just(MANY)];
    (size, any::<u32>(), any::<prop::sample::Index>()).prop_map(|(runners, seed, victim)| {
        let time = |at: usize| 1800 + (seed ^ at as u32).wrapping_mul(2_654_435_761) % 3600;
        let times = (0..runners).map(|at| [time(2 * at), time(2 * at + 1)]).collect();
        Race { times, victim: 1 + victim.index(runners - 1) }
    })
}

impl Race {
    fn second_run(&self, runner: usize, fault: Option<&str>) -> String {
        fault.filter(|_| runner == self.victim).map_or(clock(self.times[runner][1]), Into::into)
    }

    /// A row for each runner, and the line of the fault.
    fn by_runner(&self, fault: Option<&str>) -> (String, usize) {
        let row = |(at, times): (usize, &[u32; 2])| {
            format!("r{at},{},{}\n", clock(times[0]), self.second_run(at, fault))
        };
        let rows: String = self.times.iter().enumerate().map(row).collect();
        (format!("name,first,time\n{rows}"), self.victim + 2)
    }

    /// A row for each run.
    fn by_run(&self, fault: Option<&str>) -> (String, usize) {
        let rows = |(at, times): (usize, &[u32; 2])| {
            format!("1,r{at},{}\n2,r{at},{}\n", clock(times[0]), self.second_run(at, fault))
        };
        let rows: String = self.times.iter().enumerate().map(rows).collect();
        (format!("stage,name,time\n{rows}"), 2 * self.victim + 3)
    }

    /// `rules` with `--each` get a row for each run.
    fn assert_refuses_only(&self, fault: &str, rules: &str, check: &str) {
        let sheet = if rules.contains("--each") { Self::by_run } else { Self::by_runner };
        let args = format!("rank {rules}");
        let clean = rank(&args, &sheet(self, None).0);
        assert_eq!((clean.status, &*clean.stderr), (Some(0), ""), "{args}");
        let (planted, line) = sheet(self, Some(fault));
        let Ran { status, stderr, .. } = rank(&args, &planted);
        let names_it = [':', ' '].iter().any(|end| stderr.contains(&format!("line {line}{end}")));
        let is_refused = status == Some(1) && stderr.contains(&format!("--allow {check}"));
        assert!(is_refused && names_it, "{args}, {fault:?} on line {line}: {stderr}");
    }
}

fn rules_for_times() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![
        "--by 'time asc'",
        "--by 'time asc' --top 3",
        "--by 'first + time asc'",
        "--by 'rank(time asc) asc'",
        "--each name --by 'min(time) asc' --top 2",
        "--each name --by 'sum(time) asc'",
        "--each name --by 'mean(time) asc' --unranked 'name == \"nobody\"'",
    ])
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_result(
        race in races(),
        rules in rules_for_times(),
        zero in prop::sample::select(vec!["0:00:00", "0:00", "0", "-1"]),
    ) {
        race.assert_refuses_only(zero, rules, "no-result");
    }

    #[test]
    fn scale(
        race in races(),
        rules in rules_for_times(),
        time in prop::sample::select(vec!["+0:22", "+12:05.1", "+3.2", "0:22", "41:10:00"]),
    ) {
        race.assert_refuses_only(time, rules, "scale");
    }

    #[test]
    fn absence_where_the_lowest_wins(
        race in races(),
        rules in prop::sample::select(vec![
            "--by 'sum(present(first, time)) asc'",
            "--by 'sum_lowest(2, present(first, time)) asc' --top 1",
            "--each name --by 'sum(present(time)) asc'",
        ]),
        mark in prop::sample::select(vec!["DNF", "dns", "", "-"]),
    ) {
        race.assert_refuses_only(mark, rules, "absence");
    }

    #[test]
    fn absence_at_the_cutoff(mut race in races(), top in 1..4, has_many_rows: bool) {
        // One run as long as anybody's two is still no other scale.
        race.times[race.victim][0] = 3 * 3600;
        let (rules, sheet) = match has_many_rows {
            true => ("--each name --by 'sum(time) desc'", race.by_run(Some("")).0),
            false => ("--by 'first + time desc'", race.by_runner(Some("")).0),
        };
        let args = format!("rank {rules} --top {top}");
        let refused = rank(&args, &sheet);
        prop_assert!(refused.status == Some(1) && refused.stderr.contains("--allow absence"));
        let as_zero = rank(&format!("{args} --value =0"), &sheet);
        let victim = format!("\n1,r{}", race.victim);
        prop_assert!(as_zero.stdout.contains(&victim), "{as_zero:?}");
    }
}
