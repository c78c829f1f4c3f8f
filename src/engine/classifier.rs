//! The status of each row of a batch: whether it stays, and whether it is ranked.

use crate::value::{DECLINED, PRESENT, RationalVector};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowStatus {
    /// Ranked, with keys that are in the vectors.
    Plain,
    /// Ranked, with keys that were worked out for this row alone.
    Ranked,
    Unranked,
    LeftOut,
    /// Not decided yet.
    Open,
}

impl RowStatus {
    pub(super) fn is_ranked(self) -> bool {
        matches!(self, Self::Plain | Self::Ranked)
    }
}

/// Every row starts as [`RowStatus::Plain`], and only such rows are changed here.
pub(super) struct RowClassifier {
    pub(super) statuses: Vec<RowStatus>,
    /// Whether every status is sure to be [`RowStatus::Plain`].
    pub(super) all_plain: bool,
}

impl RowClassifier {
    pub(super) fn new(rows: usize) -> Self {
        Self { statuses: vec![RowStatus::Plain; rows], all_plain: true }
    }

    pub(super) fn set(&mut self, row: usize, status: RowStatus) {
        (self.statuses[row], self.all_plain) = (status, false);
    }

    /// Gives a row the first status if its truth is false, and the second if it is true.
    pub(super) fn by_truth(&mut self, truths: Option<&RationalVector>, outcomes: [RowStatus; 2]) {
        self.all_plain = false;
        self.open_from(truths.map(|it| &it.states[..]), PRESENT + 1);
        for (status, holds) in
            self.statuses.iter_mut().zip(truths.map_or(&[][..], |it| &it.numerators))
        {
            let outcome = if *holds == 0 { outcomes[0] } else { outcomes[1] };
            *status = if *status == RowStatus::Plain { outcome } else { *status };
        }
    }

    /// Opens the rows whose state is `from` or greater. `None` opens them all.
    pub(super) fn open_from(&mut self, states: Option<&[u8]>, from: u8) {
        self.all_plain &= states.is_some_and(<[u8]>::is_empty);
        let open = |status: &mut RowStatus, state: u8| {
            *status = if *status == RowStatus::Plain && state >= from {
                RowStatus::Open
            } else {
                *status
            };
        };
        match states {
            Some(states) => self
                .statuses
                .iter_mut()
                .zip(states)
                .for_each(|(status, &state)| open(status, state)),
            None => self.statuses.iter_mut().for_each(|status| open(status, DECLINED)),
        }
    }

    /// The rows whose status is `wanted`.
    pub(super) fn rows(
        &self,
        wanted: impl Fn(RowStatus) -> bool + Clone,
    ) -> impl Iterator<Item = usize> + Clone {
        (0..self.statuses.len()).filter(move |&row| wanted(self.statuses[row]))
    }
}
