// The textbook loop, one launch a pivot: the last resort, and the quickest to compile.
//
// Launch: groups of GROUP to cover the columns, by rows. Limited by memory bandwidth.

#if LANES != 1 || TILE != 1
#error "LANES and TILE must be 1"
#endif

// The pivot's own row and column, which all work-items read, could change only on a negative cycle.
kernel GROUP_OF(GROUP) void relax(global T* matrix, ulong matrix_offset, uint n, global uint* status, uint pivot) {
    const uint column = get_global_id(0), row = get_group_id(1);
    global T* cells = matrix + matrix_offset + (ulong)row * n;
    global const T* from_pivot = matrix + matrix_offset + (ulong)pivot * n;
#if SIGNED
    if (from_pivot[pivot] < 0) {
        if (row == pivot && column == pivot) atomic_min(status + NEGATIVE_PIVOT, pivot);
        return;
    }
#endif
    if (column >= n || row == pivot || column == pivot) return;
    cells[column] = relax_exactly(cells[column], cells[pivot], from_pivot[column]);
}
