//! The OpenCL source of a pass.

use cl_core::{Limits, Source, bf16, f16};
use cl_kernels::fwht as kernels;

use crate::Factor;
use crate::element::Format;
use crate::factor_table;
use crate::pass::{self, Method, Pass, Registers, Spread, ceil_log2};
use crate::policy::{self, CPU_LANE_BITS, GPU_LANE_BITS};
use crate::problem::Problem;
use crate::range;
use crate::stack::{Stack, Tables, Tensor, WARP};

// The bits of a pass's flags.
pub(crate) const SIGNS_ON_LOAD: u32 = 1;
pub(crate) const SIGNS_ON_STORE: u32 = 2;
pub(crate) const DYADIC: u32 = 4;
pub(crate) const SEQUENCY: u32 = 8;

/// The tensor kernel's vectors have eight lanes, which are 16 bytes of its 16-bit terms.
const TENSOR_LANE_BITS: u32 = 3;
/// The plain kernel uses no vectors, but its headers define some, and the smallest has two lanes.
const PLAIN_LANE_BITS: u32 = 1;

/// A work-group sums at most 2^this inputs.
const GROWTH_BITS: u32 = 16;
/// The same for the `block` kernel.
const CPU_GROWTH_BITS: u32 = 17;

/// Everything that decides a pass's program.
pub(crate) struct KernelSource<'a> {
    pub pass: &'a Pass,
    pub problem: &'a Problem,
    pub limits: &'a Limits,
    /// What the pass reads, and what it writes.
    pub formats: [Format; 2],
    /// The kernel's `work` parameter.
    pub work: [u32; 4],
    /// Whether it reads the input.
    pub first: bool,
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
                (if fixed { self.with_fixed_shape(source) } else { source }, "tile", 1 << registers.group_bits)
            }
            Method::Fused { registers, fixed } => {
                let rows = 1 << (self.pass.tile.bits - self.problem.power_bits);
                let source = self.with_small_factor(self.on_registers(kernels::FUSED, &registers), rows);
                (if fixed { self.with_fixed_shape(source) } else { source }, "fused", 1 << registers.group_bits)
            }
            Method::Short { group_bits } => (self.short(group_bits), "short_rows", 1 << group_bits),
            Method::Spread(spread) => (self.spread(&spread), "spread", 1 << spread.group_bits),
            Method::Tensor(tensor) => (self.tensor(&tensor), "tensor", tensor.stack.group),
            Method::Tables(tables) => (self.tables(&tables), "tables", tables.stack.group),
            Method::Block(block) => {
                let source = self
                    .on_vectors(kernels::BLOCK, block.lane_bits)
                    .with_header(kernels::BLOCK_CACHE)
                    .with_header(kernels::BLOCK_SWEEPS)
                    .with_header(kernels::BLOCK_SCHEDULE)
                    .with_header(kernels::BLOCK_TRANSFER)
                    .with_header(kernels::BLOCK_REORDERED)
                    .with_define("STREAM_FROM", policy::CPU_STREAM_FROM)
                    .with_define("CROWDED_BYTES", policy::CPU_CROWDED_BYTES)
                    .with_define("PADDING_BITS", pass::BLOCK_PADDING_BITS)
                    .with_define("STEP_BITS", pass::BLOCK_STEP_BITS)
                    .with_define("RADIX_BITS", block.radix_bits)
                    .with_define("PART_BITS", block.part_bits);
                (source, "block", 1)
            }
            Method::BlockTables => {
                let source = self
                    .on_vectors(kernels::BLOCK_TABLES, CPU_LANE_BITS)
                    .with_define("TILE_BITS", self.pass.tile.bits)
                    .with_define("TERMS", pass::BLOCK_TABLE_ROWS)
                    .with_define("TABLES", pass::BLOCK_TABLE_ROWS);
                (source, "block_tables", 1)
            }
            Method::Multiply { group } => {
                let source =
                    self.on_vectors(kernels::FACTOR, GPU_LANE_BITS).with_define("OUTPUTS", pass::MULTIPLY_OUTPUTS);
                (source, "multiply", group)
            }
            Method::Plain { group } => {
                let source = self.common(kernels::PLAIN, PLAIN_LANE_BITS).with_define("TILE_BITS", self.pass.tile.bits);
                (source, "plain", group)
            }
        }
    }

    fn short(&self, group_bits: u32) -> Source {
        let length = self.problem.length();
        let source = self
            .common(kernels::SHORT, GPU_LANE_BITS)
            .with_header(kernels::TRANSFER)
            .with_define("REGISTER_BITS", ceil_log2(length))
            .with_define("GROUP_BITS", group_bits)
            .with_define("PITCH", pass::short_pitch(length));
        self.with_fixed_shape(self.with_small_factor(source, 1 << group_bits))
    }

    fn spread(&self, spread: &Spread) -> Source {
        // The instruction swaps 32 bits.
        let shuffles = self.limits.takes_ptx() && self.problem.format != Format::F64;
        self.with_fixed_shape(self.common(kernels::SPREAD, spread.lane_bits))
            .with_header(kernels::TRANSFER)
            .with_define("REGISTER_BITS", ceil_log2(spread.order) + spread.lane_bits)
            .with_define("ORDER", spread.order)
            .with_define("POWER_BITS", spread.power_bits)
            .with_define("KEPT", spread.kept)
            .with_flag("SYLVESTER", spread.sylvester)
            .with_define("GROUP", 1 << spread.group_bits)
            .with_define("SHUFFLED_BITS", if shuffles { WARP.ilog2() } else { 0 })
    }

    fn tensor(&self, tensor: &Tensor) -> Source {
        let (term_format, one) = match self.formats[0] {
            Format::F16 => ("f16", f16::ONE.to_bits()),
            _ => ("bf16", bf16::ONE.to_bits()),
        };
        self.on_stack(kernels::TENSOR, TENSOR_LANE_BITS, &tensor.stack)
            .with_define("PARTS", tensor.parts)
            .with_define("DOWN", tensor.down)
            .with_define("ACROSS", tensor.across)
            .with_define("SLAB_STEPS", tensor.slab_steps)
            .with_flag("LOAD_AHEAD", tensor.load_ahead)
            .with_flag("UNROLLED", tensor.unrolled)
            .with_define("TERMS", tensor.terms)
            .with_define("TERM_FORMAT", term_format)
            .with_define("ONE", format!("{one:#x}u"))
            .with_define("SHARED_CELLS", tensor.shared_cells())
            .with_define("PREFETCH_DISTANCE", tensor.prefetch_distance)
            .with_define("PREFETCH_LINE", policy::PREFETCH_LINE_BYTES)
            .with_flag("TENSOR_CORES", policy::has_tensor_cores(self.limits))
    }

    fn tables(&self, tables: &Tables) -> Source {
        self.on_stack(kernels::TABLES, GPU_LANE_BITS, &tables.stack)
            .with_define("TERMS", tables.terms)
            .with_define("TABLES", tables.at_once)
            .with_define("DOWN", tables.down)
            .with_define("ACROSS", tables.across)
            .with_flag("FOLD", tables.fold)
            .with_define("NEGATED", factor_table::NEGATED)
            .with_define("SHARED_CELLS", tables.shared_cells())
    }

    fn on_stack(&self, text: &str, lane_bits: u32, stack: &Stack) -> Source {
        self.with_fixed_shape(self.common(text, lane_bits))
            .with_header(kernels::STACK)
            .with_define("ORDER", stack.order)
            .with_define("WIDTH_BITS", stack.width_bits)
            .with_define("STAGE_BITS", stack.stage_bits)
            .with_define("TOP_START", stack.top_start)
            .with_define("GROUP", stack.group)
            .with_define("BAND_ROWS", stack.band_rows)
    }

    fn with_small_factor(&self, source: Source, rows_in_a_tile: usize) -> Source {
        let factor = &self.problem.factor;
        source
            .with_header(kernels::SMALL_FACTOR)
            .with_define("ORDER", factor.order())
            .with_define("FACTOR_ROWS", list(factor.packed_rows().map(|row| format!("{row:#x}ul"))))
            .with_define("POWER_BITS", self.problem.power_bits)
            .with_define("ROWS", rows_in_a_tile)
    }

    fn on_vectors(&self, text: &str, lane_bits: u32) -> Source {
        self.common(text, lane_bits).with_header(kernels::VECTORS)
    }

    fn on_registers(&self, text: &str, registers: &Registers) -> Source {
        self.common(text, registers.lane_bits)
            .with_header(kernels::TRANSFER)
            .with_header(kernels::REGISTERS)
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

    /// Compiles the tile and the work in, so that indexing takes no arithmetic at run time.
    fn with_fixed_shape(&self, source: Source) -> Source {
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
        let source = Source::new(text)
            .with_header(cl_kernels::PRELUDE)
            .with_header(kernels::ELEMENT)
            .with_header(kernels::PASS)
            .with_define("T", arithmetic)
            .with_define("SELECTOR", selector)
            .with_define("IN", from)
            .with_define("OUT", to)
            .with_flag("HALVES", formats.iter().any(|&format| format != format.widened()))
            .with_flag("PTX", self.limits.takes_ptx())
            .with_flag("PAIRS", self.limits.takes_ptx_of(policy::AMPERE))
            .with_define("LANES", 1 << lane_bits)
            .with_define("LANE_BITS", lane_bits)
            .with_define("SIGNS_ON_LOAD", SIGNS_ON_LOAD)
            .with_define("SIGNS_ON_STORE", SIGNS_ON_STORE)
            .with_define("DYADIC", DYADIC)
            .with_define("SEQUENCY", SEQUENCY);
        self.with_range(source)
    }

    fn with_range(&self, source: Source) -> Source {
        let method = self.pass.method;
        let order = match method {
            Method::Tile { .. } | Method::Block(_) | Method::Plain { .. } => 1,
            // One program serves every order.
            Method::Multiply { .. } | Method::BlockTables => Factor::MAX_ORDER,
            Method::Tensor(tensor) => tensor.stack.order,
            _ => self.problem.factor.order(),
        };
        let guarded = range::needs_guard(self.problem) && (self.first || order > 1);
        let growth_bits = match method {
            Method::Block(_) => CPU_GROWTH_BITS,
            _ => GROWTH_BITS - u32::from(self.pass.folds()),
        };
        // A `bf16` has 16 bits fewer than an `f32`, so shrinking loses none where subnormal numbers are kept.
        let keeps_subnormals = self.limits.takes_ptx() || matches!(method, Method::Tensor(_));
        source
            .with_header(kernels::RANGE)
            .with_flag("GUARDED", guarded)
            .with_flag("ALWAYS_SHRINK", guarded && self.formats[0] == Format::Bf16 && keeps_subnormals)
            .with_define("GROWTH_BITS", growth_bits)
            .with_define("HEADROOM_BITS", ceil_log2(order).div_ceil(2))
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
