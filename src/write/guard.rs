//! Finding the cells that a spreadsheet would take for a formula.

use crate::base::vector::{Job, LANES, Simd, Vector};
use crate::value::{is_numeral, plain_places};

const SIGNS: [u8; 6] = *b"=+-@\t\r";

pub(super) fn needs_guard(text: &str) -> bool {
    match text.as_bytes() {
        [b'+' | b'-'] => false,
        [b'+' | b'-', ..] => !is_numeral(text) && text.trim_end().len() > 1,
        [first, ..] => SIGNS.contains(first),
        [] => false,
    }
}

/// Whether some cell of these lines may need a guard.
pub(super) struct MayNeedGuards<'a> {
    pub(super) lines: &'a [u8],
    pub(super) separator: u8,
}

impl MayNeedGuards<'_> {
    /// Whether each of the `signs`, which are bits for the bytes from `at` on, is the minus of a cell such as `-7.25`.
    /// Adding a bit at the start of a run of digits carries it to just past the run.
    #[inline(always)]
    fn has_only_numbers<S: Simd>(&self, simd: S, at: usize, signs: u32) -> bool {
        let Some(text) = self.lines.get(at - 1..at + 2 * LANES) else { return false };
        let (low, high) = (simd.load_at(text, 1), simd.load_at(text, 1 + LANES));
        let (zero, nine, mut digits) = (simd.splat(b'0'), simd.splat(b'9'), 0);
        for bytes in [high, low] {
            digits = digits << LANES | u64::from(bytes.max(zero).min(nine).eq(bytes).mask());
        }
        let mut equal = [0; 4];
        for (bits, byte) in equal.iter_mut().zip([b'-', b'.', b'\n', self.separator]) {
            *bits = u64::from(low.eq(simd.splat(byte)).mask())
                | u64::from(high.eq(simd.splat(byte)).mask()) << LANES;
        }
        let [minuses, points, line_ends, separators] = equal;
        let unquoted = signs & !simd.load_at(text, 0).eq(simd.splat(b'"')).mask();
        let past = |marks: u64| digits.wrapping_add(marks << 1 & digits) & !digits;
        let past_wholes = past(u64::from(unquoted) & minuses);
        let ends = (past_wholes | past(past_wholes & points)) & (line_ends | separators);
        ends.count_ones() == signs.count_ones()
            && !matches!(self.separator, b'-' | b'.' | b'0'..=b'9')
    }

    fn is_suspect(&self, at: usize) -> bool {
        let (lines, ends_a_cell) =
            (self.lines, |byte: &u8| *byte == self.separator || *byte == b'\n');
        match at.checked_sub(1).map(|before| lines[before]) {
            Some(b'"') => SIGNS.contains(&lines[at]),
            Some(before) if !ends_a_cell(&before) => false,
            _ => {
                let cell = lines[at..].split(ends_a_cell).next().unwrap_or_default();
                plain_places(cell).is_none() && needs_guard(&String::from_utf8_lossy(cell))
            }
        }
    }
}

impl Job for MayNeedGuards<'_> {
    type Output = bool;

    /// Only a sign that follows the edge of a cell is looked into.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let (mut at, length) = (1, self.lines.len());
        while at + LANES <= length {
            let (before, here) = (simd.load_at(self.lines, at - 1), simd.load_at(self.lines, at));
            let edges = before
                .eq(simd.splat(self.separator))
                .or(before.eq(simd.splat(b'\n')))
                .or(before.eq(simd.splat(b'"')));
            let mut signs = simd.splat(0);
            for sign in SIGNS {
                signs = signs.or(here.eq(simd.splat(sign)));
            }
            let mut found = edges.and(signs).mask();
            if found != 0 && self.has_only_numbers(simd, at, found) {
                found = 0;
            }
            while found != 0 {
                if self.is_suspect(at + found.trailing_zeros() as usize) {
                    return true;
                }
                found &= found - 1;
            }
            at += LANES;
        }
        (0..length.min(1)).chain(at..length).any(|at| self.is_suspect(at))
    }
}
