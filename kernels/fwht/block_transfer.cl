// Copies a tile of block.cl between global memory and `block`, where the sweeps cannot read or write it themselves.
//
// Builds on vectors.cl and block_cache.cl.
//
// Macro:
//   STREAM_FROM   the size, in elements, from which outputs bypass the cache

// Whether stores from `to` on bypass the cache. In place the tile is still cached, so that would gain nothing.
INLINE bool streams(Pass pass, global Out *to) {
    const bool large = pass.transforms * pass.destination_strides.transform >= STREAM_FROM;
    return large && (size_t)pass.source != (size_t)pass.destination && (size_t)to % sizeof(WIDE(Out)) == 0;
}

// Loads and stores go a stretch of 2^bits elements at a time.
INLINE uint stretch_bits(Pass pass, Strides strides) {
    return clamp(run_bits(pass, strides), (uint)LANE_BITS, (uint)RADIX_BITS + LANE_BITS);
}

// Fills `count` vectors of `block`, from the vector `first` on.
INLINE void load(Pass pass, Scout *scout, Place origin, local Vector *block, uint first, uint count) {
    const uint bits = stretch_bits(pass, pass.source_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = first; start < first + count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        global const In *from = pass.source + address(pass.source_strides, place);
        local Vector *to = block + slot(start);
        if (start % RADIX == 0) fetch_ahead(pass, scout);
        if (is_source_run(pass, place, bits) && !(pass.flags & SIGNS_ON_LOAD)) {
            for (size_t v = 0; v < len; v++) to[v] = widen_vector(vload16(v, from));
        } else {
            for (uint v = 0; v < len; v++) to[v] = read_vector(pass, locate(pass, place, v * LANES));
        }
    }
}

// Writes the whole tile, which has `count` vectors, in the natural order.
INLINE void store(Pass pass, Scout *scout, Place origin, local const Vector *block, uint count) {
    const uint bits = stretch_bits(pass, pass.destination_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = 0; start < count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        const bool plain = is_destination_run(pass, place, bits) && !(pass.flags & SIGNS_ON_STORE);
        global Out *to = pass.destination + address(pass.destination_strides, place);
        local const Vector *from = block + slot(start);
        if (start % RADIX == 0) fetch_ahead(pass, scout);
        if (plain && streams(pass, to)) {
            for (size_t v = 0; v < len; v++) STREAM(narrow_vector(from[v] * pass.scale), (global WIDE(Out) *)to + v);
        } else if (plain) {
            for (size_t v = 0; v < len; v++) store_vector(pass, from[v], to + v * LANES);
        } else {
            for (uint v = 0; v < len; v++) write_vector(pass, locate(pass, place, v * LANES), from[v]);
        }
    }
}
