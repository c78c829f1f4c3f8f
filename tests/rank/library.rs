//! The public library.

use tiebreak::rank::{Format, Role, Rules, TieStyle, Value, rank};
use tiebreak::{ErrorKind, Input, Options, Remedy, Wording};

const SHEET: &str = "n,club,time,born\nAda,X,1:01.5,2001-01-02\nBo,Y,DNF,\nCy,X,1:01.50,\n";

#[test]
fn rules_in_code_and_in_toml_give_the_same_standings() {
    let built =
        Rules::new().derive("half", "time / 2").by("time asc").per("club").ties(TieStyle::Average);
    let toml = "by = 'time asc'\nper = 'club'\nties = 'average'\nlet = { half = 'time / 2' }";
    let texts = [built, Rules::from_toml(toml).unwrap()].map(|rules| {
        let rules = rules.select("rank, n, half").to(Format::Tsv);
        let (standings, mut text) =
            (rank(Input::reader(SHEET.as_bytes()), &rules, &Options::default()), Vec::new());
        standings.unwrap().write_to(&mut text).unwrap();
        String::from_utf8(text).unwrap()
    });
    assert_eq!(texts, ["rank\tn\thalf\n1.5\tAda\t0:30.75\n1.5\tCy\t0:30.75\n\tBo\t\n"; 2]);
}

#[test]
fn standings_have_typed_rows_totals_and_notes() {
    let rules = Rules::new().derive("fast", "time < 62").by("time asc").per("club").total("time");
    let standings = rank(SHEET, &rules, &Options::default()).unwrap();
    let roles: Vec<_> = standings.columns().iter().map(|it| (it.name(), it.role())).collect();
    assert_eq!(
        [roles[0], roles[1], roles[5]],
        [("rank", Role::Rank), ("n", Role::Input), ("fast", Role::Derived)]
    );

    let rows: Vec<_> = standings.rows().collect();
    let places: Vec<_> = rows
        .iter()
        .map(|it| (it.rank().and_then(|rank| rank.to_i64()), it.is_tied(), it.group()))
        .collect();
    assert_eq!(places, [(Some(1), true, 0), (Some(1), true, 0), (None, false, 1)]);
    let values: Vec<Value> = rows[0].cells().iter().map(|cell| cell.value()).collect();
    let [
        Value::Number(_),
        Value::Text,
        Value::Text,
        Value::Duration(time),
        Value::Date(born),
        Value::Bool(true),
    ] = &values[..]
    else {
        panic!("{values:?}");
    };
    assert_eq!((time.to_string(), born.to_i64()), ("61.5".into(), Some(978_393_600)));
    assert_eq!(
        (rows[1].cells()[3].text(), rows[2].cells()[5].value()),
        ("1:01.50", Value::Missing)
    );

    assert_eq!(standings.totals()[0].to_string(), "time: 2:03");
    assert!(
        matches!(standings.notes(), [note] if !note.is_warning() && note.text().contains("1 DNF"))
    );
}

#[test]
fn an_error_knows_whose_fault_it_is() {
    let fault = |by| rank(SHEET, &Rules::new().by(by), &Options::default()).unwrap_err();
    assert_eq!((fault("club").kind(), fault("club").line()), (ErrorKind::Data, Some(2)));
    assert_eq!((fault("clubs").kind(), fault("clubs").line()), (ErrorKind::Rules, None));
}

#[test]
fn errors_and_notes_are_data() {
    let ranked =
        |by| rank(Input::from(SHEET).named("race.csv"), &Rules::new().by(by), &Options::default());
    let error = ranked("club").unwrap_err();
    let place = error.location();
    assert_eq!(
        (place.source(), place.line(), place.column(), place.text()),
        (Some("race.csv"), Some(2), Some("club"), Some("X"))
    );
    assert!(
        matches!(error.remedy(), Some(Remedy::RankByNumbers { column, .. }) if column == "club")
    );

    let error = ranked("1 + clubs").unwrap_err();
    assert_eq!((error.location().source(), error.location().text()), (None, Some("clubs")));
    assert_eq!(error.remedy(), Some(&Remedy::UseName("club".into())));

    let standings = ranked("time asc").unwrap();
    let note = &standings.notes()[0];
    assert_eq!(
        (note.location().source(), note.remedy()),
        (Some("race.csv"), Some(&Remedy::ValueWord("DNF=NUMBER".into())))
    );
}

#[test]
fn a_front_end_words_options_in_its_own_terms() {
    struct Keywords;
    impl Wording for Keywords {
        fn option(&self, name: &str, _: Option<&str>) -> String {
            format!("the keyword {name}")
        }
    }
    let error = rank(SHEET, &Rules::new().by("1 + clubs"), &Options::default()).unwrap_err();
    let words = "unknown name clubs: the nearest is club\n  the keyword by 1 + clubs\n                     ^^^^^";
    assert_eq!(error.worded(&Keywords), words);
}

#[test]
fn strict_rules_give_the_warnings_as_the_notes_of_an_error() {
    let rules = Rules::from_toml("by = 's'\ntop = 1\nat-cutoff = 'split'\nstrict = true").unwrap();
    let sheet = "n,s\na,1\nb,1\n";
    let error = rank(sheet, &rules, &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Data);
    assert_eq!(error.notes()[0].remedy(), Some(&Remedy::AddKey));
    assert_eq!(rank(sheet, &rules.strict(false), &Options::default()).unwrap().len(), 1);
}
