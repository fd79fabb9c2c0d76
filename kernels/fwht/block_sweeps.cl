// The butterflies of block.cl. A sweep goes over many vectors, RADIX at a time, and does their stages in registers.
//
// Builds on vectors.cl and block_cache.cl.

#define EACH_VECTOR UNROLL for (uint i = 0; i < RADIX; i++)

// The stages within a vector.
INLINE Vector lane_butterflies(Vector v, uint stages) {
    const T p = 1, m = -p;
    if (stages & 1) v = v * (Vector)(p, m, p, m, p, m, p, m, p, m, p, m, p, m, p, m) + v.s1032547698badcfe;
    if (stages & 2) v = v * (Vector)(p, p, m, m, p, p, m, m, p, p, m, m, p, p, m, m) + v.s23016745ab89efcd;
    if (stages & 4) v = v * (Vector)(p, p, p, p, m, m, m, m, p, p, p, p, m, m, m, m) + v.s45670123cdef89ab;
    if (stages & 8) v = v * (Vector)(p, p, p, p, p, p, p, p, m, m, m, m, m, m, m, m) + v.s89abcdef01234567;
    return v;
}

// The stages between RADIX vectors. Here `stages` are bits of a vector's place in `v`.
INLINE void butterflies(Vector *v, uint stages) {
    UNROLL for (uint bit = 1; bit < RADIX; bit *= 2) {
        if (!(stages & bit)) continue;
        EACH_VECTOR {
            if (!(i & bit)) BUTTERFLY(Vector, v[i], v[i | bit]);
        }
    }
}

// Does `stages`, which are bits of an element's index, on `count` vectors. The RADIX that it holds at a time differ in
// the bits of their number from `start` on. It reads `from` and writes `to`, or `block` in place of a null one.
INLINE void sweep(Pass pass, Scout *scout, local Vector *block, uint count, uint start, uint stages,
                  global const In *from, global Out *to, bool stream) {
    const size_t step = 1 << start;
    for (uint set = 0; set < count / RADIX; set++) {
        const uint number = (set & MASK(start)) | set >> start << (start + RADIX_BITS);
        local Vector *held = block + slot(number);
        Vector v[RADIX];
        if (from) {
            EACH_VECTOR v[i] = widen_vector(vload16(i * step, from + number * LANES));
        } else {
            EACH_VECTOR v[i] = held[slot(i << start)];
        }
        fetch_ahead(pass, scout);
        UNROLL for (uint bit = 1; bit < LANES; bit *= 2) {
            if (stages & bit) EACH_VECTOR v[i] = lane_butterflies(v[i], bit);
        }
        butterflies(v, stages >> LANE_BITS >> start);
        if (!to) {
            EACH_VECTOR held[slot(i << start)] = v[i];
        } else if (stream) {
            EACH_VECTOR STREAM(narrow_vector(v[i] * pass.scale), (global WIDE(Out) *)to + number + i * step);
        } else {
            EACH_VECTOR store_vector(pass, v[i], to + number * LANES + i * step * LANES);
        }
    }
}

// The two commonest sweeps get code of their own, in which every offset is a constant.
INLINE void any_sweep(Pass pass, Scout *scout, local Vector *block, uint count, uint start, uint stages,
                      global const In *from, global Out *to, bool stream) {
    const uint lowest = MASK(LANE_BITS + RADIX_BITS), next = MASK(RADIX_BITS) << (LANE_BITS + RADIX_BITS);
    if (stages == lowest) sweep(pass, scout, block, count, 0, lowest, from, to, stream);
    else if (stages == next && !from) sweep(pass, scout, block, count, RADIX_BITS, next, 0, to, stream);
    else sweep(pass, scout, block, count, start, stages, from, to, stream);
}

// The bit of a vector's number at which the sweep starts that takes the lowest of `stages`.
INLINE uint sweep_start(Pass pass, uint stages) {
    const uint bits = stages >> LANE_BITS;
    return bits ? min(popcount(~bits & (bits - 1)), pass.tile_bits - LANE_BITS - RADIX_BITS) : 0;
}

// The stages that a sweep from `start` can do.
INLINE uint swept(uint start) { return MASK(RADIX_BITS) << (start + LANE_BITS) | MASK(LANE_BITS); }
