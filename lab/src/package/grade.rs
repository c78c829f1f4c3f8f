//! A submission's result on one test, and on all of them.

use std::collections::BTreeMap;
use std::time::Duration;

use bitflags::bitflags;

use crate::referee::Points;
use crate::verdict::{Ruling, Verdict};

#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) ruling: Ruling,
    pub(crate) time: Duration,
    pub(super) points: Option<Points>,
    /// Whether it ran until it was stopped for its time, and so would have taken longer.
    pub(crate) was_cut_short: bool,
    /// What the output validator wrote to `judgemessage.txt`.
    pub(super) judge_message: String,
    pub(super) wrote_files: bool,
    /// Whether `require_pass` kept it from being run. It then stands for any failure.
    pub(super) is_barred: bool,
}

impl Mark {
    pub(super) fn barred(ruling: Ruling) -> Self {
        Self {
            ruling,
            time: Duration::ZERO,
            points: None,
            was_cut_short: false,
            judge_message: String::new(),
            wrote_files: false,
            is_barred: true,
        }
    }
}

/// By test. There is none for a test that has not been run.
pub(super) type Marks<'a> = [Option<&'a Mark>];

pub(super) struct Grade {
    pub(super) verdict: Verdict,
    /// Of a scoring problem: by the name of each group, with an empty one for the whole.
    pub(super) scores: BTreeMap<String, f64>,
    /// The best score that there is.
    pub(super) best_score: Option<f64>,
    /// The tests that a judge would have run.
    pub(super) counted: Vec<usize>,
}

impl Grade {
    pub(super) fn score(&self) -> Option<f64> {
        self.scores.get("").copied()
    }
}

/// Scores are sums of fractions, so they are compared loosely.
pub(super) fn is_within(score: f64, [low, high]: [f64; 2]) -> bool {
    let slack = 1e-6 * score.abs().max(1.0);
    low - slack <= score && score <= high + slack
}

bitflags! {
    /// The verdicts that the format knows.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Codes: u8 {
        const AC = 1;
        const WA = 2;
        const TLE = 4;
        const RTE = 8;
    }
}

impl Codes {
    /// Judges differ in what they make of too much output, so it stands for any failure.
    pub(super) fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::AC,
            Verdict::WrongAnswer => Self::WA,
            Verdict::TimeLimit => Self::TLE,
            Verdict::RuntimeError | Verdict::MemoryLimit => Self::RTE,
            Verdict::OutputLimit => !Self::AC,
            Verdict::CompileError => Self::empty(),
        }
    }

    pub(super) fn admits(self, verdict: Verdict) -> bool {
        self.intersects(Self::of(verdict))
    }

    /// `AC or WA`.
    pub(super) fn listed(self) -> String {
        Vec::from_iter(self.iter_names().map(|it| it.0)).join(" or ")
    }
}
