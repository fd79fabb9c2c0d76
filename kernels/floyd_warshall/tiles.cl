// What the kernels for GPUs share.
//
// Macros:
//   ON_CPU   1 on a CPU device

#if LANES != 1
#error "LANES must be 1: a GPU's work-items take one weight at a time"
#endif

// Unrolling keeps arrays in a GPU's registers. A CPU runs this family only to test it, and would compile for long.
#define PRAGMA(text) _Pragma(#text)
#if ON_CPU
#define UNROLLED PRAGMA(unroll 1)
#define UNROLLED_BY(count) UNROLLED
#else
#define UNROLLED PRAGMA(unroll)
#define UNROLLED_BY(count) PRAGMA(unroll count)
#endif
