// Transposes batches of small matrices on a GPU: a group reads `tile_matrices` whole matrices as one run, and writes
// them as one run. `input` may be `output`.
//
//   the run in the input    | a0 a1 a2  b0 b1 b2 | c0 c1 c2  d0 d1 d2 |     two matrices of 2 x 3
//   the run in the output   | a0 b0  a1 b1  a2 b2 | c0 d0  c1 d1  c2 d2 |
//
// Headers: common.cl, words.cl, run.cl.
// Launch: a group for every `tile_matrices` matrices.
// Speed: bound by memory; for single bytes, by the two divisions that find each element.

// The index in the input run of the element at `index` in the output run.
INLINE uint source_of(uint index, Run from, Run to) {
    const uint matrix = divide(index, to.area), line = divide(index, to.width);
    const uint row = index - line * to.width.value, column = line - matrix * from.width.value;
    return matrix * to.area.value + row * from.width.value + column;
}

KERNEL small_matrices(ARGUMENTS) {
    __local WORD held[RUN_WORDS];
    __local const T *const elements = (__local const T *)held;

    const ulong matrix = (ulong)get_group_id(0) * tile_matrices;
    const Divisor area = DIVISOR(rows * columns);
    const int length = clip(matrix, tile_matrices, batch) * area.value;
    __global const T *const source = input + input_offset + matrix * input_batch_stride;
    __global T *const target = output + output_offset + matrix * output_batch_stride;
    const Run from = {source, length, DIVISOR(columns), area, input_stride, input_batch_stride};
    const Run to = {target, length, DIVISOR(rows), area, output_stride, output_batch_stride};

    const Layout layout = LAYOUT_OF(from);
    load_run(held, layout, from);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    UNROLL_BY_FOUR
    for (int index = first_store(to); index + PACK <= length; index += GROUP * PACK) {
        Word word;
#pragma unroll
        for (uint e = 0; e < PACK; e++) word.element[e] = elements[slot(layout, source_of(index + e, from, to))];
        store_word(target + run_offset(to, index), word.whole);
    }
#pragma unroll 1
    for (int end = get_local_id(0); end < ENDS; end += GROUP) {
        const int index = loose_element(target, length, end);
        if (index >= 0) target[index] = elements[slot(layout, source_of(index, from, to))];
    }
}
