//! The Walsh-Hadamard transform.

/// A header: element types and their conversions.
pub const ELEMENT: &str = include_str!("../fwht/element.cl");
/// A header: the arguments of a pass, and where its tiles lie.
pub const PASS: &str = include_str!("../fwht/pass.cl");
/// A header: keeping the sums of huge values finite.
pub const RANGE: &str = include_str!("../fwht/range.cl");
/// A header: reading and writing one vector at a time.
pub const VECTORS: &str = include_str!("../fwht/vectors.cl");
/// A header: butterflies on a tile that a work-group holds in registers.
pub const REGISTERS: &str = include_str!("../fwht/registers.cl");
/// A header: loading and storing those registers.
pub const TRANSFER: &str = include_str!("../fwht/transfer.cl");
/// A header: whole rows, and a Kronecker factor whose signs are compiled in.
pub const SMALL_FACTOR: &str = include_str!("../fwht/small_factor.cl");
/// A header: the matrix that a work-group multiplies by a large Kronecker factor.
pub const STACK: &str = include_str!("../fwht/stack.cl");
/// A header: a tile in a CPU's cache, fetching the next one and streaming the last.
pub const BLOCK_CACHE: &str = include_str!("../fwht/block_cache.cl");
/// A header: butterflies on that tile.
pub const BLOCK_SWEEPS: &str = include_str!("../fwht/block_sweeps.cl");
/// Decides how [`BLOCK`] loads, sweeps and stores a tile.
pub const BLOCK_SCHEDULE: &str = include_str!("../fwht/block_schedule.cl");
/// A header: loading and storing that tile.
pub const BLOCK_TRANSFER: &str = include_str!("../fwht/block_transfer.cl");
/// A header: storing it in the dyadic or the sequency order.
pub const BLOCK_REORDERED: &str = include_str!("../fwht/block_reordered.cl");

/// The kernel `tile`: a pass of butterflies for GPUs.
pub const TILE: &str = include_str!("../fwht/tile.cl");
/// The kernel `block`: a pass of butterflies for CPUs.
pub const BLOCK: &str = include_str!("../fwht/block.cl");
/// The kernel `fused`: whole rows with a small Kronecker factor, for GPUs.
pub const FUSED: &str = include_str!("../fwht/fused.cl");
/// The kernel `spread`: a few rows, each over several work-groups, for GPUs.
pub const SPREAD: &str = include_str!("../fwht/spread.cl");
/// The kernel `multiply`: a pass for a Kronecker factor of any order.
pub const FACTOR: &str = include_str!("../fwht/factor.cl");
/// The kernel `short_rows`: rows that are little more than a small Kronecker factor.
pub const SHORT: &str = include_str!("../fwht/short.cl");
/// The kernel `tensor`: a Kronecker factor of any order, on NVIDIA's tensor cores.
pub const TENSOR: &str = include_str!("../fwht/tensor.cl");
/// The kernel `tables`: a Kronecker factor of any order, by tables of signed sums, for GPUs.
pub const TABLES: &str = include_str!("../fwht/tables.cl");
/// The kernel `block_tables`: a pass for a Kronecker factor, by tables of signed sums, for CPUs.
pub const BLOCK_TABLES: &str = include_str!("../fwht/block_tables.cl");
/// The kernel `pack_signs`: signs that lie on the device, as the bits that a pass reads. It needs no header.
pub const PACK_SIGNS: &str = include_str!("../fwht/pack_signs.cl");
/// The kernel `plain`: a few stages of butterflies, with no local memory.
pub const PLAIN: &str = include_str!("../fwht/plain.cl");
