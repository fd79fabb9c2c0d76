// STREAM stores an aligned vector past the cache where the compiler can, which spares a CPU reading the line first.
// A work-item that has used it ends with END_STREAM.

#if defined(__x86_64__) && defined(__clang__)
#define STREAM(value, position) __builtin_nontemporal_store(value, position)
#define END_STREAM() __builtin_ia32_sfence()
#else
#define STREAM(value, position) (*(position) = (value))
#define END_STREAM()
#endif
