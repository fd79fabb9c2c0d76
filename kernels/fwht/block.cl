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
// Builds on element.cl, pass.cl, vectors.cl, block_cache.cl, block_sweeps.cl, block_transfer.cl and block_reordered.cl.
//
// Macros:
//   PART_BITS       log2 of the vectors in a part
//   STREAM_FROM     the size, in elements, from which outputs bypass the cache
//   CROWDED_BYTES   rows that lie a power of two apart stay in the cache only while they span no more than this
//
// Launch: groups of one work-item, which takes `tiles` tiles in turn. `blocks` holds one, or two if `tiles` exceeds 1.
// Speed: bound by memory, which is kept busy with the next tile and the last throughout the work on this one.

#if 1 << PART_BITS < STEP_VECTORS
#error "a part must have at least the vectors of a step"
#endif

// Part bits that no tile reaches, so that it is all one part.
#define UNDIVIDED 31

// How a tile is loaded, swept and stored.
typedef struct {
    global const In *from;  // the tile's first element, on each side
    global Out *to;
    uint vectors, part_vectors, part_bits, sweeps;
    bool from_run, to_run;  // the tile is one run of memory on that side
    bool sweep_loads;       // the first sweep reads global memory itself
    bool sweep_stores;      // the last sweep writes it
    bool streams;           // the stores bypass the cache
    bool trails;            // they wait for the work on the next tile
    bool reorders;
} Schedule;

INLINE bool can_sweep_load(Pass pass, Place origin) {
    const bool is_whole = in_source(pass, locate(pass, origin, MASK(pass.tile_bits)));
    return is_whole && run_bits(pass, pass.source_strides) >= LANE_BITS && !(pass.flags & SIGNS_ON_LOAD);
}

INLINE bool can_sweep_store(Pass pass, Place origin) {
    const bool is_whole = in_destination(pass, locate(pass, origin, MASK(pass.tile_bits)));
    const bool is_plain = !(pass.flags & (DYADIC | SEQUENCY | SIGNS_ON_STORE));
    return is_whole && run_bits(pass, pass.destination_strides) >= LANE_BITS && is_plain;
}

// Whether the tile's rows push each other out of the cache, as they do if they lie a large power of two apart.
INLINE bool is_crowded(Pass pass) {
    const ulong apart = pass.destination_strides.position * sizeof(Out) << pass.high_start;
    return (apart & -apart) << pass.high_bits > CROWDED_BYTES;
}

// In place, streaming gains nothing while the tile is still cached. Where one sweep reads and writes it, it always is.
INLINE bool should_stream(Pass pass, Schedule schedule) {
    const bool is_large = pass.transforms * pass.destination_strides.transform >= STREAM_FROM;
    const bool in_place = (size_t)pass.source == (size_t)pass.destination;
    return is_large && (!in_place || (!schedule.to_run && schedule.sweeps > 1 && is_crowded(pass)));
}

INLINE Schedule schedule_for(Pass pass, Place origin) {
    Schedule schedule;
    schedule.from = pass.source + address(pass.source_strides, origin);
    schedule.to = pass.destination + address(pass.destination_strides, origin);
    schedule.from_run = is_source_run(pass, origin, pass.tile_bits);
    schedule.to_run = is_destination_run(pass, origin, pass.tile_bits);
    schedule.vectors = tile_vectors(pass);
    schedule.sweeps = max(1u, DIV_CEIL(popcount(pass.stages >> LANE_BITS), RADIX_BITS));

    // Parts are of use only if a sweep lies within them.
    const bool first_sweep_fits = sweep_start(pass, pass.stages) + RADIX_BITS <= PART_BITS;
    schedule.part_bits = first_sweep_fits ? PART_BITS : UNDIVIDED;
    schedule.part_vectors = min(schedule.vectors, 1u << schedule.part_bits);

    // A sweep writes to many places by turns, which is slow past the cache, and very slow with parts of lines.
    schedule.streams = should_stream(pass, schedule);
    schedule.sweep_loads = can_sweep_load(pass, origin);
    schedule.sweep_stores = can_sweep_store(pass, origin) && !schedule.streams;
    schedule.trails = can_sweep_store(pass, origin) && schedule.streams && schedule.to_run;
    schedule.reorders = pass.flags & (DYADIC | SEQUENCY);
    return schedule;
}

// Spreads the traffic evenly over all the visits to this tile, in whole cache lines.
INLINE void start_traffic(Pass pass, Schedule schedule, Traffic *traffic, Place next_origin) {
    const uint loads = !schedule.sweep_loads, stores = !schedule.sweep_stores && !schedule.trails && !schedule.reorders;
    const uint line_vectors = DIV_CEIL(CACHE_LINE_BYTES, LANES * min(sizeof(In), sizeof(Out)));
    traffic->vectors_a_step = DIV_CEIL(STEP_VECTORS / line_vectors, loads + schedule.sweeps + stores) * line_vectors;

    const bool fetches = is_source_run(pass, next_origin, pass.tile_bits);
    traffic->next = fetches ? pass.source + address(pass.source_strides, next_origin) : 0;
    traffic->fetched = 0;
    traffic->fetch_end = fetches ? schedule.vectors : 0;
}

// Does the sweeps within the part that starts at the vector `first`. The last part goes on to those across all parts.
INLINE void sweep_part(Pass pass, Schedule schedule, Traffic *traffic, local Vector *block, uint first) {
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
        stages_left ^= sweep.stages;
    } while (stages_left);
}

// Returns whether it has left the tile in `block`, for the traffic to stream.
INLINE bool transform_tile(Pass pass, uint tile, Traffic *traffic, local Vector *block) {
    const Place origin = tile_origin(pass, tile);
    if (!in_destination(pass, origin)) return false;
    const Schedule schedule = schedule_for(pass, origin);
    start_traffic(pass, schedule, traffic, tile_origin(pass, tile + 1));

    for (uint first = 0; first < schedule.vectors; first += schedule.part_vectors) {
        if (!schedule.sweep_loads) load(pass, traffic, origin, block, first, schedule.part_vectors);
        sweep_part(pass, schedule, traffic, block, first);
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
