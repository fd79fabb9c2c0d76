//! The Walsh-Hadamard transform.

/// A header: element types and their conversions.
pub const ELEMENT: &str = include_str!("../fwht/element.cl");
/// A header: the arguments of a pass, and where its tiles lie.
pub const PASS: &str = include_str!("../fwht/pass.cl");
/// A header: reading and writing one vector at a time.
pub const VECTORS: &str = include_str!("../fwht/vectors.cl");
/// A header: butterflies on a tile that a work-group holds in registers.
pub const REGISTERS: &str = include_str!("../fwht/registers.cl");
/// A header: loading and storing those registers.
pub const TRANSFER: &str = include_str!("../fwht/transfer.cl");

/// The kernel `tile`: a pass of butterflies for GPUs.
pub const TILE: &str = include_str!("../fwht/tile.cl");
/// The kernel `block`: a pass of butterflies for CPUs.
pub const BLOCK: &str = include_str!("../fwht/block.cl");
/// The kernel `fused`: whole rows with a small Kronecker factor, for GPUs.
pub const FUSED: &str = include_str!("../fwht/fused.cl");
/// The kernel `multiply`: a pass for a Kronecker factor of any order.
pub const FACTOR: &str = include_str!("../fwht/factor.cl");
