//! Delimited output copies rows whole where it can. The careful kernel writes each cell by itself,
//! which is the plain twin of that.

use proptest::prelude::*;
use proptest::sample::select;
use tiebreak::rank::{Rules, rank};
use tiebreak::{Kernel, Options};

use crate::support::seeded;

fn written(sheet: &[u8], rules: &Rules, kernel: Kernel) -> (String, Vec<String>) {
    let (standings, mut out) = (
        rank(
            sheet,
            &rules.clone().allow("layout").unwrap().allow("summary-row").unwrap(),
            &Options::default().kernel(kernel),
        )
        .unwrap(),
        Vec::new(),
    );
    let notes = standings.write_to(&mut out).unwrap();
    (String::from_utf8(out).unwrap(), notes.iter().map(ToString::to_string).collect())
}

/// Most sheets have no cell that needs a guard, as one such cell ends the copying.
fn rows() -> impl Strategy<Value = Vec<[String; 3]>> {
    let texts = [
        "[a-zé]{0,50}",
        "[a,;\t\" ]{0,5}",
        "[a,\"\n]{0,4}",
        "-?[0-9]{1,2}|-|a-b",
        "a{1,9}|[=@+-]a[,;:\t\"]a",
        "a{1,9}|[-+=@\t\ra\"1 ]{0,3}",
    ];
    let rows = |(text, score): (&'static str, &'static str)| {
        prop::collection::vec([text, score, text], 0..150)
    };
    (select(texts.to_vec()), select(&["[1-3]", "-?[1-9]\\.[0-9]", "[1-3]|[1-9]0|"][..]))
        .prop_flat_map(rows)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn copied_rows_are_those_written_cell_by_cell(
        rows in rows(),
        separator in select(&[",", ";", "\t", ":"][..]),
        columns in select(&["rank, a..b, key", "key, a..b", "a..b, rank", "a..b", "b, rank, a", "rank, a..b, other"][..]),
        ties in select(&["competition", "ordinal", "average"][..]),
        verbatim in select(&["true", "false", "false"][..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator.as_bytes()[0]).from_writer(Vec::new());
        writer.write_record(["a", "score", "b"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let sheet = writer.into_inner().unwrap();
        let options = [("separator", separator), ("select", columns), ("ties", ties), ("verbatim", verbatim)];
        let rules = Rules::new().derive("key", "score / 3").derive("other", "-score").by("key");
        let rules = options.iter().fold(rules, |rules, (name, value)| rules.option(name, value).unwrap());
        let [fast, plain] = [Kernel::best(), "careful".parse().unwrap()].map(|it| written(&sheet, &rules, it));
        prop_assert_eq!(fast, plain);
    }
}

#[test]
fn a_formula_in_quotes_gets_its_guard() {
    let (csv, _) = written(b"n,s\n\"=SUM(1,2)\",1\nb,2\n", &Rules::new().by("s"), Kernel::best());
    assert_eq!(csv, "rank,n,s\n1,b,2\n2,\"'=SUM(1,2)\",1\n");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn decimal_commas_become_points_as_they_do_cell_by_cell(
        rows in prop::collection::vec(
            ["[0-9]{1,13}|[0-9]{1,11},[0-9]{1,3}|-[1-9],[0-9]|[1-9]\\.[0-9]{3},5|", "[a1],[a1]|[1-9]|2024-0[1-9]-11"],
            1..60,
        ),
        format in select(&["csv", "tsv"][..]),
    ) {
        let lines = rows.iter().map(|[score, note]| format!("x;{score};{note}\n"));
        let sheet = format!("a;score;note\nx;7,5;1\n{}", String::from_iter(lines));
        let options = [("to", format), ("decimal", "comma"), ("allow", "duplicate"), ("allow", "scale")];
        let rules = Rules::new().derive("size", "lower(note)").by("score");
        let rules = options.iter().fold(rules, |rules, (name, value)| rules.option(name, value).unwrap());
        let [fast, plain] = [Kernel::best(), "careful".parse().unwrap()].map(|it| written(sheet.as_bytes(), &rules, it));
        prop_assert!(fast.0.contains("7.5"));
        prop_assert_eq!(fast, plain);
    }
}
