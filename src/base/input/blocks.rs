//! Cutting an input into blocks of whole lines, which are worked on in parallel and committed in
//! order.

use std::io;
use std::ops::Range;

use super::lines::first_edge;
use super::stream::Stream;
use super::{Input, Source};
use crate::base::parallel;
use crate::{Error, Options};

/// Whole lines. Only the input's last block can lack a final line end.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) bytes: &'a [u8],
    /// Where the block starts, counted from the start of the first one.
    pub(crate) offset: u64,
}

impl Input<'_> {
    /// Hands every block to `work`, on any thread, and then to `commit`, in order and on this one.
    /// Returns each thread's worker.
    ///
    /// Both see the same `R`, which is reused and so holds what an earlier block left in it. A line
    /// over `longest_line` may come cut short, though still over that length: `commit` must then
    /// fail, since what follows is no longer lines.
    pub(crate) fn blocks<W: Send, R: Default + Send>(
        self,
        options: &Options,
        longest_line: usize,
        new_worker: impl Fn() -> W,
        work: impl Fn(&mut W, Block<'_>, &mut R) + Sync,
        commit: impl FnMut(Block<'_>, &mut R) -> Result<(), Error>,
    ) -> Result<Vec<W>, Error> {
        let mut job = Job {
            options,
            longest_line,
            workers: vec![new_worker()],
            new_worker: &new_worker,
            work,
            commit,
        };
        match self.source {
            Source::Memory { bytes, start } => job.memory(&bytes[start..])?,
            Source::Stream(stream) => job.stream(stream)?,
        }
        Ok(job.workers)
    }
}

struct Job<'a, W, Work, Commit> {
    options: &'a Options,
    longest_line: usize,
    workers: Vec<W>,
    new_worker: &'a dyn Fn() -> W,
    work: Work,
    commit: Commit,
}

#[derive(Default)]
struct Slot<R> {
    buffer: Vec<u8>,
    /// The block's place in the buffer, or in the input when that is in memory.
    place: Range<usize>,
    offset: u64,
    failure: Option<io::Error>,
    result: R,
}

impl<R> Slot<R> {
    fn parts<'a>(&'a mut self, memory: Option<&'a [u8]>) -> (Block<'a>, &'a mut R) {
        let bytes = &memory.unwrap_or(&self.buffer)[self.place.clone()];
        let offset = self.offset;
        (Block { bytes, offset }, &mut self.result)
    }
}

impl<W: Send, Work, Commit> Job<'_, W, Work, Commit> {
    fn hire_for(&mut self, bytes: u64) {
        let threads = self.options.threads_for(bytes);
        self.workers.resize_with(threads, self.new_worker);
    }

    fn memory<R: Default + Send>(&mut self, bytes: &[u8]) -> Result<(), Error>
    where
        Work: Fn(&mut W, Block<'_>, &mut R) + Sync,
        Commit: FnMut(Block<'_>, &mut R) -> Result<(), Error>,
    {
        self.hire_for(bytes.len() as u64);
        let (size, reach) = (self.options.block_bytes, self.longest_line.saturating_add(2));
        let mut starts = (0..bytes.len()).step_by(size);
        let produce =
            |slot: &mut Slot<R>| Ok(starts.next().map(|at| slot.offset = at as u64).is_some());
        // Looking for the edges is left to the workers, as it faults in the pages of a mapped file.
        let cut = |slot: &mut Slot<R>| {
            let start = slot.offset as usize;
            let before = start.saturating_sub(1);
            let stop = bytes.len().min((start + size).saturating_add(reach));
            let window = &bytes[before..stop];
            let own = lines_starting_in(window, start - before..start - before + size);
            let own = own.unwrap_or_else(|start| start..window.len());
            slot.place = before + own.start..before + own.end;
            slot.offset = slot.place.start as u64;
            Ok(())
        };
        self.run(Some(bytes), produce, cut)
    }

    fn stream<R: Default + Send>(&mut self, mut stream: Stream<'_>) -> Result<(), Error>
    where
        Work: Fn(&mut W, Block<'_>, &mut R) + Sync,
        Commit: FnMut(Block<'_>, &mut R) -> Result<(), Error>,
    {
        let (size, longest_line) = (self.options.block_bytes, self.longest_line);
        #[cfg(unix)]
        if let (Some(file), Some(span)) = (stream.file(), stream.span()) {
            self.hire_for(span.end - span.start);
            if self.workers.len() > 1 {
                let mut starts = (0..span.end - span.start).step_by(size);
                let produce =
                    |slot: &mut Slot<R>| Ok(starts.next().map(|at| slot.offset = at).is_some());
                let read = |slot: &mut Slot<R>| read_at(file, &span, size, longest_line, slot);
                return self.run(None, produce, read);
            }
        }
        // A stream's size shows only as it is read, so it starts on one thread.
        let mut offset = 0;
        for until in [self.options.parallel_from(), u64::MAX] {
            self.hire_for(offset);
            let produce = |slot: &mut Slot<R>| {
                if offset >= until || stream.is_spent() {
                    return Ok(false);
                }
                let length = stream.next_block(&mut slot.buffer, size, longest_line)?;
                (slot.place, slot.offset) = (0..length, offset);
                offset += length as u64;
                Ok(true)
            };
            self.run(None, produce, |_| Ok(()))?;
        }
        Ok(())
    }

    /// `produce` names the next block, one call at a time, and `fetch` gets its bytes on any thread.
    fn run<R: Default + Send>(
        &mut self,
        memory: Option<&[u8]>,
        produce: impl FnMut(&mut Slot<R>) -> Result<bool, Error> + Send,
        fetch: impl Fn(&mut Slot<R>) -> io::Result<()> + Sync,
    ) -> Result<(), Error>
    where
        Work: Fn(&mut W, Block<'_>, &mut R) + Sync,
        Commit: FnMut(Block<'_>, &mut R) -> Result<(), Error>,
    {
        let (work, commit) = (&self.work, &mut self.commit);
        parallel::ordered(
            &mut self.workers,
            produce,
            |worker, slot| {
                slot.failure = fetch(slot).err();
                if slot.failure.is_none() && !slot.place.is_empty() {
                    let (block, result) = slot.parts(memory);
                    work(worker, block, result);
                }
            },
            |slot| match slot.failure.take() {
                Some(failure) => Err(failure.into()),
                None if slot.place.is_empty() => Ok(()),
                None => {
                    let (block, result) = slot.parts(memory);
                    commit(block, result)
                }
            },
        )
    }
}

/// The lines that start within `share` of `window`, or else where they start when `window` does
/// not show where they end. `share` starts at 0 for the input's first bytes, and else at 1, after
/// the byte that tells whether a line starts there.
fn lines_starting_in(window: &[u8], share: Range<usize>) -> Result<Range<usize>, usize> {
    let edge_from = |at: usize| first_edge(window.get(at - 1..)?).map(|edge| at - 1 + edge);
    let start = match share.start {
        0 => Some(0),
        // One byte past the share settles a CR at its end.
        _ => first_edge(&window[..window.len().min(share.end + 1)]),
    };
    match start {
        Some(start) if start < share.end => Ok(start..edge_from(share.end).ok_or(start)?),
        _ => Ok(0..0),
    }
}

/// Reads the lines that start in the `size` bytes at `slot.offset` within the `span` of a file.
#[cfg(unix)]
fn read_at<R>(
    file: &std::fs::File,
    span: &Range<u64>,
    size: usize,
    longest_line: usize,
    slot: &mut Slot<R>,
) -> io::Result<()> {
    let before = slot.offset.saturating_sub(1);
    let lead = (slot.offset - before) as usize;
    let left = usize::try_from(span.end - span.start - before).unwrap_or(usize::MAX);
    let (mut filled, mut reach) = (0, 256);
    loop {
        let wanted = left.min(lead + size + reach);
        super::stream::lengthen(&mut slot.buffer, wanted);
        let at = span.start + before + filled as u64;
        Stream::read_at(file, &mut slot.buffer[filled..wanted], at)?;
        filled = wanted;
        slot.place = match lines_starting_in(&slot.buffer[..filled], lead..lead + size) {
            Ok(place) => place,
            Err(start) if filled == left || reach - 1 > longest_line => start..filled,
            Err(_) => {
                reach *= 4;
                continue;
            }
        };
        slot.offset = before + slot.place.start as u64;
        return Ok(());
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use proptest::prelude::*;

    use crate::base::input::lines;
    use crate::{Input, Options};

    fn blocks_of(input: Input<'_>, options: &Options) -> Vec<(u64, Vec<u8>)> {
        let mut found = Vec::new();
        let commit = |block: super::Block<'_>, (): &mut ()| {
            found.push((block.offset, block.bytes.to_vec()));
            Ok(())
        };
        (input.blocks(options, 10_000, || (), |(), _, ()| (), commit)).unwrap();
        found
    }

    proptest! {
        #![proptest_config(crate::seeded(150))]

        #[test]
        fn every_source_is_cut_at_line_ends_and_loses_nothing(
            text in "([ab\r\n]{0,40}(a{300})?){0,12}",
            block_bytes in 1..9usize,
            threads in 1..4usize,
        ) {
            let mut options = Options::default().threads(threads.try_into().unwrap());
            options.block_bytes = block_bytes;
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.rewind().unwrap();
            for input in [Input::from(&text), Input::reader(text.as_bytes()), Input::file(file)] {
                let (mut joined, mut count) = (Vec::new(), 0);
                for (offset, bytes) in blocks_of(input, &options) {
                    prop_assert_eq!(offset, joined.len() as u64);
                    count += lines(&bytes).count();
                    joined.extend(bytes);
                }
                prop_assert_eq!(&joined, text.as_bytes());
                prop_assert_eq!(count, lines(&joined).count());
            }
        }
    }
}
