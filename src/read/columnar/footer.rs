//! A Parquet file's footer, and the types in it that the parquet crate would misread. Their columns
//! are read as bytes, and converted here.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::types::{DurationMicrosecondType, DurationMillisecondType};
use arrow_array::{
    ArrayRef, FixedSizeBinaryArray, IntervalMonthDayNanoArray, PrimitiveArray, StringArray,
    TimestampMicrosecondArray, TimestampNanosecondArray,
};
use arrow_buffer::IntervalMonthDayNano;
use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field, TimeUnit};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::{FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::failure::{Failure, damaged};
use super::long_integers::{LongIntegers, as_decimals};
use super::readable::{MILLISECONDS_A_DAY, UUID};

const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";
const JULIAN_DAY_OF_1970: i128 = 2_440_588;

pub(super) struct Footer {
    pub(super) metadata: ArrowReaderMetadata,
    /// By column.
    meanings: Vec<Option<Meaning>>,
}

enum Meaning {
    /// Spark's and Impala's timestamps, with their zone. The crate wraps them around past 2262.
    Int96(Option<Arc<str>>),
    /// The crate drops the months. Its own writer stores negative milliseconds, which no other does.
    Interval {
        is_signed: bool,
    },
    Uuid,
    Enum,
    LongInteger {
        is_signed: bool,
    },
    /// Spark's intervals of days and times, which only its own note tells from integers.
    Microseconds,
}

impl Footer {
    pub(super) fn read(bytes: &Bytes) -> Result<Self, Failure> {
        Self::of(ParquetMetaDataReader::new().parse_and_finish(bytes).map_err(damaged)?)
            .map_err(damaged)
    }

    fn of(stored: ParquetMetaData) -> Result<Self, ParquetError> {
        let file = stored.file_metadata();
        let mut notes = file.key_value_metadata().cloned().unwrap_or_default();
        let arrow_note = notes.iter_mut().find(|note| note.key == ARROW_SCHEMA_META_KEY);
        let has_arrow_schema = arrow_note.is_some();
        let long_integers = arrow_note.and_then(take_long_integers).unwrap_or_default();
        let spark_schema = notes.iter().find(|note| note.key == SPARK_SCHEMA);
        let spark_schema: serde_json::Value = spark_schema
            .and_then(|note| serde_json::from_str(note.value.as_deref()?).ok())
            .unwrap_or_default();
        let with_schema = |schema| {
            let (version, rows, writer) = (file.version(), file.num_rows(), file.created_by());
            let (notes, orders) = (Some(notes.clone()), file.column_orders().cloned());
            let file =
                FileMetaData::new(version, rows, writer.map(Into::into), notes, schema, orders);
            let whole = ParquetMetaData::new(file, stored.row_groups().to_vec());
            ArrowReaderMetadata::try_new(Arc::new(whole), Default::default())
        };
        let metadata = with_schema(file.schema_descr_ptr())?;

        let meaning = |(at, (column, field)): (usize, (&TypePtr, &Arc<Field>))| {
            let (info, spark_type) = (column.get_basic_info(), &spark_schema["fields"][at]["type"]);
            let is_spark_interval =
                spark_type.as_str().is_some_and(|name| name.starts_with("interval "));
            Some(match field.data_type() {
                _ if !column.is_primitive() => return None,
                DataType::Timestamp(TimeUnit::Nanosecond, zone)
                    if column.get_physical_type() == Physical::INT96 =>
                {
                    Meaning::Int96(zone.clone())
                }
                DataType::Interval(_) => Meaning::Interval { is_signed: has_arrow_schema },
                DataType::FixedSizeBinary(16)
                    if info.logical_type_ref() == Some(&LogicalType::Uuid) =>
                {
                    Meaning::Uuid
                }
                DataType::FixedSizeBinary(16) => {
                    Meaning::LongInteger { is_signed: (*long_integers.columns.get(at)?)? }
                }
                DataType::Binary if info.converted_type() == ConvertedType::ENUM => Meaning::Enum,
                DataType::Int64 if is_spark_interval => Meaning::Microseconds,
                _ => return None,
            })
        };
        let columns = file.schema().get_fields();
        let fields = columns.iter().zip(metadata.schema().fields());
        let meanings: Vec<_> = fields.enumerate().map(meaning).collect();
        let as_read = |(column, meaning): (&TypePtr, &Option<Meaning>)| match meaning {
            // Twelve bytes are encoded alike, whatever they are called.
            Some(Meaning::Int96(_) | Meaning::Interval { .. }) => {
                Type::primitive_type_builder(column.name(), Physical::FIXED_LEN_BYTE_ARRAY)
                    .with_length(12)
                    .with_repetition(column.get_basic_info().repetition())
                    .build()
                    .map(Arc::new)
            }
            _ => Ok(column.clone()),
        };
        if meanings.iter().all(Option::is_none) {
            return Ok(Self { metadata, meanings });
        }
        let columns = columns.iter().zip(&meanings).map(as_read).collect::<Result<_, _>>()?;
        let root = Type::group_type_builder(file.schema().name()).with_fields(columns).build()?;
        Ok(Self {
            metadata: with_schema(Arc::new(SchemaDescriptor::new(Arc::new(root))))?,
            meanings,
        })
    }

    /// A column's field and arrays as they are meant, from the arrays that the crate read.
    pub(super) fn column(&self, at: usize, mut arrays: Vec<ArrayRef>) -> (Field, Vec<ArrayRef>) {
        let mut field = self.metadata.schema().field(at).clone();
        let Some(Some(meaning)) = self.meanings.get(at) else { return (field, arrays) };
        // A column with no rows still has its type.
        arrays.extend(arrays.is_empty().then(|| arrow_array::new_empty_array(field.data_type())));
        let raw = || Vec::from_iter(arrays.iter().map(|array| array.as_fixed_size_binary()));
        let arrays = match meaning {
            Meaning::Int96(zone) => timestamps(&raw(), zone),
            Meaning::Interval { is_signed } => intervals(&raw(), *is_signed),
            Meaning::LongInteger { is_signed } => as_decimals(&raw(), *is_signed),
            Meaning::Uuid => {
                field.metadata_mut().insert(EXTENSION_TYPE_NAME_KEY, UUID);
                arrays
            }
            Meaning::Enum => arrays.iter().map(names).collect(),
            Meaning::Microseconds => {
                let counts = arrays.iter().map(|array| array.as_primitive::<Int64Type>());
                counts
                    .map(|counts| {
                        Arc::new(counts.reinterpret_cast::<DurationMicrosecondType>()) as _
                    })
                    .collect()
            }
        };
        (field.with_data_type(arrays[0].data_type().clone()), arrays)
    }
}

/// Finds them in the note that has the Arrow schema, and makes that one that the crate can read.
fn take_long_integers(note: &mut KeyValue) -> Option<LongIntegers> {
    let mut bytes = BASE64_STANDARD.decode(note.value.as_deref()?).ok()?;
    let start = if bytes.starts_with(&[0xFF; 4]) { 8 } else { 0 };
    let message = arrow_ipc::root_as_message(bytes.get(start..)?).ok()?;
    let found = LongIntegers::of(message.header_as_schema()?);
    found.call_them_bytes(&mut bytes[start..]);
    note.value = Some(BASE64_STANDARD.encode(bytes));
    Some(found)
}

fn names(array: &ArrayRef) -> ArrayRef {
    let names = array.as_binary::<i32>().iter().map(|name| name.map(String::from_utf8_lossy));
    Arc::new(names.collect::<StringArray>())
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

/// Each has the nanoseconds of its day, and then the Julian day. They are kept to the nanosecond if
/// all are between 1677 and 2262, and else to the microsecond, as Spark has them.
fn timestamps(arrays: &[&FixedSizeBinaryArray], zone: &Option<Arc<str>>) -> Vec<ArrayRef> {
    let nanoseconds = |bytes: &[u8]| {
        let of_day = (u64::from(word(bytes, 4)) << 32 | u64::from(word(bytes, 0))) as i64;
        let days = i128::from(word(bytes, 8) as i32) - JULIAN_DAY_OF_1970;
        days * i128::from(MILLISECONDS_A_DAY) * 1_000_000 + i128::from(of_day)
    };
    let mut all = arrays.iter().flat_map(|array| array.iter().flatten());
    let all_fit = all.all(|bytes| i64::try_from(nanoseconds(bytes)).is_ok());
    let converted = |array: &&FixedSizeBinaryArray| -> ArrayRef {
        if all_fit {
            let exact =
                TimestampNanosecondArray::from_unary(*array, |bytes| nanoseconds(bytes) as i64);
            return Arc::new(exact.with_timezone_opt(zone.clone()));
        }
        let microseconds = |bytes: &[u8]| nanoseconds(bytes).div_euclid(1000) as i64;
        Arc::new(
            TimestampMicrosecondArray::from_unary(*array, microseconds)
                .with_timezone_opt(zone.clone()),
        )
    };
    arrays.iter().map(converted).collect()
}

/// Each has months, days and milliseconds. If none has months, they are durations.
fn intervals(arrays: &[&FixedSizeBinaryArray], is_signed: bool) -> Vec<ArrayRef> {
    let milliseconds = |bytes: &[u8]| match is_signed {
        true => i64::from(word(bytes, 8) as i32),
        false => i64::from(word(bytes, 8)),
    };
    let mut all = arrays.iter().flat_map(|array| array.iter().flatten());
    let has_months = all.any(|bytes| word(bytes, 0) != 0);
    let converted = |array: &&FixedSizeBinaryArray| -> ArrayRef {
        if has_months {
            return Arc::new(IntervalMonthDayNanoArray::from_unary(*array, |bytes| {
                let (months, days) = (word(bytes, 0) as i32, word(bytes, 4) as i32);
                IntervalMonthDayNano::new(months, days, milliseconds(bytes) * 1_000_000)
            }));
        }
        Arc::new(PrimitiveArray::<DurationMillisecondType>::from_unary(*array, |bytes| {
            i64::from(word(bytes, 4) as i32) * MILLISECONDS_A_DAY + milliseconds(bytes)
        }))
    };
    arrays.iter().map(converted).collect()
}
