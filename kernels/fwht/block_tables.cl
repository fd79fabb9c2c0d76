// The Kronecker factor, of any order, as a pass of its own, for CPUs.
//
// Builds on element.cl, pass.cl, range.cl and vectors.cl, with LANES = 16. The pass has no high bits: a work-item
// multiplies a stack of `order` tiles by the factor. Every entry of the factor is 1 or -1, so four rows of the stack
// have only 16 signed sums. With a table of those in the innermost cache, one addition does the work of four
// multiplications.
//
//   `shared`:   | table 0: 16 tiles | table 1 | table 2 | table 3 | the products so far: `order` tiles |
//
// Macros:
//   TILE_BITS   log2 of the elements in a tile
//   TERMS       rows of the stack that a table sums
//   TABLES      tables made in each step
//
// `factor` has a byte for each step, row and table, in that order, with a bit set for each minus.
//
// Launch: one work-item a stack, in groups of one.
// Speed: bound by the innermost cache, from which an element takes `order` / 4 values.

#if LANES != 16 || TILE_BITS < LANE_BITS || TERMS != 4
#error "the kernel needs tiles of whole vectors of 16, and tables of four terms"
#endif

#define TILE_VECTORS (1 << (TILE_BITS - LANE_BITS))
#define TABLE_VECTORS (TILE_VECTORS << TERMS)

INLINE void make_table(Pass pass, Place origin, uint order, uint first_row, T shrink, local Vector *table) {
    _Pragma("unroll 1") for (uint v = 0; v < TILE_VECTORS; v++) {
        // The rows wait in the table's first entries, so that the code that reads them is there only once.
        _Pragma("unroll 1") for (uint term = 0; term < TERMS; term++) {
            const Place place = stack_place(pass, origin, first_row + term, v * LANES);
            table[term * TILE_VECTORS + v] = first_row + term < order ? read_vector(pass, place) * shrink : 0;
        }
        const Vector a = table[v], b = table[TILE_VECTORS + v];
        const Vector c = table[2 * TILE_VECTORS + v], d = table[3 * TILE_VECTORS + v];
        const Vector low[4] = {a + b, b - a, a - b, -a - b}, high[4] = {c + d, d - c, c - d, -c - d};
        UNROLL for (uint entry = 0; entry < 16; entry++) {
            table[entry * TILE_VECTORS + v] = low[entry % 4] + high[entry / 4];
        }
    }
}

INLINE void multiply_stack(Pass pass, Place origin, global const uchar *restrict factor, uint order, T shrink,
                           local Vector *shared) {
    local Vector *products = shared + TABLES * TABLE_VECTORS;
    for (uint cell = 0; cell < order * TILE_VECTORS; cell++) products[cell] = 0;
    for (uint first_row = 0; first_row < order; first_row += TABLES * TERMS) {
        _Pragma("unroll 1") for (uint table = 0; table < TABLES; table++) {
            make_table(pass, origin, order, first_row + table * TERMS, shrink, shared + table * TABLE_VECTORS);
        }
        for (size_t row = 0; row < order; row++, factor += TABLES) {
            local const Vector *entries[TABLES];
            UNROLL for (uint table = 0; table < TABLES; table++) {
                entries[table] = shared + table * TABLE_VECTORS + (size_t)factor[table] * TILE_VECTORS;
            }
            UNROLL for (uint v = 0; v < TILE_VECTORS; v++) {
                Vector sum = entries[0][v];
                UNROLL for (uint table = 1; table < TABLES; table++) sum += entries[table][v];
                products[row * TILE_VECTORS + v] += sum;
            }
        }
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void block_tables(
    PASS_PARAMETERS, global const uchar *restrict factor, uint order, local Vector *shared) {
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    local const Vector *products = shared + TABLES * TABLE_VECTORS;

    // Nothing has been written yet, so a stack with huge products can start again.
    T shrink = 1;
    for (;;) {
        multiply_stack(pass, origin, factor, order, shrink, shared);
        if (!GUARDED || shrink == shrink_for(pass) || !is_huge(probe_vectors(products, order * TILE_VECTORS))) break;
        shrink = shrink_for(pass);
    }
    for (uint cell = 0; cell < order * TILE_VECTORS; cell++) {
        const Place place = stack_place(pass, origin, cell / TILE_VECTORS, cell % TILE_VECTORS * LANES);
        write_vector(after_shrinking(pass, shrink), place, products[cell]);
    }
}
