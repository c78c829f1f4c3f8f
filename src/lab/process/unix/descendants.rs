//! The processes under the launcher, as Linux's `/proc` lists them. Where there is no `/proc` the
//! list is empty, and only the process group and the peak that the system reports remain.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use super::system;

struct Process {
    id: u32,
    parent: u32,
    resident_pages: u64,
}

/// The processes that were there before the program started. Skipping them makes a look at its
/// memory cheap enough to repeat.
#[derive(Default)]
pub(super) struct Strangers(HashSet<u32>);

impl Strangers {
    pub(super) fn present() -> Self {
        Self(ids().collect())
    }
}

/// The longest that any descendant has been ready to run while every core was taken.
pub(super) fn time_kept_waiting() -> Duration {
    let waited = |process: &Process| {
        let line = fs::read_to_string(format!("/proc/{}/schedstat", process.id)).ok()?;
        line.split(' ').nth(1)?.parse().ok()
    };
    let family = descendants(&Strangers::default());
    Duration::from_nanos(family.iter().filter_map(waited).max().unwrap_or(0))
}

/// Whether the descendants together have more than `limit` bytes in memory. Address space that is
/// merely reserved, as the JVM, Go and sanitizers do with terabytes, does not count.
pub(super) fn hold_more_than(limit: u64, strangers: &Strangers) -> bool {
    let family = descendants(strangers);
    let resident = |process: &Process| process.resident_pages * system::page_bytes();
    // A forked child shares pages with its parent. Counting them once is slow, so it comes second.
    let share = |process: &Process| proportional_bytes(process.id).unwrap_or(resident(process));
    family.iter().map(resident).sum::<u64>() > limit
        && family.iter().map(share).sum::<u64>() > limit
}

/// Kills and reaps every process that the program left, in whatever group or session.
pub(super) fn end_all() {
    while system::reap_finished() {
        let left = descendants(&Strangers::default());
        let killed = left
            .iter()
            .filter(|process| system::kill(process.id))
            .count();
        if killed == 0 {
            return;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

fn ids() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn descendants(strangers: &Strangers) -> Vec<Process> {
    let newcomers = ids().filter(|id| !strangers.0.contains(id));
    let mut others: Vec<Process> = newcomers.filter_map(describe).collect();
    let (mut family, mut parents) = (Vec::new(), vec![std::process::id()]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            family.push(child);
        }
    }
    family
}

fn describe(id: u32) -> Option<Process> {
    let line = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The second field is the program's name in brackets, which may hold anything.
    let after_name = line.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
    let parent = fields.nth(1)?.parse().ok()?;
    let resident_pages = fields.nth(19)?.parse().ok()?;
    Some(Process {
        id,
        parent,
        resident_pages,
    })
}

fn proportional_bytes(id: u32) -> Option<u64> {
    let summary = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?;
    let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
