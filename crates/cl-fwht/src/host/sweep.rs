//! The kernel that does several stages of butterflies in registers, between one load and one store of each value.

use std::hint::black_box;

use super::ahead::Ahead;
use super::real::Real;
use super::vector::{Rows, Vector};

/// The most stages that a sweep does between vectors. With more, the values would not fit in the registers.
pub(super) const MOST_STAGES: u32 = 4;

/// One pass over `rows` rows of `width` values. It is valid if:
///
/// - `width` is a whole number of vectors, and `rows` a multiple of `step << stages`;
/// - with stages within vectors, `width` is one vector, `step` is 1, and `stages` is under [`MOST_STAGES`];
/// - both sides hold those rows and are either the same or apart, and nothing else uses `to`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sweep<A> {
    pub from: Rows<A>,
    pub to: Rows<A>,
    pub rows: usize,
    pub width: usize,
    /// The first stage between vectors pairs rows this far apart, and each further one doubles that.
    pub step: usize,
    pub stages: u32,
    /// The sum of the distances, in lanes, of the stages within each vector. These come first.
    pub within: usize,
    /// What multiplies each value before and after the stages.
    pub gains: [A; 2],
    pub ahead: [Ahead; 2],
}

/// # Safety
///
/// The sweep is valid, and the processor has the vector's instructions.
#[inline(always)]
pub(super) unsafe fn sweep<V: Vector>(sweep: &Sweep<V::Lane>) {
    // SAFETY: as the caller promises.
    unsafe {
        match (sweep.stages, V::LANES > 1 && sweep.within != 0) {
            (0, true) => in_groups::<V, 1, true>(sweep),
            (1, true) => in_groups::<V, 2, true>(sweep),
            (2, true) => in_groups::<V, 4, true>(sweep),
            (_, true) => in_groups::<V, 8, true>(sweep),
            (0, false) => in_groups::<V, 1, false>(sweep),
            (1, false) => in_groups::<V, 2, false>(sweep),
            (2, false) => in_groups::<V, 4, false>(sweep),
            (3, false) => in_groups::<V, 8, false>(sweep),
            (_, false) => in_groups::<V, 16, false>(sweep),
        }
    }
}

/// Holds `N` vectors at a time. The loops over them have constant bounds, so they unroll. They use no closures, which
/// would be compiled without the caller's instructions.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "indices unroll more surely than iterators")]
unsafe fn in_groups<V: Vector, const N: usize, const WITHIN: bool>(sweep: &Sweep<V::Lane>) {
    let &Sweep { from, to, rows, width, step, within, gains: [before, after], mut ahead, .. } = sweep;
    let (is_scaled_before, is_scaled_after) = (before != V::Lane::ONE, after != V::Lane::ONE);
    let (from_step, to_step) = (from.pitch * step, to.pitch * step);
    // SAFETY: a valid sweep holds each group's vectors, and the processor has their instructions.
    unsafe {
        // Hidden, since the compiler would turn a product with it back into a subtraction.
        let minus_one = V::splat(black_box(-V::Lane::ONE));
        let (mut group, mut row, mut column) = (0, 0, 0);
        while group < rows {
            let (source, target) = (from.at(group + row, column), to.at(group + row, column));
            let mut values = [minus_one; N];
            for index in 0..N {
                values[index] = V::load(source.add(index * from_step));
            }
            ahead[0].fetch(N * V::LANES, size_of::<V::Lane>());
            ahead[1].fetch(N * V::LANES, size_of::<V::Lane>());
            if is_scaled_before {
                scale(&mut values, before);
            }
            if WITHIN {
                stage_within::<V, N, 1>(&mut values, within);
                stage_within::<V, N, 2>(&mut values, within);
                stage_within::<V, N, 4>(&mut values, within);
                stage_within::<V, N, 8>(&mut values, within);
            }
            stage_between::<V, N, 1>(&mut values, minus_one);
            stage_between::<V, N, 2>(&mut values, minus_one);
            stage_between::<V, N, 4>(&mut values, minus_one);
            stage_between::<V, N, 8>(&mut values, minus_one);
            if is_scaled_after {
                scale(&mut values, after);
            }
            for index in 0..N {
                values[index].store(target.add(index * to_step));
            }

            // One loop and not three, since the inner two often have a single turn.
            column += V::LANES;
            if WITHIN || column == width {
                (row, column) = (row + 1, 0);
                if WITHIN || row == step {
                    (group, row) = (group + N * step, 0);
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn scale<V: Vector, const N: usize>(values: &mut [V; N], gain: V::Lane) {
    for value in values {
        // SAFETY: the caller's processor has the instructions.
        *value = unsafe { value.mul(V::splat(gain)) };
    }
}

#[inline(always)]
unsafe fn stage_within<V: Vector, const N: usize, const DISTANCE: usize>(values: &mut [V; N], distances: usize) {
    if DISTANCE < V::LANES && distances & DISTANCE != 0 {
        // The later lane of each pair gets the difference.
        let mut signs = [V::Lane::ONE; 16];
        for (lane, sign) in signs.iter_mut().enumerate() {
            *sign = if lane & DISTANCE == 0 { *sign } else { -*sign };
        }
        // SAFETY: no vector has over 16 lanes, and the caller's processor has the instructions.
        unsafe {
            let signs = V::load(signs.as_ptr());
            for value in values {
                *value = value.signed_add(signs, value.exchanged::<DISTANCE>());
            }
        }
    }
}

#[inline(always)]
unsafe fn stage_between<V: Vector, const N: usize, const DISTANCE: usize>(values: &mut [V; N], minus_one: V) {
    if DISTANCE < N {
        for pair in 0..N / 2 {
            let first = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
            let (a, b) = (values[first], values[first + DISTANCE]);
            // SAFETY: the caller's processor has the instructions.
            unsafe {
                values[first] = a.add(b);
                values[first + DISTANCE] = if V::SUBTRACTS_BY_PRODUCT { b.signed_add(minus_one, a) } else { a.sub(b) };
            }
        }
    }
}
