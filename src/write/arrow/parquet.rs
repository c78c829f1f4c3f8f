//! Parquet, compressed with zstd. Its row groups are encoded side by side.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Time32SecondType, TimestampSecondType};
use arrow_array::{RecordBatch, Time32MillisecondArray, TimestampMillisecondArray};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef, TimeUnit};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::batches::{all_values, converted_batches};
use crate::base::note::Note;
use crate::base::stop::unless_it_panics;
use crate::table::Report;
use crate::write::writer::{Look, Writer};

/// A column with more different values than fit in this is written without a dictionary from there on.
const DICTIONARY_BYTES: usize = 64 << 10;

pub(in crate::write) struct Parquet;

impl Writer for Parquet {
    fn write(&self, report: &dyn Report, _: &Look, out: &mut dyn Write) -> io::Result<Vec<Note>> {
        // The crate panics on a union.
        let unfit = || {
            Err(io::Error::other(
                "Parquet cannot hold the type of some column: leave it out, or write Arrow",
            ))
        };
        unless_it_panics(|| write(report, out)).unwrap_or_else(unfit).map(|()| Vec::new())
    }

    fn is_text(&self) -> bool {
        false
    }
}

/// Each row group is packed as soon as it is built, so the standings are never all in memory unpacked.
fn write(report: &dyn Report, out: &mut dyn Write) -> io::Result<()> {
    let prepare = |schema: &SchemaRef| Ok(writers(schema)?.1);
    let (schema, groups) =
        converted_batches(report, &all_values(report), prepare, row_group).map_err(as_io)?;
    let mut file = writers(&schema).map_err(as_io)?.0;
    for chunks in groups {
        let mut group = file.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
        group.close()?;
        out.write_all(file.inner())?;
        file.inner_mut().clear();
    }
    out.write_all(&file.into_inner()?)?;
    out.flush()
}

/// A fault of our own keeps its words.
fn as_io(error: ArrowError) -> io::Error {
    if let ArrowError::IoError(_, own) = error { own } else { io::Error::other(error) }
}

/// That of the file, and what makes those of its row groups.
fn writers(
    schema: &SchemaRef,
) -> Result<(SerializedFileWriter<Vec<u8>>, ArrowRowGroupWriterFactory), ArrowError> {
    let schema = in_known_units(&RecordBatch::new_empty(schema.clone()))?.schema();
    let settings = WriterProperties::builder()
        .set_created_by(concat!("tiebreak version ", env!("CARGO_PKG_VERSION")).into())
        .set_compression(Compression::ZSTD(Default::default()))
        .set_coerce_types(schema.fields().iter().any(|it| *it.data_type() == DataType::Date64))
        .set_dictionary_page_size_limit(DICTIONARY_BYTES);
    // Standings are in no order of their texts, so the range of those would spare a reader nothing.
    let texts = schema.fields().iter().filter(|field| field.data_type().is_string());
    let settings = texts.fold(settings, |settings, field| {
        settings
            .set_column_statistics_enabled(field.name().as_str().into(), EnabledStatistics::None)
    });
    // The crate takes only a writer that can change threads, so each row group goes through memory.
    Ok(ArrowWriter::try_new(Vec::new(), schema, Some(settings.build()))?
        .into_serialized_writer()?)
}

fn row_group(
    encoders: &ArrowRowGroupWriterFactory,
    number: usize,
    batch: RecordBatch,
) -> Result<Vec<ArrowColumnChunk>, ArrowError> {
    let (schema, arrays, _) = in_known_units(&batch)?.into_parts();
    let (mut writers, mut chunks) =
        (encoders.create_column_writers(number)?.into_iter(), Vec::new());
    for (field, array) in schema.fields().iter().zip(&arrays) {
        for (leaf, mut writer) in compute_leaves(field, array)?.iter().zip(&mut writers) {
            writer.write(leaf)?;
            chunks.push(writer.close()?);
        }
    }
    Ok(chunks)
}

/// Parquet has no times in seconds, and other programs would read bare integers.
fn in_known_units(batch: &RecordBatch) -> io::Result<RecordBatch> {
    let (schema, mut arrays, _) = batch.clone().into_parts();
    for array in &mut arrays {
        let too_far = || io::Error::other("a time is too far off for Parquet to hold");
        *array = match array.data_type() {
            DataType::Timestamp(TimeUnit::Second, zone) => {
                let seconds = array.as_primitive::<TimestampSecondType>();
                let scaled: TimestampMillisecondArray =
                    seconds.try_unary(|it| it.checked_mul(1000).ok_or_else(too_far))?;
                Arc::new(scaled.with_timezone_opt(zone.clone()))
            }
            DataType::Time32(TimeUnit::Second) => {
                let seconds = array.as_primitive::<Time32SecondType>();
                let scaled: Time32MillisecondArray =
                    seconds.try_unary(|it| it.checked_mul(1000).ok_or_else(too_far))?;
                Arc::new(scaled)
            }
            _ => continue,
        };
    }
    let fields = schema
        .fields()
        .iter()
        .zip(&arrays)
        .map(|(field, it)| Field::clone(field).with_data_type(it.data_type().clone()));
    RecordBatch::try_new(Arc::new(Schema::new(Vec::from_iter(fields))), arrays)
        .map_err(io::Error::other)
}
