//! `tiebreak._native`: Python's values in, one call of the library, and Python's values out. The package
//! around it has the public names.

mod faults;
mod frame;
mod job;
mod lists;
mod objects;
mod ranking;
mod row_ranks;
mod rules;
mod running;
mod stream;

use pyo3::prelude::*;

/// glibc's allocator hands large blocks back at once, and each call would fault them in anew.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::fs::File;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;
    use tiebreak::{Input, Options, Problem};

    #[pymodule_export]
    use crate::{
        faults::{DataError, RulesError},
        frame::Frame,
        ranking::Ranking,
        row_ranks::RowRanks,
        rules::Rules,
    };
    use crate::{
        faults::{Keywords, os_error},
        running::run,
    };

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        // The library turns some panics into errors, and any other becomes an exception. This hook is the
        // module's own.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The keys of a rule file, each with its help.
    #[pyfunction]
    fn options() -> Vec<(&'static str, String)> {
        tiebreak::rank::options().iter().map(|option| (option.name(), option.help())).collect()
    }

    #[derive(FromPyObject)]
    enum Data {
        Bytes(PyBackedBytes),
        Path(PathBuf),
    }

    /// The report of a judge problem.
    #[pyfunction]
    fn solve(py: Python<'_>, problem: &str, data: Data) -> PyResult<Vec<u8>> {
        let input = match &data {
            Data::Bytes(bytes) => Input::bytes(bytes),
            Data::Path(path) => {
                let file =
                    py.detach(|| File::open(path)).map_err(|failure| os_error(&failure, path))?;
                Input::file(file).named(path.display().to_string())
            }
        };
        let solved = run(py, || {
            let mut report = Vec::new();
            problem.parse::<Problem>()?.solve(input, &Options::default())?.write_to(&mut report)?;
            Ok(report)
        })?;
        solved.map_err(|error| Keywords::LINES.exception(py, &error))
    }
}
