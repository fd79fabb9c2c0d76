// What the two kernels for a large Kronecker factor share: where a work-group's data lies, and how its products leave.
//
// Builds on element.cl and pass.cl, with fixed fields and no high bits. The pass's tile is repeated ORDER times,
// 2^high_start positions apart. That stack is a matrix, which the group multiplies by the factor from the left:
//
//            <------------ WIDTH ------------->
//   row 0    | transform 0    | transform 1    |     Here each transform is ORDER x 2^STAGE_BITS, and all of it is in
//   row 1    |                |                |     the stack, so the butterflies along its rows finish it. Where a
//   ...      |                |                |     transform is too long, or lies along columns, STAGE_BITS is 0
//   ORDER-1  |                |                |     and later passes do the butterflies.
//
// The products stay in registers until the whole stack has been read. Then they cross local memory, a band of rows at
// a time, to reach work-items that hold whole vectors. These do the butterflies within a vector, and those from
// TOP_START up; the kernel has done the ones between.
//
// Macros:
//   ORDER               the factor's
//   WIDTH_BITS          log2(WIDTH)
//   STAGE_BITS          the butterflies to do, on the lowest bits of a row's index
//   TOP_START           see above; at least LANE_BITS, unless it is STAGE_BITS
//   GROUP               work-items in a group
//   BAND_ROWS           rows in a band

#define WIDTH (1 << WIDTH_BITS)
#define TOP_BITS (STAGE_BITS - TOP_START)
#define BAND_LEN (BAND_ROWS * WIDTH)

#if !defined(FIXED_FIELDS) || (LANES != 4 && LANES != 8) || WIDTH < LANES
#error "a stack needs fixed fields, and rows of whole vectors of 4 or 8"
#endif
#if STAGE_BITS > WIDTH_BITS || TOP_BITS < 0 || (TOP_BITS > 0 && TOP_START < LANE_BITS)
#error "the stages must lie within a row, and the top ones beyond a vector"
#endif

// A band is kept in cells of four values.
typedef JOIN(T, 4) Cell;

// Shuffles each eight cells by the higher bits of their number, so that work-items meet different banks whichever
// neighbouring bits they differ in.
INLINE uint band_slot(uint cell) {
    const uint folded = (cell >> 3 ^ cell >> 6 ^ cell >> 9) & 7;
    return cell ^ (0x12476530u >> 4 * folded & 7);
}

// The slot of `own + step`, which have no bit in common. With a constant step, this is nearly free.
INLINE uint band_slot_at(uint own, uint step) {
    return (band_slot(own) ^ (band_slot(step) & 7)) + (step & ~7u);
}

// Whether each vector of one side is an aligned run of memory, wholly inside the data or wholly outside.
INLINE bool has_packets(Pass pass, size_t pointer, size_t element_size, Strides strides, uint length) {
    const bool dense = pass.columns == 1u << pass.column_bits && strides.position == pass.columns;
    const uint run = dense ? box_bits(pass) : pass.column_bits;
    const ulong edges = strides.transform | (dense ? length << pass.column_bits : pass.columns | strides.position);
    return run >= LANE_BITS && edges % LANES == 0 && pointer % (LANES * element_size) == 0;
}

INLINE bool source_has_packets(Pass pass) {
    return has_packets(pass, (size_t)pass.source, sizeof(In), pass.source_strides, pass.source_length);
}

INLINE bool destination_has_packets(Pass pass) {
    return has_packets(pass, (size_t)pass.destination, sizeof(Out), pass.destination_strides, 0);
}

// The packet `rows_on` rows after that at `place`, in `row`. Zeros outside the source.
INLINE InPacket read_packet(Pass pass, Place place, uint row, uint rows_on) {
    global const In *from = pass.source + address(pass.source_strides, place);
    from += ((ulong)rows_on << pass.high_start) * pass.source_strides.position;
    const bool inside = (row + rows_on < ORDER) & in_source(pass, stack_place(pass, place, rows_on, 0));
    return inside ? *(global const InPacket *)from : (InPacket)0;
}

// Built from words, or the compiler would take every packet apart as it is loaded, and so wait for it.
#define WORD_OF(lanes, word) upsample(lanes[2 * word + 1], lanes[2 * word])
#if LANES == 4
#define plain_packet_of(lanes) (Vector)(lanes[0], lanes[1], lanes[2], lanes[3])
#define f16_packet_of(lanes) (uint2)(WORD_OF(lanes, 0), WORD_OF(lanes, 1))
#else
#define plain_packet_of(lanes) (Vector)(lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5], lanes[6], lanes[7])
#define f16_packet_of(lanes) (uint4)(WORD_OF(lanes, 0), WORD_OF(lanes, 1), WORD_OF(lanes, 2), WORD_OF(lanes, 3))
#endif
#define bf16_packet_of f16_packet_of

// As read_packet, element by element, for a source that has none.
INLINE InPacket gather_packet(Pass pass, Place place, uint row) {
    const Place zero = {0, 0, 0};
    global const In *from = pass.source + address(pass.source_strides, place);
    In lanes[LANES];
    UNROLL for (uint lane = 0; lane < LANES; lane++) {
        const bool inside = (row < ORDER) & in_source(pass, locate(pass, place, lane));
        lanes[lane] = inside ? from[address(pass.source_strides, locate(pass, zero, lane))] : 0;
    }
    return JOIN(IN, _packet_of)(lanes);
}

// Where to look up the signs of a vector. Those of the zeros beyond the source do not matter.
INLINE uint sign_position(Pass pass, Place place) { return place.position < pass.source_length ? place.position : 0; }

// The butterflies within each of a work-item's vectors that are marked in `stages`, and all those between them.
INLINE void last_butterflies(Lanes *held, uint stages) {
    UNROLL for (uint v = 0; v < 1 << TOP_BITS; v++) {
        UNROLL for (uint bit = 1; bit < LANES; bit *= 2) UNROLL for (uint lane = 0; lane < LANES; lane++) {
            if (stages & bit && !(lane & bit)) BUTTERFLY(T, held[v].lane[lane], held[v].lane[lane | bit]);
        }
    }
    UNROLL for (uint bit = 1; bit < 1 << TOP_BITS; bit *= 2) UNROLL for (uint v = 0; v < 1 << TOP_BITS; v++) {
        if (!(v & bit)) BUTTERFLY(Vector, held[v].whole, held[v | bit].whole);
    }
}

INLINE Vector take_vector(local const Cell *band, uint own, uint step) {
#if LANES == 4
    return band[band_slot_at(own / 4, step / 4)];
#else
    return (Vector)(band[band_slot_at(own / 4, step / 4)], band[band_slot_at(own / 4, step / 4 + 1)]);
#endif
}

INLINE void put_vector(local Cell *band, uint own, uint step, Vector whole) {
#if LANES == 4
    band[band_slot_at(own / 4, step / 4)] = whole;
#else
    band[band_slot_at(own / 4, step / 4)] = whole.lo;
    band[band_slot_at(own / 4, step / 4 + 1)] = whole.hi;
#endif
}

// Writes the vector that is `step` further along its row than `place`.
INLINE void write_packet(Pass pass, Place place, uint step, Vector whole) {
    global Out *to = pass.destination + address(pass.destination_strides, place) + step;
    whole *= pass.scale;
    if (pass.flags & SIGNS_ON_STORE) whole = with_signs(pass, place.position + step, whole);
    *(global OutPacket *)to = narrow_to_packet(whole);
}

// Writes a finished band element by element, in the order of global memory. A work-item takes the same few elements
// of each row, or where runs are short, of each run.
INLINE void scatter_band(Pass pass, Place origin, local const Cell *band, uint first_row) {
    const uint bits = box_bits(pass), turn_bits = bits > 6 ? 3 : bits > 4 ? bits - 4 : 0;
    const uint apart_bits = bits - turn_bits;
    _Pragma("unroll 1") for (uint number = ITEM; number < BAND_LEN >> turn_bits; number += GROUP) {
        const uint run = number >> apart_bits, row = run % BAND_ROWS;
        const uint index = run / BAND_ROWS << bits | (number & MASK(apart_bits));
        const Place place = stack_place(pass, origin, first_row + row, index);
        if (first_row + row >= ORDER) continue;
        UNROLL for (uint turn = 0; turn < 8; turn++) {
            if (turn >> turn_bits) continue;
            local const Cell *cell = band + band_slot_at((row * WIDTH + index) / 4, (turn << apart_bits) / 4);
            write_element(pass, locate(pass, place, turn << apart_bits), ((local const T *)cell)[index % 4]);
        }
    }
}

// Finishes the band that starts at `first_row`, and writes it. The kernel has just filled it.
INLINE void store_band(Pass pass, Place origin, local Cell *band, uint first_row) {
    const uint sets = BAND_LEN / LANES >> TOP_BITS;
    const bool packets = destination_has_packets(pass);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint first_set = 0; first_set < sets; first_set += GROUP) {
        // A set is the vectors whose indices differ only in the top stages' bits.
        const uint number = (first_set + ITEM) * LANES;
        const uint own = (number & MASK(TOP_START)) | number >> TOP_START << STAGE_BITS;
        const uint row = first_row + own / WIDTH;
        const Place place = stack_place(pass, origin, row, own % WIDTH);
        if (first_set + ITEM >= sets || row >= ORDER || !in_destination(pass, place)) continue;

        Lanes held[1 << TOP_BITS];
        UNROLL for (uint v = 0; v < 1 << TOP_BITS; v++) held[v].whole = take_vector(band, own, v << TOP_START);
        last_butterflies(held, MASK(STAGE_BITS));
        if (packets) {
            UNROLL for (uint v = 0; v < 1 << TOP_BITS; v++) write_packet(pass, place, v << TOP_START, held[v].whole);
        } else {
            UNROLL for (uint v = 0; v < 1 << TOP_BITS; v++) put_vector(band, own, v << TOP_START, held[v].whole);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!packets) scatter_band(pass, origin, band, first_row);
}
