// The breadth-first search for predecessors (see routes.cl).
//
// A node only attaches to one that is attached already, so routes are simple whatever the ties and zero-cost cycles.
// Floats agree only within rounding, so a search that gets stuck widens its tolerance.
//
// A search stops after about `steps` reads by each work-item, and the next launch resumes it. The host launches enough
// for the worst case of the counts below. Each source has this much of `searches`:
//
//   Search | queue: the nodes in order of attachment | a bit for each hub of the level | the words that have such bits
//            n words                                   n / 32                            n / 32
//
// Macros:
//   TEAM           work-items that share a list
//   SWEEPS         1 if a sweep has run, and has left only the `unrouted` sources
//   TOLERANCES     how many to try, each twice the last
//   SEARCH_WORDS   the size that the host allows for a Search
// Launch: a group of GROUP for each source. Limited by the latency of scattered reads.

#if GROUP % TEAM || LIST % TEAM
#error "TEAM must divide GROUP and LIST"
#elif TOLERANCES < 1
#error "TOLERANCES must be positive"
#endif

typedef struct {
    uint head, end;  // the level's part of the queue
    uint tail;       // the end of the next level so far
    uint hubs;       // how many of the level's nodes are hubs
    uint target;     // the first node that has yet to try them
    uint widenings;
} Search;

ASSERT_SIZE(Search, 4 * SEARCH_WORDS);

// How far a float sum may overshoot a distance: `relative` of the distances involved and of `scale`.
typedef struct {
    T relative, scale;
} Tolerance;

INLINE bool arrives(T start, T weight, T distance, Tolerance tolerance) {
#if FLOATING
    return start + weight - distance <= tolerance.relative * fmax(fmax(fabs(start), fabs(distance)), tolerance.scale);
#else
    return add_sat(start, weight) <= distance;
#endif
}

INLINE Tolerance tolerance_after(uint widenings, global const uint* status) {
    Tolerance tolerance = {0, 0};
#if FLOATING
    tolerance.relative = EPSILON * (T)((ulong)1 << widenings);
    if (widenings > 3) tolerance.scale = cancellation_scale(status);
#endif
    return tolerance;
}

// Marks a predecessor that was offered in this level, and that a lower one of the same level may still replace.
#define OFFERED 0x80000000u

// Returns whether it was the first offer. A lone work-item needs no atomics, which are slow on a CPU.
INLINE bool offer(global uint* before, uint node) {
#if GROUP == 1
    const uint held = *before;
    *before = min(held, node | OFFERED);
    return held == NO_NODE;
#else
    return atomic_min(before, node | OFFERED) == NO_NODE;
#endif
}

INLINE uint take_place(local uint* tail) {
    return GROUP == 1 ? (*tail)++ : atomic_inc(tail);
}

// Lists the words that have a bit set, in order, and returns how many there are.
INLINE uint list_occupied(global uint* occupied, global const uint* bits, uint words) {
    uint count = 0;
    for (uint word = 0; word < words; word++) {
        if (bits[word] != 0) occupied[count++] = word;
    }
    return count;
}

// The lowest of the level's hubs from which a shortest path leads to `target`.
INLINE uint first_hub_to(uint target, global const T* matrix, uint n, global const T* distances,
                         global const uint* inbound, global const uint* level_hubs, global const uint* occupied,
                         uint occupied_words, Tolerance tolerance) {
    const T distance = distances[target];
    uint found = NO_NODE;
    for (uint nth = 0; distance != NONE && nth < occupied_words && found == NO_NODE; nth++) {
        const uint word = occupied[nth];
        uint candidates = level_hubs[word] & inbound[(ulong)word * n + target];
        for (; candidates != 0 && found == NO_NODE; candidates &= candidates - 1) {
            const uint hub = 32 * word + lowest_bit(candidates);
            if (arrives(distances[hub], matrix[(ulong)hub * n + target], distance, tolerance)) found = hub;
        }
    }
    return found;
}

INLINE uint rounds_of(uint count, uint at_once) {
    return (count + at_once - 1) / at_once;
}

kernel GROUP_OF(GROUP) void grow_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                        global uint* restrict status, global uint* restrict predecessors,
                                        ulong predecessors_offset, uint first_source,
                                        global const uint* restrict unrouted, global const List* restrict lists,
                                        global const Edge* restrict edges, global const uint* restrict inbound,
                                        global uint* restrict searches, global const T* restrict farthest,
                                        global const uint* restrict reached, uint resumes, ulong steps) {
    local uint tail, hubs, occupied_words;
    const uint item = get_local_id(0), source = first_source + get_group_id(0), words = (n + 31) / 32;
    matrix += matrix_offset;
    global const T* distances = matrix + (ulong)source * n;
    global uint* before = predecessors + predecessors_offset + (ulong)source * n;
    searches += get_group_id(0) * (ulong)(SEARCH_WORDS + n + 2 * words);
    global Search* saved = (global Search*)searches;
    global uint *queue = searches + SEARCH_WORDS, *level_hubs = queue + n, *occupied = level_hubs + words;
    if (has_failed(status) || (SWEEPS != 0 && !unrouted[source])) return;
    const uint goal = reached[source];
    const T limit = farthest[source];

    Search search = {.end = 1, .tail = 1};
    if (resumes) {
        search = *saved;
    } else {
        for (ulong node = item; node < n; node += GROUP) before[node] = node == source ? source : NO_NODE;
        for (uint word = item; word < words; word += GROUP) level_hubs[word] = 0;
        if (item == 0) queue[0] = source;
    }
    if (item == 0) tail = search.tail, hubs = search.hubs;

    while (search.end < goal && search.widenings < TOLERANCES && steps > 0) {
        const Tolerance tolerance = tolerance_after(search.widenings, status);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        // The level's nodes offer themselves along their lists, unless that was done before a pause.
        const uint first = search.target == 0 ? search.head : search.end;
        for (uint at = first + item / TEAM; at < search.end; at += GROUP / TEAM) {
            const uint node = queue[at];
            const List list = lists[node];
            const T start = distances[node];
            if (!arrives(start, list.lightest, limit, tolerance)) continue;
            if (list.degree > LIST) {
                if (item % TEAM == 0) atomic_or(level_hubs + node / 32, 1u << node % 32), take_place(&hubs);
                continue;
            }
            for (uint nth = item % TEAM; nth < list.degree; nth += TEAM) {
                const Edge edge = edges[list.first + nth];
                if (!arrives(start, edge.weight, distances[edge.node], tolerance)) continue;
                if (offer(before + edge.node, node)) queue[take_place(&tail)] = edge.node;
            }
        }
        steps = sub_sat(steps, (ulong)rounds_of(search.end - first, GROUP / TEAM) * (1 + LIST / TEAM));
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        search.hubs = hubs;
        if (item == 0) occupied_words = list_occupied(occupied, level_hubs, search.hubs != 0 ? words : 0);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        // The nodes that are still unattached try the level's hubs, for as long as the steps last.
        const uint needed = search.hubs != 0 ? rounds_of(n - search.target, GROUP) : 0, hub_words = occupied_words;
        const uint rounds = needed != 0 ? min((ulong)needed - 1, steps / (1 + search.hubs)) + 1 : 0;
        const uint last_target = min(n, search.target + rounds * GROUP);
        for (uint target = search.target + item; target < last_target; target += GROUP) {
            if (before[target] != NO_NODE) continue;
            const uint hub =
                first_hub_to(target, matrix, n, distances, inbound, level_hubs, occupied, hub_words, tolerance);
            if (hub != NO_NODE) before[target] = hub, queue[take_place(&tail)] = target;
        }
        steps = sub_sat(steps, (ulong)rounds * (1 + search.hubs));
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        search.tail = tail;
        search.target = rounds < needed ? last_target : 0;
        if (search.target == 0) {
            for (uint at = search.end + item; at < search.tail; at += GROUP) before[queue[at]] &= ~OFFERED;
            for (uint nth = item; nth < hub_words; nth += GROUP) level_hubs[occupied[nth]] = 0;
            if (item == 0) hubs = 0;
            // A search that is stuck offers all attached nodes again.
            const bool is_stuck = search.tail == search.end;
            search.widenings += is_stuck;
            search.head = is_stuck ? 0 : search.end;
            search.end = search.tail;
            search.hubs = 0;
        }
    }

    barrier(CLK_GLOBAL_MEM_FENCE);
    if (item != 0) return;
    *saved = search;
    if (search.end >= goal) before[source] = NO_NODE;
    if (search.widenings == TOLERANCES) atomic_min(status + UNROUTED_ROW, source);
}
