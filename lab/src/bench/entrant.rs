//! One command in a benchmark, and what has been measured of it.

use std::time::Duration;

use tiebreak_console::escape::printable;

use crate::process::{Program, Usage};
use crate::verdict::Ruling;

pub(crate) struct Entrant {
    pub(crate) program: Program,
    /// Stands for the command in tables and plots.
    pub(crate) label: Option<String>,
    /// A floor, which only reads the input, is timed without a look at its output.
    pub(crate) checked: bool,
}

impl Entrant {
    /// What reports call it, with nothing in it that could drive a terminal.
    pub(super) fn shown(&self) -> String {
        printable(self.label.as_deref().unwrap_or(self.program.typed()).as_bytes())
    }
}

/// One entrant's state while one size is measured.
pub(super) struct Measurements {
    pub(super) ruling: Ruling,
    /// The end of standard error, from the run that the ruling is about.
    pub(super) errors: Vec<u8>,
    pub(super) timed: Vec<Usage>,
    /// What one more run would take, launching included.
    pub(super) cost: Duration,
}
