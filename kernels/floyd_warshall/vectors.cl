// All three phases for CPU devices (see weights.cl): explicit vectors, no barriers, no local memory.
//
// A panel is a run of tiles, each TILE pivots by TILE lines, small enough for the first-level cache.
//
// `update` lowers a tile block by block. For each pivot, it offers a + b to every vector of the block:
//
//             b0           b1            VECTORS vectors of the row panel
//   a0   | best[0][0] | best[0][1] |
//   a1   | best[1][0] | best[1][1] |
//   ROWS weights of the column panel, each copied to all lanes
//
// Macros:
//   ROWS, VECTORS   the block of cells that `update` keeps in registers
// Launch, in groups of 1: `factor`, one; `extend`, one for each tile, by two sides; `update`, one for each tile,
// columns by rows. Limited by arithmetic.

#if GROUP != 1 || STRIPS != 1 || LANES < 2
#error "GROUP and STRIPS must be 1, and LANES a vector width"
#elif TILE % ROWS || TILE % (VECTORS * LANES)
#error "a tile must be whole blocks of ROWS by VECTORS vectors"
#endif

#define LOAD(pointer) JOIN(vload, LANES)(0, pointer)
#define STORE(value, pointer) STORE_VECTOR(V, value, global, pointer)
#define TILE_VECTORS (TILE / LANES)

typedef union {
    T cells[TILE][TILE];
    V vectors[TILE][TILE_VECTORS];
} Tile;

// Reads a tile of the matrix, with NONE beyond the edge.
static void read_tile(Tile* tile, global const T* matrix, uint n, uint top, uint left) {
    const uint rows = min(n - top, (uint)TILE), columns = min(n - left, (uint)TILE);
    for (uint i = 0; i < TILE; i++) {
        global const T* row = matrix + (ulong)(top + i) * n + left;
        if (i < rows && columns == TILE) {
            for (uint v = 0; v < TILE_VECTORS; v++) tile->vectors[i][v] = LOAD(row + v * LANES);
        } else {
            for (uint j = 0; j < TILE; j++) tile->cells[i][j] = i < rows && j < columns ? row[j] : NONE;
        }
    }
}

static void transpose_tile(Tile* tile) {
    for (uint i = 1; i < TILE; i++) {
        for (uint j = 0; j < i; j++) {
            const T below = tile->cells[i][j];
            tile->cells[i][j] = tile->cells[j][i];
            tile->cells[j][i] = below;
        }
    }
}

// Copies a tile in the matrix's form to one in the panels' form, and returns its traits.
static uint write_panel(global V* panel, const Tile* tile) {
    V lowest = (V)NONE, highest = (V)0;
    for (uint k = 0; k < TILE; k++) {
        for (uint v = 0; v < TILE_VECTORS; v++) {
            const V cells = tile->vectors[k][v], finite = cells == (V)NONE ? (V)0 : cells;
            lowest = LESSER(lowest, cells);
            highest = GREATER(highest, finite);
            panel[k * TILE_VECTORS + v] = swap_far(cells);
        }
    }
    bool large = any(highest >= (V)QUICK);
#if SIGNED
    large |= any(lowest <= (V)(-QUICK));
#endif
    return (any(lowest != (V)NONE) ? HAS_FINITE : 0) | (large ? HAS_LARGE : 0);
}

// Leaves in `factors[i][j]` the diagonal tile's cell as it stands at step min(i, j). It is too small a part of the
// work to need the quick arithmetic.
static void factor_tile(global const T* matrix, uint n, uint first, global uint* status, global V* factors,
                        global uint* traits) {
    if (has_stopped(status)) return;
    Tile tile;
    read_tile(&tile, matrix, n, first, first);
    for (uint k = 0; k < TILE; k++) {
#if SIGNED
        if (tile.cells[k][k] < 0) {
            status[NEGATIVE_PIVOT] = first + k;
            return;
        }
#endif
        union {
            T cells[TILE];
            V vectors[TILE_VECTORS];
        } onward;
        for (uint j = 0; j < TILE; j++) onward.cells[j] = j > k ? tile.cells[k][j] : NONE;
        for (uint i = k + 1; i < TILE; i++) {
            const T to_pivot = tile.cells[i][k];
            if (to_pivot == NONE) continue;
            for (uint v = k / LANES; v < TILE_VECTORS; v++) {
                tile.vectors[i][v] = relax_exactly(tile.vectors[i][v], (V)to_pivot, onward.vectors[v]);
            }
        }
    }
    traits[PIVOT_TRAITS] = write_panel(factors, &tile);
}

kernel GROUP_OF(1) void factor(global const T* restrict matrix, ulong matrix_offset, uint n,
                               global uint* restrict status, global V* restrict factors, global uint* restrict traits) {
    factor_tile(matrix + matrix_offset, n, 0, status, factors, traits);
}

// Forward substitution on TILE lines at once, from the panels' form in `panel` to the matrix's form in `lines`.
INLINE void substitute(Tile* lines, global const V* panel, global const T* factors, uint side, const bool exact) {
    const uint earlier_step = side == ROW_SIDE ? 1 : TILE, later_step = side == ROW_SIDE ? TILE : 1;
    for (uint later = 0; later < TILE; later++) {
        V cells[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
            cells[v] = panel[later * TILE_VECTORS + v];
            if (exact) cells[v] = swap_far(cells[v]);
        }
        for (uint k = 0; k < later; k++) {
            const V between = (V)factors[k * earlier_step + later * later_step];
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                cells[v] = exact ? relax_exactly(cells[v], swap_far(between), lines->vectors[k][v])
                                 : relax_quickly(cells[v], between, lines->vectors[k][v]);
            }
        }
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) lines->vectors[later][v] = exact ? cells[v] : settle(cells[v]);
    }
    for (uint k = 0; k < TILE && !exact; k++) {
        for (uint v = 0; v < TILE_VECTORS; v++) lines->vectors[k][v] = swap_far(lines->vectors[k][v]);
    }
}

static bool is_empty(const Tile* tile) {
    V lowest = (V)NONE;
    for (uint k = 0; k < TILE; k++) {
        for (uint v = 0; v < TILE_VECTORS; v++) lowest = LESSER(lowest, tile->vectors[k][v]);
    }
    return all(lowest == (V)NONE);
}

kernel GROUP_OF(1) void extend(global const T* restrict matrix, ulong matrix_offset, uint n,
                               global const uint* restrict status, global const T* restrict factors,
                               global uint* restrict traits, global V* restrict row_panel,
                               global V* restrict column_panel, uint first) {
    const uint index = get_group_id(0), side = get_group_id(1);
    global V* panel = (side == ROW_SIDE ? row_panel : column_panel) + (size_t)index * TILE * TILE_VECTORS;
    traits[PANEL_TRAITS(side, index)] = 0;
    if (has_stopped(status)) return;

    Tile given, solved;
    read_tile(&given, matrix + matrix_offset, n, side == ROW_SIDE ? first : index * TILE,
              side == ROW_SIDE ? index * TILE : first);
    if (is_empty(&given)) return;
    if (side == COLUMN_SIDE) transpose_tile(&given);

    uint seen = write_panel(panel, &given) | traits[PIVOT_TRAITS];
    if (!(seen & HAS_LARGE)) {
        substitute(&solved, panel, factors, side, false);
        seen = write_panel(panel, &solved);
        if (seen & HAS_LARGE) write_panel(panel, &given);
    }
    if (seen & HAS_LARGE) {
        substitute(&solved, panel, factors, side, true);
        seen = write_panel(panel, &solved);
    }
    traits[PANEL_TRAITS(side, index)] = seen;
}

// Lowers up to `count` cells to `offered`.
static __attribute__((noinline)) void merge_some(global T* cells, int count, const V* offered) {
    if (count >= LANES) {
        const V kept = LOAD(cells);
        STORE(LESSER(kept, *offered), cells);
    } else {
        for (int lane = 0; lane < count; lane++) cells[lane] = LESSER(cells[lane], ((const T*)offered)[lane]);
    }
}

// `rows` and `columns` say how much of the tile lies within the matrix.
static void update_exactly(global T* tile, uint n, int rows, int columns, global const T* to_pivots,
                           global const V* from_pivots) {
    Tile onward;
    for (int k = 0; k < TILE; k++) {
        for (int v = 0; v < TILE_VECTORS; v++) onward.vectors[k][v] = swap_far(from_pivots[k * TILE_VECTORS + v]);
    }
    for (int row = 0; row < rows; row++) {
        V best[TILE_VECTORS];
        for (int v = 0; v < TILE_VECTORS; v++) best[v] = (V)NONE;
        for (int k = 0; k < TILE; k++) {
            const V a = swap_far((V)to_pivots[k * TILE + row]);
            for (int v = 0; v < TILE_VECTORS; v++) best[v] = relax_exactly(best[v], a, onward.vectors[k][v]);
        }
        for (int v = 0; v * LANES < columns; v++) {
            const V offered = best[v];
            merge_some(tile + (ulong)row * n + v * LANES, columns - v * LANES, &offered);
        }
    }
}

INLINE void update_block(global T* block, uint n, int rows, int columns, global const T* to_pivots,
                         global const V* from_pivots) {
    V best[ROWS][VECTORS];
    UNROLL for (int r = 0; r < ROWS; r++) {
        UNROLL for (int v = 0; v < VECTORS; v++) {
            best[r][v] = (V)HORIZON;
            FETCH(block + (ulong)r * n + (v + 1) * LANES - 1, 1);
        }
    }
    for (int k = 0; k < TILE; k++) {
        UNROLL for (int r = 0; r < ROWS; r++) {
            UNROLL for (int v = 0; v < VECTORS; v++) {
                const V a = (V)to_pivots[k * TILE + r], b = from_pivots[k * TILE_VECTORS + v];
                best[r][v] = relax_quickly(best[r][v], a, b);
            }
        }
    }

    UNROLL for (int r = 0; r < ROWS; r++) {
        UNROLL for (int v = 0; v < VECTORS; v++) best[r][v] = best[r][v] < (V)HORIZON ? best[r][v] : (V)NONE;
    }
    if (rows >= ROWS && columns >= VECTORS * LANES) {
        UNROLL for (int r = 0; r < ROWS; r++) {
            UNROLL for (int v = 0; v < VECTORS; v++) {
                global T* cells = block + (ulong)r * n + v * LANES;
                const V kept = LOAD(cells);
                STORE(LESSER(kept, best[r][v]), cells);
            }
        }
        return;
    }
    // A copy, since `best` stays in registers only if its address is never taken.
    V offered[ROWS][VECTORS];
    UNROLL for (int r = 0; r < ROWS; r++) {
        UNROLL for (int v = 0; v < VECTORS; v++) offered[r][v] = best[r][v];
    }
    for (int r = 0; r < min(rows, ROWS); r++) {
        for (int v = 0; v < VECTORS; v++) {
            merge_some(block + (ulong)r * n + v * LANES, columns - v * LANES, &offered[r][v]);
        }
    }
}

static void update_tile(global T* matrix, uint n, uint band, uint stripe, global const uint* traits,
                        global const V* row_panel, global const T* column_panel) {
    const uint column_traits = traits[PANEL_TRAITS(COLUMN_SIDE, band)];
    const uint row_traits = traits[PANEL_TRAITS(ROW_SIDE, stripe)];
    if (!(column_traits & row_traits & HAS_FINITE)) return;

    global T* tile = matrix + (ulong)band * TILE * n + stripe * TILE;
    const int rows = min(n - band * TILE, (uint)TILE), columns = min(n - stripe * TILE, (uint)TILE);
    column_panel += (size_t)band * TILE * TILE;
    row_panel += (size_t)stripe * TILE * TILE_VECTORS;
    if ((column_traits | row_traits) & HAS_LARGE) {
        update_exactly(tile, n, rows, columns, column_panel, row_panel);
        return;
    }
    for (int top = 0; top < rows; top += ROWS) {
        for (int left = 0; left < columns; left += VECTORS * LANES) {
            update_block(tile + (ulong)top * n + left, n, rows - top, columns - left, column_panel + top,
                         row_panel + left / LANES);
        }
    }
}

kernel GROUP_OF(1) void update(global T* restrict matrix, ulong matrix_offset, uint n, global uint* restrict status,
                               global V* restrict factors, global uint* restrict traits,
                               global const V* restrict row_panel, global const T* restrict column_panel,
                               uint next_round, uint first_band, uint one) {
    const uint stripe = wrapped_tile(next_round, get_group_id(0), n);
    const uint band = wrapped_tile(next_round, first_band + get_group_id(1), n);
    update_tile(matrix + matrix_offset, n, band, stripe, traits, row_panel, column_panel);
    if (band == next_round && stripe == next_round) {
        factor_tile(matrix + matrix_offset, n, next_round * TILE, status, factors, traits);
    }
}
