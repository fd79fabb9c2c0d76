// A tile of fixed shape on its way through local memory, for tiles.cl and tile_pairs.cl.
//
// Macros
//   TILE_ROWS, TILE_COLUMNS  powers of two from SECTOR to GROUP words; the tile has at least GROUP words
//   HALO                     rows held above the tile: SECTOR, or 0 to keep every store inside the tile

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

INLINE uint skew_of(Tile tile, uint row) { return (phase(tile.corner, PACK) + row * (uint)tile.stride) % PACK; }

INLINE uint slot(Tile tile, uint held_row, uint column) {
    return row_start(held_row) * PACK + skew_of(tile, held_row) + column;
}

// Loads what the main loop of `load_tile` leaves at the ends of misaligned rows.
INLINE void load_row_ends(__local WORD *held, Tile tile) {
    if (tile.spill) {
        for (int row = tile.top + get_local_id(0); row < tile.bottom; row += GROUP) {
            const uint skew = skew_of(tile, row);
            __global const T *const last = tile.corner + row * (long)tile.stride + TILE_COLUMNS - skew;
            if (tile.width + skew > TILE_COLUMNS) held[row_start(HALO + row) + ROW_WORDS] = load_word(last);
        }
        return;
    }
    for (int i = get_local_id(0); i < (tile.bottom - tile.top) * ENDS; i += GROUP) {
        const int row = tile.top + i / ENDS;
        __global const T *const segment = tile.corner + row * (long)tile.stride;
        const int column = loose_element(segment, tile.width, i % ENDS);
        if (column >= 0) ((__local T *)held)[slot(tile, HALO + row, column)] = segment[column];
    }
}

#define LOAD_STEP (GROUP / ROW_WORDS)
#define LOADS ((HELD_ROWS + LOAD_STEP - 1) / LOAD_STEP)

// Whether a work-item loads its word of row `y + k * LOAD_STEP - HALO`.
INLINE bool loads(Tile tile, uint x, uint y, uint k) {
    const int row = y + k * LOAD_STEP - HALO, column = x * PACK - skew_of(tile, y + k * LOAD_STEP % PACK);
    const int slack = tile.spill ? PACK - 1 : 0;
    return (k * LOAD_STEP >= HALO || row >= tile.top) && row < tile.bottom && column >= -slack &&
           column + PACK <= tile.width + slack;
}

INLINE void load_tile(__local WORD *held, Tile tile) {
    const uint x = get_local_id(0) % ROW_WORDS, y = get_local_id(0) / ROW_WORDS;
    __global const T *const first = tile.corner + ((long)y - HALO) * (long)tile.stride + x * PACK;

    // Every load is issued before the first is used.
    WORD words[LOADS];
#pragma unroll
    for (uint k = 0; k < LOADS; k++) {
        __global const T *const from = first - skew_of(tile, y + k * LOAD_STEP % PACK) + k * LOAD_STEP * tile.stride;
        words[k] = loads(tile, x, y, k) ? load_word(from) : (WORD)0;
    }
    if ((phase(tile.corner, PACK) | (uint)tile.stride | tile.width) % PACK) load_row_ends(held, tile);
#pragma unroll
    for (uint k = 0; k < LOADS; k++) {
        const uint start = row_start(y + k * LOAD_STEP % PACK) + k * LOAD_STEP / PACK * PACK_PITCH;
        if (loads(tile, x, y, k)) held[start + x] = words[k];
    }
}

#define STORE_STEP (GROUP / COLUMN_WORDS)
#define STORES (TILE_COLUMNS / STORE_STEP)

// Writes the tile's columns as rows. With `shifted`, each is moved back into the halo until it starts on a sector.
INLINE void store_tile(__local const WORD *held, Tile tile, __global T *corner, ulong stride, bool shifted) {
    __local const T *const elements = (__local const T *)held;
    const uint x = get_local_id(0) % COLUMN_WORDS, y = get_local_id(0) / COLUMN_WORDS;
    __global T *const first = corner + y * stride;

    WORD words[STORES];
    int rows[STORES];
#pragma unroll
    for (uint k = 0; k < STORES; k++) {
        // Written so that the compiler sees which of these repeat from one k to another.
        const uint shift = phase(first + k * STORE_STEP % SECTOR * stride, SECTOR) & (shifted ? SECTOR - 1 : PACK - 1);
        const uint within = -phase(first + k * STORE_STEP % PACK * stride, PACK) % PACK;
        rows[k] = x * PACK - shift;
        const uint start = (uint)max(HALO + rows[k], 0) / PACK * (PACK_PITCH * PACK) + k * STORE_STEP;
        Word word;
#pragma unroll
        for (uint e = 0; e < PACK; e++) word.element[e] = (elements + start)[slot(tile, within + e, y)];
        words[k] = word.whole;
    }
#pragma unroll
    for (int k = 0; k < STORES; k++) {
        if (k * STORE_STEP < tile.width - (int)y && rows[k] >= tile.top && rows[k] + PACK <= tile.bottom) {
            store_word(first + rows[k] + k * STORE_STEP * stride, words[k]);
        }
    }

    const bool at_edge = tile.top == 0 || tile.bottom < TILE_ROWS;
    if (at_edge && (phase(corner, PACK) | (uint)stride | tile.bottom) % PACK) {
        for (uint i = get_local_id(0); i < tile.width * ENDS; i += GROUP) {
            const uint column = i / ENDS;
            __global T *const line = corner + column * stride;
            const int shift = shifted ? phase(line, SECTOR) : 0;
            const int begin = max(tile.top, -shift), end = min(tile.bottom, TILE_ROWS - shift);
            const int at = loose_element(line + begin, end - begin, i % ENDS);
            if (at >= 0) line[begin + at] = elements[slot(tile, HALO + begin + at, column)];
        }
    }
}
