//! The files that a table's rows were stacked from. Its lines are counted on through all of them.

use std::path::Path;
use std::sync::Arc;

use super::maxima::Maxima;
use super::schema::Schema;
use crate::value::Number;

#[derive(Clone, Default)]
pub(crate) struct Files {
    all: Vec<File>,
    /// How many of the table's columns are theirs, or are made by `--unpivot`. Those of `--sides` follow, and then the joined ones.
    pub(crate) width: usize,
    /// For each column of `--sides`: the column that each side's cell is a copy of, if it is one.
    pub(crate) sides: Vec<[Option<usize>; 2]>,
    /// How many rows `--unpivot` makes of each, if it is given.
    pub(crate) unpivoted_rows: Option<usize>,
    pub(crate) maxima: Arc<Maxima>,
}

#[derive(Clone)]
struct File {
    name: String,
    stem: String,
    lines_before: u64,
    counts_rows: bool,
}

/// A file's name without its folder and its extension. Standard input is `input`.
pub(crate) fn stem(name: &str) -> String {
    let path = Path::new(name.strip_suffix(".gz").unwrap_or(name));
    match path.file_stem().filter(|_| name != "standard input") {
        Some(stem) => stem.to_string_lossy().into(),
        None => "input".into(),
    }
}

impl Files {
    pub(crate) fn push(&mut self, name: &str, stem: &str, lines_before: u64, schema: &Schema) {
        let counts_rows = schema.dialect.counts_rows;
        self.all.push(File { name: name.into(), stem: stem.into(), lines_before, counts_rows });
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// How many rows of the table each row of the files has become.
    #[inline]
    pub(crate) fn rows_a_line(&self) -> usize {
        self.unpivoted_rows.unwrap_or(1) << u8::from(!self.sides.is_empty())
    }

    /// What gives a row's id the number of the sheet's row that it was made of, from 1.
    #[inline(always)]
    pub(crate) fn row_numbering(&self) -> impl Fn(u32) -> i64 + use<> {
        let times = self.rows_a_line() as u32;
        move |id| i64::from(if times == 1 { id } else { id / times }) + 1
    }

    /// What the row of maxima of this line's file has in a column.
    pub(crate) fn maximum(&self, line: u64, column: usize) -> Option<&Number> {
        self.maxima.of([self.number(line), self.len()], column)
    }

    /// Which of the files a line is in, from 0.
    pub(crate) fn number(&self, line: u64) -> usize {
        self.all.partition_point(|file| file.lines_before < line).saturating_sub(1)
    }

    /// The line that is counted through all files, for one of the file with this name.
    pub(crate) fn line_among_all(&self, name: Option<&str>, line: u64) -> Option<u64> {
        let file = self.all.iter().find(|file| name.is_none_or(|name| name == file.name))?;
        Some(file.lines_before + line)
    }

    fn of(&self, line: u64) -> Option<&File> {
        self.all.get(self.number(line))
    }

    /// The name of a line's file, and the line's number in it.
    pub(crate) fn place(&self, line: u64) -> (&str, u64) {
        self.of(line).map_or(("input", line), |file| (&file.name, line - file.lines_before))
    }

    pub(crate) fn stem(&self, line: u64) -> &str {
        self.of(line).map_or("input", |file| &file.stem)
    }

    /// `line 4`, or with several files `line 4 of 10A.csv`.
    pub(crate) fn shown(&self, line: u64) -> String {
        let unit = if self.of(line).is_some_and(|file| file.counts_rows) { "row" } else { "line" };
        match self.place(line) {
            (name, line) if self.len() > 1 => {
                format!("{unit} {line} of {}", crate::base::text::printable(name))
            }
            _ => format!("{unit} {line}"),
        }
    }
}
