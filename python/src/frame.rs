//! Some Arrow record batches, on their way into the library or out of it.

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Schema, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyCapsule};

use crate::faults::data_error;
use crate::objects::objects;
use crate::running::run;
use crate::{lists, stream};

#[pyclass(frozen, module = "tiebreak._native")]
pub(crate) struct Frame {
    pub(crate) schema: SchemaRef,
    pub(crate) batches: Vec<RecordBatch>,
}

type Batches = (SchemaRef, Vec<RecordBatch>);

#[pymethods]
impl Frame {
    /// Takes the Arrow stream that it is pickled as.
    #[new]
    fn new(py: Python<'_>, pickled: &[u8]) -> PyResult<Self> {
        let read = StreamReader::try_new(pickled, None)
            .and_then(|reader| Ok((reader.schema(), reader.collect::<Result<_, _>>()?)));
        Self::of_input(py, read)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let write = || {
            let mut writer = StreamWriter::try_new(Vec::new(), &self.schema)?;
            self.batches.iter().try_for_each(|batch| writer.write(batch))?;
            writer.into_inner()
        };
        let pickled = run(py, write)?.map_err(|cause| data_error(py, cause.to_string()))?;
        Ok((PyBytes::new(py, &pickled),))
    }

    /// Takes what `__arrow_c_stream__` gives.
    #[staticmethod]
    fn of_stream(py: Python<'_>, capsule: &Bound<'_, PyCapsule>) -> PyResult<Self> {
        let stream = stream::take_from(capsule)?;
        Self::of_input(py, run(py, || stream::read(stream))?)
    }

    /// Takes each column as its name and as [`lists::array`] wants it.
    #[staticmethod]
    fn of_lists(py: Python<'_>, columns: Vec<(String, lists::List<'_>)>) -> PyResult<Self> {
        let arrays = columns.into_iter().map(|(name, list)| Ok((name, lists::array(list)?, true)));
        let arrays = arrays.collect::<PyResult<Vec<_>>>()?;
        if arrays.is_empty() {
            return Ok(Self { schema: Schema::empty().into(), batches: Vec::new() });
        }
        let batch = RecordBatch::try_from_iter_with_nullable(arrays);
        Self::of_input(py, batch.map(|batch| (batch.schema(), vec![batch])))
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets a producer keep its own types.
        drop(requested_schema);
        stream::capsule_of(py, self.schema.clone(), self.batches.clone())
    }

    fn names(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    /// The values of a column. `convert` is as [`objects`] wants it.
    fn objects<'py>(
        &self,
        column: usize,
        convert: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut all = Vec::new();
        for batch in &self.batches {
            all.extend(objects(batch.column(column), convert)?);
            convert.py().check_signals()?;
        }
        Ok(all)
    }

    /// A copy of the bytes of a column of plain numbers. What lies under a null may be anything.
    fn number_bytes<'py>(
        &self,
        py: Python<'py>,
        column: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let width = self.schema.field(column).data_type().primitive_width().unwrap_or(0);
        let rows: usize = self.batches.iter().map(RecordBatch::num_rows).sum();
        PyByteArray::new_with(py, rows * width, |mut rest| {
            for data in self.batches.iter().map(|batch| batch.column(column).to_data()) {
                let own = rest.split_off_mut(..data.len() * width).unwrap_or_default();
                own.copy_from_slice(&data.buffers()[0][data.offset() * width..][..own.len()]);
            }
            Ok(())
        })
    }
}

impl Frame {
    fn of_input(py: Python<'_>, read: Result<Batches, ArrowError>) -> PyResult<Self> {
        let (schema, batches) = read.map_err(|cause| {
            data_error(py, format!("the data cannot be read as a table: {cause}"))
        })?;
        Ok(Self { schema, batches })
    }

    pub(crate) fn of_output(py: Python<'_>, built: Result<Batches, ArrowError>) -> PyResult<Self> {
        let (schema, batches) = built.map_err(|cause| match cause {
            ArrowError::CastError(words) => data_error(py, words),
            _ => data_error(py, format!("the standings do not fit their columns' types: {cause}")),
        })?;
        Ok(Self { schema, batches })
    }
}
