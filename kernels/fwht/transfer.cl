// Moves a work-item's vectors between global memory and its registers.
//
// Each vector is one run of memory, wholly inside the data or wholly outside. The kernel defines `vector_place`.
// Nothing branches between the loads, so all of them are in flight before the first is used.
//
// Neighbouring work-items take neighbouring vectors, and each takes its next one 2^start elements on:
//
//                  <- 2^start ->
//   work-item      | 0  1  2  3 | 0  1  2  3 | 0  1  2  3 | ...
//   its vector v   | 0  0  0  0 | 1  1  1  1 | 2  2  2  2 | ...
//
// Builds on range.cl.
//
// Macro:
//   REGISTER_BITS   log2 of the most values that a work-item holds

#if REGISTER_BITS < LANE_BITS
#error "a work-item must hold a whole vector"
#endif

#define REGISTERS (1 << REGISTER_BITS)
#define VECTORS (REGISTERS / LANES)

// The place of the vector at `index + step`, where `index` is the work-item's first and `step` is a constant.
INLINE Place vector_place(Pass pass, Place origin, uint index, uint step);

#define EACH_VECTOR(count) UNROLL for (uint v = 0; v < VECTORS; v++) if (v < (count))
#define EACH_LANE UNROLL for (uint lane = 0; lane < LANES; lane++)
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
            stored[v] = in_source(pass, VECTOR_PLACE) ? as_in_packet(WIDE(vload)(0, from)) : (InPacket)0;
        }
    }
    Lanes loaded[VECTORS];
    EACH_VECTOR(count) loaded[v].whole = widen_packet(stored[v]);
    if (pass.flags & SIGNS_ON_LOAD) {
        EACH_VECTOR(count) loaded[v].whole = with_signs(pass, VECTOR_PLACE.position, loaded[v].whole);
    }
    EACH_VECTOR(count) EACH_LANE values[v * LANES + lane] = loaded[v].lane[lane];
}

// Shrinks the `count` vectors of every work-item if one of them is huge. Returns the pass to store the results with.
INLINE Pass make_room(Pass pass, local uint *alarm, uint count, T *values) {
#if WATCHES
    clear_alarm(alarm);
    Lanes seen = {0};
    EACH_VECTOR(count) EACH_LANE seen.lane[lane] = PROBE(seen.lane[lane], values[v * LANES + lane]);
    raise_alarm_if_huge(alarm, seen.whole);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (!must_shrink(alarm)) return pass;
    EACH_VECTOR(count) EACH_LANE values[v * LANES + lane] *= shrink_for(pass);
    return after_shrinking(pass, shrink_for(pass));
}

// Writes `count` vectors, 2^start apart in the tile.
INLINE void store_vectors(Pass pass, Place origin, uint index, uint start, uint count, const T *values) {
    Lanes results[VECTORS];
    EACH_VECTOR(count) EACH_LANE {
        results[v].lane[lane] = values[v * LANES + lane] * pass.scale;
    }
    if (pass.flags & SIGNS_ON_STORE) {
        EACH_VECTOR(count) results[v].whole = with_signs(pass, VECTOR_PLACE.position, results[v].whole);
    }
    if (is_aligned((size_t)pass.destination, pass.destination_strides, sizeof(Out))) {
        EACH_VECTOR(count) {
            global Out *to = pass.destination + address(pass.destination_strides, VECTOR_PLACE);
            OutPacket packet = narrow_to_packet(results[v].whole);
            if (in_destination(pass, VECTOR_PLACE)) *(global OutPacket *)to = packet;
        }
    } else {
        EACH_VECTOR(count) {
            global Out *to = pass.destination + address(pass.destination_strides, VECTOR_PLACE);
            if (in_destination(pass, VECTOR_PLACE)) WIDE(vstore)(narrow_vector(results[v].whole), 0, to);
        }
    }
}
