// Decides how block.cl loads, sweeps and stores a tile, from where it lies in memory.
//
// Builds on vectors.cl, block_cache.cl and block_sweeps.cl.
//
// Macros:
//   STREAM_FROM     the size, in elements, from which outputs bypass the cache
//   CROWDED_BYTES   rows that lie a power of two apart stay in the cache only while they span no more than this

// Part bits that no tile reaches, so that it is all one part.
#define UNDIVIDED 31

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

INLINE bool is_in_place(Pass pass) { return (size_t)pass.source == (size_t)pass.destination; }

// In place, streaming gains nothing while the tile is still cached. Where one sweep reads and writes it, it always is.
INLINE bool should_stream(Pass pass, Schedule schedule) {
    const bool is_large = pass.transforms * pass.destination_strides.transform >= STREAM_FROM;
    return is_large && (!is_in_place(pass) || (!schedule.to_run && schedule.sweeps > 1 && is_crowded(pass)));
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
    // A sweep that has loaded a huge value is done again, so it must not have replaced its source.
    if (GUARDED && schedule.sweeps == 1 && is_in_place(pass)) schedule.sweep_stores &= !schedule.sweep_loads;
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
    traffic->seen = 0;
    traffic->fetched = 0;
    traffic->fetch_end = fetches ? schedule.vectors : 0;
}
