// As many stages of butterflies as fit a cache, in one pass over memory, for CPUs.
//
// A work-item goes over its tile in sweeps that each hold RADIX vectors in registers: first within each part that fits
// the innermost cache, then across the parts. With 2^13 elements, 16 lanes, RADIX_BITS = 3 and PART_BITS = 6, these
// stages are done between registers (r) and by shuffles within a vector (s):
//
//   bit of the index   12 11 10 | 9 8 7 6 5 4 | 3 2 1 0
//                      part     | vector      | lane
//   first sweep         .  .  . | . . . r r r | s s s s     both on one part,
//   second sweep        .  .  . | r r r . . . | . . . .     and then on the next
//   third sweep         r  r  r | . . . . . . | . . . .     once, after the last part
//
// Builds on element.cl, pass.cl, range.cl, vectors.cl, block_cache.cl, block_sweeps.cl, block_schedule.cl,
// block_transfer.cl and block_reordered.cl.
//
// Launch: groups of one work-item, which takes `tiles` tiles in turn. `blocks` holds one, or two if `tiles` exceeds 1.
// Speed: bound by memory, which is kept busy with the next tile and the last throughout the work on this one.

// Does the sweeps within the part that starts at the vector `first`. The last part goes on to those across all parts.
// Gives up, and returns false, if the first sweep has loaded a huge value.
INLINE bool sweep_part(Pass pass, Schedule schedule, Traffic *traffic, local Vector *block, uint first) {
    const bool is_last_part = first + schedule.part_vectors >= schedule.vectors;
    uint stages_left = pass.stages;
    do {
        Sweep sweep;
        sweep.start = sweep_start(pass, stages_left);
        sweep.stages = stages_left & swept(sweep.start);
        const bool across = sweep.start + RADIX_BITS > schedule.part_bits;
        if (across && !is_last_part) break;

        sweep.first = across ? 0 : first;
        sweep.count = across ? schedule.vectors : schedule.part_vectors;
        sweep.from = schedule.sweep_loads && stages_left == pass.stages ? schedule.from : 0;
        sweep.to = schedule.sweep_stores && stages_left == sweep.stages ? schedule.to : 0;
        sweep.in_order = (!sweep.from || schedule.from_run) && (!sweep.to || schedule.to_run);
        any_sweep(pass, sweep, traffic, block);
        if (sweep.from && is_huge(traffic->seen)) return false;
        stages_left ^= sweep.stages;
    } while (stages_left);
    return true;
}

// Returns whether it has left the tile in `block`, for the traffic to stream.
INLINE bool transform_tile(Pass pass, uint tile, Traffic *traffic, local Vector *block) {
    const Place origin = tile_origin(pass, tile);
    if (!in_destination(pass, origin)) return false;
    Schedule schedule = schedule_for(pass, origin);
    start_traffic(pass, schedule, traffic, tile_origin(pass, tile + 1));

    T shrink = 1;
    for (uint first = 0; first < schedule.vectors;) {
        const uint count = schedule.part_vectors;
        if (!schedule.sweep_loads) load(pass, traffic, origin, block, first, count);
        if (GUARDED && !schedule.sweep_loads && shrink == 1 && block_has_huge(block, first, count)) {
            // The traffic stores with the usual scale, so it finishes the last tile now, and does not get this one.
            stream_last(pass, traffic, traffic->stream_end);
            schedule.trails = false;
            shrink = shrink_for(pass);
            pass = after_shrinking(pass, shrink);
            shrink_block(block, 0, first, shrink);
        }
        if (shrink != 1) shrink_block(block, first, count, shrink);
        if (sweep_part(pass, schedule, traffic, block, first)) first += count;
        else schedule.sweep_loads = false;
    }
    if (schedule.trails) trail(pass, traffic, block, schedule.to);
    else if (schedule.reorders) store_reordered(pass, origin, block);
    else if (!schedule.sweep_stores) store(pass, traffic, origin, block, schedule.streams);
    return schedule.trails;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void block(PASS_PARAMETERS, uint tiles, local Vector *blocks) {
    const Pass pass = PASS;
    const uint vectors = tile_vectors(pass), first_tile = get_group_id(0) * tiles;
    Traffic traffic = {0};
    bool in_second_block = false;
    for (uint tile = first_tile; tile < first_tile + tiles; tile++) {
        in_second_block ^= transform_tile(pass, tile, &traffic, blocks + in_second_block * slot(vectors));
    }
    stream_last(pass, &traffic, vectors);
    END_STREAM();
}
