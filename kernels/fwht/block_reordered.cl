// Writes a finished tile of block.cl in the dyadic or the sequency order.
//
// Both orders reverse a position's bits, so the tile's high bits become the lowest of the output. A line is the values
// that differ only in those bits. It is gathered from `block`, and written to neighbouring positions. The first line,
// with three high bits:
//
//   output position                0 1 2 3 4 5 6 7
//   high bits of its value         0 4 2 6 1 5 3 7     dyadic
//                                  0 4 6 2 3 7 5 1     sequency
//
// Builds on vectors.cl and block_cache.cl.

// The high bits, in their place in an index, of the value that goes to `output`. The map commutes with exclusive or.
INLINE uint source_bits(Pass pass, uint output) {
    uint reversed = pass.flags & SEQUENCY ? output ^ output >> 1 : output;
    return reverse_bits(reversed, pass.high_bits) << (pass.column_bits + pass.low_bits);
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
