// Builds only where NVIDIA's compiler can round two floats to 16 bits at once, which needs compute capability 8.0.
// It is never launched.

kernel void probe(global uint *word, float low, float high) {
    uint packed;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(high), "f"(low));
    *word = packed;
}
