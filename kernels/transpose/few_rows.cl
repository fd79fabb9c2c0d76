// Transposes wide matrices on a GPU: a group reads `tile_columns` of every row, and writes them as one run.
//
//   pieces of the input's rows            the run in the output
//   ... a0 a1 a2 a3 ...          ->       | a0 b0 | a1 b1 | a2 b2 | a3 b3 |
//   ... b0 b1 b2 b3 ...
//
// Headers: common.cl, words.cl, run.cl. `tile_columns` is a multiple of PACK, and that many output rows fit a run.
// Launch: a group a tile.
// Speed: bound by memory, until the pieces that it reads shrink to a few sectors.

// Loads the loose elements of every row. With `spill`, the word that a piece shares with each neighbour is read whole.
INLINE void load_row_ends(
    __local T *elements, Layout layout, __global const T *from, ulong stride, uint height, int width, bool spill) {
    if (spill) {
#pragma unroll 1
        for (uint i = get_local_id(0); i < 2 * height; i += GROUP) {
            __global const T *const line = from + i / 2 * stride;
            const int edge = i % 2 * width, skew = phase(line + edge, PACK), first = edge - skew;
            const Word word = {load_word(line + first, skew > 0)};
#pragma unroll
            for (int e = 0; e < PACK; e++) {
                const bool inside = skew > 0 && first + e >= 0 && first + e < width;
                if (inside) elements[slot(layout, (first + e) * height + i / 2)] = word.element[e];
            }
        }
        return;
    }
#pragma unroll 1
    for (uint i = get_local_id(0); i < height * ENDS; i += GROUP) {
        __global const T *const line = from + i / ENDS * stride;
        const int at = loose_element(line, width, i % ENDS);
        if (at >= 0) elements[slot(layout, at * height + i / ENDS)] = line[at];
    }
}

KERNEL few_rows(ARGUMENTS) {
    __local WORD held[RUN_WORDS];
    __local T *const elements = (__local T *)held;

    FIND_TILE;
    const uint height = rows;
    const int width = clip(column, tile_columns, columns);
    __global const T *const from = settled(input + input_offset + matrix * input_batch_stride + column);
    __global T *const to = output + output_offset + matrix * output_batch_stride + column * output_stride;

    const Run run = {
        .start = to,
        .length = width * height,
        .width = DIVISOR(height),
        .area = DIVISOR(UINT_MAX),
        .stride = output_stride,
    };
    const Layout layout = LAYOUT_OF(run);
    const Divisor piece = DIVISOR(tile_columns / PACK);

    // Every load is issued before the first is used.
    WORD words[DEPTH];
    int indices[DEPTH];
#pragma unroll
    for (uint k = 0; k < DEPTH; k++) {
        const uint i = get_local_id(0) + k * GROUP, r = divide(i, piece);
        __global const T *const line = from + r * input_stride;
        const uint at = (i - r * piece.value) * PACK + -phase(line, PACK) % PACK;
        const bool whole = r < height && at + PACK <= width;
        words[k] = load_word(line + at, whole);
        indices[k] = whole ? at * height + r : -1;
    }
    if ((phase(from, PACK) | (uint)input_stride | width) % PACK) {
        const bool spill = column >= PACK && column + width + PACK <= columns;
        load_row_ends(elements, layout, from, input_stride, height, width, spill);
    }
#pragma unroll
    for (uint k = 0; k < DEPTH; k++) {
        const Word word = {words[k]};
        if (indices[k] >= 0) {
#pragma unroll
            for (uint e = 0; e < PACK; e++) elements[slot(layout, indices[k] + e * height)] = word.element[e];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLL_BY_FOUR
    for (int index = first_store(run); index + PACK <= run.length; index += GROUP * PACK) {
        store_word(to + run_offset(run, index), held[word_slot(layout, index)]);
    }
#pragma unroll 1
    for (int end = get_local_id(0); end < ENDS; end += GROUP) {
        const int index = loose_element(to, run.length, end);
        if (index >= 0) to[index] = elements[slot(layout, index)];
    }
}
