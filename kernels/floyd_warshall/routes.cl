// Predecessors, derived from the finished distances.
//
// An edge is tight if it is itself a shortest path, and every shortest path consists of tight edges. From each source
// a breadth-first search follows the tight edges whose ends' distances agree with their weight. A node only ever
// attaches to one that is attached already, so routes are simple whatever the ties and zero-cost cycles. Results do
// not depend on timing. Floats agree only within rounding, so a search that gets stuck widens its tolerance.
//
// A node's tight edges are listed if there are at most LIST of them. Other nodes are hubs, whose edges take a bit each.
//
// Macros:
//   LIST   the longest list
//   TEAM   work-items that share a list; it divides GROUP
// Launch, in groups of GROUP: `list_edges`, one for each row; `map_hubs`, a work-item for each column, by 32 rows;
// `grow_routes`, one for each source. Limited by the latency of scattered reads.

INLINE bool has_failed(global const uint* status) {
    return has_stopped(status) || (status[NEGATIVE_DIAGONAL] & status[OVERFLOW_ROW]) != NO_NODE;
}

// Cancellation makes a sum's rounding error large beside the sum itself, but not beside the most negative distance.
INLINE T cancellation_scale(global const uint* status) {
#if FLOATING
    if (status[DEEPEST] != NO_NODE) return ldexp((T)1, DEEPEST_BIAS - (int)status[DEEPEST]);
#endif
    return 0;
}

INLINE T saved_weight(global const uint* low_halves, global const uint* high_halves, ulong at) {
#if WIDTH == 64
    return PASTE(as_, T)(upsample(high_halves[at], low_halves[at]));
#else
    return PASTE(as_, T)((BITS)low_halves[at]);
#endif
}

INLINE bool is_tight(T weight, T distance, T scale) {
#if FLOATING
    // Rounding on a zero-cost cycle can undercut the only edge to a node, so near misses count.
    return weight != NONE && weight - distance <= (scale > 0 ? 32 : 1) * EPSILON * (scale + fabs(weight));
#else
    return weight != NONE && weight == distance;
#endif
}

kernel GROUP_OF(GROUP) void list_edges(global const T* restrict matrix, ulong matrix_offset, uint n,
                                       global const uint* restrict status, global const uint* restrict predecessors,
                                       ulong predecessors_offset, global const uint* restrict high_halves,
                                       global uint* restrict degrees, global T* restrict lightest, global uint* restrict targets,
                                       global T* restrict weights) {
    local uint degree;
    local T lightest_of[GROUP];
    const uint row = get_group_id(0), item = get_local_id(0);
    const ulong start = (ulong)row * n, list = (ulong)row * LIST;
    const T scale = cancellation_scale(status);
    if (item == 0) degree = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    T least = NONE;
    uint place = 0;
    for (ulong column = item; column < n; column += GROUP) {
        const T weight = saved_weight(predecessors + predecessors_offset, high_halves, start + column);
        if (weight == NONE || column == row) continue;
        if (!is_tight(weight, matrix[matrix_offset + start + column], scale)) continue;
        least = LESSER(least, weight);
        if (place < LIST) place = atomic_inc(&degree);
        if (place < LIST) {
            targets[list + place] = column;
            weights[list + place] = weight;
        }
    }
    lightest_of[item] = least;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item != 0) return;
    for (uint other = 1; other < GROUP; other++) least = LESSER(least, lightest_of[other]);
    lightest[row] = least;
    degrees[row] = degree;
}

// Bit b of `hub_edges[w][j]` says that node 32 w + b is a hub with a tight edge to j. Words without hubs stay unset.
kernel GROUP_OF(GROUP) void map_hubs(global const T* restrict matrix, ulong matrix_offset, uint n,
                                     global const uint* restrict status, global const uint* restrict predecessors,
                                     ulong predecessors_offset, global const uint* restrict high_halves,
                                     global const uint* restrict degrees, global uint* restrict hub_edges) {
    const uint word = get_group_id(0), top = 32 * word;
    const T scale = cancellation_scale(status);
    uint hubs = 0;
    for (uint bit = 0; bit < 32 && top + bit < n; bit++) hubs |= (uint)(degrees[top + bit] > LIST) << bit;

    for (uint column = get_local_id(0); hubs != 0 && column < n; column += GROUP) {
        uint edges = 0;
        for (uint bit = 0; bit < 32; bit++) {
            if (!(hubs >> bit & 1)) continue;
            const ulong at = (ulong)(top + bit) * n + column;
            const T weight = saved_weight(predecessors + predecessors_offset, high_halves, at);
            edges |= (uint)is_tight(weight, matrix[matrix_offset + at], scale) << bit;
        }
        hub_edges[(ulong)word * n + column] = edges;
    }
}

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

// Returns false when there is nothing left to try.
INLINE bool widen(Tolerance* tolerance, T scale) {
#if FLOATING
    tolerance->relative *= 2;
    if (tolerance->relative > 8 * EPSILON) tolerance->scale = scale;
    return tolerance->relative < 0.25f;
#else
    return false;
#endif
}

// Marks a predecessor that was offered in this level, and that a lower one of the same level may still replace.
#define OFFERED 0x80000000u

kernel GROUP_OF(GROUP) void grow_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                        global uint* restrict status, global uint* restrict predecessors,
                                        ulong predecessors_offset, uint first_source, global const T* restrict farthest,
                                        global const uint* restrict reached, global const uint* restrict degrees,
                                        global const T* restrict lightest, global const uint* restrict targets,
                                        global const T* restrict weights, global const uint* restrict hub_edges,
                                        global uint* restrict searches) {
    local uint tail, has_hubs;
    const uint item = get_local_id(0), source = first_source + get_group_id(0), words = (n + 31) / 32;
    global const T* distances = matrix + matrix_offset + (ulong)source * n;
    global uint* before = predecessors + predecessors_offset + (ulong)source * n;
    // The nodes in the order of their attachment, then a bit for each hub of the current level.
    global uint *queue = searches + get_group_id(0) * (ulong)(n + words), *level_hubs = queue + n;
    const uint goal = has_failed(status) ? 0 : reached[source];
    const T limit = farthest[source];
    Tolerance tolerance = {0, 0};
#if FLOATING
    tolerance.relative = EPSILON;
#endif

    for (ulong node = item; node < n; node += GROUP) before[node] = node == source ? source : NO_NODE;
    for (uint word = item; word < words; word += GROUP) level_hubs[word] = 0;
    if (item == 0) queue[0] = source, tail = 1, has_hubs = 0;

    uint head = 0, end = 1;
    bool lost = false;
    while (end < goal && !lost) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if GROUP == 1
        uint next = end;
#endif
        for (uint at = head + item / TEAM; at < end; at += GROUP / TEAM) {
            const uint node = queue[at], degree = degrees[node];
            const T start = distances[node];
            if (!arrives(start, lightest[node], limit, tolerance)) continue;
            if (degree > LIST) {
                if (item % TEAM == 0) atomic_or(level_hubs + node / 32, 1u << node % 32), atomic_or(&has_hubs, 1u);
                continue;
            }
            for (ulong edge = (ulong)node * LIST + item % TEAM; edge < (ulong)node * LIST + degree; edge += TEAM) {
                const uint target = targets[edge];
                const bool agrees = arrives(start, weights[edge], distances[target], tolerance);
#if GROUP == 1
                // Without a branch, which would be a coin toss. The spare write lands on a free place of the queue.
                const uint held = before[target];
                before[target] = min(held, agrees ? node | OFFERED : NO_NODE);
                queue[min(next, n - 1)] = next < n ? target : queue[n - 1];
                next += agrees & (held == NO_NODE);
#else
                if (agrees && atomic_min(before + target, node | OFFERED) == NO_NODE) queue[atomic_inc(&tail)] = target;
#endif
            }
        }
#if GROUP == 1
        tail = next;
#endif
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        const uint hub_words = has_hubs ? words : 0;
        for (uint target = item; hub_words != 0 && target < n; target += GROUP) {
            const T distance = distances[target];
            if (before[target] != NO_NODE || distance == NONE) continue;
            uint found = NO_NODE;
            for (uint word = 0; word < words && found == NO_NODE; word++) {
                const uint hubs = level_hubs[word];
                uint candidates = hubs != 0 ? hubs & hub_edges[(ulong)word * n + target] : 0;
                for (; candidates != 0 && found == NO_NODE; candidates &= candidates - 1) {
                    const uint hub = 32 * word + 31 - clz(candidates & -candidates);
                    const T weight = matrix[matrix_offset + (ulong)hub * n + target];
                    if (arrives(distances[hub], weight, distance, tolerance)) found = hub;
                }
            }
            if (found != NO_NODE) before[target] = found, queue[atomic_inc(&tail)] = target;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        const uint grown = tail;
        for (uint at = end + item; at < grown; at += GROUP) before[queue[at]] &= ~OFFERED;
        for (uint word = item; word < hub_words; word += GROUP) level_hubs[word] = 0;
        if (item == 0) has_hubs = 0;
        if (grown == end) lost = !widen(&tolerance, cancellation_scale(status));
        head = grown == end ? 0 : end;
        end = grown;
    }

    barrier(CLK_GLOBAL_MEM_FENCE);
    if (item != 0) return;
    before[source] = NO_NODE;
    if (lost) atomic_min(status + UNROUTED_ROW, source);
}
