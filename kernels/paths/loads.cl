// The backward sweep: what passes along each arc of a hierarchy when trips split evenly over their shortest routes.
//
// A work-item owns one origin, and never reads another's state before the last kernel. The state has three tables, with
// a column for each origin: the length to a node, the number of routes of that length, and the flow, which is the
// demand at the node or past it. Only a node's ancestors are ever needed together, so a row stands for a depth.
//
//   row CARRY          what a work-item has in hand between two launches of `tour`
//   row NOWHERE        a node that no route reaches
//   FIRST_ROW + depth  the node that the tour has open at that depth
//   risen_row + depth  the origin's own ancestor at that depth, by the routes that only rise
//
// The kernels run in the order in which they stand here. In `tour`, all work-items take the same moves. A move follows
// one arc into a node, or with BACK hands that node's flow back along it. It is four words, a length and a count:
//
//   x   the row that the arc comes from
//   y   the node's own row, under ROW_BITS; BACK; FIRST and LAST, among the node's moves; KEPT, if its state is stored
//       from its last move out to its first move back; GOAL; or STOP, which ends a round
//   z   the node's rank
//   w   the number of ranks in its subtree
//
// A round has ROUND moves, of which at most PLACES go back. Each of those has a place among the loads.
//
// Macros: GROUP; LOCAL, to fetch moves and add up loads through local memory; WHOLE, for lengths in int in place of
// double; FAR, their "no route"; SCALED, for counts with a power of two beside them; MOST_PLAIN, the largest count
// without; DEMAND, unless each goal has one trip; ROUND, PLACES, and the rows and bits above.
//
// Speed is limited by the latency of each move's loads, so by how many origins run at once. Neighbours mostly agree on
// which arcs their routes take, so counts and flows are read only where one does.

#if GROUP < 1 || PLACES < 1 || PLACES > ROUND
#error "a group has a work-item, and a round has its places"
#endif
#if (BACK | FIRST | LAST | KEPT | GOAL | STOP) & ROW_BITS
#error "the fields of a move's second word overlap"
#endif

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define NO_RANK 0xFFFFFFFFu

#if WHOLE
typedef int Length;
#else
typedef double Length;
#endif

#if SCALED
// x times two to the y. Zero's power is below any other, so that it drops out of a sum.
typedef double2 Count;
#define NO_ROUTE ((Count)(0, -1e15))
#define ONE_ROUTE ((Count)(1, 0))
INLINE double value_of(Count count) { return ldexp(count.x, (int)clamp(count.y, -2000.0, 2000.0)); }
INLINE Count times(Count a, Count b) { return (Count)(a.x * b.x, a.y + b.y); }
INLINE Count share_of(Count routes, double flow) { return (Count)(flow / routes.x, -routes.y); }
INLINE Count plus(Count a, Count b) {
    const Count power = (Count)(0, fmax(a.y, b.y));
    return (Count)(value_of(a - power) + value_of(b - power), power.y);
}
INLINE Count tidied(Count count) {
    int excess;
    const double fraction = frexp(count.x, &excess);
    return (Count)(fraction, count.y + excess);
}
#else
typedef double Count;
#define NO_ROUTE 0.0
#define ONE_ROUTE 1.0
INLINE double value_of(Count count) { return count; }
INLINE Count times(Count a, Count b) { return a * b; }
// NaN reaches the origin, and tells the host to count again with SCALED.
INLINE Count share_of(Count routes, double flow) { return routes <= MOST_PLAIN ? flow / routes : NAN; }
INLINE Count plus(Count a, Count b) { return a + b; }
INLINE Count tidied(Count count) { return count; }
#endif

// `origins` is the number of columns, and `ranks` has their ranks in rising order, with NO_RANK for the spare ones.
#define TABLES global Length *restrict lengths, global Count *restrict routes, global double *restrict flows
#define STATE TABLES, uint origins, uint risen_row, global const uint *restrict ranks
// The arcs from each rank to its ancestors: the depth that each leads to, its length and its count.
#define ARCS_UP \
    global const uint *restrict depths, global const uint *restrict up_starts, global const uint *restrict up_depths, \
    global const Length *restrict up_lengths, global const Count *restrict up_routes
#define CELL(row) ((row) * origins + origin)

// The shortest routes to a node so far.
typedef struct {
    Length length;
    Count routes;
} Arrival;

// Takes in the routes that come from a cell of the state, by an arc that stands for `count` of them.
INLINE void offer(Arrival *best, Length from_length, global const Count *from_routes, Length length, Count count) {
    const Length offered = from_length + length;
    if (offered > best->length) return;
    const Count added = times(*from_routes, count);
    best->routes = offered < best->length ? added : plus(best->routes, added);
    best->length = offered;
}

// The flow that each of a node's routes takes. A node out of reach has no flow, and no routes to divide it by.
INLINE Count shared(Count routes, double flow) { return flow != 0 ? share_of(routes, flow) : NO_ROUTE; }

// What an arc up carries for one origin, from the cell `from` to the cell `to`, whose flow is complete.
INLINE double load_up(TABLES, uint from, uint to, Length length, Count count) {
    if (lengths[from] + length != lengths[to] || flows[to] == 0) return 0;
    return value_of(times(times(share_of(routes[to], flows[to]), count), routes[from]));
}

// Clears each origin's rows, and lists its ancestors' ranks in `path`.
// Grid: a work-item for each origin.
KERNEL void begin(STATE, global const uint *restrict depths, global const uint *restrict parents,
                  global uint *restrict path, global double *restrict started) {
    const uint origin = get_global_id(0), own_rank = ranks[origin];
    started[origin] = 0;
    for (uint row = CARRY; row <= NOWHERE; row++)
        lengths[CELL(row)] = FAR, routes[CELL(row)] = NO_ROUTE, flows[CELL(row)] = 0;
    for (uint rank = own_rank; rank != NO_RANK; rank = parents[rank]) {
        const uint here = CELL(risen_row + depths[rank]);
        lengths[here] = rank == own_rank ? 0 : FAR, routes[here] = rank == own_rank ? ONE_ROUTE : NO_ROUTE;
        flows[here] = 0, path[CELL(depths[rank])] = rank;
    }
}

// The depths that an origin has ancestors at, itself included.
INLINE uint path_length(global const uint *depths, uint rank) { return rank == NO_RANK ? 0 : depths[rank] + 1; }

// Follows the arcs up from each origin's ancestors, from the depth before `end_depth` to `first_depth`.
// Grid: a work-item for each origin.
KERNEL void go_up(STATE, ARCS_UP, global const uint *restrict path, uint first_depth, uint end_depth) {
    const uint origin = get_global_id(0), own_end = path_length(depths, ranks[origin]);
    // All count down from the same depth, so that neighbours reach their common ancestors together.
    for (uint depth = end_depth; depth-- > first_depth;) {
        if (depth >= own_end) continue;
        const uint here = CELL(risen_row + depth), rank = path[CELL(depth)];
        const Length length = lengths[here];
        routes[here] = tidied(routes[here]);
        for (uint arc = up_starts[rank]; length < FAR && arc < up_starts[rank + 1]; arc++) {
            const uint above = CELL(risen_row + up_depths[arc]);
            Arrival best = {lengths[above], routes[above]};
            offer(&best, length, routes + here, up_lengths[arc], up_routes[arc]);
            lengths[above] = best.length, routes[above] = best.routes;
        }
    }
}

// A move, with one origin's cells for it.
typedef struct {
    uint flags, above, own, risen;
    bool is_ancestor;  // of the origin, so that `risen` counts
    Length length;
    Count count;
} Move;

// Completes a node after its last move out, and takes its `demand` if it is a goal within the limit.
INLINE void open_node(TABLES, Arrival *node, const Move *move, Length limit, global double *demand) {
    if (move->is_ancestor) offer(node, lengths[move->risen], routes + move->risen, 0, ONE_ROUTE);
    node->routes = tidied(node->routes);
    double flow = 0;
    if ((move->flags & GOAL) && node->length <= limit) {
#if DEMAND
        flow = *demand, *demand = 0;
#else
        flow = node->length > 0;
#endif
    }
    if (move->flags & KEPT) {
        lengths[move->own] = node->length, routes[move->own] = node->routes, flows[move->own] = flow;
        node->length = FAR, node->routes = NO_ROUTE;
    } else {
        node->routes = shared(node->routes, flow);
    }
}

// Hands a node's flow back along one arc, and returns the arc's load. Meanwhile the node's routes are `shared`.
INLINE double hand_back(TABLES, Arrival *node, const Move *move, Length above_length) {
    if ((move->flags & FIRST) && (move->flags & KEPT))
        node->length = lengths[move->own], node->routes = shared(routes[move->own], flows[move->own]);
    double load = 0;
    if (above_length + move->length == node->length) {
        load = value_of(times(times(node->routes, move->count), routes[move->above]));
        flows[move->above] += load;
    }
    if (move->flags & LAST) {
        if (move->is_ancestor && lengths[move->risen] == node->length)
            flows[move->risen] = value_of(times(node->routes, routes[move->risen]));
        node->length = FAR, node->routes = NO_ROUTE;
    }
    return load;
}

// With LOCAL, a group adds up each place's loads in this many strands, and then those.
#define STRANDS (GROUP > PLACES ? GROUP / PLACES : 1)

// Takes `rounds` rounds from `first_round` on, and leaves a row of their loads in `parts` for each group or, without
// LOCAL, each work-item. With DEMAND, `goals` has each rank's row of `demand`, which keeps only what is out of reach.
// Grid: a work-item for each origin.
KERNEL void tour(STATE, global const uint4 *restrict moves, global const Length *restrict move_lengths,
                 global const Count *restrict move_routes, uint first_round, uint rounds, double longest,
                 global const uint *restrict goals, global double *restrict demand, global double *restrict parts) {
    const uint origin = get_global_id(0), rank = ranks[origin];
    const Length limit = WHOLE ? fmin(longest, (double)FAR - 1) : longest;
#if LOCAL
    const uint item = get_local_id(0);
    local uint4 round_moves[ROUND];
    local Length round_lengths[ROUND];
    local Count round_routes[ROUND];
    local double loads[PLACES][GROUP + 1], strands[STRANDS][PLACES];
#define LOAD_AT(place) loads[place][item]
    parts += (size_t)get_group_id(0) * rounds * PLACES;
#else
#define LOAD_AT(place) parts[place]
    parts += (size_t)origin * rounds * PLACES;
#endif

    Arrival node = {lengths[CELL(CARRY)], routes[CELL(CARRY)]};
    for (uint round = first_round; round < first_round + rounds; round++, parts += PLACES) {
#if LOCAL
        for (uint index = item; index < ROUND; index += GROUP) {
            round_moves[index] = moves[round * ROUND + index];
            round_lengths[index] = move_lengths[round * ROUND + index];
            round_routes[index] = move_routes[round * ROUND + index];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        global const uint4 *round_moves = moves + round * ROUND;
        global const Length *round_lengths = move_lengths + round * ROUND;
        global const Count *round_routes = move_routes + round * ROUND;
#endif
        uint place = 0;
        for (uint index = 0; index < ROUND; index++) {
            const uint4 words = round_moves[index];
            if (words.y & STOP) break;
            const uint own = CELL(words.y & ROW_BITS), risen = own + (risen_row - FIRST_ROW) * origins;
            const bool is_ancestor = rank - words.z < words.w;
            const Length length = round_lengths[index];
            const Move move = {words.y, CELL(words.x), own, risen, is_ancestor, length, round_routes[index]};
            const Length above_length = lengths[move.above];
            if (move.flags & BACK) {
                LOAD_AT(place++) = hand_back(lengths, routes, flows, &node, &move, above_length);
                continue;
            }
            offer(&node, above_length, routes + move.above, move.length, move.count);
            if (move.flags & LAST) {
                const uint goal = DEMAND && (move.flags & GOAL) ? CELL(goals[words.z]) : 0;
                open_node(lengths, routes, flows, &node, &move, limit, demand + goal);
            }
        }
        for (; place < PLACES; place++) LOAD_AT(place) = 0;

#if LOCAL
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint cell = item; cell < STRANDS * PLACES; cell += GROUP) {
            double sum = 0;
            for (uint other = cell / PLACES; other < GROUP; other += STRANDS) sum += loads[cell % PLACES][other];
            strands[cell / PLACES][cell % PLACES] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (place = item; place < PLACES; place += GROUP) {
            double sum = 0;
            for (uint strand = 0; strand < STRANDS; strand++) sum += strands[strand][place];
            parts[place] = sum;
        }
#endif
    }
    lengths[CELL(CARRY)] = node.length, routes[CELL(CARRY)] = node.routes;
}

// Adds up the `count` rows of `places` that `tour` left, always in the same order.
// Grid: a work-item for each place, in whole groups.
KERNEL void add_parts(global const double *restrict parts, uint count, uint places, uint first_place,
                      global double *restrict loads) {
    const uint place = get_global_id(0);
    if (place >= places) return;
    double sum = 0;
    _Pragma("unroll 8") for (uint part = 0; part < count; part++) sum += parts[(size_t)part * places + place];
    loads[first_place + place] = sum;
}

// Hands the flows of each origin's ancestors back down, to those from `first_depth` up to `end_depth`. What arrives at
// the origin is what has `started` there.
// Grid: a work-item for each origin.
KERNEL void come_back(STATE, ARCS_UP, global const uint *restrict path, uint first_depth, uint end_depth,
                      global double *restrict started) {
    const uint origin = get_global_id(0), own_end = path_length(depths, ranks[origin]);
    for (uint depth = first_depth; depth < min(end_depth, own_end); depth++) {
        const uint here = CELL(risen_row + depth), rank = path[CELL(depth)];
        double flow = flows[here];
        for (uint arc = up_starts[rank]; lengths[here] < FAR && arc < up_starts[rank + 1]; arc++) {
            const uint above = CELL(risen_row + up_depths[arc]);
            flow += load_up(lengths, routes, flows, here, above, up_lengths[arc], up_routes[arc]);
        }
        flows[here] = flow;
        if (depth + 1 == own_end) started[origin] = flow;
    }
}

// The first origin whose rank is at least `rank`.
INLINE uint first_origin(global const uint *ranks, uint origins, uint rank) {
    uint low = 0, high = origins;
    while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (ranks[middle] < rank) low = middle + 1;
        else high = middle;
    }
    return low;
}

#define SHARERS (LOCAL ? GROUP : 1)

// Adds up what each arc up carries for the origins below it. `subtrees` has the rank that it leaves, and the end of
// that rank's subtree.
// Grid: SHARERS work-items for each arc from `first_arc` up to `end_arc`, in whole groups.
KERNEL void add_arcs_up(STATE, ARCS_UP, global const uint2 *restrict subtrees, uint first_arc, uint end_arc,
                        global double *restrict loads) {
    const uint arc = first_arc + get_global_id(0) / SHARERS, sharer = get_global_id(0) % SHARERS;
    double sum = 0;
    if (arc < end_arc) {
        const uint2 subtree = subtrees[arc];
        const uint from = risen_row + depths[subtree.x], to = risen_row + up_depths[arc];
        const uint first = first_origin(ranks, origins, subtree.x) + sharer;
        for (uint origin = first; origin < origins && ranks[origin] < subtree.y; origin += SHARERS)
            sum += load_up(lengths, routes, flows, CELL(from), CELL(to), up_lengths[arc], up_routes[arc]);
    }
#if LOCAL
    local double sums[GROUP];
    sums[sharer] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 1; sharer == 0 && other < GROUP; other++) sum += sums[other];
#endif
    if (arc < end_arc && sharer == 0) loads[arc] = sum;
}
