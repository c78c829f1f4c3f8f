//! The socket that joins a caller and its launcher. It is the launcher's standard input, so neither
//! side takes a descriptor by its number.
//!
//! A message is its length and then JSON. The caller sends a request, with the program's three
//! standard streams as open files, and the launcher answers with a report. Anything that comes in
//! between is the order to stop: an empty message, or the end that the caller's death brings.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recv, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stream::{Awaited, to_read};
use crate::process::job::{Limits, Usage};

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) words: Vec<OsString>,
    pub(super) folder: Option<OsString>,
    pub(super) limits: Limits,
    pub(super) is_measured: bool,
}

/// Standard input, output and error.
pub(super) type Streams = [OwnedFd; 3];

/// What the launcher sends back: its measurements, or why the program did not start.
pub(super) type Report = Result<Usage, String>;

const SPACE_FOR_STREAMS: usize = rustix::cmsg_space!(ScmRights(3));
const EMPTY: [u8; 4] = [0; 4];

pub(super) struct Control(UnixStream);

impl Control {
    /// The caller's end, and the launcher's with an empty message waiting in it.
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (mut callers_end, launchers_end) = UnixStream::pair()?;
        callers_end.write_all(&EMPTY)?;
        Ok((Self(callers_end), launchers_end.into()))
    }

    /// The launcher's end, or `None` if standard input is no such socket.
    pub(super) fn accept() -> Option<Self> {
        let (socket, mut greeting) = (io::stdin().as_fd().try_clone_to_owned().ok()?, [1; 4]);
        recv(&socket, &mut greeting, RecvFlags::DONTWAIT).ok()?;
        (greeting == EMPTY).then(|| Self(socket.into()))
    }

    pub(super) fn awaited(&self) -> Awaited<'_> {
        to_read(&self.0)
    }

    pub(super) fn request(&mut self, request: &Request, streams: &Streams) -> io::Result<()> {
        let (message, files) = (framed(request)?, streams.each_ref().map(AsFd::as_fd));
        let mut space = [MaybeUninit::uninit(); SPACE_FOR_STREAMS];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&files));
        let sent = retry_on_intr(|| {
            sendmsg(&self.0, &[IoSlice::new(&message)], &mut attached, SendFlags::empty())
        })?;
        self.0.write_all(&message[sent..])
    }

    pub(super) fn order_stop(&mut self) {
        // This fails only if the launcher has gone already.
        let _ = self.0.write_all(&EMPTY);
    }

    /// Waits for a request, or for the caller to hang up.
    pub(super) fn next_request(&mut self) -> io::Result<Option<(Request, Streams)>> {
        loop {
            let (mut length, mut space) = (EMPTY, [MaybeUninit::uninit(); SPACE_FOR_STREAMS]);
            let mut attached = RecvAncillaryBuffer::new(&mut space);
            let receive = || {
                recvmsg(
                    &self.0,
                    &mut [IoSliceMut::new(&mut length)],
                    &mut attached,
                    RecvFlags::WAITALL,
                )
            };
            if retry_on_intr(receive)?.bytes < length.len() {
                return Ok(None);
            }
            // An order to stop that came too late has no files.
            if let Some(RecvAncillaryMessage::ScmRights(files)) = attached.drain().next() {
                let streams = Streams::try_from(Vec::from_iter(files));
                let streams = streams.map_err(|_| io::Error::other("too many files are open"))?;
                // The program is to get them as its standard streams only.
                streams.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
                return Ok(Some((self.body(length)?, streams)));
            }
        }
    }

    pub(super) fn send_report(&mut self, report: &Report) -> io::Result<()> {
        self.0.write_all(&framed(report)?)
    }

    pub(super) fn report(&mut self) -> io::Result<Report> {
        let mut length = EMPTY;
        self.0.read_exact(&mut length)?;
        self.body(length)
    }

    fn body<T: DeserializeOwned>(&mut self, length: [u8; 4]) -> io::Result<T> {
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        self.0.read_exact(&mut body)?;
        Ok(serde_json::from_slice(&body)?)
    }
}

fn framed(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = serde_json::to_vec(message)?;
    Ok([&(body.len() as u32).to_ne_bytes()[..], &body].concat())
}
