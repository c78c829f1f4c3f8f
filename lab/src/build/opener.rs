//! Signs that a program opens files by name, as templates do that read `input.txt`.
//!
//! A sign alone is nothing against a program. It explains a run that left its input unread, or that
//! printed nothing.

use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::memmem;

/// As a C or C++ source has each, and as the program built from it has.
const SYMBOLS: [(&str, &str); 5] = [
    ("freopen", "freopen"),
    ("fopen", "fopen"),
    ("ifstream", "basic_filebuf"),
    ("ofstream", "basic_filebuf"),
    ("fstream", "basic_filebuf"),
];
/// The same of other languages.
const CALLS: [&str; 18] = [
    "open",
    "reopen",
    "fopen",
    "Open",
    "FileReader",
    "FileWriter",
    "FileInputStream",
    "FileOutputStream",
    "File",
    "readFileSync",
    "writeFileSync",
    "createReadStream",
    "read_to_string",
    "read_text",
    "file_get_contents",
    "newBufferedReader",
    "exec <",
    "exec >",
];
/// These look like such calls, but open standard input.
const OPENINGS_OF_STDIN: [&str; 4] =
    ["open(0", "readFileSync(0", "fopen(\"php://stdin", "fopen('php://stdin"];
const USUAL_FILES: [&str; 2] = ["input.txt", "output.txt"];
/// With these, a program can read its standard input and yet leave its position at the start.
/// `freopen` with no name opens the same file anew.
const OTHER_WAYS_TO_READ: [&str; 10] = [
    "/dev/stdin",
    "/dev/fd/0",
    "/proc/self/fd/0",
    "mmap",
    "Mmap",
    "pread",
    "MapMode",
    "freopen(NULL",
    "freopen(nullptr",
    "freopen(0",
];
const MOST_BYTES: u64 = 16 << 20;

/// How these sources open a file. `built` is the program made of them, which lacks what an `#ifndef`
/// has left out.
pub(super) fn in_sources(sources: &[PathBuf], built: &Path) -> Option<&'static str> {
    let text = Vec::from_iter(sources.iter().flat_map(|path| contents(path)));
    if reads_in_another_way(&text) {
        return None;
    }
    let is_c = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        ["c", "cc", "cpp", "cxx", "c++"].iter().any(|known| extension == *known)
    };
    if !sources.iter().any(is_c) {
        let without = |text: String, call: &&str| text.replace(call, "");
        let text = OPENINGS_OF_STDIN
            .iter()
            .fold(String::from_utf8_lossy(&text).into(), without)
            .into_bytes();
        let is_called = |call: &&str| match call.contains(' ') {
            true => has_word(&text, call),
            false => ["(", " (", "::", " '", " \""]
                .iter()
                .any(|after| has_word(&text, &format!("{call}{after}"))),
        };
        let usual_name = || USUAL_FILES.into_iter().find(|name| has(&text, name));
        return CALLS.into_iter().find(is_called).or_else(usual_name);
    }
    let program = contents(built);
    let is_used = |(name, symbol): &(&str, &str)| has_word(&text, name) && has(&program, symbol);
    SYMBOLS.into_iter().find(is_used).map(|(name, _)| name)
}

/// The same of a file that a command names: a script, or a program that the user has built.
pub(super) fn in_file(path: &Path) -> Option<&'static str> {
    let bytes = contents(path);
    if !bytes.contains(&0) {
        return in_sources(&[path.into()], path);
    }
    let found = SYMBOLS.into_iter().find(|(_, symbol)| has(&bytes, symbol));
    // A static build has `mmap` and `fopen` whether it uses them or not, but not `freopen`.
    let names_stdin =
        || OTHER_WAYS_TO_READ.iter().any(|way| way.starts_with('/') && has(&bytes, way));
    let is_excused =
        |name: &str| if name == "freopen" { names_stdin() } else { reads_in_another_way(&bytes) };
    found.map(|(name, _)| name).filter(|name| !is_excused(name))
}

fn reads_in_another_way(bytes: &[u8]) -> bool {
    OTHER_WAYS_TO_READ
        .iter()
        .any(|way| if way.starts_with('/') { has(bytes, way) } else { has_word(bytes, way) })
}

/// What cannot be read shows no sign.
fn contents(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ =
            std::fs::File::open(path).and_then(|it| it.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    bytes
}

fn has(bytes: &[u8], part: &str) -> bool {
    memmem::find(bytes, part.as_bytes()).is_some()
}

fn has_word(text: &[u8], word: &str) -> bool {
    let is_in_name =
        |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphabetic() || *it == b'_');
    memmem::find_iter(text, word).any(|at| {
        let runs_on = is_in_name(word.as_bytes().last()) && is_in_name(text.get(at + word.len()));
        // Many templates include <fstream> and never use it.
        !runs_on && !is_in_name(text[..at].last()) && !text[..at].ends_with(b"<")
    })
}
