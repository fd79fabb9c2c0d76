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

INLINE uint traits_of(T x) {
    uint traits = (x != FAR ? HAS_FINITE : 0) | (IS_LARGE(x) ? HAS_LARGE : 0);
#if FLOATING
    traits |= signbit(x) ? HAS_SIGN : 0;
#endif
    return traits;
}

INLINE T cell_or_none(global const T* matrix, uint n, uint row, uint column) {
    return row < n && column < n ? matrix[(ulong)row * n + column] : NONE;
}

// Leaves in `factors[i][j]` the diagonal tile's cell as it stands at step min(i, j).
kernel GROUP_OF(GROUP) void factor(global const T* restrict matrix, ulong matrix_offset, uint n, uint first,
                                   global uint* restrict status, global T* restrict factors, global uint* restrict traits) {
    local T pivot_row[2][TILE], pivot_column[2][TILE];
    local uint is_large;
    const uint item = get_local_id(0), x = item % SIDE, y = item / SIDE;
    const bool stopped = has_stopped(status);
    matrix += matrix_offset;

    if (item == 0) is_large = 0;
    for (uint word = PANEL_TRAITS(0, 0) + item; word < PANEL_TRAITS(0, (n + TILE - 1) / TILE); word += GROUP) {
        traits[word] = 0;
    }

    // Cells are dealt out cyclically, so that the work shrinks evenly as rows and columns become final.
    T cells[CELLS][CELLS];
    bool large = false;
    UNROLLED for (int r = 0; r < CELLS; r++) {
        UNROLLED for (int c = 0; c < CELLS; c++) {
            cells[r][c] = swap_far(cell_or_none(matrix, n, first + y + r * SIDE, first + x + c * SIDE));
            large |= IS_LARGE(cells[r][c]);
        }
    }

    UNROLLED for (int m = 0; m < CELLS; m++) {
#pragma unroll 1
        for (uint step = 0; step < SIDE; step++) {
            local T *row = pivot_row[step % 2] + x, *column = pivot_column[step % 2] + y;
            if (y == step) {
                UNROLLED for (int c = m; c < CELLS; c++) row[c * SIDE] = c > m || x > step ? cells[m][c] : FAR;
            }
            if (x == step) {
                UNROLLED for (int r = m; r < CELLS; r++) column[r * SIDE] = r > m || y > step ? cells[r][m] : FAR;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLLED for (int r = m; r < CELLS; r++) {
                UNROLLED for (int c = m; c < CELLS; c++) {
                    cells[r][c] = relax_quickly(cells[r][c], column[r * SIDE], row[c * SIDE]);
                }
            }
        }
    }

    UNROLLED for (int r = 0; r < CELLS; r++) {
        UNROLLED for (int c = 0; c < CELLS; c++) {
            const T cell = settle(cells[r][c]);
            large |= IS_LARGE(cell);
            factors[(y + r * SIDE) * TILE + x + c * SIDE] = cell;
        }
    }
    if (large) atomic_or(&is_large, 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const uint exact_steps = is_large ? TILE : 0;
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

    if (item == 0) traits[PIVOT_TRAITS] = is_large ? HAS_LARGE : 0;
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

INLINE T line_cell(global const T* matrix, uint n, uint side, uint line, uint pivot) {
    return cell_or_none(matrix, n, side == ROW_SIDE ? pivot : line, side == ROW_SIDE ? line : pivot);
}

// What a line pays to get from the `earlier` pivot to the `later` one.
INLINE T between_pivots(global const T* factors, uint side, uint earlier, uint later) {
    return factors[side == ROW_SIDE ? later * TILE + earlier : earlier * TILE + later];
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
INLINE uint2 slab_place(uint side, uint at) {
    return side == ROW_SIDE ? (uint2)(at % CHUNK, at / CHUNK) : (uint2)(at / TILE, at % TILE);
}

INLINE void fetch_slab(T* fetched, global const T* factors, uint side, uint stage) {
    UNROLLED for (int load = 0; load < SLAB_LOADS; load++) {
        const uint2 place = slab_place(side, get_local_id(0) + load * GROUP);
        fetched[load] = between_pivots(factors, side, stage * CHUNK + place.x, place.y);
    }
}

kernel GROUP_OF(GROUP) void extend(global const T* restrict matrix, ulong matrix_offset, uint n, uint first,
                                   global const uint* restrict status, global const T* restrict factors, global uint* restrict traits,
                                   global T* restrict row_panel, global WORD* restrict column_panel) {
    local T slabs[2][CHUNK][TILE + 4] __attribute__((aligned(16))), solved[CHUNK][STRIP];
    local uint quick_traits;
    const uint item = get_local_id(0), lane = item % STRIP, team = item / STRIP;
    const uint side = get_group_id(1), line = get_group_id(0) * STRIP + lane;
    const bool stopped = has_stopped(status);
    matrix += matrix_offset;

    if (item == 0) quick_traits = traits[PIVOT_TRAITS];
    T cells[CHUNK], fetched[SLAB_LOADS];
    fetch_slab(fetched, factors, side, 0);
    uint seen = 0;
    UNROLLED for (int m = 0; m < CHUNK; m++) {
        cells[m] = swap_far(line_cell(matrix, n, side, line, first + team * CHUNK + m));
        seen |= IS_LARGE(cells[m]) ? HAS_LARGE : 0;
    }

#pragma unroll 1
    for (uint stage = 0; stage < TEAMS; stage++) {
        UNROLLED for (int load = 0; load < SLAB_LOADS; load++) {
            const uint2 place = slab_place(side, item + load * GROUP);
            slabs[stage % 2][place.x][place.y] = fetched[load];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_slab(fetched, factors, side, (stage + 1) % TEAMS);
        if (team == stage) {
            UNROLLED for (int k = 0; k < CHUNK; k++) {
                UNROLLED for (int m = k + 1; m < CHUNK; m++) {
                    cells[m] = relax_quickly(cells[m], slabs[stage % 2][k][team * CHUNK + m], cells[k]);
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
            T cell = line_cell(matrix, n, side, line, first + later);
            for (uint k = 0; k < later; k++) {
                cell = relax_exactly(cell, swap_far(between_pivots(factors, side, k, later)),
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
