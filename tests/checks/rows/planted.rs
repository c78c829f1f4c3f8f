//! A clean generated sheet is never refused. With a fault planted, it is refused or ranks as before.

use proptest::prelude::*;
use tiebreak::rank::{ColumnData, Inputs, Join, Rules, Standings, Table, rank, rank_all};
use tiebreak::{Error, ErrorKind, Input, Options};

use crate::support::seeded;

type Row = Vec<String>;

#[derive(Clone, Debug)]
struct Sheet(Vec<Row>);

const HEADER: [&str; 7] = ["round", "name", "class", "q1", "q2", "q3", "status"];
const NAME: usize = 1;
const CLASS: usize = 2;
const STATUS: usize = 6;

/// Each name has one row in each of two rounds. Some sheets are past the first mebibyte.
fn sheets() -> impl Strategy<Value = Sheet> {
    let names = prop_oneof![20 => 3..40usize, 1 => Just(18_000)];
    (names, any::<u64>()).prop_map(|(names, mut state)| {
        let mut mark = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (11 + (state >> 33) % 79).to_string()
        };
        let row = |at: usize| {
            let (round, name) = (1 + at / names, at % names);
            let who = [round.to_string(), format!("Runner Köl {name}"), format!("1{}A", name % 3)];
            who.into_iter().chain([mark(), mark(), mark(), "OK".into()]).collect()
        };
        Sheet((0..2 * names).map(row).collect())
    })
}

impl Sheet {
    fn text(&self) -> String {
        let lines = self.0.iter().map(|row| row.join(",") + "\n");
        [HEADER.join(",") + "\n"].into_iter().chain(lines).collect()
    }

    fn with(&self, change: impl FnOnce(&mut Vec<Row>)) -> Self {
        let mut rows = self.0.clone();
        change(&mut rows);
        Self(rows)
    }

    fn is_regular(&self) -> bool {
        self.0.iter().all(|row| row.len() == HEADER.len() && !row.concat().contains('"'))
    }

    fn typed(&self) -> Table {
        let column = |(at, name): (usize, &&'static str)| {
            let cells = self.0.iter().map(|row| &row[at]);
            match name.starts_with('q') {
                true => (*name, ColumnData::floats(cells.map(|cell| cell.parse().ok()))),
                false => (*name, ColumnData::texts(cells.cloned())),
            }
        };
        Table::from_columns(HEADER.iter().enumerate().map(column)).unwrap()
    }

    /// The standings from bytes, from a stream, and from typed columns.
    fn ranked(&self, rules: &Rules) -> Vec<Result<Vec<Row>, Error>> {
        let (text, options) = (self.text(), Options::default());
        let mut all = vec![
            rank(&text, rules, &options),
            rank(Input::reader(text.as_bytes()), rules, &options),
        ];
        all.extend(self.is_regular().then(|| self.typed().rank(rules, &options)));
        all.into_iter().map(|standings| standings.map(placed)).collect()
    }
}

/// The rows that have a rank.
fn placed(standings: Standings) -> Vec<Row> {
    let rows = standings.rows().filter(|row| row.rank().is_some());
    rows.map(|row| row.cells().iter().map(|cell| cell.text().into()).collect()).collect()
}

fn rule_books() -> impl Strategy<Value = Rules> {
    let of_rows = || Rules::new().derive("t", "sum(q1..q3)").by("t").select("rank, name, t");
    prop::sample::select(vec![
        of_rows(),
        of_rows().top("3"),
        of_rows().per("class").select("rank, class, name"),
        of_rows().derive("gap", "max(t per class) - t").select("rank, name, gap"),
        competitors(),
        competitors().derive("worst", "sum_lowest(1, q1 where q1 > 0)"),
    ])
}

fn competitors() -> Rules {
    Rules::new().each("name").per("class").derive("t", "sum(q1 + q2 + q3)").by("t")
}

/// `planted` must give the standings of `meant`, or be refused by the check.
fn assert_safe(check: &str, meant: &Sheet, planted: &Sheet, rules: &Rules) {
    let mut clean = meant.ranked(rules).into_iter().map(|standings| standings.unwrap());
    let right = clean.next().unwrap();
    assert!(clean.all(|standings| standings == right));
    for outcome in planted.ranked(rules) {
        match outcome {
            Ok(standings) => {
                assert!(standings == right, "{:?}", &standings[..standings.len().min(9)])
            }
            Err(error) => assert!(
                error.kind() == ErrorKind::Data
                    && error.to_string().contains(&format!("--allow {check}")),
                "{error}"
            ),
        }
    }
}

fn one_of(words: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(words)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn status(sheet in sheets(), rules in rule_books(), at: prop::sample::Index, word in one_of(&["DSQ", "d.n.f.", "DQ (rule 4)", "Retired", "Excluded", "DSQ overturned"])) {
        let at = at.index(sheet.0.len());
        let planted = sheet.with(|rows| (rows[at][3], rows[at][STATUS]) = ("990".into(), word.into()));
        assert_safe("status", &sheet.with(|rows| _ = rows.remove(at)), &planted, &rules);
    }

    #[test]
    fn summary_row(sheet in sheets(), rules in rule_books(), label in one_of(&["Total", "Class average", "", "Overall", "Points possible"]), is_first: bool) {
        let (count, sum) = (sheet.0.len() as f64, |column: usize| sheet.0.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>());
        let figure = |column| match label {
            "Class average" => format!("{:.1}", sum(column) / count),
            "Points possible" => "100".into(),
            _ => sum(column).to_string(),
        };
        let summary = vec!["".into(), label.into(), "10A".into(), figure(3), figure(4), figure(5), "".into()];
        // Above the others, a row with no name belongs to no competitor, which is a fault of its own.
        let at = if is_first && !label.is_empty() { 0 } else { sheet.0.len() };
        assert_safe("summary-row", &sheet, &sheet.with(|rows| rows.insert(at, summary)), &rules);
    }

    #[test]
    fn duplicate(sheet in sheets(), rules in rule_books(), at: prop::sample::Index) {
        assert_safe("duplicate", &sheet, &sheet.with(|rows| rows.push(at.get(rows).clone())), &rules);
    }

    #[test]
    fn spelling(sheet in sheets(), at: prop::sample::Index, slip in 0..5usize) {
        let at = sheet.0.len() / 2 + at.index(sheet.0.len() / 2);
        let planted = sheet.with(|rows| match slip {
            0 => rows[at][CLASS].make_ascii_lowercase(),
            _ => rows[at][NAME] = rows[at][NAME].replace("Köl", ["KÖL", "Ko\u{308}l", " Köl\u{200B}", "Kol"][slip - 1]),
        });
        assert_safe("spelling", &sheet, &planted, &competitors());
    }

    #[test]
    fn placeholder(sheet in sheets(), at: prop::sample::Index, column in NAME..=CLASS, word in one_of(&["-", "#N/A", "1.23457E+11"])) {
        let at = at.index(sheet.0.len());
        assert_safe("placeholder", &sheet, &sheet.with(|rows| rows[at][column] = word.into()), &competitors());
    }

    #[test]
    fn layout(sheet in sheets(), rules in rule_books(), at: prop::sample::Index, is_short: bool) {
        let at = 1 + at.index(sheet.0.len() - 2);
        let planted = sheet.with(|rows| match is_short {
            true => {
                rows[at].remove(4);
                rows[at][5] = "7".into();
            }
            false => rows[at..at + 2].iter_mut().for_each(|row| row[CLASS] = "\"".into()),
        });
        assert_safe("layout", &sheet, &planted, &rules);
    }

    #[test]
    fn unranked(sheet in sheets(), at: prop::sample::Index) {
        let rules = Rules::new().derive("place", "rank(q1 desc per class)").derive("gap", "q1 - mean(q1 overall)");
        let guest = ["3", "Guest", "10A", "99", "1", "1", "OK"].map(String::from).to_vec();
        let planted = sheet.with(|rows| rows.insert(at.index(rows.len()), guest));
        assert_safe("unranked", &sheet, &planted, &rules.unranked("name == \"Guest\"").by("q1"));
    }

    #[test]
    fn unmatched(sheet in sheets(), at: prop::sample::Index, slip in one_of(&["Runer", "runner", "Runner "])) {
        let rules = competitors().join(Join::new("cuts.csv", "name")).by("t - coalesce(cut, 0)").select("rank, name");
        let (text, name) = (sheet.text(), &at.get(&sheet.0)[NAME]);
        let ranked = |name: &str| {
            let cuts = format!("name,cut\n{name},500\n");
            rank_all(Inputs::new().stack(&text).join(&cuts), &rules, &Options::default()).map(placed)
        };
        match ranked(&name.replace("Runner", slip)) {
            Ok(standings) => prop_assert!(standings == ranked(name).unwrap()),
            Err(error) => prop_assert!(error.to_string().contains("--allow unmatched") && ranked(name).is_ok(), "{}", error),
        }
    }
}
