// The pivot phases for GPUs: `factor` and `extend` (see weights.cl).
//
// They are an LU factorisation and two triangular solves, with min and plus for plus and times. Both try the quick
// arithmetic in registers, and start again with the exact one, in global memory, if a value turns out to be large.
//
// Macros:
//   SIDE, CELLS   TILE = SIDE * CELLS, and GROUP = SIDE * SIDE
//   PACK          weights in a WORD of `update`
//   ON_CPU        1 on a CPU device
// Launch: `factor`, one group; `extend`, TILE / STRIP groups for each tile, by two sides.
// Limited by the latency of a chain of barriers.

// Unrolling keeps arrays in a GPU's registers. A CPU runs this family only to test it, and would compile for long.
#if ON_CPU
#define UNROLLED _Pragma("unroll 1")
#else
#define UNROLLED _Pragma("unroll")
#endif

#if PACK == 2
typedef uint WORD;
#else
typedef T WORD;
#endif

// A panel is a run of tiles, each TILE pivots by TILE lines. The column panel repeats each weight to fill a WORD. The
// row panel is shuffled, so that a work-item of `update` reads four adjacent words and owns words ACROSS apart.
#define ACROSS (SIDE / PACK)

INLINE uint shuffled(uint column) {
    const uint word = column / PACK, x = word % ACROSS, nth = word / ACROSS;
    return (nth / 4 * 4 * ACROSS + 4 * x + nth % 4) * PACK + column % PACK;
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

// Leaves in `factors[i][j]` the diagonal tile's cell as it stands at step min(i, j).
kernel GROUP_OF(GROUP) void factor(global const T* restrict matrix, ulong matrix_offset, uint n, uint first,
                                   global uint* restrict status, global T* restrict factors, global uint* restrict traits) {
    local T pivot_row[2][TILE], pivot_column[2][TILE];
    local uint any_large;
    const uint item = get_local_id(0), x = item % SIDE, y = item / SIDE;
    const bool stopped = has_stopped(status);
    matrix += matrix_offset;

    if (item == 0) any_large = 0;
    for (uint word = PANEL_TRAITS(0, 0) + item; word < PANEL_TRAITS(0, (n + TILE - 1) / TILE); word += GROUP) {
        traits[word] = 0;
    }

    // Cells are dealt out cyclically, so that the work shrinks evenly as rows and columns become final.
    T cells[CELLS][CELLS];
    bool large = false;
    const int rows = n - first - y, columns = n - first - x;
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global const T* row = matrix + (ulong)(first + y + r * SIDE) * n + first + x;
        UNROLLED for (int c = 0; c < CELLS; c++) {
            const T cell = r * SIDE < rows && c * SIDE < columns ? row[c * SIDE] : NONE;
            large |= is_large(cell, NONE);
            cells[r][c] = to_quick(cell);
        }
    }

    // Here and below, triangular loops test inside, since compilers unroll only those with constant bounds.
    UNROLLED for (int m = 0; m < CELLS; m++) {
#pragma unroll 1
        for (uint step = 0; step < SIDE; step++) {
            local T *row = pivot_row[step % 2] + x, *column = pivot_column[step % 2] + y;
            UNROLLED for (int other = 0; other < CELLS; other++) {
                if (other >= m && y == step) row[other * SIDE] = other > m || x > step ? cells[m][other] : FAR;
                if (other >= m && x == step) column[other * SIDE] = other > m || y > step ? cells[other][m] : FAR;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLLED for (int r = 0; r < CELLS; r++) {
                UNROLLED for (int c = 0; c < CELLS; c++) {
                    if (r >= m && c >= m) cells[r][c] = relax_quickly(cells[r][c], column[r * SIDE], row[c * SIDE]);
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
    if (large) atomic_or(&any_large, 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const uint exact_steps = any_large ? TILE : 0;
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

    if (item == 0) traits[PIVOT_TRAITS] = any_large ? HAS_LARGE : 0;
#if SIGNED
    if (item < TILE && !stopped && factors[item * (TILE + 1)] < 0) atomic_min(status + NEGATIVE_PIVOT, first + item);
#endif
}

// A line is a column of the pivot rows, or a row of the pivot columns. A group takes STRIP lines, and each of its
// TEAMS takes CHUNK pivots of them.
#define TEAMS 8
#define STRIP (GROUP / TEAMS)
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

kernel GROUP_OF(GROUP) void extend(global const T* restrict matrix, ulong matrix_offset, uint n, uint first,
                                   global const uint* restrict status, global const T* restrict factors, global uint* restrict traits,
                                   global T* restrict row_panel, global WORD* restrict column_panel) {
    local T slabs[2][CHUNK][TILE + 4] __attribute__((aligned(16))), solved[CHUNK][STRIP];
    local uint quick_traits;
    const uint item = get_local_id(0), lane = item % STRIP, team = item / STRIP;
    const uint side = get_group_id(1), line = get_group_id(0) * STRIP + lane;
    const bool stopped = has_stopped(status);
    const ulong line_step = side == ROW_SIDE ? n : 1;
    global const T* line_start = matrix + matrix_offset + first * line_step + (ulong)line * (side == ROW_SIDE ? 1 : n);
    const uint pivots = line < n ? n - first : 0;

    if (item == 0) quick_traits = traits[PIVOT_TRAITS];
    T cells[CHUNK], fetched[SLAB_LOADS];
    fetch_slab(fetched, factors, side, 0);
    uint seen = 0;
    UNROLLED for (int m = 0; m < CHUNK; m++) {
        const T cell = team * CHUNK + m < pivots ? line_start[(team * CHUNK + m) * line_step] : NONE;
        seen |= is_large(cell, NONE) ? HAS_LARGE : 0;
        cells[m] = to_quick(cell);
    }

#pragma unroll 1
    for (uint stage = 0; stage < TEAMS; stage++) {
        UNROLLED for (int load = 0; load < SLAB_LOADS; load++) {
            const uint2 place = slab_place(side, load);
            slabs[stage % 2][place.x][place.y] = fetched[load];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_slab(fetched, factors, side, (stage + 1) % TEAMS);
        if (team == stage) {
            UNROLLED for (int k = 0; k < CHUNK; k++) {
                UNROLLED for (int m = 0; m < CHUNK; m++) {
                    if (m > k) cells[m] = relax_quickly(cells[m], slabs[stage % 2][k][team * CHUNK + m], cells[k]);
                }
            }
            UNROLLED for (int k = 0; k < CHUNK; k++) solved[k][lane] = cells[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team > stage) {
            UNROLLED for (int k = 0; k < CHUNK; k++) {
                UNROLLED for (int m = 0; m < CHUNK; m++) {
                    cells[m] = relax_quickly(cells[m], slabs[stage % 2][k][team * CHUNK + m], solved[k][lane]);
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

    // After an error the traits stay empty, so that `update` skips every tile.
    if (team != 0 || stopped) return;
    seen = quick_traits;
    if (seen & HAS_LARGE) {
        seen = 0;
        for (uint later = 0; later < TILE; later++) {
            T cell = later < pivots ? line_start[later * line_step] : NONE;
            for (uint k = 0; k < later; k++) {
                cell = relax_exactly(cell, swap_far(*between_pivots(factors, side, k, later)),
                                     swap_far(load_line(row_panel, column_panel, side, line, k)));
            }
            cell = swap_far(cell);
            seen |= traits_of(cell);
            store_line(row_panel, column_panel, side, line, later, cell);
        }
    } else if (lane != 0) {
        return;
    }
    atomic_or(traits + PANEL_TRAITS(side, line / TILE), seen);
}
