// Rows that are little more than a small Kronecker factor, such as those of 12, in one pass over memory, for GPUs.
//
// Builds on element.cl, pass.cl, range.cl, transfer.cl and small_factor.cl, with LANES = 4. A work-item transforms one
// row by itself. Its row would be a poor thing to read from global memory, so the tile passes through local memory, in
// and out. With rows of three vectors, the work-items that handle each vector are:
//
//   to and from global memory   0 1 2 | 3 4 5 | 6 7 8 | ...
//   in the arithmetic           0 0 0 | 1 1 1 | 2 2 2 | ...
//
// Macros:
//   GROUP_BITS   log2 of the work-items in a group
//   PITCH        vectors from one row to the next in local memory; odd, so that neighbours meet different banks
//
// Launch: one group for every ROWS rows.
// Speed: bound by memory.

#define ROW_VECTORS (LENGTH / LANES)

#if LANES != 4 || ROWS != 1 << GROUP_BITS || LENGTH > REGISTERS || PITCH < ROW_VECTORS
#error "each work-item must hold one row, in vectors of 4"
#endif

// The slot of the vector that this work-item moves in its turn `v`.
INLINE uint moved_slot(uint v) {
    const uint vector = v * ROWS + ITEM;
    return vector / ROW_VECTORS * PITCH + vector % ROW_VECTORS;
}

INLINE Vector vector_at(const T *values, uint v) {
    return (Vector)(values[4 * v], values[4 * v + 1], values[4 * v + 2], values[4 * v + 3]);
}

INLINE void set_vector(T *values, uint v, Vector whole) {
    const Lanes lanes = {whole};
    EACH_LANE values[v * LANES + lane] = lanes.lane[lane];
}

INLINE void transform_row(T *values) {
    const uint width = 1 << POWER_BITS;
    UNROLL for (uint bit = 1; bit < width; bit *= 2) {
        UNROLL for (uint r = 0; r < LENGTH; r++) {
            if (!(r & bit)) BUTTERFLY(T, values[r], values[r | bit]);
        }
    }
    UNROLL for (uint column = 0; column < width; column++) {
        T products[ORDER];
        multiply(values + column, width, products);
        UNROLL for (uint row = 0; row < ORDER; row++) values[row * width + column] = products[row];
    }
}

kernel __attribute__((reqd_work_group_size(ROWS, 1, 1))) void short_rows(PASS_PARAMETERS) {
    local Vector shared[ROWS * PITCH];
    local uint alarm;
    Pass pass = PASS;
    const Place origin = first_row(get_group_id(0));
    T values[REGISTERS];

    load_vectors(pass, origin, ITEM * LANES, GROUP_BITS + LANE_BITS, ROW_VECTORS, values);
    pass = make_room(pass, &alarm, ROW_VECTORS, values);
    EACH_VECTOR(ROW_VECTORS) shared[moved_slot(v)] = vector_at(values, v);
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_VECTOR(ROW_VECTORS) set_vector(values, v, shared[ITEM * PITCH + v]);
    transform_row(values);
    EACH_VECTOR(ROW_VECTORS) shared[ITEM * PITCH + v] = vector_at(values, v);
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_VECTOR(ROW_VECTORS) set_vector(values, v, shared[moved_slot(v)]);
    store_vectors(pass, origin, ITEM * LANES, GROUP_BITS + LANE_BITS, ROW_VECTORS, values);
}
