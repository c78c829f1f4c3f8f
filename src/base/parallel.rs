//! Sharing work between rayon's threads while results stay in order.
//!
//! Each calling thread has a pool of its own, so the library leaves rayon's global pool alone, and
//! no caller waits for another. Where threads cannot be started, the calling thread does all the work.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::{affinity, stop};

/// How far one thread may run ahead of the commits. This is what bounds memory.
const SLOTS_A_THREAD: usize = 4;

/// A waiting thread looks this many times for news before it sleeps. Waking one takes about as long.
const SPINS: usize = 2000;

/// Room for the deepest formula, even in an unoptimised build. What is not used costs nothing.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// The helpers that this thread used last.
    static KEPT_HELPERS: Cell<Option<Helpers>> = const { Cell::new(None) };
}

struct Helpers {
    pool: ThreadPool,
    threads: Vec<JoinHandle<()>>,
    /// The process that has the threads. A fork has none.
    process: u32,
    /// The core that they are kept off.
    avoided: usize,
}

impl Helpers {
    fn start(count: usize) -> Option<Self> {
        let (mut threads, avoided) = (Vec::new(), affinity::this_core());
        let spawn = |worker: ThreadBuilder| {
            let helper =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?;
            affinity::keep_off(avoided, &helper, count);
            threads.push(helper);
            Ok(())
        };
        let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build().ok()?;
        Some(Self { pool, threads, process: std::process::id(), avoided })
    }

    /// A caller that has slept since, as Python does, may have woken on a helper's core.
    fn make_way(&mut self) {
        let core = affinity::this_core();
        if std::mem::replace(&mut self.avoided, core) != core {
            self.threads
                .iter()
                .for_each(|helper| affinity::keep_off(core, helper, self.threads.len()));
        }
    }
}

/// Lends `work` a pool of enough threads to make `threads` with this one, if that takes any. The pool
/// is taken out meanwhile, so a call from within `work` gets another.
fn with_helpers<T>(threads: usize, work: impl FnOnce(Option<&ThreadPool>) -> T) -> T {
    if threads < 2 {
        return work(None);
    }
    let process = std::process::id();
    let mut kept = KEPT_HELPERS.try_with(Cell::take).ok().flatten();
    std::mem::forget(kept.take_if(|helpers| helpers.process != process));
    let kept = kept.filter(|helpers| helpers.threads.len() + 1 >= threads);
    let mut helpers = kept.or_else(|| Helpers::start(threads - 1));
    helpers.iter_mut().for_each(Helpers::make_way);
    let result = work(helpers.as_ref().map(|helpers| &helpers.pool));
    let _ = KEPT_HELPERS.try_with(|kept| kept.set(helpers));
    result
}

/// Maps `items` on up to `threads` threads, and returns the results in order.
pub(crate) fn map<T: Send, R: Send>(
    threads: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    let (threads, mut results) = (threads.min(items.len()), Vec::new());
    results.resize_with(items.len(), || None);
    let tasks = Mutex::new(items.into_iter().zip(&mut results));
    let next = || lock(&tasks).next();
    on_all(threads, &|| {
        let _leave = OnDrop(|| lock(&tasks).by_ref().for_each(drop));
        for (item, result) in std::iter::from_fn(next) {
            *result = Some(work(item));
            stop::if_wanted();
        }
    });
    drop(tasks);
    results.into_iter().flatten().collect()
}

/// Runs `work` on this thread and on up to `threads - 1` others.
fn on_all(threads: usize, work: &(dyn Fn() + Sync)) {
    with_helpers(threads, |pool| match pool {
        Some(pool) => pool.in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        }),
        None => work(),
    });
}

/// Sorts by comparison on up to `threads` threads. Equal items may change places.
pub(crate) fn sort_by<T: Send>(
    threads: usize,
    items: &mut [T],
    compare: impl Fn(&T, &T) -> std::cmp::Ordering + Send + Sync,
) {
    match (threads > 1).then(|| Helpers::start(threads)).flatten() {
        Some(helpers) => helpers.pool.install(|| items.par_sort_unstable_by(compare)),
        None => items.sort_unstable_by(compare),
    }
}

/// Runs a stream of jobs through reused slots, with one thread for each of `workers`.
///
/// `produce` puts the next job in a slot, one call at a time, and says `false` when there is none.
/// `work` does the job, on any thread. `commit` takes the results on the calling thread, in the
/// order they were produced. The first error in that order ends the run and is returned.
pub(crate) fn ordered<W: Send, S: Default + Send, E: Send>(
    workers: &mut [W],
    produce: impl FnMut(&mut S) -> Result<bool, E> + Send,
    work: impl Fn(&mut W, &mut S) + Sync,
    mut commit: impl FnMut(&mut S) -> Result<(), E>,
) -> Result<(), E> {
    let mut commit = |slot: &mut S| {
        stop::if_wanted();
        commit(slot)
    };
    let threads = workers.len();
    let Some((leader, others)) = workers.split_first_mut() else {
        return Ok(());
    };
    with_helpers(threads, |pool| {
        let Some(pool) = pool else {
            let (mut produce, mut slot) = (produce, S::default());
            while produce(&mut slot)? {
                work(leader, &mut slot);
                commit(&mut slot)?;
            }
            return Ok(());
        };
        let line = Line::new(threads, produce);
        pool.in_place_scope(|scope| {
            for (owner, worker) in (1..).zip(others) {
                let (line, work) = (&line, &work);
                scope.spawn(move |_| line.follow(owner, |slot| work(worker, slot)));
            }
            line.lead(|slot| work(leader, slot), commit)
        })
    })
}

/// The assembly line behind [`ordered`].
struct Line<P, S, E> {
    source: Mutex<Source<P>>,
    shelves: Mutex<Shelves<S, E>>,
    changed: Condvar,
    /// How often the shelves have changed, which can be watched without their lock.
    changes: AtomicUsize,
}

struct Source<P> {
    /// Gone once it has ended or failed.
    produce: Option<P>,
    next_job: u64,
}

struct Shelves<S, E> {
    /// Each thread reuses its own slots, which are in its own cache.
    free: Vec<Vec<S>>,
    /// By job number: the slot's owner and the slot, or why there is no such job.
    done: BTreeMap<u64, Result<Option<(usize, S)>, E>>,
    drained: bool,
    stopped: bool,
    /// Waking costs a system call, which is skipped when nobody sleeps.
    sleepers: usize,
}

/// A panic is passed on by rayon's scope, so a poisoned lock needs no second report.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<P: FnMut(&mut S) -> Result<bool, E>, S: Default, E> Line<P, S, E> {
    fn new(threads: usize, produce: P) -> Self {
        let slots = |_| (0..SLOTS_A_THREAD).map(|_| S::default()).collect();
        Self {
            source: Mutex::new(Source { produce: Some(produce), next_job: 0 }),
            shelves: Mutex::new(Shelves {
                free: (0..threads).map(slots).collect(),
                done: BTreeMap::new(),
                drained: false,
                stopped: false,
                sleepers: 0,
            }),
            changed: Condvar::new(),
            changes: AtomicUsize::new(0),
        }
    }

    /// The calling thread commits whatever is ready, and works in between.
    fn lead(
        &self,
        mut work: impl FnMut(&mut S),
        mut commit: impl FnMut(&mut S) -> Result<(), E>,
    ) -> Result<(), E> {
        let _stop = OnDrop(|| self.change(|shelves| shelves.stopped = true));
        let mut next_job = 0;
        let mut shelves = lock(&self.shelves);
        while !shelves.stopped {
            if let Some(job) = shelves.done.remove(&next_job) {
                drop(shelves);
                let Some((owner, mut slot)) = job? else { break };
                commit(&mut slot)?;
                next_job += 1;
                self.change(|shelves| shelves.free[owner].push(slot));
                shelves = lock(&self.shelves);
            } else {
                shelves = self.work_or_sleep(shelves, 0, &mut work);
            }
        }
        Ok(())
    }

    fn follow(&self, owner: usize, mut work: impl FnMut(&mut S)) {
        // The leader would wait for ever for the job of a thread that panicked.
        let _stop = OnDrop(|| self.change(|shelves| shelves.stopped |= std::thread::panicking()));
        let mut shelves = lock(&self.shelves);
        while !shelves.stopped && !shelves.drained {
            shelves = self.work_or_sleep(shelves, owner, &mut work);
        }
    }

    fn work_or_sleep<'a>(
        &'a self,
        mut shelves: MutexGuard<'a, Shelves<S, E>>,
        owner: usize,
        work: &mut impl FnMut(&mut S),
    ) -> MutexGuard<'a, Shelves<S, E>> {
        if !shelves.drained
            && let Some(slot) = shelves.free[owner].pop()
        {
            drop(shelves);
            self.do_next_job(owner, slot, work);
            return lock(&self.shelves);
        }
        let seen = self.changes.load(Relaxed);
        drop(shelves);
        (0..SPINS)
            .take_while(|_| self.changes.load(Relaxed) == seen)
            .for_each(|_| std::hint::spin_loop());
        shelves = lock(&self.shelves);
        if self.changes.load(Relaxed) != seen {
            return shelves;
        }
        shelves.sleepers += 1;
        shelves = (self.changed.wait(shelves)).unwrap_or_else(PoisonError::into_inner);
        shelves.sleepers -= 1;
        shelves
    }

    fn do_next_job(&self, owner: usize, mut slot: S, work: &mut impl FnMut(&mut S)) {
        let mut source = lock(&self.source);
        let produced = (source.produce.as_mut()).map_or(Ok(false), |produce| produce(&mut slot));
        let drained = !matches!(produced, Ok(true));
        if drained {
            source.produce = None;
        }
        let job = source.next_job;
        source.next_job += 1;
        drop(source);
        if !drained {
            work(&mut slot);
        }
        self.change(|shelves| {
            shelves.drained |= drained;
            let outcome = produced.map(|more| more.then_some((owner, slot)));
            shelves.done.insert(job, outcome);
        });
    }

    fn change(&self, change: impl FnOnce(&mut Shelves<S, E>)) {
        let mut shelves = lock(&self.shelves);
        change(&mut shelves);
        self.changes.fetch_add(1, Relaxed);
        let wake = shelves.sleepers > 0;
        drop(shelves);
        if wake {
            self.changed.notify_all();
        }
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Works on the numbers `0..count` on any thread, each thread with a `Scratch` of its own, and hands
/// the results to `take` in order.
pub(crate) fn map_in_order<Scratch: Default + Send, R: Send, E: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(&mut Scratch, usize) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let mut workers: Vec<Scratch> = (0..threads).map(|_| Scratch::default()).collect();
    let mut numbers = 0..count;
    ordered(
        &mut workers,
        |slot: &mut (usize, Option<R>)| Ok(numbers.next().map(|it| slot.0 = it).is_some()),
        |scratch, (number, result)| *result = Some(work(scratch, *number)),
        |(_, result)| result.take().map_or(Ok(()), &mut take),
    )
}

#[cfg(test)]
mod tests {
    use super::ordered;

    /// Doubles 0..500 on `threads` threads, with faults planted at the given jobs.
    fn run(threads: usize, bad_job: u32, bad_commit: u32) -> (Result<(), u32>, Vec<u32>) {
        let (mut jobs, mut committed) = (0..500, Vec::new());
        let outcome = ordered(
            &mut vec![(); threads],
            |slot: &mut u32| match jobs.next() {
                Some(job) if job == bad_job => Err(job),
                job => Ok(job.map(|job| *slot = job).is_some()),
            },
            |(), slot| *slot *= 2,
            |slot| {
                if *slot / 2 == bad_commit {
                    return Err(bad_commit);
                }
                committed.push(*slot);
                Ok(())
            },
        );
        (outcome, committed)
    }

    #[test]
    fn results_and_the_first_error_come_in_order() {
        let doubles = |count: u32| (0..count).map(|job| 2 * job).collect::<Vec<_>>();
        for threads in [1, 2, 7] {
            assert_eq!(run(threads, 999, 999), (Ok(()), doubles(500)));
            assert_eq!(run(threads, 300, 999), (Err(300), doubles(300)));
            assert_eq!(run(threads, 300, 299), (Err(299), doubles(299)));
        }
    }

    #[test]
    #[should_panic(expected = "planted")]
    fn a_panic_on_any_thread_reaches_the_caller() {
        let mut jobs = 0..500;
        let produce = |slot: &mut u32| Ok::<_, ()>(jobs.next().map(|job| *slot = job).is_some());
        let work = |(): &mut (), slot: &mut u32| assert!(*slot != 250, "planted");
        let _ = ordered(&mut [(); 3], produce, work, |_| Ok(()));
    }
}
