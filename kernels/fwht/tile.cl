// Up to TILE_BITS stages of butterflies in one pass over memory, for GPUs.
//
// The tile stays in the group's registers, in the layouts that registers.cl shows. Each has a round of butterflies:
//
//   source --> first layout ==> middle layouts ==> last layout --> destination
//
//   ==>  through local memory          -->  in whole vectors or, with GATHER or SCATTER, through local memory too
//
// Builds on element.cl, pass.cl, range.cl, transfer.cl and registers.cl, with LANES = 4.
//
// Macros:
//   TILE_BITS   log2(GROUP) + REGISTER_BITS
//   GATHER      read element by element through local memory, for sources whose vectors are not whole runs
//   SCATTER     write so, for such destinations and for the dyadic and sequency orders
//   FOLD        do the next stage too, as the values are loaded; only in a first pass along rows, without GATHER, and
//               with the source apart from the destination
//
// Launch: one group of GROUP work-items a tile.
// Speed: bound by memory.

#if LANES != 4 || HOLDERS != GROUP || GROUP << REGISTER_BITS != 1 << TILE_BITS
#error "a tile is GROUP work-items of 2^REGISTER_BITS values, in vectors of 4"
#endif
#if FOLD && GATHER
#error "FOLD needs whole vectors"
#endif

#define FIRST_START (TILE_BITS - REGISTER_BITS + LANE_BITS)
// A work-item's elements of a chunk lie at OWN + STEP. With a fixed tile, all that depends on STEP is constant.
#define OWN (ITEM << CHUNK_BITS)
#define STEP (element * GROUP << CHUNK_BITS | chunk)
#ifdef FIXED_FIELDS
#define EACH_ELEMENT UNROLL for (uint element = 0; element < REGISTERS / CHUNKS; element++)
#else
#define EACH_ELEMENT _Pragma("unroll 2") for (uint element = 0; element < REGISTERS / CHUNKS; element++)
#endif

INLINE Place vector_place(Pass pass, Place origin, uint index, uint step) {
    return locate(pass, locate(pass, origin, index), step);
}

// Keeps any five neighbouring bits of an index in different banks.
INLINE Padding even_padding(void) {
    Padding padding = {5, 0, 10};
    return padding;
}

INLINE void gather(Pass pass, Place origin, local T *shared, T *values) {
    EACH_CHUNK {
        barrier(CLK_LOCAL_MEM_FENCE);
        local T *own = shared + slot(even_padding(), OWN);
        EACH_ELEMENT own[slot(even_padding(), STEP)] = read_element(pass, vector_place(pass, origin, OWN, STEP));
        barrier(CLK_LOCAL_MEM_FENCE);
        take(shared, even_padding(), values, vector_layout(FIRST_START), chunk);
    }
}

// A stage across two tiles: each group reads both, and keeps their sum or their difference. The two groups run at the
// same time, so the second reading comes from the cache.
INLINE void fold(Pass pass, Place origin, T *values) {
    const T sign = origin.position >> TILE_BITS & 1 ? -FOLD_WEIGHT : FOLD_WEIGHT;
    origin.position ^= 1u << TILE_BITS;
    // By halves, since two whole tiles would not fit in the registers.
    UNROLL for (uint v = 0; v < VECTORS; v += VECTORS / 2) {
        T other[REGISTERS];
        const uint index = item_index(vector_layout(FIRST_START)) | v << FIRST_START;
        load_vectors(pass, origin, index, FIRST_START, VECTORS / 2, other);
        UNROLL for (uint r = 0; r < REGISTERS / 2; r++) {
            values[v * LANES + r] = FOLD_WEIGHT * other[r] + sign * values[v * LANES + r];
        }
    }
}

// Both other orders reverse the position's bits. Visiting the tile with those bits reversed gives neighbouring
// work-items neighbouring outputs.
INLINE uint in_output_order(Pass pass, uint index) {
    if (!(pass.flags & (DYADIC | SEQUENCY))) return index;
    uint start = max(pass.column_bits, (uint)CHUNK_BITS), bits = max(box_bits(pass), start) - start;
    return (index & ~(MASK(bits) << start)) | reverse_bits(index >> start, bits) << start;
}

INLINE void scatter(Pass pass, Place origin, local T *shared, const T *values) {
    const Place first = locate(pass, origin, in_output_order(pass, OWN)), zero = {0, 0, 0};
    const uint first_output = reorder(pass, first.position);
    local const T *own = shared + slot(even_padding(), in_output_order(pass, OWN));
    EACH_CHUNK {
        barrier(CLK_LOCAL_MEM_FENCE);
        put(shared, even_padding(), values, vector_layout(LAST_START), chunk);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_ELEMENT {
            const uint step = in_output_order(pass, STEP);
            Place place = locate(pass, first, step);
            place.position = first_output ^ reorder(pass, locate(pass, zero, step).position);
            write_element(pass, place, own[slot(even_padding(), step)]);
        }
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void tile(PASS_PARAMETERS) {
    local T shared[SHARED_LEN] __attribute__((aligned(16)));
    local uint alarm;
    Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const Layout first = vector_layout(FIRST_START);
    T values[REGISTERS];

#if GATHER
    gather(pass, origin, shared, values);
#else
    load_vectors(pass, origin, item_index(first), FIRST_START, VECTORS, values);
#endif
#if FOLD
    fold(pass, origin, values);
    pass = after_shrinking(pass, FOLD_WEIGHT);
#endif
#if PREFETCH_DISTANCE
    prefetch_tile(pass, tile_origin(pass, get_group_id(0) + PREFETCH_DISTANCE));
#endif
    pass = make_room(pass, &alarm, VECTORS, values);

    butterflies_across_chunks(values, REGISTERS, pass.stages);
    uint stages = advance(shared, middle_padding(0), values, first, middle_layout(0), pass.stages);
    remaining_rounds(shared, values, stages);

#if SCATTER
    scatter(pass, origin, shared, values);
#else
    store_last_layout(pass, origin, values);
#endif
}
