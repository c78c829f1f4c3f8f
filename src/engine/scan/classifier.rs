//! The status of each row of a batch: whether it stays, and whether it is ranked.

use crate::base::vector::collected;
use crate::value::{Absence, DECLINED, RationalVector, flagged_rows};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowStatus {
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
    pub(crate) fn is_ranked(self) -> bool {
        matches!(self, Self::Plain | Self::Ranked)
    }
}

/// Every row starts as [`RowStatus::Plain`], and only such rows are changed here.
pub(crate) struct RowClassifier {
    pub(crate) statuses: Vec<RowStatus>,
    /// Whether every status is sure to be [`RowStatus::Plain`].
    pub(crate) all_plain: bool,
}

impl RowClassifier {
    pub(crate) fn new(rows: usize) -> Self {
        Self { statuses: vec![RowStatus::Plain; rows], all_plain: true }
    }

    pub(crate) fn set(&mut self, row: usize, status: RowStatus) {
        (self.statuses[row], self.all_plain) = (status, false);
    }

    /// Gives a row the first status if its truth is false, and the second if it is true. One whose truth
    /// is missing stays as it is.
    pub(crate) fn by_truth(&mut self, truths: Option<&RationalVector>, outcomes: [RowStatus; 2]) {
        self.open_from(truths.map(|it| &it.states[..]), DECLINED);
        let Some(truths) = truths else { return };
        let lacking = self.lacking(Some(truths));
        for (status, holds) in
            self.statuses.iter_mut().zip(collected(truths.numerators.iter().map(|&it| it != 0)))
        {
            let outcome = if !holds { outcomes[0] } else { outcomes[1] };
            *status = if *status == RowStatus::Plain { outcome } else { *status };
        }
        lacking.into_iter().for_each(|(row, _)| self.statuses[row] = RowStatus::Plain);
        self.all_plain = self.statuses.iter().fold(true, |all, &it| all & (it == RowStatus::Plain));
    }

    /// Opens the rows whose state is `from` or greater. `None` opens them all.
    pub(crate) fn open_from(&mut self, states: Option<&[u8]>, from: u8) {
        if states.is_some_and(|states| states.iter().fold(0, |worst, &it| it.max(worst)) < from) {
            return;
        }
        self.all_plain = false;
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

    /// The rows that are not left out.
    pub(crate) fn staying(&self) -> Vec<u32> {
        self.listed(|status| status != RowStatus::LeftOut)
    }

    /// The rows whose status is `wanted`.
    pub(crate) fn listed(&self, wanted: impl Fn(RowStatus) -> bool) -> Vec<u32> {
        let all = Vec::from_iter(0..self.statuses.len() as u32);
        if self.all_plain && wanted(RowStatus::Plain) {
            all
        } else {
            flagged_rows(&all, &Vec::from_iter(self.statuses.iter().map(|&it| wanted(it))))
        }
    }

    /// The plain rows whose values are missing, each with why.
    pub(crate) fn lacking(&self, vector: Option<&RationalVector>) -> Vec<(usize, Absence)> {
        let rows = vector
            .into_iter()
            .flat_map(|it| it.missing_rows().map(|row| (row, Absence(it.states[row]))));
        rows.filter(|&(row, _)| self.statuses[row] == RowStatus::Plain).collect()
    }

    /// The rows whose status is `wanted`.
    pub(crate) fn rows(
        &self,
        wanted: impl Fn(RowStatus) -> bool + Clone,
    ) -> impl Iterator<Item = usize> + Clone {
        (0..self.statuses.len()).filter(move |&row| wanted(self.statuses[row]))
    }
}
