// A tile of whole rows, one after the other, and a Kronecker factor so small that its signs are compiled in.
//
// Builds on transfer.cl.
//
// Macros:
//   ORDER         the factor's
//   FACTOR_ROWS   the factor, a ulong a row, with a bit set for each minus
//   POWER_BITS    a row has ORDER x 2^POWER_BITS elements
//   ROWS          rows in a tile

#if ORDER % 4 != 0 || ORDER > 64
#error "ORDER must be a multiple of 4, up to 64"
#endif

#define LENGTH (ORDER << POWER_BITS)

INLINE Place vector_place(Pass pass, Place origin, uint index, uint step) {
    origin.transform += ROWS == 1 ? 0 : (index + step) / LENGTH;
    origin.position = ROWS == 1 ? index + step : (index + step) % LENGTH;
    return origin;
}

INLINE Place first_row(uint tile) {
    Place origin = {tile * ROWS, 0, 0};
    return origin;
}

// The factor times ORDER values that lie `step` apart. Four inputs have only eight signed sums, up to an overall sign,
// and all the rows share them, so an element costs ORDER / 4 + 2 additions.
INLINE void multiply(const T *values, uint step, T *products) {
    const ulong rows[ORDER] = {FACTOR_ROWS};
    UNROLL for (uint first = 0; first < ORDER; first += 4) {
        const T *x = values + first * step;
        T left[2] = {x[0] + x[step], x[0] - x[step]};
        T right[2] = {x[2 * step] + x[3 * step], x[2 * step] - x[3 * step]};
        UNROLL for (uint row = 0; row < ORDER; row++) {
            bool negated = rows[row] >> first & 1;
            uint minus = (negated ? ~rows[row] : rows[row]) >> first;
            T a = left[minus >> 1 & 1], b = right[(minus >> 2 ^ minus >> 3) & 1];
            T sum = minus & 4 ? a - b : a + b;
            if (first == 0) products[row] = negated ? -sum : sum;
            else products[row] = negated ? products[row] - sum : products[row] + sum;
        }
    }
}
