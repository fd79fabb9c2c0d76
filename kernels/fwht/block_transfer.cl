// Copies a tile of block.cl between global memory and `block`, where the sweeps cannot read or write it themselves.
//
// Builds on range.cl, vectors.cl and block_cache.cl.

// Loads and stores go a stretch of 2^bits elements at a time.
INLINE uint stretch_bits(Pass pass, Strides strides) {
    return clamp(run_bits(pass, strides), (uint)LANE_BITS, (uint)STEP_BITS);
}

// Fills `count` vectors of `block`, from the vector `first` on.
INLINE void load(Pass pass, Traffic *traffic, Place origin, local Vector *block, uint first, uint count) {
    const uint bits = stretch_bits(pass, pass.source_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = first; start < first + count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        global const In *from = pass.source + address(pass.source_strides, place);
        local Vector *to = block + slot(start);
        if (start % STEP_VECTORS == 0) step_traffic(pass, traffic);
        if (is_source_run(pass, place, bits) && !(pass.flags & SIGNS_ON_LOAD)) {
            for (size_t v = 0; v < len; v++) to[v] = widen_vector(WIDE(vload)(v, from));
        } else {
            for (uint v = 0; v < len; v++) to[v] = read_vector(pass, locate(pass, place, v * LANES));
        }
    }
}

// Each step is probed by itself, so that none waits for the one before.
INLINE bool block_has_huge(local const Vector *block, uint first, uint count) {
    Vector seen = 0;
    for (uint start = first; start < first + count; start += STEP_VECTORS) {
        seen += probe_vectors(block + slot(start), STEP_VECTORS);
    }
    return is_huge(seen);
}

INLINE void shrink_block(local Vector *block, uint first, uint count, T shrink) {
    for (uint v = first; v < first + count; v++) block[slot(v)] *= shrink;
}

// Writes the whole tile in the natural order.
INLINE void store(Pass pass, Traffic *traffic, Place origin, local const Vector *block, bool streams) {
    const uint bits = stretch_bits(pass, pass.destination_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = 0; start < tile_vectors(pass); start += len) {
        const Place place = locate(pass, origin, start * LANES);
        const bool plain = is_destination_run(pass, place, bits) && !(pass.flags & SIGNS_ON_STORE);
        global Out *to = pass.destination + address(pass.destination_strides, place);
        local const Vector *from = block + slot(start);
        if (start % STEP_VECTORS == 0) step_traffic(pass, traffic);
        if (plain && streams && head_of(to) == 0) {
            for (size_t v = 0; v < len; v++) STREAM(narrow_vector(from[v] * pass.scale), (global WIDE(Out) *)to + v);
        } else if (plain) {
            for (size_t v = 0; v < len; v++) store_vector(pass, from[v], to + v * LANES);
        } else {
            for (uint v = 0; v < len; v++) write_vector(pass, locate(pass, place, v * LANES), from[v]);
        }
    }
}
