//! Where the output goes, and what it replaces.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use tempfile::TempDir;

use crate::support::{Ran, seeded, tiebreak};

const MARKS: &str = "name,class,mark\nAda,A,71\nBo,B,64\nCy,A,80\n";

fn folder_with_marks() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("marks.csv"), MARKS).unwrap();
    folder
}

fn rank(folder: &TempDir, args: &str) -> Ran {
    let mut command = tiebreak(shell_words::split(&format!("rank {args}")).unwrap());
    command.current_dir(folder).output().unwrap().into()
}

fn assert_is_refused(ran: &Ran) {
    assert!(ran.status == Some(2) && ran.stderr.contains("--allow overwrite"), "{ran:?}");
}

#[test]
fn the_same_command_twice_is_never_refused() {
    let mut files =
        vec!["o.csv", "o.tsv", "o.txt", "o.json", "o.jsonl", "o.md", "o.html", "o.xlsx"];
    files.extend(
        cfg!(feature = "parquet").then_some(["o.parquet", "o.arrow"]).into_iter().flatten(),
    );
    let options = [
        "",
        "--select 'name, class, mark' --per class",
        "--select 'mark, name' --top 1",
        "--select mark",
        "--as class",
        "--explain true --to table",
        "--to table",
        "--each name --select 'name, mark' --to xlsx",
    ];
    for options in options {
        let folder = folder_with_marks();
        for file in files.iter().chain(&files) {
            let ran = rank(&folder, &format!("marks.csv --by mark {options} -o {file}"));
            assert_eq!(ran.status, Some(0), "{options} -o {file}: {ran:?}");
        }
    }
}

#[test]
fn a_workbook_with_other_sheets_or_with_the_inputs_columns_is_spared() {
    let folder = folder_with_marks();
    let school = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/publish/workbooks/school.xlsx");
    fs::copy(&school, folder.path().join("school.xlsx")).unwrap();
    assert_is_refused(&rank(&folder, "marks.csv --by mark -o school.xlsx"));
    assert_eq!(fs::read(folder.path().join("school.xlsx")).unwrap(), fs::read(school).unwrap());

    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row_matrix(0, 0, [["name", "class", "mark"], ["Di", "C", "55"]]).unwrap();
    book.save(folder.path().join("10C.xlsx")).unwrap();
    assert_is_refused(&rank(&folder, "marks.csv --by mark -o 10C.xlsx"));
    assert_eq!(rank(&folder, "marks.csv --by mark -o 10C.xlsx --allow overwrite").status, Some(0));
}

#[cfg(unix)]
#[test]
fn standard_output_does_not_go_into_an_input_by_any_link() {
    let folder = folder_with_marks();
    let path = |name| folder.path().join(name);
    fs::hard_link(path("marks.csv"), path("hard.csv")).unwrap();
    std::os::unix::fs::symlink("marks.csv", path("soft.csv")).unwrap();
    fs::write(path("other.csv"), "name\nAda\n").unwrap();
    let appending = |args: &str| {
        let mut command = tiebreak(format!("rank --by mark {args}").split_whitespace());
        command.current_dir(&folder).stdin(fs::File::open(path("marks.csv")).unwrap());
        command.stdout(fs::File::options().append(true).open(path("marks.csv")).unwrap());
        Ran::from(command.output().unwrap())
    };
    for args in
        ["marks.csv", "hard.csv", "soft.csv -o -", "", "other.csv --join soft.csv --on name"]
    {
        assert_is_refused(&appending(args));
        assert_eq!(fs::read_to_string(path("marks.csv")).unwrap(), MARKS);
    }
    assert_eq!(appending("marks.csv --allow overwrite").status, Some(0));
    assert!(fs::read_to_string(path("marks.csv")).unwrap().ends_with("3,Bo,B,64\n"));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_group_and_its_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let folder = folder_with_marks();
    let path = folder.path().join("out.csv");
    fs::write(&path, "").unwrap();
    let usual = fs::metadata(&path).unwrap().gid();
    let listed = std::process::Command::new("id").arg("-G").output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    // The administrator may give any group, and a user one of their own, if they have a second.
    let mut others = listed.split_whitespace().map(|id| id.parse().unwrap()).chain([usual + 1]);
    let group = others.find(|&id| id != usual && chown(&path, None, Some(id)).is_ok());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(rank(&folder, "marks.csv --by mark -o out.csv").status, Some(0));
    let facts = fs::metadata(&path).unwrap();
    assert_eq!((facts.gid(), facts.mode() & 0o777), (group.unwrap_or(usual), 0o640));
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Standings of other marks are replaced, and another class's marks are not.
    #[test]
    fn only_earlier_standings_are_replaced(
        marks in prop::collection::vec(0..100, 1..5),
        select in prop::sample::select(vec!["", "--as place", "--select 'name, mark'"]),
    ) {
        let folder = folder_with_marks();
        let sheet = |names: [&str; 4]| {
            let rows = names.iter().zip(&marks).map(|(name, mark)| format!("{name},C,{mark}\n"));
            format!("name,class,mark\n{}", String::from_iter(rows))
        };
        fs::write(folder.path().join("earlier.csv"), sheet(["Cy", "Ada", "Bo", "Di"])).unwrap();
        for input in ["earlier.csv", "marks.csv"] {
            let ran = rank(&folder, &format!("{input} --by mark {select} -o out.csv"));
            prop_assert_eq!(ran.status, Some(0), "{:?}", ran);
        }
        let others = sheet(["Ed", "Flo", "Gus", "Hal"]);
        fs::write(folder.path().join("10C.csv"), &others).unwrap();
        assert_is_refused(&rank(&folder, &format!("marks.csv --by mark {select} -o 10C.csv")));
        prop_assert_eq!(fs::read_to_string(folder.path().join("10C.csv")).unwrap(), others);
    }
}
