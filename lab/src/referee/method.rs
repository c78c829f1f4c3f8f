//! What decides whether an output is right.

use std::ffi::OsString;

use crate::compare::Comparison;
use crate::process::Program;

#[derive(Clone, Default)]
pub(crate) struct Method {
    /// It serves if there is no checker and no interactor.
    pub(crate) comparison: Comparison,
    /// All must accept.
    pub(crate) checkers: Vec<Program>,
    pub(crate) interactor: Option<Program>,
    pub(crate) convention: Convention,
    /// These follow the names of the files that a checker or an interactor is given.
    pub(crate) arguments: Vec<OsString>,
    /// How often a checker may have the solution run again on a new input.
    pub(crate) further_passes: usize,
}

impl Method {
    /// Whether some program judges, so that no right answer is needed.
    pub(crate) fn has_a_program(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }
}

/// How a checker or an interactor is called, and what its status means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Convention {
    #[default]
    Testlib,
    Kattis,
}

impl Convention {
    pub(crate) const fn accepting(self) -> i32 {
        match self {
            Self::Testlib => 0,
            Self::Kattis => 42,
        }
    }

    /// testlib's 2 is a presentation error, which it also gives for an output that ends too soon.
    pub(super) fn rejecting(self) -> &'static [i32] {
        match self {
            Self::Testlib => &[1, 2],
            Self::Kattis => &[43],
        }
    }

    /// What to add when a program exits with a status that is no verdict.
    pub(super) fn advice(self, status: i32) -> &'static str {
        match (self, status) {
            (Self::Testlib, 42 | 43) => "for one that exits with 42 or 43, add --kattis",
            (Self::Testlib, 3) => "in testlib, 3 means that the input or the answer is at fault",
            (Self::Testlib, 7) => "testlib's points are not supported",
            (Self::Testlib, _) => "0 means right, and 1 or 2 wrong",
            (Self::Kattis, _) => "42 means right, and 43 wrong",
        }
    }
}
