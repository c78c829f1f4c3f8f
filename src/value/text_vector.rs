//! One text for each row of a batch, left where it lies if that is possible.

use std::borrow::Cow;
use std::ops::Range;

use super::selection::items_in_turn;
use super::selection::items_of;
use crate::base::output::{fill, push_part};
use crate::base::vector::{prefetch, widest};

/// So many bytes follow the last text that was written, as readers take whole words at a time.
const PADDING: usize = 32;

const FETCHED: usize = 64;

/// By byte: 1 if a blank may start with it, and 2 if one may end with it.
const BLANK_ENDS: [u8; 256] = {
    let (mut ends, mut byte) = ([0; 256], 0);
    while byte < 256 {
        ends[byte] = match byte {
            ..=0x20 => 3,
            0xC2 | 0xE1..=0xE3 => 1,
            0x80..=0x8A | 0x9F | 0xA0 | 0xA8 | 0xA9 | 0xAF => 2,
            _ => 0,
        };
        byte += 1;
    }
    ends
};

#[inline]
pub(crate) fn may_end_in_a_blank(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| BLANK_ENDS[usize::from(byte)] & 2 != 0)
}

/// Every text is UTF-8, unless it is a key of several parts.
#[derive(Clone, Default)]
pub(crate) struct TextVector<'a> {
    pub(crate) bytes: Cow<'a, [u8]>,
    /// Where each text starts and ends.
    pub(crate) spans: Vec<[usize; 2]>,
}

impl<'a> TextVector<'a> {
    pub(crate) fn repeated(text: &'a str, rows: usize) -> Self {
        Self { bytes: text.as_bytes().into(), spans: vec![[0, text.len()]; rows] }
    }

    /// What `write` appends for each row.
    #[inline(always)]
    pub(crate) fn written(rows: usize, mut write: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        let (mut bytes, mut spans) = (Vec::with_capacity(16 * rows + PADDING), vec![[0; 2]; rows]);
        for (row, span) in spans.iter_mut().enumerate() {
            let start = bytes.len();
            write(row, &mut bytes);
            *span = [start, bytes.len()];
        }
        bytes.extend_from_slice(&[0; PADDING]);
        Self { bytes: bytes.into(), spans }
    }

    /// Each row's texts in all the `parts`, of which there is one at least, with a separator between them.
    pub(crate) fn joined(mut parts: Vec<Self>, separator: u8) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let (mut bytes, mut spans, mut start) = (Vec::new(), vec![[0; 2]; parts[0].len()], 0);
        Self::push_rows(&parts, [separator; 2], &mut bytes, |row, end| {
            (spans[row], start) = ([start, end - 1], end)
        });
        bytes.extend_from_slice(&[0; PADDING]);
        Self { bytes: bytes.into(), spans }
    }

    /// Appends each row's texts in all the `parts`, and tells `ended` the row and how long `out` then is.
    #[inline(always)]
    pub(crate) fn push_rows(
        parts: &[Self],
        [separator, row_end]: [u8; 2],
        out: &mut Vec<u8>,
        mut ended: impl FnMut(usize, usize),
    ) {
        let length = parts.iter().map(|part| part.total_length() + part.len()).sum();
        let parts = Vec::from_iter(parts.iter().map(|part| (&*part.bytes, &*part.spans)));
        let Some(((first, spans), later)) = parts.split_first() else { return };
        fill(
            out,
            length,
            #[inline(always)]
            |out| {
                for (row, &span) in spans.iter().enumerate() {
                    out.push::<32>(first, span);
                    for (bytes, spans) in later {
                        out.push_byte(separator);
                        out.push::<32>(bytes, spans[row]);
                    }
                    out.push_byte(row_end);
                    ended(row, out.end);
                }
            },
        );
    }

    /// Copies of texts that lie far apart, each as a part of some bytes, if `find` has all. They are sent for
    /// some at a time, well before they are read.
    #[inline(always)]
    pub(crate) fn fetched<'t, T>(
        places: &[T],
        send_for: impl Fn(&T),
        find: impl Fn(&T) -> Option<(&'t [u8], [usize; 2])>,
    ) -> Option<Self> {
        let (mut bytes, mut spans) =
            (Vec::with_capacity(32 * places.len()), vec![[0; 2]; places.len()]);
        let mut found = [(&[][..], [0; 2]); FETCHED];
        for (places, spans) in places.chunks(FETCHED).zip(spans.chunks_mut(FETCHED)) {
            places.iter().for_each(&send_for);
            let mut length = 0;
            for (found, place) in found.iter_mut().zip(places) {
                let (text, [start, end]) = find(place)?;
                prefetch(text.as_ptr().wrapping_add(start));
                prefetch(text.as_ptr().wrapping_add(start + 31));
                (*found, length) = ((text, [start, end]), length + end - start);
            }
            fill(
                &mut bytes,
                length,
                #[inline(always)]
                |out| {
                    for (own, &(text, span)) in spans.iter_mut().zip(&found) {
                        let start = out.end;
                        out.push::<32>(text, span);
                        *own = [start, out.end];
                    }
                },
            );
        }
        bytes.extend_from_slice(&[0; PADDING]);
        Some(Self { bytes: bytes.into(), spans })
    }

    pub(crate) fn first_empty(&self) -> Option<usize> {
        let is_empty = |&[start, end]: &[usize; 2]| start == end;
        // Only a length of 0 wraps around.
        let signs = |all: usize, &[start, end]: &[usize; 2]| all | (end - start).wrapping_sub(1);
        let signs = widest(
            #[inline(always)]
            || self.spans.iter().fold(0, signs),
        );
        (signs > isize::MAX as usize).then(|| self.spans.iter().position(is_empty))?
    }

    pub(crate) fn total_length(&self) -> usize {
        widest(
            #[inline(always)]
            || self.spans.iter().map(|[start, end]| end - start).sum(),
        )
    }

    /// A row of the first, a row of the second, and so on.
    pub(crate) fn in_turn(mut all: Vec<Self>) -> Self {
        let (count, rows) = (all.len(), all[0].len());
        if !all.iter().all(|texts| std::ptr::eq(&*texts.bytes, &*all[0].bytes)) {
            return Self::written(count * rows, |row, out| all[row % count].push(row / count, out));
        }
        let spans = items_in_turn(&Vec::from_iter(all.iter().map(|texts| &texts.spans[..])), rows);
        Self { spans, bytes: all.swap_remove(0).bytes }
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    fn span(&self, row: usize) -> Range<usize> {
        self.spans[row][0]..self.spans[row][1]
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: usize) -> &[u8] {
        &self.bytes[self.span(row)]
    }

    #[inline]
    pub(crate) fn text(&self, row: usize) -> &str {
        str::from_utf8(self.get(row)).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let bytes = &*self.bytes;
        self.spans.iter().map(move |&[start, end]| &bytes[start..end])
    }

    #[inline(always)]
    pub(crate) fn push(&self, row: usize, out: &mut Vec<u8>) {
        push_part(out, &self.bytes, self.span(row));
    }

    /// What `value` makes of each text, as a part of all the bytes.
    #[inline(always)]
    pub(crate) fn by_span<T>(&self, value: impl Fn(&[u8], usize, usize) -> T) -> Vec<T> {
        let bytes = &*self.bytes;
        self.spans.iter().map(|&[start, end]| value(bytes, start, end)).collect()
    }

    /// Just these rows, which are in ascending order.
    pub(crate) fn only(self, rows: &[u32]) -> Self {
        if rows.len() < self.len() {
            Self { spans: items_of(rows, &self.spans), ..self }
        } else {
            self
        }
    }

    /// These rows, in any order.
    pub(crate) fn picked(mut self, rows: &[u32]) -> Self {
        self.spans = rows.iter().map(|&row| self.spans[row as usize]).collect();
        self
    }

    /// 1 for each row that has this text, and else 0.
    pub(crate) fn equal_to(&self, text: &[u8]) -> Vec<i64> {
        let (bytes, mask) = (
            &*self.bytes,
            u64::MAX.unbounded_shr(64u32.saturating_sub(8 * text.len().min(8) as u32)),
        );
        let word = text.iter().take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let is_equal = |&[start, end]: &[usize; 2]| match bytes[start..].first_chunk() {
            Some(own) if text.len() <= 8 => {
                (end - start == text.len()) & (u64::from_le_bytes(*own) & mask == word)
            }
            _ => bytes[start..end].iter().eq(text),
        };
        self.spans.iter().map(|span| is_equal(span).into()).collect()
    }

    pub(crate) fn into_owned(self) -> TextVector<'static> {
        match self.bytes {
            Cow::Owned(bytes) => TextVector { bytes: bytes.into(), spans: self.spans },
            Cow::Borrowed(text) => {
                let (mut bytes, mut spans) = (Vec::new(), self.spans);
                let length = spans.iter().map(|[start, end]| end - start).sum();
                fill(&mut bytes, length, |out| {
                    for span in &mut spans {
                        let start = out.end;
                        out.push::<32>(text, *span);
                        *span = [start, out.end];
                    }
                });
                bytes.extend_from_slice(&[0; PADDING]);
                TextVector { bytes: bytes.into(), spans }
            }
        }
    }

    /// Without the blanks that [`str::trim`] takes off.
    pub(crate) fn trimmed(mut self) -> Self {
        let bytes = &*self.bytes;
        for span in &mut self.spans {
            let may_be_blank = |at: usize, end: u8| {
                bytes.get(at).map_or(end, |&byte| BLANK_ENDS[usize::from(byte)] & end)
            };
            let is_padded =
                may_be_blank(span[0], 1) | may_be_blank(span[1].wrapping_sub(1), 2) != 0;
            if is_padded & (span[0] < span[1]) {
                *span = unpadded(&bytes[span[0]..span[1]]).map(|at| span[0] + at);
            }
        }
        self
    }
}

/// Where a text starts and ends without its blanks. Outside ASCII, those start with one of four bytes.
#[inline(never)]
fn unpadded(text: &[u8]) -> [usize; 2] {
    match text {
        [..=b' ' | 0xC2 | 0xE1..=0xE3, ..]
        | [.., ..=b' ']
        | [.., 0xC2, _]
        | [.., 0xE1..=0xE3, _, _] => {
            let text = str::from_utf8(text).unwrap_or_default();
            let start = text.len() - text.trim_start().len();
            [start, start + text.trim().len()]
        }
        _ => [0, text.len()],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::TextVector;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn texts_are_trimmed_as_strings_are(text in "\\s{0,2}[aé中…\u{7F}\u{1}\\s]{0,3}\\s{0,2}") {
            let trimmed = TextVector::repeated(&text, 1).trimmed();
            prop_assert_eq!(trimmed.text(0), text.trim());
        }

        #[test]
        fn texts_are_compared_as_strings_are(own in "a{0,9}b?", other in "a{0,9}b?") {
            let texts = TextVector::written(1, |_, out| out.extend(own.bytes()));
            prop_assert_eq!(texts.equal_to(other.as_bytes()), [i64::from(own == other)]);
        }
    }
}
