//! Listing, reading and telling apart the files that the lab is given.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;
use walkdir::WalkDir;

/// An input or an answer is held in memory.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;

pub(crate) fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::trouble(format_args!("cannot read {}: {error}", file_name(path)))
}

/// The files at any depth under a folder, relative to it, by name.
pub(crate) fn under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let files = entries(folder, usize::MAX)?.into_iter().filter(|it| !it.is_dir());
    Ok(files.filter_map(|it| it.strip_prefix(folder).ok().map(PathBuf::from)).collect())
}

/// The files and folders in a folder, by name. There are none in one that does not exist.
pub(crate) fn within(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    if folder.is_dir() { entries(folder, 1) } else { Ok(Vec::new()) }
}

/// Links are followed, but not in a circle, and hidden names are left out.
fn entries(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Failure> {
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(|it| !is_hidden(it.path())) {
        match entry {
            Ok(entry) => found.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A broken link is an error only for whoever reads it.
            Err(error) if error.path().is_some_and(|it| it.is_symlink() && !it.exists()) => {
                found.extend(error.path().map(PathBuf::from))
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(unreadable(
                    &path,
                    error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                ));
            }
        }
    }
    found.retain(|it| it != folder && !is_hidden(it));
    Ok(found)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = || {
        let file = File::open(path)?;
        require_small_enough(file.metadata()?.len())?;
        whole(file)
    };
    read().map_err(|error| unreadable(path, error))
}

/// All that a file or a pipe has, unless that is too much.
pub(crate) fn whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    require_small_enough(input.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn require_small_enough(length: u64) -> io::Result<()> {
    if length > LARGEST_FILE { Err(io::Error::other("it is larger than 1 GiB")) } else { Ok(()) }
}

/// Text without a byte-order mark or DOS's Ctrl-Z, and with LF for each line end. Other bytes stay.
pub(crate) fn as_a_judge_has_it(bytes: Vec<u8>) -> Vec<u8> {
    let decoded = encoding_rs::Encoding::for_bom(&bytes)
        .map(|it| it.0.decode(&bytes).0.into_owned().into_bytes());
    let bytes = decoded.unwrap_or(bytes);
    if bytes.contains(&0) {
        return bytes;
    }
    let text = bytes.strip_suffix(b"\x1A").unwrap_or(&bytes);
    let mut pieces = text.split(|&byte| byte == b'\r');
    let mut lines = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        lines.push(b'\n');
        lines.extend_from_slice(piece.strip_prefix(b"\n").unwrap_or(piece));
    }
    lines
}

/// A hash of some texts and files, which no others will share.
#[derive(Default)]
pub(crate) struct Fingerprint(Sha256);

impl Fingerprint {
    pub(crate) fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes.as_ref().len().to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub(crate) fn add_file(&mut self, path: &Path) -> io::Result<&mut Self> {
        Ok(self.add(std::fs::read(path)?))
    }

    /// 32 hexadecimal digits.
    pub(crate) fn finish(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub(crate) fn could_be(name: &OsStr) -> bool {
        name.len() == 32 && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pipe_past_the_limit_is_refused_and_not_cut_short() {
        let error = super::whole(std::io::repeat(b'1')).map(drop).unwrap_err();
        assert_eq!(error.to_string(), "it is larger than 1 GiB");
    }
}
