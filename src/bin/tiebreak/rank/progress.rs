//! A progress bar on a terminal, for a run that turns out to be long.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tiebreak::Input;

/// A smaller file is ranked before anyone could wonder.
const LARGE_FILE: u64 = 32 << 20;

const FIRST_DRAWING: Duration = Duration::from_millis(700);
const REDRAWING: Duration = Duration::from_millis(150);

/// It is wiped when dropped.
pub(super) struct Progress {
    bar: ProgressBar,
    drawer: Option<(Sender<()>, JoinHandle<()>)>,
}

fn style(has_length: bool) -> ProgressStyle {
    let template = match has_length {
        true => "{msg:7} {wide_bar} {bytes} of {total_bytes}, {elapsed}",
        false => "{msg:7} {spinner} {bytes}, {elapsed}",
    };
    ProgressStyle::with_template(template).expect("the template is valid")
}

impl Progress {
    /// One for reading `input`, if somebody is watching and it might take a while.
    pub(super) fn of(input: &File) -> Option<Self> {
        let length = (input.metadata().ok()).and_then(|it| it.is_file().then_some(it.len()));
        if !io::stderr().is_terminal()
            || input.is_terminal()
            || length.is_some_and(|it| it < LARGE_FILE)
        {
            return None;
        }
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        let bar = bar.with_style(style(length.is_some())).with_message("reading");
        let ((stop, stopped), drawn) = (mpsc::channel(), bar.clone());
        let draw = move || {
            let mut wait = FIRST_DRAWING;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                if std::mem::replace(&mut wait, REDRAWING) == FIRST_DRAWING {
                    drawn.set_draw_target(ProgressDrawTarget::stderr());
                }
                if length.is_some() && drawn.length() == Some(drawn.position()) {
                    drawn.set_message("ranking");
                }
                drawn.tick();
            }
        };
        let drawer = Some((stop, thread::Builder::new().spawn(draw).ok()?));
        Some(Self { bar, drawer })
    }

    pub(super) fn reading(&self, input: Input<'static>) -> impl Read + Send + use<> {
        self.bar.wrap_read(input)
    }

    pub(super) fn writing<W: Write>(&self, out: W) -> impl Write + use<W> {
        self.bar.unset_length();
        self.bar.set_style(style(false));
        self.bar.set_message("writing");
        self.bar.set_position(0);
        self.bar.wrap_write(out)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.drawer.take() {
            drop(stop);
            let _ = drawer.join();
        }
        self.bar.finish_and_clear();
    }
}
