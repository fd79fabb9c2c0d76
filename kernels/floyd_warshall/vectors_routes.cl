// The sweep for predecessors on CPU devices (see routes.cl): one pass over the tight edges serves LANES sources.
//
// A group's part of `searches` has two vectors for each node, in which each lane is a source:
//
//   | `distances`: node 0 | node 1 | ... | `before`: node 0 | node 1 | ... |
//   <--- room for n x LANES x 64 bits --->
//
// Macros:
//   SWEEP_WORDS   words of `searches` for each node of each source
// Launch: a group of 1 for each LANES sources. Limited by the second-level cache.

#if GROUP != 1 || LANES < 2
#error "GROUP must be 1, and LANES a vector width"
#elif SWEEP_WORDS < 3 || SWEEP_WORDS % 2
#error "SWEEP_WORDS must hold an aligned 64-bit distance and a predecessor"
#endif

typedef JOIN(uint, LANES) Nodes;

// Columns that are transposed at a time, so that they stay in the first-level cache.
#define SPAN 64

INLINE void consider(uint node, V start, T weight, V distance, global Nodes* before) {
#if FLOATING
#define AGREES (start + (V)weight - distance <= EPSILON * fabs(distance)) & (start < distance)
#else
#define AGREES (add_sat(start, (V)weight) == distance) & (start != (V)NONE)
#endif
    *before = select(*before, (Nodes)node, JOIN(convert_int, LANES)(AGREES & (distance != (V)NONE)));
}

kernel GROUP_OF(1) void sweep_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                     global const uint* restrict status, global uint* restrict predecessors,
                                     ulong predecessors_offset, uint first_source, global uint* restrict unrouted,
                                     global const List* restrict lists, global const Edge* restrict edges,
                                     global const uint* restrict inbound, global Nodes* restrict searches) {
    const uint first = first_source + get_group_id(0) * LANES, sources = min(n - first, (uint)LANES);
    bool is_needed = false;
    for (uint source = first; source < first + sources; source++) {
        unrouted[source] = 1;
        is_needed |= !prefers_search(lists[source], n);
    }
    if (!is_needed || has_failed(status)) return;

    matrix += matrix_offset;
    predecessors += predecessors_offset;
    global V* distances = (global V*)(searches + get_group_id(0) * (size_t)n * SWEEP_WORDS);
    global Nodes* before = (global Nodes*)distances + (size_t)n * 2;

    for (uint left = 0; left < n; left += SPAN) {
        const uint right = min(left + SPAN, n);
        for (uint lane = 0; lane < LANES; lane++) {
            global const T* row = matrix + (ulong)(first + min(lane, sources - 1)) * n;
            for (size_t node = left; node < right; node++) ((global T*)(distances + node))[lane] = row[node];
        }
    }
    for (uint node = 0; node < n; node++) before[node] = (Nodes)NO_NODE;

    for (uint node = 0; node < n; node++) {
        const List list = lists[node];
        const V start = distances[node];
        for (uint nth = 0; nth < (list.degree > LIST ? n : list.degree); nth++) {
            if (list.degree > LIST && !(inbound[(ulong)(node / 32) * n + nth] >> node % 32 & 1)) continue;
            const uint target = list.degree > LIST ? nth : edges[list.first + nth].node;
            const T weight = list.degree > LIST ? matrix[(ulong)node * n + target] : edges[list.first + nth].weight;
            // Without negative edges a positive one is safe, which spares a read from main memory.
            if ((SIGNED | (weight == 0)) && !is_safe(weight, matrix[(ulong)target * n + node])) continue;
            consider(node, start, weight, distances[target], before + target);
        }
    }

    for (uint source = first; source < first + sources; source++) {
        ((global uint*)(before + source))[source - first] = source;
    }
    Nodes missing = (Nodes)0;
    for (uint left = 0; left < n; left += SPAN) {
        const uint right = min(left + SPAN, n);
        for (uint node = left; node < right; node++) {
            missing |= before[node] >> 31 & JOIN(convert_uint, LANES)(distances[node] != (V)NONE);
        }
        for (uint lane = 0; lane < sources; lane++) {
            global uint* row = predecessors + (ulong)(first + lane) * n;
            for (size_t node = left; node < right; node++) row[node] = ((global const uint*)(before + node))[lane];
        }
    }
    uint lanes[LANES];
    JOIN(vstore, LANES)(missing, 0, lanes);
    for (uint source = first; source < first + sources; source++) {
        predecessors[(ulong)source * n + source] = NO_NODE;
        unrouted[source] = lanes[source - first];
    }
}
