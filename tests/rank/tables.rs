//! Reading, ranking and writing as separate steps, and tables of typed columns.

use std::time::Duration;

use tiebreak::rank::{
    ColumnData, Format, ReadOptions, Rules, Standings, Table, WriteOptions, rank,
};
use tiebreak::{Error, ErrorKind, Input, Options};

const SHEET: &str = "Sports day\nname;jump;run\nAda;4,5;1:02\n\n\"Bo\nB\";5;0:59\nCy;x;1:10\n";

fn text(standings: &Standings, options: &WriteOptions) -> String {
    let mut out = Vec::new();
    standings.write_as(options, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn csv(table: &Table, rules: Rules) -> Result<String, Error> {
    Ok(text(&table.rank(&rules, &Options::default())?, &WriteOptions::new()))
}

#[test]
fn a_sheet_is_read_once_and_ranked_twice() {
    let input = Input::reader(SHEET.as_bytes()).named("day.csv");
    let table = Table::read(input, &ReadOptions::new(), &Options::default()).unwrap();
    assert_eq!((table.names().join(" "), table.len()), ("name jump run".into(), 3));
    assert_eq!(table.notes()[0].location().source(), Some("day.csv"));
    let by_run = Rules::new().by("run asc").select("rank, jump");
    assert_eq!(csv(&table, by_run).unwrap(), "rank;jump\n1;5\n2;4,5\n3;x\n");
    let by_jump = Rules::new().derive("half", "jump / 2").by("jump").select("half");
    assert_eq!(csv(&table, by_jump.clone().value("x", "9")).unwrap(), "half\n4,5\n2,5\n2,25\n");

    let error = csv(&table, by_jump).unwrap_err();
    assert_eq!((error.location().source(), error.line()), (Some("day.csv"), Some(7)));
}

#[test]
fn a_table_refuses_rules_that_would_read_it_otherwise() {
    let rules = Rules::new().by("s").option("header-row", "1").unwrap();
    let [plain, fitted] = [&ReadOptions::new(), rules.reading()]
        .map(|it| Table::read("n;s\na;1,234\n", it, &Options::default()).unwrap());
    let error = csv(&plain, rules.clone()).unwrap_err();
    assert!(error.kind() == ErrorKind::Rules && error.to_string().contains("--header-row"));
    assert_eq!(
        csv(&fitted, rules.option("decimal", "comma").unwrap()).unwrap(),
        "rank;n;s\n1;a;1,234\n"
    );
    assert!(
        ReadOptions::new().option("skip", "1").is_ok()
            && ReadOptions::new().option("by", "s").is_err()
    );
}

#[test]
fn the_rules_can_pick_a_tables_header() {
    let sheet = "Class,7A\nname,mark\nAda,1\n";
    let table = Table::read_for(sheet, &Rules::new().by("mark"), &Options::default()).unwrap();
    assert_eq!(table.names(), ["name", "mark"]);
}

#[test]
fn standings_are_written_in_any_format_as_if_ranked_for_it() {
    let (rules, options) = (Rules::new().by("run asc").top("2"), Options::default());
    let once =
        Table::read(SHEET, &ReadOptions::new(), &options).unwrap().rank(&rules, &options).unwrap();
    for name in ["table", "csv", "tsv", "json", "jsonl", "markdown", "html"] {
        let rules = rules.clone().to(name.parse().unwrap());
        let expected = text(&rank(SHEET, &rules, &options).unwrap(), rules.writing());
        assert!(expected.contains("Ada"));
        assert_eq!(text(&once, rules.writing()), expected);
    }
}

#[test]
fn a_page_counts_no_rows_that_were_not_kept() {
    let standings = rank(SHEET, &Rules::new().by("run asc").top("2"), &Options::default()).unwrap();
    let mut page = Vec::new();
    let notes = standings.write_as(&WriteOptions::new().to(Format::Html), &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains(">The first 2.</p>") && !page.contains("<svg"), "{page}");
    assert!(notes[0].text().contains("--to html"));
}

#[test]
fn typed_columns_rank_like_their_csv_over_many_blocks() {
    let rows = || 0..5000i64;
    let float = |row: i64| {
        (row % 11 > 0).then(|| [0.1, 1.234, 1e30, -2.5e-30][row as usize % 4] * (row % 7) as f64)
    };
    let table = Table::from_columns([
        ("id", ColumnData::integers(rows().map(Some))),
        ("club", ColumnData::texts(rows().map(|row| format!("c {}", row % 3)))),
        ("mark", ColumnData::floats(rows().map(float))),
        ("paid", ColumnData::bools(rows().map(|row| Some(row % 5 > 0)))),
    ])
    .unwrap();
    let line = |row| {
        format!(
            "{row},c {},{},{}\n",
            row % 3,
            float(row).map(|it| (it + 0.0).to_string()).unwrap_or_default(),
            row % 5 > 0
        )
    };
    let sheet = format!("id,club,mark,paid\n{}", String::from_iter(rows().map(line)));
    let plain = Rules::new().derive("x", "mark + row() / 1000").by("mark, x asc");
    for rules in [
        plain.clone(),
        plain.clone().per("club, paid").top("40"),
        plain.filter("paid").value("", "3").value("0.1", ""),
    ] {
        let expected =
            text(&rank(&sheet, &rules, &Options::default()).unwrap(), &WriteOptions::new());
        assert!(expected.lines().count() > 240);
        assert!(csv(&table, rules.clone()).unwrap() == expected, "{rules:?}");
    }
}

#[test]
fn typed_cells_keep_their_types_in_json() {
    let columns = [
        ("n", ColumnData::integers([Some(i64::MIN), None])),
        ("t", ColumnData::durations([Some(Duration::from_millis(61_500)), None])),
    ];
    let standings = Table::from_columns(columns)
        .unwrap()
        .rank(&Rules::new().by("n"), &Options::default())
        .unwrap();
    assert_eq!(
        text(&standings, &WriteOptions::new().to(Format::JsonLines)),
        "{\"rank\":1,\"n\":-9223372036854775808,\"t\":\"1:01.5\"}\n{\"rank\":null,\"n\":null,\"t\":null}\n"
    );
}

#[test]
fn unfit_columns_are_refused() {
    let one = || ("a", ColumnData::integers([Some(1), Some(0)]));
    let refusal = |other| Table::from_columns([one(), ("b", other)]).unwrap_err().to_string();
    assert_eq!(refusal(ColumnData::texts(["x"])), "column \"b\" has 1 row, and the first has 2");
    let error = csv(&Table::from_columns([one()]).unwrap(), Rules::new().by("1 / a")).unwrap_err();
    assert_eq!(error.to_string(), "line 2: a division by zero in 1 / a");
}

#[test]
fn only_text_or_an_option_settles_text_with_two_readings() {
    let marks = ("mark", ColumnData::texts(["1,234", "2"]));
    let table =
        Table::from_columns([marks, ("height", ColumnData::floats([Some(1.5), Some(2.0)]))])
            .unwrap();
    let rules = Rules::new().by("mark").select("height");
    assert!(csv(&table, rules.clone()).unwrap_err().to_string().contains("--decimal"));
    assert_eq!(
        csv(&table, rules.option("decimal", "comma").unwrap()).unwrap(),
        "height\n2\n\"1,5\"\n"
    );
}

#[test]
fn milliseconds_are_refused_as_dates() {
    let error = Table::from_columns([("at", ColumnData::dates([None, Some(1_700_000_000_000)]))])
        .unwrap_err();
    assert_eq!(error.line(), Some(2));
}
