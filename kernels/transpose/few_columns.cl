// Transposes tall matrices on a GPU: a group reads `tile_rows` whole rows as one run, and writes a piece of every
// output row. Each piece is moved back to start on a sector, so the run begins up to SECTOR rows early.
//
//   the run in the input                           pieces of the output's rows
//   | a0 b0 | a1 b1 | a2 b2 | a3 b3 |     ->       ... a0 a1 a2 a3 ...
//                                                  ... b0 b1 b2 b3 ...
//
// Headers: common.cl, words.cl, run.cl. `tile_rows` is a multiple of SECTOR, and tile_rows + SECTOR rows fit a run.
// Launch: a group a tile; the tiles cover rows + SECTOR - 1.
// Speed: bound by memory, until the pieces shrink to a few sectors.

KERNEL few_columns(ARGUMENTS) {
    __local WORD held[RUN_WORDS];
    __local const T *const elements = (__local const T *)held;

    FIND_TILE;
    const uint width = columns;
    __global T *const to = settled(output + output_offset + matrix * output_batch_stride + row);
    const bool shifted = (phase(to, SECTOR) | (uint)output_stride) % SECTOR;
    const int top = shifted && row ? -SECTOR : 0, bottom = clip(row, tile_rows, rows);

    const Run run = {
        .start = input + input_offset + matrix * input_batch_stride + (row + top) * input_stride,
        .length = (bottom - top) * (int)width,
        .width = DIVISOR(width),
        .area = DIVISOR(UINT_MAX),
        .stride = input_stride,
    };
    const Layout layout = LAYOUT_OF(run);
    const Divisor piece = DIVISOR(tile_rows / PACK);
    load_run(held, layout, run);
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLL_BY_FOUR
    for (uint i = get_local_id(0); i < width * piece.value; i += GROUP) {
        const uint c = divide(i, piece);
        __global T *const line = to + c * output_stride;
        const int at = (i - c * piece.value) * PACK - phase(line, SECTOR);
        if (at >= top && at + PACK <= bottom) {
            Word word;
#pragma unroll
            for (int e = 0; e < PACK; e++) word.element[e] = elements[slot(layout, (at - top + e) * width + c)];
            store_word(line + at, word.whole);
        }
    }
#if PACK > 1
    if ((row == 0 && shifted) || bottom < (int)tile_rows) {
#pragma unroll 1
        for (uint i = get_local_id(0); i < width * ENDS; i += GROUP) {
            const uint c = i / ENDS;
            __global T *const line = to + c * output_stride;
            const int shift = phase(line, SECTOR), begin = max(top, -shift), end = min(bottom, (int)tile_rows - shift);
            const int at = loose_element(line + begin, end - begin, i % ENDS);
            if (at >= 0) line[begin + at] = elements[slot(layout, (begin + at - top) * width + c)];
        }
    }
#endif
}
