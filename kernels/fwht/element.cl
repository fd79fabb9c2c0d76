// The element types of a Walsh-Hadamard pass: how values are stored, and what they are computed in.
//
// Macros:
//   T          the type of the arithmetic: float, double or uint
//   SELECTOR   the signed integer as wide as T
//   IN, OUT    the storage format on each side: plain (as T), or with T = float, f16 or bf16
//   HALVES     whether either is a 16-bit format
//   LANES      elements in a vector: 2, 4, 8 or 16; LANE_BITS is its logarithm
//   PTX        whether inline PTX may be used
//   PAIRS      whether that includes rounding two floats to 16 bits at once, from compute capability 8.0

#if LANES != 1 << LANE_BITS || LANES < 2 || LANES > 16
#error "LANES must be 2, 4, 8 or 16, and LANE_BITS its logarithm"
#endif
#if PAIRS && !PTX
#error "PAIRS needs PTX"
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Apple's vector types are macros, so as_float4 is pasted from as_float and 4, never from as_ and float4.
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
#elif LANES == 8
#define LANE_NUMBERS (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif

#define plain_type T
#define plain_packet Vector
#define plain_as_packet(values) (values)
#define plain_widen(value) (value)
#define plain_narrow(value) (value)
#define plain_widen_vector(values) (values)
#define plain_narrow_vector(values) (values)

#if HALVES
#define f16_type ushort
#define bf16_type ushort

// The words that hold a stored vector.
#if LANES == 2
#define WORDS(name) name
#elif LANES == 4
#define WORDS(name) name##2
#elif LANES == 8
#define WORDS(name) name##4
#else
#define WORDS(name) name##8
#endif
#define f16_packet WORDS(uint)
#define bf16_packet WORDS(uint)
#define f16_as_packet(values) WORDS(as_uint)(values)
#define bf16_as_packet(values) WORDS(as_uint)(values)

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

#if PAIRS && LANES <= 8
INLINE float2 f16_widen_pair(uint word) {
    float low, high;
    asm("{ .reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
        : "=f"(low), "=f"(high) : "r"(word));
    return (float2)(low, high);
}

INLINE float2 bf16_widen_pair(uint word) { return (float2)(as_float(word << 16), as_float(word & 0xffff0000u)); }

#if LANES == 2
#define EACH_PAIR(Result, convert, whole) convert(whole)
#elif LANES == 4
#define EACH_PAIR(Result, convert, whole) (Result)(convert((whole).lo), convert((whole).hi))
#else
#define EACH_PAIR(Result, convert, whole) \
    (Result)(convert((whole).lo.lo), convert((whole).lo.hi), convert((whole).hi.lo), convert((whole).hi.hi))
#endif

#define IN_PAIRS(format, instruction)                                                   \
    INLINE uint format##_narrow_pair(float2 pair) {                                     \
        uint word;                                                                      \
        asm(instruction " %0, %1, %2;" : "=r"(word) : "f"(pair.y), "f"(pair.x));        \
        return word;                                                                    \
    }                                                                                   \
    INLINE WIDE(ushort) format##_narrow_vector(Vector values) {                         \
        return WIDE(as_ushort)(EACH_PAIR(WORDS(uint), format##_narrow_pair, values));   \
    }                                                                                   \
    INLINE Vector format##_widen_vector(WIDE(ushort) bits) {                            \
        return EACH_PAIR(Vector, format##_widen_pair, WORDS(as_uint)(bits));            \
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

// A packet is a stored vector as whole words. The compiler would take a vector of 16-bit values apart to move it.
#define InPacket JOIN(IN, _packet)
#define OutPacket JOIN(OUT, _packet)
#define as_in_packet(stored) JOIN(IN, _as_packet)(stored)
#define widen_packet(packet) widen_vector(WIDE(JOIN(as_, In))(packet))
#define narrow_to_packet(values) JOIN(OUT, _as_packet)(narrow_vector(values))

// Replaces two values by their sum and their difference.
#define BUTTERFLY(Type, low, high)        \
    do {                                  \
        const Type sum_ = (low) + (high); \
        (high) = (low) - (high);          \
        (low) = sum_;                     \
    } while (0)
