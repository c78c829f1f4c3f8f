//! Parquet. Its row groups are unpacked side by side, and so are the columns if those are few.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};

use super::batches::{require_within_limits, table_of_arrays};
use super::failure::{Failure, damaged};
use super::footer::Footer;
use super::pages::are_sizes_likely;
use crate::base::parallel;
use crate::table::{BLOCK_ROWS, Table};
use crate::{Error, Options};

const MOST_BYTES: u64 = 64 << 30;

/// Room is made for this many cells at a time, whatever the file claims to have.
const BATCH_CELLS: usize = 1 << 20;

/// A text that is stored in full takes more than this, as its length alone has four bytes.
const KEY_BYTES: i64 = 3;

pub(super) fn read(bytes: Bytes, options: &Options) -> Result<Table, Failure> {
    if bytes.starts_with(b"PARE") {
        return Err(
            Error::data(None, "the Parquet file is encrypted: save it without encryption").into()
        );
    }
    if bytes.len() < 12 || !bytes.ends_with(b"PAR1") {
        return Err(damaged("its footer is missing"));
    }
    let whole_footer = Footer::read(&bytes)?;
    let footer = &whole_footer.metadata;
    let (width, groups) = (footer.schema().fields().len(), footer.metadata().num_row_groups());
    let threads = options.for_sheets(1).threads_for(claimed_size(footer.metadata(), width)?);
    for chunk in footer.metadata().row_groups().iter().flat_map(|group| group.columns()) {
        let (start, length) = chunk.byte_range();
        let pages = bytes.get(start as usize..start.saturating_add(length) as usize);
        if !pages.is_some_and(|it| are_sizes_likely(it, chunk.uncompressed_size())) {
            return Err(damaged("a column claims more than the file holds"));
        }
    }
    let packed = with_dictionaries(footer, options);
    let share = width.div_ceil((4 * threads).div_ceil(groups.max(1)));
    let of_group =
        |group| (0..width).step_by(share).map(move |at| (group, at..width.min(at + share)));
    let unpack = |(group, columns): (usize, Range<usize>)| {
        unpack(&bytes, &packed, group, columns.clone()).map(|batches| (columns, batches))
    };
    let mut arrays = vec![Vec::new(); width];
    for unpacked in parallel::map(threads, (0..groups).flat_map(of_group), unpack) {
        let (columns, batches) = unpacked?;
        for batch in batches {
            arrays[columns.clone()]
                .iter_mut()
                .zip(batch.columns())
                .for_each(|(all, it)| all.push(it.clone()));
        }
    }
    Ok(table_of_arrays(footer.schema(), |at| {
        whole_footer.column(at, std::mem::take(&mut arrays[at]))
    }))
}

/// About how many bytes the footer says that the table takes in memory, if that is within the limits.
fn claimed_size(footer: &ParquetMetaData, width: usize) -> Result<u64, Failure> {
    let sum = |counts: &mut dyn Iterator<Item = i64>| {
        counts.fold(0u64, |sum, it| sum.saturating_add(it as u64))
    };
    let rows = sum(&mut footer.row_groups().iter().map(|group| group.num_rows()));
    let all_rows = footer.file_metadata().num_rows() as u64;
    require_within_limits(rows.max(all_rows), width)?;
    let chunks = || footer.row_groups().iter().flat_map(|group| group.columns());
    let cells = sum(&mut chunks().map(|it| it.num_values())).max(rows * width as u64);
    let size = sum(&mut chunks().map(|it| it.uncompressed_size())).max(cells.saturating_mul(8));
    if size > MOST_BYTES {
        return Err(Error::data(None, "the Parquet file holds over 64 GiB of data").into());
    }
    if all_rows != rows {
        return Err(damaged(format!("it claims {all_rows} rows, and its row groups {rows}")));
    }
    Ok(size)
}

/// Has each column of a few different texts read as they are stored, by their places in a dictionary. Its field
/// in the table stays one of plain strings.
fn with_dictionaries(footer: &ArrowReaderMetadata, options: &Options) -> ArrowReaderMetadata {
    let (schema, leaves) = (footer.schema(), footer.parquet_schema());
    let mut fields = schema.fields().to_vec();
    for leaf in (0..leaves.num_columns()).filter(|_| !options.kernel.is_careful()) {
        let has_few = |group: &RowGroupMetaData| {
            let chunk = group.column(leaf);
            chunk.dictionary_page_offset().is_some()
                && chunk.uncompressed_size() / KEY_BYTES < chunk.num_values()
        };
        let field = &mut fields[leaves.get_column_root_idx(leaf)];
        if matches!(field.data_type(), DataType::Utf8 | DataType::LargeUtf8)
            && field.extension_type_name().is_none()
            && footer.metadata().row_groups().iter().all(has_few)
        {
            let packed =
                DataType::Dictionary(DataType::Int32.into(), field.data_type().clone().into());
            *field = Field::clone(field).with_data_type(packed).into();
        }
    }
    let wanted = (fields[..] != schema.fields()[..])
        .then(|| ArrowReaderOptions::new().with_schema(Schema::new(fields).into()));
    let packed =
        wanted.and_then(|it| ArrowReaderMetadata::try_new(footer.metadata().clone(), it).ok());
    packed.unwrap_or_else(|| footer.clone())
}

fn unpack(
    bytes: &Bytes,
    footer: &ArrowReaderMetadata,
    group: usize,
    columns: Range<usize>,
) -> Result<Vec<RecordBatch>, Failure> {
    let (claimed, width) = (footer.metadata().row_group(group).num_rows() as usize, columns.len());
    let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(bytes.clone(), footer.clone())
        .with_row_groups(vec![group])
        .with_projection(ProjectionMask::roots(footer.parquet_schema(), columns))
        .with_batch_size((BATCH_CELLS / width).next_multiple_of(BLOCK_ROWS).min(claimed.max(1)));
    let batches =
        reader.build().map_err(damaged)?.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
    let rows: usize = batches.iter().map(RecordBatch::num_rows).sum();
    if rows != claimed || batches.iter().any(|batch| batch.num_columns() != width) {
        return Err(damaged(format!("a row group claims {claimed} rows, and has {rows}")));
    }
    Ok(batches)
}
