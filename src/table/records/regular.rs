//! Whether text that was split the fast way can be used as it lies.

use std::ops::Range;

use super::{LONGEST_CELL, Layout, Records, RowEnds};
use crate::base::vector::{collected, widest};

impl Records<'_> {
    /// Whether each row ends at a line feed, is neither empty nor the header, and has nothing past
    /// the last column.
    pub(super) fn is_regular(&self, layout: &Layout<'_>) -> bool {
        let bytes = self.bytes();
        // A header starts as the first name does, in capitals or not.
        let (opening, mask) = match layout.header.first().map(|it| it.trim().as_bytes()) {
            Some(&[first, second, ..]) => ([first, second], 0xDFDF),
            Some(&[first]) => ([first, 0], 0x00DF),
            _ => ([0xFF; 2], 0xFFFF),
        };
        let (opening, separator) =
            (u32::from(u16::from_le_bytes(opening)), u32::from(self.separator));
        // Or, as an empty row does, with a blank, a separator, a quote or a byte-order mark.
        let may_open_no_data = move |start: u32| {
            let first = start & 0xFF;
            (first <= 0x20)
                | (first == separator)
                | (first == 0x22)
                | (first == 0xC2)
                | (first == 0xEF)
                | (first.wrapping_sub(0xE1) < 3)
                | ((start ^ opening) & mask == 0)
        };
        let is_suspect = |at: usize| {
            may_open_no_data(
                bytes[at..].first_chunk().map_or(0, |two| u16::from_le_bytes(*two).into()),
            )
        };
        // Each row's end with the three bytes after it, which are looked at side by side.
        let four = move |(_, ends): RowEnds<'_>| {
            let end = ends[ends.len() - 1] as usize;
            bytes.get(end..end + 4).map_or_else(
                || u32::from(bytes[end]),
                |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]),
            )
        };
        let fours = collected(self.row_ends().map(four));
        let (mut are_lines, mut has_suspects) = (true, is_suspect(0));
        widest(
            #[inline(always)]
            || {
                are_lines =
                    fours.iter().fold(0, |any, four| any | four ^ u32::from(b'\n')) as u8 == 0;
                let starts = fours[..self.rows - 1].iter().map(|four| four >> 8);
                has_suspects |=
                    starts.fold(0, |any, start| any | u32::from(may_open_no_data(start))) != 0;
            },
        );
        let is_no_data = |row: usize| {
            let start = self.span(row, 0..1).start;
            is_suspect(start + usize::from(bytes[start] == b'"')) && self.is_no_data(row, layout)
        };
        let is_short = |row| self.span(row, 0..self.stride).len() <= LONGEST_CELL;
        are_lines
            && !(has_suspects && (0..self.rows).any(is_no_data))
            && (bytes.len() <= LONGEST_CELL || (0..self.rows).all(is_short))
            && (self.stride == self.width
                || (0..self.rows).all(|row| self.is_empty(row, self.width..self.stride)))
    }

    #[inline(never)]
    fn is_no_data(&self, row: usize, layout: &Layout<'_>) -> bool {
        self.is_empty(row, 0..self.width) || layout.is_header(|column| self.cell(row, column))
    }

    #[inline(never)]
    fn is_empty(&self, row: usize, mut columns: Range<usize>) -> bool {
        columns.all(|column| self.cell(row, column).trim_start().is_empty())
    }
}
