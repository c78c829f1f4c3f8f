//! The processes under the launcher, as Linux's `/proc` lists them. Where there is no `/proc` the
//! list is empty, and only the process group and the peak that the system reports remain.

use std::fs;

use super::system;

struct Process {
    id: u32,
    parent: u32,
    resident_pages: u64,
}

/// Whether the descendants together have more than `limit` bytes in memory. Address space that is
/// merely reserved, as the JVM, Go and sanitizers do with terabytes, does not count.
pub(super) fn hold_more_than(limit: u64) -> bool {
    let family = descendants();
    let resident = |process: &Process| process.resident_pages * system::page_bytes();
    // A forked child shares pages with its parent. Counting them once is slow, so it comes second.
    let share = |process: &Process| proportional_bytes(process.id).unwrap_or(resident(process));
    family.iter().map(resident).sum::<u64>() > limit
        && family.iter().map(share).sum::<u64>() > limit
}

/// Kills and reaps every process that the program left, in whatever group or session.
pub(super) fn end_all() {
    while system::reap_finished() {
        let left = descendants();
        let killed = left
            .iter()
            .filter(|process| system::kill(process.id))
            .count();
        if killed == 0 {
            return;
        }
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}

fn descendants() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut others: Vec<Process> = ids.filter_map(describe).collect();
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
