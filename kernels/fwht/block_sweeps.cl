// The butterflies of block.cl. A sweep goes over many vectors, RADIX at a time, and does their stages in registers.
//
// Builds on range.cl, vectors.cl and block_cache.cl.
//
// Macro:
//   PART_BITS   log2 of the vectors in a part

#if 1 << PART_BITS < STEP_VECTORS
#error "a part must have at least the vectors of a step"
#endif

#define EACH_VECTOR UNROLL for (uint i = 0; i < RADIX; i++)

// The stage between the lanes whose numbers differ in `bit`. The compiler makes one shuffle of the loop.
INLINE Vector lane_butterflies(Vector v, uint bit) {
    Lanes given = {v}, partners, signs;
    UNROLL for (uint lane = 0; lane < LANES; lane++) {
        partners.lane[lane] = given.lane[lane ^ bit];
        signs.lane[lane] = lane & bit ? -1 : 1;
    }
    return v * signs.whole + partners.whole;
}

typedef struct {
    uint first, count;  // the vectors that it goes over
    uint start;         // the RADIX that it holds at a time differ in the bits of their number from this one on
    uint stages;        // bits of an element's index
    bool in_order;      // whether the tile is one run on each side that the sweep touches
    // The tile's first element on each side. The sweep uses the block in place of a null one.
    global const In *from;
    global Out *to;
} Sweep;

INLINE void butterflies(Sweep sweep, Vector *v) {
    UNROLL for (uint bit = 1; bit < LANES; bit *= 2) {
        if (sweep.stages & bit) EACH_VECTOR v[i] = lane_butterflies(v[i], bit);
    }
    UNROLL for (uint bit = 1; bit < RADIX; bit *= 2) {
        if (!(sweep.stages >> LANE_BITS >> sweep.start & bit)) continue;
        EACH_VECTOR {
            if (!(i & bit)) BUTTERFLY(Vector, v[i], v[i | bit]);
        }
    }
}

// How many elements past the tile's first a vector lies in memory. Those of numbers with no bit in common add up.
INLINE size_t offset_of(Pass pass, Sweep sweep, Strides strides, uint vector) {
    const Place corner = {0, 0, 0};
    return sweep.in_order ? vector * LANES : address(strides, locate(pass, corner, vector * LANES));
}

// Does the butterflies of the RADIX vectors of which `lowest` is the first.
INLINE void sweep_set(Pass pass, Sweep sweep, Traffic *traffic, local Vector *block, uint lowest) {
    local Vector *held = block + slot(lowest);
    Vector v[RADIX];
    if (sweep.from) {
        global const In *from = sweep.from + offset_of(pass, sweep, pass.source_strides, lowest);
        EACH_VECTOR {
            v[i] = widen_vector(WIDE(vload)(0, from + offset_of(pass, sweep, pass.source_strides, i << sweep.start)));
        }
        Vector seen = 0;
        EACH_VECTOR seen = PROBE(seen, v[i]);
        if (GUARDED) traffic->seen += seen;
    } else {
        EACH_VECTOR v[i] = held[slot(i << sweep.start)];
    }
    butterflies(sweep, v);
    if (sweep.to) {
        global Out *to = sweep.to + offset_of(pass, sweep, pass.destination_strides, lowest);
        EACH_VECTOR store_vector(pass, v[i], to + offset_of(pass, sweep, pass.destination_strides, i << sweep.start));
    } else {
        EACH_VECTOR held[slot(i << sweep.start)] = v[i];
    }
}

INLINE void sweep_sets(Pass pass, Sweep sweep, Traffic *traffic, local Vector *block) {
    const uint held_bits = MASK(RADIX_BITS) << sweep.start;
    uint lowest = sweep.first;
    for (uint step = 0; step < sweep.count / STEP_VECTORS; step++) {
        step_traffic(pass, traffic);
        _Pragma("unroll 1") for (uint set = 0; set < STEP_VECTORS / RADIX; set++) {
            sweep_set(pass, sweep, traffic, block, lowest);
            // Counts up in the other bits: the carry runs through those that are held.
            lowest = ((lowest | held_bits) + 1) & ~held_bits;
        }
    }
}

// The stages that a sweep from `start` can do.
INLINE uint swept(uint start) { return MASK(RADIX_BITS) << (start + LANE_BITS) | MASK(LANE_BITS); }

// The commonest sweeps, which are those within a part of a row, get code of their own, in which every offset is a
// constant. Returns whether `sweep` was the one from `start`.
INLINE bool try_usual_sweep(Pass pass, Sweep sweep, Traffic *traffic, local Vector *block, uint start) {
    const uint stages = start ? swept(start) & ~MASK(LANE_BITS) : swept(start);
    const bool is_within_a_part = start + RADIX_BITS <= PART_BITS, loads_late = start && sweep.from;
    if (!is_within_a_part || loads_late || !sweep.in_order || sweep.stages != stages) return false;
    const Sweep usual = {sweep.first, sweep.count, start, stages, true, start ? 0 : sweep.from, sweep.to};
    sweep_sets(pass, usual, traffic, block);
    return true;
}

INLINE void any_sweep(Pass pass, Sweep sweep, Traffic *traffic, local Vector *block) {
    if (try_usual_sweep(pass, sweep, traffic, block, 0)) return;
    if (try_usual_sweep(pass, sweep, traffic, block, RADIX_BITS)) return;
    if (try_usual_sweep(pass, sweep, traffic, block, 2 * RADIX_BITS)) return;
    sweep_sets(pass, sweep, traffic, block);
}

// The bit of a vector's number at which the sweep starts that takes the lowest of `stages`.
INLINE uint sweep_start(Pass pass, uint stages) {
    const uint bits = stages >> LANE_BITS;
    return bits ? min(popcount(~bits & (bits - 1)), pass.tile_bits - LANE_BITS - RADIX_BITS) : 0;
}
