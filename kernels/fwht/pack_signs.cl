// Turns signs that lie on the device, as numbers of any float or signed type, into the bits that a pass reads.
//
// Each number has `size` bytes, and its sign is the top bit of the last. The device is little-endian, so the bytes
// that are written here make the 32-bit words of pass.cl.
//
// Launch: one dimension, groups of any size, a work-item for each of the `packed_len` bytes.

kernel void pack_signs(global const uchar *signs, ulong offset, global uchar *packed, uint length, uint size,
                       uint packed_len) {
    const uint item = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (item >= packed_len) return;
    uint bits = 0;
    for (uint bit = 0; bit < 8; bit++) {
        const ulong position = item * 8 + bit;
        if (position < length) bits |= signs[offset + (position + 1) * size - 1] >> 7 << bit;
    }
    packed[item] = bits;
}
