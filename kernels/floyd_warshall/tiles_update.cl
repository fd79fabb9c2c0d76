// The bulk phase for GPUs: `update` (see weights.cl), a min-plus product of the panels.
//
// A work-item keeps the best sums for CELLS x CELLS cells in registers, and the panels pass through local memory. The
// matrix is read only at the end, so that no group starts by waiting for it.
//
// A stage is DEPTH pivots of each panel. A work-item owns words that are SIDE apart, in runs of RUN rows. With
// SIDE = 2, RUN = 2 and DEPTH = 2:
//
//                b b b b b b b b     the stage's `from_pivots`, from the row panel
//                b b b b b b b b
//   a a          0 1 0 1 0 1 0 1     each word's work-item. For each pivot it reads the a of each of its rows
//   a a          0 1 0 1 0 1 0 1     and the b of each of its columns, and offers a + b to the cell where they cross.
//   a a          2 3 2 3 2 3 2 3
//   a a          2 3 2 3 2 3 2 3
//   `to_pivots`  ...
//
// Macros, beside those of tiles_pivots.cl:
//   DEPTH        pivots in local memory at a time
//   PAIRS_A_PASS pairs of pivots in one pass of the inner loop
//   PTX          1 on NVIDIA's compiler
//   FUSED_MIN    1 if the device has fused add-min, three-way min and two-lane 16-bit instructions
// Launch: a group of GROUP for each tile, columns by rows. Limited by arithmetic.

#if TILE % DEPTH || DEPTH % (2 * PAIRS_A_PASS)
#error "DEPTH must divide TILE, and be whole passes of the inner loop"
#elif DEPTH * TILE % (PACK * RUN * GROUP) || TILE * TILE * WIDTH % (1024 * GROUP)
#error "the work-items must share a stage's runs, and a tile's cache lines, evenly"
#elif SIDE & (SIDE - 1)
#error "SIDE must be a power of two"
#elif FUSED_MIN && !PTX
#error "FUSED_MIN needs PTX"
#endif

#define WORDS (CELLS / PACK)

#if PACK == 2
typedef JOIN(uint, RUN) Run;
#else
typedef JOIN(T, RUN) Run;
#endif

INLINE WORD lesser_word(WORD kept, WORD offered, const bool has_sign) {
#if PACK == 2 && FUSED_MIN
    WORD lesser;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(lesser) : "r"(kept), "r"(offered));
    return lesser;
#elif PACK == 2
    return as_uint(min(as_ushort2(kept), as_ushort2(offered)));
#elif FLOATING && WIDTH == 32
    // Against a float without a sign, the order of the bits is the order of the values, and it is cheaper to find.
    return has_sign ? LESSER(kept, offered) : as_float(min(as_int(kept), as_int(offered)));
#elif WIDTH == 64 && PTX
    // The branch becomes two predicated moves, which run on the idle multiplier. Two selects would not.
#define KEEP_LESSER(type) "{ .reg .pred p; setp.lt." type " p, %1, %0; @!p bra KEEP; mov." type " %0, %1; KEEP: }"
#if FLOATING
    __asm__(KEEP_LESSER("f64") : "+d"(kept) : "d"(offered));
#else
    __asm__(KEEP_LESSER("s64") : "+l"(kept) : "l"(offered));
#endif
    return kept;
#else
    return LESSER(kept, offered);
#endif
}

// Quick sums never carry from one half of a packed word into the other, so a plain add serves both.
INLINE WORD add_words(WORD a, WORD b) {
#if PACK == 2 && FUSED_MIN
    WORD sum;
    __asm__("add.u16x2 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return a + b;
#endif
}

// A work-item's place in the square of its group.
INLINE uint2 place_in_group() {
    uint item = get_local_id(0);
#if WIDTH == 64 && PTX
    // Each four work-items form a square, since NVIDIA's local memory is twice as fast where neighbours read alike.
    item = (item & ~(2u * SIDE - 2)) | ((item & 2) * (SIDE / 2)) | ((item & (2u * SIDE - 4)) / 2);
#endif
    return (uint2)(item % SIDE, item / SIDE);
}

// The row of the tile that is the `r`th of the work-items at height `y`.
INLINE uint row_of(uint y, int r) {
    return r / RUN * RUN * SIDE + RUN * y + r % RUN;
}

INLINE void read_words(WORD* words, const int count, local const Run* first) {
    // A constant bound, or AMD's compiler unrolls it before it knows `count`, and puts `words` in scratch memory.
    UNROLLED for (int nth = 0; nth < CELLS / RUN; nth++) {
        if (nth >= count / RUN) continue;
        const Run run = first[nth * SIDE];
        words[RUN * nth] = run.x, words[RUN * nth + 1] = run.y;
#if RUN == 4
        words[RUN * nth + 2] = run.z, words[RUN * nth + 3] = run.w;
#endif
    }
}

#define COLUMN_RUNS (TILE / RUN)
#define ROW_RUNS (TILE / PACK / RUN)
#define COLUMN_LOADS (DEPTH * COLUMN_RUNS / GROUP)
#define ROW_LOADS (DEPTH * ROW_RUNS / GROUP)

INLINE void relax_stage(WORD best[CELLS][WORDS], local const Run* to_pivots, local const Run* from_pivots, WORD one,
                        const bool has_sign) {
    UNROLLED_BY(PAIRS_A_PASS)
    for (int k = 0; k < DEPTH; k += 2) {
        WORD a[2][CELLS], b[2][WORDS];
        UNROLLED for (int next = 0; next < 2; next++) {
            read_words(a[next], CELLS, to_pivots + (k + next) * COLUMN_RUNS);
            read_words(b[next], WORDS, from_pivots + (k + next) * ROW_RUNS);
        }
        UNROLLED for (int r = 0; r < CELLS; r++) {
            UNROLLED for (int c = 0; c < WORDS; c++) {
                UNROLLED for (int next = 0; next < 2; next++) {
                    // Every other cell adds on the multiplier, which would idle, and takes a three-way min.
                    const bool multiplies = FUSED_MIN & !FLOATING & (WIDTH < 64) & (c % 2 == 0);
                    const WORD sum = multiplies ? a[next][r] * one + b[next][c] : add_words(a[next][r], b[next][c]);
                    best[r][c] = lesser_word(best[r][c], sum, has_sign);
                }
            }
        }
    }
}

// The first of a work-item's cells in its `r`th row.
INLINE global T* row_start(global T* tile, uint n, int r) {
    global T* row = tile + (ulong)row_of(place_in_group().y, r) * n + place_in_group().x * PACK;
#if PTX
    // Otherwise the compiler computes each cell's address afresh.
    __asm__("" : "+l"(row));
#endif
    return row;
}

INLINE T weight_in(WORD word, int lane) {
#if PACK == 2
    return word >> 16 * lane;
#else
    return word;
#endif
}

#if PACK == 2
#define HORIZON_WORD (HORIZON * 0x10001u)

// For a tile that lies wholly within the matrix, with aligned rows.
INLINE void merge_words(WORD best[CELLS][WORDS], global T* tile, uint n) {
    WORD kept[CELLS][WORDS];
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global const WORD* row = (global const WORD*)row_start(tile, n, r);
        UNROLLED for (int c = 0; c < WORDS; c++) kept[r][c] = row[c * SIDE];
    }
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global WORD* row = (global WORD*)row_start(tile, n, r);
        UNROLLED for (int c = 0; c < WORDS; c++) {
            // Sets the top bit of each half that is HORIZON, which makes it NONE.
            const WORD offered = best[r][c] | ((best[r][c] + 0x10001u) & 0x80008000u);
            row[c * SIDE] = lesser_word(kept[r][c], offered, false);
        }
    }
}
#else
#define HORIZON_WORD HORIZON
#endif

#if FLOATING && WIDTH == 32
// For a tile that lies wholly within the matrix, and sums without a sign. No other work-item has these cells: the
// atomics only save instructions, which floats are short of.
INLINE void merge_bits(WORD best[CELLS][WORDS], global T* tile, uint n) {
    UNROLLED for (int r = 0; r < CELLS; r++) {
        global int* row = (global int*)row_start(tile, n, r);
        UNROLLED for (int c = 0; c < WORDS; c++) atomic_min(row + c * SIDE, as_int(best[r][c]));
    }
}
#endif

// Rows whose cells are all read before the first is written.
#define BATCH 2

// No bounds are needed: the panels are FAR beyond the matrix's edge, so those sums never come under the horizon.
INLINE void merge(WORD best[CELLS][WORDS], global T* tile, uint n) {
    UNROLLED for (int top = 0; top < CELLS; top += BATCH) {
        T kept[BATCH][CELLS];
        UNROLLED for (int r = 0; r < BATCH; r++) {
            global T* row = row_start(tile, n, top + r);
            UNROLLED for (int c = 0; c < CELLS; c++) {
                const T offered = weight_in(best[top + r][c / PACK], c % PACK);
                kept[r][c] = offered < HORIZON ? row[c / PACK * PACK * SIDE + c % PACK] : offered;
            }
        }
        UNROLLED for (int r = 0; r < BATCH; r++) {
            global T* row = row_start(tile, n, top + r);
            UNROLLED for (int c = 0; c < CELLS; c++) {
                const T offered = weight_in(best[top + r][c / PACK], c % PACK);
                if (offered < kept[r][c]) row[c / PACK * PACK * SIDE + c % PACK] = offered;
            }
        }
    }
}

#define LINE_CELLS (128 / (WIDTH / 8))
#define ROW_LINES (TILE / LINE_CELLS)

// `rows` and `columns`, here and below, say how much of the tile lies within the matrix.
INLINE void prefetch_tile(global const T* tile, uint n, uint rows, uint columns) {
    UNROLLED for (int nth = 0; nth < TILE * ROW_LINES / GROUP; nth++) {
        const uint line = get_local_id(0) + nth * GROUP, row = line / ROW_LINES, column = line % ROW_LINES * LINE_CELLS;
        if (row >= rows || column >= columns) continue;
#if PTX
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(tile + (ulong)row * n + column));
#else
        prefetch(tile + (ulong)row * n + column, 1);
#endif
    }
}

typedef struct {
    Run to_pivots[DEPTH * COLUMN_RUNS], from_pivots[DEPTH * ROW_RUNS];
} Stage;

INLINE void update_quickly(global T* tile, uint n, uint rows, uint columns, global const Run* to_pivots,
                           global const Run* from_pivots, local Stage* stage, WORD one, bool has_sign) {
    const uint item = get_local_id(0);
    WORD best[CELLS][WORDS];
    UNROLLED for (int at = 0; at < CELLS * WORDS; at++) best[at / WORDS][at % WORDS] = HORIZON_WORD;

#pragma unroll 1
    for (uint first = 0; first < TILE; first += DEPTH) {
        Run to[COLUMN_LOADS], from[ROW_LOADS];
        UNROLLED for (int at = 0; at < COLUMN_LOADS; at++) to[at] = to_pivots[first * COLUMN_RUNS + at * GROUP + item];
        UNROLLED for (int at = 0; at < ROW_LOADS; at++) from[at] = from_pivots[first * ROW_RUNS + at * GROUP + item];
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int at = 0; at < COLUMN_LOADS; at++) stage->to_pivots[at * GROUP + item] = to[at];
        UNROLLED for (int at = 0; at < ROW_LOADS; at++) stage->from_pivots[at * GROUP + item] = from[at];
        barrier(CLK_LOCAL_MEM_FENCE);
#if !FLOATING || WIDTH == 64
        if (first == TILE / 2) prefetch_tile(tile, n, rows, columns);
#endif

        local const Run *a = stage->to_pivots + place_in_group().y, *b = stage->from_pivots + place_in_group().x;
        if (WIDTH == 32 ? has_sign : false) {
            relax_stage(best, a, b, one, true);
        } else {
            relax_stage(best, a, b, one, false);
        }
    }

#if PACK == 2
    if (rows >= TILE && columns >= TILE && (((size_t)tile | n * sizeof(T)) & 3) == 0) {
        merge_words(best, tile, n);
        return;
    }
#elif FLOATING && WIDTH == 32
    if (rows >= TILE && columns >= TILE && !has_sign) {
        merge_bits(best, tile, n);
        return;
    }
#endif
    merge(best, tile, n);
}

static void update_exactly(global T* tile, uint n, uint rows, uint columns, global const WORD* to_pivots,
                           global const T* from_pivots) {
#pragma unroll 1
    for (uint block = get_local_id(0); block < TILE * TILE / 16; block += GROUP) {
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

// The host limits the registers, so that several groups fit, and NVIDIA heeds that only in kernels of no set size.
#if PTX
#define UPDATE_GROUP
#else
#define UPDATE_GROUP GROUP_OF(GROUP)
#endif

// `one` is 1: an argument, so that the compiler cannot turn a multiplication by it back into an addition.
kernel UPDATE_GROUP void update(global T* matrix, ulong matrix_offset, uint n, global uint* status, global T* factors,
                                global uint* traits, global const Run* restrict row_panel,
                                global const Run* restrict column_panel, uint next_round, uint first_band, uint one) {
    local Stage stage;
    local Pivots pivots;
    const uint stripe = wrapped_tile(next_round, get_group_id(0), n);
    const uint band = wrapped_tile(next_round, first_band + get_group_id(1), n);
    uint column_traits = 0, row_traits = 0;
    UNROLLED for (int strip = 0; strip < STRIPS; strip++) {
        column_traits |= traits[PANEL_TRAITS(COLUMN_SIDE, band) + strip];
        row_traits |= traits[PANEL_TRAITS(ROW_SIDE, stripe) + strip];
    }

    global T* tile = matrix + matrix_offset + (ulong)band * TILE * n + stripe * TILE;
    const uint rows = n - band * TILE, columns = n - stripe * TILE, either = column_traits | row_traits;
    column_panel += (size_t)band * TILE * COLUMN_RUNS;
    row_panel += (size_t)stripe * TILE * ROW_RUNS;
    if (column_traits & row_traits & HAS_FINITE) {
        if (either & HAS_LARGE) {
            update_exactly(tile, n, rows, columns, (global const WORD*)column_panel, (global const T*)row_panel);
        } else {
            update_quickly(tile, n, rows, columns, column_panel, row_panel, &stage, one, either & HAS_SIGN * FLOATING);
        }
    }

    if (band == next_round && stripe == next_round) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        factor_tile(matrix + matrix_offset, n, next_round * TILE, status, factors, traits, &pivots);
    }
}
