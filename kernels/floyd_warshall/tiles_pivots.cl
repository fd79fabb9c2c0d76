// The pivot phases for GPUs: `factor` and `extend` (see weights.cl).
//
// They are an LU factorisation and two triangular solves, with min and plus for plus and times. Both try the quick
// arithmetic in registers, and start again with the exact one, in global memory, if a value turns out to be large.
//
//   `factor`: each cell's work-item        `extend`: a tile of a panel
//
//   0 1 0 1    with SIDE = 2                             <- STRIP lines ->
//   2 3 2 3    and CELLS = 2               CHUNK pivots  | group 0, team 0 | group 1, team 0 |
//   0 1 0 1                                CHUNK pivots  | group 0, team 1 | group 1, team 1 |
//   2 3 2 3                                Teams finish in turn, each passing its lines on to those below.
//
// Macros:
//   SIDE, CELLS   TILE = SIDE * CELLS, and GROUP = SIDE * SIDE
//   PACK          weights in a WORD of `update`
//   RUN           WORDs that `update` reads at once: 16 bytes
// Launch: `factor`, one group; `extend`, STRIPS groups for each tile, by two sides.
// Limited by the latency of a chain of barriers.

#if TILE != SIDE * CELLS || GROUP != SIDE * SIDE || SIDE % 2
#error "TILE must be SIDE * CELLS, and GROUP the square of an even SIDE"
#elif PACK != (WIDTH == 16 ? 2 : 1)
#error "PACK must be 2 for 16-bit weights, and 1 for others"
#elif (RUN != 2 && RUN != 4) || CELLS % (PACK * RUN)
#error "RUN must be 2 or 4, and a row of a work-item's cells must be whole runs"
#elif GROUP % TILE || TILE % STRIPS || GROUP % (TILE / STRIPS) || TILE % (GROUP * STRIPS / TILE)
#error "a group of `extend` must split into teams that share a strip's pivots evenly"
#elif GROUP % (TILE * TILE / (GROUP * STRIPS))
#error "a team's share of the pivots must divide GROUP"
#endif

#if PACK == 2
typedef uint WORD;
#else
typedef T WORD;
#endif

// A panel is a run of tiles, each TILE pivots by TILE lines. The column panel repeats each weight to fill a WORD. The
// row panel is shuffled, so that a work-item of `update` reads a run of adjacent words and owns words SIDE apart.
// With SIDE = 3 and RUN = 2, a pivot's words lie like this:
//
//   word of the tile's row   0 3   1 4   2 5   6 9   7 10   8 11
//   work-item                 0     1     2     0     1      2

INLINE uint shuffled(uint column) {
    const uint word = column / PACK, x = word % SIDE, nth = word / SIDE;
    return (nth / RUN * RUN * SIDE + RUN * x + nth % RUN) * PACK + column % PACK;
}

// `none` is NONE for a weight in the matrix's form, and FAR for one in the panels'.
INLINE bool is_large(T x, T none) {
#if FLOATING
    return (x != none) & (fabs(x) >= QUICK);
#elif SIGNED
    return (x != none) & ((BITS)x + (BITS)(QUICK - 1) >= (BITS)(2 * QUICK - 1));
#else
    return (x != none) & (x >= QUICK);
#endif
}

// Whether a weight of the matrix rules out `relax_pivots`.
INLINE bool needs_care(T x) {
#if FLOATING
    return is_large(x, NONE) | (JOIN(as_, BITS)(x) == (BITS)1 << (WIDTH - 1));
#else
    return is_large(x, NONE);
#endif
}

// `fmin` is one instruction, but may pick either zero. Only a weight of minus zero can bring that about.
INLINE T relax_pivots(T cell, T a, T b) {
#if FLOATING
    return fmin(cell, a + b);
#else
    return relax_quickly(cell, a, b);
#endif
}

INLINE uint traits_of(T x) {
    uint traits = (x != FAR ? HAS_FINITE : 0) | (is_large(x, FAR) ? HAS_LARGE : 0);
#if FLOATING
    traits |= signbit(x) ? HAS_SIGN : 0;
#endif
    return traits;
}

// From the matrix's form to the panels', for a weight that is not large.
INLINE T to_quick(T x) {
    return FLOATING ? x : LESSER(x, FAR);
}

INLINE T cell_or_none(global const T* matrix, uint n, uint row, uint column) {
    return row < n && column < n ? matrix[(ulong)row * n + column] : NONE;
}

// The local memory of `factor_tile`. A work-item's part of a pivot's row or column is contiguous.
typedef struct {
    T rows[2][SIDE][CELLS] __attribute__((aligned(16))), columns[2][SIDE][CELLS];
    uint any_large;
} Pivots;

// Leaves in `factors[i][j]` the diagonal tile's cell as it stands at step min(i, j).
INLINE void factor_tile(global const T* matrix, uint n, uint first, global uint* status, global T* factors,
                        global uint* traits, local Pivots* pivots) {
    const uint item = get_local_id(0), x = item % SIDE, y = item / SIDE;
    const bool stopped = has_stopped(status);
    if (item == 0) pivots->any_large = 0;

    // Cells are dealt out cyclically, so that the work shrinks evenly as rows and columns become final.
    T cells[CELLS][CELLS];
    bool large = false;
    const int rows = n - first - y, columns = n - first - x;
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global const T* row = matrix + (ulong)(first + y + r * SIDE) * n + first + x;
        UNROLLED for (int c = 0; c < CELLS; c++) {
            const T cell = r * SIDE < rows && c * SIDE < columns ? row[c * SIDE] : NONE;
            large |= needs_care(cell);
            cells[r][c] = to_quick(cell);
        }
    }

    // Here and below, triangular loops test inside, since compilers unroll only those with constant bounds.
    // Without a count, AMD's compiler finds this one too long to unroll, and puts `cells` in scratch memory.
    UNROLLED_BY(CELLS) for (int m = 0; m < CELLS; m++) {
        UNROLLED_BY(2) for (uint step = 0; step < SIDE; step++) {
            local T *row = pivots->rows[step % 2][x], *column = pivots->columns[step % 2][y];
            const int live = m / 4 * 4;
            if (y == step) {
                UNROLLED for (int c = 0; c < CELLS; c++) {
                    if (c >= live) row[c] = c != m || x > step ? cells[m][c] : FAR;
                }
            }
            if (x == step) {
                UNROLLED for (int r = 0; r < CELLS; r++) {
                    if (r >= live) column[r] = r != m || y > step ? cells[r][m] : FAR;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLLED for (int r = 0; r < CELLS; r++) {
                UNROLLED for (int c = 0; c < CELLS; c++) {
                    if (r >= m && c >= m) cells[r][c] = relax_pivots(cells[r][c], column[r], row[c]);
                }
            }
        }
    }

    UNROLLED for (int r = 0; r < CELLS; r++) {
        UNROLLED for (int c = 0; c < CELLS; c++) {
            const T cell = settle(cells[r][c]);
            large |= is_large(cell, FAR);
            (factors + y * TILE + x)[r * SIDE * TILE + c * SIDE] = cell;
        }
    }
    if (large) atomic_or(&pivots->any_large, 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const uint exact_steps = pivots->any_large ? TILE : 0;
    for (uint at = item; at < exact_steps * TILE; at += GROUP) {
        factors[at] = swap_far(cell_or_none(matrix, n, first + at / TILE, first + at % TILE));
    }
    for (uint k = 0; k < exact_steps; k++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (uint i = k + 1 + y; i < TILE; i += SIDE) {
            const T to_pivot = swap_far(factors[i * TILE + k]);
            for (uint j = k + 1 + x; j < TILE; j += SIDE) {
                global T* cell = factors + i * TILE + j;
                *cell = swap_far(relax_exactly(swap_far(*cell), to_pivot, swap_far(factors[k * TILE + j])));
            }
        }
    }

    if (item == 0) traits[PIVOT_TRAITS] = exact_steps != 0 ? HAS_LARGE : 0;
#if SIGNED
    if (item < TILE && !stopped && factors[item * (TILE + 1)] < 0) atomic_min(status + NEGATIVE_PIVOT, first + item);
#endif
}

kernel GROUP_OF(GROUP) void factor(global const T* restrict matrix, ulong matrix_offset, uint n,
                                   global uint* restrict status, global T* restrict factors,
                                   global uint* restrict traits) {
    local Pivots pivots;
    factor_tile(matrix + matrix_offset, n, 0, status, factors, traits, &pivots);
}

// A line is a column of the pivot rows, or a row of the pivot columns. A group takes STRIP lines, and each of its
// TEAMS takes CHUNK pivots of them.
#define TEAMS (GROUP / STRIP)
#define STRIP (TILE / STRIPS)
#define CHUNK (TILE / TEAMS)
#define SLAB_LOADS (CHUNK * TILE / GROUP)

// What a line pays to get from the `earlier` pivot to the `later` one.
INLINE global const T* between_pivots(global const T* factors, uint side, uint earlier, uint later) {
    return factors + (side == ROW_SIDE ? later * TILE + earlier : earlier * TILE + later);
}

INLINE void store_line(global T* row_panel, global WORD* column_panel, uint side, uint line, uint k, T value) {
    const size_t start = (size_t)(line / TILE * TILE + k) * TILE;
    if (side == ROW_SIDE) {
        row_panel[start + shuffled(line % TILE)] = value;
    } else {
        column_panel[start + line % TILE] = PACK == 2 ? value * (WORD)0x10001 : value;
    }
}

INLINE T load_line(global const T* row_panel, global const WORD* column_panel, uint side, uint line, uint k) {
    const size_t start = (size_t)(line / TILE * TILE + k) * TILE;
    return side == ROW_SIDE ? row_panel[start + shuffled(line % TILE)] : (T)column_panel[start + line % TILE];
}

// A slab holds the factors from one team's pivots to all. Neighbouring work-items read neighbouring factors.
INLINE uint2 slab_place(uint side, int load) {
    const uint item = get_local_id(0);
    return side == ROW_SIDE ? (uint2)(item % CHUNK, item / CHUNK + load * (GROUP / CHUNK))
                            : (uint2)(item / TILE + load * (GROUP / TILE), item % TILE);
}

INLINE void fetch_slab(T* fetched, global const T* factors, uint side, uint stage) {
    const uint2 place = slab_place(side, 0);
    global const T* first = between_pivots(factors, side, stage * CHUNK + place.x, place.y);
    const uint step = side == ROW_SIDE ? GROUP / CHUNK * TILE : GROUP;
    UNROLLED for (int load = 0; load < SLAB_LOADS; load++) fetched[load] = first[load * step];
}

kernel GROUP_OF(GROUP) void extend(global const T* restrict matrix, ulong matrix_offset, uint n,
                                   global const uint* restrict status, global const T* restrict factors,
                                   global uint* restrict traits, global T* restrict row_panel,
                                   global WORD* restrict column_panel, uint first) {
    local union {
        T given[TILE][STRIP + 1];
        T slabs[2][CHUNK][TILE + 4];
    } shared __attribute__((aligned(16)));
    local T solved[CHUNK][STRIP];
    local uint quick_traits, exact_traits;
    const uint item = get_local_id(0), lane = item % STRIP, team = item / STRIP;
    const uint side = get_group_id(1), first_line = get_group_id(0) * STRIP, line = first_line + lane;
    const bool stopped = has_stopped(status);
    matrix += matrix_offset;

    if (item == 0) quick_traits = traits[PIVOT_TRAITS], exact_traits = 0;
    T cells[CHUNK], fetched[SLAB_LOADS];
    fetch_slab(fetched, factors, side, 0);

    // The strip passes through local memory, so that neighbouring work-items read along the matrix's rows.
    const uint x = side == ROW_SIDE ? lane : item % TILE, y = side == ROW_SIDE ? team : item / TILE;
    const uint top = side == ROW_SIDE ? first : first_line, left = side == ROW_SIDE ? first_line : first;
    const uint rows_at_once = side == ROW_SIDE ? TEAMS : GROUP / TILE;
    uint seen = 0;
    UNROLLED for (int m = 0; m < CHUNK; m++) cells[m] = cell_or_none(matrix, n, top + y + m * rows_at_once, left + x);
    UNROLLED for (int m = 0; m < CHUNK; m++) {
        const uint row = y + m * rows_at_once;
        seen |= needs_care(cells[m]) ? HAS_LARGE : 0;
        shared.given[side == ROW_SIDE ? row : x][side == ROW_SIDE ? x : row] = to_quick(cells[m]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int m = 0; m < CHUNK; m++) cells[m] = shared.given[team * CHUNK + m][lane];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint stage = 0; stage < TEAMS; stage++) {
        UNROLLED for (int load = 0; load < SLAB_LOADS; load++) {
            const uint2 place = slab_place(side, load);
            shared.slabs[stage % 2][place.x][place.y] = fetched[load];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_slab(fetched, factors, side, (stage + 1) % TEAMS);
        if (team == stage) {
            UNROLLED for (int k = 0; k < CHUNK; k++) {
                UNROLLED for (int m = 0; m < CHUNK; m++) {
                    const T between = shared.slabs[stage % 2][k][team * CHUNK + m];
                    if (m > k) cells[m] = relax_pivots(cells[m], between, cells[k]);
                }
            }
            UNROLLED for (int k = 0; k < CHUNK; k++) solved[k][lane] = cells[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team > stage) {
            UNROLLED for (int k = 0; k < CHUNK; k++) {
                UNROLLED for (int m = 0; m < CHUNK; m++) {
                    cells[m] = relax_pivots(cells[m], shared.slabs[stage % 2][k][team * CHUNK + m], solved[k][lane]);
                }
            }
        }
    }

    UNROLLED for (int m = 0; m < CHUNK; m++) {
        const T cell = settle(cells[m]);
        seen |= traits_of(cell);
        store_line(row_panel, column_panel, side, line, team * CHUNK + m, cell);
    }
    atomic_or(&quick_traits, seen);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (team == 0 && (quick_traits & HAS_LARGE)) {
        seen = 0;
        for (uint later = 0; later < TILE; later++) {
            const uint pivot = first + later;
            T cell = cell_or_none(matrix, n, side == ROW_SIDE ? pivot : line, side == ROW_SIDE ? line : pivot);
            for (uint k = 0; k < later; k++) {
                cell = relax_exactly(cell, swap_far(*between_pivots(factors, side, k, later)),
                                     swap_far(load_line(row_panel, column_panel, side, line, k)));
            }
            cell = swap_far(cell);
            seen |= traits_of(cell);
            store_line(row_panel, column_panel, side, line, later, cell);
        }
        atomic_or(&exact_traits, seen);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // After an error the panels count as empty, so that `update` skips every tile.
    if (item == 0) {
        seen = quick_traits & HAS_LARGE ? exact_traits : quick_traits;
        traits[PANEL_TRAITS(side, line / TILE) + get_group_id(0) % STRIPS] = stopped ? 0 : seen;
    }
}
