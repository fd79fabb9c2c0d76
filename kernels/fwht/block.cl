// As many stages of butterflies as fit a cache, in one pass over memory, for CPUs.
//
// Builds on element.cl, pass.cl and vectors.cl, with LANES = 16. A work-item copies its tile into `block`, where the
// power-of-two strides are padded so that they do not collide in the cache. The lowest four stages are shuffles
// within a vector. The others take sweeps of up to RADIX_BITS stages: first within each part that fits the innermost
// cache, then across the parts.
//
// Macros:
//   RADIX_BITS   3 or 4, as the vector registers allow
//   PART_BITS    log2 of the vectors in a part
//
// `block` has room for the tile and one more vector in every 64.
//
// Launch: one work-item a tile, in groups of one.
// Speed: bound by memory.

INLINE uint slot(uint vector) { return vector + (vector >> 6); }

INLINE Vector lane_butterflies(Vector v, uint stages) {
    const T p = 1, m = -p;
    if (stages & 1) v = v * (Vector)(p, m, p, m, p, m, p, m, p, m, p, m, p, m, p, m) + v.s1032547698badcfe;
    if (stages & 2) v = v * (Vector)(p, p, m, m, p, p, m, m, p, p, m, m, p, p, m, m) + v.s23016745ab89efcd;
    if (stages & 4) v = v * (Vector)(p, p, p, p, m, m, m, m, p, p, p, p, m, m, m, m) + v.s45670123cdef89ab;
    if (stages & 8) v = v * (Vector)(p, p, p, p, p, p, p, p, m, m, m, m, m, m, m, m) + v.s89abcdef01234567;
    return v;
}

// The stages from bit `start` of a vector's number, `bits` of them, on `count` vectors.
INLINE void sweep(local Vector *block, uint count, uint start, const uint bits) {
    for (uint set = 0; set < count >> bits; set++) {
        local Vector *first = block + slot((set & MASK(start)) | set >> start << (start + bits));
        Vector v[1 << RADIX_BITS];
        UNROLL for (uint i = 0; i < 1 << RADIX_BITS; i++) {
            if (i < 1 << bits) v[i] = first[slot(i << start)];
        }
        UNROLL for (uint bit = 1; bit < 1 << RADIX_BITS; bit *= 2) {
            UNROLL for (uint i = 0; i < 1 << RADIX_BITS; i++) {
                if ((i | bit) >= 1 << bits || i & bit) continue;
                Vector sum = v[i] + v[i | bit];
                v[i | bit] = v[i] - v[i | bit];
                v[i] = sum;
            }
        }
        UNROLL for (uint i = 0; i < 1 << RADIX_BITS; i++) {
            if (i < 1 << bits) first[slot(i << start)] = v[i];
        }
    }
}

// `stages` is one run of bits.
INLINE void sweeps(local Vector *block, uint count, uint stages) {
    while (stages) {
        uint start = popcount(~stages & (stages - 1)), bits = min(popcount(stages), (uint)RADIX_BITS);
        if (bits == 1) sweep(block, count, start, 1);
        else if (bits == 2) sweep(block, count, start, 2);
        else if (bits == 3) sweep(block, count, start, 3);
        else sweep(block, count, start, RADIX_BITS);
        stages &= ~(MASK(bits) << start);
    }
}

// The longest runs, in bits, that a tile's loads or stores take at once.
INLINE uint stretch_bits(Pass pass, Strides strides) {
    return clamp(run_bits(pass, strides), (uint)LANE_BITS, min(pass.tile_bits, 6u + LANE_BITS));
}

INLINE uint stretch_position(Pass pass, Place place, uint vector) { return locate(pass, place, vector * LANES).position; }

INLINE void load(Pass pass, Place origin, local Vector *block, uint first, uint count) {
    const uint bits = stretch_bits(pass, pass.source_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = first; start < first + count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        local Vector *to = block + slot(start);
        if (is_source_run(pass, place, bits)) {
            global const In *from = pass.source + address(pass.source_strides, place);
            for (uint v = 0; v < len; v++) {
                to[v] = lane_butterflies(read_run(pass, from + v * LANES, stretch_position(pass, place, v)), pass.stages);
            }
        } else {
            for (uint v = 0; v < len; v++) to[v] = lane_butterflies(read_vector(pass, locate(pass, place, v * LANES)), pass.stages);
        }
    }
}

INLINE void store(Pass pass, Place origin, local const Vector *block, uint count) {
    const uint bits = stretch_bits(pass, pass.destination_strides), len = 1u << (bits - LANE_BITS);
    for (uint start = 0; start < count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        local const Vector *from = block + slot(start);
        if (is_destination_run(pass, place, bits)) {
            global Out *to = pass.destination + address(pass.destination_strides, place);
            for (uint v = 0; v < len; v++) write_run(pass, to + v * LANES, stretch_position(pass, place, v), from[v]);
        } else {
            for (uint v = 0; v < len; v++) write_vector(pass, locate(pass, place, v * LANES), from[v]);
        }
    }
}

// The high bits are the position's top ones, so the values that differ only in them fill one run of outputs.
INLINE void store_reordered(Pass pass, Place origin, local const T *block) {
    const uint span = 1u << pass.high_bits, shift = pass.column_bits + pass.low_bits;
    const uint columns = min(1u << pass.column_bits, pass.columns - origin.column);
    const bool sequency = pass.flags & SEQUENCY;
    for (uint line = 0; line < 1u << (pass.tile_bits - pass.high_bits - pass.column_bits); line++) {
        const uint first = (line & MASK(pass.low_bits)) << pass.column_bits | line >> pass.low_bits << box_bits(pass);
        Place place = locate(pass, origin, first);
        if (place.transform >= pass.transforms) return;
        place.position = reorder(pass, place.position) & ~(span - 1);
        uint high = sequency & place.position >> pass.high_bits;
        for (uint output = 0; output < span; output++, place.position++) {
            for (uint column = 0; column < columns; column++) {
                uint index = first + (high << shift) + column;
                place.column = origin.column + column;
                write_element(pass, place, block[slot(index / LANES) * LANES + index % LANES]);
            }
            // Counting up changes one bit of a Gray code and a run of low bits of a plain number; here, reversed.
            uint lowest = span >> popcount(output ^ (output + 1));
            high ^= sequency ? lowest : span - lowest;
        }
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void block(PASS_PARAMETERS, local Vector *block) {
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const uint count = 1u << (pass.tile_bits - LANE_BITS), part = min(count, 1u << PART_BITS);
    const uint stages = pass.stages >> LANE_BITS;
    for (uint first = 0; first < count; first += part) {
        load(pass, origin, block, first, part);
        sweeps(block + slot(first), part, stages & (part - 1));
    }
    sweeps(block, count, stages & ~(part - 1));
    if (pass.flags & (DYADIC | SEQUENCY)) store_reordered(pass, origin, (local const T *)block);
    else store(pass, origin, block, count);
}
