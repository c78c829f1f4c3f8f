//! What each format implements, and what the writers share.

use foldhash::HashSet;
use std::io::{self, Write};

use crate::base::note::Note;
use crate::base::output::write_pieces;
use crate::base::parallel;
use crate::table::Page;
use crate::table::{Cursor, Report};
use crate::value::{Style, TextVector, Values};

pub(crate) trait Writer {
    /// Returns the notes on the writing.
    fn write(&self, report: &dyn Report, look: &Look, out: &mut dyn Write)
    -> io::Result<Vec<Note>>;

    /// Whether it can be shown on a terminal.
    fn is_text(&self) -> bool {
        true
    }

    /// Whether it tells of the rows behind the cutoff, which then have to be kept.
    fn tells_of_all_rows(&self) -> bool {
        false
    }
}

/// The options that writers go by. Each takes those that it has a use for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub(crate) title: Option<String>,
    pub(super) about: Option<String>,
    pub(crate) is_verbatim: bool,
    pub(super) is_colored: bool,
    /// Whether the output is a file that Excel is to open.
    pub(super) is_csv_file: bool,
}

/// Writes `head`, what `format` makes of each page on any thread, and `tail`. `format` is told
/// whether its page is the first.
pub(super) fn write_pages(
    report: &dyn Report,
    out: &mut dyn Write,
    [head, tail]: [&[u8]; 2],
    format: impl Fn(&mut dyn Cursor, bool, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let (pages, threads) = report.pages();
    write_pieces(out, threads, pages.max(1), |cursor: &mut Option<_>, number, buffer| {
        if number == 0 {
            buffer.extend_from_slice(head);
        }
        if number < pages {
            let cursor = cursor.get_or_insert_with(|| report.cursor());
            cursor.turn_to(number);
            format(&mut **cursor, number == 0, buffer);
        }
        if number + 1 >= pages {
            buffer.extend_from_slice(tail);
        }
    })
}

/// Works on each page on any thread, and hands the results to `take` in order.
pub(super) fn each_page<R: Default + Send>(
    report: &dyn Report,
    work: impl Fn(&mut dyn Page<'_>) -> R + Sync,
    take: impl FnMut(R) -> io::Result<()>,
) -> io::Result<()> {
    let (pages, threads) = report.pages();
    let work_on = |cursor: &mut Option<_>, number| {
        let (cursor, mut result) = (cursor.get_or_insert_with(|| report.cursor()), R::default());
        cursor.turn_to(number);
        cursor.read(&mut |page| result = work(page));
        result
    };
    parallel::map_in_order(threads, pages, work_on, take)
}

/// By column: what `print` makes of its values on a page, if they are known without reading the page. The
/// value of a tie is printed once.
pub(super) fn known_texts(
    report: &dyn Report,
    cursor: &dyn Cursor,
    print: impl Fn(&Values, usize) -> TextVector<'static>,
) -> Vec<Option<TextVector<'static>>> {
    let texts = |at: usize| {
        let changes = cursor.changes(&mut [at].into_iter());
        let (&rows, firsts) = changes.split_last()?;
        let texts = print(&cursor.known(at, firsts)?, at);
        if firsts.len() == rows as usize {
            return Some(texts);
        }
        let mut owners = vec![0; rows as usize];
        firsts[1..].iter().for_each(|&row| owners[row as usize] = 1);
        owners.iter_mut().fold(0, |before, owner| {
            *owner += before;
            *owner
        });
        Some(texts.picked(&owners))
    };
    report
        .columns()
        .iter()
        .enumerate()
        .map(|(at, column)| column.is_known.then(|| texts(at))?)
        .collect()
}

/// How each column prints its numbers.
pub(super) fn styles(report: &dyn Report, decimal_mark: u8) -> Vec<Style> {
    report.columns().iter().map(|column| Style { places: column.places, decimal_mark }).collect()
}

/// The columns' names. One that stands again gets `_2`, `_3` and so on, since a reader would keep only
/// one of its values.
pub(crate) fn unique_names(report: &dyn Report) -> Vec<String> {
    let names = report.columns().iter().map(|column| column.name());
    let (all, mut taken): (HashSet<&str>, _) = (names.clone().collect(), HashSet::default());
    let mut copy = 1;
    let unique = |name: &str| {
        let mut unique = name.to_string();
        while (unique != name && all.contains(unique.as_str())) || !taken.insert(unique.clone()) {
            copy += 1;
            unique = format!("{name}_{copy}");
        }
        unique
    };
    names.map(unique).collect()
}
