//! What Linux knows about another process.

use std::fs;

/// Of a process and its children, which for Postgres do all the work.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu_ms: u64,
    /// Resident. What the children share is counted once.
    pub memory_kib: u64,
}

pub fn usage(pid: i32) -> Usage {
    let family = family(pid);
    // User and system time, and the same for children that have ended.
    let ticks: u64 = family.iter().flat_map(|&pid| numbers(&stat(pid).unwrap_or_default(), 11..15)).sum();
    let pages = family.iter().map(|&member| match numbers(&read(member, "statm").unwrap_or_default(), 1..3)[..] {
        [resident, _] if member == pid => resident,
        [resident, shared] => resident.saturating_sub(shared),
        _ => 0,
    });
    Usage {
        cpu_ms: ticks * 1_000 / rustix::param::clock_ticks_per_second(),
        memory_kib: pages.sum::<u64>() * rustix::param::page_size() as u64 / 1_024,
    }
}

/// The process, then its children.
pub fn family(pid: i32) -> Vec<i32> {
    let children = read(pid, &format!("task/{pid}/children")).unwrap_or_default();
    std::iter::once(pid).chain(children.split_whitespace().filter_map(|child| child.parse().ok())).collect()
}

pub fn descriptors(pid: i32) -> usize {
    fs::read_dir(format!("/proc/{pid}/fd")).map_or(0, Iterator::count)
}

/// In a container, a dead process may stay as a zombie for good.
pub fn is_running(pid: i32) -> bool {
    stat(pid).is_some_and(|fields| !fields.starts_with('Z'))
}

/// The fields after the name, which may itself hold spaces.
fn stat(pid: i32) -> Option<String> {
    Some(read(pid, "stat")?.rsplit_once(") ")?.1.to_owned())
}

fn read(pid: i32, file: &str) -> Option<String> {
    fs::read_to_string(format!("/proc/{pid}/{file}")).ok()
}

fn numbers(fields: &str, range: std::ops::Range<usize>) -> Vec<u64> {
    fields.split_whitespace().skip(range.start).take(range.len()).filter_map(|field| field.parse().ok()).collect()
}
