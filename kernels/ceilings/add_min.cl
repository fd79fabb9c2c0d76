// Repeats x = min(x, y + step) in registers, to measure the rate of Floyd-Warshall's update with no memory traffic.
//
// Macros: VECTOR, uint or a vector of them; CHAINS, the values that a work-item keeps, an even number.
// Launch: one dimension, any size; `values` has CHAINS vectors a work-item.
// Limit: the integer units. Each value feeds on another, so that no compiler can shorten the loop.

#if CHAINS < 2 || CHAINS % 2
#error "CHAINS must be even"
#endif

kernel void add_min(global VECTOR *values, uint step, uint rounds)
{
    values += get_global_id(0) * CHAINS;
    VECTOR x[CHAINS];
#pragma unroll
    for (int i = 0; i < CHAINS; i++) x[i] = values[i];
#pragma unroll 8
    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < CHAINS; i++) x[i] = min(x[i], x[(i + CHAINS / 2) % CHAINS] + step);
    }
#pragma unroll
    for (int i = 0; i < CHAINS; i++) values[i] = x[i];
}
