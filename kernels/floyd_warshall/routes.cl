// Predecessors, derived from the finished distances.
//
// An edge is tight if it is itself a shortest path, and every shortest path consists of tight edges. So a node's
// predecessor is the start of a tight edge whose ends' distances agree with its weight. But such edges can form loops.
//
// A family's `sweep_routes` takes only edges that cannot loop, which needs no order and serves many sources at once.
// The sources that it leaves `unrouted` are searched, in routes_search.cl. No result depends on timing.
//
// A node's outgoing tight edges are listed if there are at most LIST of them. Other nodes are hubs, and only a bit for
// each edge is kept.
//
//   `lists`     | node 0: first, degree 2     | node 1: a hub | node 2: first, degree 1 | ...
//                         v                                             v
//   `edges`             | end, weight | end, weight |      ...        | end, weight |     packed, in any order of nodes
//
//   `inbound`   row w, column j: a word with a bit for each of the nodes 32 w to 32 w + 31 that has a tight edge to j
//
// Macros:
//   LIST                     the longest list
//   EDGE_BYTES, LIST_BYTES   the sizes that the host allows for an Edge and a List
// Launch, in groups of GROUP: `list_edges`, one for each row; `map_edges`, one for each 32 rows. Limited by memory
// bandwidth.

#if LIST < 1
#error "LIST must be positive"
#endif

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

ASSERT_SIZE(Edge, EDGE_BYTES);
ASSERT_SIZE(List, LIST_BYTES);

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
