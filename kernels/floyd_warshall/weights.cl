// What all Floyd-Warshall kernels share: arithmetic on weights, and the status words.
//
// A solve goes in rounds of TILE pivots, and each round in three phases:
//   factor   finds, within the diagonal tile, row k and column k as they stand at step k of the textbook loop;
//   extend   finds the same for the rest of each row and column, and keeps them in two panels;
//   update   lowers every cell to the min-plus product of the panels.
// `factor` is one group's work, so only the first round launches it. In the others, the group of `update` that lowers
// the next diagonal tile goes on to factor it, while the other groups work.
//
//   . c . .     The tiles of the matrix in round 1, counted from 0. F is the diagonal tile.
//   r F r r     `extend` makes the row panel from F's row of tiles, and the column panel from its column.
//   . c N .     `update` lowers tile (i, j) by tile i of the column panel and tile j of the row panel.
//   . c . .     N is the next diagonal tile.
//
// Each cell meets the very sums that the textbook loop forms, in the same order.
//
// There are two arithmetics. The quick one is a bare add and min. It holds while every finite operand is under QUICK
// in magnitude, with FAR standing in for NONE: no sum wraps, and a sum is finite exactly if it is under HORIZON. The
// exact one saturates at TOO_LONG and TOO_SHORT. `extend` notes each panel tile's traits, and `update` picks by them.
//
// Macros:
//   T, BITS      the weight type, and the unsigned integer of its size
//   FLOATING     1 for float and double
//   SIGNED       1 if T can be negative
//   WIDTH        bits in T
//   QUICK_BITS   QUICK is 2 to this power
//   LANES        weights in a V: 1 or a vector width
//   TILE         pivots in a round
//   GROUP        work-items in a group
//   STRIPS       groups of `extend` that share a tile
//   NO_NODE, the places of the status words, and FIRST_PANEL_TRAITS, which the host shares

#if WIDTH != 16 && WIDTH != 32 && WIDTH != 64
#error "WIDTH must be 16, 32 or 64"
#elif FLOATING && (!SIGNED || WIDTH == 16)
#error "a floating T must be float or double"
#elif !FLOATING && QUICK_BITS > WIDTH - 2 - 2 * SIGNED
#error "QUICK_BITS must leave room for a sum with FAR"
#elif LANES < 1 || LANES > 16 || (LANES & (LANES - 1))
#error "LANES must be 1, 2, 4, 8 or 16"
#elif TILE < 1 || GROUP < 1 || STRIPS < 1
#error "TILE, GROUP and STRIPS must be positive"
#elif NO_NODE != 0xffffffff
#error "NO_NODE must have every bit set"
#endif

// For what the preprocessor cannot see.
#define ASSERT_SIZE(Type, bytes) typedef char size_of_##Type[sizeof(Type) == (bytes) ? 1 : -1]

#if FLOATING && WIDTH == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GROUP_OF(size) __attribute__((reqd_work_group_size(size, 1, 1)))

#if LANES == 1
typedef T V;
#else
typedef JOIN(T, LANES) V;
#endif

ASSERT_SIZE(V, LANES * WIDTH / 8);

#if FLOATING
#if WIDTH == 64
#define TOO_LONG DBL_MAX
#define EPSILON DBL_EPSILON
#define QUICK JOIN(0x1p, QUICK_BITS)
#else
#define TOO_LONG FLT_MAX
#define EPSILON FLT_EPSILON
#define QUICK JOIN(JOIN(0x1p, QUICK_BITS), f)
#endif
#define NONE ((T)INFINITY)
#define FAR NONE
#define HORIZON NONE
#else
#define NONE ((T)((BITS)~(BITS)0 >> SIGNED))
#define TOO_LONG ((T)(NONE - 1))
#define FAR ((T)(NONE / 2))
#define QUICK ((T)((T)1 << QUICK_BITS))
#define HORIZON (SIGNED ? (T)(2 * QUICK) : FAR)
#endif
#define TOO_SHORT (-TOO_LONG)

// Of equals the first stays, as in the textbook loop: that decides the sign of a zero.
#if FLOATING
#define LESSER(kept, offered) ((offered) < (kept) ? (offered) : (kept))
#define GREATER(kept, offered) ((offered) > (kept) ? (offered) : (kept))
#else
#define LESSER(kept, offered) min(kept, offered)
#define GREATER(kept, offered) max(kept, offered)
#endif

// The width is pasted last, since Apple's vector types are macros.
#define AS_LANES_OF(Scalar) JOIN(JOIN(as_, Scalar), LANES)

INLINE V relax_quickly(V cell, V a, V b) {
    // An attempt that is then thrown away may wrap, which only unsigned sums are allowed to.
#if FLOATING || !SIGNED
    const V sum = a + b;
#elif LANES == 1
    const V sum = (V)((BITS)a + (BITS)b);
#else
    const V sum = AS_LANES_OF(T)(AS_LANES_OF(BITS)(a) + AS_LANES_OF(BITS)(b));
#endif
    return LESSER(cell, sum);
}

// NONE and TOO_LONG absorb whatever is added to them, negative weights too.
INLINE V relax_exactly(V cell, V a, V b) {
#if FLOATING
    V sum = a + b;
#else
    V sum = add_sat(a, b);
#endif
    sum = LESSER(sum, (V)TOO_LONG);
#if SIGNED
    sum = GREATER(sum, (V)TOO_SHORT);
#endif
    const V longer = GREATER(a, b);
    sum = longer >= (V)TOO_LONG ? longer : sum;
    return LESSER(cell, sum);
}

// Between the matrix's form and the panels', either way. Being a swap, it loses no value.
INLINE V swap_far(V x) {
    return x == (V)NONE ? (V)FAR : x == (V)FAR ? (V)NONE : x;
}

// A quick result in the panels' form.
INLINE V settle(V x) {
    return x < (V)HORIZON ? x : (V)FAR;
}

// The traits of a set of weights in the panels' form.
#define HAS_FINITE 1u
#define HAS_LARGE 2u
#define HAS_SIGN 4u

// `traits` holds a word for the diagonal tile, then one for each strip of each tile of either panel.
#define PIVOT_TRAITS 0
#define PANEL_TRAITS(side, tile) (FIRST_PANEL_TRAITS + (2 * (tile) + (side)) * STRIPS)
#define ROW_SIDE 0
#define COLUMN_SIDE 1

// Each status word starts as NO_NODE and is only lowered. DEEPEST holds this less the exponent of the most negative
// float distance.
#define DEEPEST_BIAS 2048

INLINE bool has_stopped(global const uint* status) {
    return (status[INVALID_ROW] & status[NEGATIVE_PIVOT]) != NO_NODE;
}

// The groups of `update` start at the next diagonal tile, which has the most to do, and wrap around the matrix.
INLINE uint wrapped_tile(uint next_round, uint nth, uint n) {
    return min(next_round + nth, next_round + nth - (n + TILE - 1) / TILE);
}
