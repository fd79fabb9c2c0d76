// Reads and writes one vector of a tile at a time, whatever its alignment and wherever the data ends.

// Whether the 2^bits elements from `place` are one run of memory, all within the data.
INLINE bool is_source_run(Pass pass, Place place, uint bits) {
    return run_bits(pass, pass.source_strides) >= bits && in_source(pass, locate(pass, place, MASK(bits)));
}

INLINE bool is_destination_run(Pass pass, Place place, uint bits) {
    return run_bits(pass, pass.destination_strides) >= bits && in_destination(pass, locate(pass, place, MASK(bits)));
}

INLINE Vector read_vector(Pass pass, Place place) {
    if (is_source_run(pass, place, LANE_BITS)) {
        Vector values = widen_vector(WIDE(vload)(0, pass.source + address(pass.source_strides, place)));
        return pass.flags & SIGNS_ON_LOAD ? with_signs(pass, place.position, values) : values;
    }
    if (!in_source(pass, place)) return 0;
    Lanes values;
    _Pragma("unroll 4") for (uint lane = 0; lane < LANES; lane++) {
        values.lane[lane] = read_element(pass, locate(pass, place, lane));
    }
    return values.whole;
}

INLINE void store_vector(Pass pass, Vector whole, global Out *to) {
    STORE_VECTOR(WIDE(Out), narrow_vector(whole * pass.scale), global, to);
}

INLINE void write_run(Pass pass, Place place, Vector whole) {
    if (pass.flags & SIGNS_ON_STORE) whole = with_signs(pass, place.position, whole);
    store_vector(pass, whole, pass.destination + address(pass.destination_strides, place));
}

INLINE void write_vector(Pass pass, Place place, Vector whole) {
    if (is_destination_run(pass, place, LANE_BITS)) {
        write_run(pass, place, whole);
    } else if (in_destination(pass, place)) {
        Lanes values = {whole};
        _Pragma("unroll 4") for (uint lane = 0; lane < LANES; lane++) {
            write_element(pass, locate(pass, place, lane), values.lane[lane]);
        }
    }
}
