// Keeps the sums finite where a scale under 1 brings the result back into range.
//
// The scale comes last, so that tiny values keep their bits, but the sums of huge ones would overflow before it. So a
// kernel looks out for huge inputs. If it finds one, it shrinks its tile by a power of two, which the scale undoes.
// A sum of butterflies is an average of results, so shrinking by the scale is enough for those.
//
//   inputs --> probe --> x shrink, if one is huge --> sums --> x scale / shrink
//
// Builds on element.cl and pass.cl.
//
// Macros:
//   GUARDED         whether to do any of this
//   ALWAYS_SHRINK   shrink without looking, since the inputs have so few bits that none is lost
//   GROWTH_BITS     a result is the sum of at most 2^this values, counted after any fold
//   HEADROOM_BITS   the partial sums of a factor exceed the largest result by at most 2^this

#if ALWAYS_SHRINK && !GUARDED
#error "ALWAYS_SHRINK needs GUARDED"
#endif

#define WATCHES (GUARDED && !ALWAYS_SHRINK)

#if GUARDED
#define BITS_OF(value) JOIN(as_, SELECTOR)((T)(value))
#define FROM_BITS JOIN(as_, T)

// One multiply-add a value: once it has met one whose sums could overflow, `seen` is not finite.
#define PROBE(seen, values) ((seen) + (values) * (T)(4 << GROWTH_BITS))

INLINE bool is_huge(Vector seen) { return !all(isfinite(seen)); }

// Where no bit can be lost, a constant spares a register. Elsewhere, a tile shrinks no more than it must.
INLINE T shrink_for(Pass pass) {
    const T least = 1.0f / (1 << GROWTH_BITS), power_of_two = FROM_BITS(BITS_OF(pass.scale) & BITS_OF(INFINITY));
    return ALWAYS_SHRINK ? least : clamp(power_of_two * (1.0f / (1 << HEADROOM_BITS)), least, (T)1);
}

// The pass for values that have been multiplied by `shrink`. The exponent is negated, since division need not be exact.
INLINE Pass after_shrinking(Pass pass, T shrink) {
    pass.scale *= FROM_BITS(2 * BITS_OF(1) - BITS_OF(shrink));
    return pass;
}
#else
#define PROBE(seen, values) (seen)
INLINE bool is_huge(Vector seen) { return false; }
INLINE T shrink_for(Pass pass) { return 1; }
INLINE Pass after_shrinking(Pass pass, T shrink) { return pass; }
#endif

INLINE Vector probe_vectors(local const Vector *vectors, uint count) {
    Vector seen = 0;
    for (size_t v = 0; v < count; v++) seen = PROBE(seen, vectors[v]);
    return seen;
}

// A stage that is done as the values are loaded comes before the probe, so it halves them.
#define FOLD_WEIGHT (GUARDED ? (T)0.5f : (T)1)

// A group agrees through an alarm in local memory: it is cleared, any work-item may raise it, and after a barrier they
// all read it.
INLINE void clear_alarm(local uint *alarm) {
#if WATCHES
    if (ITEM == 0) *alarm = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void raise_alarm_if_huge(local uint *alarm, Vector seen) {
    if (WATCHES && is_huge(seen)) atomic_or(alarm, 1);
}

INLINE bool must_shrink(local const uint *alarm) { return WATCHES ? *alarm : ALWAYS_SHRINK; }
