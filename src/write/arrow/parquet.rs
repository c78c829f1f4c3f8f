//! Parquet, compressed with zstd. Its row groups are encoded side by side.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Time32SecondType, TimestampSecondType};
use arrow_array::{RecordBatch, Time32MillisecondArray, TimestampMillisecondArray};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::batches::record_batches;
use crate::base::note::Note;
use crate::base::parallel;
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

fn write(report: &dyn Report, out: &mut dyn Write) -> io::Result<()> {
    let (schema, batches) = record_batches(report).map_err(io::Error::other)?;
    let (schema, batches) = (
        in_known_units(&RecordBatch::new_empty(schema))?.schema(),
        batches.iter().map(in_known_units).collect::<Result<Vec<_>, _>>()?,
    );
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
    let (mut file, encoders) =
        ArrowWriter::try_new(Vec::new(), schema.clone(), Some(settings.build()))?
            .into_serialized_writer()?;
    let encode = |(): &mut (), at: usize| -> Result<Vec<ArrowColumnChunk>, ParquetError> {
        let (mut writers, mut chunks) =
            (encoders.create_column_writers(at)?.into_iter(), Vec::new());
        for (field, array) in schema.fields().iter().zip(batches[at].columns()) {
            for (leaf, mut writer) in compute_leaves(field, array)?.iter().zip(&mut writers) {
                writer.write(leaf)?;
                chunks.push(writer.close()?);
            }
        }
        Ok(chunks)
    };
    parallel::map_in_order(report.pages().1, batches.len(), encode, |chunks| {
        let mut group = file.next_row_group()?;
        chunks?.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
        group.close()?;
        out.write_all(file.inner())?;
        file.inner_mut().clear();
        Ok::<_, io::Error>(())
    })?;
    out.write_all(&file.into_inner()?)?;
    out.flush()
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
