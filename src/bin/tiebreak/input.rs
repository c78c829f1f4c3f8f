//! Opening an input for the library, mapped or read, and the options that tune how.

use std::fs::File;
use std::num::NonZeroUsize;

use tiebreak::{Input, Options};
use tiebreak_console::{Failure, Source};

use crate::allocator;
use crate::mapping::{self, Mapped, Solver};
use crate::wording::blame;

// How to read it.
#[derive(clap::Args, Default)]
pub(crate) struct Tuning {
    /// Map a file into memory, or read it into reused buffers; auto maps whatever can be mapped
    #[arg(long, value_enum, default_value_t, value_name = "MODE", help_heading = "Tuning")]
    pub(crate) io: Io,

    /// Threads for a large input [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    threads: Option<NonZeroUsize>,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq)]
pub(crate) enum Io {
    #[default]
    Auto,
    Mmap,
    Read,
}

impl Tuning {
    pub(crate) fn options(&self) -> Result<Options, Failure> {
        let mut options = Options::default();
        if let Some(threads) = self.threads {
            options = options.threads(threads);
        }
        if let Some(name) = std::env::var_os("TIEBREAK_KERNEL").filter(|name| !name.is_empty()) {
            let kernel = name.to_string_lossy().parse();
            let unknown = |error| Failure::trouble(format_args!("TIEBREAK_KERNEL: {error}"));
            options = options.kernel(kernel.map_err(unknown)?);
        }
        Ok(options)
    }
}

/// Opens the input as text, or as whatever else may be made of it.
pub(crate) fn open(source: &Source, io: Io) -> Result<Input<'static>, Failure> {
    let (file, mapped) = open_and_map(source, io)?;
    let input = mapped.map_or_else(|| Input::file(file), Mapped::copied).named(source.name());
    match &source.encoding {
        Some(label) => input.decoded(label).map_err(|error| blame(&source.name(), error)),
        None => Ok(input),
    }
}

/// How much of its input a problem holds on to.
#[derive(PartialEq)]
pub(crate) enum Keeps {
    FewRows,
    /// `virtue` keeps a large share, in over a thousand buckets.
    ManyRows,
}

/// From this size of input, clearing one huge page is quicker than the faults that it saves.
const WORTH_A_HUGE_PAGE: usize = 100_000;

/// Solves a judge problem, straight from the mapped file if there is one.
pub(crate) fn solve<T>(
    source: &Source,
    solve: Solver<T>,
    keeps: Keeps,
    tuning: &Tuning,
) -> Result<T, Failure> {
    let options = tuning.options()?;
    let solved = match source.encoding {
        Some(_) => solve(open(source, tuning.io)?, &options),
        None => match open_and_map(source, tuning.io)? {
            (_, Some(mapped)) => {
                if keeps == Keeps::ManyRows && mapped.len() >= WORTH_A_HUGE_PAGE {
                    allocator::use_a_huge_page();
                }
                mapped.solved_in_place(solve, &options)
            }
            (file, None) => {
                allocator::grow_slowly();
                solve(Input::file(file), &options)
            }
        },
    };
    solved.map_err(|error| blame(&source.name(), error))
}

/// A mapped file stays mapped until the process ends.
fn open_and_map(source: &Source, io: Io) -> Result<(File, Option<Mapped>), Failure> {
    let name = source.name();
    let file = source.open_file().map_err(|error| blame(&name, error))?;
    let mapped = match io {
        Io::Auto => mapping::map(&file, &name).unwrap_or(None),
        Io::Mmap => mapping::map(&file, &name).map_err(|error| blame(&name, error))?,
        Io::Read => None,
    };
    #[cfg(target_os = "linux")]
    if mapped.is_none() {
        mapping::widen_pipe(&file);
    }
    Ok((file, mapped))
}
