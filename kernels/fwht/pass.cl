// What every Walsh-Hadamard kernel shares: where a work-group's tile lies, and how values enter and leave it.
//
// An element has a Place: its transform in the batch, its position in that transform, and its column. A tile is a box
// of places. From the lowest bit up, an index in the tile has four fields:
//
//   column_bits   neighbouring columns
//   low_bits      the lowest bits of the position, which an earlier pass transformed
//   high_bits     the bits of the position from high_start up
//   the rest      neighbouring transforms
//
// With two column bits (c), two low bits (l), three high bits (h) from high_start = 5, and transforms (t):
//
//   bit of the index       ... 7 6 5 4 3 2 1 0
//                          ... t h h h l l c c
//   bit of the position  ... 8 7 6 5 4 3 2 1 0
//                        ... . h h h . . . l l     the tile's number gives the bits with a dot
//
// `stages` marks the bits of the index that this pass transforms. The host passes zeros for what a pass must not do,
// so only the first pass pads and only the last one reorders. A tile is read whole before any of it is written, so
// the source may be the destination unless the pass reorders across tiles or folds them.
//
// Macros:
//   SIGNS_ON_LOAD, SIGNS_ON_STORE, DYADIC, SEQUENCY   the bits of `flags`
//
// Optional macros, which let the compiler fold the indexing:
//   FIXED_FIELDS, FIXED_WORK   the values of the parameters `fields` and `work`
//   FIXED_ROWS                 promises one column, with neighbouring positions side by side

#if SIGNS_ON_LOAD + SIGNS_ON_STORE + DYADIC + SEQUENCY != (SIGNS_ON_LOAD | SIGNS_ON_STORE | DYADIC | SEQUENCY)
#error "the flags must not share a bit"
#endif
#if defined(FIXED_FIELDS) != defined(FIXED_WORK)
#error "FIXED_FIELDS and FIXED_WORK go together"
#endif

#define ITEM ((uint)get_local_id(0))
#define DIV_CEIL(count, size) (((count) + (size) - 1) / (size))

typedef struct {
    uint transform, position, column;
} Place;

typedef struct {
    ulong transform, position;
} Strides;

typedef struct {
    global const In *source;
    global Out *destination;
    global const uint *signs;  // A bit a position, set for minus.
    Strides source_strides, destination_strides;
    uint transforms, columns, source_length, position_tiles;
    uint column_bits, low_bits, high_start, high_bits;
    uint tile_bits, stages, flags, length_bits;
    T scale;
} Pass;

// The offsets count bytes.
#define PASS_PARAMETERS                                                                              \
    global const In *source, ulong source_offset, global Out *destination, ulong destination_offset, \
        global const uint *signs, ulong4 strides, uint4 counts, uint4 fields, uint4 work, T scale
#define PASS                                                                                             \
    pass_of(source + source_offset / sizeof(In), destination + destination_offset / sizeof(Out), signs, \
            strides, counts, fields, work, scale)

INLINE Pass pass_of(global const In *source, global Out *destination, global const uint *signs, ulong4 strides,
                    uint4 counts, uint4 fields, uint4 work, T scale) {
#ifdef FIXED_FIELDS
    fields = (uint4)(FIXED_FIELDS);
    work = (uint4)(FIXED_WORK);
#endif
#ifdef FIXED_ROWS
    strides.s1 = strides.s3 = counts.s1 = 1;
#endif
    Pass pass = {source,    destination, signs,     {strides.s0, strides.s1}, {strides.s2, strides.s3},
                 counts.s0, counts.s1,   counts.s2, counts.s3,
                 fields.s0, fields.s1,   fields.s2, fields.s3,
                 work.s0,   work.s1,     work.s2,   work.s3,
                 scale};
    return pass;
}

INLINE uint box_bits(Pass pass) { return pass.column_bits + pass.low_bits + pass.high_bits; }

// The first place of a tile. Neighbouring tiles are neighbours in memory.
INLINE Place tile_origin(Pass pass, uint tile) {
    Place origin = {0, 0, 0};
    uint column_tiles = ((pass.columns - 1) >> pass.column_bits) + 1;
    if (column_tiles > 1) {
        origin.column = tile % column_tiles << pass.column_bits;
        tile /= column_tiles;
    }
    if (pass.position_tiles > 1) {
        uint along = tile % pass.position_tiles, gap = pass.high_start - pass.low_bits;
        origin.position = (along & MASK(gap)) << pass.low_bits | along >> gap << (pass.high_start + pass.high_bits);
        tile /= pass.position_tiles;
    }
    origin.transform = tile << (pass.tile_bits - box_bits(pass));
    return origin;
}

// Indices with no bit in common add up, so `from` may be any place whose index lacks the bits of this one.
INLINE Place locate(Pass pass, Place from, uint index) {
    uint low = index >> pass.column_bits, high = low >> pass.low_bits;
    from.column += index & MASK(pass.column_bits);
    from.position += (low & MASK(pass.low_bits)) | (high & MASK(pass.high_bits)) << pass.high_start;
    from.transform += high >> pass.high_bits;
    return from;
}

// A Kronecker factor multiplies a stack of tiles, 2^high_start positions apart. This is `index` in the one in `row`.
INLINE Place stack_place(Pass pass, Place origin, uint row, uint index) {
    origin.position += row << pass.high_start;
    return locate(pass, origin, index);
}

INLINE ulong address(Strides strides, Place place) {
    return place.transform * strides.transform + place.position * strides.position + place.column;
}

INLINE bool in_destination(Pass pass, Place place) {
    return (place.transform < pass.transforms) & (place.column < pass.columns);
}

INLINE bool in_source(Pass pass, Place place) {
    return in_destination(pass, place) & (place.position < pass.source_length);
}

// How many of the lowest bits of an index count neighbours in memory.
INLINE uint run_bits(Pass pass, Strides strides) {
    if (strides.position != 1ul << pass.column_bits) return pass.column_bits;
    if (pass.high_start != pass.low_bits) return pass.column_bits + pass.low_bits;
    return strides.transform == 1ul << box_bits(pass) ? pass.tile_bits : box_bits(pass);
}

INLINE uint reverse_bits(uint value, uint bits) {
    value = (value & 0x55555555u) << 1 | (value >> 1 & 0x55555555u);
    value = (value & 0x33333333u) << 2 | (value >> 2 & 0x33333333u);
    value = (value & 0x0f0f0f0fu) << 4 | (value >> 4 & 0x0f0f0f0fu);
    value = (value & 0x00ff00ffu) << 8 | (value >> 8 & 0x00ff00ffu);
    value = value << 16 | value >> 16;
    return value >> 1 >> (31 - bits);
}

// Where the coefficient at a natural position goes in the order asked for. The map commutes with exclusive or.
INLINE uint reorder(Pass pass, uint position) {
    if (!(pass.flags & (DYADIC | SEQUENCY))) return position;
    position = reverse_bits(position, pass.length_bits);
    if (pass.flags & SEQUENCY) {
        UNROLL for (uint shift = 1; shift < 32; shift *= 2) position ^= position >> shift;
    }
    return position;
}

INLINE T with_sign(Pass pass, uint when, uint position, T value) {
    uint word = pass.flags & when ? pass.signs[position / 32] : 0;
    return word >> position % 32 & 1 ? -value : value;
}

// The signs of the vector at `position`, each in the top bit of its lane. They all lie in one word.
INLINE WIDE(uint) lane_signs(Pass pass, uint position) {
    WIDE(uint) bits = position % 32 + (LANE_NUMBERS >> pass.column_bits & MASK(pass.low_bits + pass.high_bits));
    return (WIDE(uint))pass.signs[position / 32] << (31 - bits);
}

INLINE Vector with_signs(Pass pass, uint position, Vector values) {
    return select(values, -values, WIDE(JOIN(convert_, SELECTOR))(WIDE(as_int)(lane_signs(pass, position))));
}

// Zero outside the source.
INLINE T read_element(Pass pass, Place place) {
    In stored = in_source(pass, place) ? pass.source[address(pass.source_strides, place)] : 0;
    return with_sign(pass, SIGNS_ON_LOAD, place.position, widen(stored));
}

INLINE void write_element(Pass pass, Place place, T value) {
    Out stored = narrow(with_sign(pass, SIGNS_ON_STORE, place.position, value * pass.scale));
    if (in_destination(pass, place)) pass.destination[address(pass.destination_strides, place)] = stored;
}

// Asks a GPU to bring the line that holds `place` into its cache.
INLINE void prefetch_line(Pass pass, Place place) {
    if (!in_source(pass, place)) return;
    global const In *ahead = pass.source + address(pass.source_strides, place);
#if PTX
    asm volatile("prefetch.global.L2 [%0];" ::"l"(ahead));
#else
    prefetch(ahead, 1);
#endif
}
