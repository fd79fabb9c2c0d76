// Transposes matrices of any shape on a GPU, a tile a group.
//
// Headers: common.cl, words.cl, tile.cl, with HALO = SECTOR.
// Launch: batch * down * across groups. Stores are aligned to sectors if `down` tiles cover rows + SECTOR - 1.
// Speed: bound by memory while both sides fill most of a tile. Groups run down a band of `band` tiles and then across,
// so neighbours write neighbouring output, and what two tiles both read is still cached for the second.

KERNEL tiles(ARGUMENTS) {
    __local WORD held[TILE_WORDS];

    const uint group = get_group_id(0), matrix = group / (down * across), in_matrix = group % (down * across);
    const uint band_top = in_matrix / (band * across) * band, in_band = in_matrix - band_top * across;
    const uint band_height = min(band, down - band_top);
    const ulong row = (ulong)(band_top + in_band % band_height) * TILE_ROWS;
    const ulong column = (ulong)(in_band / band_height) * TILE_COLUMNS;

    __global T *const to = output + output_offset + matrix * output_batch_stride + column * output_stride + row;
    const bool may_shift = (ulong)down * TILE_ROWS >= rows + SECTOR - 1;
    const bool shifted = may_shift && (phase(to, SECTOR) | (uint)output_stride) % SECTOR;
    const int top = shifted && row ? -HALO : 0, bottom = clip(row, TILE_ROWS, rows);
    const int width = clip(column, TILE_COLUMNS, columns);

    // Reading a little past a row is harmless, except at the two ends of the input.
    const long corner = matrix * input_batch_stride + row * input_stride + column;
    const long len = (batch - 1) * input_batch_stride + (rows - 1) * input_stride + columns;
    const bool spill = corner + top * (long)input_stride >= PACK &&
                       corner + (bottom - 1) * (long)input_stride + width + PACK <= len;

    const Tile tile = {input + input_offset + corner, input_stride, top, bottom, width, spill};
    load_tile(held, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(held, tile, to, output_stride, shifted);
}
