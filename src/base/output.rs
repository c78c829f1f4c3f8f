//! The one writer: pieces are formatted on any thread into reused buffers, and written in order.

use std::io::{self, Write};
use std::ops::Range;

use crate::base::parallel;

/// A piece of about this size stays in cache, and is worth a system call.
pub(crate) const PIECE_BYTES: usize = 64 << 10;

/// Writes pieces `0..count` to `out` and flushes it. `format` appends a piece to an empty buffer,
/// with the help of its thread's own `Scratch`.
pub(crate) fn write_pieces<Scratch: Default + Send>(
    out: &mut dyn Write,
    threads: usize,
    count: usize,
    format: impl Fn(&mut Scratch, usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let mut workers: Vec<Scratch> = Vec::new();
    workers.resize_with(threads.min(count), Scratch::default);
    let mut pieces = 0..count;
    parallel::ordered(
        &mut workers,
        |(piece, _): &mut (usize, Vec<u8>)| Ok(pieces.next().map(|next| *piece = next).is_some()),
        |scratch, (piece, buffer)| {
            buffer.clear();
            buffer.reserve(2 * PIECE_BYTES);
            format(scratch, *piece, buffer);
        },
        |(_, buffer)| out.write_all(buffer),
    )?;
    out.flush()
}

/// Appends a whole number in decimal digits.
#[inline]
pub(crate) fn push_digits(buffer: &mut Vec<u8>, number: impl itoa::Integer) {
    buffer.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Room at the end of a buffer, which is filled from its start.
pub(crate) struct Filler<'b> {
    buffer: &'b mut [u8],
    /// How long the buffer is so far.
    pub(crate) end: usize,
}

impl Filler<'_> {
    /// Appends `bytes[part]`. Up to `MOST` bytes are copied as that many, which needs no call.
    #[inline(always)]
    pub(crate) fn push<const MOST: usize>(&mut self, bytes: &[u8], [start, end]: [usize; 2]) {
        let room = self.buffer.get_mut(self.end..self.end + MOST);
        match (room, bytes.get(start..start + MOST)) {
            (Some(room), Some(window)) if end - start <= MOST => room.copy_from_slice(window),
            _ => copy_to_the_start(&mut self.buffer[self.end..], &bytes[start..end]),
        }
        self.end += end - start;
    }

    #[inline(always)]
    pub(crate) fn push_byte(&mut self, byte: u8) {
        self.buffer[self.end] = byte;
        self.end += 1;
    }
}

/// Were it inlined, the compiler would make one call of this copy and the one of a fixed length.
#[inline(never)]
fn copy_to_the_start(room: &mut [u8], bytes: &[u8]) {
    room[..bytes.len()].copy_from_slice(bytes);
}

/// Lets `write` append up to `most` bytes. That is quicker than to lengthen the buffer for each part.
#[inline(always)]
pub(crate) fn fill(buffer: &mut Vec<u8>, most: usize, write: impl FnOnce(&mut Filler<'_>)) {
    let end = buffer.len();
    buffer.resize(end + most + 64, 0);
    let mut filler = Filler { buffer, end };
    write(&mut filler);
    let end = filler.end;
    buffer.truncate(end);
}

/// Appends `bytes[part]`. A short part is copied as 32 bytes and cut back, which needs no call.
#[inline(always)]
pub(crate) fn push_part(out: &mut Vec<u8>, bytes: &[u8], part: Range<usize>) {
    match bytes[part.start..].first_chunk::<32>() {
        Some(window) if part.len() <= 32 => {
            let end = out.len() + part.len();
            out.extend_from_slice(window);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&bytes[part]),
    }
}
