// A few rows, each spread over several work-groups, for GPUs. It gives the same bits as tile.cl or fused.cl, sooner.
//
// Builds on element.cl, pass.cl, range.cl and transfer.cl. A row is a matrix of ORDER lines. The factor, or the top
// stages of butterflies, combine those lines, and the other stages go along each. So a group can make KEPT lines of the
// result by itself, if it reads the whole row. That repeats work, but on compute units that would otherwise be idle.
//
//             <----- 2^POWER_BITS ----->
//   0         | item 0 | item 1 | ...  |           group 0   | item 0 | item 1 | ...  |     with KEPT = 1
//   1         | item 0 | item 1 | ...  |    -->    group 1   | item 0 | item 1 | ...  |
//   ORDER-1   | item 0 | item 1 | ...  |           ...
//
// Macros:
//   ORDER, POWER_BITS, KEPT   see above; unless KEPT is ORDER, the source must be apart from the destination
//   SYLVESTER                 butterflies combine the lines, and there is no `factor`
//   GROUP                     work-items in a group; it takes as many rows as that gives a vector each
//   SHUFFLED_BITS             2^this neighbouring work-items can swap values by inline PTX
//
// `factor` has a ulong for each row, with a bit set for each minus.
//
// Launch: ORDER / KEPT groups for each set of rows.
// Speed: bound by the launch, and by how fast one compute unit reads a row.

#define PARTS (ORDER / KEPT)
#define LINE_ITEMS (1 << (POWER_BITS - LANE_BITS))

#if ORDER % KEPT != 0 || ORDER > VECTORS || POWER_BITS < LANE_BITS || GROUP % LINE_ITEMS != 0
#error "the groups must share the lines evenly, and each work-item must hold one vector of every line"
#endif
#if SYLVESTER ? ORDER & (ORDER - 1) : ORDER % 4 != 0 || ORDER > 64
#error "ORDER must be a power of two for butterflies, and for a factor, a multiple of 4 up to 64"
#endif

#define EACH_KEPT UNROLL for (uint kept = 0; kept < KEPT; kept++)

INLINE Place vector_place(Pass pass, Place origin, uint index, uint step) {
    origin.transform += GROUP == LINE_ITEMS ? 0 : index >> POWER_BITS;
    origin.position += (index & MASK(POWER_BITS)) + step;
    return origin;
}

INLINE T sign_of(uint minus) { return minus ? -(T)1 : (T)1; }

// The stages within each vector.
INLINE void lane_butterflies(T *values) {
    UNROLL for (uint bit = 1; bit < LANES; bit *= 2) UNROLL for (uint r = 0; r < ORDER * LANES; r++) {
        if (!(r & bit)) BUTTERFLY(T, values[r], values[r | bit]);
    }
}

#if SYLVESTER
#define FACTOR_PARAMETER
#define SIGNS_OF(line) (line)

// One line's share of the top stages, on ORDER values that lie a vector apart: half of each butterfly that leads to it.
INLINE T combine(const T *values, ulong line) {
    T sums[ORDER];
    UNROLL for (uint i = 0; i < ORDER; i++) sums[i] = values[i * LANES];
    UNROLL for (uint bit = 1; bit < ORDER; bit *= 2) UNROLL for (uint i = 0; i < ORDER; i++) {
        if (i % (2 * bit) == 0) sums[i] += sign_of(line & bit) * sums[i + bit];
    }
    return sums[0];
}
#else
#define FACTOR_PARAMETER , global const ulong *restrict factor
#define SIGNS_OF(line) factor[line]

// One row of the factor times ORDER values that lie a vector apart, added in the same order as in small_factor.cl.
INLINE T combine(const T *values, ulong minus) {
    const ulong unlike_next = minus ^ minus >> 1, unlike_next_but_one = minus ^ minus >> 2;
    T total = 0;
    UNROLL for (uint first = 0; first < ORDER; first += 4) {
        const T *x = values + first * LANES;
        const T left = x[0] + sign_of(unlike_next >> first & 1) * x[LANES];
        const T right = x[2 * LANES] + sign_of(unlike_next >> first & 4) * x[3 * LANES];
        const T sum = left + sign_of(unlike_next_but_one >> first & 1) * right;
        total = first == 0 ? sign_of(minus & 1) * sum : total + sign_of(minus >> first & 1) * sum;
    }
    return total;
}
#endif

// The stage between the work-items whose numbers differ in `bit`.
INLINE void stage_across_items(local Vector *shared, Lanes *lines, uint bit) {
    const T sign = sign_of(ITEM & bit);
#if SHUFFLED_BITS
    if (bit < 1 << SHUFFLED_BITS) {
        EACH_KEPT EACH_LANE {
            uint theirs;
            asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;"
                         : "=r"(theirs) : "r"(as_uint(lines[kept].lane[lane])), "r"(bit));
            lines[kept].lane[lane] = JOIN(as_, T)(theirs) + sign * lines[kept].lane[lane];
        }
        return;
    }
#endif
    if (bit > 1 << SHUFFLED_BITS) barrier(CLK_LOCAL_MEM_FENCE);
    EACH_KEPT shared[kept * GROUP + ITEM] = lines[kept].whole;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_KEPT lines[kept].whole = shared[kept * GROUP + (ITEM ^ bit)] + sign * lines[kept].whole;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void spread(PASS_PARAMETERS FACTOR_PARAMETER) {
    local Vector shared[KEPT * GROUP];
    local uint alarm;
    Pass pass = PASS;
    const uint first_line = (uint)get_group_id(0) % PARTS * KEPT;
    Place origin = {(uint)get_group_id(0) / PARTS * (GROUP / LINE_ITEMS), 0, 0};
    T values[REGISTERS];
    ulong signs_of_lines[KEPT];
    Lanes lines[KEPT];

    EACH_KEPT signs_of_lines[kept] = SIGNS_OF(first_line + kept);
    load_vectors(pass, origin, ITEM * LANES, POWER_BITS, ORDER, values);
    pass = make_room(pass, &alarm, ORDER, values);

    lane_butterflies(values);
    EACH_KEPT EACH_LANE lines[kept].lane[lane] = combine(values + lane, signs_of_lines[kept]);
    UNROLL for (uint bit = 1; bit < LINE_ITEMS; bit *= 2) stage_across_items(shared, lines, bit);

    EACH_KEPT EACH_LANE values[kept * LANES + lane] = lines[kept].lane[lane];
    origin.position = first_line << POWER_BITS;
    store_vectors(pass, origin, ITEM * LANES, POWER_BITS, KEPT, values);
}
