//! Refusing what cannot fit, before the system kills the process for trying.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use indicatif::HumanBytes;
use sysinfo::System;

/// The machine's memory, or its container's limit. Unknown counts as unlimited.
static LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let bytes = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if bytes == 0 { u64::MAX } else { bytes }
});

/// Gives the product of `factors` as a size in bytes, or an error that says that `what` does not fit in memory.
pub fn ensure_fits(what: &str, factors: impl IntoIterator<Item = u64>) -> Result<usize> {
    let bytes = factors.into_iter().fold(1, u64::saturating_mul);
    let limit = LIMIT.min(isize::MAX as u64);
    let over = if bytes == u64::MAX { "over " } else { "" };
    ensure!(bytes <= limit, "{what} needs {over}{} of memory, and there is {}", HumanBytes(bytes), HumanBytes(limit));
    Ok(bytes as usize)
}
