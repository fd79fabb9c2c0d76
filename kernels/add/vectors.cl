// out = a + b, one aligned 16-byte vector of the output a work-item. For GPUs. `out` may be `a`.
//
// The output decides where vectors start. For an input that is skewed against it, a work-item loads the two aligned
// vectors around its own, and shifts them into place:
//
//   out    | head |   item 0   |   item 1   | ... | tail |     group 0 also adds the head and the tail, singly
//   a        | aligned[0] | aligned[1] |                       what item 0 loads
//            <skew>
//
// Macros: those of arithmetic.cl, with LANES elements of ELEMENT_BYTES in 16 bytes; GROUP, the work-group size.
// Launch: one dimension, at least len / LANES work-items, rounded up.
// Limit: memory bandwidth. An input that is not aligned like the output costs a second load, which the cache serves.

#if LANES * ELEMENT_BYTES != 16
#error "a vector must have 16 bytes"
#endif

// Not JOIN(as_, VECTOR): on Apple's compiler a vector type is a macro, which would be expanded first.
#define AS_VECTOR JOIN(JOIN(as_, T), LANES)
#define VECTOR_AT(position) (*(const global VECTOR *)(position))

// The 16 bytes at `position`, from the two aligned vectors around them.
VECTOR load_skewed(const global T *position) {
#ifdef __ENDIAN_LITTLE__
    const uint skew = (size_t)position & 15;
    const global uint4 *aligned = (const global uint4 *)((const global uchar *)position - skew);
    uint8 words = (uint8)(aligned[0], aligned[skew != 0]);
    if (skew & 8) words = words.s23456777;
    if (skew & 4) words = words.s12345677;
    const uint bits = (skew & 3) * 8;
    return AS_VECTOR((words.s0123 >> bits) | (words.s1234 << 1 << (31 - bits)));
#else
    return JOIN(vload, LANES)(0, position);
#endif
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void add(
    const global T *a, ulong a_offset, const global T *b, ulong b_offset, global T *out, ulong out_offset, ulong len)
{
    a += a_offset;
    b += b_offset;
    out += out_offset;
    const ulong item = (ulong)get_group_id(0) * GROUP + get_local_id(0);
    const bool skewed = (((size_t)a ^ (size_t)out) | ((size_t)b ^ (size_t)out)) & 15;

    // The vectors start on a cache line. A skewed load reaches up to a vector past each end, so it keeps that clear.
    const uint margin = skewed ? LANES : 0;
    const ulong head = min(len, margin + elements_to_boundary(out + margin, 128));
    const ulong vectors = sub_sat(len - head, (ulong)margin) / LANES;

    if (item < vectors) {
        const ulong at = head + item * LANES;
        *(global VECTOR *)(out + at) = skewed ? sum_vector(load_skewed(a + at), load_skewed(b + at))
                                              : sum_vector(VECTOR_AT(a + at), VECTOR_AT(b + at));
    }
    if (get_group_id(0) == 0) {
        const ulong body = vectors * LANES;
        for (ulong edge = item; edge < len - body; edge += GROUP) {
            const ulong at = edge < head ? edge : edge + body;
            out[at] = sum_one(a[at], b[at]);
        }
    }
}
