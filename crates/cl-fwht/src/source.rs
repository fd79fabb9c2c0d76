//! The OpenCL source of a pass.

use cl_core::{Limits, Source};
use cl_kernels::fwht as kernels;

use crate::element::Format;
use crate::pass::{Method, Pass, Registers};
use crate::policy;
use crate::problem::{Problem, minus_bits};

/// Everything that decides a pass's program.
pub(crate) struct KernelSource<'a> {
    pub pass: &'a Pass,
    pub problem: &'a Problem,
    pub limits: &'a Limits,
    /// What the pass reads, and what it writes.
    pub formats: [Format; 2],
    /// The kernel's `work` parameter.
    pub work: [u32; 4],
}

impl KernelSource<'_> {
    /// The source, its kernel's name and its work-group size.
    pub(crate) fn assemble(&self) -> (Source, &'static str, usize) {
        match self.pass.method {
            Method::Tile { registers, gather, scatter, fold, fixed } => {
                let source = self
                    .on_registers(kernels::TILE, &registers)
                    .with_define("TILE_BITS", self.pass.tile.bits)
                    .with_flag("GATHER", gather)
                    .with_flag("SCATTER", scatter)
                    .with_flag("FOLD", fold);
                (if fixed { self.fix(source) } else { source }, "tile", 1 << registers.group_bits)
            }
            Method::Fused { registers, fixed } => {
                let factor = &self.problem.factor;
                let rows = factor.entries().chunks(factor.order()).map(minus_bits);
                let source = self
                    .on_registers(kernels::FUSED, &registers)
                    .with_define("ORDER", factor.order())
                    .with_define("FACTOR_ROWS", list(rows.map(|row| format!("{row:#x}ul"))))
                    .with_define("POWER_BITS", self.problem.power_bits);
                (if fixed { self.fix(source) } else { source }, "fused", 1 << registers.group_bits)
            }
            Method::Block { radix_bits, part_bits } => {
                let source = self
                    .on_vectors(kernels::BLOCK, 4)
                    .with_define("STREAM_FROM", policy::CPU_STREAM_FROM)
                    .with_define("RADIX_BITS", radix_bits)
                    .with_define("PART_BITS", part_bits);
                (source, "block", 1)
            }
            Method::Factor { group, lane_bits } => {
                (self.on_vectors(kernels::FACTOR, lane_bits).with_define("GROUP", group), "multiply", group)
            }
        }
    }

    fn on_vectors(&self, text: &str, lane_bits: u32) -> Source {
        self.common(text, lane_bits).with_header(kernels::VECTORS)
    }

    fn on_registers(&self, text: &str, registers: &Registers) -> Source {
        self.common(text, registers.lane_bits)
            .with_header(kernels::REGISTERS)
            .with_header(kernels::TRANSFER)
            .with_define("GROUP", 1 << registers.group_bits)
            .with_define("HOLDERS", registers.holders())
            .with_define("REGISTER_BITS", registers.register_bits())
            .with_define("CHUNK_BITS", registers.chunk_bits)
            .with_define("MIDDLE_ROUNDS", registers.middle_rounds())
            .with_define("LAST_START", registers.last_start())
            .with_define("SHARED_LEN", registers.shared_len())
            .with_define("PREFETCH_DISTANCE", registers.prefetch_distance)
            .with_define("PREFETCH_LINE", policy::PREFETCH_LINE_BYTES)
    }

    fn fix(&self, source: Source) -> Source {
        let source = source.with_define("FIXED_FIELDS", list(self.pass.tile.fields()));
        let source = source.with_define("FIXED_WORK", list(self.work));
        if self.problem.is_along_rows() { source.with_flag("FIXED_ROWS", true) } else { source }
    }

    fn common(&self, text: &str, lane_bits: u32) -> Source {
        let formats = self.formats;
        let (arithmetic, selector) = match formats[0] {
            Format::F64 => ("double", "long"),
            // Unsigned, since signed overflow is undefined.
            Format::I32 => ("uint", "int"),
            Format::F16 | Format::Bf16 | Format::F32 => ("float", "int"),
        };
        let [from, to] = formats.map(|format| match format {
            Format::F16 => "f16",
            Format::Bf16 => "bf16",
            Format::F32 | Format::F64 | Format::I32 => "plain",
        });
        Source::new(text)
            .with_header(cl_kernels::PRELUDE)
            .with_header(kernels::ELEMENT)
            .with_header(kernels::PASS)
            .with_define("T", arithmetic)
            .with_define("SELECTOR", selector)
            .with_define("IN", from)
            .with_define("OUT", to)
            .with_flag("HALVES", formats.iter().any(|&format| format != format.widened()))
            .with_flag("PTX", self.limits.ptx.is_some())
            .with_flag("PAIRS", self.limits.ptx >= Some(8))
            .with_define("LANES", 1 << lane_bits)
            .with_define("LANE_BITS", lane_bits)
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
