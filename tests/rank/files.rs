//! Rule files, `-o`, gzip, and sheets too large to write out as cases.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;

use crate::support::{Ran, pipe, run, tiebreak};

const SHEET: &str = "n;s\nZoë;1,5\nAl;2\n";

fn run_in(folder: &Path, args: &str, input: &str) -> Ran {
    pipe(tiebreak(shell_words::split(args).unwrap()).current_dir(folder), input)
}

fn assert_refused(ran: &Ran, status: i32, words: &[&str]) {
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(status), ""), "{ran:?}");
    assert!(words.iter().all(|it| ran.stderr.contains(it)), "{ran:?}");
}

#[test]
fn the_command_line_wins_over_a_rule_file() {
    let folder = tempfile::tempdir().unwrap();
    let rules =
        "by = 't asc'\nselect = ['n', 'u']\n[set]\nw = 1.125\n[let]\nt = 's * w'\nu = 't + 1'\n";
    fs::write(folder.path().join("r.toml"), rules).unwrap();
    let ranked =
        |options| run_in(folder.path(), &format!("rank --rules r.toml {options}"), SHEET).stdout;
    assert_eq!(ranked("--decimal comma"), "n;u\nZoë;2,6875\nAl;3,25\n");
    assert_eq!(ranked("--set w=2 --by t"), "n;u\nAl;5\nZoë;4\n");
    assert_eq!(ranked("--let t=-s --to csv"), "n,u\nAl,-1\nZoë,-0.5\n");
}

#[test]
fn a_value_on_the_command_line_wins_over_a_rule_files_for_one_column() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("r.toml"), "by = 's'\n[value]\n's:x' = 0\n").unwrap();
    let ran = run_in(folder.path(), "rank --rules r.toml --value X=9", "s\n1\nx\n");
    assert_eq!(ran.stdout, "rank,s\n1,x\n2,1\n");
}

#[test]
fn a_faulty_rule_file_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let faults = [
        ("by = 's'\ntie = 'dense'\n", ["line 2", "the nearest is ties"]),
        ("by = 's'\n\nties = 'tight'\n", ["line 3", "dense"]),
        ("by = 's\n", ["r.toml", "line 1"]),
        ("let = 't = s'\n", ["line 1", "[let]"]),
        ("[set]\nw = [1]\n", ["w", "array"]),
        ("ties = 'dense'\n", ["--by", "score"]),
    ];
    for (rules, words) in faults {
        fs::write(folder.path().join("r.toml"), rules).unwrap();
        assert_refused(&run_in(folder.path(), "rank --rules r.toml", SHEET), 2, &words);
    }
}

#[test]
fn a_file_takes_its_format_from_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str, options: &str, input: &str| {
        let ran = run_in(folder.path(), &format!("rank --by s --top 1 -o {name} {options}"), input);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(0), ""), "{ran:?}");
        fs::read_to_string(folder.path().join(name)).unwrap()
    };
    let marked = format!("\u{FEFF}{SHEET}");
    assert_eq!(written("a.csv", "", SHEET), "rank;n;s\n1;Al;2\n");
    assert_eq!(written("a.CSV", "", &marked), "\u{FEFF}rank;n;s\n1;Al;2\n");
    assert_eq!(written("a.csv", "--encoding latin1", SHEET), "\u{FEFF}rank;n;s\n1;Al;2\n");
    assert_eq!(written("a.csv", "--to csv", &marked), "rank,n,s\n1,Al,2\n");
    assert_eq!(written("a.tsv", "", SHEET), "rank\tn\ts\n1\tAl\t2\n");
    assert_eq!(written("a.jsonl", "", SHEET), "{\"rank\":1,\"n\":\"Al\",\"s\":\"2\"}\n");
    assert_refused(&run_in(folder.path(), "rank --by s -o a.xls", SHEET), 2, &[".xlsx"]);
}

#[test]
fn neither_the_input_nor_an_earlier_result_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in.csv");
    fs::write(&path, SHEET).unwrap();
    assert_refused(&run_in(folder.path(), "rank in.csv --by s -o ./in.csv", ""), 2, &["overwrite"]);
    assert_refused(&run_in(folder.path(), "rank --by s -o in.csv", "s\n8o\n"), 1, &["8o"]);
    #[cfg(unix)]
    {
        let mut redirected = tiebreak(["rank", "--by", "s", "-o"]);
        redirected.arg(&path).stdin(fs::File::open(&path).unwrap());
        assert_refused(&redirected.output().unwrap().into(), 2, &["overwrite"]);
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), SHEET);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn gzip_is_unpacked_and_its_damage_is_refused() {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(b"n,s\nZo\xEB,1\n").unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(run("rank --by s --encoding latin1", &packed).stdout, "rank,n,s\n1,Zoë,1\n");
    assert_refused(&run("rank --by s", &packed[..packed.len() - 5]), 1, &["gzip"]);
    let followed = |tail: &[u8]| {
        run("rank --by s --encoding latin1", [&packed, &[0; 70_000][..], tail].concat())
    };
    assert_eq!(followed(b"").stdout, "rank,n,s\n1,Zoë,1\n");
    assert_eq!(followed(&packed).stdout, "rank,n,s\n1,Zoë,1\n1,Zoë,1\n");
    assert_refused(&followed(b"Al,2\n"), 1, &["gzip"]);
}

#[test]
fn utf_16_is_known_by_its_mark_alone() {
    let saved = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let folder = tempfile::tempdir().unwrap();
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        fs::write(folder.path().join("r.toml"), saved("\u{FEFF}by = 's'", bytes)).unwrap();
        fs::write(folder.path().join("in.txt"), saved("\u{FEFF}n\ts\nZoë\t1\n", bytes)).unwrap();
        assert_eq!(
            run_in(folder.path(), "rank in.txt --rules r.toml", "").stdout,
            "rank\tn\ts\n1\tZoë\t1\n"
        );
        assert_refused(&run("rank --by s", saved("n\ts\nAl\t1\n", bytes)), 1, &["--encoding"]);
    }
}

#[test]
fn strict_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let ran =
        run_in(folder.path(), "rank --by s --strict --total s -o out.csv", "n,s\na,1\nTotal,1\n");
    assert_refused(&ran, 1, &["line 3"]);
    assert!(!ran.stderr.contains("s: 2"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn output_goes_through_symbolic_links() {
    let folder = tempfile::tempdir().unwrap();
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    fs::create_dir(folder.path().join("site")).unwrap();
    link("site/next.csv", "latest.csv");
    link("real.csv", "site/next.csv");
    link("circle.csv", "circle.csv");
    // The links dangle at first.
    for mark in [1, 2] {
        run_in(folder.path(), "rank --by s -o latest.csv", &format!("s\n{mark}\n"));
        assert_eq!(
            fs::read_to_string(folder.path().join("site/real.csv")).unwrap(),
            format!("rank,s\n1,{mark}\n")
        );
    }
    assert_refused(&run_in(folder.path(), "rank --by s -o circle.csv", SHEET), 2, &["circle"]);
    assert!(
        ["latest.csv", "site/next.csv", "circle.csv"]
            .iter()
            .all(|it| folder.path().join(it).is_symlink())
    );
}

#[test]
fn a_files_name_cannot_drive_the_terminal() {
    for option in ["", "--rules", "-o"] {
        let ran = run(&format!("rank --by s {option} 'no/\x1b[2J\n.csv'"), SHEET);
        assert_refused(&ran, 2, &["no/\\u{1b}[2J\\n.csv"]);
    }
}

/// Over a mebibyte of rows with this score.
fn filler(score: &str) -> String {
    format!("{};{score}\n", "n".repeat(500)).repeat(2200)
}

#[test]
fn a_late_cell_cannot_settle_an_ambiguity_but_can_contradict_a_reading() {
    let unproven = format!("n;s\na;1,234\n{}z;1,5\n", filler("7"));
    assert_refused(&run("rank --by s", unproven), 1, &["line 2", "--decimal"]);
    let contradicted = format!("n;s\na;1,234\n{}z;1.5\n", filler("7,5"));
    assert_refused(
        &run("rank --by s", contradicted),
        1,
        &["line 2203", "1,234", "1.5", "--decimal"],
    );
    let proven = format!("n;s\n{}z;1.234\n", filler("987,5"));
    assert_eq!(run("rank --by s --top 1 --select n", proven).stdout, "n\nz\n");
}

#[test]
fn a_late_fault_leaves_the_output_empty() {
    let sheet = format!("n;s\n{}z;0\n", filler("7"));
    assert_refused(
        &run("rank --by s --let 'x = rank() / s'", sheet),
        1,
        &["line 2202", "x = rank() / s"],
    );
}
