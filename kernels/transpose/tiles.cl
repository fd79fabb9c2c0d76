// Transposes matrices of any shape on a GPU, a tile a group.
//
// Headers: common.cl, words.cl, tile.cl, with HALO = SECTOR.
// Launch: a group a tile. Stores are aligned to sectors if the tiles cover rows + SECTOR - 1.
// Speed: bound by memory while both sides fill most of a tile. Neighbours in a band write neighbouring output, and a
// band is short enough that what two tiles both read is still cached for the second.

#if HALO != SECTOR
#error "HALO must be SECTOR"
#endif

KERNEL tiles(ARGUMENTS) {
    __local WORD held[TILE_WORDS];

    FIND_TILE;
    __global T *const to = output + output_offset + matrix * output_batch_stride + column * output_stride + row;
    const bool may_shift = (ulong)(bands * band) * TILE_ROWS >= rows + SECTOR - 1;
    const bool shifted = may_shift && (phase(to, SECTOR) | (uint)output_stride) % SECTOR;
    const int top = shifted && row ? -HALO : 0, bottom = clip(row, TILE_ROWS, rows);
    const int width = clip(column, TILE_COLUMNS, columns);

    // Reading a little past a row is harmless, except at the two ends of the input.
    const bool near_start = (matrix | (row + top) | column) == 0;
    const bool near_end = matrix + 1 == batch && row + TILE_ROWS >= rows && column + TILE_COLUMNS + PACK > columns;
    const bool spill = columns >= PACK && !near_start && !near_end;

    __global const T *const from = input + input_offset + matrix * input_batch_stride + row * input_stride + column;
    const Tile tile = {from, input_stride, top, bottom, width, spill};
    load_tile(held, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(held, tile, to, output_stride, shifted);
}
