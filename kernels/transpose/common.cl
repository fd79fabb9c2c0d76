// What every transposition kernel starts with: the element type and the argument list.
//
// Macros
//   T      an unsigned type of the element's size: bits are moved, never interpreted
//   GROUP  work-items a group

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Element (m, r, c) goes from input[m * input_batch_stride + r * input_stride + c]
//                          to output[m * output_batch_stride + c * output_stride + r].
// A group takes a tile of `tile_matrices` x `tile_rows` x `tile_columns`; `down` x `across` tiles cover a matrix.
#define ARGUMENTS                                                                                             \
    __global const T *input, ulong input_offset, __global T *output, ulong output_offset, ulong batch,        \
    ulong rows, ulong columns, ulong input_stride, ulong output_stride, ulong input_batch_stride,             \
    ulong output_batch_stride, uint tile_matrices, uint tile_rows, uint tile_columns, uint down, uint across, \
    uint band

// How many elements `pointer` lies past a boundary of `elements`, a power of two.
INLINE uint phase(__global const T *pointer, uint elements) {
    return (uint)(size_t)pointer / (uint)sizeof(T) % elements;
}

// How much of a tile that begins at `start` lies within `length`.
INLINE int clip(ulong start, uint tile, ulong length) { return min((long)(length - start), (long)tile); }
