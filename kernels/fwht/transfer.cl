// Moves a work-item's vectors between global memory and its registers.
//
// Each vector is one run of memory, wholly inside the data or wholly outside. The kernel defines `vector_place`.
// Nothing branches between the loads, so all of them are in flight before the first is used.
//
// Macros:
//   PREFETCH_DISTANCE   how many tiles ahead to fetch into the cache, or 0
//   PREFETCH_LINE       bytes that one prefetch brings

// The place of the vector at `index + step`, where `index` is the work-item's first and `step` is a constant.
INLINE Place vector_place(Pass pass, Place origin, uint index, uint step);

#define EACH_VECTOR(count) UNROLL for (uint v = 0; v < VECTORS; v++) if (v < (count))
// Stored vectors travel as whole words, or the compiler would take those of 16-bit values apart.
#define InPacket JOIN(IN, _packet)
#define OutPacket JOIN(OUT, _packet)
#define VECTOR_PLACE vector_place(pass, origin, index, v << start)

INLINE bool is_aligned(size_t pointer, Strides strides, size_t element_size) {
    ulong spread = strides.transform | (strides.position == 1 ? 0 : strides.position);
    return (pointer | spread * element_size) % (LANES * element_size) == 0;
}

// Reads `count` vectors, 2^start apart in the tile.
INLINE void load_vectors(Pass pass, Place origin, uint index, uint start, uint count, T *values) {
    InPacket stored[VECTORS];
    if (is_aligned((size_t)pass.source, pass.source_strides, sizeof(In))) {
        EACH_VECTOR(count) {
            global const In *from = pass.source + address(pass.source_strides, VECTOR_PLACE);
            stored[v] = in_source(pass, VECTOR_PLACE) ? *(global const InPacket *)from : (InPacket)0;
        }
    } else {
        EACH_VECTOR(count) {
            global const In *from = pass.source + address(pass.source_strides, VECTOR_PLACE);
            stored[v] = in_source(pass, VECTOR_PLACE) ? JOIN(as_, InPacket)(WIDE(vload)(0, from)) : (InPacket)0;
        }
    }
    Lanes loaded[VECTORS];
    EACH_VECTOR(count) loaded[v].whole = widen_vector(JOIN(as_, WIDE(In))(stored[v]));
    if (pass.flags & SIGNS_ON_LOAD) {
        EACH_VECTOR(count) loaded[v].whole = with_signs(pass, VECTOR_PLACE.position, loaded[v].whole);
    }
    EACH_VECTOR(count) UNROLL for (uint lane = 0; lane < LANES; lane++) values[v * LANES + lane] = loaded[v].lane[lane];
}

// Writes the last layout.
INLINE void store_vectors(Pass pass, Place origin, const T *values) {
    const uint start = LAST_START, index = item_index(vector_layout(start));
    Lanes results[VECTORS];
    UNROLL for (uint r = 0; r < REGISTERS; r++) results[r / LANES].lane[r % LANES] = values[r] * pass.scale;
    if (pass.flags & SIGNS_ON_STORE) {
        EACH_VECTOR(VECTORS) results[v].whole = with_signs(pass, VECTOR_PLACE.position, results[v].whole);
    }
    if (is_aligned((size_t)pass.destination, pass.destination_strides, sizeof(Out))) {
        EACH_VECTOR(VECTORS) {
            global Out *to = pass.destination + address(pass.destination_strides, VECTOR_PLACE);
            OutPacket packet = JOIN(as_, OutPacket)(narrow_vector(results[v].whole));
            if (in_destination(pass, VECTOR_PLACE)) *(global OutPacket *)to = packet;
        }
    } else {
        EACH_VECTOR(VECTORS) {
            global Out *to = pass.destination + address(pass.destination_strides, VECTOR_PLACE);
            if (in_destination(pass, VECTOR_PLACE)) WIDE(vstore)(narrow_vector(results[v].whole), 0, to);
        }
    }
}

// A group that fills a compute unit's registers has no neighbour whose loads would overlap its arithmetic. Asking for
// the tile that will follow it keeps the memory busy.
INLINE void prefetch_tile(Pass pass, Place origin) {
    const uint line = PREFETCH_LINE / sizeof(In);
    // Where runs are shorter than a line, the tiles that share their lines each ask for other ones.
    const uint first = ITEM * line + origin.position % line;
    UNROLL for (uint step = 0; step < HOLDERS * REGISTERS; step += GROUP * line) {
        Place place = vector_place(pass, origin, first, step);
        if (first + step >= HOLDERS * REGISTERS || !in_source(pass, place)) continue;
        global const In *ahead = pass.source + address(pass.source_strides, place);
#if PTX
        asm volatile("prefetch.global.L2 [%0];" ::"l"(ahead));
#else
        prefetch(ahead, 1);
#endif
    }
}
