//! The integers of an Arrow array, whatever they count.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType;

use crate::base::vector::prefetch;

macro_rules! integers {
    ($($name:ident($native:ty): $types:pat,)*) => {
        pub(super) enum Integers {
            $($name(ScalarBuffer<$native>),)*
        }

        impl Integers {
            pub(super) fn of(array: &dyn Array) -> Option<Self> {
                use DataType::*;
                let data = array.to_data();
                let (buffer, start, count) = (data.buffers().first()?.clone(), data.offset(), data.len());
                match array.data_type() {
                    $($types => Some(Self::$name(ScalarBuffer::new(buffer, start, count))),)*
                    _ => None,
                }
            }

            #[inline]
            pub(super) fn get(&self, at: usize) -> i128 {
                match self {
                    $(Self::$name(all) => widened(all[at]),)*
                }
            }

            #[inline]
            pub(super) fn prefetch(&self, at: usize) {
                match self {
                    $(Self::$name(all) => prefetch(all.as_ptr().wrapping_add(at)),)*
                }
            }

            /// Those in `range`, if each fits a signed word.
            pub(super) fn words(&self, range: Range<usize>) -> Option<Vec<i64>> {
                match self {
                    $(Self::$name(all) => words(&all[range]),)*
                }
            }
        }
    };
}

integers! {
    I8(i8): Int8,
    I16(i16): Int16,
    I32(i32): Int32 | Date32 | Time32(_) | Decimal32(..),
    I64(i64): Int64 | Date64 | Time64(_) | Timestamp(..) | Duration(_) | Decimal64(..),
    I128(i128): Decimal128(..),
    U8(u8): UInt8,
    U16(u16): UInt16,
    U32(u32): UInt32,
    U64(u64): UInt64,
}

fn widened(integer: impl Into<i128>) -> i128 {
    integer.into()
}

fn words(integers: &[impl Copy + Into<i128>]) -> Option<Vec<i64>> {
    let all_fit = integers.iter().all(|&it| i64::try_from(widened(it)).is_ok());
    all_fit.then(|| integers.iter().map(|&it| widened(it) as i64).collect())
}
