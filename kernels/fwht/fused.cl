// Rows of length ORDER x 2^POWER_BITS, with a small Kronecker factor, in one pass over memory, for GPUs.
//
// Builds on element.cl, pass.cl, range.cl, transfer.cl, registers.cl and small_factor.cl. Each work-item loads the
// ORDER vectors that the factor combines, so the factor takes the place of a first round.
//
//             <----- 2^POWER_BITS ----->
//   0         | item 0 | item 1 | ...  |     one row, seen as a matrix: the factor combines each column,
//   1         | item 0 | item 1 | ...  |     and the butterflies go along its lines
//   ORDER-1   | item 0 | item 1 | ...  |
//
// Launch: one group of GROUP work-items for every ROWS rows.
// Speed: bound by memory.

#if CHUNK_BITS != LANE_BITS || POWER_BITS < LANE_BITS || ROWS << POWER_BITS != GROUP * LANES || ORDER > VECTORS
#error "each work-item must hold one vector of each of the factor's rows, with a chunk for each lane"
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void fused(PASS_PARAMETERS) {
    local T shared[SHARED_LEN];
    local uint alarm;
    Pass pass = PASS;
    const Place origin = first_row(get_group_id(0));
    const uint index = (ITEM * LANES >> POWER_BITS) * LENGTH + (ITEM * LANES & MASK(POWER_BITS));
    const Padding padding = middle_padding(0);
    T values[REGISTERS];

    load_vectors(pass, origin, index, POWER_BITS, ORDER, values);
#if PREFETCH_DISTANCE
    prefetch_tile(pass, first_row(get_group_id(0) + PREFETCH_DISTANCE));
#endif
    pass = make_room(pass, &alarm, ORDER, values);

    butterflies_across_chunks(values, ORDER * LANES, MASK(POWER_BITS));
    EACH_CHUNK {
        T products[ORDER];
        multiply(values + chunk, LANES, products);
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
    if (IS_HOLDER) store_last_layout(pass, origin, values);
}
