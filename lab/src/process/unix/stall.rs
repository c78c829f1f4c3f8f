//! Telling a conversation that has stalled from one in which a side is thinking.

use std::time::{Duration, Instant};

use super::descendants::{Activity, EarlierProcesses, Family};

/// A shorter silence is not looked into.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

pub(super) enum Stall {
    /// The solution waits for input, and none is coming.
    Both,
    /// It does nothing, and waits for no input.
    Solution,
}

pub(super) struct StallWatch {
    earlier: EarlierProcesses,
    /// Since when nothing has been printed or looked at, and what the look saw.
    last: (Instant, Option<[Activity; 2]>),
    /// How much longer the solution may be idle in all, and how much longer the interactor.
    left: [Duration; 2],
}

impl StallWatch {
    /// Call this before either side starts.
    pub(super) fn new(solutions_limit: Duration, interactors_limit: Duration) -> Self {
        let (earlier, left) = (EarlierProcesses::present(), [solutions_limit, interactors_limit]);
        Self { earlier, last: (Instant::now(), None), left }
    }

    pub(super) fn note_talk(&mut self) {
        self.last = (Instant::now(), None);
    }

    /// `ancestors` are the solution's and the interactor's, while they run.
    pub(super) fn look(&mut self, ancestors: [Option<u32>; 2]) -> Option<Stall> {
        let silence = self.last.0.elapsed();
        if silence < LOOK_INTERVAL {
            return None;
        }
        let activity = |id: u32| Family::under(id, &self.earlier).activity();
        let now @ [solution, interactor] = ancestors.map(|it| it.map(activity).unwrap_or_default());
        let before = std::mem::replace(&mut self.last, (Instant::now(), Some(now))).1?;
        if before == now && solution.only_reads && interactor.only_reads {
            return Some(Stall::Both);
        }
        // A runtime such as the JVM's ticks a little, even while it waits.
        let is_busy = |(now, before): (&Activity, Activity)| {
            now.is_runnable || now.worked.saturating_sub(before.worked) > silence / 10
        };
        if now.iter().zip(before).any(is_busy) {
            return None;
        }
        let is_kept_waiting = solution.reads && !interactor.reads && ancestors[1].is_some();
        let left = &mut self.left[usize::from(is_kept_waiting)];
        *left = left.saturating_sub(silence);
        left.is_zero().then_some(if solution.reads { Stall::Both } else { Stall::Solution })
    }
}
