//! Taking off the quotes that no cell needs, as many programs put them around all text.

use crate::base::output::fill;
use crate::base::vector::{Job, LANES, Simd, Vector};

/// Copies `text` without those and without its carriage returns, and tells whether any quote is left.
pub(super) struct DropNeedlessQuotes<'a> {
    pub(super) text: &'a [u8],
    pub(super) separator: u8,
    /// The place of each separator and line feed, as [`FindEnds`](super::ends::FindEnds) found them. They become
    /// those in the copy.
    pub(super) ends: &'a mut [u32],
    pub(super) copy: &'a mut Vec<u8>,
}

impl Job for DropNeedlessQuotes<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let Self { text, separator, ends, copy } = self;
        let (mut start, mut has_quotes) = (0, false);
        copy.clear();
        fill(
            copy,
            text.len(),
            #[inline(always)]
            |copy| {
                for end in ends {
                    let sign = *end as usize;
                    let mut cell =
                        [start, sign - usize::from(text[sign.saturating_sub(1)] == b'\r')];
                    if text[start] == b'"' {
                        let is_needless =
                            first_sign(simd, &text[start + 1..], separator) == cell[1] - start - 2;
                        cell =
                            [start + usize::from(is_needless), cell[1] - usize::from(is_needless)];
                        has_quotes |= !is_needless;
                    }
                    copy.push::<LANES>(text, cell);
                    (*end, start) = (copy.end as u32, sign + 1);
                    copy.push_byte(text[sign]);
                }
            },
        );
        has_quotes
    }
}

/// Where the first quote or separator is.
#[inline(always)]
fn first_sign<S: Simd>(simd: S, text: &[u8], separator: u8) -> usize {
    if let Some(window) = text.first_chunk() {
        let bytes = simd.load(window);
        let signs = bytes.eq(simd.splat(b'"')).or(bytes.eq(simd.splat(separator))).mask();
        if signs != 0 {
            return signs.trailing_zeros() as usize;
        }
    }
    memchr::memchr2(b'"', separator, text).unwrap_or(text.len())
}
