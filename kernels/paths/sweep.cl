// The downward half of elimination's sweep: the distances from a batch of origins to every node that is needed.
//
// A work-item owns LANES origins, and a work-group a tile of GROUP * LANES. All of a group take the same moves, each
// for its own origins, so no work-item ever reads a length that another wrote in the same launch.
//
//            tile 0                tile 1
//          | item 0 | item 1 | ..| item 0 | ..      `rows`, in global memory: the core's nodes, and those that other
//   row 0  | LANES  | LANES  |   |        |         segments or the table need
//   row 1  |        |        |   |        |
//                                                   `slots` is laid out as one tile, in local memory
//
// A move follows one arc into a node, and is four words:
//
//   x      | FROM_SLOT | row or slot     |     where the arc comes from
//   y      | LAST, COUNTED | slot | row  |     if it is the node's last move, where its lengths go
//   z, w   | length                      |     the arc's; only a double needs w
//
// Macros: T, the type of a length, and FAR, its "no route"; FLOATING; DOUBLES, if double is used; SUM, the type of
// sums; SUMMING, for statistics in place of a table; GROUP, LANES and PARTS; SLOTS, which is 0 for no local memory; and
// the bits of a move: FROM_SLOT, NO_ROW, SLOT_SHIFT, NO_SLOT, COUNTED and LAST.
//
// Speed is limited by the latency of each move's loads, so by how many groups fit on a compute unit.

#if LANES != 2 && LANES != 4
#error "a vector has 16 bytes, so LANES is 2 or 4"
#endif
#if SLOTS < 0 || SLOTS >= NO_SLOT
#error "a slot's number must be below NO_SLOT"
#endif
#if GROUP < 1 || PARTS < 1
#error "GROUP and PARTS are at least 1"
#endif
#if NO_ROW + 1 != 1u << SLOT_SHIFT || (NO_SLOT << SLOT_SHIFT & (COUNTED | LAST)) != 0
#error "the fields of a move's second word overlap"
#endif

#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if FLOATING
#define LEAST fmin
#define MOST fmax
#else
#define LEAST min
#define MOST max
#endif

#if LANES == 2
#define LENGTH_OF(move) as_double((move).zw)
#elif FLOATING
#define LENGTH_OF(move) as_float((move).z)
#else
#define LENGTH_OF(move) (move).z
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define NO_MOVE 0xFFFFFFFFu

typedef JOIN(T, LANES) Vector;
typedef union {
    Vector whole;
    T lane[LANES];
} Lanes;

// Fills the core's rows. An origin's list of entries says where its routes enter the core, and their lengths so far.
// Grid: a work-item for each needed column of the core, in whole groups, for each vector of origins.
KERNEL void cross_core(global Vector *rows, uint tiles, global const T *core, uint core_pitch,
                       global const uint *core_ranks, uint columns, global const uint *entry_starts,
                       global const uint *entry_ranks, global const T *entry_lengths) {
    uint vectors = tiles * GROUP, vector = get_group_id(0) % vectors;
    uint column = get_group_id(0) / vectors * GROUP + get_local_id(0);
    if (column >= columns) return;
    global const T *to_column = core + core_ranks[column];
    Lanes best;
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        uint origin = vector * LANES + lane;
        T least = FAR;
        for (uint entry = entry_starts[origin]; entry < entry_starts[origin + 1]; entry++)
            least = LEAST(least, entry_lengths[entry] + to_column[(size_t)entry_ranks[entry] * core_pitch]);
        best.lane[lane] = least;
    }
    rows[(size_t)column * vectors + vector] = best.whole;
}

// The first place from `low` up to `high` whose move is at least `move`.
INLINE uint first_risen(global const uint *risen_moves, uint low, uint high, uint move) {
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (risen_moves[middle] < move) low = middle + 1;
        else high = middle;
    }
    return low;
}

// Takes the moves of one level. Each tile lists the last moves of the nodes that its origins reach on their way up,
// with a tile of lengths for each. With SUMMING, it leaves each segment's count, sum and largest of the lengths up to
// `largest`.
// Grid: a group for each tile of each segment from `first_segment` on.
KERNEL void fall(global Vector *rows, uint tiles, global const uint4 *moves, global const uint *segments,
                 uint first_segment, T largest, global const uint *risen_starts, global const uint *risen_moves,
                 global const Vector *risen_lengths, global uint *counts, global SUM *sums, global T *longest) {
    uint item = get_local_id(0), tile = get_group_id(0) % tiles, segment = first_segment + get_group_id(0) / tiles;
    uint vectors = tiles * GROUP, begin = segments[segment], end = segments[segment + 1];
    global Vector *own_rows = rows + tile * GROUP + item;

    uint risen_end = risen_starts[tile + 1], risen = first_risen(risen_moves, risen_starts[tile], risen_end, begin);
    uint risen_move = risen < risen_end ? risen_moves[risen] : NO_MOVE;

#if SLOTS
    local Vector slots[SLOTS * GROUP];
    local uint4 in_hand[GROUP];
    slots[item] = (Vector)FAR;
#endif
    uint count[LANES];
    SUM sum[LANES];
    T most[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) count[lane] = 0, sum[lane] = 0, most[lane] = 0;

    Lanes best;
    best.whole = (Vector)FAR;
    for (uint first = begin; first < end; first += GROUP) {
        uint in_round = min((uint)GROUP, end - first);
#if SLOTS
        barrier(CLK_LOCAL_MEM_FENCE);
        in_hand[item] = moves[first + min(item, in_round - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        for (uint index = 0; index < in_round; index++) {
#if SLOTS
            uint4 move = in_hand[index];
            Vector above =
                move.x & FROM_SLOT ? slots[(move.x & NO_SLOT) * GROUP + item] : own_rows[(size_t)move.x * vectors];
#else
            uint4 move = moves[first + index];
            Vector above = move.x & FROM_SLOT ? (Vector)FAR : own_rows[(size_t)move.x * vectors];
#endif
            best.whole = LEAST(best.whole, above + LENGTH_OF(move));
            if (!(move.y & LAST)) continue;

            if (first + index == risen_move) {
                best.whole = LEAST(best.whole, risen_lengths[(size_t)risen * GROUP + item]);
                risen_move = ++risen < risen_end ? risen_moves[risen] : NO_MOVE;
            }
            uint row = move.y & NO_ROW;
            if (row != NO_ROW) own_rows[(size_t)row * vectors] = best.whole;
#if SLOTS
            uint slot = move.y >> SLOT_SHIFT & NO_SLOT;
            if (slot != NO_SLOT) slots[slot * GROUP + item] = best.whole;
#endif
            if (SUMMING && (move.y & COUNTED)) {
                UNROLL for (int lane = 0; lane < LANES; lane++) {
                    if (best.lane[lane] <= largest) {
                        count[lane]++;
                        sum[lane] += (SUM)best.lane[lane];
                        most[lane] = MOST(most[lane], best.lane[lane]);
                    }
                }
            }
            best.whole = (Vector)FAR;
        }
    }

#if SUMMING
    size_t first_origin = ((size_t)segment * vectors + tile * GROUP + item) * LANES;
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        counts[first_origin + lane] = count[lane];
        sums[first_origin + lane] = sum[lane];
        longest[first_origin + lane] = most[lane];
    }
#endif
}

#if SUMMING
// Adds up what `fall` left for each segment, in PARTS parts and always in the same order.
// Grid: a work-item for each origin of each part.
KERNEL void add_segments(uint tiles, uint segments, global const uint *counts, global const SUM *sums,
                         global const T *longest, global uint *part_counts, global SUM *part_sums,
                         global T *part_longest) {
    uint origins = tiles * GROUP * LANES, origin = get_global_id(0) % origins, count = 0;
    SUM sum = 0;
    T most = 0;
    for (uint segment = get_global_id(0) / origins; segment < segments; segment += PARTS) {
        size_t at = (size_t)segment * origins + origin;
        count += counts[at];
        sum += sums[at];
        most = MOST(most, longest[at]);
    }
    part_counts[get_global_id(0)] = count;
    part_sums[get_global_id(0)] = sum;
    part_longest[get_global_id(0)] = most;
}
#else
// Copies the columns' rows into a table with a row for each origin. The link to the host is far slower than this.
// Grid: a work-item for each column, in whole groups, for each vector of origins.
KERNEL void gather_columns(global const Vector *rows, uint tiles, global const uint *column_rows, uint columns,
                           global T *table) {
    uint vectors = tiles * GROUP, vector = get_group_id(0) % vectors;
    uint column = get_group_id(0) / vectors * GROUP + get_local_id(0);
    if (column >= columns) return;
    Lanes lengths;
    lengths.whole = rows[(size_t)column_rows[column] * vectors + vector];
    UNROLL for (int lane = 0; lane < LANES; lane++)
        table[((size_t)vector * LANES + lane) * columns + column] = lengths.lane[lane];
}
#endif
