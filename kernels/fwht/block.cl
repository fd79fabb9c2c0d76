// As many stages of butterflies as fit a cache, in one pass over memory, for CPUs.
//
// Builds on element.cl, pass.cl and vectors.cl, with LANES = 16. A work-item goes over its tile in sweeps
// that each hold RADIX vectors in registers: first within each part that fits the innermost cache, then across the
// parts. The lowest four stages are shuffles within a vector. Between sweeps the tile waits in `block`, where the
// power-of-two strides are padded so that they do not collide in the cache. Where the tile is one run of memory, the
// first sweep reads it there, and the last one writes it.
//
// Macros:
//   RADIX_BITS      1 to 4, as the vector registers allow
//   PART_BITS       log2 of the vectors in a part; a tile has at least RADIX
//   PADDING_BITS    `block` has one spare vector after every 2^PADDING_BITS
//   STREAM_FROM     the size, in elements, from which outputs bypass the cache
//
// Launch: one work-item a tile, in groups of one.
// Speed: bound by memory, which is kept busy by fetching the next tile throughout the work on this one.

#if LANES != 16 || RADIX_BITS < 1 || RADIX_BITS > 4 || PART_BITS < RADIX_BITS || PADDING_BITS < RADIX_BITS
#error "the kernel needs vectors of 16, and RADIX_BITS from 1 to 4, within PART_BITS and PADDING_BITS"
#endif

#define RADIX (1 << RADIX_BITS)
#define EACH_VECTOR UNROLL for (uint i = 0; i < RADIX; i++)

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
    for (uint line = 0; line < scout->vectors_a_step * LANES; line += 64 / sizeof(In)) FETCH(ahead + line, 2);
    scout->index += scout->vectors_a_step * LANES;
}

INLINE Vector lane_butterflies(Vector v, uint stages) {
    const T p = 1, m = -p;
    if (stages & 1) v = v * (Vector)(p, m, p, m, p, m, p, m, p, m, p, m, p, m, p, m) + v.s1032547698badcfe;
    if (stages & 2) v = v * (Vector)(p, p, m, m, p, p, m, m, p, p, m, m, p, p, m, m) + v.s23016745ab89efcd;
    if (stages & 4) v = v * (Vector)(p, p, p, p, m, m, m, m, p, p, p, p, m, m, m, m) + v.s45670123cdef89ab;
    if (stages & 8) v = v * (Vector)(p, p, p, p, p, p, p, p, m, m, m, m, m, m, m, m) + v.s89abcdef01234567;
    return v;
}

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

INLINE uint swept(uint start) { return MASK(RADIX_BITS) << (start + LANE_BITS) | MASK(LANE_BITS); }

// In place, the tile is still in the cache, and nothing is gained by going past it.
INLINE bool streams(Pass pass, global Out *to) {
    const bool large = pass.transforms * pass.destination_strides.transform >= STREAM_FROM;
    return large && (size_t)pass.source != (size_t)pass.destination && (size_t)to % sizeof(WIDE(Out)) == 0;
}

// Loads and stores go a stretch of 2^bits elements at a time.
INLINE uint stretch_bits(Pass pass, Strides strides) {
    return clamp(run_bits(pass, strides), (uint)LANE_BITS, (uint)RADIX_BITS + LANE_BITS);
}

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
    const uint count = 1u << (pass.tile_bits - LANE_BITS);
    const uint part_bits = sweep_start(pass, pass.stages) + RADIX_BITS <= PART_BITS ? PART_BITS : 31;
    const uint part = min(count, 1u << part_bits);
    global const In *from = pass.source + address(pass.source_strides, origin);
    global Out *to = pass.destination + address(pass.destination_strides, origin);

    const bool reorders = pass.flags & (DYADIC | SEQUENCY);
    const bool sweep_loads = is_source_run(pass, origin, pass.tile_bits) && !(pass.flags & SIGNS_ON_LOAD);
    // Streams that lie further apart than in a part are slower than a copy afterwards.
    const bool sweep_stores = is_destination_run(pass, origin, pass.tile_bits) && !reorders
        && !(pass.flags & SIGNS_ON_STORE) && (count <= 1u << PART_BITS || !streams(pass, to));
    const uint sweeps = max(1u, (popcount(pass.stages >> LANE_BITS) + RADIX_BITS - 1) / RADIX_BITS);
    const uint visits = sweeps + !sweep_loads + (!sweep_stores && !reorders);
    Scout scout = {tile_origin(pass, get_group_id(0) + 1), 0, (RADIX + visits - 1) / visits};

    for (uint first = 0; first < count; first += part) {
        if (!sweep_loads) load(pass, &scout, origin, block, first, part);
        uint left = pass.stages;
        do {
            const uint start = sweep_start(pass, left), stages = left & swept(start);
            // A sweep across the parts waits for the last of them.
            const bool across = start + RADIX_BITS > part_bits;
            if (across && first + part < count) break;
            const uint at = across ? 0 : first;
            global const In *source = sweep_loads && left == pass.stages ? from + at * LANES : 0;
            global Out *destination = sweep_stores && left == stages ? to + at * LANES : 0;
            any_sweep(pass, &scout, block + slot(at), across ? count : part, start, stages, source, destination,
                      streams(pass, to));
            left ^= stages;
        } while (left);
    }
    if (reorders) store_reordered(pass, origin, block);
    else if (!sweep_stores) store(pass, &scout, origin, block, count);
    END_STREAM();
}
