//! A sheet as a file with types: a column of just numbers holds numbers, and an empty cell is a null.

use std::sync::Arc;

use serde_json::{Map, Value};
use tiebreak::arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};

use crate::sheets::{Form, Sheet};

fn parsed<T: std::str::FromStr>(cells: &[Option<&str>]) -> Option<Vec<Option<T>>> {
    cells.iter().map(|cell| cell.map(str::parse).transpose().ok()).collect()
}

fn cells<'s>(sheet: &'s Sheet, column: &'static str) -> Vec<Option<&'s str>> {
    sheet
        .rows
        .iter()
        .map(|row| row.0.get(column).map(String::as_str).filter(|it| !it.is_empty()))
        .collect()
}

fn parquet(sheet: &Sheet) -> Vec<u8> {
    let array = |column: &&'static str| -> (&str, ArrayRef) {
        let cells = cells(sheet, column);
        match (parsed::<i64>(&cells), parsed::<f64>(&cells)) {
            (Some(integers), _) => (column, Arc::new(Int64Array::from(integers))),
            (_, Some(floats)) => (column, Arc::new(Float64Array::from(floats))),
            _ => (column, Arc::new(StringArray::from(cells))),
        }
    };
    let batch = RecordBatch::try_from_iter(sheet.columns.iter().map(array)).unwrap();
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    // Several row groups make several chunks.
    for start in (0..batch.num_rows()).step_by(7) {
        writer.write(&batch.slice(start, 7.min(batch.num_rows() - start))).unwrap();
        writer.flush().unwrap();
    }
    writer.into_inner().unwrap()
}

fn json_lines(sheet: &Sheet) -> Vec<u8> {
    let value = |cell: &str| match cell {
        "" => Value::Null,
        _ => cell.parse().map_or_else(|_| cell.into(), Value::Number),
    };
    let line = |row: &crate::field::Cells| {
        let fields = sheet.columns.iter().map(|&column| {
            (column.to_owned(), value(row.0.get(column).map_or("", String::as_str)))
        });
        format!("{}\n", Value::Object(Map::from_iter(fields)))
    };
    String::from_iter(sheet.rows.iter().map(line)).into()
}

pub(crate) fn saved(sheet: &Sheet) -> Vec<u8> {
    match sheet.form {
        Form::Csv => sheet.text().into(),
        Form::JsonLines => json_lines(sheet),
        Form::Parquet => parquet(sheet),
    }
}
