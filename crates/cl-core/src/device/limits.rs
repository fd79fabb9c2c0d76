use super::{DeviceInfo, DeviceKind};
use crate::{Error, Number, Result, quirks};

/// A `float16`, which every device can imitate.
const WIDEST_VECTOR_BYTES: usize = 64;

/// The facts about a device that choose a kernel. They are plain data, so a choice can be tested without hardware.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Which family of kernels suits the device. A CPU whose runtime imitates a GPU counts as `Other`.
    pub kind: DeviceKind,
    /// Cores or multiprocessors; at least 1.
    pub compute_units: usize,
    /// The most work-items in a one-dimensional work-group; at least 1, and not always a power of two.
    pub max_work_group_size: usize,
    /// Bytes of local memory in one work-group.
    pub local_memory: usize,
    /// Bytes in the largest buffer.
    pub max_allocation: u64,
    /// Bytes of device memory.
    pub global_memory: u64,
    /// Whether kernels can work on host memory where it lies.
    pub shares_host_memory: bool,
    /// Bytes in its widest native `float` vector: on a CPU, its SIMD width.
    pub vector_bytes: usize,
    /// Whether it has `double` arithmetic.
    pub f64: bool,
    /// Where its compiler takes NVIDIA's inline PTX, its major compute capability, such as 9 for an H100.
    pub ptx: Option<u32>,
}

impl Limits {
    pub(super) fn of(info: &DeviceInfo, native_floats: u32, compute_capability: u32) -> Self {
        let floats = quirks::vector_floats(info, native_floats) as usize;
        let first_dimension = info.max_work_item_sizes.first().copied().unwrap_or(1);
        Self {
            kind: if quirks::imitates_a_gpu(info) { DeviceKind::Other } else { info.kind },
            compute_units: info.compute_units.max(1) as usize,
            max_work_group_size: info.max_work_group_size.min(first_dimension).max(1),
            local_memory: usize::try_from(info.local_memory).unwrap_or(usize::MAX),
            max_allocation: info.max_allocation,
            global_memory: info.global_memory,
            shares_host_memory: info.shares_host_memory,
            vector_bytes: floats * size_of::<f32>(),
            f64: info.f64,
            ptx: quirks::accepts_ptx(info).then_some(compute_capability),
        }
    }

    /// A large discrete GPU of no particular vendor, for tests.
    pub fn typical_gpu() -> Self {
        Self {
            kind: DeviceKind::Gpu,
            compute_units: 128,
            max_work_group_size: 1024,
            local_memory: 48 << 10,
            max_allocation: 20 << 30,
            global_memory: 80 << 30,
            shares_host_memory: false,
            vector_bytes: 4,
            f64: true,
            ptx: None,
        }
    }

    /// A desktop CPU with AVX2, for tests.
    pub fn typical_cpu() -> Self {
        Self {
            kind: DeviceKind::Cpu,
            compute_units: 8,
            max_work_group_size: 4096,
            local_memory: 512 << 10,
            max_allocation: 8 << 30,
            global_memory: 32 << 30,
            shares_host_memory: true,
            vector_bytes: 32,
            ..Self::typical_gpu()
        }
    }

    /// The largest power of two, up to `wanted`, that a work-group may have.
    pub fn group_size(&self, wanted: usize) -> usize {
        1 << wanted.min(self.max_work_group_size).max(1).ilog2()
    }

    /// Fails with [`Error::Unsupported`] if the device cannot compute with `T`.
    pub fn require<T: Number>(&self) -> Result<()> {
        if T::NAME == f64::NAME && !self.f64 {
            return Err(Error::unsupported("the device has no f64 arithmetic (cl_khr_fp64); use f32"));
        }
        Ok(())
    }

    /// Whether to take the tuning numbers that were measured on NVIDIA's GPUs. Not API: `ptx` is.
    #[doc(hidden)]
    pub fn is_tuned_as_nvidia(&self) -> bool {
        self.ptx.is_some()
    }

    /// Whether a kernel may use inline PTX, or options of NVIDIA's compiler. Not API: `ptx` is.
    #[doc(hidden)]
    pub fn takes_ptx(&self) -> bool {
        self.ptx.is_some()
    }

    /// Whether it may use the instructions that came with that major compute capability. Not API: `ptx` is.
    #[doc(hidden)]
    pub fn takes_ptx_of(&self, capability: u32) -> bool {
        self.ptx >= Some(capability)
    }

    /// These limits as a GPU of no known vendor would have them, for a kernel's portable twin. Not API: `ptx` is.
    #[doc(hidden)]
    pub fn portable(&self) -> Self {
        Self { ptx: None, ..self.clone() }
    }

    /// These limits, except where they promise more than `device` has.
    pub(crate) fn within(self, device: &Self) -> Self {
        Self {
            compute_units: self.compute_units.clamp(1, device.compute_units),
            max_work_group_size: self.max_work_group_size.clamp(1, device.max_work_group_size),
            local_memory: self.local_memory.min(device.local_memory),
            max_allocation: self.max_allocation.min(device.max_allocation),
            global_memory: self.global_memory.min(device.global_memory),
            shares_host_memory: self.shares_host_memory && device.shares_host_memory,
            vector_bytes: self.vector_bytes.clamp(size_of::<f32>(), WIDEST_VECTOR_BYTES.max(device.vector_bytes)),
            f64: self.f64 && device.f64,
            ptx: self.ptx.min(device.ptx),
            ..self
        }
    }
}
