// As many stages of butterflies as fit a cache, in one pass over memory, for CPUs.
//
// Builds on stream.cl, element.cl, pass.cl and vectors.cl, with LANES = 16. A work-item copies its tile into `block`,
// where the power-of-two strides are padded so that they do not collide in the cache. The lowest four stages are
// shuffles within a vector. The others take sweeps of up to RADIX_BITS stages: first within each part that fits the
// innermost cache, then across the parts.
//
// Macros:
//   RADIX_BITS      3 or 4, as the vector registers allow
//   PART_BITS       log2 of the vectors in a part
//   FETCH_VECTORS   how many vectors to fetch ahead at a time
//   STREAM_FROM     the size, in elements, from which outputs bypass the cache
//
// `block` has room for the tile and one more vector in every 64.
//
// Launch: one work-item a tile, in groups of one.
// Speed: bound by memory, which is kept busy by fetching the next tile throughout the work on this one.

#if defined(__x86_64__) && defined(__clang__)
// The portable built-in does nothing on PoCL.
#define FETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer), 0, 2)
#else
#define FETCH(pointer) prefetch(pointer, 1)
#endif

INLINE uint slot(uint vector) { return vector + (vector >> 6); }

// How far the fetching of the next tile has come.
typedef struct {
    Place origin;
    uint index;
} Scout;

// Loads, sweeps and stores each call this once for every sixteen vectors that they handle.
INLINE void fetch_ahead(Pass pass, Scout *scout) {
    const Place place = locate(pass, scout->origin, scout->index);
    if (scout->index >> pass.tile_bits || !in_source(pass, place)) return;
    global const In *ahead = pass.source + address(pass.source_strides, place);
    UNROLL for (uint line = 0; line < FETCH_VECTORS * LANES; line += 64 / sizeof(In)) FETCH(ahead + line);
    scout->index += FETCH_VECTORS * LANES;
}

INLINE Vector lane_butterflies(Vector v, uint stages) {
    const T p = 1, m = -p;
    if (stages & 1) v = v * (Vector)(p, m, p, m, p, m, p, m, p, m, p, m, p, m, p, m) + v.s1032547698badcfe;
    if (stages & 2) v = v * (Vector)(p, p, m, m, p, p, m, m, p, p, m, m, p, p, m, m) + v.s23016745ab89efcd;
    if (stages & 4) v = v * (Vector)(p, p, p, p, m, m, m, m, p, p, p, p, m, m, m, m) + v.s45670123cdef89ab;
    if (stages & 8) v = v * (Vector)(p, p, p, p, p, p, p, p, m, m, m, m, m, m, m, m) + v.s89abcdef01234567;
    return v;
}

// The stages from bit `start` of a vector's number, `bits` of them, on `count` vectors.
INLINE void sweep(Pass pass, Scout *scout, local Vector *block, uint count, uint start, const uint bits) {
    for (uint set = 0; set < count >> bits; set++) {
        local Vector *first = block + slot((set & MASK(start)) | set >> start << (start + bits));
        if ((set << bits) % 16 == 0) fetch_ahead(pass, scout);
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
INLINE void sweeps(Pass pass, Scout *scout, local Vector *block, uint count, uint stages) {
    while (stages) {
        uint start = popcount(~stages & (stages - 1)), bits = min(popcount(stages), (uint)RADIX_BITS);
        if (bits == 1) sweep(pass, scout, block, count, start, 1);
        else if (bits == 2) sweep(pass, scout, block, count, start, 2);
        else if (bits == 3) sweep(pass, scout, block, count, start, 3);
        else sweep(pass, scout, block, count, start, RADIX_BITS);
        stages &= ~(MASK(bits) << start);
    }
}

// Loads and stores go a stretch of 2^bits elements at a time.
INLINE uint stretch_bits(Pass pass, Strides strides) {
    return clamp(run_bits(pass, strides), (uint)LANE_BITS, min(pass.tile_bits, 4u + LANE_BITS));
}

INLINE void load(Pass pass, Scout *scout, Place origin, local Vector *block, uint first, uint count) {
    const uint bits = stretch_bits(pass, pass.source_strides), len = 1u << (bits - LANE_BITS);
    const uint stages = pass.stages & MASK(LANE_BITS);
    for (uint start = first; start < first + count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        const bool plain = is_source_run(pass, place, bits) && !(pass.flags & SIGNS_ON_LOAD);
        global const In *from = pass.source + address(pass.source_strides, place);
        local Vector *to = block + slot(start);
        if (start % 16 == 0) fetch_ahead(pass, scout);
        if (plain && stages == MASK(LANE_BITS)) {
            for (size_t v = 0; v < len; v++) to[v] = lane_butterflies(widen_vector(vload16(v, from)), MASK(LANE_BITS));
        } else if (plain && stages == 0) {
            for (size_t v = 0; v < len; v++) to[v] = widen_vector(vload16(v, from));
        } else {
            for (uint v = 0; v < len; v++) to[v] = read_vector(pass, locate(pass, place, v * LANES));
            for (uint v = 0; v < len; v++) to[v] = lane_butterflies(to[v], stages);
        }
    }
}

INLINE void store(Pass pass, Scout *scout, Place origin, local const Vector *block, uint count) {
    const uint bits = stretch_bits(pass, pass.destination_strides), len = 1u << (bits - LANE_BITS);
    // In place, the tile is still in the cache, and nothing is gained by going past it.
    const bool cached = (size_t)pass.source == (size_t)pass.destination;
    const bool large = pass.transforms * pass.destination_strides.transform >= STREAM_FROM;
    for (uint start = 0; start < count; start += len) {
        const Place place = locate(pass, origin, start * LANES);
        const bool plain = is_destination_run(pass, place, bits) && !(pass.flags & SIGNS_ON_STORE);
        global Out *to = pass.destination + address(pass.destination_strides, place);
        local const Vector *from = block + slot(start);
        if (start % 16 == 0) fetch_ahead(pass, scout);
        if (plain && large && !cached && (size_t)to % sizeof(WIDE(Out)) == 0) {
            for (size_t v = 0; v < len; v++) STREAM(narrow_vector(from[v] * pass.scale), (global WIDE(Out) *)to + v);
        } else if (plain) {
            for (size_t v = 0; v < len; v++) vstore16(narrow_vector(from[v] * pass.scale), v, to);
        } else {
            for (uint v = 0; v < len; v++) write_vector(pass, locate(pass, place, v * LANES), from[v]);
        }
    }
    END_STREAM();
}

// The high bits, in their place in an index, of the value that goes to `output`. The map commutes with exclusive or.
INLINE uint source_bits(Pass pass, uint output) {
    uint reversed = pass.flags & SEQUENCY ? output ^ output >> 1 : output;
    return reverse_bits(reversed, pass.high_bits) << (pass.column_bits + pass.low_bits);
}

INLINE T value_at(local const Vector *block, uint index) {
    return ((local const T *)block)[slot(index / LANES) * LANES + index % LANES];
}

// Writes the values that differ from `first` only in their high bits. Those are the position's top bits, so the values
// fill one run of positions, from `place` on.
INLINE void store_line(Pass pass, Place place, local const Vector *block, uint first, const uint *lane_sources) {
    const uint end = place.position + (1u << pass.high_bits), first_column = place.column;
    const uint columns = min(1u << pass.column_bits, pass.columns - first_column);
    if (pass.destination_strides.position == 1 && pass.column_bits == 0 && pass.high_bits >= LANE_BITS) {
        for (; place.position < end; place.position += LANES) {
            const uint index = first | source_bits(pass, place.position);
            Lanes values;
            UNROLL for (uint lane = 0; lane < LANES; lane++) {
                values.lane[lane] = value_at(block, index ^ lane_sources[lane]);
            }
            write_run(pass, place, values.whole);
        }
    }
    for (; place.position < end; place.position++) {
        const uint index = first | source_bits(pass, place.position);
        uint column = 0;
        for (; column + LANES <= columns; column += LANES) {
            place.column = first_column + column;
            write_run(pass, place, block[slot((index + column) / LANES)]);
        }
        for (; column < columns; column++) {
            place.column = first_column + column;
            write_element(pass, place, value_at(block, index + column));
        }
    }
}

INLINE void store_reordered(Pass pass, Place origin, local const Vector *block) {
    uint lane_sources[LANES];
    for (uint lane = 0; lane < LANES; lane++) lane_sources[lane] = source_bits(pass, lane);
    for (uint line = 0; line < 1u << (pass.tile_bits - pass.high_bits - pass.column_bits); line++) {
        const uint first = (line & MASK(pass.low_bits)) << pass.column_bits | line >> pass.low_bits << box_bits(pass);
        Place place = locate(pass, origin, first);
        place.position = reorder(pass, place.position) & ~MASK(pass.high_bits);
        if (in_destination(pass, place)) store_line(pass, place, block, first, lane_sources);
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void block(PASS_PARAMETERS, local Vector *block) {
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const uint count = 1u << (pass.tile_bits - LANE_BITS), part = min(count, 1u << PART_BITS);
    const uint stages = pass.stages >> LANE_BITS;
    Scout scout = {tile_origin(pass, get_group_id(0) + 1), 0};
    for (uint first = 0; first < count; first += part) {
        load(pass, &scout, origin, block, first, part);
        sweeps(pass, &scout, block + slot(first), part, stages & (part - 1));
    }
    sweeps(pass, &scout, block, count, stages & ~(part - 1));
    if (pass.flags & (DYADIC | SEQUENCY)) store_reordered(pass, origin, block);
    else store(pass, &scout, origin, block, count);
}
