// A Kronecker factor of any order on NVIDIA's tensor cores, with the butterflies that follow it if they fit.
//
// Builds on element.cl, pass.cl, range.cl and stack.cl, with LANES = 8 and T = float. The factor comes first, so it
// meets the 16-bit inputs as they are stored, its products are exact, and its sums are floats. An f32 input is split
// into three bf16 terms.
//
// The stack enters local memory a slab of rows at a time. One instruction has a warp of 32 work-items multiply 16 x 16
// entries of the factor by 16 x 8 inputs, and add that to a patch of 16 x 8 products. Each warp keeps DOWN x ACROSS
// patches. With two warps each way and DOWN = 2:
//
//            <- ACROSS x 8 ->                       a patch, by work-item:
//   band 0   | warp 0        | warp 1        |      row 0    0  0  1  1  2  2  3  3
//            | warp 2        | warp 3        |      row 1    4  4  5  5  6  6  7  7
//   band 1   | warp 0        | warp 1        |      ...
//            | warp 2        | warp 3        |      row 8    0  0  1  1  2  2  3  3
//
// Macros:
//   DOWN, ACROSS        see above
//   PARTS               groups that each read the whole stack, and make DOWN bands of its products; with more than
//                       one, the source must be apart from the destination
//   SLAB_STEPS          a slab has this many steps of 16 rows
//   LOAD_AHEAD          load each slab into registers during the work on the one before
//   UNROLLED            load a slab's signs with it, so that no step waits for them
//   TERMS               1 for a 16-bit input, or 3
//   TERM_FORMAT, ONE    f16 or bf16, and the bits of 1.0 in it
//   SHARED_CELLS        cells of local memory, for a slab and later for a band
//   PREFETCH_DISTANCE   how many groups ahead to fetch into the cache, or 0; only where stacks are whole transforms
//   PREFETCH_LINE       bytes that one prefetch brings
//   TENSOR_CORES        0 replaces the instructions by slow, plain code, so that a CPU can test the rest
//
// `factor` has `Signs` for each part, step, row of warps and work-item of a warp. A part has the steps of whole slabs,
// and a spare one, since they are read ahead.
//
// Launch: PARTS groups a stack.
// Speed: bound by memory up to an order of about 150, and then by the tensor cores.

#define WARP 32
#define STEPS DIV_CEIL(ORDER, 16)
#define WARPS_ACROSS (WIDTH / 8 / ACROSS)
#define WARPS_DOWN (GROUP / WARP / WARPS_ACROSS)
#define SLABS DIV_CEIL(STEPS, SLAB_STEPS)
#define STEP_SIGNS (WARPS_DOWN * WARP)
#define SIGNS_AHEAD (UNROLLED ? SLAB_STEPS : 1)
#define SLAB_ROWS (16 * SLAB_STEPS)
// A slab is kept in octets of eight 16-bit terms, with a plane for each term.
#define ROW_OCTETS (WIDTH / 8)
#define PLANE (SLAB_ROWS * ROW_OCTETS)
#define ROWS_A_TURN (GROUP / ROW_OCTETS)
#define TURNS DIV_CEIL(PLANE, GROUP)

#if LANES != 8 || (TERMS != 1 && TERMS != 3) || (ACROSS != 4 && ACROSS != 8) || DOWN > 8
#error "the kernel needs vectors of 8, one term or three, 4 or 8 patches across, and up to 8 down"
#endif
#if GROUP != WARP * WARPS_DOWN * WARPS_ACROSS || BAND_ROWS != 16 * WARPS_DOWN || PARTS * DOWN * BAND_ROWS < ORDER
#error "the warps' patches must cover the stack"
#endif
#if SHARED_CELLS < TERMS * PLANE || SHARED_CELLS < BAND_LEN / 4
#error "SHARED_CELLS must hold a slab, and a band"
#endif
#if TERMS == 1 && WATCHES
#error "16-bit inputs are not probed"
#endif
#if 1 << TOP_START > 8 * ACROSS
#error "a warp must hold all that the stages below TOP_START combine"
#endif

#if TENSOR_CORES
#define EACH(index, count) UNROLL for (uint index = 0; index < (count); index++)
#else
#define EACH(index, count) _Pragma("unroll 1") for (uint index = 0; index < (count); index++)
#endif

// Two steps at a time overlap better, where a slab is long and there are registers to spare.
#if TENSOR_CORES && TERMS == 1 && DOWN <= 5 && SLAB_STEPS > 8
#define STEP_UNROLL _Pragma("unroll 2")
#else
#define STEP_UNROLL _Pragma("unroll 1")
#endif

#define STACK_NUMBER ((uint)get_group_id(0) / PARTS)
#define PART ((uint)get_group_id(0) % PARTS)
// A work-item's place in its warp, and the warp's place in a band.
#define SEAT (ITEM % WARP)
#define WARP_ROW (ITEM / WARP / WARPS_ACROSS)
#define WARP_OCTET (ITEM / WARP % WARPS_ACROSS * ACROSS)

// Puts the same octet of eight neighbouring rows in different banks. The pattern repeats with every step.
INLINE uint slab_slot(uint row, uint octet) {
    const uint number = row * ROW_OCTETS + octet;
    return number ^ (number / max(8, ROW_OCTETS) & 7);
}

// Each term of an f32 is the leading eight bits of what the earlier ones leave. It is raised by a power of two, which
// the factor's entries undo, so that those of a tiny input do not underflow.
#define RAISED_BITS(term) ((term) == 0 ? 0 : (term) == 1 ? 7 : 15)

INLINE ushort take_term(float *rest, uint term) {
    const uint bits = as_uint(*rest);
    const float taken = as_float(bits & 0xffff0000u);
    // An infinity leaves nothing, though subtracting it would give NaN.
    *rest = *rest == taken ? 0 : (*rest - taken) * (1 << (RAISED_BITS(term + 1) - RAISED_BITS(term)));
    return bits >> 16;
}

// The signs of eight 16-bit values, each in its top bit.
INLINE uint4 packet_signs(Pass pass, uint position) {
    if (pass.column_bits > 0 || pass.low_bits < LANE_BITS) {
        const uint8 signs = lane_signs(pass, position) & 0x80000000u;
        return signs.even >> 16 | signs.odd;
    }
    // The eight are one byte. With a copy 15 bits up, one shift places each pair.
    const uint byte = pass.signs[position / 32] >> position % 32 & 0xff;
    return (uint4)(byte * 0x8001u) << (uint4)(15, 13, 11, 9);
}

INLINE void put_packet(Pass pass, Place place, InPacket packet, local uint4 *to, Vector *seen) {
#if TERMS == 1
    if (pass.flags & SIGNS_ON_LOAD) packet ^= packet_signs(pass, sign_position(pass, place)) & 0x80008000u;
    *to = packet;
#else
    *seen = PROBE(*seen, packet);
    Lanes rest = {pass.flags & SIGNS_ON_LOAD ? with_signs(pass, sign_position(pass, place), packet) : packet};
    UNROLL for (uint term = 0; term < TERMS; term++) {
        uint words[4];
        UNROLL for (uint pair = 0; pair < 4; pair++) {
            words[pair] = upsample(take_term(&rest.lane[2 * pair + 1], term), take_term(&rest.lane[2 * pair], term));
        }
        to[term * PLANE] = (uint4)(words[0], words[1], words[2], words[3]);
    }
#endif
}

// This work-item's share of a slab: the same octet of rows that lie ROWS_A_TURN apart.
typedef struct {
    InPacket packets[TURNS];
} Share;

// Nothing branches between the loads, so all of them are in flight at once. A source without packets is read later.
INLINE Share load_share(Pass pass, Place origin, uint first_row) {
    const uint row = source_has_packets(pass) ? first_row + ITEM / ROW_OCTETS : ORDER;
    const Place place = stack_place(pass, origin, row, ITEM % ROW_OCTETS * 8);
    Share share;
    EACH(turn, TURNS) {
        const bool in_slab = (turn + 1) * GROUP <= PLANE || turn * GROUP + ITEM < PLANE;
        share.packets[turn] = read_packet(pass, place, in_slab ? row : ORDER, turn * ROWS_A_TURN);
    }
    return share;
}

// Returns what the probe has seen.
INLINE Vector fill_slab(Pass pass, Place origin, uint first_row, Share share, local uint4 *slab) {
    Vector seen = 0;
    const uint own_row = ITEM / ROW_OCTETS, octet = ITEM % ROW_OCTETS;
    if (source_has_packets(pass)) {
        EACH(turn, TURNS) {
            const uint rows_on = turn * ROWS_A_TURN;
            const Place place = stack_place(pass, origin, first_row + own_row + rows_on, 8 * octet);
            local uint4 *to = slab + slab_slot(own_row + rows_on % 16, octet) + rows_on / 16 * 16 * ROW_OCTETS;
            if (own_row + rows_on < SLAB_ROWS) put_packet(pass, place, share.packets[turn], to, &seen);
        }
    } else {
        _Pragma("unroll 2") for (uint row = own_row; row < SLAB_ROWS; row += ROWS_A_TURN) {
            const Place place = stack_place(pass, origin, first_row + row, 8 * octet);
            put_packet(pass, place, gather_packet(pass, place, first_row + row), slab + slab_slot(row, octet), &seen);
        }
    }
    return seen;
}

// Few groups fit a compute unit, and none loads while it computes. Asking for a later group's rows keeps memory busy.
INLINE void prefetch_stack(Pass pass) {
#if PREFETCH_DISTANCE
    const Place origin = tile_origin(pass, STACK_NUMBER + PREFETCH_DISTANCE);
    const uint line = PREFETCH_LINE / sizeof(In), length = ORDER << STAGE_BITS;
    UNROLL for (uint step = 0; step < ORDER * WIDTH; step += PARTS * GROUP * line) {
        const uint number = step + (PART * GROUP + ITEM) * line;
        const Place place = {origin.transform + number / length, number % length, 0};
        if (number < ORDER * WIDTH) prefetch_line(pass, place);
    }
#endif
}

// A work-item's share of the factor in one step: a word for every four bands.
#if DOWN <= 4
typedef uint Signs;
#define WORD_OF_BAND(signs, band) (signs)
#else
typedef uint2 Signs;
#define WORD_OF_BAND(signs, band) ((band) < 4 ? (signs).x : (signs).y)
#endif

// The entries shrink the inputs, at no cost. Only bf16 terms ever need that.
typedef struct {
    Signs signs;
    uint sizes;  // the bits of two positive entries
} Entries;

INLINE Entries entries_of(Signs signs, float shrink) {
    const Entries entries = {signs, (GUARDED ? as_uint(shrink) >> 16 : ONE) * 0x10001u};
    return entries;
}

// Two neighbouring entries of the factor, made from their sign bits. For each band, a work-item has four such pairs:
// at its two places in a patch, and then eight columns further on.
//
//                  columns 0 to 7   columns 8 to 15     of a step's 16 x 16 entries
//   rows 0 to 7        pair 0           pair 2
//   rows 8 to 15       pair 1           pair 3
INLINE uint entry_pair(Entries entries, uint band, uint pair, uint term) {
    const uint sign_bits = WORD_OF_BAND(entries.signs, band) << (band % 4 * 4 + pair) & 0x80008000u;
    return sign_bits | (entries.sizes - (RAISED_BITS(term) << 7) * 0x10001u);
}

#if TENSOR_CORES
#define QUOTE(text) #text
#define MMA(format) "mma.sync.aligned.m16n8k16.row.col.f32." QUOTE(format) "." QUOTE(format) ".f32"

// Reads the inputs of two patches. Each work-item names one octet, and receives its share of them all.
INLINE uint4 read_inputs(local const uint4 *octet) {
    uint a, b, c, d;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"((uint)(size_t)octet) : "memory");
    return (uint4)(a, b, c, d);
}

INLINE float4 multiply_add(Entries entries, uint band, uint term, uint2 inputs, float4 sums) {
    float a = sums.x, b = sums.y, c = sums.z, d = sums.w;
    asm volatile(MMA(TERM_FORMAT) " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
                 : "r"(entry_pair(entries, band, 0, term)), "r"(entry_pair(entries, band, 1, term)),
                   "r"(entry_pair(entries, band, 2, term)), "r"(entry_pair(entries, band, 3, term)),
                   "r"(inputs.x), "r"(inputs.y));
    return (float4)(a, b, c, d);
}

// Adds the products of one step's `rows`. The signs were read from `stored`.
INLINE void add_step(local const uint4 *rows, Entries entries, global const Signs *stored, float4 sums[DOWN][ACROSS]) {
    EACH(pair, ACROSS / 2) {
        uint4 inputs[TERMS];
        local const uint4 *octet = rows + slab_slot(SEAT % 16, WARP_OCTET + 2 * pair + SEAT / 16);
        EACH(term, TERMS) inputs[term] = read_inputs(octet + term * PLANE);
        EACH(band, DOWN) EACH(side, 2) {
            float4 *patch = &sums[band][2 * pair + side];
            // Tensor cores cut their sums short where a float would round. That shows in an f32 result, unless each
            // step is summed by itself, from its smallest term up.
            float4 sum = TERMS == 1 ? *patch : 0;
            EACH(turn, TERMS) {
                const uint term = TERMS - 1 - turn;
                sum = multiply_add(entries, band, term, side ? inputs[term].hi : inputs[term].lo, sum);
            }
            *patch = TERMS == 1 ? sum : *patch + sum;
        }
    }
}
#else
INLINE float2 widen_terms(uint pair) {
    const ushort2 bits = as_ushort2(pair);
#if TERMS == 1
    return (float2)(widen(bits.x), widen(bits.y));
#else
    return as_float2(convert_uint2(bits) << 16);
#endif
}

INLINE void add_step(local const uint4 *rows, Entries entries, global const Signs *stored, float4 sums[DOWN][ACROSS]) {
    EACH(band, DOWN) EACH(patch, ACROSS) {
        float4 sum = 0;
        EACH(term, TERMS) EACH(row, 16) {
            // Four neighbouring work-items share two rows of the factor between them.
            const Entries theirs = {(stored - SEAT % 4)[row / 2 % 4], entries.sizes};
            const float2 upper = widen_terms(entry_pair(theirs, band, row / 8 * 2, term));
            const float2 lower = widen_terms(entry_pair(theirs, band, row / 8 * 2 + 1, term));
            local const uint4 *octet = rows + term * PLANE + slab_slot(row, WARP_OCTET + patch);
            const float2 inputs = widen_terms(((local const uint *)octet)[SEAT % 4]);
            sum += (float4)(inputs * (row % 2 ? upper.y : upper.x), inputs * (row % 2 ? lower.y : lower.x));
        }
        sums[band][patch] += sum;
    }
}
#endif

// Does the butterflies between a work-item's patches of one band, which are eight columns apart, and hands them over.
INLINE void put_patches(local Cell *band, float4 *patches) {
    UNROLL for (uint bit = 1; 8 * bit < 1 << TOP_START; bit *= 2) EACH(patch, ACROSS) {
        if (!(patch & bit)) BUTTERFLY(float4, patches[patch], patches[patch | bit]);
    }
    const uint own = (16 * WARP_ROW + SEAT / 4) * WIDTH + 8 * WARP_OCTET + SEAT % 4 * 2;
    EACH(patch, ACROSS) {
        ((local float2 *)(band + band_slot_at(own / 4, 2 * patch)))[SEAT % 2] = patches[patch].lo;
        ((local float2 *)(band + band_slot_at(own / 4, 2 * patch + 2 * WIDTH)))[SEAT % 2] = patches[patch].hi;
    }
}

// Adds the products of a slab. `ahead` holds the signs of its first SIGNS_AHEAD steps, which were read from `stored`.
INLINE void add_slab(local const uint4 *slab, uint steps, Signs *ahead, global const Signs *stored, float shrink,
                     float4 sums[DOWN][ACROSS]) {
#if UNROLLED
    // Beyond the last step, the slab holds zeros.
    EACH(step, SLAB_STEPS) {
        add_step(slab + step * 16 * ROW_OCTETS, entries_of(ahead[step], shrink), stored + step * STEP_SIGNS, sums);
    }
#else
    STEP_UNROLL for (uint step = 0; step < steps; step++, stored += STEP_SIGNS) {
        const Signs next = stored[STEP_SIGNS];
        add_step(slab + step * 16 * ROW_OCTETS, entries_of(*ahead, shrink), stored, sums);
        *ahead = next;
    }
#endif
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void tensor(
    PASS_PARAMETERS, global const Signs *restrict factor) {
    local Cell shared[SHARED_CELLS];
    local uint alarm;
    local uint4 *slab = (local uint4 *)shared;
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, STACK_NUMBER);
    float4 sums[DOWN][ACROSS];
    EACH(band, DOWN) EACH(patch, ACROSS) sums[band][patch] = 0;
    float shrink = ALWAYS_SHRINK ? shrink_for(pass) : 1;
    clear_alarm(&alarm);

    Share share;
    if (LOAD_AHEAD) share = load_share(pass, origin, 0);
    factor += PART * (SLABS * SLAB_STEPS + 1) * STEP_SIGNS + WARP_ROW * WARP + SEAT;
    Signs ahead[SIGNS_AHEAD];
    if (!UNROLLED) ahead[0] = *factor;
    _Pragma("unroll 1") for (uint first_step = 0; first_step < STEPS; first_step += SLAB_STEPS) {
        if (!LOAD_AHEAD) share = load_share(pass, origin, 16 * first_step);
        if (UNROLLED) EACH(step, SIGNS_AHEAD) ahead[step] = factor[step * STEP_SIGNS];
        raise_alarm_if_huge(&alarm, fill_slab(pass, origin, 16 * first_step, share, slab));
        if (LOAD_AHEAD) share = load_share(pass, origin, 16 * first_step + SLAB_ROWS);
        if (first_step == 0) prefetch_stack(pass);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (WATCHES && shrink == 1 && must_shrink(&alarm)) {
            shrink = shrink_for(pass);
            EACH(band, DOWN) EACH(patch, ACROSS) sums[band][patch] *= shrink;
        }
        add_slab(slab, min((uint)SLAB_STEPS, STEPS - first_step), ahead, factor, shrink, sums);
        factor += SLAB_STEPS * STEP_SIGNS;
        // In place, the global fence is what puts every load of the stack before its stores.
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    EACH(band, DOWN) {
        put_patches(shared, sums[band]);
        store_band(after_shrinking(pass, shrink), origin, shared, (PART * DOWN + band) * BAND_ROWS);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
