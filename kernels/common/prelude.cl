// What every program starts with.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNROLL _Pragma("unroll")

#if defined(__SPIR__) && !defined(__OPTIMIZE__)
// Oclgrind cannot run the code that inlining leaves of a function that returns a struct.
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// As vstore, which PoCL splits into as many as three stores.
#define STORE_VECTOR(Vector, value, space, position) \
    (((space struct __attribute__((packed, aligned(sizeof *(position)))) { Vector whole; } *)(position))->whole = \
         (value))

// STREAM stores an aligned vector past the cache where the compiler can, which spares a CPU reading the line first.
// A work-item that has used it ends with END_STREAM.
#if defined(__x86_64__) && defined(__clang__)
#define STREAM(value, position) __builtin_nontemporal_store(value, position)
#define END_STREAM() __builtin_ia32_sfence()
#else
#define STREAM(value, position) (*(position) = (value))
#define END_STREAM()
#endif

// Fetches a line into a CPU's cache of level 1 or 2. The portable built-in does nothing on PoCL.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define FETCH(position, level) __builtin_prefetch((const void *)(size_t)(position), 0, 4 - (level))
#else
#define FETCH(position, level)
#endif
