//! The pipes from a program: waiting for them, and keeping a bounded part of each.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

pub(super) const PIPE_BYTES: usize = 64 * 1024;

/// A file to wait for, if it is open, and what for.
pub(super) type Awaited<'a> = Option<(BorrowedFd<'a>, PollFlags)>;

/// Which of the files are ready, after waiting up to `timeout` for one.
pub(super) fn ready<const N: usize>(
    files: [Awaited<'_>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let entry = |&(file, flags)| PollFd::from_borrowed_fd(file, flags);
    let mut polled: Vec<_> = files.iter().flatten().map(entry).collect();
    match poll(&mut polled, Some(&Timespec::try_from(timeout).map_err(io::Error::other)?)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|entry| !entry.revents().is_empty());
    Ok(files.map(|file| file.is_some() && ready.next() == Some(true)))
}

pub(super) fn to_read(file: &impl AsFd) -> Awaited<'_> {
    Some((file.as_fd(), PollFlags::IN))
}

#[derive(Default)]
pub(super) struct Stream {
    /// `None` once it has ended.
    source: Option<File>,
    /// How much is kept of its start, and of its end.
    room: [usize; 2],
    pub(super) first: Vec<u8>,
    pub(super) last: Vec<u8>,
    pub(super) total: usize,
}

impl Stream {
    /// A new pipe, and the end that a program writes to.
    pub(super) fn open(room: [usize; 2]) -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((
            Self { source: Some(OwnedFd::from(reader).into()), room, ..Self::default() },
            writer.into(),
        ))
    }

    pub(super) fn is_open(&self) -> bool {
        self.source.is_some()
    }

    pub(super) fn awaited(&self) -> Awaited<'_> {
        to_read(self.source.as_ref()?)
    }

    /// Reads once, which blocks unless the stream is ready.
    pub(super) fn read<'b>(&mut self, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let count = self.source.as_mut().map_or(Ok(0), |source| source.read(buffer))?;
        if count == 0 {
            self.source = None;
        }
        self.total = self.total.saturating_add(count);
        self.first.extend(&buffer[..count.min(self.room[0] - self.first.len())]);
        self.last.extend(&buffer[count.saturating_sub(self.room[1])..count]);
        self.last.drain(..self.last.len().saturating_sub(self.room[1]));
        Ok(&buffer[..count])
    }

    /// Reads what a program that has ended left in the pipe. Waiting for the pipe's end could hang
    /// on a process that escaped.
    pub(super) fn finish(
        &mut self,
        buffer: &mut [u8],
        mut take: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        for _ in 0..64 {
            if !self.is_open() || ready([self.awaited()], Duration::ZERO)? == [false] {
                break;
            }
            take(self.read(buffer)?);
        }
        self.source = None;
        Ok(())
    }
}
