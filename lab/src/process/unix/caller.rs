//! The calling side of a run: feed the input, and drain the outputs.

use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::running::{POLL_INTERVAL, Running};
use super::stream::{PIPE_BYTES, Stream, ready};
use crate::process::job::{Ending, Feed, Job, Output, Run};

pub(crate) fn run(job: &Job<'_>) -> io::Result<Run> {
    let most = job.task.limits.output;
    let (input, pipe) = match job.feed {
        Feed::File => (job.input.rewound()?.into(), None),
        Feed::Pipe => io::pipe().map(|(reader, writer)| (reader.into(), Some(writer)))?,
    };
    let (mut output, output_end) = match job.output {
        Output::Kept => Stream::open([most, 0])?,
        Output::Drained => Stream::open([0, 0])?,
        Output::Discarded => {
            (Stream::default(), File::options().write(true).open("/dev/null")?.into())
        }
    };
    let mut running = Running::start(job.task, input, output_end)?;
    if let Some(pipe) = pipe {
        let input = Arc::clone(&job.input.0);
        // A program need not read its input. The write then fails, and the thread ends.
        std::thread::Builder::new().spawn(move || feed(&input, pipe))?;
    }
    let buffer = &mut vec![0; PIPE_BYTES];
    while running.ending().is_none() {
        let [errors, report] = running.awaited();
        let [errors, report, has_output] =
            ready([errors, report, output.awaited()], POLL_INTERVAL)?;
        running.attend([errors, report], buffer)?;
        if has_output {
            output.read(buffer)?;
        }
        if output.total > most {
            running.stop(Ending::TooMuchOutput);
        }
    }
    output.finish(buffer, |_| {})?;
    Ok(running.into_run(std::mem::take(&mut output.first), output.total > most))
}

fn feed(input: &File, mut pipe: PipeWriter) -> io::Result<()> {
    let (mut buffer, mut offset) = (vec![0; PIPE_BYTES], 0);
    loop {
        let count = input.read_at(&mut buffer, offset)?;
        if count == 0 {
            return Ok(());
        }
        pipe.write_all(&buffer[..count])?;
        offset += count as u64;
    }
}
