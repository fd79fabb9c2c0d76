// The element types of a Walsh-Hadamard pass: how values are stored, and what they are computed in.
//
// Macros:
//   T          the type of the arithmetic: float, double or uint
//   SELECTOR   the signed integer as wide as T
//   IN, OUT    the storage format on each side: plain (as T), or with T = float, f16 or bf16
//   HALVES     whether either is a 16-bit format
//   LANES      elements in a vector: 2, 4 or 16; LANE_BITS is its logarithm
//   PTX        whether inline PTX may be used
//   PAIRS      whether that includes rounding two floats to 16 bits at once, from compute capability 8.0

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define WIDE(name) JOIN(name, LANES)
#define MASK(bits) ((1u << (bits)) - 1)

typedef WIDE(T) Vector;
typedef union {
    Vector whole;
    T lane[LANES];
} Lanes;

#if LANES == 2
#define LANE_NUMBERS (uint2)(0, 1)
#elif LANES == 4
#define LANE_NUMBERS (uint4)(0, 1, 2, 3)
#else
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif

#define plain_type T
#define plain_packet Vector
#define as_Vector(values) (values)
#define plain_widen(value) (value)
#define plain_narrow(value) (value)
#define plain_widen_vector(values) (values)
#define plain_narrow_vector(values) (values)

#if HALVES
#define f16_type ushort
#define bf16_type ushort

// The words that hold a stored vector of two or four.
#if LANES == 2
#define WORDS uint
#else
#define WORDS uint2
#endif
#define f16_packet WORDS
#define bf16_packet WORDS

// These built-ins need no half arithmetic. They convert private copies, so that loads stay apart from conversions.
INLINE float f16_widen(ushort bits) { return vload_half(0, (const half *)&bits); }
INLINE ushort f16_narrow(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}

// Ties go to even. A NaN is replaced, since the carry could turn it into a zero or an infinity.
#define BF16_ROUND(value, bits) (((value) == (value) ? (bits) + 0x7fffu + ((bits) >> 16 & 1u) : 0x7fc00000u) >> 16)
INLINE float bf16_widen(ushort bits) { return as_float((uint)bits << 16); }
INLINE ushort bf16_narrow(float value) { return BF16_ROUND(value, as_uint(value)); }

#if PAIRS && LANES <= 4
INLINE float2 f16_widen_pair(uint word) {
    float low, high;
    asm("{ .reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
        : "=f"(low), "=f"(high) : "r"(word));
    return (float2)(low, high);
}

INLINE float2 bf16_widen_pair(uint word) { return (float2)(as_float(word << 16), as_float(word & 0xffff0000u)); }

#if LANES == 2
#define EACH_PAIR(Result, convert, whole) convert(whole)
#else
#define EACH_PAIR(Result, convert, whole) (Result)(convert((whole).lo), convert((whole).hi))
#endif

#define IN_PAIRS(format, instruction)                                                   \
    INLINE uint format##_narrow_pair(float2 pair) {                                     \
        uint word;                                                                      \
        asm(instruction " %0, %1, %2;" : "=r"(word) : "f"(pair.y), "f"(pair.x));        \
        return word;                                                                    \
    }                                                                                   \
    INLINE WIDE(ushort) format##_narrow_vector(Vector values) {                         \
        return WIDE(as_ushort)(EACH_PAIR(WORDS, format##_narrow_pair, values));         \
    }                                                                                   \
    INLINE Vector format##_widen_vector(WIDE(ushort) bits) {                            \
        return EACH_PAIR(Vector, format##_widen_pair, JOIN(as_, WORDS)(bits));          \
    }
IN_PAIRS(f16, "cvt.rn.f16x2.f32")
IN_PAIRS(bf16, "cvt.rn.bf16x2.f32")

#else
INLINE Vector f16_widen_vector(WIDE(ushort) bits) { return WIDE(vload_half)(0, (const half *)&bits); }
INLINE WIDE(ushort) f16_narrow_vector(Vector values) {
    WIDE(ushort) bits;
    JOIN(WIDE(vstore_half), _rte)(values, 0, (half *)&bits);
    return bits;
}

INLINE Vector bf16_widen_vector(WIDE(ushort) bits) { return WIDE(as_float)(WIDE(convert_uint)(bits) << 16); }
INLINE WIDE(ushort) bf16_narrow_vector(Vector values) {
    return WIDE(convert_ushort)(BF16_ROUND(values, WIDE(as_uint)(values)));
}
#endif
#endif

#define In JOIN(IN, _type)
#define Out JOIN(OUT, _type)
#define widen JOIN(IN, _widen)
#define narrow JOIN(OUT, _narrow)
#define widen_vector JOIN(IN, _widen_vector)
#define narrow_vector JOIN(OUT, _narrow_vector)
