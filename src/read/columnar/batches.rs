//! Arrow record batches as a table, within the limits.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, Int64Array, RecordBatch, new_empty_array};
use arrow_schema::{DataType, Field, FieldRef, Schema};

use super::readable::readable;
use crate::Error;
use crate::table::{ArrowChunk, Chunk, MOST_COLUMNS, Table, TableColumn};

const MOST_ROWS: u64 = (1 << 31) - 1;

pub(super) fn require_within_limits(rows: u64, columns: usize) -> Result<(), Error> {
    let refusal = match columns {
        0 => "the table has no columns",
        _ if columns > MOST_COLUMNS => "the table has over 16,384 columns",
        _ if rows > MOST_ROWS => "the table has over 2,147,483,647 rows",
        _ => return Ok(()),
    };
    Err(Error::data(None, refusal))
}

pub(crate) fn table_of(schema: &Schema, batches: &[RecordBatch]) -> Result<Table, Error> {
    table_of_converted(schema, batches, |_, arrays| arrays)
}

/// `convert` may give other arrays for those of a column, as many and as long.
pub(super) fn table_of_converted(
    schema: &Schema,
    batches: &[RecordBatch],
    convert: impl Fn(usize, Vec<ArrayRef>) -> Vec<ArrayRef>,
) -> Result<Table, Error> {
    let rows =
        batches.iter().fold(0u64, |rows, batch| rows.saturating_add(batch.num_rows() as u64));
    require_within_limits(rows, schema.fields().len())?;
    let types = schema.fields().iter().map(|field| field.data_type());
    let fits =
        |batch: &RecordBatch| batch.columns().iter().map(|it| it.data_type()).eq(types.clone());
    if !batches.iter().all(fits) {
        return Err(Error::data(None, "a batch has other columns than the table"));
    }
    Ok(table_of_arrays(schema, |at| {
        let arrays = convert(at, batches.iter().map(|batch| batch.column(at).clone()).collect());
        let (field, first) = (schema.field(at).clone(), arrays.first());
        let kind = first.map_or(field.data_type(), |array| array.data_type()).clone();
        (field.with_data_type(kind), arrays)
    }))
}

/// Whatever the array is read as, it is handed back with the standings as it came.
fn chunk(array: ArrayRef, readable: Option<ArrayRef>, field: &FieldRef) -> Chunk {
    if array.data_type() == &DataType::Null {
        return Chunk::Empty(array.len());
    }
    let Some(values) = readable else {
        return Chunk::Arrow(ArrowChunk::new(array, field.clone()));
    };
    let plain =
        Field::new(field.name(), values.data_type().clone(), true).with_dict_is_ordered(true);
    let mut chunk = ArrowChunk::new(values, plain.into());
    (chunk.array, chunk.field) = (AssertUnwindSafe(array), field.clone());
    Chunk::Arrow(chunk)
}

/// `column` gives the field of a column, and its arrays in order.
pub(super) fn table_of_arrays(
    schema: &Schema,
    mut column: impl FnMut(usize) -> (Field, Vec<ArrayRef>),
) -> Table {
    let column = |at: usize| {
        let (field, mut arrays) = column(at);
        // A column with no rows still has its type.
        arrays.extend(arrays.is_empty().then(|| new_empty_array(field.data_type())));
        let mut readable = readable(&arrays, &field).into_iter().flatten();
        let field = FieldRef::new(field);
        TableColumn::new(arrays.into_iter().map(|array| chunk(array, readable.next(), &field)))
    };
    let mut names = Vec::from_iter(schema.fields().iter().map(|field| field.name().clone()));
    let mut columns = Vec::from_iter((0..names.len()).map(column));
    if let Some((name, index)) =
        named_range(schema, columns[0].len()).filter(|it| !names.contains(&it.0))
    {
        let field = Field::new(&name, DataType::Int64, false).into();
        columns
            .insert(0, TableColumn::new([Chunk::Arrow(ArrowChunk::new(Arc::new(index), field))]));
        names.insert(0, name);
    }
    Table::of_columns(names, columns, None)
}

/// pandas stores an index of evenly spaced integers, such as ids may be, only as a note in the schema.
fn named_range(schema: &Schema, rows: usize) -> Option<(String, Int64Array)> {
    let note: serde_json::Value = serde_json::from_str(schema.metadata().get("pandas")?).ok()?;
    let index = &note["index_columns"][0];
    let (name, [start, stop, step]) =
        (index["name"].as_str()?, ["start", "stop", "step"].map(|it| index[it].as_i64()));
    let (start, stop, step) =
        (i128::from(start?), i128::from(stop?), i128::from(step.filter(|&it| it != 0)?));
    // The note outlasts changes to the table.
    let has_as_many = (stop - start + step - step.signum()) / step == rows as i128;
    has_as_many
        .then(|| (name.into(), (0..rows as i128).map(|row| (start + row * step) as i64).collect()))
}
