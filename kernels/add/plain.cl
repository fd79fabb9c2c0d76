// out = a + b, one element a work-item. The last resort, for any device. `out` may be `a`.
//
// Macros: those of arithmetic.cl.
// Launch: one dimension, groups of any size, at least len work-items.
// Limit: memory bandwidth, which narrow elements leave partly unused.

kernel void add(
    const global T *a, ulong a_offset, const global T *b, ulong b_offset, global T *out, ulong out_offset, ulong len)
{
    const ulong at = (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (at < len) out[out_offset + at] = sum_one(a[a_offset + at], b[b_offset + at]);
}
