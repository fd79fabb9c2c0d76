//! Which kernel adds, and with what numbers.

use std::fmt;

use cl_core::{DeviceKind, Error, Limits, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Vectors,
    Blocks,
    Plain,
}

impl Variant {
    pub(crate) const ALL: [Self; 3] = [Self::Vectors, Self::Blocks, Self::Plain];

    /// The variants to try, the fastest first.
    pub(crate) fn ranked(limits: &Limits) -> [Self; 2] {
        let fastest = if limits.kind == DeviceKind::Cpu { Self::Blocks } else { Self::Vectors };
        [fastest, Self::Plain]
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let variant = Self::ALL.into_iter().find(|variant| variant.name() == name);
        let known = || Self::ALL.map(Self::name).join(", ");
        variant.ok_or_else(|| Error::invalid(format!("no variant {name:?}; there are {}", known())))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vectors => "vectors",
            Self::Blocks => "blocks",
            Self::Plain => "plain",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Work-items in a group: a size that common GPUs allow.
const GPU_GROUP: usize = 256;
/// The same on NVIDIA, where fewer and larger groups are slightly faster: 11 million `f32` take 0.8% less time on an
/// H100.
const NVIDIA_GROUP: usize = 1024;
/// What a work-item adds on a GPU: the widest load that is one instruction.
const GPU_VECTOR_BYTES: usize = 16;
/// Elements in a vector on a CPU: the widest vector of OpenCL C.
const CPU_LANES: usize = 16;
/// The output that a work-item makes on a CPU: enough to dwarf the cost of starting it.
const CPU_BLOCK_BYTES: usize = 256 << 10;
/// From this size on, a CPU's stores bypass the cache. Such an output would not stay in a core's share of it anyway.
pub(crate) const CPU_STREAM_FROM_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) variant: Variant,
    pub(crate) lanes: usize,
    pub(crate) group: usize,
    pub(crate) elements_per_group: usize,
}

pub(crate) fn recipe(variant: Variant, limits: &Limits, element_bytes: usize) -> Recipe {
    match variant {
        Variant::Vectors => {
            let group = limits.group_size(if limits.is_tuned_as_nvidia() { NVIDIA_GROUP } else { GPU_GROUP });
            let lanes = GPU_VECTOR_BYTES / element_bytes;
            Recipe { variant, lanes, group, elements_per_group: lanes * group }
        }
        Variant::Blocks => {
            Recipe { variant, lanes: CPU_LANES, group: 1, elements_per_group: CPU_BLOCK_BYTES / element_bytes }
        }
        Variant::Plain => {
            let group = limits.group_size(GPU_GROUP);
            Recipe { variant, lanes: 1, group, elements_per_group: group }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_device_gets_its_own_kernel() {
        assert_eq!(Variant::ranked(&Limits::typical_gpu()), [Variant::Vectors, Variant::Plain]);
        assert_eq!(Variant::ranked(&Limits::typical_cpu()), [Variant::Blocks, Variant::Plain]);
    }

    #[test]
    fn groups_shrink_to_the_limit() {
        let mut limits = Limits::typical_gpu();
        limits.max_work_group_size = 48;
        assert_eq!(recipe(Variant::Vectors, &limits, 4).group, 32);
    }
}
