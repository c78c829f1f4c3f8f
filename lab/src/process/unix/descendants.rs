//! The processes under a launcher, as Linux's `/proc` lists them. Where there is no `/proc` the
//! list is empty, and only the process group and the peak that the system reports remain.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::param::page_size;
use rustix::process::{Pid, Signal, kill_process};

use super::raw::{self, Spent};

struct Process {
    id: u32,
    parent: u32,
    resident_pages: u64,
}

/// The processes that were there before the program started. Skipping them makes a look at its
/// memory cheap enough to repeat.
pub(super) struct EarlierProcesses(HashSet<u32>, Instant);

impl EarlierProcesses {
    pub(super) fn present() -> Self {
        Self(ids().collect(), Instant::now())
    }

    /// Lists them again, well before the number of one that has ended can come round again.
    pub(super) fn refresh(&mut self) {
        if self.1.elapsed() > Duration::from_millis(200) {
            *self = Self::present();
        }
    }
}

/// What the scheduler has recorded of some threads.
#[derive(Default)]
pub(super) struct CoreTime {
    /// On a core, all threads together.
    pub(super) worked: Duration,
    /// The longest that one has been ready to run while every core was taken.
    pub(super) kept_waiting: Duration,
}

impl CoreTime {
    /// Counts in one more thread, from the line of its `schedstat`.
    fn including(self, line: &str) -> Self {
        let mut times = (line.split(' ')).map(|field| field.parse().unwrap_or(0));
        let mut next = || Duration::from_nanos(times.next().unwrap_or(0));
        Self { worked: self.worked + next(), kept_waiting: self.kept_waiting.max(next()) }
    }
}

/// What some threads are doing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Activity {
    pub(super) worked: Duration,
    pub(super) is_runnable: bool,
    /// Whether one is waiting for its standard input.
    pub(super) reads: bool,
    /// Whether all are, or else for a child.
    pub(super) only_reads: bool,
}

/// How a thread's `syscall` starts while it reads descriptor 0, and while it waits for a child.
#[cfg(target_os = "linux")]
fn waiting_calls() -> [String; 2] {
    [format!("{} 0x0 ", libc::SYS_read), format!("{} ", libc::SYS_wait4)]
}

#[cfg(not(target_os = "linux"))]
fn waiting_calls() -> [String; 2] {
    Default::default()
}

/// The descendants of a process.
pub(super) struct Family(Vec<Process>);

impl Family {
    pub(super) fn under(ancestor: u32, earlier: &EarlierProcesses) -> Self {
        Self::among(ancestor, ids().filter(|id| !earlier.0.contains(id)))
    }

    fn among(ancestor: u32, ids: impl Iterator<Item = u32>) -> Self {
        let mut others: Vec<Process> = ids.filter_map(describe).collect();
        let (mut family, mut parents) = (Vec::new(), vec![ancestor]);
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |process| process.parent == parent) {
                parents.push(child.id);
                family.push(child);
            }
        }
        Self(family)
    }

    /// A file of every thread: a JVM's first thread only waits for the one that works.
    fn of_threads(&self, name: &str) -> impl Iterator<Item = String> {
        let threads = |process: &Process| fs::read_dir(format!("/proc/{}/task", process.id)).ok();
        let files = self
            .0
            .iter()
            .filter_map(threads)
            .flatten()
            .flatten()
            .map(move |it| it.path().join(name));
        files.map(|file: PathBuf| fs::read_to_string(file).unwrap_or_default())
    }

    pub(super) fn core_time(&self) -> CoreTime {
        self.of_threads("schedstat").fold(CoreTime::default(), |sum, line| sum.including(&line))
    }

    pub(super) fn activity(&self) -> Activity {
        let (calls, waiting) = (Vec::from_iter(self.of_threads("syscall")), waiting_calls());
        let reads = calls.iter().any(|call| call.starts_with(&waiting[0]));
        Activity {
            worked: self.core_time().worked,
            is_runnable: calls.iter().any(|call| call.starts_with("running")),
            reads,
            only_reads: reads
                && calls.iter().all(|call| waiting.iter().any(|it| call.starts_with(it))),
        }
    }

    /// Whether they have more than `limit` bytes in memory together. Address space that is merely
    /// reserved, as the JVM, Go and sanitizers do with terabytes, does not count.
    pub(super) fn holds_more_than(&self, limit: u64) -> bool {
        let resident = |process: &Process| process.resident_pages * page_size() as u64;
        // A forked child shares pages with its parent. Counting them once is slow, so it comes second.
        let share = |process: &Process| proportional_bytes(process.id).unwrap_or(resident(process));
        self.0.iter().map(resident).sum::<u64>() > limit
            && self.0.iter().map(share).sum::<u64>() > limit
    }
}

/// On Linux, makes this process the parent of every descendant whose own parent ends.
pub(super) fn adopt_orphans() {
    // Where this is refused, the program's process group is still ended.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Kills and reaps every process that the program left, in whatever group or session, and adds what
/// they spent.
pub(super) fn end_all(total: &mut Spent) {
    while let Ok(reaped) = raw::reap_any() {
        if let Some(spent) = reaped {
            total.cpu += spent.cpu;
            total.peak_memory = total.peak_memory.max(spent.peak_memory);
            continue;
        }
        let left = Family::among(std::process::id(), ids());
        if left.0.iter().filter(|process| kill(process.id)).count() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Says whether the signal was sent.
fn kill(id: u32) -> bool {
    let id = i32::try_from(id).ok().and_then(Pid::from_raw);
    id.is_some_and(|id| kill_process(id, Signal::KILL).is_ok())
}

fn ids() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn describe(id: u32) -> Option<Process> {
    let line = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The second field is the program's name in brackets, which may hold anything.
    let after_name = line.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
    let parent = fields.nth(1)?.parse().ok()?;
    let resident_pages = fields.nth(19)?.parse().ok()?;
    Some(Process { id, parent, resident_pages })
}

fn proportional_bytes(id: u32) -> Option<u64> {
    let summary = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?;
    let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_adds_up_and_the_longest_wait_counts() {
        let sum = ["100 7 3\n", "20 900 5\n", "3 50 1\n"]
            .into_iter()
            .fold(CoreTime::default(), CoreTime::including);
        assert_eq!([sum.worked, sum.kept_waiting], [123, 900].map(Duration::from_nanos));
    }
}
