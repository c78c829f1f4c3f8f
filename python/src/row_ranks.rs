//! The library's rank for each row.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema};
use pyo3::prelude::*;
use tiebreak::Options;
use tiebreak::rank::{self, rank_rows};

use crate::frame::Frame;
use crate::job::{Given, Job, Told};
use crate::rules::Rules;
use crate::running::run;

#[pyclass(frozen, module = "tiebreak._native")]
pub(crate) struct RowRanks {
    job: Job,
    ranks: rank::RowRanks,
}

#[pymethods]
impl RowRanks {
    #[new]
    fn new(
        py: Python<'_>,
        stacked: Vec<Given>,
        joined: Vec<Given>,
        rules: &Rules,
    ) -> PyResult<Self> {
        let job = Job::new(py, stacked, joined)?;
        let ranks = job.rank(py, |inputs| rank_rows(inputs, &rules.0, &Options::default()))?;
        Ok(Self { job, ranks })
    }

    fn notes(&self) -> Vec<Told> {
        self.job.told(self.ranks.notes())
    }

    fn has_halves(&self) -> bool {
        self.ranks.has_halves()
    }

    /// The rank's column, after the calculated ones if those are wanted.
    fn frame(&self, py: Python<'_>, with_calculated: bool) -> PyResult<Frame> {
        let build = || {
            let mut columns = if with_calculated { self.ranks.calculated()? } else { Vec::new() };
            let ranks = self.ranks.to_arrow();
            columns.push((Field::new(self.ranks.name(), ranks.data_type().clone(), true), ranks));
            Ok(columns)
        };
        let (fields, arrays): (Vec<Field>, Vec<ArrayRef>) =
            self.job.worded(py, run(py, build)?)?.into_iter().unzip();
        let batch = RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays);
        Frame::of_output(py, batch.map(|batch| (batch.schema(), vec![batch])))
    }
}
