// The sweep for predecessors on GPUs (see routes.cl).
//
// `gather_sources` transposes the distances from a strip of sources. A group of `sweep_routes` then takes one target
// and the whole strip: it lists the target's tight edges together, and reads a contiguous line for each.
//
//                 item 0        item 1
//   node 0   | sources 0, 1 | sources 2, 3 | ...     a strip: the distance from each source to each node
//   node 1   | sources 0, 1 | sources 2, 3 | ...
//
// Launch: `gather_sources`, a group for each GROUP nodes, by pairs of sources; `sweep_routes`, a group for each node,
// by strips. Limited by the bandwidth of the second-level cache.

typedef JOIN(T, 2) Pair;

// Nodes that a work-item looks through before the group takes the edges that were found.
#define LOOK 4

#if 32 % LOOK || LOOK == 32
#error "LOOK must be a part of a word of `inbound`"
#endif

// A strip holds, for each node, a pair of sources for each work-item.
kernel GROUP_OF(GROUP) void gather_sources(global const T* restrict matrix, ulong matrix_offset, uint n,
                                           uint first_source, global const List* restrict lists,
                                           global uint* restrict unrouted, global Pair* restrict searches) {
    const uint node = get_group_id(0) * GROUP + get_local_id(0), pair = get_group_id(1);
    const uint source = first_source + 2 * pair, next = min(source + 1, n - 1);
    if (node >= n) return;
    global const T* column = matrix + matrix_offset + node;
    searches[((ulong)(pair / GROUP) * n + node) * GROUP + pair % GROUP] =
        (Pair)(column[(ulong)source * n], column[(ulong)next * n]);
    if (node == source || node == next) unrouted[node] = prefers_search(lists[node], n);
}

// `best` starts at the most that a sum may be. Of equal sums the lowest node wins, whatever the order of the list.
INLINE void consider(Edge edge, T start, T distance, T* best, uint* before) {
#if FLOATING
    const T sum = start + edge.weight;
    if ((start < distance) & ((sum < *best) | ((sum == *best) & (edge.node < *before)))) {
        *best = sum;
        *before = edge.node;
    }
#else
    // A sum that has wrapped lies on the wrong side of `start`.
    bool agrees = (T)((BITS)start + (BITS)edge.weight) == distance;
#if SIGNED
    agrees &= ((start > distance) == (edge.weight < 0)) & (start != NONE);
#else
    agrees &= start <= distance;
#endif
    if (agrees) *before = min(*before, edge.node);
#endif
}

kernel GROUP_OF(GROUP) void sweep_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                         global const uint* restrict status, global uint* restrict predecessors,
                                         ulong predecessors_offset, uint first_source, global uint* restrict unrouted,
                                         global const List* restrict lists, global const Edge* restrict edges,
                                         global const uint* restrict inbound, global const Pair* restrict searches,
                                         uint first_target) {
    local Edge found[LOOK * GROUP];
    local uint count, is_needed;
    const uint item = get_local_id(0), target = first_target + get_group_id(0);
    const uint source = first_source + 2 * (get_group_id(1) * GROUP + item);
    global const Pair* strip = searches + get_group_id(1) * (ulong)n * GROUP + item;
    matrix += matrix_offset;

    bool wanted[2];
    UNROLLED for (int nth = 0; nth < 2; nth++) {
        wanted[nth] = source + nth < n && !has_failed(status) && !prefers_search(lists[source + nth], n);
    }
    const bool is_busy = wanted[0] | wanted[1];
    const Pair pair = is_busy ? strip[(ulong)target * GROUP] : (Pair)NONE;
    const T distances[2] = {pair.x, pair.y};
    T best[2] = {pair.x, pair.y};
    uint before[2] = {NO_NODE, NO_NODE};
#if FLOATING
    UNROLLED for (int nth = 0; nth < 2; nth++) best[nth] += 8 * EPSILON * fabs(best[nth]);
#endif
    if (item == 0) count = 0, is_needed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_busy) atomic_or(&is_needed, 1u);
    barrier(CLK_LOCAL_MEM_FENCE);

    // `count` is never reset, which saves a barrier.
    uint taken = 0;
    for (uint first = 0; first < (is_needed ? n : 0); first += LOOK * GROUP) {
        const uint lowest = first + LOOK * item;
        uint bits = lowest < n ? inbound[(ulong)(lowest / 32) * n + target] >> lowest % 32 & ((1u << LOOK) - 1) : 0;
        for (; bits != 0; bits &= bits - 1) {
            const uint node = lowest + lowest_bit(bits);
            const Edge edge = {node, matrix[(ulong)node * n + target]};
            if (is_safe(edge.weight, matrix[(ulong)target * n + node])) found[atomic_inc(&count) - taken] = edge;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint listed = count - taken;
        UNROLLED_BY(8) for (uint at = 0; at < (is_busy ? listed : 0); at++) {
            const Pair start = strip[(ulong)found[at].node * GROUP];
            consider(found[at], start.x, distances[0], best, before);
            consider(found[at], start.y, distances[1], best + 1, before + 1);
        }
        taken += listed;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLLED for (int nth = 0; nth < 2; nth++) {
        if (!wanted[nth]) continue;
        const bool has_route = distances[nth] != NONE && source + nth != target;
        predecessors[predecessors_offset + (ulong)(source + nth) * n + target] = has_route ? before[nth] : NO_NODE;
        if (has_route && before[nth] == NO_NODE) atomic_or(unrouted + source + nth, 1u);
    }
}
