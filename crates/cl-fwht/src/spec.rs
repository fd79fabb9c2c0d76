/// The length of the longest transform: 2³⁰.
pub const MAX_LENGTH: usize = 1 << 30;

/// Which transforms to compute: unscaled, and in natural order. [`Plan::new`](crate::Plan::new) checks it.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Spec {
    pub(crate) length: usize,
    pub(crate) batch: usize,
}

impl Spec {
    /// A transform of `length` values: a power of two up to [`MAX_LENGTH`].
    pub fn new(length: usize) -> Self {
        Self { length, batch: 1 }
    }

    /// Transforms `batch` rows that follow each other.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }
}
