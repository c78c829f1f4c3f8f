//! Arrow IPC: a file, which is also called Feather, or a stream.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};

use super::batches::{require_within_limits, table_of_converted};
use super::failure::{Failure, damaged};
use super::long_integers::{LongIntegers, as_decimals};
use crate::Error;
use crate::table::Table;

const END_OF_STREAM: [u8; 8] = [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0];

const FILE_MARK: &[u8] = b"ARROW1";

pub(super) fn read(mut bytes: Cow<'_, [u8]>) -> Result<Table, Failure> {
    let mut long_integers = LongIntegers::default();
    // A schema that cannot be found is left for the crate to refuse.
    if let Some((place, schema)) = find_schema(&bytes) {
        if !schema.endianness().equals_to_target_endianness() {
            let order = if cfg!(target_endian = "little") { "big" } else { "little" };
            let fault = format!(
                "this Arrow data is {order}-endian, which cannot be read: save it as Parquet"
            );
            return Err(Error::data(None, fault).into());
        }
        long_integers = LongIntegers::of(schema);
        if !long_integers.is_empty() {
            long_integers.call_them_bytes(&mut bytes.to_mut()[place]);
        }
    }
    let mut cursor = Cursor::new(&*bytes);
    if bytes.starts_with(FILE_MARK) {
        return all_of(FileReader::try_new(cursor, None).map_err(damaged)?, &long_integers);
    }
    // A stream that is cut between two batches would otherwise pass for a shorter one.
    if !bytes.ends_with(&END_OF_STREAM) {
        return Err(damaged("it lacks the mark that ends a stream"));
    }
    let table = all_of(StreamReader::try_new(&mut cursor, None).map_err(damaged)?, &long_integers)?;
    if cursor.position() < bytes.len() as u64 {
        return Err(damaged("more follows the end of its stream"));
    }
    Ok(table)
}

/// The schema, and the bytes that it is read from: a file's footer, or a stream's first message.
fn find_schema(bytes: &[u8]) -> Option<(Range<usize>, arrow_ipc::Schema<'_>)> {
    let length_at = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if bytes.starts_with(FILE_MARK) {
        let end = bytes.len().checked_sub(4 + FILE_MARK.len())?;
        let place = end.checked_sub(length_at(end)?)?..end;
        return Some((place.clone(), arrow_ipc::root_as_footer(&bytes[place]).ok()?.schema()?));
    }
    let place = 8..length_at(4)?.checked_add(8)?;
    Some((place.clone(), arrow_ipc::root_as_message(bytes.get(place)?).ok()?.header_as_schema()?))
}

fn all_of(reader: impl RecordBatchReader, long_integers: &LongIntegers) -> Result<Table, Failure> {
    let schema = reader.schema();
    require_within_limits(0, schema.fields().len())?;
    let batches = reader.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
    let convert = |at: usize, arrays: Vec<ArrayRef>| {
        let Some(&Some(is_signed)) = long_integers.columns.get(at) else { return arrays };
        let raw = Vec::from_iter(arrays.iter().map(|array| array.as_fixed_size_binary()));
        as_decimals(&raw, is_signed)
    };
    Ok(table_of_converted(&schema, &batches, convert)?)
}
