// A tile of fixed shape on its way through local memory, for tiles.cl and tile_pairs.cl.
//
// Each column of the tile becomes a piece of an output row. Memory is fastest where that piece (w) starts on a sector,
// so it is moved back into the halo: the last rows of the tile above. What it leaves at its end falls to the tile
// below. With SECTOR = 4, TILE_ROWS = 8, and output rows that are one element more than whole sectors apart:
//
//                  halo     |      tile
//   row        -4 -3 -2 -1  | 0 1 2 3 4 5 6 7
//   column 0    .  .  .  .  | w w w w w w w w
//   column 1    .  .  .  w  | w w w w w w w .
//   column 2    .  .  w  w  | w w w w w w . .
//   column 3    .  w  w  w  | w w w w w . . .
//
// Macros
//   TILE_ROWS, TILE_COLUMNS  powers of two from SECTOR to GROUP; the tile has at least GROUP words
//   HALO                     rows held above the tile: SECTOR, or 0 to keep every store inside the tile

#define IS_SIDE(side) (HAS_ONE_BIT(side) && (side) >= SECTOR && (side) <= GROUP)
#if !IS_SIDE(TILE_ROWS) || !IS_SIDE(TILE_COLUMNS)
#error "a tile's sides must be powers of two from SECTOR to GROUP"
#endif
#if TILE_ROWS * TILE_COLUMNS < GROUP * PACK
#error "a tile must have a word for each work-item"
#endif

#define ROW_WORDS (TILE_COLUMNS / PACK)
#define COLUMN_WORDS (TILE_ROWS / PACK)
#define HELD_ROWS (HALO + TILE_ROWS)
// A row keeps its place within a word, so it may need one word more. The odd pitch of every PACK rows spreads a column
// over the banks.
#define ROW_PITCH (ROW_WORDS + (PACK > 1))
#define PACK_PITCH (PACK * ROW_PITCH + 1)
#define TILE_WORDS (HELD_ROWS / PACK * PACK_PITCH)

// The part of a tile that lies in the matrix: rows `top` <= 0 to `bottom`, and `width` columns. With `spill`, the words
// at the ends of its rows may be read whole.
typedef struct {
    __global const T *corner;
    ulong stride;
    int top, bottom, width;
    bool spill;
} Tile;

INLINE uint row_start(uint held_row) { return held_row * ROW_PITCH + held_row / PACK; }

INLINE uint skew_of(Tile tile, uint row) {
#if PACK == 2 && !PTX
    // The same lowest bit as the product's. LLVM 15 and 16 for AMD narrow that product to one bit, and crash on it.
    return (phase(tile.corner, PACK) + (row & (uint)tile.stride)) % PACK;
#else
    return (phase(tile.corner, PACK) + row * (uint)tile.stride) % PACK;
#endif
}

INLINE uint slot(Tile tile, uint held_row, uint column) {
    return row_start(held_row) * PACK + skew_of(tile, held_row) + column;
}

// Loads what the main loop of `load_tile` leaves at the ends of misaligned rows.
INLINE void load_row_ends(__local WORD *held, Tile tile) {
    if (tile.spill) {
#pragma unroll 1
        for (int row = tile.top + get_local_id(0); row < tile.bottom; row += GROUP) {
            const uint skew = skew_of(tile, row);
            __global const T *const last = tile.corner + row * (long)tile.stride + TILE_COLUMNS - skew;
            if (tile.width + skew > TILE_COLUMNS) held[row_start(HALO + row) + ROW_WORDS] = load_word(last, true);
        }
        return;
    }
#pragma unroll 1
    for (int i = get_local_id(0); i < (tile.bottom - tile.top) * ENDS; i += GROUP) {
        const int row = tile.top + i / ENDS;
        __global const T *const segment = tile.corner + row * (long)tile.stride;
        const int column = loose_element(segment, tile.width, i % ENDS);
        if (column >= 0) ((__local T *)held)[slot(tile, HALO + row, column)] = segment[column];
    }
}

#define LOAD_STEP (GROUP / ROW_WORDS)
#define LOADS ((HELD_ROWS + LOAD_STEP - 1) / LOAD_STEP)

INLINE void load_tile(__local WORD *held, Tile tile) {
    // A work-item's rows are a multiple of PACK apart, so its word starts at the same column in each.
    const int x = get_local_id(0) % ROW_WORDS, y = get_local_id(0) / ROW_WORDS;
    const int column = x * PACK - skew_of(tile, y), slack = tile.spill ? PACK - 1 : 0;
    const bool moves = (column >= -slack) & (column + PACK <= tile.width + slack);
    __global const T *next = settled(tile.corner + (y - HALO) * (long)tile.stride + column);

    // Every load is issued before the first is used.
    WORD words[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++, next = settled(next + LOAD_STEP * tile.stride)) {
        const int step = k * LOAD_STEP - HALO;
        words[k] = load_word(next, moves & (step >= 0 || step >= tile.top - y) & (step < tile.bottom - y));
    }
    if ((phase(tile.corner, PACK) | (uint)tile.stride | tile.width) % PACK) load_row_ends(held, tile);
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        const bool is_held = (k + 1) * LOAD_STEP <= HELD_ROWS || k * LOAD_STEP + y < HELD_ROWS;
        if (moves & is_held) (held + k * LOAD_STEP / PACK * PACK_PITCH)[row_start(y) + x] = words[k];
    }
}

#define STORE_STEP (GROUP / COLUMN_WORDS)
#define STORES (TILE_COLUMNS / STORE_STEP)

// Writes the tile's columns as rows. With `shifted`, each is moved back into the halo until it starts on a sector.
INLINE void store_tile(__local const WORD *held, Tile tile, __global T *corner, ulong stride, bool shifted) {
    __local const T *const elements = (__local const T *)held;
    const uint x = get_local_id(0) % COLUMN_WORDS, y = get_local_id(0) / COLUMN_WORDS;
    __global T *next = settled(corner + y * stride);
    // Likewise, its output rows all start at the same place within a word.
    const uint first_phase = phase(next, SECTOR), within = -first_phase % PACK;

    WORD words[STORES];
    int rows[STORES];
#pragma unroll
    for (uint k = 0; k < STORES; k++) {
        const uint shift = (first_phase + k * STORE_STEP % SECTOR * (uint)stride) & (shifted ? SECTOR - 1 : PACK - 1);
        rows[k] = x * PACK - shift;
        __local const T *const pack = elements + (uint)max(HALO + rows[k], 0) / PACK * (PACK_PITCH * PACK);
        Word word;
#pragma unroll
        for (uint e = 0; e < PACK; e++) word.element[e] = (pack + slot(tile, within + e, y))[k * STORE_STEP];
        words[k] = word.whole;
    }
#pragma unroll
    for (int k = 0; k < STORES; k++, next = settled(next + STORE_STEP * stride)) {
        const bool inside = (rows[k] >= tile.top) & (rows[k] + PACK <= tile.bottom);
        if (inside & (k * STORE_STEP < tile.width - (int)y)) store_word(next + rows[k], words[k]);
    }

    if ((phase(corner, PACK) | (uint)stride | tile.bottom) % PACK == 0) return;
    // A shifted piece has loose elements only where it meets an edge of the matrix.
    const int first_end = tile.top == 0 ? 0 : PACK, ends = shifted && tile.bottom == TILE_ROWS ? PACK : ENDS;
    for (int loose = first_end + get_local_id(0) % PACK; loose < ends; loose += PACK) {
#pragma unroll 1
        for (int column = get_local_id(0) / PACK; column < tile.width; column += GROUP / PACK) {
            __global T *const line = corner + column * stride;
            const int shift = shifted ? phase(line, SECTOR) : 0;
            const int begin = max(tile.top, -shift), end = min(tile.bottom, TILE_ROWS - shift);
            const int at = loose_element(line + begin, end - begin, loose);
            if (at >= 0) line[begin + at] = elements[slot(tile, HALO + begin + at, column)];
        }
    }
}
