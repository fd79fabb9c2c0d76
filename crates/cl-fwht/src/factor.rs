use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use cl_core::{Error, Result};

use crate::field::{Field, base_prime};
use crate::host::codes::Codes;
use crate::length::{MAX_LENGTH, check_length};

/// A Hadamard matrix F of order m, which makes a transform of length m × 2^k from one of length 2^k.
///
/// The transform's matrix is the Kronecker product F ⊗ H, so element `a * 2^k + b` belongs to row `a` of F. Libraries
/// differ in their factors, so to match one, pass its matrix to [`Factor::new`].
///
/// ```
/// use cl_fwht::Factor;
///
/// let factor = Factor::for_length(14336)?;
/// assert_eq!(factor.order(), 28);
/// assert_eq!(factor.entries()[..28], [1; 28]);
/// # Ok::<(), cl_fwht::Error>(())
/// ```
#[derive(Clone)]
pub struct Factor {
    order: usize,
    entries: Arc<[i8]>,
    derived: Arc<Derived>,
}

/// What takes longer to make than a small transform to run. It is made on first need, and clones share it.
#[derive(Default)]
struct Derived {
    transposed: OnceLock<Factor>,
    codes: OnceLock<Codes>,
}

/// Which of Paley's constructions gives an order, and the size of its field.
enum Paley {
    First(usize),
    Second(usize),
}

impl Paley {
    fn of(order: usize) -> Option<Self> {
        if !(4..=Factor::MAX_ORDER).contains(&order) || !order.is_multiple_of(4) {
            return None;
        }
        let (first, second) = (order - 1, order / 2 - 1);
        let second = (second % 4 == 1 && base_prime(second).is_some()).then_some(Self::Second(second));
        base_prime(first).map(|_| Self::First(first)).or(second)
    }
}

impl Factor {
    /// The largest order.
    pub const MAX_ORDER: usize = 1024;

    /// Your own factor, row after row. Fails unless every entry is 1 or -1 and the rows are orthogonal.
    pub fn new(order: usize, entries: &[i8]) -> Result<Self> {
        if !(1..=Self::MAX_ORDER).contains(&order) {
            return Err(Error::invalid(format!("a factor's order is 1 to {}, not {order}", Self::MAX_ORDER)));
        }
        if entries.len() != order * order {
            let (needed, given) = (order * order, entries.len());
            return Err(Error::invalid(format!("a factor of order {order} has {needed} entries, not {given}")));
        }
        if let Some(index) = first_stray(entries) {
            let (row, column, entry) = (index / order, index % order, entries[index]);
            return Err(Error::invalid(format!("entry [{row}, {column}] of the factor is {entry}, not 1 or -1")));
        }
        let rows: Vec<Vec<u64>> = entries.chunks(order).map(|row| row.chunks(64).map(packed_signs).collect()).collect();
        for (later, row) in rows.iter().enumerate() {
            for (earlier, other) in rows[..later].iter().enumerate() {
                let differences: u32 = row.iter().zip(other).map(|(a, b)| (a ^ b).count_ones()).sum();
                let product = order as i32 - 2 * differences as i32;
                if product != 0 {
                    return Err(Error::invalid(format!(
                        "the factor is not orthogonal: rows {earlier} and {later} have the dot product {product}"
                    )));
                }
            }
        }
        Ok(Self { order, entries: entries.into(), derived: Arc::default() })
    }

    /// The factor that a transform of `length` uses unless it is given one. If there is none, the error says why,
    /// and which blocks or padding would work.
    ///
    /// That is the matrix \[1\] for a power of two. Otherwise it is the smallest, up to [`MAX_ORDER`](Self::MAX_ORDER),
    /// that one of Paley's constructions gives, the first before the second:
    ///
    /// - **Paley I**, where q = m - 1 is a prime power: F = I + \[\[0, 1ᵀ\], \[-1, Q\]\].
    /// - **Paley II**, where q = m / 2 - 1 is a prime power and q ≡ 1 (mod 4):
    ///   F = \[\[0, 1ᵀ\], \[1, Q\]\] ⊗ \[\[1, 1\], \[1, -1\]\] + I ⊗ \[\[1, -1\], \[-1, -1\]\].
    ///
    /// Q\[i\]\[j\] is the quadratic character of element i minus element j in the field of q = p^d elements. Element
    /// c₀ + c₁p + c₂p² + … is the polynomial c₀ + c₁x + c₂x² + …, and products are taken modulo x^d + r, where r is the
    /// lowest-numbered element that makes that polynomial irreducible.
    pub fn for_length(length: usize) -> Result<Self> {
        check_length(length)?;
        if length <= 1 || length.is_power_of_two() {
            static IDENTITY: LazyLock<Factor> = LazyLock::new(|| Factor::from_fn(1, |_, _| 1));
            return Ok(IDENTITY.clone());
        }
        let odd = length >> length.trailing_zeros();
        let mut orders = (0..=length.trailing_zeros()).map(|doublings| odd << doublings);
        orders.find_map(Self::paley).ok_or_else(|| unsupported(length))
    }

    /// The number of its rows and columns.
    pub fn order(&self) -> usize {
        self.order
    }

    /// Its entries, each 1 or -1, row after row.
    pub fn entries(&self) -> &[i8] {
        &self.entries
    }

    /// Whether multiplying by it changes nothing.
    pub(crate) fn is_identity(&self) -> bool {
        *self.entries == [1]
    }

    /// Whether the entry is -1. Kernels pad the matrix, and it does not matter with what.
    pub(crate) fn is_minus(&self, row: usize, column: usize) -> bool {
        row < self.order && column < self.order && self.entries[row * self.order + column] < 0
    }

    /// The [`packed_signs`] of each row, for an order of up to 64.
    pub(crate) fn packed_rows(&self) -> impl Iterator<Item = u64> {
        self.entries.chunks(self.order).map(packed_signs)
    }

    /// The factor that does the top `stages` butterflies as well: F ⊗ H of order 2^`stages`.
    pub(crate) fn with_stages(&self, stages: u32) -> Self {
        Self::from_fn(self.order << stages, |row, column| {
            let entry = self.entries[(row >> stages) * self.order + (column >> stages)];
            if ((row & column) % (1 << stages)).count_ones() % 2 == 1 { -entry } else { entry }
        })
    }

    pub(crate) fn transposed(&self) -> Self {
        let transpose = || Self::from_fn(self.order, |row, column| self.entries[column * self.order + row]);
        self.derived.transposed.get_or_init(transpose).clone()
    }

    /// Its signs as the host's kernel reads them.
    pub(crate) fn codes(&self) -> &Codes {
        self.derived.codes.get_or_init(|| Codes::new(self.order, &self.entries))
    }

    /// Each order is constructed once in a process.
    fn paley(order: usize) -> Option<Self> {
        static KEPT: [OnceLock<Option<Factor>>; Factor::MAX_ORDER / 4 + 1] = [const { OnceLock::new() }; _];
        let kept = KEPT.get(order / 4).filter(|_| order.is_multiple_of(4))?;
        kept.get_or_init(|| Self::construct(order)).clone()
    }

    fn construct(order: usize) -> Option<Self> {
        let construction = Paley::of(order)?;
        let (Paley::First(size) | Paley::Second(size)) = construction;
        let field = Field::new(size)?;
        let characters = field.characters_of_differences();
        let bordered = |row: usize, column: usize, left_edge: i8| match (row, column) {
            (0, 0) => 0,
            (0, _) => 1,
            (_, 0) => left_edge,
            _ => characters[(row - 1) * size + column - 1],
        };
        Some(Self::from_fn(order, |row, column| match construction {
            Paley::First(_) => bordered(row, column, -1) + i8::from(row == column),
            Paley::Second(_) => match bordered(row / 2, column / 2, 1) {
                0 => [[1, -1], [-1, -1]][row % 2][column % 2],
                sign => sign * [[1, 1], [1, -1]][row % 2][column % 2],
            },
        }))
    }

    pub(crate) fn from_fn(order: usize, entry: impl Fn(usize, usize) -> i8) -> Self {
        let mut entries = Vec::with_capacity(order * order);
        (0..order).for_each(|row| entries.extend((0..order).map(|column| entry(row, column))));
        Self { order, entries: entries.into(), derived: Arc::default() }
    }
}

impl PartialEq for Factor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entries, &other.entries) || self.entries == other.entries
    }
}

impl Eq for Factor {}

impl fmt::Debug for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Factor").field("order", &self.order).finish_non_exhaustive()
    }
}

/// The index of the first value that is neither 1 nor -1.
pub(crate) fn first_stray(signs: &[i8]) -> Option<usize> {
    let is_stray = |sign: &i8| sign.unsigned_abs() != 1;
    // A search that cannot stop early becomes vector code.
    signs.iter().fold(false, |any, sign| any | is_stray(sign)).then(|| signs.iter().position(is_stray))?
}

/// A bit for each of up to 64 signs, from the lowest, set for minus.
pub(crate) fn packed_signs(signs: &[i8]) -> u64 {
    let (eights, rest) = signs.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |bits, &sign| bits << 1 | u64::from(sign < 0));
    eights.iter().rev().fold(last, |bits, eight| {
        // The product gathers the top bit of each byte in its own top byte.
        let tops = bytemuck::cast::<_, u64>(*eight).to_le() & 0x8080_8080_8080_8080;
        bits << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

fn supported_lengths() -> impl Iterator<Item = usize> {
    let orders = (1..=Factor::MAX_ORDER).filter(|&order| order == 1 || Paley::of(order).is_some());
    orders.flat_map(|order| (0..=(MAX_LENGTH / order).ilog2()).map(move |doublings| order << doublings))
}

/// Why `length` has no default factor, and what to do instead.
fn unsupported(length: usize) -> Error {
    let least_order = 4 * (length >> length.trailing_zeros());
    let cause = if !length.is_multiple_of(4) {
        "above 2, the order of a Hadamard matrix is a multiple of 4".to_owned()
    } else if least_order > Factor::MAX_ORDER {
        format!("it needs a factor of order {least_order} or more, and the largest is {}", Factor::MAX_ORDER)
    } else {
        format!("no built-in factor suits it, though your own of order {least_order} would")
    };
    let below = supported_lengths().filter(|&other| other < length).fold(1, usize::max);
    let above = supported_lengths().filter(|&other| other > length).fold(MAX_LENGTH, usize::min);
    let blocks = match supported_lengths().filter(|&block| length.is_multiple_of(block)).max() {
        Some(block @ 2..) => format!("Transform it as {} separate blocks of {block}, or pad", length / block),
        _ => "Pad".to_owned(),
    };
    Error::invalid(format!(
        "cannot transform length {length}: {cause}. {blocks} it with zeros; the nearest supported lengths are {below} \
         and {above}"
    ))
}
