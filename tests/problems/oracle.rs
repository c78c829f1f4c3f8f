//! Each problem against a short solution that sorts everything.

use std::cmp::Reverse;

use proptest::prelude::*;
use tiebreak::{Kernel, Options, Problem, fame, trampoline, virtue};

use crate::support::seeded;

fn lines<T>(head: impl ToString, rows: &[T], line: impl Fn(&T) -> String) -> String {
    let lines = std::iter::once(head.to_string()).chain(rows.iter().map(line));
    lines.map(|line| line + "\n").collect()
}

fn report(problem: Problem, input: &str, options: &Options) -> String {
    let mut report = Vec::new();
    let answer = problem.solve(input, options).unwrap();
    answer.write_to(&mut report).unwrap();
    String::from_utf8(report).unwrap()
}

fn assert_fame(mut rows: Vec<(String, u8)>, good: u8, ranks: usize, options: &Options) {
    let header = format!("{} {good} {ranks}", rows.len());
    let input = lines(header, &rows, |(account, score)| format!("{account} {score}"));
    let voucher = |score| {
        if score >= good { 50 } else { 20 * u64::from(score >= 60) }
    };
    let total: u64 = rows.iter().map(|row| voucher(row.1)).sum();
    rows.sort_by_key(|(account, score)| (Reverse(*score), account.clone()));
    let rank = |score: u8| 1 + rows.partition_point(|row| row.1 > score);
    let hall = rows.iter().map(|(account, score)| (rank(*score) as u64, account.clone(), *score));
    let hall: Vec<_> = hall.filter(|row| row.0 <= ranks as u64).collect();

    let expected =
        lines(total, &hall, |(rank, account, score)| format!("{rank} {account} {score}"));
    assert!(report(Problem::Fame, &input, options) == expected);
    let standings = fame::solve(&input, options).unwrap();
    let found =
        standings.hall().map(|row| (row.rank, String::from_utf8(row.account).unwrap(), row.score));
    assert!(found.eq(hall) && standings.vouchers() == total);
}

fn assert_virtue(mut rows: Vec<(u32, u8, u8)>, low: u8, high: u8, options: &Options) {
    let line = |(id, virtue, talent): &(u32, u8, u8)| format!("{id:08} {virtue} {talent}");
    let input = lines(format!("{} {low} {high}", rows.len()), &rows, line);
    let class = |v, t| {
        1 + [v >= high && t >= high, v >= high, v >= t, true].iter().position(|&fits| fits).unwrap()
            as u8
    };
    rows.retain(|&(_, v, t)| v >= low && t >= low);
    rows.sort_by_key(|&(id, v, t)| (class(v, t), Reverse(v + t), Reverse(v), id));

    assert!(report(Problem::Virtue, &input, options) == lines(rows.len(), &rows, line));
    let standings = virtue::solve(&input, options).unwrap();
    let found = standings.admitted().map(|row| (row.id, row.virtue, row.talent, row.class));
    assert!(found.eq(rows.iter().map(|&(id, v, t)| (id, v, t, class(v, t)))));
    assert_eq!(standings.count(), rows.len() as u64);
}

fn assert_trampoline(rows: &[(String, u8, [u8; 6])], options: &Options) {
    let line = |(code, problems, marks): &(String, u8, [u8; 6])| {
        format!("{code} {problems} {}", marks.map(|mark| mark.to_string()).join(" "))
    };
    let input = lines(rows.len(), rows, line);
    let score = |(code, problems, mut marks): (String, u8, [u8; 6])| {
        marks.sort_unstable();
        (code, 10 * problems + marks[1..5].iter().sum::<u8>())
    };
    let mut teams: Vec<_> = rows.iter().cloned().map(score).collect();
    teams.sort_by_key(|team| Reverse(team.1));
    let third = teams.get(2).map_or(0, |team| team.1);
    teams.retain(|team| team.1 >= third);

    let expected: String = teams.iter().map(|(code, score)| format!("{code} {score}\n")).collect();
    assert!(report(Problem::Trampoline, &input, options) == expected);
    let standings = trampoline::solve(&input, options).unwrap();
    let found = standings.medallists().map(|team| (team.code, team.score));
    assert!(found.eq(teams.iter().map(|(code, score)| (code.as_bytes(), *score))));
}

fn any_kernel() -> impl Strategy<Value = Options> {
    let kernels: Vec<Kernel> = Kernel::available().collect();
    prop::sample::select(kernels).prop_map(|kernel| Options::default().kernel(kernel))
}

fn score() -> impl Strategy<Value = u8> {
    prop_oneof![0..=100u8, 58..62u8, 99..=100u8]
}

fn mark() -> impl Strategy<Value = u8> {
    prop_oneof![0..=10u8, 9..=10u8]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn fame_agrees(
        rows in prop::collection::vec(("[aB9]{1,3}|a{13,15}[ab]{0,3}", score()), 0..300),
        odd in prop::collection::vec(("[aé\u{0}]{1,18}", score()), 0..8),
        good in score(),
        ranks in prop_oneof![0..8usize, 0..400usize],
        options in any_kernel(),
    ) {
        let rows = if ranks % 2 == 0 { rows } else { [odd, rows].concat() };
        assert_fame(rows, good, ranks, &options);
    }

    #[test]
    fn virtue_agrees(
        rows in prop::collection::vec((prop_oneof![0..20u32, 0..100_000_000u32], score(), score()), 0..600),
        (low, high) in (score(), score()),
        options in any_kernel(),
    ) {
        assert_virtue(rows, low, high, &options);
    }

    #[test]
    fn trampoline_agrees(
        rows in prop::collection::vec(("[A-Z]{5}", 0..=6u8, prop::array::uniform6(mark())), 0..500),
        odd in prop::option::of("[a-zé]{1,12}"),
        options in any_kernel(),
    ) {
        let mut rows = rows;
        if let (Some(code), Some(row)) = (odd, rows.first().cloned()) {
            rows.insert(rows.len() / 2, (code, 6, row.2));
        }
        assert_trampoline(&rows, &options);
    }
}

/// Spreads `0..count` over eight digits, with no two alike.
fn scattered(count: u64) -> impl Iterator<Item = u32> {
    (0..count).map(|row| (row * 61_803_399 % 100_000_000) as u32)
}

#[test]
fn huge_ties_are_cut_up_and_sorted_on_several_threads() {
    let options = Options::default().threads(3.try_into().unwrap());
    let account =
        |id: u32| format!("{}{id:08}", ["student", "a-longer-name."][id as usize % 50 / 49]);
    let rows = scattered(240_000).map(|id| (account(id), 100 - (id % 3 / 2) as u8));
    assert_fame(rows.collect(), 80, 1, &options);
    let rows = scattered(300_000)
        .map(|id| if id % 3 == 0 { (7, 80, 80) } else { (id, 80, 79 + (id % 2) as u8) });
    assert_virtue(rows.collect(), 60, 80, &options);
}

#[test]
fn any_number_of_tied_teams_can_be_overtaken_by_the_last_three() {
    let team = |row: u32, problems| (format!("{row:05}"), problems, [5; 6]);
    let tied: Vec<_> = (0..99_997).map(|row| team(row, 3)).collect();
    for overtaking in [2, 3] {
        let rows = [tied.clone(), (0..overtaking).map(|row| team(row, 4)).collect()].concat();
        assert_trampoline(&rows, &Options::default());
    }
}

/// The input lies between pages that cannot be read, so a load past either end would crash.
#[cfg(unix)]
#[test]
#[allow(unsafe_code)]
fn no_kernel_reads_outside_its_input() {
    const GUARD: usize = 64 << 10;
    let mut pages = memmap2::MmapMut::map_anon(3 * GUARD).unwrap();
    for guard in [0, 2 * GUARD] {
        // SAFETY: the pages are part of our own map, and are not touched again.
        let protected =
            unsafe { libc::mprotect(pages.as_mut_ptr().add(guard).cast(), GUARD, libc::PROT_NONE) };
        assert_eq!(protected, 0);
    }
    let open = &mut pages[GUARD..2 * GUARD];
    for &problem in Problem::ALL {
        for rows in 3..40 {
            let recipe = tiebreak_data_gen::Recipe::new(problem.name().parse().unwrap(), rows);
            let input = String::from_utf8(recipe.unwrap().to_vec()).unwrap();
            let expected = report(problem, &input, &Options::default());
            for text in [&input, input.trim_end()] {
                for (start, kernel) in Kernel::available()
                    .flat_map(|kernel| [(0, kernel), (GUARD - text.len(), kernel)])
                {
                    let placed = &mut open[start..start + text.len()];
                    placed.copy_from_slice(text.as_bytes());
                    let options = Options::default().kernel(kernel);
                    assert_eq!(
                        report(problem, str::from_utf8(placed).unwrap(), &options),
                        expected
                    );
                }
            }
        }
    }
}
