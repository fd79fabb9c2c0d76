//! All-pairs shortest paths. The distances' program is `WEIGHTS`, `SCAN` and one family of rounds. The routes' program
//! is `WEIGHTS`, `ROUTES`, `ROUTES_SEARCH` and that family's sweep, if it has one.

/// Arithmetic on weights and the status words; its header explains the method.
pub const WEIGHTS: &str = include_str!("../floyd_warshall/weights.cl");
/// The passes before the first round and after the last.
pub const SCAN: &str = include_str!("../floyd_warshall/scan.cl");
/// The tight edges.
pub const ROUTES: &str = include_str!("../floyd_warshall/routes.cl");
/// The search for predecessors. It builds on `ROUTES`.
pub const ROUTES_SEARCH: &str = include_str!("../floyd_warshall/routes_search.cl");
/// What the GPU family shares.
pub const TILES: &str = include_str!("../floyd_warshall/tiles.cl");
/// The GPU family's pivot phases.
pub const TILES_PIVOTS: &str = include_str!("../floyd_warshall/tiles_pivots.cl");
/// The GPU family's bulk phase. It builds on `TILES_PIVOTS`.
pub const TILES_UPDATE: &str = include_str!("../floyd_warshall/tiles_update.cl");
/// The GPU family's sweep for predecessors.
pub const TILES_ROUTES: &str = include_str!("../floyd_warshall/tiles_routes.cl");
/// The CPU family.
pub const VECTORS: &str = include_str!("../floyd_warshall/vectors.cl");
/// The CPU family's sweep for predecessors.
pub const VECTORS_ROUTES: &str = include_str!("../floyd_warshall/vectors_routes.cl");
/// The textbook loop.
pub const PLAIN: &str = include_str!("../floyd_warshall/plain.cl");
