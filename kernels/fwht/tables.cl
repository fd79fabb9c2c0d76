// A Kronecker factor of any order, with the butterflies that follow it if they fit, for any GPU.
//
// Builds on element.cl, pass.cl, range.cl and stack.cl, with LANES = 4. Every entry of the factor is 1 or -1, so TERMS
// rows of the stack have only 2^(TERMS - 1) signed sums, up to an overall sign. The group writes a table of them all,
// and one look-up does the work of TERMS multiplications. With three terms a, b and c:
//
//   table     0: a + b + c                  a row of the factor that goes on  - + -  subtracts entry 1,
//             1: a - b + c                  and its code is 1, plus NEGATED
//             2: a + b - c
//             3: a - b - c
//
// A step makes TABLES tables. Each work-item keeps DOWN x ACROSS vectors of products, spread evenly over the stack:
//
//   row 0     0 1 2 3 0 1 2 3               with 8 work-items and ACROSS = 2
//   row 1     4 5 6 7 4 5 6 7
//   row 2     0 1 2 3 0 1 2 3
//
// Macros:
//   TERMS, TABLES, DOWN, ACROSS   see above
//   FOLD                          the stack is half of each row's columns, and starts as the sum or the difference of
//                                 both halves, which is one more stage; the source must be apart from the destination
//   NEGATED                       the bit of a code that asks to subtract
//   SHARED_CELLS                  cells of local memory, for the tables and their inputs, and later for a band
//
// `factor` has a code of one byte for each table and row, in sets that hold 16 rows of one work-item.
//
// Launch: one group a stack.
// Speed: bound by local memory, from which an element takes ORDER / TERMS values.

#define ROW_CELLS (WIDTH / 4)
#define ITEMS_ACROSS (ROW_CELLS / ACROSS)
#define ITEMS_DOWN (GROUP / ITEMS_ACROSS)
#define ENTRIES (1 << (TERMS - 1))
#define STEP_ROWS (TABLES * TERMS)
#define TABLE_CELLS (ENTRIES * ROW_CELLS)
#define INPUT_CELLS (STEP_ROWS * ROW_CELLS)
#define LOADS DIV_CEIL(INPUT_CELLS, GROUP)
#define CODE_SETS DIV_CEIL(DOWN, 16)
#define TABLE_COUNT DIV_CEIL(ORDER, TERMS)
// A work-item makes the 16 entries that differ in the signs of four terms, which shares most of their additions.
#define OWN_TERMS 4

#if LANES != 4 || TERMS <= OWN_TERMS || ENTRIES > NEGATED || NEGATED > 128
#error "the kernel needs vectors of 4, at least five terms, and codes that fit a byte"
#endif
#if ITEMS_ACROSS * ACROSS != ROW_CELLS || GROUP % ROW_CELLS != 0 || DOWN * ITEMS_DOWN < ORDER
#error "the work-items' products must cover the stack"
#endif
#if SHARED_CELLS < TABLES * TABLE_CELLS + INPUT_CELLS || SHARED_CELLS < BAND_LEN / 4 || SHARED_CELLS % 8 != 0
#error "SHARED_CELLS must hold a step's tables and inputs, and a band, in whole eights"
#endif
#if BAND_ROWS % ITEMS_DOWN != 0
#error "a band must take the same rows from every work-item"
#endif

#define EACH(index, count) UNROLL for (uint index = 0; index < (count); index++)
#define ITEM_ROW (ITEM / ITEMS_ACROSS)
#define ITEM_CELL (ITEM % ITEMS_ACROSS)

typedef struct {
    uint4 sets[CODE_SETS];
} Codes;

// This work-item's share of a step's rows. With FOLD, each has a partner in the other half of its row.
typedef struct {
    InPacket packets[LOADS][1 + FOLD];
} Share;

INLINE Place input_place(Pass pass, Place origin, uint row, uint side) {
    origin.position ^= side * WIDTH;
    return stack_place(pass, origin, row, ITEM % ROW_CELLS * LANES);
}

// A share waits in registers during the step before its own, so that the loads take no time.
INLINE Share load_share(Pass pass, Place origin, uint first_row) {
    Share share;
    EACH(turn, LOADS) EACH(side, 1 + FOLD) {
        const uint cell = turn * GROUP + ITEM, row = cell < INPUT_CELLS ? first_row + cell / ROW_CELLS : ORDER;
        const Place place = input_place(pass, origin, row, side);
        if (source_has_packets(pass)) share.packets[turn][side] = read_packet(pass, place, row, 0);
        else share.packets[turn][side] = gather_packet(pass, place, row);
    }
    return share;
}

// Returns what the probe has seen.
INLINE Vector put_share(Pass pass, Place origin, uint first_row, Share share, local Cell *inputs) {
    Vector seen = 0;
    EACH(turn, LOADS) {
        const uint cell = turn * GROUP + ITEM;
        Vector values[1 + FOLD];
        EACH(side, 1 + FOLD) {
            const Place place = input_place(pass, origin, first_row + cell / ROW_CELLS, side);
            values[side] = widen_packet(share.packets[turn][side]);
            if (pass.flags & SIGNS_ON_LOAD) values[side] = with_signs(pass, sign_position(pass, place), values[side]);
        }
#if FOLD
        values[0] = FOLD_WEIGHT * values[1] + (origin.position & WIDTH ? -FOLD_WEIGHT : FOLD_WEIGHT) * values[0];
#endif
        if (cell < INPUT_CELLS) inputs[cell] = values[0];
        seen = PROBE(seen, values[0]);
    }
    return seen;
}

// Bit i of an entry's number is the sign of term i + 1.
INLINE void make_tables(local const Cell *inputs, T shrink, local Cell *tables) {
    const uint parts = ENTRIES >> OWN_TERMS;
    _Pragma("unroll 1") for (uint task = ITEM; task < TABLES * parts * ROW_CELLS; task += GROUP) {
        const uint cell = task % ROW_CELLS, part = task / ROW_CELLS, table = part / parts;
        local const Cell *terms = inputs + table * TERMS * ROW_CELLS + cell;
        Cell common = shrink * terms[0], own[OWN_TERMS];
        EACH(term, OWN_TERMS) own[term] = shrink * terms[(1 + term) * ROW_CELLS];
        EACH(bit, TERMS - 1 - OWN_TERMS) {
            common += (part >> bit & 1 ? -shrink : shrink) * terms[(1 + OWN_TERMS + bit) * ROW_CELLS];
        }
        EACH(entry, 1 << OWN_TERMS) {
            Cell sum = common;
            EACH(turn, OWN_TERMS) {
                const uint term = OWN_TERMS - 1 - turn;
                sum = entry >> term & 1 ? sum - own[term] : sum + own[term];
            }
            tables[(part << OWN_TERMS | entry) * ROW_CELLS + cell] = sum;
        }
    }
}

INLINE Codes codes_of(global const uint4 *factor, uint table) {
    Codes codes;
    factor += min(table, TABLE_COUNT - 1u) * CODE_SETS * ITEMS_DOWN + ITEM_ROW;
    EACH(set, CODE_SETS) codes.sets[set] = factor[set * ITEMS_DOWN];
    return codes;
}

INLINE void look_up(local const Cell *table, Codes codes, Cell sums[DOWN][ACROSS]) {
    EACH(down, DOWN) {
        const uint4 set = codes.sets[down / 16];
        const uint words[4] = {set.x, set.y, set.z, set.w}, code = words[down / 4 % 4] >> down % 4 * 8;
        const T sign = code & NEGATED ? -(T)1 : (T)1;
        local const Cell *entry = table + code % ENTRIES * ROW_CELLS + ITEM_CELL;
        if ((down + 1) * ITEMS_DOWN > ORDER && down * ITEMS_DOWN + ITEM_ROW >= ORDER) continue;
        EACH(across, ACROSS) sums[down][across] += sign * entry[across * ITEMS_ACROSS];
    }
}

// The butterflies between a vector and TOP_START, on the band in local memory, three stages a round.
INLINE void middle_butterflies(local Cell *band) {
    UNROLL for (uint start = 0; start + LANE_BITS < TOP_START; start += 3) {
        const uint left = TOP_START - LANE_BITS - start, bits = left < 3 ? left : 3;
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 1") for (uint set = ITEM; set < BAND_LEN / 4 >> bits; set += GROUP) {
            const uint own = (set & MASK(start)) | set >> start << (start + bits);
            Cell held[8];
            EACH(i, 8) if (i < 1 << bits) held[i] = band[band_slot_at(own, i << start)];
            EACH(stage, 3) EACH(i, 8) {
                if (stage < bits && i < 1 << bits && !(i >> stage & 1)) BUTTERFLY(Cell, held[i], held[i | 1 << stage]);
            }
            EACH(i, 8) if (i < 1 << bits) band[band_slot_at(own, i << start)] = held[i];
        }
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void tables(
    PASS_PARAMETERS, global const uint4 *restrict factor) {
    local Cell shared[SHARED_CELLS];
    local uint alarm;
    local Cell *inputs = shared + TABLES * TABLE_CELLS;
    const Pass pass = PASS;
    const Place origin = tile_origin(pass, get_group_id(0));
    Cell sums[DOWN][ACROSS];
    EACH(down, DOWN) EACH(across, ACROSS) sums[down][across] = 0;

    Share share = load_share(pass, origin, 0);
    Codes next = codes_of(factor, 0);
    T shrink = ALWAYS_SHRINK ? shrink_for(pass) : 1;
    clear_alarm(&alarm);
    _Pragma("unroll 1") for (uint first = 0; first < TABLE_COUNT; first += TABLES) {
        raise_alarm_if_huge(&alarm, put_share(pass, origin, first * TERMS, share, inputs));
        share = load_share(pass, origin, first * TERMS + STEP_ROWS);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (WATCHES && shrink == 1 && must_shrink(&alarm)) {
            shrink = shrink_for(pass);
            EACH(down, DOWN) EACH(across, ACROSS) sums[down][across] *= shrink;
        }
        make_tables(inputs, shrink, shared);
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 1") for (uint table = 0; table < min((uint)TABLES, TABLE_COUNT - first); table++) {
            const Codes codes = next;
            next = codes_of(factor, first + table + 1);
            look_up(shared + table * TABLE_CELLS, codes, sums);
        }
    }

    const Pass storing = after_shrinking(pass, FOLD ? FOLD_WEIGHT * shrink : shrink);
    const uint depth = BAND_ROWS / ITEMS_DOWN;
    UNROLL for (uint first = 0; first < DOWN; first += depth) {
        // In place, the global fence is what puts every load of the stack before its stores.
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        EACH(down, depth) EACH(across, ACROSS) {
            const uint cell = (down * ITEMS_DOWN + ITEM_ROW) * ROW_CELLS + across * ITEMS_ACROSS + ITEM_CELL;
            if (first + down < DOWN) shared[band_slot(cell)] = sums[first + down][across];
        }
        middle_butterflies(shared);
        store_band(storing, origin, shared, first * ITEMS_DOWN);
    }
}
