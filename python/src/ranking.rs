//! The library's standings, with what it takes to rank the same inputs again.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyCapsule;
use tiebreak::rank::{self, Format, Inputs, Note, Role, Standings, Value, rank_all};
use tiebreak::{Input, Options};

use crate::faults::{Keywords, Place, data_error, os_error, place};
use crate::frame::Frame;
use crate::objects::objects;
use crate::rules::Rules;
use crate::running::run;
use crate::stream;

#[derive(FromPyObject)]
enum Source {
    Frame(Py<Frame>),
    /// A file's contents, and its name.
    File(PyBackedBytes, Option<String>),
}

struct Job {
    stacked: Vec<Source>,
    joined: Vec<Source>,
    wording: Keywords,
}

fn file<'a>(bytes: &'a [u8], name: Option<&String>) -> Input<'a> {
    name.into_iter().fold(Input::bytes(bytes), Input::named)
}

impl Job {
    fn rank(&self, py: Python<'_>, rules: &rank::Rules) -> PyResult<Standings> {
        let inputs = self.stacked.iter().fold(Inputs::new(), |inputs, source| match source {
            Source::Frame(frame) => inputs.stack_table(&frame.get().0),
            Source::File(bytes, name) => inputs.stack(file(bytes, name.as_ref())),
        });
        let inputs = self.joined.iter().fold(inputs, |inputs, source| match source {
            Source::Frame(frame) => inputs.join_table(&frame.get().0),
            Source::File(bytes, name) => inputs.join(file(bytes, name.as_ref())),
        });
        run(py, || rank_all(inputs, rules, &Options::default()))?
            .map_err(|error| self.wording.exception(py, &error))
    }
}

/// Whether it is a warning, its words, and its place.
type Told = (bool, String, Place);

#[pyclass(frozen, module = "tiebreak._native")]
pub(crate) struct Ranking {
    job: Job,
    rules: rank::Rules,
    standings: Standings,
}

#[pymethods]
impl Ranking {
    #[new]
    fn new(
        py: Python<'_>,
        stacked: Vec<Source>,
        joined: Vec<Source>,
        rules: &Rules,
    ) -> PyResult<Self> {
        let counts_rows = stacked.iter().chain(&joined).all(|it| matches!(it, Source::Frame(_)));
        let job = Job { stacked, joined, wording: Keywords { counts_rows } };
        Ok(Self { standings: job.rank(py, &rules.0)?, job, rules: rules.0.clone() })
    }

    fn __len__(&self) -> usize {
        self.standings.len()
    }

    /// Each one's name, and whether it is the input's.
    fn columns(&self) -> Vec<(&str, bool)> {
        self.standings.columns().iter().map(|it| (it.name(), it.role() == Role::Input)).collect()
    }

    fn notes(&self) -> Vec<Told> {
        self.told(self.standings.notes())
    }

    /// Each one's name, its value as a fraction, and whether that is seconds.
    fn totals(&self) -> Vec<(&str, String, bool)> {
        let totals = self.standings.totals().iter().filter_map(|total| match total.value() {
            Value::Number(sum) => Some((total.name(), sum.as_fraction(), false)),
            Value::Duration(sum) => Some((total.name(), sum.as_fraction(), true)),
            _ => None,
        });
        totals.collect()
    }

    /// The cells of the first rows as they print, each with whether it is text.
    fn head(&self, count: usize) -> Vec<Vec<(String, bool)>> {
        let shown = |cell: &rank::Cell| (cell.text().to_owned(), cell.value() == Value::Text);
        self.standings
            .rows()
            .take(count)
            .map(|row| row.cells().iter().map(shown).collect())
            .collect()
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let (schema, batches) = self.to_arrow(py)?;
        stream::capsule_of(py, schema, batches)
    }

    /// Each column's name, which no other has, and its values.
    fn lists<'py>(
        &self,
        convert: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<(String, Vec<Bound<'py, PyAny>>)>> {
        let (schema, batches) = self.to_arrow(convert.py())?;
        let mut lists =
            Vec::from_iter(schema.fields().iter().map(|it| (it.name().clone(), Vec::new())));
        for batch in &batches {
            for (list, array) in lists.iter_mut().zip(batch.columns()) {
                list.1.extend(objects(array, convert)?);
                convert.py().check_signals()?;
            }
        }
        Ok(lists)
    }

    /// For each row, the numbers in these columns as fractions.
    fn fractions(&self, py: Python<'_>, columns: Vec<usize>) -> PyResult<Vec<Vec<Option<String>>>> {
        let exact = |cell: &rank::Cell| {
            if let Value::Number(it) = cell.value() { Some(it.as_fraction()) } else { None }
        };
        run(py, || {
            self.standings
                .rows()
                .map(|row| columns.iter().map(|&at| exact(&row.cells()[at])).collect())
                .collect()
        })
    }

    /// Without a formula, for the rows that the rules ask about.
    fn explain(&self, py: Python<'_>, formula: Option<&str>) -> PyResult<String> {
        let anew = formula
            .map(|it| self.job.rank(py, &self.rules.clone().to(Format::Table).explain(it)))
            .transpose()?;
        run(py, || anew.as_ref().unwrap_or(&self.standings).explanations().join("\n"))
    }

    /// Writes the new file `draft`, which is to become `path`.
    fn write(
        &self,
        py: Python<'_>,
        path: PathBuf,
        draft: PathBuf,
        format: Option<&str>,
    ) -> PyResult<Vec<Told>> {
        let rules = match format {
            Some(format) => self.rules.clone().option("to", format),
            None => self.rules.clone().to_file(&path),
        };
        let rules = rules.map_err(|error| self.job.wording.exception(py, &error))?;
        if let Some(existing) = path.is_file().then(|| File::open(&path).ok()).flatten() {
            let name = path.display().to_string();
            run(py, || self.standings.check_replacing(&name, existing, &rules))?
                .map_err(|error| self.job.wording.exception(py, &error))?;
        }
        // A page tells of the rows behind the cutoff, which were not kept.
        let is_page = |rules: &rank::Rules| rules.writing().format() == Some(Format::Html);
        let anew = (is_page(&rules) && !is_page(&self.rules))
            .then(|| self.job.rank(py, &rules))
            .transpose()?;
        let notes = run(py, || {
            let file = File::create_new(&draft)?;
            let notes =
                anew.as_ref().unwrap_or(&self.standings).write_as(rules.writing(), &file)?;
            file.sync_data().map(|()| notes)
        })?;
        Ok(self.told(&notes.map_err(|failure: io::Error| os_error(&failure, &path))?))
    }
}

impl Ranking {
    fn told(&self, notes: &[Note]) -> Vec<Told> {
        notes
            .iter()
            .map(|it| (it.is_warning(), it.worded(&self.job.wording), place(it.location())))
            .collect()
    }

    fn to_arrow(&self, py: Python<'_>) -> PyResult<(SchemaRef, Vec<RecordBatch>)> {
        run(py, || self.standings.to_arrow())?.map_err(|cause| {
            data_error(py, format!("the standings do not fit their columns' types: {cause}"))
        })
    }
}
