//! Which kernels solve, and with what numbers.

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
        let local_memory = match self {
            Self::Tiles => 32 << 10,
            Self::SmallTiles => 16 << 10,
            Self::Vectors | Self::Plain => 0,
        };
        self.side().pow(2) <= limits.max_work_group_size && local_memory <= limits.local_memory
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) variant: Variant,
    /// Pivots in a round.
    pub(crate) tile: usize,
    pub(crate) group: usize,
    /// Weights in a vector.
    pub(crate) lanes: usize,
    /// Weights in a word of the column panel.
    pub(crate) pack: usize,
    /// Groups of `extend` for each tile.
    pub(crate) strips: usize,
    /// The family's other macros.
    pub(crate) macros: Vec<(&'static str, usize)>,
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

/// A small GPU's compute unit manages 2^31 updates a second or more, and an eighth of that in 64 bits. So a launch
/// stays far below the two seconds after which a display watchdog steps in.
fn updates_per_launch(limits: &Limits, format: &Format) -> u64 {
    (limits.compute_units as u64) << if format.bytes == 8 { 25 } else { 28 }
}

/// A scattered read takes a GPU up to a microsecond, and a compute unit overlaps those of about eight searches. So a
/// launch takes half a second at the very worst. A CPU reads about a hundred times sooner.
fn search_steps_per_launch(limits: &Limits, sources: usize) -> u64 {
    let at_once = sources.min(8 * limits.compute_units);
    ((at_once as u64) << if limits.kind == DeviceKind::Cpu { 26 } else { 19 }).div_ceil(sources as u64)
}

/// Its groups are small enough for the least local memory that a device may have.
fn plain(limits: &Limits, format: &Format) -> Recipe {
    let sources_per_launch = 8 * limits.compute_units;
    Recipe {
        variant: Variant::Plain,
        tile: 1,
        group: limits.group_size(32),
        lanes: 1,
        pack: 1,
        strips: 1,
        macros: Vec::new(),
        options: "",
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep: 1,
        sources_per_launch,
        list_len: 32,
        team: 1,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::PLAIN,
    }
}

fn vectors(limits: &Limits, format: &Format) -> Recipe {
    let lanes = (limits.vector_bytes.max(16).next_power_of_two() / format.bytes).min(16);
    // AVX-512 has 32 vector registers, and its predecessors 16. With it, u32/2048 spent 268 ms in blocks of 4 x 4
    // vectors, 291 ms in 8 x 2, and 335 ms at half the width. Tiles of 128 gained nothing, and skip less.
    let vectors = if limits.vector_bytes >= 64 { 4 } else { 2 };
    let sources_per_launch = 4 * lanes * limits.compute_units;
    Recipe {
        variant: Variant::Vectors,
        tile: 64,
        group: 1,
        lanes,
        pack: 1,
        strips: 1,
        macros: vec![("ROWS", 4), ("VECTORS", vectors)],
        options: "",
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep: lanes,
        sources_per_launch,
        list_len: 128,
        team: 1,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::on(limits, format),
    }
}

/// The figures are an H200's rates in `update` on 8192 nodes, in 10^12 updates a second. An H100 has the same cores.
fn tiles(variant: Variant, limits: &Limits, format: &Format) -> Recipe {
    // 8 x 8 cells reached 13.6 where 4 x 4 reached 12.8, but in 64 bits they would not fit in registers.
    let (side, cells, pack) = (variant.side(), if format.bytes == 8 { 4 } else { 8 }, (4 / format.bytes).max(1));
    let (tile, group) = (side * cells, side * side);
    // One stage of 32 pivots reached 15.1, two alternating stages of 8 reached 14.7, and two of 16 reached 15.2.
    let depth = if variant == Variant::Tiles && limits.local_memory >= 40 << 10 { 32 } else { 16 };
    // Adding half of the cells on the multiplier raised u32 from 13.9 to 15.1, and u16 from 27.5 to 29.0.
    let fused_min = limits.takes_ptx_of(HOPPER);
    // f32 reached 14.7 unrolled by 16, and 14.0 by 4.
    let unroll = if fused_min && format.bytes < 8 { (16 / pack).min(depth / 2) } else { 4 };
    let macros = vec![
        ("SIDE", side),
        ("CELLS", cells),
        ("PACK", pack),
        ("RUN", 16 / format.bytes.max(4)),
        ("DEPTH", depth),
        ("PAIRS_A_PASS", unroll),
        ("PTX", limits.takes_ptx().into()),
        ("FUSED_MIN", fused_min.into()),
        ("ON_CPU", (limits.kind == DeviceKind::Cpu).into()),
    ];
    // Limiting the registers lets a multiprocessor run two groups, so that one computes while the other waits. In 64
    // bits it runs four, where it has the local memory for them: f64 is then 6% faster than with two.
    let options = if !limits.takes_ptx() {
        ""
    } else if limits.takes_ptx_of(HOPPER) && format.bytes == 8 {
        "-cl-nv-maxrregcount=64"
    } else {
        "-cl-nv-maxrregcount=128"
    };
    // Enough searches to fill the device.
    let sources_per_launch = (7 * limits.compute_units).next_multiple_of(2 * group);
    Recipe {
        variant,
        tile,
        group,
        lanes: 1,
        pack,
        strips: 8 * tile / group,
        macros,
        options,
        updates_per_launch: updates_per_launch(limits, format),
        sources_per_sweep: 2 * group,
        sources_per_launch,
        list_len: 2 * tile,
        team: 8,
        search_steps_per_launch: search_steps_per_launch(limits, sources_per_launch),
        costs: Costs::on(limits, format),
    }
}

/// Whether a sparse graph is worth reordering. Floats never are, since their sums depend on the order.
pub(crate) fn reorders(limits: &Limits, format: &Format, nodes: usize) -> bool {
    !format.is_float() && nodes >= if limits.kind == DeviceKind::Cpu { 256 } else { 16384 }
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
