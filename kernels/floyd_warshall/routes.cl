// Predecessors, derived from the finished distances.
//
// An edge is tight if it is itself a shortest path, and every shortest path consists of tight edges. So a node's
// predecessor is the start of a tight edge whose ends' distances agree with its weight. But such edges can form loops.
//
// Each family's `sweep_routes` takes only edges that cannot loop, which needs no order and serves many sources at once.
// For the sources that it leaves `unrouted`, `grow_routes` searches breadth-first. There a node only attaches to one
// that is attached already, so routes are simple whatever the ties and zero-cost cycles. Floats agree only within
// rounding, so a search that gets stuck widens its tolerance. No result depends on timing.
//
// A node's outgoing tight edges are listed if there are at most LIST of them. Other nodes are hubs, and only a bit for
// each edge is kept.
//
// Macros:
//   LIST   the longest list
//   TEAM   work-items that share a list; it divides GROUP
// Launch, in groups of GROUP: `list_edges`, one for each row; `map_edges`, one for each 32 rows; `grow_routes`, one for
// each source. Limited by the latency of scattered reads.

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
    return JOIN(as_, T)(upsample(high_halves[at], low_halves[at]));
#else
    return JOIN(as_, T)((BITS)low_halves[at]);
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

typedef struct {
    uint node;  // its other end
    T weight;
} Edge;

// A node's tight edges.
typedef struct {
    uint first, degree;
    T lightest;
} List;

// Whether a sweep may take a tight edge, given the distance `back` to its start. Agreeing integer edges loop only
// around a cycle that costs nothing. Floats are held instead to edges that lead farther from the source.
INLINE bool is_safe(T weight, T back) {
#if FLOATING
    return true;
#else
    return back == NONE || add_sat(weight, back) > 0;
#endif
}

// A sweep reads all tight edges, but a search that starts with most nodes attached soon ends.
INLINE bool prefers_search(List list, uint n) {
    return list.degree > LIST && list.degree > n / 2;
}

INLINE uint lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

kernel GROUP_OF(GROUP) void list_edges(global const T* restrict matrix, ulong matrix_offset, uint n,
                                       global uint* restrict status, global const uint* restrict predecessors,
                                       ulong predecessors_offset, global const uint* restrict high_halves,
                                       global List* restrict lists, global Edge* restrict edges) {
    local uint degree, first;
    local Edge found[LIST];
    local T lightest_of[GROUP];
    const uint row = get_group_id(0), item = get_local_id(0);
    const ulong start = (ulong)row * n;
    const T scale = cancellation_scale(status);
    if (item == 0) degree = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    T lightest = NONE;
    uint place = 0, unlisted = 0;
    for (ulong column = item; column < n; column += GROUP) {
        const T weight = saved_weight(predecessors + predecessors_offset, high_halves, start + column);
        if (weight == NONE || column == row) continue;
        if (!is_tight(weight, matrix[matrix_offset + start + column], scale)) continue;
        lightest = LESSER(lightest, weight);
        if (place < LIST) {
            place = atomic_inc(&degree);
        } else {
            unlisted++;
        }
        if (place < LIST) found[place].node = column, found[place].weight = weight;
    }
    if (unlisted != 0) atomic_add(&degree, unlisted);
    lightest_of[item] = lightest;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint listed = degree > LIST ? 0 : degree;
    if (item == 0) {
        for (uint other = 1; other < GROUP; other++) lightest = LESSER(lightest, lightest_of[other]);
        // Packed end to end, a sparse graph's lists stay in the cache.
        first = ~atomic_sub(status + EDGES_LEFT, listed);
        lists[row].first = first, lists[row].degree = degree, lists[row].lightest = lightest;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = item; at < listed; at += GROUP) edges[first + at] = found[at];
}

// Bit b of `inbound[w][j]` says that node 32 w + b has a tight edge to j. A CPU needs only the hubs' words.
kernel GROUP_OF(GROUP) void map_edges(global const T* restrict matrix, ulong matrix_offset, uint n,
                                     global const uint* restrict status, global const uint* restrict predecessors,
                                     ulong predecessors_offset, global const uint* restrict high_halves,
                                     global const List* restrict lists, global uint* restrict inbound) {
    const uint word = get_group_id(0), top = 32 * word;
    const T scale = cancellation_scale(status);
    const uint rows = min(n - top, 32u);
    bool is_needed = GROUP > 1;
    for (uint bit = 0; bit < rows; bit++) is_needed |= lists[top + bit].degree > LIST;

    for (uint column = get_local_id(0); is_needed && column < n; column += GROUP) {
        uint edges = 0;
        for (uint bit = 0; bit < rows; bit++) {
            const ulong at = (ulong)(top + bit) * n + column;
            const T weight = saved_weight(predecessors + predecessors_offset, high_halves, at);
            edges |= (uint)is_tight(weight, matrix[matrix_offset + at], scale) << bit;
        }
        inbound[(ulong)word * n + column] = edges;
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

kernel GROUP_OF(GROUP) void grow_routes(global const T* restrict matrix, ulong matrix_offset, uint n,
                                        global uint* restrict status, global uint* restrict predecessors,
                                        ulong predecessors_offset, uint first_source,
                                        global const uint* restrict unrouted, global const List* restrict lists,
                                        global const Edge* restrict edges, global const uint* restrict inbound,
                                        global uint* restrict searches, global const T* restrict farthest,
                                        global const uint* restrict reached) {
    local uint tail, has_hubs;
    const uint item = get_local_id(0), source = first_source + get_group_id(0), words = (n + 31) / 32;
    global const T* distances = matrix + matrix_offset + (ulong)source * n;
    global uint* before = predecessors + predecessors_offset + (ulong)source * n;
    // The nodes in the order of their attachment, then a bit for each hub of the current level.
    global uint *queue = searches + get_group_id(0) * (ulong)(n + words), *level_hubs = queue + n;
    if (has_failed(status) || !unrouted[source]) return;
    const uint goal = reached[source];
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
        for (uint at = head + item / TEAM; at < end; at += GROUP / TEAM) {
            const uint node = queue[at];
            const List list = lists[node];
            const T start = distances[node];
            if (!arrives(start, list.lightest, limit, tolerance)) continue;
            if (list.degree > LIST) {
                if (item % TEAM == 0) atomic_or(level_hubs + node / 32, 1u << node % 32), atomic_or(&has_hubs, 1u);
                continue;
            }
            for (uint nth = item % TEAM; nth < list.degree; nth += TEAM) {
                const Edge edge = edges[list.first + nth];
                if (!arrives(start, edge.weight, distances[edge.node], tolerance)) continue;
                if (offer(before + edge.node, node)) queue[take_place(&tail)] = edge.node;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        const uint hub_words = has_hubs ? words : 0;
        for (uint target = item; hub_words != 0 && target < n; target += GROUP) {
            const T distance = distances[target];
            if (before[target] != NO_NODE || distance == NONE) continue;
            uint found = NO_NODE;
            for (uint word = 0; word < words && found == NO_NODE; word++) {
                const uint hubs = level_hubs[word];
                uint candidates = hubs != 0 ? hubs & inbound[(ulong)word * n + target] : 0;
                for (; candidates != 0 && found == NO_NODE; candidates &= candidates - 1) {
                    const uint hub = 32 * word + lowest_bit(candidates);
                    const T weight = matrix[matrix_offset + (ulong)hub * n + target];
                    if (arrives(distances[hub], weight, distance, tolerance)) found = hub;
                }
            }
            if (found != NO_NODE) before[target] = found, queue[take_place(&tail)] = target;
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
