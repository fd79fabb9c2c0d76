// Transposes square matrices in place on a CPU: a work-item swaps a block with its mirror image.
//
//   0 1 3     the work-item of each block, with band = 3
//   1 2 4     It holds both of its blocks, transposed, before it writes either.
//   3 4 5
//
// Headers: common.cl, block.cl. Each half of HELD holds a square block of `tile_rows`.
// Only `output` is used.
// Launch: groups of one work-item, batch * band * (band + 1) / 2 of them, where one band covers the rows.
// Speed: bound by memory. What it writes has just been read, so it is still cached.

KERNEL block_pairs(ARGUMENTS) {
    __local T held[2][HELD / 2] __attribute__((aligned(LINE_BYTES)));

    Pair pair;
    find_pair(&pair, output + output_offset, rows, output_stride, output_batch_stride, tile_rows, band);
    const int pitch = pitch_for(tile_rows), height = pair.height, width = pair.width;
    // A block on the diagonal is its own mirror image.
    const int lower_width = pair.upper == pair.lower ? 0 : height;
    load_block(held[0], pitch, pair.upper, output_stride, height, width);
    load_block(held[1], pitch, pair.lower, output_stride, width, lower_width);
    for (int c = 0; c < width; c++) store_run(pair.lower + c * output_stride, held[0] + c * pitch, height, false);
    for (int c = 0; c < lower_width; c++) store_run(pair.upper + c * output_stride, held[1] + c * pitch, width, false);
}
