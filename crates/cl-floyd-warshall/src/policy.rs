//! Which kernels solve, and with what numbers.
//!
//! An update is one add-and-min on one cell. A figure for a GPU compares rates of the kernel `update` on 8192 nodes.

use std::fmt;

use cl_core::{DeviceKind, Limits};

use crate::costs::Costs;
use crate::weight::Format;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Tiles,
    SmallTiles,
    Vectors,
    Plain,
}

impl Variant {
    /// In order of preference.
    pub(crate) const ALL: [Self; 4] = [Self::Tiles, Self::SmallTiles, Self::Vectors, Self::Plain];

    /// Those to try, best first.
    pub(crate) fn ranked(limits: &Limits, nodes: usize) -> Vec<Self> {
        let is_cpu = limits.kind == DeviceKind::Cpu;
        let suits = |variant: &Self| match variant {
            Self::Plain => true,
            _ if !is_cpu && nodes <= PLAIN_UP_TO => false,
            // A GPU would keep each work-item's tiles in slow scratch memory.
            Self::Vectors => limits.kind != DeviceKind::Gpu,
            Self::Tiles | Self::SmallTiles => !is_cpu && variant.runs_on(limits),
        };
        Self::ALL.into_iter().filter(suits).collect()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::SmallTiles => "small-tiles",
            Self::Vectors => "vectors",
            Self::Plain => "plain",
        }
    }

    pub(crate) fn runs_on(self, limits: &Limits) -> bool {
        self.side().pow(2) <= limits.max_work_group_size && self.least_local_bytes() <= limits.local_memory
    }

    /// The local memory that a device needs for it.
    fn least_local_bytes(self) -> usize {
        match self {
            Self::Tiles => 32 << 10,
            Self::SmallTiles => 16 << 10,
            Self::Vectors | Self::Plain => 0,
        }
    }

    /// Work-items along each side of a group.
    fn side(self) -> usize {
        match self {
            Self::Tiles => 16,
            Self::SmallTiles => 8,
            Self::Vectors | Self::Plain => 1,
        }
    }
}

/// A variant, with or without its inline PTX.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) variant: Variant,
    ptx: bool,
}

impl Candidate {
    /// Where the device takes inline PTX, each variant that has some is followed by its portable twin.
    pub(crate) fn all(variants: &[Variant], limits: &Limits) -> Vec<Self> {
        let mut candidates = Vec::new();
        for &variant in variants {
            if limits.takes_ptx() && matches!(variant, Variant::Tiles | Variant::SmallTiles) {
                candidates.push(Self { variant, ptx: true });
            }
            candidates.push(Self { variant, ptx: false });
        }
        candidates
    }

    pub(crate) fn recipe(self, limits: &Limits, format: &Format) -> Recipe {
        let limits = if self.ptx { limits.clone() } else { limits.portable() };
        recipe(self.variant, &limits, format)
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.variant.name(), if self.ptx { " with inline PTX" } else { "" })
    }
}

/// The major compute capability of NVIDIA's H100, the first that adds and takes a minimum in one instruction.
const HOPPER: u32 = 9;

/// On a GPU, a launch for each of so few nodes takes little longer than a round of tiles, and spares compiling those.
const PLAIN_UP_TO: usize = 8;

/// A graph with more edges a node than this has no small cuts to reorder by.
pub(crate) const SPARSE_DEGREE: usize = 32;
/// The nodes from which a sparse graph is reordered. Smaller ones are solved too quickly for the host's work to pay.
const CPU_REORDERS_FROM: usize = 256;
const GPU_REORDERS_FROM: usize = 16384;

/// The updates that a launch may ask of each compute unit. A small GPU's makes them in an eighth of a second, far below
/// the two seconds after which a display watchdog steps in.
const UPDATES_A_LAUNCH: u64 = 1 << 28;
/// The same for 64-bit weights, on which such a GPU is eight times slower.
const WIDE_UPDATES_A_LAUNCH: u64 = 1 << 25;
/// The searches for routes whose reads one compute unit overlaps.
const SEARCHES_A_UNIT: usize = 8;
/// The reads that each of those makes in a launch. A scattered read takes a GPU up to a microsecond, so a launch takes
/// half a second at the very worst.
const GPU_READS_A_LAUNCH: u64 = 1 << 19;
/// The same on a CPU, which reads about a hundred times sooner.
const CPU_READS_A_LAUNCH: u64 = 1 << 26;

/// Work-items in a group of the plain kernels: few enough for the least local memory that a device may have.
const PLAIN_GROUP: usize = 32;
/// Their longest list of tight edges, which is short for the same reason.
const PLAIN_LIST_LEN: usize = 32;

/// Pivots in a round on a CPU. Twice as many are no faster, and leave fewer tiles empty to skip.
const CPU_TILE: usize = 64;
/// The narrowest vectors to use, whatever the device reports.
const CPU_LEAST_VECTOR_BYTES: usize = 16;
/// The widest vector of OpenCL C.
const MOST_LANES: usize = 16;
/// The rows of the block of cells that a CPU keeps in registers.
const CPU_BLOCK_ROWS: usize = 4;
/// Its vectors in each row. The block then takes half of the 16 vector registers of AVX2 and its predecessors.
const CPU_BLOCK_VECTORS: usize = 2;
/// The same with the 32 registers of AVX-512. A square block needs the fewest loads: on such a CPU, 2048 nodes in `u32`
/// take 8% less time than with 8 rows of 2 vectors.
const AVX_512_BLOCK_VECTORS: usize = 4;
const AVX_512_VECTOR_BYTES: usize = 64;
/// Sweeps for routes that a launch has for each core.
const CPU_SWEEPS_A_UNIT: usize = 4;

/// A GPU's work-item keeps this many cells each way in registers. Each weight that it reads then serves as many
/// updates, which is 6% faster on an H200 than with half as many.
const CELLS: usize = 8;
/// The same for 64-bit weights, of which more would not fit in the registers.
const WIDE_CELLS: usize = 4;
/// Narrower weights are packed into words of this size.
const WORD_BYTES: usize = 4;
/// What a work-item reads from local memory at once.
const RUN_BYTES: usize = 16;
/// The pivots that are in local memory at a time. One such stage is within 1% of two half as deep that alternate, on an
/// H200, and is simpler.
const DEEP_STAGE: usize = 32;
/// The local memory that a device needs for that, and the pivots on one with less.
const DEEP_STAGE_LOCAL_BYTES: usize = 40 << 10;
const SHALLOW_STAGE: usize = 16;
/// The pairs of pivots for which the inner loop is unrolled.
const PAIRS_A_PASS: usize = 4;
/// The same with fused add-and-min, where the loop's own instructions count for more: `f32` is 5% faster on an H200
/// than with the usual number. Packed weights take half as many.
const FUSED_PAIRS_A_PASS: usize = 16;
/// The teams in a group of `extend`, which share a round's pivots evenly.
const EXTEND_TEAMS: usize = 8;
/// The sources that a work-item takes in a sweep for routes: a `Pair` of `tiles_routes.cl`.
pub(crate) const SOURCES_A_WORK_ITEM: usize = 2;
/// Searches for routes that a launch has for each compute unit, before rounding up to whole sweeps: enough to fill it.
const GPU_SOURCES_A_UNIT: usize = 7;
/// Work-items that share a node's list of edges in a search.
const GPU_TEAM: usize = 8;
/// A list of tight edges is up to this many times as long as a tile's side.
const LIST_TILES: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) variant: Variant,
    /// Pivots in a round.
    pub(crate) tile: usize,
    /// Work-items in a group.
    pub(crate) group: usize,
    /// Weights in a vector.
    pub(crate) lanes: usize,
    /// Weights in a word of the column panel.
    pub(crate) pack: usize,
    /// Groups of `extend` for each tile.
    pub(crate) strips: usize,
    /// The family's other macros.
    pub(crate) macros: Vec<(&'static str, usize)>,
    /// For the compiler.
    pub(crate) options: &'static str,
    pub(crate) updates_per_launch: u64,
    /// The sources that share one pass over the tight edges.
    pub(crate) sources_per_sweep: usize,
    /// A multiple of `sources_per_sweep`.
    pub(crate) sources_per_launch: usize,
    /// The most tight edges that a node keeps in a list. A random complete graph of 8192 nodes has about 115.
    pub(crate) list_len: usize,
    /// Work-items that share a list in a search.
    pub(crate) team: usize,
    /// Reads by each work-item of a search before it pauses.
    pub(crate) search_steps_per_launch: u64,
    pub(crate) costs: Costs,
}

pub(crate) fn recipe(variant: Variant, limits: &Limits, format: &Format) -> Recipe {
    match variant {
        Variant::Plain => plain(limits, format),
        Variant::Vectors => vectors(limits, format),
        Variant::Tiles | Variant::SmallTiles => tiles(variant, limits, format),
    }
}

fn is_wide(format: &Format) -> bool {
    format.bytes == size_of::<u64>()
}

fn updates_per_launch(limits: &Limits, format: &Format) -> u64 {
    let a_unit = if is_wide(format) { WIDE_UPDATES_A_LAUNCH } else { UPDATES_A_LAUNCH };
    a_unit * limits.compute_units as u64
}

/// Searches beyond those that run at once wait their turn, so each may read less.
fn search_steps_per_launch(limits: &Limits, sources: usize) -> u64 {
    let reads = if limits.kind == DeviceKind::Cpu { CPU_READS_A_LAUNCH } else { GPU_READS_A_LAUNCH };
    let at_once = sources.min(SEARCHES_A_UNIT * limits.compute_units);
    (reads * at_once as u64).div_ceil(sources as u64)
}

fn plain(limits: &Limits, format: &Format) -> Recipe {
    let sources_per_launch = SEARCHES_A_UNIT * limits.compute_units;
    Recipe {
        variant: Variant::Plain,
        tile: 1,
        group: limits.group_size(PLAIN_GROUP),
        lanes: 1,
        pack: 1,
        strips: 1,
        macros: Vec::new(),
        options: "",
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep: 1,
        sources_per_launch,
        list_len: PLAIN_LIST_LEN,
        team: 1,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::PLAIN,
    }
}

fn vectors(limits: &Limits, format: &Format) -> Recipe {
    let vector_bytes = limits.vector_bytes.max(CPU_LEAST_VECTOR_BYTES).next_power_of_two();
    let lanes = (vector_bytes / format.bytes).min(MOST_LANES);
    let vectors = if limits.vector_bytes >= AVX_512_VECTOR_BYTES { AVX_512_BLOCK_VECTORS } else { CPU_BLOCK_VECTORS };
    let sources_per_launch = CPU_SWEEPS_A_UNIT * lanes * limits.compute_units;
    Recipe {
        variant: Variant::Vectors,
        tile: CPU_TILE,
        group: 1,
        lanes,
        pack: 1,
        strips: 1,
        macros: vec![("ROWS", CPU_BLOCK_ROWS), ("VECTORS", vectors)],
        options: "",
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep: lanes,
        sources_per_launch,
        list_len: LIST_TILES * CPU_TILE,
        team: 1,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::on(limits, format),
    }
}

fn tiles(variant: Variant, limits: &Limits, format: &Format) -> Recipe {
    let side = variant.side();
    let cells = if is_wide(format) { WIDE_CELLS } else { CELLS };
    let (tile, group) = (side * cells, side * side);
    let word_bytes = format.bytes.max(WORD_BYTES);
    let pack = word_bytes / format.bytes;

    let has_room = variant == Variant::Tiles && limits.local_memory >= DEEP_STAGE_LOCAL_BYTES;
    let depth = if has_room { DEEP_STAGE } else { SHALLOW_STAGE };
    // With these instructions, half of the integer sums move to the idle multiplier: `u32` is 9% faster on an H200.
    let fused_min = limits.takes_ptx_of(HOPPER);
    let pairs_a_pass =
        if fused_min && !is_wide(format) { (FUSED_PAIRS_A_PASS / pack).min(depth / 2) } else { PAIRS_A_PASS };
    let macros = vec![
        ("SIDE", side),
        ("CELLS", cells),
        ("PACK", pack),
        ("RUN", RUN_BYTES / word_bytes),
        ("DEPTH", depth),
        ("PAIRS_A_PASS", pairs_a_pass),
        ("PTX", limits.takes_ptx().into()),
        ("FUSED_MIN", fused_min.into()),
        ("ON_CPU", (limits.kind == DeviceKind::Cpu).into()),
    ];

    let sources_per_sweep = SOURCES_A_WORK_ITEM * group;
    let sources_per_launch = (GPU_SOURCES_A_UNIT * limits.compute_units).next_multiple_of(sources_per_sweep);
    Recipe {
        variant,
        tile,
        group,
        lanes: 1,
        pack,
        strips: EXTEND_TEAMS * tile / group,
        macros,
        options: register_limit(limits, format),
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep,
        sources_per_launch,
        list_len: LIST_TILES * tile,
        team: GPU_TEAM,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::on(limits, format),
    }
}

/// The option that limits a work-item's registers on NVIDIA, so that a multiprocessor runs several groups, and one
/// computes while another waits.
fn register_limit(limits: &Limits, format: &Format) -> &'static str {
    const FOR_TWO_GROUPS: &str = "-cl-nv-maxrregcount=128";
    /// Only a recent GPU has the local memory for four. On an H200, `f64` is 6% faster than with two.
    const FOR_FOUR_GROUPS: &str = "-cl-nv-maxrregcount=64";

    if !limits.takes_ptx() {
        ""
    } else if limits.takes_ptx_of(HOPPER) && is_wide(format) {
        FOR_FOUR_GROUPS
    } else {
        FOR_TWO_GROUPS
    }
}

/// Whether a sparse graph is worth reordering. Floats never are, since their sums depend on the order.
pub(crate) fn reorders(limits: &Limits, format: &Format, nodes: usize) -> bool {
    let fewest_nodes = if limits.kind == DeviceKind::Cpu { CPU_REORDERS_FROM } else { GPU_REORDERS_FROM };
    !format.is_float() && nodes >= fewest_nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_device_gets_its_own_kernels() {
        assert_eq!(
            Variant::ranked(&Limits::typical_gpu(), 1000),
            [Variant::Tiles, Variant::SmallTiles, Variant::Plain]
        );
        assert_eq!(Variant::ranked(&Limits::typical_gpu(), 3), [Variant::Plain]);
        assert_eq!(Variant::ranked(&Limits::typical_cpu(), 1000), [Variant::Vectors, Variant::Plain]);
    }

    #[test]
    fn a_stage_is_whole_passes_of_the_inner_loop_with_ptx_too() {
        use crate::weight::sealed::Sealed;

        let mut limits = Limits::typical_gpu();
        limits.ptx = Some(9);
        for variant in [Variant::Tiles, Variant::SmallTiles] {
            for format in [u16::FORMAT, u32::FORMAT, f32::FORMAT, f64::FORMAT] {
                let macros = recipe(variant, &limits, &format).macros;
                let value = |name| macros.iter().find(|(known, _)| *known == name).unwrap().1;
                assert_eq!(value("DEPTH") % (2 * value("PAIRS_A_PASS")), 0, "{variant:?}, {}", format.name);
            }
        }
    }

    #[test]
    fn a_smaller_gpu_gets_smaller_groups() {
        for (group, local_memory, expected) in [
            (128, 48 << 10, Variant::SmallTiles),
            (1024, 16 << 10, Variant::SmallTiles),
            (48, 48 << 10, Variant::Plain),
            (1, 48 << 10, Variant::Plain),
        ] {
            let mut limits = Limits::typical_gpu();
            (limits.max_work_group_size, limits.local_memory) = (group, local_memory);
            assert_eq!(Variant::ranked(&limits, 1000)[0], expected);
        }
    }
}
