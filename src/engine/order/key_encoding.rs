//! Turning a key's values into integers that sort as the values do.
//!
//! A code is the floor of the value times a scale, less that of the least value. The scale is the
//! common denominator if that is small. Otherwise it is at least the square of the greatest
//! denominator, since two different fractions `a/b` and `c/d` are at least `1/bd` apart. Where
//! even that fails, the codes are [`FloatCodes`]: different values may then share one, and are told
//! apart by comparing them.

use super::float_codes::FloatCodes;
use super::keys::{Extent, KeyColumn, KeyValue};
use super::text_codes::{TextCodes, Texts};
use crate::base::vector::widest;

const WIDEST: u32 = 62;

#[derive(Clone, Copy)]
enum Scale {
    Times(i64),
    Floats(FloatCodes),
}

pub(crate) struct KeyEncoder {
    pub(crate) is_descending: bool,
    /// Whether only equal values have equal codes.
    pub(crate) is_exact: bool,
    pub(crate) bits: u32,
    scale: Scale,
    least: i128,
    /// The greatest code of a number.
    span: u64,
    texts: Option<TextCodes>,
}

impl KeyEncoder {
    pub(crate) fn new<'a>(
        columns: impl Iterator<Item = &'a KeyColumn> + Clone,
        is_descending: bool,
    ) -> Self {
        let extent = columns.clone().map(|it| &it.extent).fold(Extent::EMPTY, Extent::with);
        let texts = columns
            .filter_map(KeyColumn::texts)
            .reduce(Texts::with)
            .map(|it| TextCodes::new(it, WIDEST));
        let ends = if extent.least <= extent.most { [extent.least, extent.most] } else { [0.0; 2] };
        let scaled = |scale: i64| {
            // Floats are off by far less than this margin.
            let bound = |number: f64, outward: f64| {
                let scaled = number * scale as f64;
                (scaled + scaled.abs() * 1e-14 * outward).floor() as i128
            };
            let (least, most) = (bound(ends[0], -1.0), bound(ends[1], 1.0));
            (most.abs_diff(least) < 1 << (WIDEST - 1)).then_some((Scale::Times(scale), least, most))
        };
        let floats = || {
            let codes = FloatCodes::new(extent.smallest);
            (
                Scale::Floats(codes),
                (codes.near(ends[0]) - 1).into(),
                (codes.near(ends[1]) + 1).into(),
            )
        };
        let scales = [extent.common_denominator, extent.greatest_denominator.checked_pow(2)];
        let exact = scales.into_iter().flatten().min().filter(|_| !extent.has_big).and_then(scaled);
        let (scale, least, most) = exact.unwrap_or_else(floats);
        let span = most.abs_diff(least) as u64;
        let bits = 64 - (span + u64::from(extent.has_missing)).leading_zeros();
        Self {
            is_descending,
            is_exact: exact.is_some() && texts.as_ref().is_none_or(|it| it.is_exact),
            bits: texts.as_ref().map_or(bits, |it| it.bits().max(bits) + 2),
            scale,
            least,
            span,
            texts,
        }
    }

    #[inline]
    pub(crate) fn code(&self, column: &KeyColumn, row: usize) -> u64 {
        // With text about, the top two bits put numbers and text in order, and the missing last.
        let class = |class: u64| if self.texts.is_some() { class << (self.bits - 2) } else { 0 };
        let of_number = |scaled: i128| {
            let excess = (scaled - self.least).clamp(0, self.span.into()) as u64;
            class(self.is_descending.into())
                | if self.is_descending { self.span - excess } else { excess }
        };
        if let Scale::Floats(codes) = self.scale
            && let Some(code) = codes.sure_code(column.approximate(row))
        {
            return of_number(code.into());
        }
        match (column.get(row), &self.texts) {
            (KeyValue::Number(number), _) => of_number(match self.scale {
                Scale::Times(scale) => number.floor_times(scale),
                Scale::Floats(codes) => codes.code(&number).into(),
            }),
            (KeyValue::Text(text), Some(codes)) => {
                class((!self.is_descending).into()) | codes.code(text, self.is_descending)
            }
            (_, Some(_)) => class(2),
            (_, None) => self.span + 1,
        }
    }

    /// The whole number whose code is 0, if the key is ascending and has only such.
    pub(crate) fn least(&self) -> i64 {
        self.least as i64
    }

    /// What brings all the column's numerators to the scale, if one number does. Its codes are then cheap.
    pub(crate) fn factor(&self, column: &KeyColumn) -> Option<i64> {
        let (least, most) = column.denominators.range();
        let is_one = least == most || column.has_one_denominator;
        match (self.scale, &self.texts) {
            (Scale::Times(scale), None) if is_one && most > 0 && scale % most == 0 => {
                Some(scale / most)
            }
            _ => None,
        }
    }

    /// Shifts the top `bits` of each row's code into its word.
    pub(crate) fn append(&self, column: &KeyColumn, bits: u32, words: &mut [u64]) {
        let unused = self.bits - bits;
        if let (Some(floats), Scale::Floats(codes), None) =
            (column.floats(), self.scale, &self.texts)
        {
            let (least, span) = (self.least as i64, self.span as i64);
            let (flip, offset) =
                if self.is_descending { (-1, least + span + 1) } else { (0, -least) };
            // A word that is not sure of its code has the top bit, which no word uses.
            let (mask, mut marks) = ((1 << bits) - 1, 0);
            widest(
                #[inline(always)]
                || {
                    for (word, &float) in words.iter_mut().zip(floats) {
                        let (code, is_sure) = codes.likely_code(float);
                        let code = ((code ^ flip) + offset) as u64 >> unused & mask;
                        *word = *word << bits | code | u64::from(!is_sure) << 63;
                        marks |= *word;
                    }
                },
            );
            let unsure = words.iter_mut().enumerate().filter(|(_, word)| **word >> 63 == 1);
            for (row, word) in unsure.take(if marks >> 63 == 1 { usize::MAX } else { 0 }) {
                *word = *word & !(mask | 1 << 63) | self.code(column, row) >> unused;
            }
            return;
        }
        let Some(factor) = self.factor(column) else {
            return (words.iter_mut().enumerate())
                .for_each(|(row, word)| *word = *word << bits | self.code(column, row) >> unused);
        };
        // The code fits a word, so what wraps around on the way comes back.
        let (least, mask) = (self.least as i64, (1 << bits) - 1);
        let (factor, offset) = match self.is_descending {
            true => (-factor, least.wrapping_add(self.span as i64)),
            false => (factor, least.wrapping_neg()),
        };
        let put = move |word: &mut u64, numerator: i64| {
            let code = numerator.wrapping_mul(factor).wrapping_add(offset);
            *word = *word << bits | code as u64 >> unused & mask;
        };
        widest(
            #[inline(always)]
            || column.numerators.zip(words, put),
        );
        if column.extent.has_missing {
            let last = (self.span + 1) >> unused;
            column.denominators.zip(words, |word, denominator| {
                *word = if denominator == 0 { *word & !mask | last } else { *word };
            });
        }
    }
}
