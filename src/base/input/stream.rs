//! A file or a reader, with the bytes that have been read but not yet handed on.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;

use super::lines::last_edge;

pub(super) enum Reader<'a> {
    File(File),
    Other(Box<dyn Read + Send + 'a>),
}

pub(super) struct Stream<'a> {
    reader: Reader<'a>,
    ahead: Vec<u8>,
    /// How much of `ahead` has been consumed.
    skipped: usize,
    /// A terminal reports its end only once, and would wait for more if asked again.
    ended: bool,
    /// How long a regular file was when it was opened.
    first_size: Option<u64>,
}

fn shrank() -> io::Error {
    io::Error::other("the file shrank while it was read")
}

impl<'a> Stream<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        let stream = Self { reader, ahead: Vec::new(), skipped: 0, ended: false, first_size: None };
        Self { first_size: stream.size_now(), ..stream }
    }

    fn size_now(&self) -> Option<u64> {
        Some(self.file()?.metadata().ok().filter(|facts| facts.is_file())?.len())
    }

    /// An end that came early must not pass for the end of the data.
    fn end(&mut self) -> io::Result<()> {
        if self.first_size.is_some() && self.size_now() < self.first_size {
            return Err(shrank());
        }
        self.ended = true;
        Ok(())
    }

    pub(super) fn file(&self) -> Option<&File> {
        match &self.reader {
            Reader::File(file) => Some(file),
            Reader::Other(_) => None,
        }
    }

    /// The part of a regular file that is still to be consumed.
    pub(super) fn span(&self) -> Option<Range<u64>> {
        let mut file = self.file()?;
        let size = self.first_size?.max(self.size_now()?);
        let ahead = (self.ahead.len() - self.skipped) as u64;
        let start = file.stream_position().ok()?.checked_sub(ahead)?;
        (start < size).then_some(start..size)
    }

    /// At least `count` bytes, unless the stream ends first.
    pub(super) fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        if self.ahead.len() - self.skipped < count && !self.ended {
            let mut ahead = std::mem::take(&mut self.ahead);
            ahead.drain(..std::mem::take(&mut self.skipped));
            let kept = ahead.len();
            ahead.resize(count.max(1024), 0);
            let filled = kept + self.fill(&mut ahead[kept..])?;
            ahead.truncate(filled);
            self.ahead = ahead;
        }
        Ok(&self.ahead[self.skipped..])
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.skipped += count;
    }

    pub(super) fn is_spent(&self) -> bool {
        self.ended && self.skipped == self.ahead.len()
    }

    /// Fills `buffer` from a place in the file, on any thread.
    #[cfg(unix)]
    pub(super) fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(file, buffer, at).map_err(|error| {
            match error.kind() {
                io::ErrorKind::UnexpectedEof => shrank(),
                _ => error,
            }
        })
    }

    /// Reads ahead as far as a regular file now goes, a huge page at a time on each thread.
    #[cfg(unix)]
    pub(super) fn read_ahead(&mut self, threads: usize) -> io::Result<()> {
        const SHARE: usize = 2 << 20;
        let large = self.span().filter(|span| span.end - span.start > SHARE as u64);
        let (Some(mut file), Some(span)) = (self.file(), large) else { return Ok(()) };
        let mut all = vec![0; usize::try_from(span.end - span.start).map_err(io::Error::other)?];
        let shares = all.chunks_mut(SHARE).zip((span.start..).step_by(SHARE));
        let outcomes = crate::base::parallel::map(threads, shares, |(share, at)| {
            Self::read_at(file, share, at)
        });
        outcomes.into_iter().collect::<io::Result<()>>()?;
        file.seek(io::SeekFrom::Start(span.end))?;
        (self.ahead, self.skipped) = (all, 0);
        Ok(())
    }

    pub(super) fn whole(mut self) -> io::Result<Vec<u8>> {
        self.ahead.drain(..self.skipped);
        if !self.ended {
            match &mut self.reader {
                Reader::File(file) => file.read_to_end(&mut self.ahead)?,
                Reader::Other(reader) => reader.read_to_end(&mut self.ahead)?,
            };
            self.end()?;
        }
        Ok(self.ahead)
    }

    /// Puts about `size` bytes of whole lines at the start of `buffer`, and says how many: none
    /// at the end. A line over `longest_line` is cut short somewhere past that length.
    pub(super) fn next_block(
        &mut self,
        buffer: &mut Vec<u8>,
        mut size: usize,
        longest_line: usize,
    ) -> io::Result<usize> {
        let mut filled = self.ahead.len() - self.skipped;
        size = size.max(filled);
        lengthen(buffer, size);
        buffer[..filled].copy_from_slice(&self.ahead[self.skipped..]);
        self.ahead.clear();
        self.skipped = 0;
        loop {
            filled += self.fill(&mut buffer[filled..size])?;
            if self.ended {
                return Ok(filled);
            }
            if let Some(edge) = last_edge(&buffer[..filled]) {
                self.ahead.extend_from_slice(&buffer[edge..filled]);
                return Ok(edge);
            }
            if filled - 1 > longest_line {
                self.ended = true;
                return Ok(filled);
            }
            size *= 2;
            lengthen(buffer, size);
        }
    }

    /// Reads until `buffer` is full or the stream ends.
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && !self.ended {
            let read = match &mut self.reader {
                Reader::File(file) => file.read(&mut buffer[filled..]),
                Reader::Other(reader) => reader.read(&mut buffer[filled..]),
            };
            match read {
                Ok(0) => self.end()?,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }
}

/// Makes `buffer` at least `size` long. A new one is zeroed by the allocator, so the pages that a
/// short input does not reach are never touched.
pub(super) fn lengthen(buffer: &mut Vec<u8>, size: usize) {
    if buffer.is_empty() {
        *buffer = vec![0; size];
    } else if buffer.len() < size {
        buffer.resize(size, 0);
    }
}
