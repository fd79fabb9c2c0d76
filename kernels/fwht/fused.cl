// Rows of length ORDER x 2^POWER_BITS, with a small Kronecker factor, in one pass over memory, for GPUs.
//
// Builds on element.cl, pass.cl, registers.cl and transfer.cl, with CHUNK_BITS = LANE_BITS <= POWER_BITS. A tile is
// whole rows, one after the other. Each work-item loads the ORDER vectors that the factor combines, so the factor
// takes the place of a first round.
//
// Macros:
//   ORDER         a multiple of 4, up to 64
//   FACTOR_ROWS   the factor, a ulong a row, with a bit set for each minus
//   POWER_BITS    at most log2(GROUP * LANES)
//
// Launch: one group of GROUP work-items for every GROUP * LANES >> POWER_BITS rows.
// Speed: bound by memory; the factor costs ORDER / 4 + 2 additions an element.

#define LENGTH (ORDER << POWER_BITS)
#define ROWS (GROUP * LANES >> POWER_BITS)

INLINE Place vector_place(Pass pass, Place origin, uint index, uint step) {
    origin.transform += ROWS == 1 ? 0 : (index + step) / LENGTH;
    origin.position = ROWS == 1 ? index + step : (index + step) % LENGTH;
    return origin;
}

INLINE Place first_row(uint tile) {
    Place origin = {tile * ROWS, 0, 0};
    return origin;
}

// Four inputs have only eight signed sums, up to an overall sign, and all the rows share them.
INLINE void multiply(const T *values, uint chunk, T *products) {
    const ulong rows[ORDER] = {FACTOR_ROWS};
    UNROLL for (uint first = 0; first < ORDER; first += 4) {
        const T *x = values + first * LANES + chunk;
        T left[2] = {x[0] + x[LANES], x[0] - x[LANES]};
        T right[2] = {x[2 * LANES] + x[3 * LANES], x[2 * LANES] - x[3 * LANES]};
        UNROLL for (uint row = 0; row < ORDER; row++) {
            bool negated = rows[row] >> first & 1;
            uint minus = (negated ? ~rows[row] : rows[row]) >> first;
            T a = left[minus >> 1 & 1], b = right[(minus >> 2 ^ minus >> 3) & 1];
            T sum = minus & 4 ? a - b : a + b;
            if (first == 0) products[row] = negated ? -sum : sum;
            else products[row] = negated ? products[row] - sum : products[row] + sum;
        }
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void fused(PASS_PARAMETERS) {
    local T shared[SHARED_LEN];
    const Pass pass = PASS;
    const Place origin = first_row(get_group_id(0));
    const uint index = (ITEM * LANES >> POWER_BITS) * LENGTH + (ITEM * LANES & MASK(POWER_BITS));
    const Padding padding = middle_padding(0);
    T values[REGISTERS];

    load_vectors(pass, origin, index, POWER_BITS, ORDER, values);
#if PREFETCH_DISTANCE
    prefetch_tile(pass, first_row(get_group_id(0) + PREFETCH_DISTANCE));
#endif

    butterflies_across_chunks(values, ORDER * LANES, MASK(POWER_BITS));
    EACH_CHUNK {
        T products[ORDER];
        multiply(values, chunk, products);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (uint row = 0; row < ORDER; row++) {
            // Slots add up only if the step is whole periods of the padding.
            uint step = row << POWER_BITS;
            bool adds_up = POWER_BITS >= REGISTER_BITS;
            shared[adds_up ? slot(padding, index) + slot(padding, step) : slot(padding, index + step)] = products[row];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        take(shared, padding, values, middle_layout(0), chunk);
    }
    remaining_rounds(shared, values, MASK(POWER_BITS));
    if (IS_HOLDER) store_vectors(pass, origin, values);
}
