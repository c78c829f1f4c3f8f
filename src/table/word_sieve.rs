//! Finding the few cells of a batch that may hold a [label](super::labels), at little cost for the
//! others: only the letters at each end of a cell are looked at.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::batch::Batch;
use super::columns::TableColumn;
use super::labels::{first_words, is_a_label, last_words};
use crate::Kernel;
use crate::base::vector::{Job, Simd, places_of};
use crate::value::{TextVector, Value};

const SLOT_BITS: u32 = 16;

/// A bit for the start of each first word, and one for the end of each last word.
struct Sieve([[u64; 1 << (SLOT_BITS - 6)]; 2]);

static SIEVE: LazyLock<Sieve> = LazyLock::new(|| {
    let mut sieve = Sieve([[0; _]; 2]);
    let mut add = |side: usize, letters: &[u8]| {
        for slot in
            (4..=letters.len()).map(|length| long_slot(&letters[..length])).chain([slot(letters)])
        {
            sieve.0[side][slot / 64] |= 1 << (slot % 64);
        }
    };
    for word in first_words() {
        add(0, word.as_bytes());
        if !word.is_ascii() {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            add(0, word.to_uppercase().as_bytes());
            add(0, (first.to_uppercase() + rest).as_bytes());
        }
    }
    // A status may be written in pieces, as `no show` is.
    add(0, b"no");
    last_words()
        .map(|word| format!(" {word}"))
        .for_each(|word| add(1, &word.as_bytes()[word.len() - 3..]));
    sieve
});

/// A bit for the first two bytes of each cell that may pass the sieve, and one for its last two from the end.
static PAIRS: LazyLock<Sieve> = LazyLock::new(|| {
    let mut pairs = Sieve([[0; _]; 2]);
    let mut add = |side: usize, outer: u8, inner: Option<u8>| {
        for outer in [outer & !0x20, outer | 0x20].map(usize::from) {
            let row = &mut pairs.0[side][4 * outer..][..4];
            match inner {
                Some(inner @ b'a'..=b'z') => row[1] |= (1 | 1 << 32) << (inner % 32),
                Some(0x80..) => row[2..].fill(u64::MAX),
                _ => row.fill(u64::MAX),
            }
        }
    };
    for word in first_words().chain(["no"]).map(str::as_bytes) {
        add(0, word[0], word.get(1).copied());
    }
    for word in last_words().map(str::as_bytes) {
        add(1, word[word.len() - 1], Some(word[word.len() - 2]));
    }
    for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_alphanumeric()).map(usize::from) {
        pairs.0.iter_mut().for_each(|side| side[4 * byte..][..4].fill(u64::MAX));
    }
    // Nor is a number a label, whatever sign it has at an end. A bracket may close a status with its rule.
    for sign in (0..0x80u8).filter(|byte| !byte.is_ascii_alphanumeric() && !b")]".contains(byte)) {
        pairs.0.iter_mut().for_each(|side| side[4 * usize::from(sign)] &= !(0x3FF << b'0'));
    }
    // No label starts or ends with a Latin letter that has an accent.
    for letter in ('À'..='ɏ').filter(|letter| !matches!(letter, '×' | '÷')) {
        let mut bytes = [0; 2];
        letter.encode_utf8(&mut bytes);
        for (side, slot) in [u16::from_be_bytes(bytes), u16::from_le_bytes(bytes)]
            .map(usize::from)
            .into_iter()
            .enumerate()
        {
            pairs.0[side][slot / 64] &= !(1 << (slot % 64));
        }
    }
    pairs
});

/// A hash of the first three bytes. All that are no letters count alike, as do capitals and small ones.
#[inline(always)]
fn slot(bytes: &[u8]) -> usize {
    let letter = |at: usize| match bytes.get(at) {
        Some(&byte) if byte >= 0x80 || byte.is_ascii_alphabetic() => u32::from(byte | 0x20),
        _ => 0,
    };
    let letters = letter(0) | letter(1) << 8 | letter(2) << 16;
    (letters.wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

/// A hash of up to eight letters, in capitals or not.
fn long_slot(letters: &[u8]) -> usize {
    let word = letters.iter().take(8).fold(0, |word, &byte| word << 8 | u64::from(byte | 0x20));
    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

impl Sieve {
    #[inline(always)]
    fn has(&self, side: usize, slot: usize) -> bool {
        self.0[side][slot / 64] >> (slot % 64) & 1 != 0
    }

    /// For [`PAIRS`].
    #[inline(always)]
    fn may_pass(&self, cell: &[u8]) -> bool {
        cell.first_chunk().zip(cell.last_chunk()).is_some_and(|(start, end)| {
            self.has(0, u16::from_be_bytes(*start).into())
                | self.has(1, u16::from_le_bytes(*end).into())
        })
    }

    /// The rows whose texts pass.
    fn passing(&self, texts: &TextVector<'_>, kernel: Kernel) -> Vec<usize> {
        let (pairs, spans) = (&*PAIRS, &texts.spans);
        let stretch = spans
            .first()
            .zip(spans.last())
            .and_then(|(first, last)| texts.bytes.get(first[0]..last[1]));
        let are_in_order =
            spans.iter().zip(spans.iter().skip(1)).fold(true, |all, (a, b)| all & (a[1] <= b[0]));
        if stretch.is_some_and(|bytes| are_in_order && !kernel.run(HasWords(bytes))) {
            return Vec::new();
        }
        let passes = |(row, cell): (usize, &[u8])| {
            (pairs.may_pass(cell) && self.passes(cell)).then_some(row)
        };
        texts.iter().enumerate().filter_map(passes).collect()
    }

    /// The same for a column that has a sheet's cells side by side, or is typed.
    fn passing_in_place(&self, batch: &Batch<'_>, column: usize) -> Vec<usize> {
        let pairs = &*PAIRS;
        let flags = batch.by_span(
            column,
            #[inline(always)]
            |text, start, end| pairs.may_pass(&text[start..end]) && self.passes(&text[start..end]),
        );
        places_of(&flags)
    }

    #[inline(never)]
    fn passes(&self, mut cell: &[u8]) -> bool {
        match cell {
            [] | [_] | [b'n' | b'N', b'o' | b'O'] => return false,
            [first, .., last] if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() => {}
            // A status in brackets may be spelt in any way.
            [.., b')' | b']'] => return true,
            _ => cell = trimmed(cell),
        }
        let has = |side: usize, slot: usize| self.has(side, slot);
        // A word of two letters may be followed by a sign of several bytes.
        let is_short_word = cell.len() > 2 && cell[2] >= 0x80 && has(0, slot(&cell[..2]));
        let opens_so = has(0, slot(cell))
            && long_opening(cell).is_none_or(|letters| has(0, long_slot(letters)));
        opens_so | has(1, slot(&cell[cell.len().saturating_sub(3)..])) | is_short_word
    }
}

/// The ASCII letters that a cell starts with, and the first byte of another Latin one after them, if that makes four.
/// They tell Martin from `marks`, and Maximilian from `maximum`.
fn long_opening(cell: &[u8]) -> Option<&[u8]> {
    let plain = cell.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let has_more = match cell[plain..] {
        // All but × and ÷ are letters.
        [0xC3, second, ..] => second & !0x20 != 0x97,
        [first, ..] => matches!(first, 0xC4 | 0xC5),
        [] => false,
    };
    Some(&cell[..plain + usize::from(has_more)]).filter(|letters| letters.len() >= 4)
}

#[inline(never)]
fn trimmed(cell: &[u8]) -> &[u8] {
    let text = str::from_utf8(cell).unwrap_or_default();
    text.trim_matches(|it: char| !it.is_alphanumeric()).as_bytes()
}

/// Whether two bytes in a row could be letters, or a letter follows a bracket as in `(D.N.F.)`. In most large
/// tables of numbers and codes, none do.
struct HasWords<'a>(&'a [u8]);

impl Job for HasWords<'_> {
    type Output = bool;

    /// A plain loop, which the compiler turns into the instruction set's own vectors. An ASCII letter
    /// has bit 6 set, and each byte of any other has bit 7.
    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> bool {
        let pairs = self.0.iter().zip(self.0.get(1..).unwrap_or_default());
        pairs.fold(0, |found, (first, second)| {
            found | (first | 0u8.wrapping_sub((*first == b'(').into())) & second
        }) & 0xC0
            != 0
    }
}

/// The row and the column of each cell that may hold a label, in the order of the sheet. Only the
/// columns that `may_hold_text` are looked at.
pub(crate) fn cells_with_labels(
    batch: &Batch<'_>,
    kernel: Kernel,
    mut may_hold_text: impl FnMut(usize) -> bool,
) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    if kernel.is_careful() {
        for column in with_text(batch).filter(|&column| may_hold_text(column)) {
            let has_text = |&row: &usize| matches!(batch.cell(row, column), Value::Cell(_, it) if !it.is_empty());
            found.extend((0..batch.len()).filter(has_text).map(|row| (row, column)));
        }
    } else {
        found = passing_cells(batch, &with_words(batch, may_hold_text, kernel), kernel);
        let mut known = HashMap::default();
        found.retain(|&(row, column)| {
            *known.entry(batch.text(row, column)).or_insert_with_key(|it| is_a_label(it))
        });
    }
    found.sort_unstable();
    found
}

fn with_text(batch: &Batch<'_>) -> impl Iterator<Item = usize> {
    (0..batch.width())
        .filter(|&column| batch.holding(column).has_text && !batch.holding(column).is_made_up)
}

/// All columns but some that have no words.
pub(crate) fn columns_with_words(batch: &Batch<'_>, kernel: Kernel) -> Vec<usize> {
    if kernel.is_careful() {
        with_text(batch).collect()
    } else {
        with_words(batch, |_| true, kernel)
    }
}

/// The same among those that `may_hold_text`.
fn with_words(
    batch: &Batch<'_>,
    mut may_hold_text: impl FnMut(usize) -> bool,
    kernel: Kernel,
) -> Vec<usize> {
    let (has_words, mut last) =
        (|bytes: &[u8]| kernel.run(HasWords(bytes)), (std::ptr::null(), false));
    // Neighbouring columns mostly lie in the same text.
    let mut lies_among_words = |bytes: &[u8]| {
        if last.0 != bytes.as_ptr() {
            last = (bytes.as_ptr(), has_words(bytes));
        }
        last.1
    };
    let columns = with_text(batch).filter(|&column| {
        batch.len() > 0
            && batch.records_of(column).is_none_or(|records| lies_among_words(records.bytes()))
            && may_hold_text(column)
            && batch.run_together(column).is_none_or(has_words)
    });
    // A sheet's neighbours that start with numbers, dates or codes are looked at as one.
    let separator = |column: usize| {
        batch
            .records_of(column)
            .filter(|_| !has_words(batch.text(0, column).as_bytes()))
            .map(|it| it.separator)
    };
    let columns = Vec::from_iter(columns.map(|column| (column, separator(column))));
    let may_have_words = |run: &&[(usize, Option<u8>)]| match **run {
        [(first, Some(separator)), .., (last, _)] => batch
            .lines(first..last + 1, separator)
            .into_iter()
            .any(|lines| has_words(&lines.into_owned().bytes)),
        _ => true,
    };
    let runs = columns.chunk_by(|a, b| a.1.is_some() && (a.0 + 1, a.1) == *b);
    runs.filter(may_have_words).flatten().map(|it| it.0).collect()
}

/// The row and the column of each cell that passes the sieve.
fn passing_cells(batch: &Batch<'_>, columns: &[usize], kernel: Kernel) -> Vec<(usize, usize)> {
    let (mut found, mut sieved) = (Vec::new(), Vec::<(&TableColumn, Vec<usize>)>::new());
    for &column in columns {
        if let Some((own, rows, times)) = batch.repeated(column) {
            let rows = SIEVE.passing(&own.texts(&rows), kernel).into_iter();
            found.extend(
                rows.flat_map(|row| times * row..times * (row + 1)).map(|row| (row, column)),
            );
            continue;
        }
        let Some((sides, matches)) = batch.sides_of(column) else {
            let rows = match batch.records_of(column).is_some() || batch.is_typed() {
                true => SIEVE.passing_in_place(batch, column),
                false => SIEVE.passing(&batch.texts(column), kernel),
            };
            found.extend(rows.into_iter().map(|row| (row, column)));
            continue;
        };
        // A column of the matches stands for both sides, and may stand for one side again.
        for (side, own) in sides.iter().enumerate() {
            let at = sieved
                .iter()
                .rev()
                .take(16)
                .position(|(other, _)| own.is_same_as(other))
                .unwrap_or_else(|| {
                    sieved.push((own, SIEVE.passing(&own.texts(&matches), kernel)));
                    0
                });
            found
                .extend(sieved[sieved.len() - 1 - at].1.iter().map(|row| (2 * row + side, column)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{HasWords, SIEVE};
    use crate::Kernel;
    use crate::table::labels::{first_words, has_status_after_name, summary_label};

    fn cell() -> impl Strategy<Value = String> {
        let words = prop::sample::select(
            first_words().chain(["10A", "7", "finish", "not", "Ada", "Éé"]).collect::<Vec<_>>(),
        );
        let word = (words, any::<bool>())
            .prop_map(|(word, shouts)| if shouts { word.to_uppercase() } else { word.into() });
        let parts = prop::collection::vec((word, "[ (:–\u{A0}]{0,2}"), 1..3);
        ("[ (\u{A0}“]{0,2}", parts).prop_map(|(start, parts)| {
            parts.into_iter().fold(start, |cell, (word, gap)| cell + &word + &gap)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn no_label_is_lost(cell in cell()) {
            if has_status_after_name(&cell) || summary_label(&cell).is_some() {
                prop_assert_eq!(SIEVE.passing(&crate::value::TextVector::repeated(&cell, 1), Kernel::best()), [0]);
                prop_assert!(Kernel::available().all(|kernel| kernel.run(HasWords(cell.as_bytes()))));
            }
        }
    }
}
