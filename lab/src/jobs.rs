//! Making runs side by side, with the result that making them in turn would give.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, PoisonError, RwLock};
use std::thread::Builder;

use tiebreak_console::Failure;

/// The lowest number for which `find` gives something or fails.
pub(crate) fn first<T: Send>(
    numbers: Range<usize>,
    jobs: usize,
    find: impl Fn(usize) -> Result<Option<T>, Failure> + Sync,
) -> Result<Option<(usize, T)>, Failure> {
    let (next, end) = (AtomicUsize::new(numbers.start), AtomicUsize::new(numbers.end));
    // Numbers are handed out in order, so all below a find have been taken and will be finished.
    let work = || loop {
        let number = next.fetch_add(1, Relaxed);
        if number >= end.load(Relaxed) {
            return None;
        }
        if let Some(found) = find(number).transpose() {
            end.fetch_min(number, Relaxed);
            return Some((number, found));
        }
    };
    let earliest = std::thread::scope(|scope| {
        // This thread works too, so the search goes on if the system refuses some or all of them.
        let spawn = |_| Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..jobs.min(numbers.len())).map_while(spawn).collect();
        let own = work();
        let joined = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        let finds = joined.flatten().chain(own);
        finds.min_by_key(|&(number, _)| number)
    });
    earliest.map(|(number, found)| Ok((number, found?))).transpose()
}

/// What `work` makes of each item, or its first failure.
pub(crate) fn map<T: Sync, R: Send + Sync>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R, Failure> + Sync,
) -> Result<Vec<R>, Failure> {
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    first(0..items.len(), jobs, |at| {
        work(&items[at]).map(|it| results[at].set(it).err().map(drop))
    })?;
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// Does `main` on this thread and `other` on another, unless the system refuses one.
pub(crate) fn beside<A, B: Send>(
    main: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    std::thread::scope(|scope| {
        let helper = Builder::new().spawn_scoped(scope, other).ok();
        let own = main();
        (own, helper.map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic))))
    })
}

/// Lets one of several jobs have the machine to itself.
#[derive(Default)]
pub(crate) struct Turns(RwLock<()>);

impl Turns {
    pub(crate) fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.0.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub(crate) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.0.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_find_wins_even_when_it_comes_last() {
        let later_one_found = std::sync::Barrier::new(2);
        let find = |number| {
            if number == 3 || number == 9 {
                later_one_found.wait();
                return Ok(Some(number * 10));
            }
            Ok(None)
        };
        assert_eq!(first(0..100, 2, find).unwrap(), Some((3, 30)));
    }
}
