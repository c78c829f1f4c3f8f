//! Arrow IPC: a file, which is also called Feather, or a stream.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_buffer::Buffer;
use arrow_ipc::Block;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{FileDecoder, StreamReader, read_footer_length};
use arrow_schema::SchemaRef;

use super::batches::{require_within_limits, table_of_converted};
use super::failure::{Failure, damaged};
use super::long_integers::{LongIntegers, as_decimals};
use crate::base::parallel;
use crate::table::Table;
use crate::{Error, Options};

const END_OF_STREAM: [u8; 8] = [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0];

const FILE_MARK: &[u8] = b"ARROW1";

pub(super) fn read(mut bytes: Cow<'_, [u8]>, options: &Options) -> Result<Table, Failure> {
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
    let (schema, batches) = match bytes.starts_with(FILE_MARK) {
        true => read_file(&Buffer::from_vec(bytes.into_owned()), options)?,
        false => read_stream(&bytes)?,
    };
    let convert = |at: usize, arrays: Vec<ArrayRef>| {
        let Some(&Some(is_signed)) = long_integers.columns.get(at) else { return arrays };
        let raw = Vec::from_iter(arrays.iter().map(|array| array.as_fixed_size_binary()));
        as_decimals(&raw, is_signed)
    };
    Ok(table_of_converted(&schema, &batches, convert)?)
}

/// Its batches are checked side by side, and their arrays stay where they lie.
fn read_file(bytes: &Buffer, options: &Options) -> Result<(SchemaRef, Vec<RecordBatch>), Failure> {
    let unreadable = || damaged("its footer cannot be read");
    let footer = arrow_ipc::root_as_footer(&bytes[footer_place(bytes).ok_or_else(unreadable)?])
        .map_err(|_| unreadable())?;
    let schema =
        SchemaRef::new(try_fb_to_schema(footer.schema().ok_or_else(unreadable)?).map_err(damaged)?);
    require_within_limits(0, schema.fields().len())?;
    let part = |block: &Block| {
        let [start, head, body] =
            [block.offset(), block.metaDataLength().into(), block.bodyLength()]
                .map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        let is_there = start.saturating_add(head).saturating_add(body) <= bytes.len();
        is_there
            .then(|| bytes.slice_with_length(start, head + body))
            .ok_or_else(|| damaged("a batch claims more than the file holds"))
    };
    let mut decoder = FileDecoder::new(schema.clone(), footer.version());
    for block in footer.dictionaries().into_iter().flatten() {
        decoder.read_dictionary(block, &part(block)?).map_err(damaged)?;
    }
    let batch = |block: &Block| {
        decoder
            .read_record_batch(block, &part(block)?)
            .map_err(damaged)?
            .ok_or_else(|| damaged("a batch is missing"))
    };
    let (blocks, threads) = (
        footer.recordBatches().ok_or_else(unreadable)?,
        options.for_sheets(1).threads_for(bytes.len() as u64),
    );
    Ok((schema, parallel::map(threads, blocks, batch).into_iter().collect::<Result<_, _>>()?))
}

fn read_stream(bytes: &[u8]) -> Result<(SchemaRef, Vec<RecordBatch>), Failure> {
    // A stream that is cut between two batches would otherwise pass for a shorter one.
    if !bytes.ends_with(&END_OF_STREAM) {
        return Err(damaged("it lacks the mark that ends a stream"));
    }
    let mut cursor = Cursor::new(bytes);
    let reader = StreamReader::try_new(&mut cursor, None).map_err(damaged)?;
    let schema = reader.schema();
    require_within_limits(0, schema.fields().len())?;
    let batches = reader.collect::<Result<_, _>>().map_err(damaged)?;
    if cursor.position() < bytes.len() as u64 {
        return Err(damaged("more follows the end of its stream"));
    }
    Ok((schema, batches))
}

fn footer_place(file: &[u8]) -> Option<Range<usize>> {
    let (before, &ending) = file.split_last_chunk()?;
    Some(before.len().checked_sub(read_footer_length(ending).ok()?)?..before.len())
}

/// The schema, and the bytes that it is read from: a file's footer, or a stream's first message.
fn find_schema(bytes: &[u8]) -> Option<(Range<usize>, arrow_ipc::Schema<'_>)> {
    if bytes.starts_with(FILE_MARK) {
        let place = footer_place(bytes)?;
        return Some((place.clone(), arrow_ipc::root_as_footer(&bytes[place]).ok()?.schema()?));
    }
    let place = 8..(u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?) as usize).checked_add(8)?;
    Some((place.clone(), arrow_ipc::root_as_message(bytes.get(place)?).ok()?.header_as_schema()?))
}
