//! One key's values for some rows, in a few bytes each.

use std::cmp::Ordering;

use num_integer::Integer;

use super::text_codes::{ByteSet, MOST_CODED, Texts, common_length};
use crate::base::order::Narrow;
use crate::base::vector::{prefetch, widest};
use crate::value::Wide;
use crate::value::{Absence, Number, PRESENT, RationalVector, Scalar, Value};

/// In place of a denominator, these say what else a value is.
const MISSING: i64 = 0;
const BIG: i64 = -1;
const TEXT: i64 = -2;
const WIDE: i64 = -3;
/// Every row of the column is a float, which stands for its shortest decimal, or is missing if it is NaN.
const FLOAT: i64 = -4;

/// What a subtraction of floats leaves of 0 is less than this.
pub(crate) const GREATEST_REMAINDER: f64 = 1e-9;

/// A key's value, with no regard to its kind. The variants are in ascending order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum KeyValue<'a> {
    Number(Number),
    Text(&'a [u8]),
    Missing,
}

impl<'a> KeyValue<'a> {
    pub(crate) fn of(value: &'a Value<'_>) -> Self {
        match value {
            Value::Scalar(scalar) => Self::Number(scalar.amount.clone()),
            Value::Text(text) | Value::Cell(_, text) if !text.trim().is_empty() => {
                Self::Text(text.trim().as_bytes())
            }
            _ => Self::Missing,
        }
    }

    /// As a value that is a number or is missing, as those of `--by` are.
    pub(crate) fn owned(self) -> Value<'static> {
        match self {
            Self::Number(number) => Value::Scalar(Scalar::number(number)),
            _ => Value::Missing(Absence::NO_VALUE),
        }
    }

    /// `Less` if this one is listed first. A missing value is last in either direction.
    #[inline]
    pub(crate) fn against(&self, other: &Self, is_descending: bool) -> Ordering {
        let has_missing = matches!(self, Self::Missing) || matches!(other, Self::Missing);
        if is_descending && !has_missing { other.cmp(self) } else { self.cmp(other) }
    }
}

/// What must be known of a key's values to turn them into integers of the same order.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Close to the least and the greatest number.
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// No number but 0 is much smaller in size.
    pub(crate) smallest: f64,
    /// The least common multiple of the denominators, if it fits.
    pub(crate) common_denominator: Option<i64>,
    pub(crate) greatest_denominator: i64,
    pub(crate) has_missing: bool,
    pub(crate) has_text: bool,
    pub(crate) has_big: bool,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self {
        least: f64::INFINITY,
        most: f64::NEG_INFINITY,
        smallest: f64::INFINITY,
        common_denominator: Some(1),
        greatest_denominator: 1,
        has_missing: false,
        has_text: false,
        has_big: false,
    };

    /// Whether some number may be as small as what a subtraction of floats leaves of 0.
    pub(crate) fn may_have_remainders(&self) -> bool {
        self.smallest < GREATEST_REMAINDER
    }

    fn reach(&mut self, number: f64) {
        (self.least, self.most) = (self.least.min(number), self.most.max(number));
        if number != 0.0 {
            self.smallest = self.smallest.min(number.abs());
        }
    }

    fn divide_by(&mut self, denominator: i64) {
        self.greatest_denominator = self.greatest_denominator.max(denominator);
        let widen = |common: i64| match common % denominator {
            0 => Some(common),
            _ => (common / common.gcd(&denominator)).checked_mul(denominator),
        };
        self.common_denominator = self.common_denominator.and_then(widen);
    }

    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.common_denominator =
            self.common_denominator.filter(|_| other.common_denominator.is_some());
        let greatest_denominator = self.greatest_denominator.max(other.greatest_denominator);
        self.divide_by(other.common_denominator.unwrap_or(1));
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            smallest: self.smallest.min(other.smallest),
            common_denominator: self.common_denominator,
            greatest_denominator,
            has_missing: self.has_missing || other.has_missing,
            has_text: self.has_text || other.has_text,
            has_big: self.has_big || other.has_big,
        }
    }
}

pub(crate) struct KeyColumn {
    /// For a big number or a text, its place in their list.
    pub(crate) numerators: Narrow,
    pub(crate) denominators: Narrow,
    /// Whether it is known to have only fractions with one denominator, and missing values.
    pub(crate) has_one_denominator: bool,
    rest: Option<Box<Rest>>,
    pub(crate) extent: Extent,
}

/// The values that are no small fractions.
#[derive(Default)]
struct Rest {
    bigs: Vec<Number>,
    text: Vec<u8>,
    text_ends: Vec<u32>,
    /// How many bytes all texts start with alike.
    alike: usize,
    /// Which bytes follow that, and how long the longest text is.
    bytes: ByteSet,
    longest: usize,
    /// By row, up to the last that has one: the wide numbers, and the approximations of all large ones.
    wides: Vec<Wide>,
    floats: Vec<f64>,
}

impl KeyColumn {
    /// Fractions with one denominator.
    pub(crate) fn common(numerators: &[i64], denominator: i64) -> Self {
        let (numerators, mut extent) = (Narrow::new(numerators), Extent::EMPTY);
        let (least, most) = numerators.range();
        extent.reach(least as f64 / denominator as f64);
        extent.reach(most as f64 / denominator as f64);
        if least <= 0 {
            extent.smallest = 1.0 / denominator as f64;
        }
        extent.divide_by(denominator);
        Self {
            numerators,
            denominators: Narrow::constant(denominator),
            has_one_denominator: true,
            rest: None,
            extent,
        }
    }

    /// The same for a vector with no declined lane, in which some may be missing.
    pub(crate) fn of_vector(mut vector: RationalVector, denominator: i64) -> Self {
        let least = vector.range().0;
        let lanes = vector.numerators.iter_mut().zip(&vector.states);
        lanes.for_each(|(top, &state)| *top = if state == PRESENT { *top } else { least });
        let mut column = Self::common(&vector.numerators, denominator);
        if vector.states.iter().any(|&state| state != PRESENT) {
            let bottom = |&state: &u8| if state == PRESENT { denominator } else { MISSING };
            column.denominators = Narrow::new(&Vec::from_iter(vector.states.iter().map(bottom)));
            column.extent.has_missing = true;
        }
        column
    }

    /// Finite floats, each of which stands for its shortest decimal. NaN is missing.
    pub(crate) fn of_floats(floats: Vec<f64>) -> Self {
        const LANES: usize = 8;
        let (mut least, mut most) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
        let (mut smallest, mut missing) = ([f64::INFINITY; LANES], [0u64; LANES]);
        let (groups, rest) = floats.as_chunks::<LANES>();
        let last = std::array::from_fn(|lane| {
            rest.get(lane).or(floats.first()).copied().unwrap_or(f64::NAN)
        });
        widest(
            #[inline(always)]
            || {
                for groups in [groups, &[last]] {
                    for group in groups {
                        for (lane, &float) in group.iter().enumerate() {
                            let size = if float == 0.0 { f64::INFINITY } else { float.abs() };
                            least[lane] = if float < least[lane] { float } else { least[lane] };
                            most[lane] = if float > most[lane] { float } else { most[lane] };
                            smallest[lane] =
                                if size < smallest[lane] { size } else { smallest[lane] };
                            missing[lane] |= u64::from(float.is_nan());
                        }
                    }
                }
            },
        );
        let extent = Extent {
            least: least.into_iter().fold(f64::INFINITY, f64::min),
            most: most.into_iter().fold(f64::NEG_INFINITY, f64::max),
            smallest: smallest.into_iter().fold(f64::INFINITY, f64::min),
            has_missing: missing.contains(&1),
            has_big: true,
            ..Extent::EMPTY
        };
        Self {
            numerators: Narrow::constant(0),
            denominators: Narrow::constant(FLOAT),
            has_one_denominator: false,
            rest: Some(Rest { floats, ..Rest::default() }.into()),
            extent,
        }
    }

    /// All rows, if it was made [of floats](Self::of_floats).
    #[inline]
    pub(crate) fn floats(&self) -> Option<&[f64]> {
        let rest = self.rest.as_ref().filter(|_| self.denominators.range().0 == FLOAT)?;
        Some(&rest.floats)
    }

    /// What is known of its texts, if it has any.
    pub(crate) fn texts(&self) -> Option<Texts<'_>> {
        let rest = self.rest.as_ref().filter(|_| self.extent.has_text)?;
        Some(Texts { start: &rest.text[..rest.alike], bytes: rest.bytes, longest: rest.longest })
    }

    /// [`Number::approximate`], or NaN for what is no number.
    #[inline]
    pub(crate) fn approximate(&self, row: usize) -> f64 {
        match (self.denominators.get(row), &self.rest) {
            (BIG | WIDE | FLOAT, Some(rest)) => rest.floats[row],
            (..=MISSING, _) => f64::NAN,
            (denominator, _) => self.numerators.get(row) as f64 / denominator as f64,
        }
    }

    /// Hints that a row's value will be wanted soon, or else only its approximation.
    #[inline]
    pub(crate) fn prefetch(&self, row: usize, is_exact: bool) {
        self.numerators.prefetch(row);
        self.denominators.prefetch(row);
        match &self.rest {
            Some(rest) if self.extent.has_text => {
                prefetch(rest.text_ends.as_ptr().wrapping_add(row))
            }
            Some(rest) if is_exact && self.floats().is_none() => {
                prefetch(rest.wides.as_ptr().wrapping_add(row));
                prefetch(rest.wides.as_ptr().wrapping_add(row + 1).wrapping_byte_sub(1));
            }
            Some(rest) => prefetch(rest.floats.as_ptr().wrapping_add(row)),
            None => {}
        }
    }

    /// The same for its text, once the rest has come.
    #[inline]
    pub(crate) fn prefetch_text(&self, row: usize) {
        if let Some(rest) = self.rest.as_ref().filter(|_| self.extent.has_text) {
            let before = rest.text_ends.get((self.numerators.get(row) as usize).wrapping_sub(1));
            prefetch(rest.text.as_ptr().wrapping_add(before.map_or(0, |&end| end as usize)));
        }
    }

    /// The row's lane in a vector, if it is missing or a small fraction.
    #[inline]
    pub(crate) fn terms(&self, row: usize) -> Option<Result<(i64, i64), u8>> {
        match self.denominators.get(row) {
            MISSING => Some(Err(Absence::NO_VALUE.0)),
            FLOAT if self.rest.as_ref()?.floats[row].is_nan() => Some(Err(Absence::NO_VALUE.0)),
            denominator => (denominator > 0).then(|| Ok((self.numerators.get(row), denominator))),
        }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> KeyValue<'_> {
        let numerator = self.numerators.get(row);
        match (self.denominators.get(row), &self.rest) {
            (WIDE, Some(rest)) => KeyValue::Number(Number::of_wide(rest.wides[row])),
            (BIG, Some(rest)) => KeyValue::Number(rest.bigs[numerator as usize].clone()),
            (FLOAT, Some(rest)) => Number::shortest_decimal(rest.floats[row])
                .map_or(KeyValue::Missing, KeyValue::Number),
            (TEXT, Some(rest)) => {
                let at = numerator as usize;
                let start = at.checked_sub(1).map_or(0, |before| rest.text_ends[before]);
                KeyValue::Text(&rest.text[start as usize..rest.text_ends[at] as usize])
            }
            (..=MISSING, _) => KeyValue::Missing,
            (denominator, _) => KeyValue::Number(Number::ratio(numerator, denominator)),
        }
    }
}

/// A [`KeyColumn`] that is being filled.
pub(crate) struct KeyDraft {
    numerators: Vec<i64>,
    denominators: Vec<i64>,
    rest: Rest,
    extent: Extent,
}

impl KeyDraft {
    pub(crate) fn new(rows: usize) -> Self {
        Self {
            numerators: Vec::with_capacity(rows),
            denominators: Vec::with_capacity(rows),
            rest: Rest::default(),
            extent: Extent::EMPTY,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: KeyValue<'_>) {
        match value {
            KeyValue::Number(number) => self.push_number(&number),
            KeyValue::Text(text) => self.push_text(text),
            KeyValue::Missing => {
                self.extent.has_missing = true;
                self.push_terms(self.numerators.last().copied().unwrap_or(0), MISSING);
            }
        }
    }

    #[inline]
    fn push_terms(&mut self, numerator: i64, denominator: i64) {
        self.numerators.push(numerator);
        self.denominators.push(denominator);
    }

    #[inline]
    pub(crate) fn push_number(&mut self, number: &Number) {
        let (float, row, rest) = (number.approximate(), self.numerators.len(), &mut self.rest);
        self.extent.reach(float);
        if let Some((numerator, denominator)) = number.terms() {
            if self.denominators.last() != Some(&denominator) {
                self.extent.divide_by(denominator);
            }
            return self.push_terms(numerator, denominator);
        }
        let rows = self.numerators.capacity();
        self.extent.has_big = true;
        put(&mut rest.floats, (row, rows), float, 0.0);
        if let Some(wide) = number.as_wide() {
            put(&mut rest.wides, (row, rows), wide, Wide::ZERO);
            return self.push_terms(0, WIDE);
        }
        rest.bigs.push(number.clone());
        self.push_terms(self.rest.bigs.len() as i64 - 1, BIG);
    }

    #[inline]
    pub(crate) fn push_text(&mut self, text: &[u8]) {
        let rest = &mut self.rest;
        rest.alike = match rest.text_ends.is_empty() {
            true => text.len(),
            false if rest.alike == 0 => 0,
            false => common_length(&rest.text[..rest.alike], text),
        };
        rest.text.extend_from_slice(text);
        rest.text_ends.push(rest.text.len() as u32);
        self.extent.has_text = true;
        self.push_terms(self.rest.text_ends.len() as i64 - 1, TEXT);
    }

    pub(crate) fn finish(mut self) -> KeyColumn {
        let (rest, mut seen) = (&mut self.rest, [false; 256]);
        let mut see = |bytes: &[u8]| bytes.iter().for_each(|&byte| seen[usize::from(byte)] = true);
        let spans = || {
            [&0].into_iter()
                .chain(&rest.text_ends)
                .zip(&rest.text_ends)
                .map(|(&start, &end)| start as usize..end as usize)
        };
        rest.longest = spans().map(|span| span.len()).max().unwrap_or(0);
        if rest.alike == 0 && rest.longest <= MOST_CODED {
            see(&rest.text);
        } else {
            spans().for_each(|it| {
                see(&rest.text
                    [it.start + rest.alike..it.end.min(it.start + rest.alike + MOST_CODED)])
            });
        }
        if rest.longest > 0 {
            rest.bytes.extend((0..=u8::MAX).filter(|&byte| seen[usize::from(byte)]));
        }
        self.rest.text.shrink_to_fit();
        self.rest.text_ends.shrink_to_fit();
        KeyColumn {
            numerators: Narrow::new(&self.numerators),
            denominators: Narrow::new(&self.denominators),
            has_one_denominator: false,
            rest: (self.extent.has_big || self.extent.has_text).then(|| self.rest.into()),
            extent: self.extent,
        }
    }
}

/// Lengthens a list that is to have up to `rows` by one for `row`.
#[inline]
fn put<T: Copy>(list: &mut Vec<T>, (row, rows): (usize, usize), item: T, filler: T) {
    list.reserve_exact(rows - list.len());
    list.resize(row, filler);
    list.push(item);
}
