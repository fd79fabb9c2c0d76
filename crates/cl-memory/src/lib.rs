//! The memory that a process may use, which the readers and the solvers both plan for.
//!
//! Internal: it may change in any release.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::System;

static LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let installed = System::new().map_or(0, |mut system| {
        system.refresh_memory();
        system.total_memory()
    });
    let own_groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = cgroup_limit(Path::new("/sys/fs/cgroup"), &own_groups).into_iter().chain([installed]);
    limits.filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
});

/// The least of the machine's memory, the limits of the process's cgroup and of its parents, and the limit on its
/// addresses (`ulimit -v`), in bytes. Unknown counts as unlimited.
pub fn limit() -> u64 {
    LIMIT.min(address_limit().unwrap_or(u64::MAX))
}

/// The bytes that the process can still map under the limit on its addresses, or `u64::MAX` if there is none.
pub fn spare() -> u64 {
    address_limit().map_or(u64::MAX, |limit| limit.saturating_sub(mapped().unwrap_or(0)))
}

/// A batch system such as SLURM limits a job's cgroup, and runs each step in a child of that. `own_groups` has the
/// lines of /proc/self/cgroup.
fn cgroup_limit(root: &Path, own_groups: &str) -> Option<u64> {
    let limit_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        // A container may see only its own group, as the root.
        let read = |group: &Path| fs::read_to_string(folder.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    own_groups.lines().filter_map(limit_in).min()
}

#[cfg(target_os = "linux")]
fn address_limit() -> Option<u64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call only writes to `limit`, which is ours.
    let is_known = unsafe { libc::getrlimit64(libc::RLIMIT_AS, &raw mut limit) } == 0;
    (is_known && limit.rlim_cur != libc::RLIM64_INFINITY).then_some(limit.rlim_cur)
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}

fn mapped() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmSize:"))?.split_whitespace().next()?;
    kibibytes.parse::<u64>().ok()?.checked_mul(1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_group_and_its_parents_counts() {
        let root = tempfile::tempdir().unwrap();
        let limits = [
            ("job/memory.max", "2000\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/task/memory.max", "3000\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/job/memory.limit_in_bytes", "800\n"),
            ("memory/job/step/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        for (file, bytes) in limits {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), bytes).unwrap();
        }
        let own_groups = ["0::/job/step/task", "3:cpu:/job\n2:memory:/job/step", "2:memory:/docker/unseen", "0::/"];
        assert_eq!(
            own_groups.map(|groups| cgroup_limit(root.path(), groups)),
            [Some(2000), Some(800), Some(900), None]
        );
    }
}
