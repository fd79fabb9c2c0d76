// Transposes matrices of any shape on a CPU. A work-item transposes a block into local memory, in vector registers, and
// then copies it out in whole cache lines. `input` may be `output` if a block holds whole matrices.
//
// Headers: common.cl, block.cl.
// Macros: STREAM_FROM, the number of elements from which stores bypass the cache.
// Launch: groups of one work-item, down * across of them for every `tile_matrices` matrices. Where `down` is above 1,
// `tile_rows` is a multiple of LINE, and `down` tiles cover rows + LINE - 1.
// Speed: bound by memory, or by moving elements singly where a side is shorter than 16.

KERNEL blocks(ARGUMENTS) {
    __local T held[HELD] __attribute__((aligned(64)));

    const uint group = get_group_id(0), in_matrix = group % (down * across);
    const ulong first = (ulong)(group / (down * across)) * tile_matrices;
    const ulong row = (ulong)(in_matrix % down) * tile_rows, column = (ulong)(in_matrix / down) * tile_columns;
    const int matrices = clip(first, tile_matrices, batch), width = clip(column, tile_columns, columns);
    __global const T *from = input + input_offset + first * input_batch_stride + row * input_stride + column;
    __global T *to = output + output_offset + first * output_batch_stride + column * output_stride + row;
    const bool stream = batch * rows * columns >= STREAM_FROM && from != to;

    if (down == 1 && output_stride == rows && (matrices == 1 || output_batch_stride == rows * columns)) {
        // The block's output is one run.
        const int area = rows * width;
        for (int m = 0; m < matrices; m++) {
            load_block(held + m * area, rows, from + m * input_batch_stride, input_stride, rows, width);
        }
        store_run(to, held, matrices * area, stream);
    } else {
        for (int m = 0; m < matrices; m++, from += input_batch_stride, to += output_batch_stride) {
            // Each output row's piece is moved back to start on a cache line; these are the least and the most.
            const bool alike = output_stride % LINE == 0;
            const int least = down > 1 && alike ? phase(to, LINE) : 0, most = down > 1 && !alike ? LINE : least;
            const int top = row ? -most : 0, bottom = clip(row, tile_rows - least, rows);
            const int pitch = pitch_for(bottom - top);
            load_block(held, pitch, from + top * (long)input_stride, input_stride, bottom - top, width);
            for (int c = 0; c < width; c++) {
                __global T *const line = to + c * output_stride;
                const int shift = down > 1 ? phase(line, LINE) : 0;
                const int begin = max(top, -shift), end = min(bottom, (int)tile_rows - shift);
                store_run(line + begin, held + c * pitch + begin - top, end - begin, stream);
            }
        }
    }
    END_STREAM();
}
