// Transposes square matrices in place on a GPU: a group swaps a tile with its mirror image.
//
//   0 1 3     the group of each tile, with band = 3
//   1 2 4     A group reads both of its tiles before it writes either.
//   3 4 5
//
// Headers: common.cl, words.cl, tile.cl, with square tiles and HALO = 0. Only `output` is used.
// Launch: batch * band * (band + 1) / 2 groups, where one band covers the rows.
// Speed: bound by memory. Sectors that are written in part have just been read, so they cost little.

#if TILE_ROWS != TILE_COLUMNS || HALO != 0
#error "a tile must be square, with no halo"
#endif

KERNEL tile_pairs(ARGUMENTS) {
    __local WORD held[2][TILE_WORDS];

    Pair pair;
    find_pair(&pair, output + output_offset, rows, output_stride, output_batch_stride, TILE_ROWS, band);
    const Tile upper = {pair.upper, output_stride, 0, pair.height, pair.width, false};
    // A tile on the diagonal is its own mirror image.
    const Tile lower = {pair.lower, output_stride, 0, pair.width, pair.upper == pair.lower ? 0 : pair.height, false};
    load_tile(held[0], upper);
    load_tile(held[1], lower);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    store_tile(held[0], upper, pair.lower, output_stride, false);
    store_tile(held[1], lower, pair.upper, output_stride, false);
}
