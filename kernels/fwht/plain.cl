// A few stages of butterflies in one pass over memory, for any device. It is the last resort, and so asks for nothing:
// no local memory, no vectors and no particular work-group.
//
// Builds on element.cl, pass.cl and range.cl.
//
// Macro:
//   TILE_BITS   log2 of the elements in a tile
//
// Launch: one work-item a tile; spare ones find theirs outside the data.
// Speed: a pass for every TILE_BITS stages.

#if TILE_BITS < 1 || TILE_BITS > 4
#error "a work-item holds 2 to 16 elements"
#endif

#define EACH_INDEX UNROLL for (uint index = 0; index < 1 << TILE_BITS; index++)

kernel void plain(PASS_PARAMETERS) {
    Pass pass = PASS;
    const Place origin = tile_origin(pass, get_global_id(0));
    T values[1 << TILE_BITS];

    if (!in_destination(pass, origin)) return;
    EACH_INDEX values[index] = read_element(pass, locate(pass, origin, index));
    T seen = 0;
    EACH_INDEX seen = PROBE(seen, values[index]);
    if (is_huge((Vector)seen)) {
        EACH_INDEX values[index] *= shrink_for(pass);
        pass = after_shrinking(pass, shrink_for(pass));
    }
    UNROLL for (uint bit = 1; bit < 1 << TILE_BITS; bit *= 2) EACH_INDEX {
        if (pass.stages & bit && !(index & bit)) BUTTERFLY(T, values[index], values[index | bit]);
    }
    EACH_INDEX {
        Place place = locate(pass, origin, index);
        place.position = reorder(pass, place.position);
        write_element(pass, place, values[index]);
    }
}
