//! Seeded inputs. A seed gives the same values in every release, on every machine and with any number of threads, and
//! a shorter output is a prefix of a longer one.
//!
//! ```
//! use cl_verify::random;
//!
//! let weights = random::uniform(42, 256, 1u32..200);
//! assert!(weights.iter().all(|weight| (1..200).contains(weight)));
//! assert_eq!(weights[..10], random::uniform(42, 10, 1u32..200));
//! ```

use std::ops::{Neg, Range};
use std::thread;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::Scalar;

/// Elements that share a generator. Changing this changes every seed's values.
const CHUNK: usize = 1 << 16;
/// The least work that is worth a thread.
const CHUNKS_PER_THREAD: usize = 16;

/// `len` values spread evenly over `range`, which never yields its end.
///
/// A range that holds no value gives its start throughout. An infinite bound stands for the largest finite value.
pub fn uniform<T: Scalar>(seed: u64, len: usize, range: Range<T>) -> Vec<T> {
    let mut values = vec![T::default(); len];
    fill_uniform(seed, &mut values, range);
    values
}

/// Overwrites `values` with what [`uniform`] would return.
pub fn fill_uniform<T: Scalar>(seed: u64, values: &mut [T], range: Range<T>) {
    if range.is_empty() {
        return values.fill(range.start);
    }
    let Some(float) = &T::FORMAT.float else {
        let start = range.start.to_pattern();
        let count = range.end.to_pattern().wrapping_sub(start);
        return fill(seed, values, |generator| T::from_pattern(start.wrapping_add(below(generator, count))));
    };
    let (low, high) = (range.start.as_f64().max(-float.max), range.end.as_f64().min(float.max));
    if low >= high {
        return values.fill(range.start);
    }
    fill(seed, values, |generator| {
        loop {
            let fraction = (generator.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64;
            // `high - low` could overflow.
            let value = T::nearest(low * (1.0 - fraction) + high * fraction);
            // Rounding can land on the end.
            if (low..high).contains(&value.as_f64()) {
                return value;
            }
        }
    });
}

/// `len` values with every bit random. Floats include NaNs, infinities and subnormals, so compare them
/// [`bitwise`](crate::Tolerance::bitwise).
pub fn bits<T: Scalar>(seed: u64, len: usize) -> Vec<T> {
    let mut values = vec![T::default(); len];
    fill_bits(seed, &mut values);
    values
}

/// Overwrites `values` with what [`bits`] would return.
pub fn fill_bits<T: Scalar>(seed: u64, values: &mut [T]) {
    fill(seed, values, |generator| {
        T::from_pattern(if T::FORMAT.bits > 64 { next_u128(generator) } else { generator.next_u64().into() })
    });
}

/// `len` values that are each 1 or -1 with equal chance.
pub fn signs<T: Scalar + Neg<Output = T>>(seed: u64, len: usize) -> Vec<T> {
    bits::<i8>(seed, len).into_iter().map(|bits| if bits < 0 { -T::nearest(1.0) } else { T::nearest(1.0) }).collect()
}

fn fill<T: Send>(seed: u64, values: &mut [T], draw: impl Fn(&mut Xoshiro256PlusPlus) -> T + Sync) {
    // Scrambled, so that one seed's second chunk is not the next seed's first.
    let base = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    let fill_from = |first_chunk: usize, values: &mut [T]| {
        for (number, chunk) in (first_chunk as u64..).zip(values.chunks_mut(CHUNK)) {
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(base ^ number);
            chunk.fill_with(|| draw(&mut generator));
        }
    };
    let chunks = values.len().div_ceil(CHUNK);
    if chunks <= CHUNKS_PER_THREAD {
        return fill_from(0, values);
    }
    let share = chunks.div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(CHUNKS_PER_THREAD);
    let parts = values.chunks_mut(share * CHUNK).enumerate();
    on_threads(parts.map(|(number, part)| Box::new(move || fill_from(number * share, part)) as _).collect());
}

/// The tasks are boxed, so that starting a thread is not compiled anew for each type.
fn on_threads(tasks: Vec<Box<dyn FnOnce() + Send + '_>>) {
    thread::scope(|scope| tasks.into_iter().for_each(|task| _ = scope.spawn(task)));
}

/// A number below `count`, without bias. rand's own ranges are free to change between its versions.
#[inline]
fn below(generator: &mut Xoshiro256PlusPlus, count: u128) -> u128 {
    loop {
        if let Ok(count) = u64::try_from(count) {
            let product = u128::from(generator.next_u64()) * u128::from(count);
            // The lowest `2^64 mod count` fractions would give some results one chance too many.
            if product as u64 >= count || product as u64 >= count.wrapping_neg() % count {
                return product >> 64;
            }
        } else {
            let candidate = next_u128(generator) >> count.leading_zeros();
            if candidate < count {
                return candidate;
            }
        }
    }
}

fn next_u128(generator: &mut Xoshiro256PlusPlus) -> u128 {
    u128::from(generator.next_u64()) << 64 | u128::from(generator.next_u64())
}
