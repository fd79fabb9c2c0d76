// What a CPU core keeps in its caches for block.cl: this tile, the next one on its way in, and the last on its way out.
//
// A tile waits in a block of local memory. Spare vectors keep its power-of-two strides from colliding in the cache.
// With PADDING_BITS = 2:
//
//   vector of the tile   0 1 2 3 . 4 5 6 7 .  8  9 ...
//   slot in the block    0 1 2 3 4 5 6 7 8 9 10 11 ...
//
// Builds on element.cl and pass.cl.
//
// Macros:
//   RADIX_BITS     log2 of the vectors that are in registers at a time: 1 to 4, as the device allows
//   PADDING_BITS   a block has one spare vector after every 2^PADDING_BITS
//   STEP_BITS      log2 of the elements that are worked on between two steps of the traffic; a tile has at least those

#define RADIX (1 << RADIX_BITS)
#define STEP_VECTORS (1 << (STEP_BITS - LANE_BITS))
#define CACHE_LINE_BYTES 64

#if RADIX_BITS < 1 || RADIX_BITS > 4 || RADIX > STEP_VECTORS || STEP_VECTORS > 1 << PADDING_BITS
#error "RADIX_BITS must be from 1 to 4, with RADIX vectors within a step, and a step between two spare vectors"
#endif

INLINE uint slot(uint vector) { return vector + (vector >> PADDING_BITS); }

INLINE T value_at(local const Vector *block, uint index) {
    return ((local const T *)block)[slot(index / LANES) * LANES + index % LANES];
}

INLINE uint tile_vectors(Pass pass) { return 1u << (pass.tile_bits - LANE_BITS); }

// What moves to and from memory beside the arithmetic, a little at a time, so that neither waits for the other. Each
// direction counts vectors up to its end.
typedef struct {
    uint vectors_a_step;
    global const In *next;  // the next tile, in one run
    uint fetched, fetch_end;
    local const T *last;  // the last tile, from its first value whose place in memory is aligned
    global WIDE(Out) *last_to;
    uint streamed, stream_end;
    Vector seen;  // what the probe has found in the values that sweeps have loaded
} Traffic;

INLINE void fetch_next(Traffic *traffic) {
    const size_t end = min(traffic->fetched + traffic->vectors_a_step, traffic->fetch_end);
    for (size_t at = traffic->fetched * LANES; at < end * LANES; at += CACHE_LINE_BYTES / sizeof(In)) {
        FETCH(traffic->next + at, 2);
    }
    traffic->fetched = end;
}

INLINE void stream_last(Pass pass, Traffic *traffic, uint most_vectors) {
    const uint end = min(traffic->streamed + most_vectors, traffic->stream_end);
    for (uint v = traffic->streamed; v < end; v++) {
        STREAM(narrow_vector(WIDE(vload)(slot(v), traffic->last) * pass.scale), traffic->last_to + v);
    }
    traffic->streamed = end;
}

// Loads, sweeps and stores each call this once for every STEP_VECTORS that they handle.
INLINE void step_traffic(Pass pass, Traffic *traffic) {
    fetch_next(traffic);
    stream_last(pass, traffic, traffic->vectors_a_step);
}

// Only whole, aligned vectors can be streamed. This is how many elements lie before the first.
INLINE uint head_of(global const Out *to) { return -(size_t)to / sizeof(Out) % LANES; }

// Hands a finished tile, which goes to the run at `to`, over to the traffic.
INLINE void trail(Pass pass, Traffic *traffic, local Vector *block, global Out *to) {
    stream_last(pass, traffic, traffic->stream_end);
    const uint vectors = tile_vectors(pass), head = head_of(to);
    traffic->last = (local const T *)block + head;
    traffic->last_to = (global WIDE(Out) *)(to + head);
    traffic->streamed = 0;
    traffic->stream_end = head ? vectors - 1 : vectors;
    if (!head) return;

    // Each streamed vector then straddles two of the block's, so a spare one must repeat the one after it.
    for (uint v = 1 << PADDING_BITS; v < vectors; v += 1 << PADDING_BITS) block[slot(v) - 1] = block[slot(v)];
    for (uint lane = 0; lane < LANES; lane++) {
        const uint index = lane < head ? lane : (vectors - 1) * LANES + lane;
        to[index] = narrow(value_at(block, index) * pass.scale);
    }
}
