// Moving small elements several at a time, for the GPU kernels.
//
// A segment is a stretch of adjacent elements in global memory. The aligned words inside it move whole, and the loose
// elements at its two ends move singly, so nothing outside a segment is ever read or written.
//
// Macros
//   WORD    an unsigned type of PACK elements
//   PACK    elements a word
//   SECTOR  elements in the smallest piece that memory writes without reading it first; a multiple of PACK
//   PTX     1 to ask NVIDIA's cache to fetch 256 bytes at a time; WORD is then ulong

typedef union {
    WORD whole;
    T element[PACK];
} Word;

INLINE WORD load_word(__global const T *from) {
#if PTX
    ulong word;
    asm volatile("ld.global.L2::256B.u64 %0, [%1];" : "=l"(word) : "l"(from));
    return word;
#else
    return *(__global const WORD *)from;
#endif
}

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
