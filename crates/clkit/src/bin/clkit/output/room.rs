//! Whether the disks can hold what is about to be written.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use indicatif::HumanBytes;

/// A file that will have `rows` rows, of `row_bytes` or more each.
pub(super) struct Planned<'a> {
    /// As the user gave it.
    pub(super) name: &'a Path,
    /// The folder that it is written in first.
    pub(super) folder: &'a Path,
    pub(super) target: &'a Path,
    pub(super) rows: u64,
    pub(super) row_bytes: u64,
}

/// Refuses files that do not all fit. Those on one disk count together, since all are complete before any replaces
/// its old file.
pub(super) fn ensure(files: &[Planned<'_>]) -> Result<()> {
    let mut on_disk: HashMap<u64, Vec<&Planned<'_>>> = HashMap::new();
    for file in files.iter().filter(|file| file.row_bytes > 0) {
        let Some(disk) = disk_of(file.folder) else { continue };
        let sharing = on_disk.entry(disk).or_default();
        sharing.push(file);
        ensure_fit(sharing, free_bytes(file.folder))?;

        // A file that is mounted from another disk is overwritten there, so its own bytes are free too.
        if let Some(mounted) = disk_of(file.target).filter(|&other| other != disk) {
            let sharing = on_disk.entry(mounted).or_default();
            sharing.push(file);
            let old_bytes: u64 = sharing.iter().flat_map(|file| fs::metadata(file.target)).map(|old| old.len()).sum();
            ensure_fit(sharing, free_bytes(file.target).map(|free| free + old_bytes))?;
        }
    }
    Ok(())
}

fn ensure_fit(files: &[&Planned<'_>], free: Option<u64>) -> Result<()> {
    let needed = files.iter().map(|file| file.rows.saturating_mul(file.row_bytes)).fold(0, u64::saturating_add);
    let Some(free) = free.filter(|&free| needed > free) else { return Ok(()) };

    let names: Vec<_> = files.iter().map(|file| file.name.display().to_string()).collect();
    let (need, their) = if files.len() == 1 { ("needs", "its") } else { ("need", "their") };
    let fitting = free / files.iter().map(|file| file.row_bytes).sum::<u64>();
    bail!(
        "{} {need} at least {}, and {their} disk has {} free; at most {fitting} of {their} {} rows fit",
        names.join(" and "),
        HumanBytes(needed),
        HumanBytes(free),
        files[0].rows
    )
}

/// `None` if the file system does not say.
fn free_bytes(path: &Path) -> Option<u64> {
    fs4::statvfs(path).ok().filter(|disk| disk.total_space() > 0).map(|disk| disk.available_space())
}

#[cfg(unix)]
fn disk_of(path: &Path) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;
    Some(fs::metadata(path).ok()?.dev())
}

/// The drive or share that a canonical path starts with.
#[cfg(not(unix))]
fn disk_of(path: &Path) -> Option<u64> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(path.components().next()?))
}
