// The passes over the matrix before the first round and after the last.
//
// Launch: a group of GROUP for each row. Limited by memory bandwidth.

// Zeroes the diagonal and looks for NaN. For routes it also saves the weights, which the solve overwrites: their low
// 32 bits in the predecessor matrix, and any others in `high_halves`.
kernel GROUP_OF(GROUP) void prepare(global T* restrict matrix, ulong matrix_offset, uint n,
                                    global uint* restrict status, uint routes, global uint* restrict predecessors,
                                    ulong predecessors_offset, global uint* restrict high_halves) {
    const uint row = get_group_id(0), item = get_local_id(0);
    const ulong start = (ulong)row * n;
    global T* cells = matrix + matrix_offset + start;

#if FLOATING
    local uint first_invalid;
    if (item == 0) first_invalid = NO_NODE;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint invalid = NO_NODE;
    for (uint column = item; column < n; column += GROUP) {
        invalid = min(invalid, cells[column] > -NONE ? NO_NODE : column);
    }
    if (invalid != NO_NODE) atomic_min(&first_invalid, invalid);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0 && first_invalid != NO_NODE) {
        status[FAULTY_COLUMNS + row] = first_invalid;
        atomic_min(status + INVALID_ROW, row);
    }
#endif

    if (routes) {
        global uint* low_halves = predecessors + predecessors_offset + start;
        for (ulong column = item; column < n; column += GROUP) {
            const BITS bits = JOIN(as_, BITS)(cells[column]);
            low_halves[column] = (uint)bits;
#if WIDTH == 64
            high_halves[start + column] = (uint)(bits >> 32);
#endif
        }
    }
    if (item == row % GROUP) cells[row] = LESSER((T)0, cells[row]);
}

// Reports overflow and negative diagonals. Notes, for each row, its farthest distance and how many nodes it reaches.
kernel GROUP_OF(GROUP) void survey(global const T* restrict matrix, ulong matrix_offset, uint n,
                                   global uint* restrict status, global T* restrict farthest,
                                   global uint* restrict reached) {
    local T lowest_of[GROUP], highest_of[GROUP];
    local uint count_of[GROUP];
    const uint row = get_group_id(0), item = get_local_id(0);
    global const T* cells = matrix + matrix_offset + (ulong)row * n;

    T lowest = 0, highest = 0;
    uint count = 0;
    for (ulong column = item; column < n; column += GROUP) {
        const T cell = cells[column], finite = cell == NONE ? (T)0 : cell;
        lowest = LESSER(lowest, finite);
        highest = GREATER(highest, finite);
        count += cell != NONE;
    }
    lowest_of[item] = lowest;
    highest_of[item] = highest;
    count_of[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0 || has_stopped(status)) return;

    for (uint other = 1; other < GROUP; other++) {
        lowest = LESSER(lowest, lowest_of[other]);
        highest = GREATER(highest, highest_of[other]);
        count += count_of[other];
    }
    farthest[row] = highest;
    reached[row] = count;

    T culprit = highest >= TOO_LONG ? highest : (T)0;
#if SIGNED
    if (lowest <= TOO_SHORT) culprit = lowest;
    // Rounding can turn a float diagonal negative after its own step.
    if (cells[row] < 0) atomic_min(status + NEGATIVE_DIAGONAL, row);
#endif
#if FLOATING
    if (lowest < 0) atomic_min(status + DEEPEST, (uint)(DEEPEST_BIAS - ilogb(lowest)));
#endif
    if (culprit != 0) {
        uint column = 0;
        while (cells[column] != culprit) column++;
        status[FAULTY_COLUMNS + row] = column;
        atomic_min(status + OVERFLOW_ROW, row);
    }
}
