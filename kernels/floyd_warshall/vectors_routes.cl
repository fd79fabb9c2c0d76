// A shortcut to the predecessors for CPU devices, which runs ahead of `grow_routes` (see routes.cl).
//
// A route cannot loop if each of its edges leads farther from the source. Where such edges reach every node, as they
// do in most graphs, no search is needed: one sweep over the edges serves LANES sources at once. Those sources' counts
// in `reached` are zeroed, so that `grow_routes` takes only the others.
//
// Launch: a group of 1 for each LANES sources. Limited by the second-level cache.

typedef PASTE(uint, LANES) Nodes;

// Columns that are transposed at a time, so that they stay in the first-level cache.
#define SPAN 64

kernel GROUP_OF(1) void sweep_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                     global const uint* restrict status, global uint* restrict predecessors,
                                     ulong predecessors_offset, uint first_source, global uint* restrict reached,
                                     global const List* restrict lists, global const Edge* restrict edges,
                                     global Nodes* restrict searches) {
    if (has_failed(status)) return;
    const uint first = first_source + get_group_id(0) * LANES, sources = min(n - first, (uint)LANES);
    matrix += matrix_offset + (ulong)first * n;
    predecessors += predecessors_offset + (ulong)first * n;
    // For each node a vector of distances, then for each node a vector of predecessors. A lane is a source.
    global V* distances = (global V*)(searches + get_group_id(0) * (size_t)n * 4);
    global Nodes* before = (global Nodes*)distances + (size_t)n * 2;

    for (uint left = 0; left < n; left += SPAN) {
        for (uint lane = 0; lane < LANES; lane++) {
            global const T* row = matrix + (ulong)min(lane, sources - 1) * n;
            for (size_t node = left; node < min(left + SPAN, n); node++) ((global T*)(distances + node))[lane] = row[node];
        }
    }
    for (uint node = 0; node < n; node++) before[node] = (Nodes)NO_NODE;

    for (uint node = 0; node < n; node++) {
        const List list = lists[node];
        const V start = distances[node];
        for (size_t at = list.first; list.degree <= LIST && at < (size_t)list.first + list.degree; at++) {
            const V weight = (V)edges[at].weight, distance = distances[edges[at].target];
#if FLOATING
            const V excess = start + weight - distance, allowed = EPSILON * fabs(distance);
#else
            const V excess = add_sat(start, weight), allowed = distance;
#endif
            global Nodes* held = before + edges[at].target;
            const Nodes leads_on = PASTE(convert_uint, LANES)(excess <= allowed & start < distance & distance != (V)NONE);
            *held = select(*held, (Nodes)node, leads_on);
        }
    }

    Nodes attached = (Nodes)1;
    for (uint left = 0; left < n; left += SPAN) {
        const uint right = min(left + SPAN, n);
        for (uint node = left; node < right; node++) attached += ~before[node] >> 31;
        for (uint lane = 0; lane < sources; lane++) {
            global uint* row = predecessors + (ulong)lane * n;
            for (size_t node = left; node < right; node++) row[node] = ((global const uint*)(before + node))[lane];
        }
    }
    uint counts[LANES];
    PASTE(vstore, LANES)(attached, 0, counts);
    for (uint lane = 0; lane < sources; lane++) {
        const bool is_root = predecessors[(ulong)lane * n + first + lane] == NO_NODE;
        if (is_root && counts[lane] == reached[first + lane]) reached[first + lane] = 0;
    }
}
