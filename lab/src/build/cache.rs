//! Builds that are kept, as `builds/RECIPE/HEADERS/`. The first name is a hash of the command, the
//! compiler and the sources, and the second of all other files that the compiler read.
//!
//! A build gets its name in one step, once it is whole, and never changes. So no lock is needed
//! against a second tiebreak.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use crate::files::Fingerprint;
use crate::process::Scratch;

const LIST_OF_HEADERS: &str = "headers.txt";
/// This starts a line of that list for a file that must not be there.
const ABSENT: char = '\t';
const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The builds of one recipe.
pub(super) struct Shelf<'a> {
    path: PathBuf,
    /// What the names of headers are relative to.
    sources: &'a Path,
}

fn root() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let usual =
        || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    variable("TIEBREAK_CACHE")
        .unwrap_or_else(|| usual().unwrap_or_default().join("tiebreak"))
        .join("builds")
}

fn unwritable(error: io::Error) -> Failure {
    let folder = file_name(root());
    Failure::trouble(format_args!(
        "cannot keep a build in {folder}: {error}; set TIEBREAK_CACHE to use another folder"
    ))
}

impl<'a> Shelf<'a> {
    pub(super) fn new(recipe: &str, sources: &'a Path) -> Result<Self, Failure> {
        Ok(Self { path: std::path::absolute(root().join(recipe)).map_err(unwritable)?, sources })
    }

    /// The build whose headers are still as they were.
    pub(super) fn find(&self) -> Option<PathBuf> {
        let is_current = |build: &PathBuf| {
            let list = fs::read_to_string(build.join(LIST_OF_HEADERS));
            list.and_then(|it| self.name_for(&it)).is_ok_and(|name| build.ends_with(name))
        };
        let found =
            fs::read_dir(&self.path).ok()?.flatten().map(|it| it.path()).find(is_current)?;
        // If this fails, the build is merely cleared away sooner.
        let _ = File::open(&self.path).and_then(|it| it.set_modified(SystemTime::now()));
        Some(found)
    }

    fn name_for(&self, headers: &str) -> io::Result<String> {
        let mut fingerprint = Fingerprint::default();
        for header in headers.lines() {
            match header.strip_prefix(ABSENT) {
                Some(name) if self.sources.join(name).exists() => {
                    return Err(io::ErrorKind::AlreadyExists.into());
                }
                Some(_) => _ = fingerprint.add(header),
                None => _ = fingerprint.add(header).add_file(&self.sources.join(header))?,
            }
        }
        Ok(fingerprint.finish())
    }

    /// The files that one of the user's own would include if they were beside it, as lines of the list.
    fn absent_includes(&self, file: &str) -> Vec<String> {
        let text = Some(file)
            .filter(|it| !it.starts_with("/usr/"))
            .and_then(|it| fs::read(self.sources.join(it)).ok());
        let text = String::from_utf8_lossy(text.as_deref().unwrap_or_default());
        let named = text
            .lines()
            .filter(|line| line.trim_start().starts_with('#') && line.contains("include"));
        let beside = named
            .flat_map(|line| line.split('"').skip(1).step_by(2))
            .map(|it| Path::new(file).with_file_name(it));
        beside
            .filter(|it| !self.sources.join(it).exists())
            .map(|it| format!("{ABSENT}{}", it.display()))
            .collect()
    }

    /// An empty folder to build in.
    pub(super) fn draft(&self) -> Result<Scratch, Failure> {
        fs::create_dir_all(&self.path)
            .and_then(|()| Scratch::within(&self.path))
            .map_err(unwritable)
    }

    /// Keeps a build, and gives its new place. `rule` lists the files that the compiler read, as for
    /// make. If one has changed `since` it started, the build gets a name that is never found again.
    pub(super) fn keep(
        &self,
        built: &Path,
        rule: &str,
        (since, are_sources_alike): (SystemTime, bool),
    ) -> Result<PathBuf, Failure> {
        let headers =
            Vec::from_iter(prerequisites(rule).filter(|it| self.sources.join(it).is_file()));
        let absent = headers.iter().flat_map(|it| self.absent_includes(it));
        let list = Vec::from_iter(headers.iter().cloned().chain(absent)).join("\n");
        let name = self.name_for(&list).map_err(unwritable)?;
        let is_new = |file: &String| {
            let changed = self.sources.join(file).metadata().and_then(|it| it.modified());
            changed.is_ok_and(|it| (since..=SystemTime::now()).contains(&it))
        };
        let is_stale = !are_sources_alike || headers.iter().any(is_new);
        let place = self.path.join(if is_stale {
            format!("stale-{}-{name}", std::process::id())
        } else {
            name
        });
        fs::write(built.join(LIST_OF_HEADERS), list).map_err(unwritable)?;
        match fs::rename(built, &place) {
            // Else another has just made the same build.
            Err(error) if !place.is_dir() => return Err(unwritable(error)),
            _ => clear_unused(),
        }
        Ok(place)
    }
}

/// The words of a rule for make, in which a backslash protects a blank or `#`, and `$$` is `$`.
fn prerequisites(rule: &str) -> impl Iterator<Item = String> {
    let marked = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    Vec::from_iter(marked.split_ascii_whitespace().map(|it| it.replace('\0', " "))).into_iter()
}

/// What cannot be removed stays.
fn clear_unused() {
    for shelf in fs::read_dir(root()).into_iter().flatten().flatten() {
        let age = shelf
            .metadata()
            .and_then(|it| it.modified())
            .map(|it| it.elapsed().unwrap_or_default());
        if Fingerprint::could_be(&shelf.file_name()) && age.is_ok_and(|it| it > KEPT_UNUSED) {
            let _ = fs::remove_dir_all(shelf.path());
        }
    }
}
