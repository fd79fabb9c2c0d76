// The Kronecker factor, of any order, as a pass of its own, for GPUs and CPUs.
//
// Builds on element.cl, pass.cl and vectors.cl. The pass has no high bits: its tile is repeated `order` times,
// 2^high_start positions apart, and the group multiplies that stack by the factor.
//
// Macro:
//   GROUP   work-items in a group; 1 on a CPU
//
// `factor` holds a byte for each column of each eight rows, with a bit set for each minus, so that it stays in the
// innermost cache. `stack` has room for `order` tiles.
//
// Launch: one group a tile.
// Speed: `order` multiply-adds an element, so bound by arithmetic beyond an order of about 60.

#define OUTPUTS 8

#if GROUP == 1
// A CPU spreads a number over a vector for free only as it loads it.
#define SIGN(bits, bit) ((bits) >> (bit) & 1 ? -(T)1 : (T)1)
#define SIGNS(bits) {SIGN(bits, 0), SIGN(bits, 1), SIGN(bits, 2), SIGN(bits, 3)}
#define FOUR_SIGNS(bits) SIGNS(bits), SIGNS(bits + 1), SIGNS(bits + 2), SIGNS(bits + 3)
constant T patterns[16][4] = {FOUR_SIGNS(0), FOUR_SIGNS(4), FOUR_SIGNS(8), FOUR_SIGNS(12)};
INLINE T entry(uint minus, uint row) { return patterns[minus >> (row & 4) & 15][row & 3]; }
#else
INLINE T entry(uint minus, uint row) { return minus & 1 << row ? -(T)1 : (T)1; }
#endif

INLINE Place stack_place(Pass pass, Place origin, uint row, uint vector) {
    origin.position += row << pass.high_start;
    return locate(pass, origin, vector * LANES);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(
    PASS_PARAMETERS, global const uchar *restrict factor, uint order, local Vector *stack) {
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const uint width_bits = pass.tile_bits - LANE_BITS;

    for (uint cell = get_local_id(0); cell < order << width_bits; cell += GROUP) {
        stack[cell] = read_vector(pass, stack_place(pass, origin, cell >> width_bits, cell & MASK(width_bits)));
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (uint cell = get_local_id(0); cell < (order + OUTPUTS - 1) / OUTPUTS << width_bits; cell += GROUP) {
        const uint first = (cell >> width_bits) * OUTPUTS, vector = cell & MASK(width_bits);
        global const uchar *signs = factor + first / OUTPUTS * order;
        Vector sums[OUTPUTS];
        UNROLL for (uint row = 0; row < OUTPUTS; row++) sums[row] = 0;
        _Pragma("unroll 4") for (uint column = 0; column < order; column++) {
            Vector x = stack[(column << width_bits) + vector];
            uint minus = signs[column];
            UNROLL for (uint row = 0; row < OUTPUTS; row++) sums[row] += entry(minus, row) * x;
        }
        UNROLL for (uint row = 0; row < OUTPUTS; row++) {
            if (first + row < order) write_vector(pass, stack_place(pass, origin, first + row, vector), sums[row]);
        }
    }
}
