// A block on its way through a core's cache, for blocks.cl and block_pairs.cl.
//
// `load_block` transposes it into local memory, a square at a time. `store_run` then copies it out as it lies there.
//
//   the input        `held`
//   a0 a1 a2         | a0 b0 c0 d0 . . |     a piece of output row 0
//   b0 b1 b2   ->    | a1 b1 c1 d1 . . |     of row 1
//   c0 c1 c2         | a2 b2 c2 d2 . . |     of row 2
//   d0 d1 d2         <----- pitch ----->
//
// Macros
//   VECTOR      sixteen T; left undefined where T is itself a vector, or the device has none
//   HELD        elements of local memory, a power of two
//   LINE_BYTES  a cache line

#if !HAS_ONE_BIT(HELD) || HELD < 2
#error "HELD must be a power of two, from 2"
#endif
#if LINE_BYTES != 64
#error "a cache line is streamed as one uint16"
#endif

#define LINE (LINE_BYTES / (int)sizeof(T))

INLINE void transpose_singly(__local T *to, int pitch, __global const T *from, ulong stride, int height, int width) {
    if (height < width) {
        for (long r = 0; r < height; r++)
            for (long c = 0; c < width; c++) to[c * pitch + r] = from[r * stride + c];
    } else {
        for (long c = 0; c < width; c++)
            for (long r = 0; r < height; r++) to[c * pitch + r] = from[r * stride + c];
    }
}

#ifdef VECTOR
#define SIDE 16
#define ZIP(a, b) \
    (VECTOR)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7)

// Interleaving the upper rows with the lower ones, four times over, transposes 16 x 16.
INLINE void load_transposed(VECTOR rows[SIDE], __global const T *from, ulong stride) {
    VECTOR zipped[SIDE];
    // Unrolled, this loop's addresses crowd the registers, and the kernel takes a sixth longer under AVX2.
#pragma unroll 1
    for (int r = 0; r < SIDE; r++) FETCH(from + r * stride + 2 * LINE, 1);
#pragma unroll
    for (int r = 0; r < SIDE; r++) rows[r] = vload16(0, from + r * stride);
#pragma unroll
    for (int pass = 0; pass < 4; pass++) {
#pragma unroll
        for (int r = 0; r < SIDE / 2; r++) {
            zipped[2 * r] = ZIP(rows[r].lo, rows[r + SIDE / 2].lo);
            zipped[2 * r + 1] = ZIP(rows[r].hi, rows[r + SIDE / 2].hi);
        }
#pragma unroll
        for (int r = 0; r < SIDE; r++) rows[r] = zipped[r];
    }
}

INLINE void transpose_square(__local T *to, int pitch, __global const T *from, ulong stride) {
    VECTOR columns[SIDE];
    load_transposed(columns, from, stride);
#pragma unroll
    for (int c = 0; c < SIDE; c++) STORE_VECTOR(VECTOR, columns[c], __local, to + c * pitch);
}
#else
#define SIDE 4

INLINE void transpose_square(__local T *to, int pitch, __global const T *from, ulong stride) {
    transpose_singly(to, pitch, from, stride, SIDE, SIDE);
}
#endif

// Element (r, c) of the block goes to `held[c * pitch + r]`. The last squares overlap their neighbours.
INLINE void load_block(__local T *held, int pitch, __global const T *from, ulong stride, int height, int width) {
    if (height < SIDE || width < SIDE) {
        transpose_singly(held, pitch, from, stride, height, width);
        return;
    }
    for (int y = 0; y < height; y += SIDE) {
        for (int x = 0; x < width; x += SIDE) {
            const int r = min(y, height - SIDE), c = min(x, width - SIDE);
            transpose_square(held + c * pitch + r, pitch, from + r * stride + c, stride);
        }
    }
}

typedef struct {
    T element[LINE];
} Line;

// With `stream`, whole cache lines bypass the cache, which spares reading them first.
INLINE void store_run(__global T *to, __local const T *from, int length, bool stream) {
    int at = 0;
    if (stream) {
        for (const int head = min(length, (int)(-phase(to, LINE) % LINE)); at < head; at++) to[at] = from[at];
        for (; at + LINE <= length; at += LINE) {
            const union {
                Line line;
                uint16 bits;
            } copy = {*(__local const Line *)(from + at)};
            STREAM(copy.bits, (__global uint16 *)(to + at));
        }
    }
    for (; at < length; at++) to[at] = from[at];
}

// An odd number of cache lines that holds `height` elements, so that a row of the block spreads over the cache's sets.
INLINE int pitch_for(int height) { return ((height + LINE - 1) / LINE | 1) * LINE; }
