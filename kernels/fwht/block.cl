// As many stages of butterflies as fit a cache, in one pass over memory, for CPUs.
//
// A work-item goes over its tile in sweeps that each hold RADIX vectors in registers: first within each part that fits
// the innermost cache, then across the parts. With 2^13 elements, RADIX_BITS = 3 and PART_BITS = 6, these stages are
// done between registers (r) and by shuffles within a vector (s):
//
//   bit of the index   12 11 10 | 9 8 7 6 5 4 | 3 2 1 0
//                      part     | vector      | lane
//   first sweep         .  .  . | . . . r r r | s s s s     both on one part,
//   second sweep        .  .  . | r r r . . . | . . . .     and then on the next
//   third sweep         r  r  r | . . . . . . | . . . .     once, after the last part
//
// Builds on element.cl, pass.cl, vectors.cl, block_cache.cl, block_sweeps.cl, block_transfer.cl and block_reordered.cl.
//
// Macro:
//   PART_BITS   log2 of the vectors in a part; a tile has at least RADIX
//
// Launch: one work-item a tile, in groups of one.
// Speed: bound by memory, which is kept busy by fetching the next tile throughout the work on this one.

#if PART_BITS < RADIX_BITS
#error "a part must have at least RADIX vectors"
#endif

// Part bits that no tile reaches, so that it is all one part.
#define UNDIVIDED 31

// How a tile is loaded, swept and stored.
typedef struct {
    global const In *from;  // the tile's first element, on each side
    global Out *to;
    uint vectors, part_vectors, part_bits;
    bool sweep_loads;   // the first sweep reads global memory itself
    bool sweep_stores;  // the last sweep writes it
    bool reorders;
} Schedule;

INLINE bool can_sweep_load(Pass pass, Place origin) {
    return is_source_run(pass, origin, pass.tile_bits) && !(pass.flags & SIGNS_ON_LOAD);
}

INLINE bool can_sweep_store(Pass pass, Place origin) {
    return is_destination_run(pass, origin, pass.tile_bits) && !(pass.flags & (DYADIC | SEQUENCY | SIGNS_ON_STORE));
}

INLINE Schedule schedule_for(Pass pass, Place origin) {
    Schedule schedule;
    schedule.from = pass.source + address(pass.source_strides, origin);
    schedule.to = pass.destination + address(pass.destination_strides, origin);
    schedule.vectors = 1u << (pass.tile_bits - LANE_BITS);

    // Parts are of use only if a sweep lies within them.
    const bool first_sweep_fits = sweep_start(pass, pass.stages) + RADIX_BITS <= PART_BITS;
    schedule.part_bits = first_sweep_fits ? PART_BITS : UNDIVIDED;
    schedule.part_vectors = min(schedule.vectors, 1u << schedule.part_bits);

    // Streams that lie further apart than in a part are slower than a copy afterwards.
    const bool streams_far_apart = schedule.vectors > 1u << PART_BITS && streams(pass, schedule.to);
    schedule.sweep_loads = can_sweep_load(pass, origin);
    schedule.sweep_stores = can_sweep_store(pass, origin) && !streams_far_apart;
    schedule.reorders = pass.flags & (DYADIC | SEQUENCY);
    return schedule;
}

// Spreads the fetching of the next tile evenly over all the visits to this one.
INLINE Scout scout_for(Pass pass, Schedule schedule, Place next_origin) {
    const uint sweeps = max(1u, DIV_CEIL(popcount(pass.stages >> LANE_BITS), RADIX_BITS));
    const uint loads = !schedule.sweep_loads, stores = !schedule.sweep_stores && !schedule.reorders;
    const Scout scout = {next_origin, 0, DIV_CEIL(RADIX, loads + sweeps + stores)};
    return scout;
}

// Does the sweeps within the part that starts at the vector `first`. The last part goes on to those across all parts.
INLINE void sweep_part(Pass pass, Schedule schedule, Scout *scout, local Vector *block, uint first) {
    const bool is_last_part = first + schedule.part_vectors >= schedule.vectors;
    uint stages_left = pass.stages;
    do {
        const uint start = sweep_start(pass, stages_left), stages = stages_left & swept(start);
        const bool across = start + RADIX_BITS > schedule.part_bits;
        if (across && !is_last_part) break;

        const uint at = across ? 0 : first, count = across ? schedule.vectors : schedule.part_vectors;
        const bool is_first_sweep = stages_left == pass.stages, is_last_sweep = stages_left == stages;
        global const In *from = schedule.sweep_loads && is_first_sweep ? schedule.from + at * LANES : 0;
        global Out *to = schedule.sweep_stores && is_last_sweep ? schedule.to + at * LANES : 0;
        any_sweep(pass, scout, block + slot(at), count, start, stages, from, to, streams(pass, schedule.to));
        stages_left ^= stages;
    } while (stages_left);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void block(PASS_PARAMETERS, local Vector *block) {
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const Schedule schedule = schedule_for(pass, origin);
    Scout scout = scout_for(pass, schedule, tile_origin(pass, get_group_id(0) + 1));

    for (uint first = 0; first < schedule.vectors; first += schedule.part_vectors) {
        if (!schedule.sweep_loads) load(pass, &scout, origin, block, first, schedule.part_vectors);
        sweep_part(pass, schedule, &scout, block, first);
    }
    if (schedule.reorders) store_reordered(pass, origin, block);
    else if (!schedule.sweep_stores) store(pass, &scout, origin, block, schedule.vectors);
    END_STREAM();
}
