//! All-pairs shortest paths. A program is `WEIGHTS`, `SCAN`, `ROUTES` and one family of the three phases.

/// Arithmetic on weights and the status words; its header explains the method.
pub const WEIGHTS: &str = include_str!("../floyd_warshall/weights.cl");
/// The passes before the first round and after the last.
pub const SCAN: &str = include_str!("../floyd_warshall/scan.cl");
/// The tight edges, and the search for predecessors.
pub const ROUTES: &str = include_str!("../floyd_warshall/routes.cl");
/// The GPU family's pivot phases.
pub const TILES_PIVOTS: &str = include_str!("../floyd_warshall/tiles_pivots.cl");
/// The GPU family's bulk phase. It builds on `TILES_PIVOTS`.
pub const TILES_UPDATE: &str = include_str!("../floyd_warshall/tiles_update.cl");
/// The CPU family.
pub const VECTORS: &str = include_str!("../floyd_warshall/vectors.cl");
/// The CPU family's sweep for predecessors.
pub const VECTORS_ROUTES: &str = include_str!("../floyd_warshall/vectors_routes.cl");
/// The GPU family's sweep for predecessors.
pub const TILES_ROUTES: &str = include_str!("../floyd_warshall/tiles_routes.cl");
