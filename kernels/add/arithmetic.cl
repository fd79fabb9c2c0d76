// Defines sum_one and sum_vector, which round a float sum once, to nearest even, and wrap an integer sum.
//
// Macros: T, the storage type (unsigned for all integers, ushort for 16-bit floats); LANES, the vector width, or 1
// for none; F16, BF16 and F64, each 0 or 1.
// A float has more than twice the digits of a 16-bit float, so rounding through it changes no sum.

#if F16 + BF16 + F64 > 1
#error "at most one of F16, BF16 and F64 may be set"
#endif
#if LANES != 1 && LANES != 2 && LANES != 4 && LANES != 8 && LANES != 16
#error "LANES must be a power of two up to 16"
#endif

#if F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define VECTOR JOIN(T, LANES)

#if F16
#define DEFINE_SUM(name, N) \
    ushort##N name(ushort##N a, ushort##N b) { \
        ushort##N sum; \
        vstore_half##N##_rte(vload_half##N(0, (half *)&a) + vload_half##N(0, (half *)&b), 0, (half *)&sum); \
        return sum; \
    }
#elif BF16
// Rounding would carry out of a NaN whose payload is all ones, as NVIDIA's is.
#define DEFINE_SUM(name, N) \
    ushort##N name(ushort##N a, ushort##N b) { \
        const float##N sum = as_float##N(convert_uint##N(a) << 16) + as_float##N(convert_uint##N(b) << 16); \
        const uint##N bits = select(as_uint##N(sum), (uint##N)0x7FC00000u, isnan(sum)); \
        return convert_ushort##N((bits + 0x7FFFu + ((bits >> 16) & 1u)) >> 16); \
    }
#else
#define DEFINE_SUM(name, N) \
    JOIN(T, N) name(JOIN(T, N) a, JOIN(T, N) b) { return a + b; }
#endif

#define DEFINE_SUM_OF_WIDTH(name, N) DEFINE_SUM(name, N)
DEFINE_SUM(sum_one, )
#if LANES > 1
DEFINE_SUM_OF_WIDTH(sum_vector, LANES)
#endif

// How many elements lie before the next address that is a multiple of `bytes`, a power of two.
ulong elements_to_boundary(const global T *position, uint bytes) {
    return (-(size_t)position & (bytes - 1)) / sizeof(T);
}
