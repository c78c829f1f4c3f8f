//! One build: finding it in the cache, or running the compiler.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::cache::Shelf;
use super::error::BuildError;
use super::sources::Sources;
use super::{dialect, java, tools};
use crate::files::{self, Fingerprint};
use crate::process::Scratch;

/// These change which files a compiler reads, or what it makes of them.
const VARIABLES: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "RUSTUP_TOOLCHAIN",
    "GOFLAGS",
];

/// The folder with what the compiler made.
pub(super) fn built(sources: &Sources<'_>, sanitize: bool) -> Result<PathBuf, BuildError> {
    let language = sources.language;
    let sanitizing = if sanitize { &language.sanitize_flags.0[..] } else { &[] };
    let [build, judging, headers, flags] =
        [&language.build, &language.judge_flags, &language.header_flags, &language.flags]
            .map(|words| &words.0[..]);
    let commands = dialect::variants(
        &[build, judging, headers, sanitizing, flags].concat(),
        language,
        sanitize,
    );
    let (name, compiler) = (&build[0], tools::find(&build[0])?);
    let recipe = recipe(&commands, &compiler, sources)?;
    let shelf = Shelf::new(&recipe, &sources.folder)?;
    if let Some(built) = shelf.find() {
        return Ok(built);
    }
    let (draft, started) = (shelf.draft()?, SystemTime::now());
    let run = |command: &[String], sources: &Sources<'_>, built: &Path| {
        let mut words = sources.filled(command, (Path::new(""), built))?;
        words[0] = compiler.clone().into();
        tools::compile(name, words, &sources.folder, draft.path())
    };
    let (built, named) = (draft.folder("built")?, named_after_classes(sources, &draft)?);
    let mut compiled = run(&commands[0], &named, &built);
    if compiled.is_err() && commands.len() > 1 {
        // The compiler may lack one of the flags. A program that does nothing shows which it has.
        let file = draft.file(language.file_called("trial"), language.trial_source.as_bytes())?;
        let (trial, litter) = (sources.with_files(vec![file]), draft.folder("trial")?);
        if let Some(at @ 1..) = commands.iter().position(|it| run(it, &trial, &litter).is_ok()) {
            compiled = run(&commands[at], &named, &built);
        }
    }
    // The sources are to blame only if the compiler works at all.
    let rule = compiled.or_else(|error| {
        tools::tried(name, &language.trial.0)?;
        Err(in_terms_of(sources, &named, error))
    })?;
    let are_sources_alike = self::recipe(&commands, &compiler, sources)? == recipe;
    Ok(shelf.keep(&built, &rule, (started, are_sources_alike))?)
}

/// The sources, with a copy in `draft` of each that is not named after its public class.
fn named_after_classes<'a>(sources: &Sources<'a>, draft: &Scratch) -> Result<Sources<'a>, Failure> {
    let mut named = sources.files.clone();
    let renamed = named.iter_mut().filter(|_| sources.language.named_after_class);
    for (at, file) in renamed.enumerate() {
        let text = files::read(&sources.folder.join(&file))?;
        let class = java::public_type(&String::from_utf8_lossy(&text));
        if let Some(class) = class.filter(|class| file.file_stem() != Some(class.as_ref())) {
            let name = Path::new(&at.to_string()).join(sources.language.file_called(&class));
            *file = draft.file(name, &text[..])?;
        }
    }
    Ok(sources.with_files(named))
}

/// The compiler's words, with the user's names for the files that were copied.
fn in_terms_of(sources: &Sources<'_>, named: &Sources<'_>, error: BuildError) -> BuildError {
    let BuildError::Failed(said) = error else { return error };
    BuildError::Failed(
        named
            .files
            .iter()
            .zip(&sources.files)
            .fold(said, |said, (copy, own)| said.replace(&file_name(copy), &file_name(own))),
    )
}

/// A hash of all that decides a build, but for the headers.
fn recipe(
    commands: &[Vec<String>],
    compiler: &Path,
    sources: &Sources<'_>,
) -> Result<String, Failure> {
    let mut fingerprint = Fingerprint::default();
    let version = compiler.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
    let variables = VARIABLES.map(std::env::var_os);
    fingerprint.add(format!(
        "{commands:?} {compiler:?} {version:?} {variables:?} {:?}",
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
