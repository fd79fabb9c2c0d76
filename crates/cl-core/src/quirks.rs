//! Every workaround for a particular driver, with the behaviour that makes it necessary.
//!
//! Three more are done for every driver, and so have no switch here:
//!
//! - Devices are listed once only, since PoCL fails when several threads list them for the first time.
//! - A launch's local memory is checked beforehand, since PoCL aborts the process instead of refusing it.
//! - A device's clock is held against the wall's: see `clock.rs`.
//!
//! What a kernel compiler gets wrong is noted at the line of OpenCL C that avoids it.

use std::path::PathBuf;
use std::{env, fs, process};

use opencl_sys::{CL_MEM_HOST_READ_ONLY, CL_MEM_READ_ONLY, cl_mem_flags};

use crate::{DeviceInfo, DeviceKind, Error, Result};

const POCL: &str = "Portable Computing Language";
pub(crate) const NVIDIA: &str = "NVIDIA CUDA";

/// The bytes of a buffer that a fill command may touch. NVIDIA's driver 580 silently leaves out the end of a fill of
/// over 2^32 bytes, and fails with -9999 when that fill is split into shorter ones.
pub(crate) const FILL_REACH: usize = i32::MAX as usize;

/// How host memory is lent for reading. Intel's driver takes write-protected pages only if it is told that the host
/// will not write to them either.
pub(crate) const LENT_FOR_READING: cl_mem_flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY;

/// The floats in a device's vector. Intel's CPU runtime prefers a width of 1, whatever the processor has.
pub(crate) fn vector_floats(info: &DeviceInfo, native_floats: u32) -> u32 {
    info.preferred_vector_widths.float.max(native_floats).max(1)
}

/// PoCL 3.1 aborts the process when two queues launch one kernel with different sizes at once, even from separate
/// contexts. 7.1 does not; the versions between are untried, so they get the workaround too.
pub(crate) fn needs_single_queue(info: &DeviceInfo) -> bool {
    let mut numbers = info.driver_version.split(|c: char| !c.is_ascii_digit()).map(|part| part.parse().unwrap_or(0u32));
    info.platform == POCL && (numbers.next(), numbers.next()) < (Some(7), Some(1))
}

/// Mesa's llvmpipe gives each work-item one lane of the processor's vectors. So kernels for GPUs suit it, and it splits
/// those for CPUs into scalars, which can take a minute to compile.
pub(crate) fn imitates_a_gpu(info: &DeviceInfo) -> bool {
    info.name.starts_with("llvmpipe")
}

/// PoCL takes a CPU device's buffers from the heap, in pages of 4 KiB. Kernels that are bound by memory run a fifth
/// faster in a virtual machine if the pages are huge.
pub(crate) fn allocates_small_pages(info: &DeviceInfo) -> bool {
    cfg!(target_os = "linux") && info.platform == POCL && info.kind == DeviceKind::Cpu
}

/// Only NVIDIA's own compiler takes inline PTX; other runtimes on the same card do not.
pub(crate) fn accepts_ptx(info: &DeviceInfo) -> bool {
    info.platform == NVIDIA
}

/// NVIDIA reports a limit of 256 for every kernel, even one that it compiled for a larger `reqd_work_group_size`.
pub(crate) fn kernel_group_limit(info: &DeviceInfo, reported: usize, declared: usize) -> usize {
    if info.platform == NVIDIA { reported.max(declared) } else { reported }
}

/// PoCL lists no device if it cannot create its cache folder, and blames the program if it cannot write there. So call
/// this after either, to tell the real cause.
pub(crate) fn require_cache(platform: &str) -> Result<()> {
    if platform != POCL || cfg!(not(unix)) {
        return Ok(());
    }
    let named = |variable| env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let caches = named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")));
    let folder = named("POCL_CACHE_DIR").unwrap_or_else(|| caches.unwrap_or_else(|| "/tmp".into()).join("pocl/kcache"));

    let probe = folder.join(format!("probe-{}", process::id()));
    let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&probe, "probe"));
    // Another thread may have removed it, or it was never made.
    let _ = fs::remove_file(probe);
    written.map_err(|error| Error::UnwritableCache { folder, reason: error.to_string() })
}
