//! The fast way through JSON: it is cut at line ends or where objects seem to start, and the pieces are read
//! side by side.
//! A cut that was within an object leaves a piece that cannot be read, and so does any fault.

use serde_json::value::RawValue;

use super::block::{Block, unquoted};
use crate::base::{input, parallel};
use crate::table::LONGEST_ROW;
use crate::value::start_alike;
use crate::{Error, Input, Options};

/// What is still to be read of a piece.
struct Rest<'a> {
    text: &'a str,
    at: usize,
    /// How many line ends have been passed.
    line: u64,
}

/// All that stands between a value and the one before, or the start of its object.
struct Lead {
    /// Where it was first seen.
    start: usize,
    length: usize,
    line_ends: u64,
    column: usize,
}

/// The objects of the text, of which there are two at least, in pieces of some times `block_bytes`.
pub(super) fn blocks(text: &str, block_bytes: usize, threads: usize) -> Option<Vec<Block>> {
    const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];
    let body = text.trim_start_matches(BLANKS);
    let line = 1 + text[..text.len() - body.len()].matches('\n').count() as u64;
    let listed = body.strip_prefix('[').map(|rest| rest.trim_end_matches(BLANKS).strip_suffix(']'));
    let (mut rest, mut pieces) = (listed.unwrap_or(Some(body))?, Vec::new());
    while !rest.is_empty() {
        let starts_an_object = |&at: &usize| {
            let before = rest[..at].trim_end_matches(BLANKS);
            let before =
                if listed.is_some() { before.strip_suffix(',').unwrap_or("") } else { before };
            before.trim_end_matches(BLANKS).ends_with('}')
                && rest[at + 1..].trim_start_matches(BLANKS).starts_with('"')
        };
        let skipped = rest.len().min(3 * block_bytes);
        let cut = memchr::memchr_iter(b'{', &rest.as_bytes()[skipped..])
            .map(|at| skipped + at)
            .find(starts_an_object);
        let piece;
        (piece, rest) = rest.split_at(cut.unwrap_or(rest.len()));
        pieces.push((piece, rest.is_empty()));
    }
    let read = |(text, is_last)| Rest { text, at: 0, line: 0 }.objects(listed.is_some(), is_last);
    numbered(parallel::map(threads, pieces, read).into_iter().collect::<Option<_>>()?, line)
}

/// The same for an object on each line. The input is never all in memory.
pub(super) fn lines(input: Input<'_>, options: &Options) -> Option<Vec<Block>> {
    let read = |(): &mut (),
                input::Block { bytes, offset }: input::Block<'_>,
                piece: &mut Option<(Block, u64)>| {
        let text = simdutf8::basic::from_utf8(bytes).ok().filter(|text| text.len() <= LONGEST_ROW);
        let text =
            text.map(|text| text.strip_prefix('\u{FEFF}').filter(|_| offset == 0).unwrap_or(text));
        *piece = text.and_then(|text| Rest { text, at: 0, line: 0 }.objects(false, false));
    };
    let mut pieces = Vec::new();
    let take = |_: input::Block<'_>, piece: &mut Option<_>| {
        pieces.push(piece.take().ok_or_else(|| Error::data(None, "these are no JSON Lines"))?);
        Ok(())
    };
    input.blocks(&options.for_sheets(6), LONGEST_ROW, || (), read, take).ok()?;
    numbered(pieces, 1)
}

/// The blocks with their lines counted on from `line`, if they have two objects at least. Each comes with the
/// number of its line ends.
fn numbered(pieces: Vec<(Block, u64)>, mut line: u64) -> Option<Vec<Block>> {
    let number = |(mut block, lines): (Block, u64)| {
        block.lines.iter_mut().for_each(|own| *own += line);
        line += lines;
        block
    };
    let blocks = Vec::from_iter(pieces.into_iter().map(number));
    (blocks.iter().map(|block| block.lines.len()).sum::<usize>() > 1).then_some(blocks)
}

impl<'a> Rest<'a> {
    /// The next byte that is no blank, which stays.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                blank @ (b' ' | b'\t' | b'\r' | b'\n') => {
                    (self.at, self.line) = (self.at + 1, self.line + u64::from(blank == b'\n'));
                }
                other => return Some(other),
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, sign: u8) -> bool {
        let is_there = self.peek() == Some(sign);
        self.at += usize::from(is_there);
        is_there
    }

    /// The string that starts here, unless it has an escape or is at the very end.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a str> {
        const ONES: u64 = u64::MAX / 0xFF;
        let below = |word: u64, end: u64| word.wrapping_sub(ONES * end) & !word & (ONES * 0x80);
        let (start, mut end) = (self.at + 1, self.at + 1);
        loop {
            let word = u64::from_le_bytes(*self.text.as_bytes().get(end..)?.first_chunk()?);
            let stops =
                below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5C), 1);
            end += stops.trailing_zeros() as usize / 8;
            if stops != 0 {
                self.at = (self.text.as_bytes()[end] == b'"').then_some(end + 1)?;
                return self.text.get(start..end);
            }
        }
    }

    /// The number that starts here, if it has no exponent.
    #[inline(always)]
    fn plain_number(&mut self) -> Option<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let past_digits =
            |from: usize| from + bytes[from..].iter().take_while(|it| it.is_ascii_digit()).count();
        let first = start + usize::from(bytes[start] == b'-');
        let mut end = Some(past_digits(first))
            .filter(|&end| end == first + 1 || end > first && bytes[first] != b'0')?;
        if bytes.get(end) == Some(&b'.') {
            end = Some(past_digits(end + 1)).filter(|&past| past > end + 1)?;
        }
        self.at = (*bytes.get(end)? | 0x20 != b'e').then_some(end)?;
        self.text.get(start..end)
    }

    /// Any value, as it is written.
    #[inline(never)]
    fn value(&mut self) -> Option<&'a str> {
        let values = serde_json::Deserializer::from_str(&self.text[self.at..]);
        let value = values.into_iter::<&RawValue>().next()?.ok()?.get();
        self.at += value.len();
        self.line += value.matches('\n').count() as u64;
        Some(value)
    }

    /// All objects, and the number of line ends. In a list, a comma follows each but the last of all.
    fn objects(mut self, are_listed: bool, is_last: bool) -> Option<(Block, u64)> {
        let mut block = Block::default();
        // By its place in the last object that had one there.
        let mut leads: Vec<Lead> = Vec::new();
        while self.take(b'{') {
            let line = self.line;
            for place in 0.. {
                let rest = &self.text.as_bytes()[self.at..];
                match leads.get(place) {
                    Some(lead)
                        if lead.length <= rest.len()
                            && start_alike(
                                &self.text.as_bytes()[lead.start..],
                                rest,
                                lead.length,
                            ) =>
                    {
                        (self.at, self.line) = (self.at + lead.length, self.line + lead.line_ends);
                    }
                    _ => {
                        let (start, first_line) = (self.at, self.line);
                        if self.take(b'}') {
                            break;
                        }
                        ((place == 0 || self.take(b',')) && self.peek()? == b'"').then_some(())?;
                        let column =
                            block.column(&unquoted(self.value()?, line).ok()?, line).ok()?;
                        self.take(b':').then(|| self.peek())??;
                        leads.truncate(place);
                        leads.push(Lead {
                            start,
                            length: self.at - start,
                            line_ends: self.line - first_line,
                            column,
                        });
                    }
                }
                self.cell(&mut block, leads[place].column)?;
            }
            block.lines.push(line);
            let has_comma = are_listed && self.take(b',');
            (!are_listed || has_comma != (is_last && self.peek().is_none())).then_some(())?;
        }
        (self.peek().is_none() && !block.lines.is_empty()).then(|| (block.padded(), self.line))
    }

    #[inline(always)]
    fn cell(&mut self, block: &mut Block, column: usize) -> Option<()> {
        let cells = block.cells(column)?;
        let is_done = match self.peek()? {
            b'"' => self.plain_string().map(|text| cells.push(text)),
            _ => self.plain_number().map(|number| cells.push_plain_number(number)),
        };
        is_done.or_else(|| block.put(column, self.value()?, self.line).ok())
    }
}
