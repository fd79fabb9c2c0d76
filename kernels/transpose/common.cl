// What every transposition kernel starts with: the element type and the argument list.
//
// Macros
//   T      an unsigned type of the element's size: bits are moved, never interpreted
//   GROUP  work-items a group

#define HAS_ONE_BIT(number) ((number) > 0 && ((number) & ((number) - 1)) == 0)

#if !HAS_ONE_BIT(GROUP)
#error "GROUP must be a power of two"
#endif

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Element (m, r, c) goes from input[m * input_batch_stride + r * input_stride + c]
//                          to output[m * output_batch_stride + c * output_stride + r].
// A group takes a tile of `tile_matrices` x `tile_rows` x `tile_columns`. Groups run down a band of `band` tiles, then
// `across` the matrix, then on to the next of its `bands`. Each `per_` is ULONG_MAX divided by that count.
//
//   band 0   0  2  4     the group of each tile, with band = 2, across = 3 and bands = 2
//            1  3  5
//   band 1   6  8 10
//            7  9 11
#define ARGUMENTS                                                                                            \
    __global const T *input, ulong input_offset, __global T *output, ulong output_offset, ulong batch,       \
    ulong rows, ulong columns, ulong input_stride, ulong output_stride, ulong input_batch_stride,            \
    ulong output_batch_stride, uint tile_matrices, uint tile_rows, uint tile_columns, uint band,             \
    uint across, uint bands, ulong per_band, ulong per_across, ulong per_bands

// Returns `*number % count` and leaves the quotient. Dividing outright would delay a GPU's first loads.
INLINE uint take_digit(uint *number, uint count, ulong reciprocal) {
    const uint whole = *number;
    *number = mul_hi((ulong)(whole + 1), reciprocal);
    return whole - *number * count;
}

// Declares `matrix`, `row` and `column`: the first element of the group's tile.
#define FIND_TILE                                                                                  \
    uint digits = get_group_id(0);                                                                 \
    const uint in_band = take_digit(&digits, band, per_band);                                      \
    const ulong column = (ulong)take_digit(&digits, across, per_across) * tile_columns;            \
    const ulong row = (ulong)(take_digit(&digits, bands, per_bands) * band + in_band) * tile_rows; \
    const ulong matrix = (ulong)digits * tile_matrices

// How many elements `pointer` lies past a boundary of `elements`, a power of two.
INLINE uint phase(__global const T *pointer, uint elements) {
    return (uint)(size_t)pointer / (uint)sizeof(T) % elements;
}

// How much of a tile that begins at `start` lies within `length`.
INLINE int clip(ulong start, uint tile, ulong length) { return min((long)(length - start), (long)tile); }

// A tile of `height` x `width` on or above the diagonal of a square matrix, and its mirror image.
typedef struct {
    __global T *upper, *lower;
    int height, width;
} Pair;

// Groups take the tiles (0, 0), (0, 1), (1, 1), (0, 2) and so on, of each matrix in turn.
INLINE void find_pair(
    Pair *pair, __global T *data, ulong size, ulong stride, ulong batch_stride, uint tile, uint down) {
    const uint group = get_group_id(0), pairs = (ulong)down * (down + 1) / 2, index = group % pairs;
    ulong across = (uint)sqrt(2.0f * index);
    while (across * (across + 1) / 2 > index) across--;
    while ((across + 1) * (across + 2) / 2 <= index) across++;
    const ulong row = (index - across * (across + 1) / 2) * tile, column = across * tile;
    data += group / pairs * batch_stride;
    pair->upper = data + row * stride + column;
    pair->lower = data + column * stride + row;
    pair->height = clip(row, tile, size);
    pair->width = clip(column, tile, size);
}
