// Transposes matrices of any shape on a CPU. A work-item transposes a block into local memory, in vector registers, and
// then copies it out in whole cache lines. `input` may be `output` if a block holds whole matrices.
//
// Headers: common.cl, block.cl.
// Macros: STREAM_FROM, the number of elements from which stores bypass the cache.
// Launch: groups of one work-item, one a tile. Where a column takes several tiles, `tile_rows` is a multiple of LINE,
// and the tiles cover rows + LINE - 1.
// Speed: bound by memory, or by moving elements singly where a side is shorter than 16.

// Where every vector is whole cache lines of the output, streams a block straight from the registers, so that reading
// and writing overlap. Returns whether it did.
INLINE bool stream_block(__global T *to, ulong to_stride, __global const T *from, ulong stride, int height, int width) {
#ifdef VECTOR
    if (SIDE < LINE || (phase(to, LINE) | to_stride) % LINE || height % SIDE || width < SIDE) return false;
    for (int r = 0; r < height; r += SIDE) {
        for (int x = 0; x < width; x += SIDE) {
            const int c = min(x, width - SIDE);
            VECTOR columns[SIDE];
            load_transposed(columns, from + r * stride + c, stride);
#pragma unroll
            for (int i = 0; i < SIDE; i++) {
                const union {
                    VECTOR column;
                    uint16 lines[(SIDE + LINE - 1) / LINE];
                } bits = {columns[i]};
                __global uint16 *const lines = (__global uint16 *)(to + (c + i) * to_stride + r);
#pragma unroll
                for (int line = 0; line < SIDE / LINE; line++) STREAM(bits.lines[line], lines + line);
            }
        }
    }
    return true;
#else
    return false;
#endif
}

KERNEL blocks(ARGUMENTS) {
    __local T held[HELD] __attribute__((aligned(LINE_BYTES)));

    FIND_TILE;
    const uint down = bands * band;
    const int matrices = clip(matrix, tile_matrices, batch), width = clip(column, tile_columns, columns);
    __global const T *from = input + input_offset + matrix * input_batch_stride + row * input_stride + column;
    __global T *to = output + output_offset + matrix * output_batch_stride + column * output_stride + row;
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
            __global const T *const corner = from + top * (long)input_stride;
            if (stream && stream_block(to + top, output_stride, corner, input_stride, bottom - top, width)) continue;

            const int pitch = pitch_for(bottom - top);
            load_block(held, pitch, corner, input_stride, bottom - top, width);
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
