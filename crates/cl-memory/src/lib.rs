//! The memory that a process may use, which the readers and the solvers both plan for.
//!
//! Internal: it may change in any release.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

static LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    // A batch system such as SLURM limits a job's own cgroup, below the root that a container's limit is on.
    let own_limits = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let limits = own_limits.into_iter().chain(system.cgroup_limits());
    let bytes = limits.map(|limits| limits.total_memory).fold(system.total_memory(), u64::min);
    if bytes == 0 { u64::MAX } else { bytes }
});

/// The machine's memory in bytes, or the limit of the process's container or cgroup. Unknown counts as unlimited.
pub fn limit() -> u64 {
    *LIMIT
}
