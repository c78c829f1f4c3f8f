//! Building a package's programs. Each is first copied out, so that nothing is written inside it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::expectations::Expectation;
use super::yaml::Constants;
use crate::build::{BuildError, Builder, Languages, Sources, compile};
use crate::files;
use crate::process::{Program, Scratch, is_executable, make_executable};

/// A program in a package: one file, or a folder.
pub(crate) struct Part {
    /// Its path in the package.
    pub(crate) name: String,
    pub(super) path: PathBuf,
}

impl Part {
    /// The programs in a folder of the package. Headers and notes are none.
    pub(super) fn all_in(root: &Path, folder: &str) -> Result<Vec<Self>, Failure> {
        let is_a_note = |path: &Path| {
            path.file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case("readme") || it == "__pycache__")
        };
        let paths = files::within(&root.join(folder))?
            .into_iter()
            .filter(|it| !is_header(it) && !is_a_note(it));
        Ok(paths
            .map(|path| Self {
                name: format!("{folder}/{}", file_name(path.file_name().unwrap_or_default())),
                path,
            })
            .collect())
    }

    pub(crate) fn own_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["h", "hh", "hpp"].iter().any(|it| own == *it))
}

pub(super) struct Workshop<'a> {
    root: &'a Path,
    constants: &'a Constants,
    languages: Languages,
    builder: Builder,
    copies: AtomicUsize,
    scratch: Scratch,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(
        root: &'a Path,
        constants: &'a Constants,
        builder: Builder,
    ) -> Result<Self, Failure> {
        Ok(Self {
            root,
            constants,
            languages: Languages::for_folder(root)?,
            builder,
            copies: 0.into(),
            scratch: Scratch::new()?,
        })
    }

    /// A submission comes with its `expectation`.
    pub(super) fn build(
        &self,
        part: &Part,
        expectation: Option<&Expectation>,
    ) -> Result<Program, BuildError> {
        let (path, copy) = (
            innermost(&part.path)?,
            self.scratch.folder(&self.copies.fetch_add(1, Relaxed).to_string())?,
        );
        match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => {
                let headers = files::within(folder)?.into_iter().filter(|it| is_header(it));
                let names = headers
                    .chain([path.clone()])
                    .filter_map(|it| it.file_name().map(PathBuf::from));
                self.copy(folder, names, &copy)?;
            }
            None => self.copy(&path, files::under(&path)?, &copy)?,
        }
        let Some(expectation) = expectation else {
            return match ["build", "run"].map(|it| copy.join(it).is_file()) {
                [false, false] => {
                    self.builder.program(&Sources::at(&copy, &self.languages, None)?, &part.name)
                }
                [has_build, _] => self.scripted(part, &copy, has_build),
            };
        };
        let unknown = |name: &str| {
            BuildError::Unavailable(format!(
                "the language {name} is not known; tiebreak.toml can add it"
            ))
        };
        let named = expectation
            .language
            .as_deref()
            .map(|name| self.languages.named(name).ok_or_else(|| unknown(name)));
        let language = Sources::at(&copy, &self.languages, named.transpose()?)?.language;
        let included =
            [language.name.as_str(), "default"].map(|it| self.root.join("include").join(it));
        if let Some(folder) = included.iter().find(|it| it.is_dir()) {
            self.copy(folder, files::under(folder)?, &copy)?;
        }
        let mut sources = Sources::at(&copy, &self.languages, Some(language))?;
        sources.entry_point.clone_from(&expectation.entry_point);
        self.builder.program(&sources, &part.name)
    }

    fn copy(
        &self,
        folder: &Path,
        names: impl IntoIterator<Item = PathBuf>,
        to: &Path,
    ) -> Result<(), Failure> {
        names.into_iter().try_for_each(|name| {
            let contents = self.constants.fill(files::read(&folder.join(&name))?);
            self.scratch.file(to.join(&name), &contents[..])?;
            if is_executable(&folder.join(&name)) {
                make_executable(&to.join(name)).map_err(Failure::trouble)?;
            }
            Ok(())
        })
    }

    /// A validator with scripts of its own to build and to run it. One without `#!` is the shell's.
    fn scripted(&self, part: &Part, copy: &Path, has_build: bool) -> Result<Program, BuildError> {
        let script = |name: &str| {
            let path = copy.join(name);
            make_executable(&path)
                .map_err(|error| BuildError::Failed(format!("its {name} script: {error}")))?;
            Ok::<_, BuildError>(vec!["sh".into(), "-c".into(), r#""$0" "$@""#.into(), path.into()])
        };
        if has_build {
            compile("its build script", script("build")?, copy, self.scratch.path())?;
        }
        Ok(Program::new(&part.name, script("run")?))
    }
}

/// Real packages nest a program in a folder that has nothing else.
fn innermost(path: &Path) -> Result<PathBuf, Failure> {
    let mut path = path.to_owned();
    while let [only] = &files::within(&path)?[..]
        && only.is_dir()
    {
        path = only.clone();
    }
    Ok(path)
}
