// A run of whole short rows, moved as one flat segment, for few_columns.cl, few_rows.cl and small_matrices.cl.
//
// In local memory, rows of an even width would keep a column in a few banks, so a word (.) is skipped now and then.
// With rows of two words, and if there were four banks:
//
//   row      0 0 1 1 . 2 2 3 3 . 4 4
//   column   0 1 0 1 . 0 1 0 1 . 0 1
//   bank     0 1 2 3 0 1 2 3 0 1 2 3
//
// Macros
//   DEPTH  words a work-item holds; a run has at most DEPTH * GROUP words and under 2^16 elements
//   DENSE  1 if nothing lies between the rows or the matrices of a run. With 0, PACK must be 1

#if DEPTH < 1 || DEPTH * GROUP * PACK >= 1 << 16
#error "a run must have under 2^16 elements, for `divide` to be exact"
#endif
#if !DENSE && PACK != 1
#error "a run with gaps must move single elements"
#endif

#define BANKS (128 / (uint)sizeof(WORD))
#define RUN_WORDS (DEPTH * GROUP + DEPTH * GROUP / BANKS + 2)

// Other compilers warn when they decline.
#if PTX
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#else
#define UNROLL_BY_FOUR
#endif

// Division by multiplication, exact for numbers under 2^16.
typedef struct {
    uint value, reciprocal;
} Divisor;

#define DIVISOR(value) {(value), UINT_MAX / (uint)(value)}

INLINE uint divide(uint number, Divisor by) { return mul_hi(number + 1, by.reciprocal); }

// `length` elements in rows of `width` and matrices of `area`.
typedef struct {
    __global const T *start;
    int length;
    Divisor width, area;
    ulong stride, batch_stride;
} Run;

INLINE ulong run_offset(Run run, uint index) {
    if (DENSE) return index;
    const uint matrix = divide(index, run.area), in_matrix = index - matrix * run.area.value;
    const uint row = divide(in_matrix, run.width);
    return matrix * run.batch_stride + row * run.stride + (in_matrix - row * run.width.value);
}

// How a run lies in local memory. It keeps its place within a word. Where the width is even, a word is skipped each
// time that a column would return to the same bank.
typedef struct {
    uint skew, gap_reciprocal;
} Layout;

INLINE uint gap_reciprocal(uint width) {
    const uint period = width << (clz(min(width & -width, BANKS)) - clz(BANKS));
    return width % 2 ? 0 : UINT_MAX / (period * PACK) + 1;
}

#define LAYOUT_OF(run) {phase((run).start, PACK), gap_reciprocal((run).width.value)}

INLINE uint slot(Layout layout, uint index) {
    return layout.skew + index + PACK * mul_hi(layout.skew + index, layout.gap_reciprocal);
}

INLINE uint word_slot(Layout layout, uint index) {
    return (layout.skew + index) / PACK + mul_hi(layout.skew + index, layout.gap_reciprocal);
}

INLINE void load_run(__local WORD *held, Layout layout, Run run) {
    const int first = -layout.skew % PACK + get_local_id(0) * PACK;

    // Every load is issued before the first is used.
    WORD words[DEPTH];
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        __global const T *const from = DENSE ? run.start + first + k * GROUP * PACK
                                             : run.start + run_offset(run, first + k * GROUP);
        words[k] = load_word(from, (k * GROUP + 1) * PACK <= run.length - first);
    }
#pragma unroll 1
    for (int end = get_local_id(0); end < ENDS; end += GROUP) {
        const int index = loose_element(run.start, run.length, end);
        if (index >= 0) ((__local T *)held)[slot(layout, index)] = run.start[index];
    }
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        if ((k * GROUP + 1) * PACK <= run.length - first) held[word_slot(layout, first + k * GROUP * PACK)] = words[k];
    }
}

// Where a work-item's first word of a run starts, such that the group's stores begin on a line of 128 bytes.
INLINE int first_store(Run run) {
    const int index = get_local_id(0) * PACK - phase(run.start, min(BANKS, (uint)GROUP) * PACK);
    return index < 0 ? index + GROUP * PACK : index;
}
