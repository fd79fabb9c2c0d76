//! Every workaround for a particular driver.

use crate::DeviceInfo;

const POCL: &str = "Portable Computing Language";
const NVIDIA: &str = "NVIDIA CUDA";

/// The bytes of a buffer that a fill command may touch. NVIDIA's driver 580 silently leaves out the end of a fill of
/// over 2^32 bytes, and fails with -9999 when that fill is split into shorter ones.
pub(crate) const FILL_REACH: usize = i32::MAX as usize;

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

/// Only NVIDIA's own compiler takes inline PTX; other runtimes on the same card do not.
pub(crate) fn accepts_ptx(info: &DeviceInfo) -> bool {
    info.platform == NVIDIA
}

/// NVIDIA reports a limit of 256 for every kernel, even one that it compiled for a larger `reqd_work_group_size`.
pub(crate) fn kernel_group_limit(info: &DeviceInfo, reported: usize, declared: usize) -> usize {
    if info.platform == NVIDIA { reported.max(declared) } else { reported }
}
