//! The GPUs that are imitated, and the compilers that stand in for their drivers'.

use super::compilers::Compiler::{self, Amd, Apple, FrontEnd, Intel, Ptx};

pub(super) struct Gpu {
    pub(super) name: &'static str,
    pub(super) compilers: &'static [Compiler],
    /// Whether `--sample` includes it.
    pub(super) in_sample: bool,
    pub(super) f64: bool,
    compute_units: u32,
    group: u32,
    local_kib: u32,
    global_mib: u32,
    largest_buffer_mib: u32,
    shares_host_memory: bool,
    vector_floats: u32,
    nvidia_capability: u32,
}

impl Gpu {
    /// Its limits, as `driver.c` reads them.
    pub(super) fn limits(&self) -> String {
        let numbers = [
            self.compute_units,
            self.group,
            self.local_kib,
            self.global_mib,
            self.largest_buffer_mib,
            self.shares_host_memory.into(),
            self.vector_floats,
            self.f64.into(),
            self.nvidia_capability,
        ];
        numbers.map(|number| number.to_string()).join(" ")
    }
}

const RADEON: Gpu = Gpu {
    name: "AMD Radeon RX 6800 XT",
    compilers: &[Amd { clang: "clang-15", chip: "gfx1030" }, Amd { clang: "clang-19", chip: "gfx1030" }],
    in_sample: true,
    f64: true,
    compute_units: 36,
    group: 256,
    local_kib: 64,
    global_mib: 16_368,
    largest_buffer_mib: 13_912,
    shares_host_memory: false,
    vector_floats: 1,
    nvidia_capability: 0,
};

const INSTINCT: Gpu = Gpu {
    name: "AMD Instinct MI210",
    compilers: &[Amd { clang: "clang-15", chip: "gfx90a" }, Amd { clang: "clang-19", chip: "gfx90a" }],
    in_sample: false,
    compute_units: 104,
    global_mib: 65_520,
    largest_buffer_mib: 55_692,
    ..RADEON
};

const ARC: Gpu = Gpu {
    name: "Intel Arc A770",
    compilers: &[Intel { chip: "dg2" }],
    f64: false,
    compute_units: 512,
    group: 1024,
    global_mib: 15_473,
    largest_buffer_mib: 4095,
    ..RADEON
};

const IRIS: Gpu = Gpu {
    name: "Intel Iris Xe",
    compilers: &[Intel { chip: "tgllp" }],
    in_sample: false,
    compute_units: 96,
    group: 512,
    global_mib: 12_560,
    shares_host_memory: true,
    ..ARC
};

const M1: Gpu = Gpu {
    name: "Apple M1",
    compilers: &[Apple],
    f64: false,
    compute_units: 8,
    local_kib: 32,
    global_mib: 10_922,
    largest_buffer_mib: 2048,
    shares_host_memory: true,
    ..RADEON
};

const MALI: Gpu = Gpu {
    name: "Arm Mali-G52",
    compilers: &[FrontEnd],
    compute_units: 2,
    group: 384,
    global_mib: 3800,
    largest_buffer_mib: 950,
    vector_floats: 4,
    ..M1
};

/// Only its plans reach the inline PTX.
const H100: Gpu = Gpu {
    name: "NVIDIA H100",
    compilers: &[Ptx],
    compute_units: 132,
    group: 1024,
    local_kib: 48,
    global_mib: 81_000,
    largest_buffer_mib: 20_250,
    nvidia_capability: 9,
    ..RADEON
};

pub(super) const ALL: &[Gpu] = &[RADEON, INSTINCT, ARC, IRIS, M1, MALI, H100];
