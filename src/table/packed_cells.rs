//! Reading an unsigned decimal of up to eight characters from one 64-bit word, with no branch.

use crate::base::vector::{Job, Simd, widest};
use crate::value::joined_digits;

const EVERY_BYTE: u64 = u64::MAX / 0xFF;

/// A plain cell is packed as its digits, with its places from this bit up. Any other is negative.
pub(super) const PLACES: u32 = 32;
pub(super) const DIGITS: i64 = (1 << PLACES) - 1;
pub(super) const ODD: i64 = -1;

/// The [`word`] of an empty cell. No text has these bytes.
const GAP: u64 = EVERY_BYTE * (0xFF ^ 0x30);

/// Packs the cells of a column, of which there is one at least. Each comes as its [`word`].
pub(super) struct Pack {
    pub(super) cells: Vec<i64>,
    pub(super) mark: u8,
}

impl Job for Pack {
    type Output = Packed;

    /// Plain loops, which the compiler turns into the instruction set's own vectors.
    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Packed {
        let (mut cells, marks) = (self.cells, EVERY_BYTE * u64::from(self.mark ^ b'0'));
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut cells);
        let first = pack(words[0], marks);
        let places = (first >> PLACES) as u32;
        // Three places may be thousands, which takes a closer look.
        if first != ODD
            && places != 3
            && let Some(bound) = pack_alike(words, marks, places)
        {
            return Packed { cells, alike: Some((places, bound)) };
        }
        words.iter_mut().for_each(|word| *word = pack(*word, marks) as u64);
        Packed { cells, alike: None }
    }
}

pub(super) struct Packed {
    pub(super) cells: Vec<i64>,
    /// If all cells are plain and have the same places: those, and a bound. Then `cells` are only
    /// the digits.
    pub(super) alike: Option<(u32, i64)>,
}

/// The first row whose [`word`] is that of an empty cell.
pub(super) fn first_gap(words: &[i64]) -> Option<usize> {
    let is_gap = |&word: &i64| word == GAP as i64;
    widest(
        #[inline(always)]
        || words.iter().fold(false, |any, word| any | is_gap(word)),
    )
    .then(|| words.iter().position(is_gap))?
}

/// Gives each empty cell the first word of another, if that is plain, so that all may be packed alike. Tells
/// the row of that word, and for each row `state` if it was empty, and else 0.
pub(super) fn fill_gaps(words: &mut [i64], mark: u8, state: u8) -> Option<(usize, Vec<u8>)> {
    let first = words.iter().position(|&word| word != GAP as i64);
    let filler = first.map_or(0, |row| words[row]);
    (pack(filler as u64, EVERY_BYTE * u64::from(mark ^ b'0')) != ODD).then_some(())?;
    let states = widest(
        #[inline(always)]
        || {
            let states = words.iter().map(|&word| u8::from(word == GAP as i64) * state).collect();
            words
                .iter_mut()
                .for_each(|word| *word = if *word == GAP as i64 { filler } else { *word });
            states
        },
    );
    Some((first.unwrap_or(words.len()), states))
}

/// By the length of a cell, with 9 for any longer one: what moves its bytes to the top of a word, and what is
/// put over them.
static BY_LENGTH: [[u64; 2]; 10] = {
    let (mut all, mut length) = ([[0, u64::MAX]; 10], 1);
    all[0][1] = GAP;
    while length <= 8 {
        all[length] = [1 << (64 - 8 * length), 0];
        length += 1;
    }
    all
};

/// The cell as digit values at the top of a word, with zeros before it.
#[inline(always)]
pub(super) fn word(text: &[u8], start: usize, end: usize) -> i64 {
    let [factor, over] = BY_LENGTH[end.wrapping_sub(start).min(9)];
    let bytes = match text.get(start..start + 8) {
        Some(bytes) => u64::from_le_bytes(bytes.try_into().unwrap_or_default()),
        None => short_word(&text[start..]),
    };
    ((bytes ^ (EVERY_BYTE * 0x30)).wrapping_mul(factor) | over) as i64
}

#[cold]
fn short_word(bytes: &[u8]) -> u64 {
    (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Does what [`pack`] does in fewer steps, if every word has its mark `places` from its end, or none
/// for 0. Gives a bound on the results, or else leaves the words as they were.
#[inline(always)]
fn pack_alike(words: &mut [u64], marks: u64, places: u32) -> Option<i64> {
    let unit = if places == 0 { 0 } else { 1u64 << (8 * (7 - places)) };
    let (mark, below) = (unit * 0xFF, unit.saturating_sub(1));
    // A digit's top bit is set from 10 up, and the mark's from 1 up.
    let (marks, limits) = (marks & mark, EVERY_BYTE * 0x76 + unit * 9);
    let excess = |any: u64, word: &u64| any | (word ^ marks).wrapping_add(limits) | word;
    if words.iter().fold(0, excess) & (EVERY_BYTE * 0x80) != 0 {
        return None;
    }
    if places > 0 {
        words.iter_mut().for_each(|word| *word = (*word & !(mark | below)) | (*word & below) << 8);
    }
    // Each product has ten, or a hundred, times the lower half plus the upper half in its upper half.
    for pair in bytemuck::cast_slice_mut::<u64, u16>(words) {
        *pair = pair.wrapping_mul(10 << 8 | 1) >> 8;
    }
    for four in bytemuck::cast_slice_mut::<u64, u32>(words) {
        *four = four.wrapping_mul(100 << 16 | 1) >> 16;
    }
    let mut bound = 0;
    for word in words {
        *word = (*word & 0xFFFF_FFFF) * 10_000 + (*word >> 32);
        bound |= *word;
    }
    Some(bound as i64)
}

/// `12.5` comes as the bytes 0 0 0 0 1 2 . 5, lowest first. The bytes below the mark move up over
/// it, giving 0 0 0 0 0 1 2 5.
#[inline(always)]
fn pack(word: u64, marks: u64) -> i64 {
    let over_nine =
        (((word & (EVERY_BYTE * 0x7F)) + EVERY_BYTE * 0x76) | word) & (EVERY_BYTE * 0x80);
    let unit = over_nine >> 7;
    let mark = (unit << 8).wrapping_sub(unit);
    let above = (unit << 8).wrapping_neg();
    let faults = ((word ^ marks) & mark) | (over_nine & (above | 1 << 63));
    let digits = if unit == 0 { word } else { (word & above) | (word & (unit - 1)) << 8 };
    let eights = joined_digits(digits);
    let mut places = above & EVERY_BYTE;
    places += places << 8;
    places += places << 16;
    places += places << 32;
    if faults == 0 { (eights | (places >> 56) << PLACES) as i64 } else { ODD }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{EVERY_BYTE, ODD, PLACES, pack, pack_alike, word};

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_word_is_read_as_its_characters_are(cell in "[0-9]{0,8}([.,:/ é-][0-9]{0,5}){0,2}", after in "[0-9,]{0,9}") {
            let text = format!("99.9.99,{cell}{after}");
            let (whole, fraction) = cell.split_once('.').unwrap_or((&cell, ""));
            let digits = format!("{whole}{fraction}");
            let is_plain = cell.len() <= 8 && !cell.ends_with('.') && digits.bytes().all(|it| it.is_ascii_digit());
            let expected = digits.parse::<i64>().ok().filter(|_| is_plain).map_or(ODD, |it| it | (fraction.len() as i64) << PLACES);
            let marks = EVERY_BYTE * u64::from(b'.' ^ b'0');
            let word = word(text.as_bytes(), 8, 8 + cell.len()) as u64;
            prop_assert_eq!(pack(word, marks), expected);
            for places in 0..8 {
                let mut words = [word];
                let found = pack_alike(&mut words, marks, places).map(|_| words[0] as i64 | i64::from(places) << PLACES);
                prop_assert_eq!(found, Some(expected).filter(|it| it >> PLACES == i64::from(places)));
            }
        }
    }
}
