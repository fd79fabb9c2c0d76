// What a CPU core keeps in its caches for block.cl: this tile, and the next one on its way.
//
// The tile waits in the local array `block`. Spare vectors keep its power-of-two strides from colliding in the cache.
// With PADDING_BITS = 2:
//
//   vector of the tile   0 1 2 3 . 4 5 6 7 .  8  9 ...
//   slot in `block`      0 1 2 3 4 5 6 7 8 9 10 11 ...
//
// Builds on element.cl and pass.cl.
//
// Macros:
//   RADIX_BITS     log2 of the vectors that are in registers at a time: 1 to 4, as the device allows
//   PADDING_BITS   `block` has one spare vector after every 2^PADDING_BITS

#if LANES != 16 || RADIX_BITS < 1 || RADIX_BITS > 4 || PADDING_BITS < RADIX_BITS
#error "a block needs vectors of 16, and RADIX_BITS from 1 to 4, within PADDING_BITS"
#endif

#define RADIX (1 << RADIX_BITS)
#define CACHE_LINE_BYTES 64

INLINE uint slot(uint vector) { return vector + (vector >> PADDING_BITS); }

// How far the fetching of the next tile has come.
typedef struct {
    Place origin;
    uint index, vectors_a_step;
} Scout;

// Loads, sweeps and stores each call this once for every RADIX vectors that they handle.
INLINE void fetch_ahead(Pass pass, Scout *scout) {
    const Place place = locate(pass, scout->origin, scout->index);
    if (scout->index >> pass.tile_bits || !in_source(pass, place)) return;
    global const In *ahead = pass.source + address(pass.source_strides, place);
    for (uint line = 0; line < scout->vectors_a_step * LANES; line += CACHE_LINE_BYTES / sizeof(In)) {
        FETCH(ahead + line, 2);
    }
    scout->index += scout->vectors_a_step * LANES;
}
