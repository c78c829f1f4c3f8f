//! When a run is out of time. A busy machine must not make a right solution fail, so the limit is
//! stretched by the time that other programs have kept it from running.

use std::time::Duration;

use super::descendants::CoreTime;
use crate::process::job::Clock;

/// However busy the machine is, a run ends after this many times its limit.
const LONGEST_STRETCH: u32 = 5;

/// A limit on CPU time is looked at no more often than this.
const SHORTEST_WAIT: Duration = Duration::from_millis(5);

pub(super) struct Deadline {
    /// On the wall clock.
    limit: Duration,
    /// Never shrinks: the record of a wait goes when its thread ends, but the wait has happened.
    allowed: Duration,
    /// A limit on CPU time, and when on the wall clock one thread could have used it up.
    cpu: Option<(Duration, Duration)>,
}

impl Deadline {
    pub(super) fn new(time: Duration, clock: Clock) -> Self {
        let (limit, cpu) = match clock {
            Clock::Wall => (time, None),
            Clock::Cpu { spare } => (2 * time + spare, Some((time, time))),
        };
        Self { limit, allowed: limit, cpu }
    }

    /// How long the run may go on, at least, after `used` on the wall clock. `look` is slow, and is
    /// called only if that would be no time.
    pub(super) fn left(&mut self, used: Duration, look: impl FnOnce() -> CoreTime) -> Duration {
        if used >= self.next_look() {
            let CoreTime { worked, kept_waiting } = look();
            // A program that has had its time on the cores may be waiting only for its own threads.
            if worked < self.limit {
                self.allowed =
                    (self.limit + kept_waiting).clamp(self.allowed, self.limit * LONGEST_STRETCH);
            }
            if let Some((limit, earliest)) = &mut self.cpu {
                *earliest = used
                    + limit.checked_sub(worked).map_or(Duration::ZERO, |it| it.max(SHORTEST_WAIT));
            }
        }
        self.next_look().saturating_sub(used)
    }

    fn next_look(&self) -> Duration {
        self.cpu.map_or(self.allowed, |(_, earliest)| earliest.min(self.allowed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left of a limit of 10 after each look: seconds used, worked and kept waiting.
    fn left<const N: usize>(looks: [[u64; 3]; N]) -> [u64; N] {
        left_on(Clock::Wall, looks)
    }

    fn left_on<const N: usize>(clock: Clock, looks: [[u64; 3]; N]) -> [u64; N] {
        let mut deadline = Deadline::new(Duration::from_secs(10), clock);
        looks.map(|look| {
            let [used, worked, kept_waiting] = look.map(Duration::from_secs);
            deadline.left(used, || CoreTime { worked, kept_waiting }).as_secs()
        })
    }

    #[test]
    fn sleeping_and_working_count() {
        assert_eq!(left([[4, 0, 0], [10, 0, 0]]), [6, 0]);
        assert_eq!(left([[10, 10, 0]]), [0]);
    }

    #[test]
    fn waiting_for_a_core_does_not_count_up_to_five_times_the_limit() {
        assert_eq!(left([[10, 4, 6], [16, 7, 9], [19, 10, 9]]), [6, 3, 0]);
        assert_eq!(left([[45, 1, 44], [50, 1, 49]]), [5, 0]);
    }

    #[test]
    fn a_wait_is_remembered_after_its_thread_has_ended() {
        assert_eq!(left([[10, 4, 6], [13, 0, 0], [16, 0, 0]]), [6, 3, 0]);
    }

    #[test]
    fn a_program_that_crowds_itself_gains_nothing() {
        assert_eq!(left([[10, 20, 8]]), [0]);
    }

    #[test]
    fn on_cpu_time_sleeping_is_free_for_twice_the_limit() {
        assert_eq!(left_on(Clock::CPU, [[10, 6, 0], [14, 11, 0]]), [4, 0]);
        assert_eq!(left_on(Clock::CPU, [[10, 0, 0], [20, 0, 0], [21, 0, 0]]), [10, 1, 0]);
    }
}
