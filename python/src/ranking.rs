//! The library's standings, with what it takes to rank the same inputs again.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use tiebreak::Options;
use tiebreak::rank::{self, ArrowPart, Format, Role, Standings, Value, rank_all};

use crate::faults::os_error;
use crate::frame::Frame;
use crate::job::{Given, Job, Told};
use crate::rules::Rules;
use crate::running::run;

/// A column's name, whether it is the rank or is calculated, and the inputs' columns that it comes from.
type Described<'a> = (&'a str, bool, Vec<(usize, usize)>);

#[pyclass(frozen, module = "tiebreak._native")]
pub(crate) struct Ranking {
    job: Job,
    rules: rank::Rules,
    standings: Standings,
}

fn ranked(py: Python<'_>, job: &Job, rules: &rank::Rules) -> PyResult<Standings> {
    job.rank(py, |inputs| rank_all(inputs, rules, &Options::default()))
}

#[pymethods]
impl Ranking {
    #[new]
    fn new(
        py: Python<'_>,
        stacked: Vec<Given>,
        joined: Vec<Given>,
        rules: &Rules,
    ) -> PyResult<Self> {
        let job = Job::new(py, stacked, joined)?;
        Ok(Self { standings: ranked(py, &job, &rules.0)?, job, rules: rules.0.clone() })
    }

    fn __len__(&self) -> usize {
        self.standings.len()
    }

    /// Each column's name, which no other has.
    fn names(&self) -> Vec<String> {
        self.standings.unique_names()
    }

    fn columns(&self) -> Vec<Described<'_>> {
        let columns = self.standings.columns().iter();
        columns
            .map(|it| (it.name(), it.role() != Role::Input, self.standings.origins(it)))
            .collect()
    }

    fn notes(&self) -> Vec<Told> {
        self.job.told(self.standings.notes())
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

    /// The `values` of some columns, the positions of the `cells` of others, and last those of the rows.
    #[pyo3(signature = (values, cells = Vec::new(), with_rows = false))]
    fn frame(
        &self,
        py: Python<'_>,
        values: Vec<usize>,
        cells: Vec<usize>,
        with_rows: bool,
    ) -> PyResult<Frame> {
        let parts = values
            .into_iter()
            .map(ArrowPart::Values)
            .chain(cells.into_iter().map(ArrowPart::Cells));
        let parts = Vec::from_iter(parts.chain(with_rows.then_some(ArrowPart::Rows)));
        Frame::of_output(py, run(py, || self.standings.parts_to_arrow(&parts))?)
    }

    /// The numbers in a column as fractions.
    fn fractions(&self, py: Python<'_>, column: usize) -> PyResult<Vec<Option<String>>> {
        let exact = |row: rank::Row| match row.cells()[column].value() {
            Value::Number(number) => Some(number.as_fraction()),
            _ => None,
        };
        run(py, || self.standings.rows().map(exact).collect())
    }

    /// Without a formula, for the rows that the rules ask about.
    fn explain(&self, py: Python<'_>, formula: Option<&str>) -> PyResult<String> {
        let anew = formula
            .map(|it| ranked(py, &self.job, &self.rules.clone().to(Format::Table).explain(it)))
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
        let rules = self.rules_for(py, &path, format)?;
        if let Some(existing) = path.is_file().then(|| File::open(&path).ok()).flatten() {
            let name = path.display().to_string();
            self.job
                .worded(py, run(py, || self.standings.check_replacing(&name, existing, &rules))?)?;
        }
        let anew = self.ranked_for(py, &rules)?;
        let notes = run(py, || {
            let file = File::create_new(&draft)?;
            let notes =
                anew.as_ref().unwrap_or(&self.standings).write_as(rules.writing(), &file)?;
            file.sync_data().map(|()| notes)
        })?;
        Ok(self.job.told(&notes.map_err(|failure: io::Error| os_error(&failure, &path))?))
    }

    /// What a file of this name would get, and the notes on it.
    fn written(
        &self,
        py: Python<'_>,
        name: PathBuf,
        format: Option<&str>,
    ) -> PyResult<(Vec<u8>, Vec<Told>)> {
        let (rules, mut bytes) = (self.rules_for(py, &name, format)?, Vec::new());
        let anew = self.ranked_for(py, &rules)?;
        let standings = anew.as_ref().unwrap_or(&self.standings);
        let notes = run(py, || standings.write_as(rules.writing(), &mut bytes))??;
        Ok((bytes, self.job.told(&notes)))
    }
}

impl Ranking {
    fn rules_for(
        &self,
        py: Python<'_>,
        path: &Path,
        format: Option<&str>,
    ) -> PyResult<rank::Rules> {
        let rules = match format {
            Some(format) => self.rules.clone().option("to", format),
            None => self.rules.clone().to_file(path),
        };
        self.job.worded(py, rules)
    }

    /// A page tells of the rows behind the cutoff, which were not kept.
    fn ranked_for(&self, py: Python<'_>, rules: &rank::Rules) -> PyResult<Option<Standings>> {
        let is_page = |rules: &rank::Rules| rules.writing().format() == Some(Format::Html);
        (is_page(rules) && !is_page(&self.rules)).then(|| ranked(py, &self.job, rules)).transpose()
    }
}
