//! Text, durations and dates, in a sheet and in typed columns, against plain integers and strings.
//! A time here is a number of hundredths of a second, and a date is one from the start of 1970.

use std::cmp::Ordering;
use std::time::Duration;

use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use super::in_order;
use crate::rank::{ColumnData, Rules, Standings, Table, rank};
use crate::{Kernel, Options};

const DAY: i64 = 8_640_000;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Clone, Debug)]
struct Runner {
    name: String,
    time: Option<i64>,
    lap: Option<i64>,
    start: Option<i64>,
    finish: Option<i64>,
    /// Picks the way in which its cells are written.
    spelling: usize,
}

/// A formula, whether it gives a date, and its value.
type Key = (&'static str, bool, fn(&Runner) -> Option<i64>);

const KEYS: &[Key] = &[
    ("time + lap", false, |it| Some(it.time? + it.lap?)),
    ("lap - time", false, |it| Some(it.lap? - it.time?)),
    ("3 * time + 2", false, |it| Some(3 * it.time? + 200)),
    ("max(time, lap)", false, |it| it.time.max(it.lap)),
    ("abs(time - \"1:00\")", false, |it| Some((it.time? - 6000).abs())),
    ("floor(time)", false, |it| Some(it.time? / 100 * 100)),
    ("finish - start", false, |it| Some(it.finish? - it.start?)),
    ("if(contains(name, \"b\"), time, lap) + 0", false, |it| {
        if it.name.contains('b') { it.time } else { it.lap }
    }),
    ("start + time", true, |it| Some(it.start? + it.time?)),
    ("min(start, finish)", true, |it| it.start.into_iter().chain(it.finish).min()),
    ("coalesce(finish, start) - lap", true, |it| Some(it.finish.or(it.start)? - it.lap?)),
];

type Condition = (&'static str, fn(&Runner) -> bool);

const CONDITIONS: &[Condition] = &[
    ("true", |_| true),
    ("name != \"b\"", |it| it.name.trim() != "b"),
    ("not starts_with(lower(name), \"é\")", |it| !it.name.trim().starts_with(['é', 'É'])),
    ("time <= \"1:00.5\"", |it| it.time.is_some_and(|time| time <= 6050)),
    ("start < \"1972-03-01\"", |it| it.start.is_some_and(|start| start < 790 * DAY)),
    ("finish >= start or missing(lap)", |it| {
        it.lap.is_none() || it.finish.zip(it.start).is_some_and(|(a, b)| a >= b)
    }),
];

/// Nothing for whole seconds, and else as few places as it takes.
fn fraction(time: i64) -> String {
    format!(".{:02}", time % 100).trim_end_matches('0').trim_end_matches('.').into()
}

fn duration(time: i64, spelling: usize) -> String {
    let (sign, seconds, fraction) =
        (if time < 0 { "-" } else { "" }, time.abs() / 100, fraction(time.abs()));
    match spelling % 3 {
        0 if seconds < 3600 => format!("{sign}{}:{:02}{fraction}", seconds / 60, seconds % 60),
        1 => format!("{:02}:{:02}.{:02}", seconds / 60, seconds % 60, time % 100),
        _ => format!(
            "{sign}{}:{:02}:{:02}{fraction}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ),
    }
}

fn date(moment: i64, spelling: usize) -> String {
    let (mut year, mut month, mut day) = (1970, 1, moment / DAY + 1);
    loop {
        let length =
            [31, 28 + i64::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
        if day <= length {
            break;
        }
        (day, year, month) = (day - length, year + month / 12, month % 12 + 1);
    }
    let seconds = moment % DAY / 100;
    let (hour, rest) = (
        seconds / 3600,
        format!("{:02}:{:02}{}", seconds / 60 % 60, seconds % 60, fraction(moment)),
    );
    match spelling % 4 {
        0 if moment % DAY == 0 => format!("{year}-{month:02}-{day:02}"),
        0 => format!("{year}-{month:02}-{day:02}T{hour:02}:{rest}"),
        1 => format!("{day}.{month}.{year} {hour}:{rest}"),
        2 => format!(
            "{year}/{month}/{day} {}:{rest} {}",
            (hour + 11) % 12 + 1,
            ["AM", "PM"][hour as usize / 12]
        ),
        _ => format!("{day} {} {year} {hour}:{rest}", MONTHS[month - 1]),
    }
}

fn sheet(runners: &[Runner]) -> String {
    let line = |(id, it): (usize, &Runner)| {
        let spelled = |cell: Option<i64>, spell: fn(i64, usize) -> String| {
            cell.map(|cell| spell(cell, it.spelling)).unwrap_or_default()
        };
        let cells = [
            spelled(it.time, duration),
            spelled(it.lap, duration),
            spelled(it.start, date),
            spelled(it.finish, date),
        ];
        format!("{id},{},{}\n", it.name, cells.join(","))
    };
    format!(
        "id,name,time,lap,start,finish\n{}",
        String::from_iter(runners.iter().enumerate().map(line))
    )
}

fn typed(runners: &[Runner]) -> Table {
    let times = |of: fn(&Runner) -> Option<i64>| {
        ColumnData::durations(
            runners.iter().map(|it| Some(Duration::from_millis(10 * of(it)? as u64))),
        )
    };
    let dates = |of: fn(&Runner) -> Option<i64>| {
        ColumnData::dates(runners.iter().map(|it| Some(of(it)? / 100)))
    };
    let table = Table::from_columns([
        ("id", ColumnData::integers((0..runners.len() as i64).map(Some))),
        ("name", ColumnData::texts(runners.iter().map(|it| &it.name))),
        ("time", times(|it| it.time)),
        ("lap", times(|it| it.lap)),
        ("start", dates(|it| it.start)),
        ("finish", dates(|it| it.finish)),
    ]);
    table.unwrap()
}

/// Ranked by the key within each name in lower case, if `is_grouped`, and listed by the finish, the
/// name, and the id as text.
fn expected(
    runners: &[Runner],
    (_, is_date, key): Key,
    condition: Condition,
    [is_descending, is_grouped]: [bool; 2],
) -> String {
    let group = |it: &Runner| is_grouped.then(|| it.name.trim().to_lowercase());
    let mut rows: Vec<_> = runners.iter().enumerate().filter(|(_, it)| condition.1(it)).collect();
    let groups: Vec<_> = rows.iter().map(|(_, it)| group(it)).collect();
    let name = |it: &Runner| Some(it.name.trim().to_string()).filter(|name| !name.is_empty());
    rows.sort_by(|(i, a), (j, b)| {
        let [first, second] = [a, b].map(|it| groups.iter().position(|known| *known == group(it)));
        let listing = in_order(&a.finish, &b.finish, true)
            .then(in_order(&name(a), &name(b), false))
            .then(i.to_string().cmp(&j.to_string()));
        let listing = if key(a).is_some() { listing } else { Ordering::Equal };
        first.cmp(&second).then(in_order(&key(a), &key(b), is_descending)).then(listing)
    });
    let line = |(id, it): &(usize, &Runner)| {
        let is_ahead = |other: &Runner| {
            group(other) == group(it) && in_order(&key(other), &key(it), is_descending).is_lt()
        };
        let rank = 1 + rows.iter().filter(|(_, other)| is_ahead(other)).count();
        let shown = if is_date { date } else { duration };
        key(it).map_or(format!("{id},,\n"), |value| format!("{id},{rank},{}\n", shown(value, 0)))
    };
    format!("id,rank,key\n{}", String::from_iter(rows.iter().map(line)))
}

fn runners() -> impl Strategy<Value = Vec<Runner>> {
    let time = || weighted(0.9, prop_oneof![(119..123i64).prop_map(|it| 50 * it), 0..900_000i64]);
    let day = prop_oneof![788..792i64, 1..20_000i64];
    let date = weighted(
        0.9,
        (day, select(&[0, 0, 1, 43_200, 86_399][..]))
            .prop_map(|(day, second)| day * DAY + 100 * second),
    );
    let runner = (" ?[bBéÉz]{0,2} ?", time(), time(), date.clone(), date, 0..12usize);
    let runner = runner.prop_map(|(name, time, lap, start, finish, spelling)| Runner {
        name,
        time,
        lap,
        start,
        finish,
        spelling,
    });
    prop::collection::vec(runner, 0..40)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn text_durations_and_dates_rank_as_plain_values_do(
        runners in runners(),
        (key, condition) in (select(KEYS), select(CONDITIONS)),
        (is_descending, is_grouped) in any::<(bool, bool)>(),
        block_bytes in 8..900usize,
    ) {
        let rules = Rules::allowing_all().derive("key", key.0).derive("group", "lower(name)").filter(condition.0);
        let rules = rules.by(if is_descending { "key desc" } else { "key asc" }).then("finish desc, name, text(id)");
        let rules = if is_grouped { rules.per("group") } else { rules }.select("id, rank, key");
        let expected = expected(&runners, key, condition, [is_descending, is_grouped]);
        let text = |standings: Standings| {
            let mut out = Vec::new();
            standings.write_to(&mut out).map(|_| String::from_utf8(out).unwrap()).unwrap()
        };
        for kernel in [Kernel::best(), "careful".parse().unwrap()] {
            let mut options = Options::default().kernel(kernel);
            options.block_bytes = block_bytes;
            prop_assert_eq!(&text(rank(&sheet(&runners), &rules, &options).unwrap()), &expected);
            prop_assert_eq!(&text(typed(&runners).rank(&rules, &options).unwrap()), &expected);
        }
    }
}
