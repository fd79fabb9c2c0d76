// The bulk phase for GPUs: `update` (see weights.cl), a min-plus product of the panels.
//
// A work-item keeps CELLS x CELLS words in registers, and the panels pass through local memory.
//
// Macros, beside those of tiles_pivots.cl:
//   DEPTH        pivots in local memory at a time
//   SPLIT_ROWS   how many of a work-item's rows add on the multiplier and take a three-way min, leaving the others
//                to a fused add-min; the two kinds run on different units
//   PACKED_PTX   1 to use the two-lane 16-bit instructions of PTX
// Launch: a group of UPDATE_GROUP for each tile, columns by rows. Limited by arithmetic.

#define UPDATE_GROUP (SIDE * ACROSS)

#if PACK == 2
typedef uint4 WORD4;
#else
typedef PASTE(T, 4) WORD4;
#endif

// Quick sums never carry from one half of a packed word into the other, so a plain add serves both.
INLINE WORD lesser_word(WORD kept, WORD offered, const bool has_sign) {
#if PACK == 2 && PACKED_PTX
    WORD lesser;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(lesser) : "r"(kept), "r"(offered));
    return lesser;
#elif PACK == 2
    return as_uint(min(as_ushort2(kept), as_ushort2(offered)));
#elif FLOATING && WIDTH == 32
    // Against a float without a sign, the order of the bits is the order of the values, and it is cheaper to find.
    return has_sign ? LESSER(kept, offered) : as_float(min(as_int(kept), as_int(offered)));
#else
    return LESSER(kept, offered);
#endif
}

INLINE WORD add_words(WORD a, WORD b) {
#if PACK == 2 && PACKED_PTX
    WORD sum;
    __asm__("add.u16x2 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return a + b;
#endif
}

// The row of the tile that is the `r`th of the work-items at height `y`.
INLINE uint row_of(uint y, int r) {
    return r / 4 * 4 * SIDE + 4 * y + r % 4;
}

INLINE void read_words(WORD* words, local const WORD4* first, const int stride) {
    UNROLLED for (int quad = 0; quad < CELLS / 4; quad++) {
        const WORD4 four = first[quad * stride];
        words[4 * quad] = four.x, words[4 * quad + 1] = four.y, words[4 * quad + 2] = four.z;
        words[4 * quad + 3] = four.w;
    }
}

#define COLUMN_QUADS (TILE / 4)
#define ROW_QUADS (TILE / PACK / 4)
#define COLUMN_LOADS (DEPTH * COLUMN_QUADS / UPDATE_GROUP)
#define ROW_LOADS (DEPTH * ROW_QUADS / UPDATE_GROUP)

INLINE void relax_stage(WORD cells[CELLS][CELLS], local const WORD4* to_pivots, local const WORD4* from_pivots,
                        WORD one, const bool has_sign) {
#pragma unroll UNROLL
    for (int k = 0; k < DEPTH; k += 2) {
        WORD a[2][CELLS], b[2][CELLS];
        UNROLLED for (int next = 0; next < 2; next++) {
            read_words(a[next], to_pivots + (k + next) * COLUMN_QUADS, SIDE);
            read_words(b[next], from_pivots + (k + next) * ROW_QUADS, ACROSS);
        }
        UNROLLED for (int r = 0; r < CELLS; r++) {
            UNROLLED for (int c = 0; c < CELLS; c++) {
                UNROLLED for (int next = 0; next < 2; next++) {
                    const WORD sum = c < SPLIT_ROWS ? a[next][r] * one + b[next][c] : add_words(a[next][r], b[next][c]);
                    cells[r][c] = lesser_word(cells[r][c], sum, has_sign);
                }
            }
        }
    }
}

// `rows` and `columns` say how much of the tile lies within the matrix.
INLINE void load_cells(WORD cells[CELLS][CELLS], global const T* tile, uint n, uint rows, uint columns) {
    const uint x = get_local_id(0) % ACROSS, y = get_local_id(0) / ACROSS;
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global const T* row = tile + (ulong)row_of(y, r) * n + x * PACK;
        UNROLLED for (int c = 0; c < CELLS; c++) {
            T lanes[PACK];
            UNROLLED for (int lane = 0; lane < PACK; lane++) {
                const uint column = c * SIDE + lane;
                lanes[lane] = row_of(y, r) < rows && column + x * PACK < columns ? row[column] : NONE;
            }
#if PACK == 2
            cells[r][c] = lesser_word(lanes[0] | (WORD)lanes[1] << 16, HORIZON * (WORD)0x10001, false);
#elif FLOATING
            cells[r][c] = lanes[0];
#else
            cells[r][c] = min(lanes[0], HORIZON);
#endif
        }
    }
}

// No bounds are needed: the panels are FAR beyond the matrix's edge, so those cells never come under the horizon.
INLINE void store_cells(WORD cells[CELLS][CELLS], global T* tile, uint n) {
    const uint x = get_local_id(0) % ACROSS, y = get_local_id(0) / ACROSS;
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global T* row = tile + (ulong)row_of(y, r) * n + x * PACK;
        UNROLLED for (int c = 0; c < CELLS; c++) {
#if PACK == 2
            const T low = (T)cells[r][c], high = (T)(cells[r][c] >> 16);
            if (low < HORIZON) row[c * SIDE] = low;
            if (high < HORIZON) row[c * SIDE + 1] = high;
#else
            if (cells[r][c] < HORIZON) row[c * SIDE] = cells[r][c];
#endif
        }
    }
}

static void update_exactly(global T* tile, uint n, uint rows, uint columns, global const WORD* to_pivots,
                           global const T* from_pivots) {
#pragma unroll 1
    for (uint block = get_local_id(0); block < TILE * TILE / 16; block += UPDATE_GROUP) {
        const uint top = block / (TILE / 4) * 4, left = block % (TILE / 4) * 4;
        T best[4][4];
        UNROLLED for (int at = 0; at < 16; at++) best[at / 4][at % 4] = NONE;
#pragma unroll 1
        for (uint k = 0; k < TILE; k++) {
            UNROLLED for (int at = 0; at < 16; at++) {
                const T a = swap_far((T)to_pivots[k * TILE + top + at / 4]);
                const T b = swap_far(from_pivots[k * TILE + shuffled(left + at % 4)]);
                best[at / 4][at % 4] = relax_exactly(best[at / 4][at % 4], a, b);
            }
        }
        UNROLLED for (int at = 0; at < 16; at++) {
            global T* cell = tile + (ulong)(top + at / 4) * n + left + at % 4;
            if (top + at / 4 < rows && left + at % 4 < columns) *cell = LESSER(*cell, best[at / 4][at % 4]);
        }
    }
}

// `one` is 1: an argument, so that the compiler cannot turn the multiplications of SPLIT_ROWS back into additions.
kernel GROUP_OF(UPDATE_GROUP) void update(global T* restrict matrix, ulong matrix_offset, uint n, uint first_band,
                                          global const uint* restrict traits, global const WORD4* restrict row_panel,
                                          global const WORD4* restrict column_panel, uint one) {
    local WORD4 to_pivots[BUFFERS][DEPTH * COLUMN_QUADS], from_pivots[BUFFERS][DEPTH * ROW_QUADS];
    const uint item = get_local_id(0), band = first_band + get_group_id(1), stripe = get_group_id(0);
    const uint column_traits = traits[PANEL_TRAITS(COLUMN_SIDE, band)];
    const uint row_traits = traits[PANEL_TRAITS(ROW_SIDE, stripe)];
    if (!(column_traits & row_traits & HAS_FINITE)) return;

    global T* tile = matrix + matrix_offset + (ulong)band * TILE * n + stripe * TILE;
    const uint rows = n - band * TILE, columns = n - stripe * TILE;
    column_panel += (size_t)band * TILE * COLUMN_QUADS;
    row_panel += (size_t)stripe * TILE * ROW_QUADS;
    if ((column_traits | row_traits) & HAS_LARGE) {
        update_exactly(tile, n, rows, columns, (global const WORD*)column_panel, (global const T*)row_panel);
        return;
    }

    WORD4 next_to[COLUMN_LOADS], next_from[ROW_LOADS];
#define FETCH(stage) \
    UNROLLED for (int load = 0; load < COLUMN_LOADS; load++) next_to[load] = column_panel[((stage) * COLUMN_LOADS + load) * UPDATE_GROUP + item]; \
    UNROLLED for (int load = 0; load < ROW_LOADS; load++) next_from[load] = row_panel[((stage) * ROW_LOADS + load) * UPDATE_GROUP + item];
#define PUT(stage) \
    UNROLLED for (int load = 0; load < COLUMN_LOADS; load++) to_pivots[(stage) % BUFFERS][load * UPDATE_GROUP + item] = next_to[load]; \
    UNROLLED for (int load = 0; load < ROW_LOADS; load++) from_pivots[(stage) % BUFFERS][load * UPDATE_GROUP + item] = next_from[load];
#define CP(to, from) __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"((uint)(size_t)(to)), "l"(from) : "memory");
#define ASYNC(stage) \
    UNROLLED for (int load = 0; load < COLUMN_LOADS; load++) CP(&to_pivots[(stage) % BUFFERS][load * UPDATE_GROUP + item], &column_panel[((stage) * COLUMN_LOADS + load) * UPDATE_GROUP + item]) \
    UNROLLED for (int load = 0; load < ROW_LOADS; load++) CP(&from_pivots[(stage) % BUFFERS][load * UPDATE_GROUP + item], &row_panel[((stage) * ROW_LOADS + load) * UPDATE_GROUP + item])
#if MODE == 1
    FETCH(0)
#elif MODE == 2
    ASYNC(0)
#endif
    WORD cells[CELLS][CELLS];
    if (rows >= TILE && columns >= TILE) {
        load_cells(cells, tile, n, TILE, TILE);
    } else {
        load_cells(cells, tile, n, rows, columns);
    }

#pragma unroll 1
    for (uint stage = 0; stage < TILE / DEPTH; stage++) {
#if MODE == 0
        FETCH(stage)
        if (BUFFERS == 1) barrier(CLK_LOCAL_MEM_FENCE);
        PUT(stage)
        barrier(CLK_LOCAL_MEM_FENCE);
#elif MODE == 1
        PUT(stage)
        barrier(CLK_LOCAL_MEM_FENCE);
        FETCH((stage + 1) % (TILE / DEPTH))
#else
        __asm__ volatile("cp.async.wait_all;" ::: "memory");
        barrier(CLK_LOCAL_MEM_FENCE);
        if (stage + 1 < TILE / DEPTH) { ASYNC(stage + 1) }
#endif
        local const WORD4* a = to_pivots[stage % BUFFERS] + item / ACROSS;
        local const WORD4* b = from_pivots[stage % BUFFERS] + item % ACROSS;
        if (WIDTH == 32 ? (column_traits | row_traits) & HAS_SIGN * FLOATING : 0) {
            relax_stage(cells, a, b, one, true);
        } else {
            relax_stage(cells, a, b, one, false);
        }
    }
    store_cells(cells, tile, n);
}
