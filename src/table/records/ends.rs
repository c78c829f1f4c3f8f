//! The fast way of finding where cells end: 64 bytes at a time, as bit masks.
//!
//! It takes text whose quotes follow RFC 4180, whose quoted cells keep to one line, and whose lines
//! end in LF or CRLF. It gives up on anything else.

use crate::base::vector::{Job, Simd, Vector};
use crate::value::list_bits;

/// Finds the separators and line feeds of `text` that are outside quotes.
pub(super) struct FindEnds<'a> {
    pub(super) text: &'a [u8],
    pub(super) separator: u8,
    /// The places go here, from index 1 on. It is lengthened as needed, and never shortened.
    pub(super) ends: &'a mut Vec<u32>,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) ends: usize,
    pub(super) lines: usize,
    pub(super) returns: usize,
    pub(super) has_quotes: bool,
    /// Whether some quoted cell holds neither a separator nor a quote.
    pub(super) has_needless_quotes: bool,
    pub(super) has_inner_quotes: bool,
    /// Whether some cell may start or end with a blank.
    pub(super) has_padding: bool,
}

/// What one stretch of 64 bytes tells the next. All but `inside` are 0 or 1.
#[derive(Default)]
struct Carry {
    /// All ones within quotes.
    inside: u64,
    after_end: u64,
    after_close: u64,
    after_return: u64,
    after_blank: u64,
    after_edge: u64,
    /// A quoted cell has held no separator so far, and such a cell has just had a quote.
    plain: bool,
    after_plain: u64,
}

#[inline(always)]
fn equal<V: Vector>([low, high]: [V; 2], byte: V) -> u64 {
    u64::from(low.eq(byte).mask()) | u64::from(high.eq(byte).mask()) << 32
}

/// Each bit is the parity of the bits up to it: for quotes, the bytes from an opening one up to
/// its closing one.
#[inline(always)]
fn parities(mut bits: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        bits ^= bits << shift;
    }
    bits
}

/// The bits moved to the following byte, with the last of them kept for the next stretch.
#[inline(always)]
fn following(bits: u64, carry: &mut u64) -> u64 {
    bits << 1 | std::mem::replace(carry, bits >> 63)
}

/// Outside ASCII, a blank starts with one of four bytes.
fn may_have_wide_blanks(text: &[u8]) -> bool {
    memchr::memchr(0xC2, text).or_else(|| memchr::memchr3(0xE1, 0xE2, 0xE3, text)).is_some()
}

impl Job for FindEnds<'_> {
    type Output = Option<Found>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Found> {
        let has = |byte| memchr::memchr(byte, self.text).is_some();
        match memchr::memchr2(b'"', b'\r', self.text).map(|_| (has(b'"'), has(b'\r'))) {
            None => self.find::<S, false, false>(simd),
            Some((true, false)) => self.find::<S, true, false>(simd),
            Some((false, _)) => self.find::<S, false, true>(simd),
            Some((true, true)) => self.find::<S, true, true>(simd),
        }
    }
}

impl FindEnds<'_> {
    #[inline(always)]
    fn find<S: Simd, const QUOTES: bool, const RETURNS: bool>(self, simd: S) -> Option<Found> {
        let (stretches, rest) = self.text.as_chunks::<64>();
        let mut last = [b'0'; 64];
        last[..rest.len()].copy_from_slice(rest);
        let (separator, line_feed) = (simd.splat(self.separator), simd.splat(b'\n'));
        let (quote, carriage_return) = (simd.splat(b'"'), simd.splat(b'\r'));
        let mut carry = Carry { after_end: 1, after_edge: 1, ..Carry::default() };
        let (space, mut highest, mut padding) = (simd.splat(b' '), simd.splat(0), 0);
        let (mut found, [mut faults, mut doubled, mut needless]) =
            (Found { has_quotes: QUOTES, ..Found::default() }, [0; 3]);
        for index in 0..=stretches.len() {
            let stretch = stretches.get(index).unwrap_or(&last);
            let bytes = [simd.load_at(stretch, 0), simd.load_at(stretch, 32)];
            let line_feeds = equal(bytes, line_feed);
            let mut ends = equal(bytes, separator) | line_feeds;
            let returns = if RETURNS { equal(bytes, carriage_return) } else { 0 };
            faults |= following(returns, &mut carry.after_return) & !line_feeds;
            found.returns += returns.count_ones() as usize;
            let quotes = if QUOTES { equal(bytes, quote) } else { 0 };
            if QUOTES {
                let inside = parities(quotes) ^ carry.inside;
                carry.inside = (inside >> 63).wrapping_neg();
                let after_close = following(quotes & !inside, &mut carry.after_close);
                let (separators, opens) = (ends & inside, quotes & inside & !after_close);
                doubled |= after_close & quotes;
                // Adding carries each opening bit along its cell, up to a separator or the next quote.
                let sum;
                (sum, carry.plain) = (inside & !separators).carrying_add(opens, carry.plain);
                needless |= following(sum & quotes & !inside, &mut carry.after_plain) & !quotes;
                ends &= !inside;
                faults |= opens & !following(ends, &mut carry.after_end);
                faults |= after_close & !(ends | quotes | returns);
                faults |= line_feeds & inside;
            }
            let edges = ends | returns | quotes;
            let blanks = equal([bytes[0].max(space), bytes[1].max(space)], space) & !edges;
            padding |= blanks & following(edges, &mut carry.after_edge);
            padding |= edges & following(blanks, &mut carry.after_blank);
            highest = highest.max(bytes[0]).max(bytes[1]);
            found.lines += line_feeds.count_ones() as usize;
            if self.ends.len() < found.ends + 80 {
                self.ends.resize(found.ends + found.ends / 2 + 1024, 0);
            }
            found.ends +=
                list_bits(ends, index as u32 * 64, self.ends[found.ends + 1..].first_chunk_mut()?);
        }
        (found.has_inner_quotes, found.has_needless_quotes) = (doubled != 0, needless != 0);
        found.has_padding = padding != 0 || highest.mask() != 0 && may_have_wide_blanks(self.text);
        (faults | carry.inside == 0).then_some(found)
    }
}
