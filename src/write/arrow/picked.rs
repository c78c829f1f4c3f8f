//! A column of the input whose chunks are all of one Arrow type, and so can come back with it.

use std::sync::OnceLock;

use arrow_array::{ArrayRef, UInt32Array, UInt64Array, new_null_array};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::{concat::concat, interleave::interleave, take::take};
use foldhash::HashMap;

use crate::table::{CellReader, Chunk, Column, NO_ROW, TableColumn};
use crate::value::{Style, Value};

pub(super) struct Picked<'r> {
    column: &'r TableColumn,
    field: Field,
    /// One for all cells, or else one for each chunk and then one that is a null.
    arrays: Vec<ArrayRef>,
    /// Where each chunk starts among all cells.
    starts: Vec<usize>,
    /// A row for each text that its cells print as, once that is needed.
    rows_by_text: OnceLock<HashMap<String, usize>>,
}

impl<'r> Picked<'r> {
    pub(super) fn of(column: &Column, reader: &'r CellReader) -> Result<Option<Self>, ArrowError> {
        let Some((at, columns)) = column.source.zip(reader.schema.columns.as_ref()) else {
            return Ok(None);
        };
        let column = &columns.all()[at];
        let (true, (chunks, false)) = (columns.is_typed, column.chunks()) else { return Ok(None) };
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
        let mut starts = vec![0];
        arrays.iter().for_each(|array| starts.push(starts[starts.len() - 1] + array.len()));
        // Every batch must have the same dictionaries.
        if field.data_type().is_nested() || matches!(field.data_type(), DataType::Dictionary(..)) {
            match concat(&Vec::from_iter(arrays.iter().map(|it| &**it))) {
                Err(ArrowError::DictionaryKeyOverflowError) => return Ok(None),
                all => arrays = vec![all?],
            }
        } else if arrays.len() > 1 {
            arrays.push(new_null_array(field.data_type(), 1));
        }
        Ok(Some(Self { column, field, arrays, starts, rows_by_text: OnceLock::new() }))
    }

    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    /// A row that has a competitor's value. Most often that is the competitor's `first` row.
    pub(super) fn row_with(&self, value: &Value<'_>, first: usize) -> usize {
        let (text, text_of) =
            (value.shown(Style::PLAIN), |row| self.column.cell(row, 0).shown(Style::PLAIN));
        if text == text_of(first) {
            return first;
        }
        let rows = self
            .rows_by_text
            .get_or_init(|| (0..self.column.len()).map(|row| (text_of(row), row)).collect());
        rows.get(&text).copied().unwrap_or(NO_ROW as usize)
    }

    pub(super) fn pick(&self, rows: &[usize]) -> Result<ArrayRef, ArrowError> {
        if let ([all], true) = (&self.arrays[..], self.column.is_in_order())
            && !rows.contains(&(NO_ROW as usize))
        {
            return take(
                all,
                &UInt32Array::from_iter_values(rows.iter().map(|&row| row as u32)),
                None,
            );
        }
        let null = self.starts.len() - 1;
        let find = |&row: &usize| (row != NO_ROW as usize).then(|| self.column.find(row)).flatten();
        let places = Vec::from_iter(rows.iter().map(|row| find(row).unwrap_or((null, 0))));
        let has_nulls = places.iter().any(|place| place.0 == null);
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
        interleave(&Vec::from_iter(self.arrays[..used].iter().map(|it| &**it)), &places)
    }
}
