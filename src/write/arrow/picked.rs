//! A column of the input whose chunks are all of one Arrow type, and so can come back with it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, ArrayRef, GenericStringArray, Int32Array, OffsetSizeTrait, UInt32Array, UInt64Array,
    new_null_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::{concat::concat, interleave::interleave, take::take};
use foldhash::HashMap;

use crate::base::vector::prefetch;
use crate::table::{BLOCK_ROWS, CellReader, Chunk, Column, NO_ROW, TableColumn};
use crate::value::{Style, TextVector, Value};

pub(super) struct Picked<'r> {
    column: &'r TableColumn,
    field: Field,
    /// One for all cells, or else one for each chunk and then one that is a null.
    arrays: Vec<ArrayRef>,
    /// By chunk, for plain strings that were read as a dictionary: its keys. The array then has just the values.
    keys: Vec<Option<Int32Array>>,
    /// Where each chunk starts among all cells.
    starts: Vec<usize>,
    /// A row for each text that its cells print as, once that is needed.
    rows_by_text: OnceLock<HashMap<String, u32>>,
}

/// The chunk of each of some rows, and its place there. Most columns of a table are cut alike, and share them.
#[derive(Default)]
pub(super) struct Places {
    all: Vec<(usize, usize)>,
    /// Where the chunks start, if their column has its cells in order.
    starts: Vec<usize>,
}

/// The column of the table that has the cells, and its chunks, if all are typed.
fn source<'r>(
    column: &Column,
    reader: &'r CellReader,
) -> Option<(&'r TableColumn, Vec<&'r Chunk>)> {
    let (at, columns) = column.source.zip(reader.schema.columns.as_ref())?;
    let column = &columns.all()[at];
    let (chunks, has_sheets) = column.chunks();
    (columns.is_typed && !has_sheets).then_some((column, chunks))
}

impl<'r> Picked<'r> {
    /// With each cell's position among all cells in place of its value.
    pub(super) fn positions(column: &Column, reader: &'r CellReader) -> Option<Self> {
        let (column, chunks) = source(column, reader)?;
        let all = UInt32Array::from_iter_values(0..chunks.iter().map(|it| it.len() as u32).sum());
        let field = Field::new("", DataType::UInt32, true);
        Some(Self::new(column, field, &chunks, vec![Arc::new(all)]))
    }

    fn new(
        column: &'r TableColumn,
        field: Field,
        chunks: &[&Chunk],
        arrays: Vec<ArrayRef>,
    ) -> Self {
        let mut starts = vec![0];
        chunks.iter().for_each(|chunk| starts.push(starts[starts.len() - 1] + chunk.len()));
        Self { column, field, arrays, keys: Vec::new(), starts, rows_by_text: OnceLock::new() }
    }

    pub(super) fn of(column: &Column, reader: &'r CellReader) -> Result<Option<Self>, ArrowError> {
        let Some((column, chunks)) = source(column, reader) else { return Ok(None) };
        let typed = chunks
            .iter()
            .find_map(|it| if let Chunk::Arrow(it) = it { Some(&*it.field) } else { None });
        let field = typed.cloned().unwrap_or_else(|| Field::new("", DataType::Null, true));
        let array = |chunk: &&Chunk| match chunk {
            Chunk::Arrow(it)
                if it.field.data_type() == field.data_type()
                    && it.field.metadata() == field.metadata() =>
            {
                Some(it.array.0.clone())
            }
            Chunk::Empty(rows) => Some(new_null_array(field.data_type(), *rows)),
            _ => None,
        };
        let Some(mut arrays) =
            chunks.iter().map(array).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
        else {
            return Ok(None);
        };
        let is_packed = |array: &ArrayRef| array.as_any_dictionary_opt().is_some();
        if field.data_type().is_string() && arrays.iter().any(is_packed) {
            let take_keys = |array: &mut ArrayRef| {
                let (keys, values) = array.as_dictionary_opt::<Int32Type>()?.clone().into_parts();
                *array = values;
                Some(keys)
            };
            let keys = arrays.iter_mut().map(take_keys).collect();
            arrays.push(new_null_array(field.data_type(), 1));
            return Ok(Some(Self { keys, ..Self::new(column, field, &chunks, arrays) }));
        }
        // Every batch must have the same dictionaries.
        if field.data_type().is_nested() || matches!(field.data_type(), DataType::Dictionary(..)) {
            match concat(&Vec::from_iter(arrays.iter().map(|it| &**it))) {
                Err(ArrowError::DictionaryKeyOverflowError) => return Ok(None),
                all => arrays = vec![all?],
            }
        } else if arrays.len() > 1 {
            arrays.push(new_null_array(field.data_type(), 1));
        }
        Ok(Some(Self::new(column, field, &chunks, arrays)))
    }

    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    /// A row that has a competitor's value. Most often that is the competitor's `first` row.
    pub(super) fn row_with(&self, value: &Value<'_>, first: u32) -> u32 {
        let (text, text_of) = (value.shown(Style::PLAIN), |row: u32| {
            self.column.cell(row as usize, 0).shown(Style::PLAIN)
        });
        if text == text_of(first) {
            return first;
        } else if matches!(value, Value::Missing(_)) {
            return NO_ROW;
        }
        let rows = self
            .rows_by_text
            .get_or_init(|| (0..self.column.len() as u32).map(|row| (text_of(row), row)).collect());
        rows.get(&text).copied().unwrap_or(NO_ROW)
    }

    /// The places of some cells among the arrays' values.
    fn among_values<'p>(&self, places: &'p [(usize, usize)]) -> Cow<'p, [(usize, usize)]> {
        let place = |&(chunk, row): &(usize, usize)| match self.keys.get(chunk) {
            Some(Some(keys)) if keys.is_null(row) => (self.keys.len(), 0),
            Some(Some(keys)) => (chunk, keys.value(row) as usize),
            _ => (chunk, row),
        };
        if self.keys.is_empty() { places.into() } else { places.iter().map(place).collect() }
    }

    /// `places` are those of the same rows in the column that was picked before, if any was.
    pub(super) fn pick(&self, rows: &[u32], places: &mut Places) -> Result<ArrayRef, ArrowError> {
        let has_strings = matches!(self.field.data_type(), DataType::Utf8 | DataType::LargeUtf8);
        if let ([all], true) = (&self.arrays[..], self.column.is_in_order() && !has_strings)
            && !rows.contains(&NO_ROW)
        {
            return take(all, &UInt32Array::from(rows.to_vec()), None);
        }
        let null = self.starts.len() - 1;
        let find = |&row: &u32| (row != NO_ROW).then(|| self.column.find(row as usize)).flatten();
        let starts = if self.column.is_in_order() { &self.starts[..] } else { &[] };
        if starts.is_empty() || starts != places.starts {
            places.starts = starts.into();
            places.all.clear();
            places.all.extend(rows.iter().map(|row| find(row).unwrap_or((null, 0))));
        }
        let unpacked = self.among_values(&places.all);
        let places = &unpacked[..];
        let has_nulls = places.iter().any(|place| place.0 == null);
        let arrays = &self.arrays[..null.min(self.arrays.len())];
        if has_strings && !has_nulls && arrays.iter().all(|array| array.null_count() == 0) {
            return match self.field.data_type() {
                DataType::Utf8 => strings::<i32>(arrays, places),
                _ => strings::<i64>(arrays, places),
            };
        }
        if let [all] = &self.arrays[..] {
            let cell = |&(chunk, row): &(usize, usize)| (self.starts[chunk] + row) as u64;
            let cells = match has_nulls {
                true => places.iter().map(|place| (place.0 != null).then(|| cell(place))).collect(),
                false => UInt64Array::from_iter_values(places.iter().map(cell)),
            };
            return take(all, &cells, None);
        }
        // With no null among the arrays, no time goes into looking for nulls.
        let used = null + usize::from(has_nulls);
        interleave(&Vec::from_iter(self.arrays[..used].iter().map(|it| &**it)), places)
    }
}

/// What [`interleave`] gives for strings that have no nulls. It sends for many at a time, where that waits for each.
fn strings<O: OffsetSizeTrait>(
    arrays: &[ArrayRef],
    places: &[(usize, usize)],
) -> Result<ArrayRef, ArrowError> {
    let arrays = arrays.iter().map(|array| array.as_string::<O>());
    let arrays = Vec::from_iter(arrays.map(|array| (array.value_offsets(), array.value_data())));
    let send_for =
        |&(array, row): &(usize, usize)| prefetch(arrays[array].0.as_ptr().wrapping_add(row));
    let find = |&(array, row): &(usize, usize)| {
        let (offsets, bytes) = arrays[array];
        Some((bytes, [offsets[row].as_usize(), offsets[row + 1].as_usize()]))
    };
    let (mut text, mut ends) = (Vec::new(), Vec::with_capacity(places.len() + 1));
    ends.push(O::zero());
    for some in places.chunks(BLOCK_ROWS) {
        let (own, start) =
            (TextVector::fetched(some, send_for, find).unwrap_or_default(), text.len());
        let length = own.spans.last().map_or(0, |last| last[1]);
        if start == 0 {
            text.reserve(length.min(64 * some.len()) * places.len().div_ceil(some.len()) / 16 * 17);
        }
        text.extend_from_slice(&own.bytes[..length]);
        O::from_usize(text.len()).ok_or(ArrowError::OffsetOverflowError(text.len()))?;
        ends.extend(own.spans.iter().map(|span| O::usize_as(start + span[1])));
    }
    Ok(Arc::new(GenericStringArray::try_new(OffsetBuffer::new(ends.into()), text.into(), None)?))
}
