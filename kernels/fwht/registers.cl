// A tile held in the registers of a work-group: butterflies within a work-item, and exchanges between them.
//
// A Layout says which bits of the tile's index number a work-item's registers: the lowest `lanes` bits, and a window
// of bits from `start`. The other bits number the work-items. A round does the butterflies of those bits, and an
// exchange through local memory leads to the next layout. The first and last layouts hold whole vectors, for global
// memory; the middle ones walk up from the lowest bit that the first one left.
//
//   bit of the index   9 8 7 6 5 4 3 2 1 0      a tile of 1024, in 32 work-items (i) of 32 registers (r)
//   first layout       r r r i i i i i r r      with CHUNK_BITS = 0
//   middle layout      i i i r r r r r i i
//   last layout        r r r i i i i i r r
//
// A tile that exceeds local memory crosses it in chunks. Its lowest CHUNK_BITS bits pick the chunk, and stay in the
// registers in every layout.
//
// Builds on transfer.cl.
//
// Macros:
//   GROUP               work-items in a group
//   HOLDERS             how many of them hold values in these layouts
//   CHUNK_BITS          see above
//   MIDDLE_ROUNDS       how many middle layouts there are
//   LAST_START          where the last layout's window starts
//   SHARED_LEN          elements of local memory: a chunk and its padding
//   PREFETCH_DISTANCE   how many tiles ahead to fetch into the cache, or 0
//   PREFETCH_LINE       bytes that one prefetch brings

#if HOLDERS > GROUP || CHUNK_BITS > LANE_BITS || LANE_BITS >= REGISTER_BITS || MIDDLE_ROUNDS < 1
#error "the layouts need HOLDERS <= GROUP, CHUNK_BITS <= LANE_BITS < REGISTER_BITS, and a middle round"
#endif
#if SHARED_LEN < HOLDERS << (REGISTER_BITS - CHUNK_BITS)
#error "SHARED_LEN must hold a chunk"
#endif

#define CHUNKS (1 << CHUNK_BITS)
#define EACH_CHUNK UNROLL for (uint chunk = 0; chunk < CHUNKS; chunk++)
#define EACH_REGISTER_OF(chunk) UNROLL for (uint r = chunk; r < REGISTERS; r += CHUNKS)
#define IS_HOLDER (HOLDERS == GROUP || ITEM < HOLDERS)

typedef struct {
    uint lanes, start;
} Layout;

// Moves an index by two copies of its upper bits, so that neighbouring work-items meet different banks.
typedef struct {
    uint down, up, further_down;
} Padding;

INLINE Layout vector_layout(uint start) {
    Layout layout = {LANE_BITS, start};
    return layout;
}

INLINE Layout middle_layout(uint round) {
    Layout layout = {CHUNK_BITS, LANE_BITS + round * (REGISTER_BITS - CHUNK_BITS)};
    return layout;
}

INLINE Padding middle_padding(uint round) {
    Padding padding = {middle_layout(round + 1).start - CHUNK_BITS, middle_layout(round).start - CHUNK_BITS, 31};
    return padding;
}

INLINE uint item_index(Layout layout) {
    uint below = layout.start - layout.lanes;
    return (ITEM & MASK(below)) << layout.lanes | ITEM >> below << (below + REGISTER_BITS);
}

INLINE uint register_index(Layout layout, uint r) {
    return (r & MASK(layout.lanes)) | r >> layout.lanes << layout.start;
}

// Adds up over indices with no bit in common, which turns a register's share into a constant offset.
INLINE uint slot(Padding padding, uint index) {
    index >>= CHUNK_BITS;
    return index + (index >> padding.down << padding.up) + (index >> padding.further_down);
}

// The stages that combine chunks, on the first `count` registers.
INLINE void butterflies_across_chunks(T *values, uint count, uint stages) {
    UNROLL for (uint bit = 1; bit < CHUNKS; bit *= 2) {
        if (!(stages & bit)) continue;
        UNROLL for (uint r = 0; r < REGISTERS; r++) {
            if (r < count && !(r & bit)) BUTTERFLY(T, values[r], values[r | bit]);
        }
    }
}

INLINE void butterflies(T *values, Layout layout, uint chunk, uint stages) {
    UNROLL for (uint bit = CHUNKS; bit < REGISTERS; bit *= 2) {
        if (!(stages & register_index(layout, bit))) continue;
        EACH_REGISTER_OF(chunk) {
            if (!(r & bit)) BUTTERFLY(T, values[r], values[r | bit]);
        }
    }
}

INLINE void put(local T *shared, Padding padding, const T *values, Layout layout, uint chunk) {
    local T *own = shared + slot(padding, item_index(layout));
    if (IS_HOLDER) EACH_REGISTER_OF(chunk) own[slot(padding, register_index(layout, r))] = values[r];
}

INLINE void take(local const T *shared, Padding padding, T *values, Layout layout, uint chunk) {
    // Idle work-items read the first one's values, which is cheaper than a branch.
    local const T *own = shared + (IS_HOLDER ? slot(padding, item_index(layout)) : 0);
    EACH_REGISTER_OF(chunk) values[r] = own[slot(padding, register_index(layout, r))];
}

// One round and the exchange after it. Returns the stages that are left.
INLINE uint advance(local T *shared, Padding padding, T *values, Layout from, Layout to, uint stages) {
    EACH_CHUNK {
        butterflies(values, from, chunk, stages);
        // In place, the global fence is what puts every load of the tile before its stores.
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        put(shared, padding, values, from, chunk);
        barrier(CLK_LOCAL_MEM_FENCE);
        take(shared, padding, values, to, chunk);
    }
    return stages & ~register_index(from, REGISTERS - 1);
}

// From the first middle layout to the finished tile in the last layout.
INLINE void remaining_rounds(local T *shared, T *values, uint stages) {
    Layout last = vector_layout(LAST_START);
    UNROLL for (uint round = 0; round < MIDDLE_ROUNDS; round++) {
        Layout next = round + 1 < MIDDLE_ROUNDS ? middle_layout(round + 1) : last;
        stages = advance(shared, middle_padding(round), values, middle_layout(round), next, stages);
    }
    EACH_CHUNK butterflies(values, last, chunk, stages);
}

INLINE void store_last_layout(Pass pass, Place origin, const T *values) {
    store_vectors(pass, origin, item_index(vector_layout(LAST_START)), LAST_START, VECTORS, values);
}

// A group that fills a compute unit's registers has no neighbour whose loads would overlap its arithmetic. Asking for
// the tile that will follow it keeps the memory busy.
INLINE void prefetch_tile(Pass pass, Place origin) {
    const uint line = PREFETCH_LINE / sizeof(In);
    // Where runs are shorter than a line, the tiles that share their lines each ask for other ones.
    const uint first = ITEM * line + origin.position % line;
    UNROLL for (uint step = 0; step < HOLDERS * REGISTERS; step += GROUP * line) {
        if (first + step < HOLDERS * REGISTERS) prefetch_line(pass, vector_place(pass, origin, first, step));
    }
}
