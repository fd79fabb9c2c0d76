// Transposes an element at a time, with no local memory. The last resort, for any device.
//
// Headers: common.cl.
// Macros: IN_PLACE, 1 to swap each element above the diagonal with its mirror image. Only `output` is then used.
// Launch: a group a tile, where one band covers the rows.
// Speed: bound by its scattered loads.

KERNEL plain(ARGUMENTS) {
    const uint tile = get_group_id(0);
    const ulong first_row = (ulong)(tile % band) * tile_rows;
    const ulong first_column = (ulong)(tile / band % across) * tile_columns;
    const ulong first_matrix = (ulong)(tile / band / across) * tile_matrices;

    for (uint i = get_local_id(0); i < tile_matrices * tile_columns * tile_rows; i += GROUP) {
        const ulong row = first_row + i % tile_rows;
        const ulong column = first_column + i / tile_rows % tile_columns;
        const ulong matrix = first_matrix + i / tile_rows / tile_columns;
        if (matrix >= batch || row >= rows || column >= columns) continue;

        __global T *const target = output + output_offset + matrix * output_batch_stride;
#if IN_PLACE
        if (row < column) {
            const T upper = target[row * output_stride + column];
            target[row * output_stride + column] = target[column * output_stride + row];
            target[column * output_stride + row] = upper;
        }
#else
        __global const T *const source = input + input_offset + matrix * input_batch_stride;
        target[column * output_stride + row] = source[row * input_stride + column];
#endif
    }
}
