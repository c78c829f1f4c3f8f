//! An Arrow array as a chunk. Its buffers are read in place.

mod integers;
mod printing;
mod texts;
mod values;

use std::borrow::Cow;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, FieldRef};

use crate::base::vector::prefetch;
use crate::value::{
    Absence, Denominators, PRESENT, RationalVector, Style, TextVector, Value, ValueType,
    float_vector,
};
use integers::Integers;
use values::Values;

pub(crate) struct ArrowChunk {
    /// These are handed back with the standings. No array changes, so a panic leaves none broken.
    pub(crate) array: AssertUnwindSafe<ArrayRef>,
    pub(crate) field: FieldRef,
    /// Those of a dictionary.
    keys: Option<Integers>,
    values: AssertUnwindSafe<Values>,
    pub(super) nulls: Option<NullBuffer>,
    /// That of a timestamp.
    pub(super) zone: Option<Arc<str>>,
    /// How many values its dictionary has.
    categories: Option<usize>,
    category_texts: OnceLock<TextVector<'static>>,
    is_ordered: bool,
    has_infinity: OnceLock<bool>,
}

impl ArrowChunk {
    pub(crate) fn new(array: ArrayRef, field: FieldRef) -> Self {
        let dictionary = array.as_any_dictionary_opt();
        let values = dictionary.map_or(&array, |it| it.values());
        // Its integers count months or the like, from 1970.
        let is_period = field.extension_type_name() == Some("pandas.period");
        Self {
            keys: dictionary.and_then(|it| Integers::of(it.keys())),
            values: AssertUnwindSafe(if is_period {
                Values::Other(values.clone())
            } else {
                Values::of(values)
            }),
            nulls: array.logical_nulls().filter(|it| it.null_count() > 0),
            zone: if let DataType::Timestamp(_, zone) = values.data_type() {
                zone.clone()
            } else {
                None
            },
            categories: dictionary.map(|_| values.len()),
            is_ordered: field.dict_is_ordered() == Some(true),
            category_texts: OnceLock::new(),
            has_infinity: OnceLock::new(),
            array: AssertUnwindSafe(array),
            field,
        }
    }

    /// A row's place among the values, unless it is null.
    #[inline]
    fn place(&self, row: usize) -> Option<usize> {
        let is_valid = self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        is_valid.then(|| self.keys.as_ref().map_or(row, |keys| keys.get(row) as usize))
    }

    #[inline]
    pub(super) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        match (self.place(row), &*self.values) {
            (None, _) => Value::Typed(column, None),
            (Some(at), Values::Other(array)) => {
                Value::Cell(Some(column), printing::printed(array, at).into())
            }
            (Some(at), values) => values.cell(at, column),
        }
    }

    /// The strings of those rows, if it has such.
    pub(super) fn texts(&self, rows: Range<usize>) -> Option<TextVector<'_>> {
        let nulls = self.nulls_in(&rows);
        let is_valid = |at: usize| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(at));
        let mut texts = match (&*self.values, &self.keys) {
            (Values::Strings(all), None) => texts::of_strings(all, rows),
            (Values::LargeStrings(all), None) => texts::of_strings(all, rows),
            (Values::Views(all), None) => texts::of_views(all, rows, is_valid),
            (Values::Strings(all), Some(keys)) => texts::of_keys(all, &keys.words(rows)?),
            (Values::LargeStrings(all), Some(keys)) => texts::of_keys(all, &keys.words(rows)?),
            // Views lie in several pieces, so either the rows' are copied or the dictionary's.
            (Values::Views(_), Some(_)) if self.categories > Some(rows.len()) => {
                TextVector::fetched(&Vec::from_iter(rows), |_| {}, |&row| self.text_span(row))?
            }
            (Values::Views(_), Some(keys)) => {
                let all = self.category_texts.get_or_init(|| {
                    TextVector::written(self.categories.unwrap_or(0), |at, out| {
                        out.extend_from_slice(self.values.text(at).unwrap_or_default().as_bytes())
                    })
                });
                let span = |key: i64| all.spans.get(key as usize).copied().unwrap_or_default();
                let spans = keys.words(rows)?.into_iter().map(span).collect();
                TextVector { bytes: (*all.bytes).into(), spans }
            }
            _ => return None,
        };
        for (span, is_valid) in texts.spans.iter_mut().zip(nulls.iter().flatten()) {
            *span = if is_valid { *span } else { [0; 2] };
        }
        Some(texts)
    }

    /// What `value` makes of each string of those rows, if it has just such. Each of a dictionary is looked at once.
    #[inline(always)]
    pub(super) fn by_span<T: Copy>(
        &self,
        rows: Range<usize>,
        value: impl Fn(&[u8], usize, usize) -> T,
    ) -> Option<Vec<T>> {
        let own = self.categories.map_or(rows.clone(), |count| 0..count);
        (own.len() <= rows.len() && self.nulls_in(&rows).is_none()).then_some(())?;
        let made = match &*self.values {
            Values::Strings(all) => texts::strings_by_span(all, own, value),
            Values::LargeStrings(all) => texts::strings_by_span(all, own, value),
            Values::Views(all) if self.keys.is_none() => texts::views_by_span(all, own, value),
            _ => return None,
        };
        let Some(keys) = &self.keys else { return Some(made) };
        Some(keys.words(rows)?.into_iter().map(|key| made[key as usize]).collect())
    }

    pub(super) fn run_together(&self, rows: Range<usize>) -> Option<&[u8]> {
        match (&*self.values, &self.keys) {
            (Values::Strings(all), None) => Some(texts::run_together(all, rows)),
            (Values::LargeStrings(all), None) => Some(texts::run_together(all, rows)),
            _ => None,
        }
    }

    /// A row's string as a part of some bytes, if it has strings.
    #[inline]
    pub(super) fn text_span(&self, row: usize) -> Option<(&[u8], [usize; 2])> {
        let Some(at) = self.place(row) else { return Some((&[], [0; 2])) };
        match &*self.values {
            Values::Strings(all) => Some(texts::string_span(all, at)),
            Values::LargeStrings(all) => Some(texts::string_span(all, at)),
            Values::Views(all) => Some(texts::view_span(all, at)),
            _ => None,
        }
    }

    /// Prefetches what [`Self::text_span`] reads first.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        match (&self.keys, &*self.values) {
            (Some(keys), _) => keys.prefetch(row),
            (_, Values::Strings(all)) => prefetch(all.value_offsets().as_ptr().wrapping_add(row)),
            (_, Values::LargeStrings(all)) => {
                prefetch(all.value_offsets().as_ptr().wrapping_add(row))
            }
            (_, Values::Views(all)) => prefetch(all.views().as_ptr().wrapping_add(row)),
            _ => {}
        }
    }

    pub(super) fn holds_text(&self) -> bool {
        matches!(*self.values, Values::Strings(_) | Values::LargeStrings(_) | Values::Views(_))
    }

    pub(super) fn has_dates(&self) -> bool {
        matches!(*self.values, Values::Counts { kind, .. } if kind.is_date())
    }

    pub(super) fn has_infinity(&self) -> bool {
        *self.has_infinity.get_or_init(|| match &*self.values {
            Values::Doubles(floats) => crate::base::vector::widest(
                #[inline(always)]
                || floats.iter().fold(false, |any, float| any | float.is_infinite()),
            ),
            Values::Singles(floats) => {
                floats.iter().fold(false, |any, float| any | float.is_infinite())
            }
            Values::Halves(floats) => floats.values().iter().any(|float| float.is_infinite()),
            _ => false,
        })
    }

    pub(super) fn value_type(&self) -> ValueType {
        self.values.value_type(self.array.data_type(), &self.zone)
    }

    pub(super) fn ordered_categories(&self) -> Option<Vec<String>> {
        let count = self.categories?;
        // A Parquet file from Polars lists them in their order only in this note.
        let noted =
            self.field.metadata().get("_PL_ENUM_VALUES2").and_then(|note| enum_values(note));
        let name = |at| self.values.cell(at, 0).shown(Style::PLAIN);
        let listed = || (0..count).map(name).collect();
        noted.or_else(|| self.is_ordered.then(listed))
    }

    pub(super) fn unreadable_type(&self) -> Option<String> {
        matches!(*self.values, Values::Other(_)).then(|| {
            self.field
                .extension_type_name()
                .map_or_else(|| self.array.data_type().to_string(), Into::into)
        })
    }

    /// Those among the rows, if there are any. What lies under a null may be anything.
    fn nulls_in(&self, rows: &Range<usize>) -> Option<NullBuffer> {
        let nulls = self.nulls.as_ref().map(|it| it.slice(rows.start, rows.len()));
        nulls.filter(|it| it.null_count() > 0)
    }

    pub(super) fn floats(&self, rows: Range<usize>) -> Option<Cow<'_, [f64]>> {
        let (Values::Doubles(floats), None) = (&*self.values, &self.keys) else { return None };
        let cell = |(&float, is_valid)| if is_valid { float } else { f64::NAN };
        Some(match self.nulls_in(&rows) {
            None => floats[rows].into(),
            Some(nulls) => floats[rows].iter().zip(&nulls).map(cell).collect(),
        })
    }

    pub(super) fn vector(&self, rows: Range<usize>) -> Option<RationalVector> {
        match (&*self.values, &self.keys) {
            (Values::Counts { counts, .. }, None) => {
                self.counted(counts.words(rows.clone())?, self.nulls_in(&rows).as_ref())
            }
            _ => float_vector(&self.floats(rows)?),
        }
    }

    /// The same for rows of any chunks of its type. An inner `None` is an empty cell.
    pub(super) fn vector_like<'c>(
        &self,
        cells: impl Iterator<Item = Option<Option<(&'c Self, usize)>>>,
    ) -> Option<RationalVector> {
        let placed = |cell: Option<(&'c Self, usize)>| {
            cell.and_then(|(chunk, row)| Some((&*chunk.values, chunk.place(row)?)))
        };
        let cells = cells.map(|cell| cell.map(placed));
        if let Values::Doubles(_) = *self.values {
            let float = |cell: Option<Option<(&Values, usize)>>| match cell? {
                Some((Values::Doubles(floats), at)) => floats.get(at).copied(),
                other => other.is_none().then_some(f64::NAN),
            };
            return float_vector(&cells.map(float).collect::<Option<Vec<_>>>()?);
        }
        let (unit, mut are_valid) = (self.values.unit()?, Vec::new());
        let count = |cell: Option<Option<(&Values, usize)>>| {
            are_valid.push(cell?.is_some());
            match cell? {
                Some((all @ Values::Counts { counts, .. }, at)) if all.unit() == Some(unit) => {
                    counts.get(at).try_into().ok()
                }
                other => other.is_none().then_some(0),
            }
        };
        let counts = cells.map(count).collect::<Option<_>>()?;
        self.counted(counts, Some(&NullBuffer::from(are_valid)).filter(|it| it.null_count() > 0))
    }

    fn counted(&self, mut counts: Vec<i64>, nulls: Option<&NullBuffer>) -> Option<RationalVector> {
        let (kind, factor, exponent) = self.values.unit().filter(|it| (-18..=0).contains(&it.2))?;
        let state = |(count, is_valid): (&mut i64, bool)| {
            *count *= i64::from(is_valid);
            if is_valid { PRESENT } else { Absence::EMPTY.0 }
        };
        let states = counts.iter_mut().zip(nulls.into_iter().flatten()).map(state).collect();
        if factor != 1 {
            // Only days have one, and they are counted in 32 bits.
            counts.iter_mut().for_each(|count| *count *= factor as i64);
        }
        let per_unit = 10i64.pow(exponent.unsigned_abs());
        RationalVector::new(kind, counts, Denominators::Common(per_unit), states)
    }
}

/// Each value has its length before it, as in `3;low4;high`.
fn enum_values(mut note: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    while !note.is_empty() {
        let (length, rest) = note.split_once(';')?;
        let (value, rest) = rest.split_at_checked(length.parse().ok()?)?;
        values.push(value.into());
        note = rest;
    }
    Some(values)
}
