//! The source files of one program: a single file, or all in a folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tiebreak_console::escape::file_name;

use super::error::BuildError;
use super::java;
use super::languages::{Language, Languages};
use crate::files;

pub(crate) struct Sources<'a> {
    pub(crate) language: &'a Language,
    /// An absolute path, which the files are relative to.
    pub(super) folder: PathBuf,
    /// There is at least one.
    pub(super) files: Vec<PathBuf>,
    /// The file or the class that it starts in, where that has been said.
    pub(crate) entry_point: Option<String>,
}

impl<'a> Sources<'a> {
    /// Unless a `language` is given, the extensions tell it.
    pub(crate) fn at(
        path: &Path,
        languages: &'a Languages,
        language: Option<&'a Language>,
    ) -> Result<Self, BuildError> {
        let path = std::path::absolute(path).map_err(|error| files::unreadable(path, error))?;
        let (folder, mut files) = match (path.is_dir(), path.parent(), path.file_name()) {
            (false, Some(folder), Some(name)) => (folder.into(), vec![name.into()]),
            _ => (path.clone(), files::under(&path)?),
        };
        let found = Vec::from_iter(files.iter().filter_map(|it| languages.of_file(it)));
        let names = BTreeSet::from_iter(found.iter().map(|it| it.name.as_str()));
        let language = match (language, names.len()) {
            (Some(language), _) => language,
            (None, 1) => found[0],
            (None, 0) => {
                let extensions = BTreeSet::from_iter(files.iter().filter_map(|it| it.extension()));
                let listed =
                    Vec::from_iter(extensions.iter().map(|it| format!(".{}", file_name(it))));
                return Err(BuildError::Unavailable(match listed.is_empty() {
                    true => "it has no source file".into(),
                    false => format!(
                        "no language is known for {}; tiebreak.toml can add one",
                        listed.join(", ")
                    ),
                }));
            }
            _ => {
                let names = Vec::from_iter(names).join(", ");
                return Err(BuildError::Failed(format!(
                    "it has sources in several languages: {names}"
                )));
            }
        };
        if files.len() != 1 {
            files.retain(|it| language.owns(it));
        }
        if files.is_empty() {
            return Err(BuildError::Failed(format!("it has no source file in {}", language.name)));
        }
        Ok(Self { language, folder, files, entry_point: None })
    }

    pub(super) fn with_files(&self, files: Vec<PathBuf>) -> Self {
        Self { files, folder: self.folder.clone(), entry_point: self.entry_point.clone(), ..*self }
    }

    /// A command of the table, with the names of sources under `base`, and of what is in `built`.
    pub(super) fn filled(
        &self,
        command: &[String],
        (base, built): (&Path, &Path),
    ) -> Result<Vec<OsString>, BuildError> {
        // A name that starts with `-` would be read as an option.
        let source = |file: &Path| match base.join(file) {
            path if path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
                Path::new(".").join(path).into_os_string()
            }
            path => path.into(),
        };
        let mut words = Vec::new();
        for word in command {
            if word == "{sources}" {
                words.extend(self.files.iter().map(|it| source(it)));
                continue;
            }
            let mut whole = OsString::new();
            for piece in word.split_inclusive('}') {
                let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
                whole.push(before);
                whole.push(match placeholder {
                    "{main}" => source(self.main()?),
                    "{folder}" => built.into(),
                    "{program}" => built.join("program").into(),
                    "{class}" => self.main_class(built)?.into(),
                    other => other.into(),
                });
            }
            words.push(whole);
        }
        Ok(words)
    }

    /// The file that the program starts in.
    pub(super) fn main(&self) -> Result<&Path, BuildError> {
        let is_main = |file: &&PathBuf| match &self.entry_point {
            Some(name) => *file == Path::new(name),
            None => file
                .file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case("main") || it == "__main__"),
        };
        let only = self.files.first().filter(|_| self.files.len() == 1);
        let main =
            self.files.iter().filter(is_main).min_by_key(|it| it.components().count()).or(only);
        main.map(PathBuf::as_path).ok_or_else(|| {
            let name = self.entry_point.as_deref().unwrap_or("main");
            BuildError::Failed(format!("it has several source files, and none is called {name}"))
        })
    }

    /// The class in the `built` folder that the JVM is to start.
    pub(super) fn main_class(&self, built: &Path) -> Result<String, BuildError> {
        if let Some(name) = &self.entry_point {
            return Ok(name.clone());
        }
        // A class file spells out the name and the type of each of its methods.
        let has_main = |file: &PathBuf| {
            let bytes = std::fs::read(built.join(file)).unwrap_or_default();
            [&b"\0\x04main"[..], b"([Ljava/lang/String;)V"]
                .iter()
                .all(|it| memchr::memmem::find(&bytes, it).is_some())
        };
        let classes = Vec::from_iter(files::under(built)?.into_iter().filter(has_main));
        let source = self.main().ok().and_then(|it| std::fs::read(self.folder.join(it)).ok());
        let public = source.and_then(|text| java::public_type(&String::from_utf8_lossy(&text)));
        let called = |name| classes.iter().find(|it| it.file_stem() == name);
        let by_class = public.as_ref().and_then(|name| called(Some(name.as_ref())));
        let only = classes.first().filter(|_| classes.len() == 1);
        let by_file = self.main().ok().and_then(|it| called(it.file_stem()));
        let class =
            only.or(by_class).or(by_file).or(called(Some("Main".as_ref()))).ok_or_else(|| {
                BuildError::Failed(
                    "it needs one class with a main method, or one that is called Main".into(),
                )
            })?;
        Ok(class.with_extension("").to_string_lossy().replace('/', "."))
    }
}
