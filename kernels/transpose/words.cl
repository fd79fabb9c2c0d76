// Moving small elements several at a time, for the GPU kernels.
//
// A segment is a stretch of adjacent elements in global memory. The aligned words inside it move whole, and the loose
// elements at its two ends move singly, so nothing outside a segment is written. With PACK = 4:
//
//   | . . x x | x x x x | x x x x | x . . . |
//       loose    whole     whole    loose
//
// Macros
//   WORD    an unsigned type of PACK elements
//   PACK    elements a word
//   SECTOR  elements in the smallest piece that memory writes without reading it first; a multiple of PACK
//   PTX     1 to ask NVIDIA's cache to fetch 256 bytes at a time; WORD is then ulong

#if !HAS_ONE_BIT(PACK) || !HAS_ONE_BIT(SECTOR) || SECTOR < PACK
#error "PACK and SECTOR must be powers of two, and a sector must hold a word"
#endif

typedef union {
    WORD whole;
    T element[PACK];
} Word;

// `load_word` gives any value unless `wanted`. `settled` changes nothing: it keeps NVIDIA's compiler from working an
// address out again at each use.
#if PTX
INLINE WORD load_word(__global const T *from, bool wanted) {
    ulong word;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.L2::256B.u64 %0, [%1]; }"
                 : "=l"(word)
                 : "l"(from), "r"((uint)wanted));
    return word;
}

INLINE __global T *settled(__global const T *pointer) {
    ulong address;
    asm volatile("mov.u64 %0, %1;" : "=l"(address) : "l"(pointer));
    return (__global T *)address;
}
#else
INLINE WORD load_word(__global const T *from, bool wanted) { return wanted ? *(__global const WORD *)from : (WORD)0; }

INLINE __global T *settled(__global const T *pointer) { return (__global T *)pointer; }
#endif

INLINE void store_word(__global T *to, WORD word) { *(__global WORD *)to = word; }

// Places to look for loose elements in one segment.
#define ENDS (2 * PACK)

// The position in its segment of loose element `end` < ENDS, or -1 if there is none.
INLINE int loose_element(__global const T *segment, int length, int end) {
    if (PACK == 1) return -1;
    const int head = min(length, (int)(-phase(segment, PACK) % PACK));
    const int tail = (uint)(length - head) % PACK;
    if (end < PACK) return end < head ? end : -1;
    return end - PACK < tail ? length - 1 - (end - PACK) : -1;
}
