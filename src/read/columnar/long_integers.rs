//! Polars's Int128 and UInt128, which are no types of Arrow's own. The Arrow crates refuse a whole
//! schema that has one, so they are read as 16 bytes each.

use std::sync::Arc;

use arrow_array::{ArrayRef, Decimal128Array, Decimal256Array, FixedSizeBinaryArray};
use arrow_buffer::i256;
use arrow_ipc::{Field, Int, Schema, Type};
use arrow_schema::{DECIMAL128_MAX_PRECISION, DataType};

#[derive(Default)]
pub(super) struct LongIntegers {
    /// Where the schema's bytes say that a field is an integer, and where they say how wide it is.
    kinds: Vec<usize>,
    widths: Vec<usize>,
    /// By column: whether it is signed, if it is such an integer.
    pub(super) columns: Vec<Option<bool>>,
}

impl LongIntegers {
    pub(super) fn of(schema: Schema<'_>) -> Self {
        let mut found = Self::default();
        found.columns =
            schema.fields().into_iter().flatten().map(|field| found.see(field)).collect();
        found
    }

    fn see(&mut self, field: Field<'_>) -> Option<bool> {
        field.children().into_iter().flatten().for_each(|child| _ = self.see(child));
        let integer = field.type_as_int().filter(|integer| integer.bitWidth() == 128)?;
        let (outer, inner) = (field._tab, integer._tab);
        self.kinds.push(outer.loc() + usize::from(outer.vtable().get(Field::VT_TYPE_TYPE)));
        self.widths.push(inner.loc() + usize::from(inner.vtable().get(Int::VT_BITWIDTH)));
        Some(integer.is_signed())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Changes the bytes that the schema was read from. Both types start with their width.
    pub(super) fn call_them_bytes(&self, schema: &mut [u8]) {
        self.kinds.iter().for_each(|&at| schema[at] = Type::FixedSizeBinary.0);
        self.widths
            .iter()
            .for_each(|&at| schema[at..at + 4].copy_from_slice(&16_i32.to_le_bytes()));
    }
}

/// The arrays of one column as whole decimals. Their bytes are little-endian, in Parquet too.
pub(super) fn as_decimals(arrays: &[&FixedSizeBinaryArray], is_signed: bool) -> Vec<ArrayRef> {
    let integer = move |bytes: &[u8]| {
        let bits = u128::from_le_bytes(bytes.try_into().unwrap_or_default());
        if is_signed { i256::from_i128(bits as i128) } else { i256::from_parts(bits, 0) }
    };
    let limit = i256::from_i128(10_i128.pow(DECIMAL128_MAX_PRECISION.into()));
    let mut all = arrays.iter().flat_map(|array| array.iter().flatten());
    let are_short = all.all(|bytes| integer(bytes).wrapping_abs() < limit);
    let decimals = |array: &&FixedSizeBinaryArray| -> ArrayRef {
        if are_short {
            let short = Decimal128Array::from_unary(*array, |bytes| integer(bytes).as_i128());
            Arc::new(short.with_data_type(DataType::Decimal128(DECIMAL128_MAX_PRECISION, 0)))
        } else {
            let long = Decimal256Array::from_unary(*array, integer);
            Arc::new(long.with_data_type(DataType::Decimal256(DECIMAL128_MAX_PRECISION + 1, 0)))
        }
    };
    arrays.iter().map(decimals).collect()
}
