//! The inputs of a call, kept so that they can be ranked again.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tiebreak::rank::{Inputs, Note, Table};
use tiebreak::{Error, Input};

use crate::faults::{Keywords, Place, place};
use crate::frame::Frame;
use crate::running::run;

#[derive(FromPyObject)]
pub(crate) enum Contents {
    Frame(Py<Frame>),
    File(PyBackedBytes),
}

/// An input, and its name.
pub(crate) type Given = (Contents, Option<String>);

/// Whether it is a warning, the name of its check, its words, and its place.
pub(crate) type Told = (bool, Option<&'static str>, String, Place);

enum Source {
    Table(Box<Table>),
    File(PyBackedBytes, Option<String>),
}

impl Source {
    fn new(py: Python<'_>, (contents, name): Given) -> PyResult<Self> {
        let frame = match contents {
            Contents::File(bytes) => return Ok(Self::File(bytes, name)),
            Contents::Frame(frame) => frame,
        };
        let table = Table::from_arrow(&frame.get().schema, &frame.get().batches)
            .map_err(|error| Keywords::LINES.exception_in(py, &error, name.as_deref()))?;
        Ok(Self::Table(name.into_iter().fold(table, Table::named).into()))
    }
}

fn file<'a>(bytes: &'a [u8], name: Option<&String>) -> Input<'a> {
    name.into_iter().fold(Input::bytes(bytes), Input::named)
}

pub(crate) struct Job {
    stacked: Vec<Source>,
    joined: Vec<Source>,
    wording: Keywords,
}

impl Job {
    pub(crate) fn new(py: Python<'_>, stacked: Vec<Given>, joined: Vec<Given>) -> PyResult<Self> {
        let read = |all: Vec<Given>| -> PyResult<Vec<Source>> {
            all.into_iter().map(|given| Source::new(py, given)).collect()
        };
        let (stacked, joined) = (read(stacked)?, read(joined)?);
        let counts_rows = stacked.iter().chain(&joined).all(|it| matches!(it, Source::Table(_)));
        Ok(Self { stacked, joined, wording: Keywords { counts_rows } })
    }

    /// Gives the inputs to a call of the library.
    pub(crate) fn rank<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(Inputs<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let inputs = self.stacked.iter().fold(Inputs::new(), |inputs, source| match source {
            Source::Table(table) => inputs.stack_table(table),
            Source::File(bytes, name) => inputs.stack(file(bytes, name.as_ref())),
        });
        let inputs = self.joined.iter().fold(inputs, |inputs, source| match source {
            Source::Table(table) => inputs.join_table(table),
            Source::File(bytes, name) => inputs.join(file(bytes, name.as_ref())),
        });
        self.worded(py, run(py, || call(inputs))?)
    }

    pub(crate) fn worded<T>(&self, py: Python<'_>, outcome: Result<T, Error>) -> PyResult<T> {
        outcome.map_err(|error| self.wording.exception(py, &error))
    }

    pub(crate) fn told(&self, notes: &[Note]) -> Vec<Told> {
        let told = |note: &Note| {
            (note.is_warning(), note.check(), note.worded(&self.wording), place(note.location()))
        };
        notes.iter().map(told).collect()
    }
}
