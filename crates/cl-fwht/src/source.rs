//! The OpenCL source of a pass.

use cl_core::{Limits, Source};
use cl_kernels::fwht as kernels;

use crate::element::Format;
use crate::pass::{Method, Pass, Registers};
use crate::problem::Problem;

/// A pass's source, its kernel's name and its work-group size. It reads `formats[0]` and writes `formats[1]`.
pub(crate) fn of(
    pass: &Pass,
    problem: &Problem,
    formats: [Format; 2],
    limits: &Limits,
) -> (Source, &'static str, usize) {
    let start = |text, lane_bits| common(text, lane_bits, formats).with_flag("PTX", limits.ptx);
    match pass.method {
        Method::Tile { registers, gather, scatter, fixed } => {
            let mut source = with_registers(start(kernels::TILE, registers.lane_bits), &registers)
                .with_define("TILE_BITS", pass.tile.bits)
                .with_flag("GATHER", gather)
                .with_flag("SCATTER", scatter);
            if fixed {
                source = source.with_flag("FIXED_ROWS", problem.is_along_rows());
                source = with_fixed_tile(source, pass);
            }
            (source, "tile", 1 << registers.group_bits)
        }
        Method::Block { radix_bits, part_bits } => {
            let source = start(kernels::BLOCK, 4).with_header(kernels::VECTORS);
            (source.with_define("RADIX_BITS", radix_bits).with_define("PART_BITS", part_bits), "block", 1)
        }
    }
}

fn common(text: &str, lane_bits: u32, formats: [Format; 2]) -> Source {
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
        .with_header(kernels::ELEMENT)
        .with_header(kernels::PASS)
        .with_define("T", arithmetic)
        .with_define("SELECTOR", selector)
        .with_define("IN", from)
        .with_define("OUT", to)
        .with_flag("HALVES", formats.iter().any(|&format| format != format.widened()))
        .with_define("LANES", 1 << lane_bits)
        .with_define("LANE_BITS", lane_bits)
}

fn with_registers(source: Source, registers: &Registers) -> Source {
    source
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
        .with_define("PREFETCH_LINE", 64)
}

fn with_fixed_tile(source: Source, pass: &Pass) -> Source {
    let fields = pass.tile.fields().map(|field| field.to_string()).join(", ");
    source.with_define("FIXED_FIELDS", fields).with_define("FIXED_STAGES", pass.tile.stages)
}
