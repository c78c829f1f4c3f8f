//! Turning source files into a program that can be run, wherever a command is taken.

mod cache;
mod error;
mod languages;
mod sources;
mod tools;

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cache::Shelf;
pub(crate) use error::BuildError;
pub(crate) use languages::Languages;
pub(crate) use sources::Sources;
pub(crate) use tools::compile;

use crate::files::{self, Fingerprint};
use crate::process::{Program, is_executable};
use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

/// These change which files a compiler reads, or what it makes of them.
const VARIABLES: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "RUSTUP_TOOLCHAIN",
    "GOFLAGS",
];

/// A judge does not mind a leak. The quarantine and the shadow memory take the rest of the extra room.
/// The usual status, 1, would be a checker's verdict.
const SANITIZER_OPTIONS: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:print_legend=0:quarantine_size_mb=64:exitcode=70",
    "UBSAN_OPTIONS=exitcode=70",
];
const SANITIZER_MIB: u32 = 512;

#[derive(Clone, Copy)]
pub(crate) struct Builder {
    pub(crate) sanitize: bool,
}

impl Builder {
    /// The command as it is, unless its first word is a source file or a folder of them.
    pub(crate) fn command(self, command: &Program) -> Result<Program, Failure> {
        let (first, arguments) = command.words().split_first().expect("a command has a word");
        let (path, is_bare) = (Path::new(first), !first.as_encoded_bytes().contains(&b'/'));
        let is_installed = is_bare && which::which(first).is_ok();
        if !path.exists() || is_installed && !(path.is_dir() && arguments.is_empty()) {
            return Ok(command.clone());
        }
        let languages = Languages::for_folder(if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        })?;
        if is_installed {
            let name = file_name(path);
            return match Sources::at(path, &languages, None) {
                Ok(_) => Err(Failure::trouble(format_args!(
                    "{name} is both a command and a folder of sources: write ./{name} for the folder, or the command's whole path"
                ))),
                Err(_) => Ok(command.clone()),
            };
        }
        let is_source = match languages.of_file(path) {
            Some(language) => language.shebang || is_bare || !is_script(path),
            None => path.is_dir(),
        };
        if !is_source {
            return Ok(command.clone());
        }
        let built =
            Sources::at(path, &languages, None).and_then(|it| self.program(&it, command.typed()));
        Ok(built.map_err(|error| error.of(&file_name(path)))?.with(arguments))
    }

    /// Builds the sources, unless they have been built before. Messages call the program `typed`.
    pub(crate) fn program(self, sources: &Sources<'_>, typed: &str) -> Result<Program, BuildError> {
        let language = sources.language;
        let (mut run, mut extra_memory) = (language.run.0.clone(), language.extra_memory);
        let shebang = language
            .shebang
            .then(|| sources.main().map(|it| tools::shebang(&sources.folder.join(it))));
        let shebang = shebang.transpose()?.flatten();
        // The language's trial would mean nothing to an interpreter such as uv.
        let is_foreign = shebang
            .as_ref()
            .is_some_and(|it| !["python", "pypy"].iter().any(|name| it[0].contains(name)));
        if let Some(words) = shebang {
            run = words.into_iter().chain(["{main}".into()]).collect();
        }
        if let (Some(main), true) =
            (run.iter().position(|it| it == "{main}"), language.build.0.is_empty())
        {
            run.splice(main.max(1)..main.max(1), language.flags.0.iter().cloned());
        }
        let interpreter = match &run[0] {
            built if built.contains('{') => None,
            tool if is_foreign => Some(tools::find(tool)?),
            tool => Some(tools::tried(tool, &language.trial.0)?),
        };
        let built =
            if language.build.0.is_empty() { sources.folder.clone() } else { self.built(sources)? };
        let mut words = filled(&run, sources, (&sources.folder, &built))?;
        if let Some(interpreter) = interpreter {
            words[0] = interpreter.into();
        }
        let mut settings = Vec::from_iter(language.environment.0.iter().map(OsString::from));
        if self.sanitize && !language.sanitize_flags.0.is_empty() {
            settings.extend(SANITIZER_OPTIONS.map(OsString::from));
            extra_memory = extra_memory.saturating_add(SANITIZER_MIB);
        }
        if !settings.is_empty() {
            words.splice(..0, ["env".into()].into_iter().chain(settings));
        }
        Ok(Program::of_runtime(typed, words, u64::from(extra_memory) << 20))
    }

    /// The folder with what the compiler made.
    fn built(self, sources: &Sources<'_>) -> Result<PathBuf, BuildError> {
        let language = sources.language;
        let sanitizing = if self.sanitize { &language.sanitize_flags.0[..] } else { &[] };
        let command =
            [&language.build.0, &language.header_flags.0, sanitizing, &language.flags.0].concat();
        let compiler = tools::find(&command[0])?;
        let recipe = recipe(&command, &compiler, sources)?;
        let shelf = Shelf::new(&recipe, &sources.folder)?;
        if let Some(built) = shelf.find() {
            return Ok(built);
        }
        let (draft, started) = (shelf.draft()?, SystemTime::now());
        let built = draft.folder("built")?;
        let mut words = filled(&command, sources, (Path::new(""), &built))?;
        words[0] = compiler.clone().into();
        let compiled = compile(&command[0], words, &sources.folder, draft.path());
        // The sources are to blame only if the compiler works at all.
        let rule = compiled
            .or_else(|error| tools::tried(&command[0], &language.trial.0).and(Err(error)))?;
        let are_sources_alike = self::recipe(&command, &compiler, sources)? == recipe;
        Ok(shelf.keep(&built, &rule, (started, are_sources_alike))?)
    }
}

/// Whether the system can run this text file by itself.
fn is_script(file: &Path) -> bool {
    let mut start = [0; 2];
    let read = std::fs::File::open(file).and_then(|mut it| it.read_exact(&mut start));
    is_executable(file) && read.is_ok() && start == *b"#!"
}

/// A hash of all that decides a build, but for the headers.
fn recipe(command: &[String], compiler: &Path, sources: &Sources<'_>) -> Result<String, Failure> {
    let mut fingerprint = Fingerprint::default();
    let version = compiler.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
    let variables = VARIABLES.map(std::env::var_os);
    fingerprint.add(format!(
        "{command:?} {compiler:?} {version:?} {variables:?} {:?}",
        sources.entry_point
    ));
    // A flag may name a file to link.
    let linked = sources
        .language
        .flags
        .0
        .iter()
        .map(Path::new)
        .filter(|it| sources.folder.join(it).is_file());
    for file in sources.files.iter().map(PathBuf::as_path).chain(linked) {
        let path = sources.folder.join(file);
        let added = fingerprint.add(file.as_os_str().as_encoded_bytes()).add_file(&path);
        added.map_err(|error| files::unreadable(&path, error))?;
    }
    Ok(fingerprint.finish())
}

/// A command of the table, with the names of sources under `base`, and of what is in `built`.
fn filled(
    command: &[String],
    sources: &Sources<'_>,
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
            words.extend(sources.files.iter().map(|it| source(it)));
            continue;
        }
        let mut whole = OsString::new();
        for piece in word.split_inclusive('}') {
            let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
            whole.push(before);
            whole.push(match placeholder {
                "{main}" => source(sources.main()?),
                "{folder}" => built.into(),
                "{program}" => built.join("program").into(),
                "{class}" => sources.main_class(built)?.into(),
                other => other.into(),
            });
        }
        words.push(whole);
    }
    Ok(words)
}
