//! What shows only in a sheet of many blocks, or of very many columns.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write;

use tiebreak::rank::{Rules, rank};
use tiebreak::{ErrorKind, Input, Kernel, Options};

use crate::support::run;

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, at| {
        writeln!(text, "{}", row(at)).unwrap();
        text
    })
}

fn every_way() -> impl Iterator<Item = Options> {
    let threads =
        |kernel| [1, 3].map(|it| Options::default().kernel(kernel).threads(it.try_into().unwrap()));
    Kernel::available().flat_map(threads)
}

#[test]
fn notes_and_refusals_are_the_same_on_any_threads_and_kernel() {
    let padding = "x".repeat(300);
    let body = rows(9000, |at| match at {
        3000 => "name,note,time".into(),
        6000 | 8000 => format!("n{at},DSQ,0:20"),
        _ => format!("n{at},{padding},{}", if at == 9 { "1:00" } else { "0:40" }),
    });
    let sheet = format!("name,note,time\n{body}Max,,1:00\nMin,,0:20\n");
    let with_a_gap = sheet.replace(&format!("n7000,{padding},0:40"), "n7000,,+0:20");
    for options in every_way() {
        for rules in [Rules::new().by("time asc"), Rules::new().by("time asc").top("1")] {
            let standings = rank(&sheet, &rules, &options).unwrap();
            let lines: Vec<_> =
                standings.notes().iter().map(|it| it.location().line().unwrap()).collect();
            assert_eq!(lines, [3002, 9002, 6002], "{:?}", standings.notes());
            assert!(standings.notes()[2].text().contains("1 other row"));
            let refusal = rank(&with_a_gap, &rules, &options).unwrap_err();
            assert_eq!(refusal.location().line(), Some(7002), "{refusal}");
        }
    }
}

#[test]
fn short_rows_under_a_wide_header_are_written_in_full() {
    let names: Vec<String> = (0..4000).map(|at| format!("c{at}")).collect();
    let cells = |at: usize| if at % 50 == 7 { 4000 } else { 2 + at % 3 };
    let row = |at: usize| vec![at.to_string(); cells(at)].join(",");
    let sheet = format!("{}\n{}", names.join(","), rows(300, row));
    let ranked =
        |at: usize| format!("{},{}{}", at + 1, row(299 - at), ",".repeat(4000 - cells(299 - at)));
    for (top, count) in [("", 300), ("--top 280", 280)] {
        let ran = run(&format!("rank --by c1 {top}"), &sheet);
        assert!(ran.stdout == format!("rank,{}\n{}", names.join(","), rows(count, ranked)));
        assert!(ran.stderr.contains("294 rows are shorter"), "{}", ran.stderr);
    }
    let late_fault = run("rank --by c1", format!("{sheet}x,y\n"));
    assert!(late_fault.stderr.contains("line 302"), "{}", late_fault.stderr);
}

#[test]
fn a_total_of_many_ratios_is_rounded_with_a_note() {
    let total = |count| {
        let sheet = format!("n\n{}", rows(count, |at| (at + 1).to_string()));
        run("rank --let 'r = 1 / n' --by n --top 1 --total r", sheet).stderr
    };
    // These are the harmonic numbers.
    assert_eq!(total(1000), "r: 7.485471\n");
    let many = total(100_000);
    assert!(many.contains("rounded to 6 places") && many.ends_with("r: 12.090146\n"), "{many}");
}

#[test]
fn a_file_that_shrinks_is_an_error_on_every_path() {
    let sheet = format!("n,s\n{}", rows(100_000, |at| format!("{at:030},{at}")));
    let ways: [fn(Input<'static>) -> Input<'static>; 2] = [|input| input, Input::reader];
    for (options, way) in every_way().flat_map(|options| ways.map(|way| (options, way))) {
        for rules in [Rules::new(), Rules::new().option("encoding", "utf-8").unwrap()] {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(sheet.as_bytes()).unwrap();
            let input = Input::file(File::open(&file).unwrap());
            file.as_file().set_len(sheet[..3_000_000].rfind('\n').unwrap() as u64 + 1).unwrap();
            let error = rank(way(input), &rules.by("s"), &options).unwrap_err();
            assert_eq!(
                (error.kind(), &*error.to_string()),
                (ErrorKind::Io, "the file shrank while it was read")
            );
        }
    }
}

#[test]
fn a_grid_of_over_100_million_rows_is_refused() {
    let sheet = format!("n,e\n{}", rows(10_001, |at| format!("{at},{at}")));
    let ran = run("rank --each n --across e --by 'sum(1)'", sheet);
    assert!(ran.status == Some(1) && ran.stderr.contains("100020001 rows"), "{ran:?}");
}
