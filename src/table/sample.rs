//! The first mebibyte of a table, as text.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::columns::{BLOCK_ROWS, Columns, Picks};
use super::records::Separator;
use crate::base::input::Head;
use crate::value::TextVector;

pub(crate) const SAMPLE_BYTES: usize = 1 << 20;
const OPENING_BYTES: usize = 4 << 10;

/// A table's first rows are printed in this many pieces, each twice as long as the one before.
const PIECES: usize = 21;

pub(crate) enum Sample {
    Text(Head),
    /// The rows as they print, so that a text cell with two readings is settled as in a file of them.
    /// Each piece is printed when it is first needed.
    Kept(Arc<Columns>, Box<[OnceLock<Vec<u8>>; PIECES]>),
}

impl Sample {
    pub(crate) const NONE: Self = Self::Text(Head::Copied(Vec::new()));

    pub(super) fn of_columns(columns: Arc<Columns>) -> Self {
        Self::Kept(columns, Default::default())
    }

    /// Shows `visit` the text in pieces until it breaks, and tells it whether each ends with a row. Says
    /// whether it saw the whole table.
    ///
    /// A file that fails now shows nothing, and its fault is reported where it is read in full.
    pub(super) fn each_piece(
        &self,
        separator: Separator,
        mut visit: impl FnMut(&[u8], bool) -> ControlFlow<()>,
    ) -> bool {
        let (columns, pieces) = match self {
            Self::Text(head) => {
                let bytes = head.bytes(SAMPLE_BYTES).unwrap_or_default();
                let is_whole = bytes.len() < SAMPLE_BYTES;
                return visit(&bytes, is_whole).is_continue() && is_whole;
            }
            Self::Kept(columns, pieces) => (columns, pieces),
        };
        let mut room = SAMPLE_BYTES;
        for (at, piece) in pieces.iter().enumerate() {
            let rows = ((1 << at) - 1).min(columns.rows())..((2 << at) - 1).min(columns.rows());
            let piece = piece.get_or_init(|| printed(columns, Picks::Range(rows), separator, room));
            room = room.saturating_sub(piece.len());
            if visit(piece, true).is_break() || room == 0 {
                return false;
            }
        }
        true
    }

    /// Whether a `test` passes some text that has a column's cells in it, and perhaps others. No
    /// table is printed for that.
    pub(super) fn may_pass(&self, column: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        let columns = match self {
            Self::Text(head) => return test(&head.bytes(SAMPLE_BYTES).unwrap_or_default()),
            Self::Kept(columns, _) => columns,
        };
        let (own, mut printed) =
            (columns.all().get(column).filter(|_| columns.holds_text(column)), 0);
        let blocks = own.into_iter().flat_map(|own| own.blocks(BLOCK_ROWS));
        let mut sampled = blocks.map_while(|rows| {
            let texts =
                (printed < SAMPLE_BYTES).then(|| columns.texts(&Picks::Range(rows), column))?;
            printed += texts.total_length() + texts.len() * columns.all().len();
            Some(texts.into_owned())
        });
        sampled.any(|texts| test(&texts.bytes))
    }

    /// The very start of a sheet, which is all that most questions need, and is quicker to read.
    pub(super) fn opening(&self) -> Cow<'_, [u8]> {
        if let Self::Text(head) = self {
            head.bytes(OPENING_BYTES).unwrap_or_default()
        } else {
            Cow::default()
        }
    }

    /// Whether the column's cells are values that were only printed here, and so prove nothing.
    pub(super) fn is_typed(&self, column: usize) -> bool {
        matches!(self, Self::Kept(columns, _) if !columns.holds_text(column))
    }

    /// A sample that is kept for long must not depend on its file.
    pub(super) fn copied(&self) -> io::Result<Self> {
        Ok(match self {
            Self::Text(head) => Self::Text(head.copied()?),
            Self::Kept(columns, pieces) => Self::Kept(columns.clone(), pieces.clone()),
        })
    }
}

/// The rows as CSV, up to the one that fills the `room`.
fn printed(columns: &Columns, rows: Picks, separator: Separator, room: usize) -> Vec<u8> {
    let mut text = Vec::new();
    if rows.len() > 0 {
        let pieces = columns.lines(&rows, 0..columns.all().len(), separator.0);
        for line in TextVector::joined(pieces, separator.0).iter() {
            if text.len() >= room {
                break;
            }
            text.extend_from_slice(line);
            text.push(b'\n');
        }
    }
    text
}
