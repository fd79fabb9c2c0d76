// out = a + b, one block of BLOCK elements a work-item, in wide vectors. For CPUs. `out` may be `a`.
//
// Macros: those of arithmetic.cl; BLOCK, a multiple of LANES; STREAM_FROM, in elements.
// Launch: one dimension, groups of one work-item, len / BLOCK of them, rounded up.
// Limit: memory bandwidth. From STREAM_FROM on, stores bypass the cache.

#if LANES < 2 || BLOCK < LANES || BLOCK % LANES
#error "BLOCK must be whole vectors"
#endif

#define SUM_AT(at) sum_vector(JOIN(vload, LANES)(0, a + (at)), JOIN(vload, LANES)(0, b + (at)))

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void add(
    const global T *a, ulong a_offset, const global T *b, ulong b_offset, global T *out, ulong out_offset, ulong len)
{
    a += a_offset;
    b += b_offset;
    out += out_offset;
    ulong at = (ulong)get_group_id(0) * BLOCK;
    const ulong end = min(len, at + BLOCK);
    const ulong aligned = min(end, at + elements_to_boundary(out + at, sizeof(VECTOR)));

    for (; at < aligned; at++) out[at] = sum_one(a[at], b[at]);
    if (len >= STREAM_FROM && out != a) {
        for (; at + LANES <= end; at += LANES) STREAM(SUM_AT(at), (global VECTOR *)(out + at));
        END_STREAM();
    }
    for (; at + LANES <= end; at += LANES) *(global VECTOR *)(out + at) = SUM_AT(at);
    for (; at < end; at++) out[at] = sum_one(a[at], b[at]);
}
