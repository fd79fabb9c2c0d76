// Copies a buffer of vectors, to measure memory bandwidth.
//
// Macros: VECTOR, the type moved; RUN, the neighbouring vectors that a work-item copies.
// Launch: one dimension, exactly one work-item a run.
// Limit: memory bandwidth.

#if RUN < 1
#error "RUN must be at least 1"
#endif

kernel void copy(const global VECTOR *from, global VECTOR *to)
{
    const size_t start = get_global_id(0) * RUN;
    for (size_t at = start; at < start + RUN; at++) STREAM(from[at], to + at);
    END_STREAM();
}
