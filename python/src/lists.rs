//! A list of Python's values as an Arrow array. `_lists.py` has chosen the type, and made each value plain.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Decimal128Array, DurationMicrosecondArray, Float64Array,
    Int64Array, LargeStringArray, Time64MicrosecondArray, TimestampMicrosecondArray,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The type's name, a decimal's places or a time zone, and the values.
pub(crate) type List<'py> = (String, Bound<'py, PyAny>, Bound<'py, PyAny>);

pub(crate) fn array((kind, detail, values): List<'_>) -> PyResult<ArrayRef> {
    let integers = || values.extract::<Vec<Option<i64>>>();
    let words = || values.extract::<&[u8]>().map(|bytes| bytes.as_chunks::<8>().0.iter().copied());
    Ok(match &*kind {
        "bool" => Arc::new(BooleanArray::from(values.extract::<Vec<Option<bool>>>()?)),
        "int" => Arc::new(Int64Array::from(integers()?)),
        "float" => Arc::new(Float64Array::from(values.extract::<Vec<Option<f64>>>()?)),
        // NumPy's arrays come as their bytes.
        "int64" => Arc::new(Int64Array::from_iter_values(words()?.map(i64::from_ne_bytes))),
        "float64" => {
            let floats = words()?.map(f64::from_ne_bytes);
            Arc::new(
                floats.map(|float| (!float.is_nan()).then_some(float)).collect::<Float64Array>(),
            )
        }
        "decimal" => {
            let steps = Decimal128Array::from(values.extract::<Vec<Option<i128>>>()?);
            let decimals = steps.with_precision_and_scale(38, detail.extract()?);
            Arc::new(decimals.map_err(|cause| PyValueError::new_err(cause.to_string()))?)
        }
        "date" => Arc::new(Date32Array::from(values.extract::<Vec<Option<i32>>>()?)),
        "datetime" => Arc::new(
            TimestampMicrosecondArray::from(integers()?)
                .with_timezone_opt(detail.extract::<Option<String>>()?),
        ),
        "time" => Arc::new(Time64MicrosecondArray::from(integers()?)),
        "timedelta" => Arc::new(DurationMicrosecondArray::from(integers()?)),
        _ => Arc::new(LargeStringArray::from_iter(values.extract::<Vec<Option<String>>>()?)),
    })
}
