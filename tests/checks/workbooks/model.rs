//! A workbook that can be saved in each format, and running the binary on it.

use std::ops::Range;

use proptest::prelude::*;

use super::writers;
use crate::support::{Ran, tiebreak};

#[derive(Clone, Debug)]
pub(super) enum Cell {
    Empty,
    Text(String),
    Number(f64),
    /// Shown as a percentage.
    Share(f64),
    /// With its stored result.
    Formula(Option<f64>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    pub(super) rows: Vec<Vec<Cell>>,
    /// All of these are counted from 0.
    pub(super) hidden_rows: Vec<usize>,
    pub(super) hidden_columns: Vec<usize>,
    pub(super) merges: Vec<Merge>,
}

#[derive(Clone, Debug)]
pub(super) struct Merge {
    pub(super) column: usize,
    pub(super) rows: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Book {
    pub(super) sheets: Vec<Sheet>,
    pub(super) is_calculation_off: bool,
}

impl Sheet {
    /// `=7` is a formula and its result, `=` one with none, and `^` is merged with the cell above.
    pub(super) fn of(csv: &str) -> Self {
        let mut sheet = Self { name: "Marks".into(), ..Self::default() };
        for (row, line) in csv.lines().enumerate() {
            let cells: Vec<&str> = line.split(',').collect();
            for column in (0..cells.len()).filter(|&column| cells[column] == "^") {
                let mut merges = sheet.merges.iter_mut();
                match merges.find(|merge| merge.column == column && merge.rows.end == row) {
                    Some(merge) => merge.rows.end += 1,
                    None => sheet.merges.push(Merge { column, rows: row - 1..row + 1 }),
                }
            }
            sheet.rows.push(cells.into_iter().map(Cell::of).collect());
        }
        sheet
    }

    pub(super) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(super) fn book(self) -> Book {
        Book::of([self])
    }
}

impl Cell {
    /// `'` makes text of a number.
    fn of(text: &str) -> Self {
        let share = text.strip_suffix('%').and_then(|number| number.parse::<f64>().ok());
        match (text.strip_prefix('='), share, text.parse()) {
            _ if matches!(text, "" | "^") => Self::Empty,
            (Some(result), ..) => Self::Formula(result.parse().ok()),
            (_, Some(percent), _) => Self::Share(percent / 100.0),
            (.., Ok(number)) => Self::Number(number),
            _ => Self::Text(text.trim_start_matches('\'').into()),
        }
    }
}

impl Book {
    pub(super) fn of(sheets: impl Into<Vec<Sheet>>) -> Self {
        Self { sheets: sheets.into(), is_calculation_off: false }
    }

    /// As [`rank_files`], with this as the file `book`.
    #[track_caller]
    pub(super) fn rank(&self, options: &str) -> Ran {
        rank_files(&[("book", self)], &format!("book {options}"))
    }
}

/// Runs `tiebreak rank` among these files, in each format. All must end alike.
#[track_caller]
pub(super) fn rank_files(files: &[(&str, &Book)], arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let [xlsx, xls, ods] = [writers::xlsx, writers::xls, writers::ods].map(|save| {
        for (name, book) in files {
            std::fs::write(folder.path().join(name), save(book)).unwrap();
        }
        let mut command = tiebreak(shell_words::split(&format!("rank {arguments}")).unwrap());
        Ran::from(command.current_dir(&folder).output().unwrap())
    });
    assert_eq!(xlsx, xls, "xlsx and xls");
    assert_eq!(xlsx, ods, "xlsx and ods");
    xlsx
}

#[track_caller]
pub(super) fn assert_prints(ran: Ran, output: &str) {
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(0), output), "{ran:?}");
}

#[track_caller]
pub(super) fn assert_refused(ran: Ran, status: i32, words: &[&str]) {
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(status), ""), "{ran:?}");
    assert!(words.iter().all(|words| ran.stderr.contains(words)), "{ran:?}");
}

/// A few different marks.
pub(super) fn marks() -> impl Strategy<Value = Vec<u32>> {
    prop::sample::subsequence(Vec::from_iter(51..100), 2..8).prop_shuffle()
}
