//! The input of one size, and its right answer where that is known.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};

use tiebreak_console::Failure;
use tiebreak_data_gen::Recipe;

use crate::judge::Judge;
use crate::process::InputFile;
use crate::solvers;

pub(crate) struct Workload {
    pub(super) input: InputFile,
    pub(super) rows: u64,
    pub(super) bytes: u64,
    pub(super) expected: Option<Vec<u8>>,
}

impl Workload {
    pub(crate) fn generated(judge: &'static dyn Judge, recipe: &Recipe) -> Result<Self, Failure> {
        // Flushed now, so that the disk is not at work during the benchmark.
        let input = InputFile::filled_by(|file| {
            recipe.write_to(&mut *file).and_then(|()| file.sync_data())
        })?;
        Self::on(input, Some(judge), "the generated input")
    }

    /// An input that was made for a size.
    pub(crate) fn of_size(text: &[u8], rows: u64) -> Result<Self, Failure> {
        let input =
            InputFile::filled_by(|file| file.write_all(text).and_then(|()| file.sync_data()))?;
        Ok(Self { input, rows, bytes: text.len() as u64, expected: None })
    }

    /// The user's own input. A pipe can be read only once, so it is copied to a file.
    pub(crate) fn given(
        mut file: File,
        judge: Option<&'static dyn Judge>,
        name: &str,
    ) -> Result<Self, Failure> {
        let kind = file.metadata().map_err(|error| Failure::unreadable(name, error))?.file_type();
        let input = match kind.is_file() || kind.is_dir() {
            true => InputFile::existing(file),
            false => InputFile::filled_by(|copy| io::copy(&mut file, copy).map(drop))?,
        };
        Self::on(input, judge, name)
    }

    fn on(
        input: InputFile,
        judge: Option<&'static dyn Judge>,
        name: &str,
    ) -> Result<Self, Failure> {
        let unreadable = |error| Failure::unreadable(name, error);
        let solve = |judge: &'static dyn Judge| {
            let mut file = input.rewound().map_err(unreadable)?;
            (solvers::installed().solve)(judge.name(), &mut file, name)
        };
        let expected = judge.map(solve).transpose()?;
        let (lines, bytes) = input.rewound().and_then(count_lines_and_bytes).map_err(unreadable)?;
        let header_lines = u64::from(judge.is_some());
        Ok(Self { input, rows: lines.saturating_sub(header_lines), bytes, expected })
    }
}

/// The number of lines and of bytes.
fn count_lines_and_bytes(file: File) -> io::Result<(u64, u64)> {
    let mut reader = BufReader::with_capacity(1 << 16, file);
    let (mut newlines, mut bytes, mut unended) = (0, 0, false);
    while let block @ [.., last] = reader.fill_buf()? {
        newlines += memchr::memchr_iter(b'\n', block).count() as u64;
        unended = *last != b'\n';
        let length = block.len();
        bytes += length as u64;
        reader.consume(length);
    }
    Ok((newlines + u64::from(unended), bytes))
}
