// The Kronecker factor, of any order, as a plain matrix product in a pass of its own, for any device.
//
// Builds on element.cl, pass.cl, range.cl and vectors.cl. The pass has no high bits: its tile is repeated `order`
// times, 2^high_start positions apart, and the group multiplies that stack by the factor.
//
// Macro:
//   OUTPUTS   rows of the product that a work-item makes at a time
//
// `factor` holds a byte for each column of each OUTPUTS rows, with a bit set for each minus. `stack` has room for
// `order` tiles.
//
// Launch: one group, of any size, a tile.
// Speed: `order` multiply-adds an element, so bound by arithmetic beyond an order of about 60.

#if OUTPUTS < 1 || OUTPUTS > 8
#error "a byte must hold the signs of OUTPUTS rows"
#endif

// Sums of this many columns are added to the total, which rounds far less than one long sum does.
#define STRETCH 64
#define EACH_OUTPUT UNROLL for (uint row = 0; row < OUTPUTS; row++)

kernel void multiply(PASS_PARAMETERS, global const uchar *restrict factor, uint order, local Vector *stack) {
    local uint alarm;
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    const uint width_bits = pass.tile_bits - LANE_BITS, width = 1u << width_bits;

    Vector seen = 0;
    clear_alarm(&alarm);
    for (uint cell = ITEM; cell < order << width_bits; cell += get_local_size(0)) {
        stack[cell] = read_vector(pass, stack_place(pass, origin, cell >> width_bits, cell % width * LANES));
        seen = PROBE(seen, stack[cell]);
    }
    raise_alarm_if_huge(&alarm, seen);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const T shrink = must_shrink(&alarm) ? shrink_for(pass) : 1;

    for (uint cell = ITEM; cell < DIV_CEIL(order, OUTPUTS) << width_bits; cell += get_local_size(0)) {
        const uint first = (cell >> width_bits) * OUTPUTS, vector = cell % width;
        global const uchar *signs = factor + first / OUTPUTS * order;
        Vector totals[OUTPUTS];
        EACH_OUTPUT totals[row] = 0;
        for (uint start = 0; start < order; start += STRETCH) {
            Vector sums[OUTPUTS];
            EACH_OUTPUT sums[row] = 0;
            for (uint column = start; column < min(order, start + STRETCH); column++) {
                const Vector x = stack[(column << width_bits) + vector];
                const uint minus = signs[column];
                EACH_OUTPUT sums[row] += (minus & 1 << row ? -shrink : shrink) * x;
            }
            EACH_OUTPUT totals[row] += sums[row];
        }
        EACH_OUTPUT {
            const Place place = stack_place(pass, origin, first + row, vector * LANES);
            if (first + row < order) write_vector(after_shrinking(pass, shrink), place, totals[row]);
        }
    }
}
