//! Rows that are kept for the standings, and reading them again as a batch.

use super::batch::{Batch, Cells};
use super::columns::Picks;
use super::lines::{Line, Lines, fetch_lines};
use super::records::Splitter;
use super::schema::Schema;
use crate::Kernel;
use crate::base::output::push_part;

/// The blocks of one table all have the same form.
pub(crate) enum Block {
    /// Those of a sheet that was only passed through.
    Lines(Lines),
    /// Rows of the schema's columns.
    Picks(Picks),
}

impl Block {
    /// Some rows of a batch, in ascending order.
    pub(crate) fn of(batch: &Batch<'_>, rows: &[u32]) -> Self {
        match batch.cells {
            Cells::Passing(records) => {
                let (text, ends) = records.tidied(rows);
                let mut lines = Lines::new(&text, &ends);
                lines.are_cut = records.is_mostly_padding;
                Self::Lines(lines)
            }
            Cells::Kept(_, picks) => Self::Picks(picks.only(rows)),
        }
    }

    /// Rows from any blocks of one table.
    pub(crate) fn gathered<'a, T>(rows: &[T], find: impl Fn(&T) -> (&'a Self, usize)) -> Self {
        if let Some(picks) = gathered_picks(rows, &find) {
            return Self::Picks(picks);
        }
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        each_line(rows, find, |_, lines| {
            for line in lines {
                push_part(&mut text, line.text, line.start..line.end);
                ends.push(text.len() as u32);
            }
        });
        Self::Lines(Lines::new(&text, &ends))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Lines(lines) => lines.count,
            Self::Picks(picks) => picks.len(),
        }
    }

    /// Whether it was made [of](Self::of) rows whose lines now lack the empty cells at their ends.
    pub(crate) fn has_cut_lines(&self) -> bool {
        matches!(self, Self::Lines(lines) if lines.are_cut)
    }

    pub(crate) fn bytes(&self, schema: &Schema) -> usize {
        match self {
            Self::Lines(lines) => lines.text.len(),
            Self::Picks(picks) => picks.len() * schema.row_bytes(),
        }
    }

    /// What a copy of the row takes.
    pub(crate) fn row_bytes(&self, row: usize) -> usize {
        match self {
            Self::Lines(lines) => lines.span(row).len(),
            Self::Picks(_) => size_of::<u32>(),
        }
    }
}

/// [`fetch_lines`] for rows of blocks. Says whether they are lines at all.
#[inline]
pub(crate) fn each_line<'a, T>(
    rows: &[T],
    find: impl Fn(&T) -> (&'a Block, usize),
    take: impl FnMut(&[T], &[Line<'a>]),
) -> bool {
    if matches!(rows.first().map(&find), Some((Block::Picks(_), _))) {
        return false;
    }
    let find_lines = |it: &T| match find(it) {
        (Block::Lines(lines), row) => (lines, row),
        _ => unreachable!("the blocks of a table have one form"),
    };
    fetch_lines(rows, find_lines, take);
    true
}

/// Where some rows are in their table, if that is kept.
pub(crate) fn gathered_picks<'a, T>(
    rows: &[T],
    find: impl Fn(&T) -> (&'a Block, usize),
) -> Option<Picks> {
    let (Block::Picks(_), _) = find(rows.first()?) else { return None };
    let position = |it: &T| match find(it) {
        (Block::Picks(picks), row) => picks.get(row) as u32,
        _ => unreachable!("the blocks of a table have one form"),
    };
    Some(Picks::Listed(rows.iter().map(position).collect()))
}

/// A thread's buffers for reading kept rows again.
#[derive(Default)]
pub(crate) struct BatchBuffer {
    text: Vec<u8>,
    splitter: Splitter,
    picks: Picks,
}

impl BatchBuffer {
    /// Rows from any blocks of one table.
    pub(crate) fn gather<'s, 'a, T>(
        &'s mut self,
        rows: &[T],
        find: impl Fn(&T) -> (&'a Block, usize),
        schema: &'s Schema,
        kernel: Kernel,
    ) -> Batch<'s> {
        if let Some(picks) = gathered_picks(rows, &find) {
            self.picks = picks;
            return Batch::of_columns(schema.kept_columns(), &self.picks);
        }
        self.text.clear();
        each_line(rows, find, |_, lines| {
            lines
                .iter()
                .for_each(|line| push_part(&mut self.text, line.text, line.start..line.end));
        });
        let split = self.splitter.split(&self.text, &schema.layout().tidied(), true, kernel);
        Batch::of_records(split.records, &[])
    }
}
