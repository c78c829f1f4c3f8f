//! A test that is kept in files.

use std::path::{Path, PathBuf};

use tiebreak_console::Failure;

use super::files::{self, Fingerprint};
use super::process::{InputFile, Limits, Program};
use super::referee::{Judged, Method, Referee, Test};

pub(crate) struct StoredTest {
    pub(crate) name: String,
    pub(crate) input: PathBuf,
    pub(crate) answer: Option<PathBuf>,
    /// A folder of files for the solution, and its arguments.
    pub(crate) files: Option<PathBuf>,
    pub(crate) arguments: Vec<String>,
    pub(crate) method: Method,
    /// Whether its files are taken byte for byte, and not as an editor may have saved them.
    pub(crate) is_verbatim: bool,
}

pub(crate) struct OpenTest<'a> {
    stored: &'a StoredTest,
    pub(crate) input: InputFile,
    pub(crate) answer: Option<Vec<u8>>,
}

impl StoredTest {
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        files::read(path)
            .map(|bytes| if self.is_verbatim { bytes } else { files::as_a_judge_has_it(bytes) })
    }

    pub(crate) fn open(&self) -> Result<OpenTest<'_>, Failure> {
        let input = if self.is_verbatim {
            InputFile::at(&self.input)?
        } else {
            InputFile::holding(&self.read(&self.input)?)?
        };
        Ok(OpenTest {
            stored: self,
            input,
            answer: self.answer.as_ref().map(|it| self.read(it)).transpose()?,
        })
    }

    /// Tests of one package with the same give the same results.
    pub(crate) fn fingerprint(&self) -> Result<String, Failure> {
        let (mut fingerprint, Method { comparison, arguments, checkers, .. }) =
            (Fingerprint::default(), &self.method);
        fingerprint.add(format!(
            "{comparison:?} {arguments:?} {checkers:?} {:?} {:?}",
            self.arguments, self.files
        ));
        for path in self.answer.iter().chain([&self.input]) {
            fingerprint.add(files::read(path)?);
        }
        Ok(fingerprint.finish())
    }
}

impl OpenTest<'_> {
    /// Messages call it `name`.
    pub(crate) fn test<'t>(&'t self, name: &'t str) -> Test<'t> {
        let Self { stored, input, answer } = self;
        Test {
            name,
            input,
            answer: answer.as_deref(),
            method: &stored.method,
            files: stored.files.as_deref(),
        }
    }

    pub(crate) fn judge(
        &self,
        (referee, limits): (&Referee, Limits),
        solution: &Program,
        name: &str,
    ) -> Result<Judged, Failure> {
        referee.judge(limits, &solution.with(&self.stored.arguments), self.test(name))
    }
}
