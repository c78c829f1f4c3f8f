//! What a stage of the plan is.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::classifier::RowStatus;
use super::scanner::BatchScanner;
use crate::Error;
use crate::engine::standings::collector::Collector;
use crate::engine::standings::ranking::Ranking;
use crate::table::Origin;

pub(crate) enum Stage<'r> {
    /// Needs only each row's own cells. Neighbours of this sort share one pass over the batches.
    Row(Box<dyn RowStage + 'r>),
    /// Sorts the rows that were kept.
    Order,
    /// Needs the order.
    Ranked(Box<dyn RankedStage + 'r>),
}

/// On any thread, all stages `settle` a batch, then `judge` each row that is still open, and then
/// `finish` it. What they found is committed in input order, so no result depends on threads.
pub(crate) trait RowStage: Sync {
    /// Whether the stage must know all earlier batches to deal with this one. The whole pass then waits
    /// for the batch's turn, and starts with [`Self::open_in_turn`].
    fn needs_its_turn<'a>(&'a self, _: &mut BatchScanner<'a>) -> bool {
        false
    }

    fn open_in_turn<'s: 'a, 'a>(
        &'s self,
        _: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        Ok(None)
    }

    /// Settles from whole columns the rows that are plain, and opens the others.
    fn settle<'a>(&'a self, _: &mut BatchScanner<'a>) {}

    /// The definition of the stage for an open row, which the row evaluator is at. A status spares
    /// the row the later stages.
    fn judge<'a>(
        &'a self,
        _: &mut BatchScanner<'a>,
        _row: usize,
    ) -> Result<Option<RowStatus>, Error> {
        Ok(None)
    }

    /// Looks at the batch once every row has its status.
    fn finish<'s: 'a, 'a>(&'s self, _: &mut BatchScanner<'a>) -> Result<Option<Commit<'s>>, Error> {
        Ok(None)
    }

    /// After the last batch.
    fn conclude(self: Box<Self>, _: &mut Collector) -> Result<(), Error> {
        Ok(())
    }

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

pub(crate) trait RankedStage {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error>;

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Takes in what a stage found in a batch, once it is known where the batch starts. Until then its
/// lines are counted from its first.
pub(crate) type Commit<'s> =
    Box<dyn FnOnce(&mut Collector, Origin) -> Result<(), Error> + Send + 's>;

pub(crate) fn in_turn<'s>(
    commit: impl FnOnce(&mut Collector, Origin) -> Result<(), Error> + Send + 's,
) -> Result<Option<Commit<'s>>, Error> {
    Ok(Some(Box::new(commit)))
}

/// What a stage keeps from one commit to the next. Commits take turns, so none ever waits.
#[derive(Default)]
pub(crate) struct SoFar<T>(pub(crate) Mutex<T>);

impl<T> SoFar<T> {
    pub(crate) fn get(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn into_inner(self) -> T {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
