//! An L2 norm that neither overflows nor underflows.

/// Magnitudes within this factor of 1 can be squared and summed as they are.
const PLAIN: f64 = 1e140;
/// 2^600, which brings every other magnitude into that range.
const RESCALE: f64 = f64::from_bits((1023 + 600) << 52);

/// Sums of squares, kept apart by size, each at its own scale.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Norm {
    small: f64,
    plain: f64,
    large: f64,
}

impl Norm {
    pub(crate) fn add(&mut self, value: f64) {
        let magnitude = value.abs();
        if magnitude > PLAIN {
            self.large += (magnitude / RESCALE).powi(2);
        } else if magnitude < 1.0 / PLAIN {
            self.small += (magnitude * RESCALE).powi(2);
        } else {
            self.plain += magnitude * magnitude;
        }
    }

    /// Adds the difference of two finite values, which may itself be too large for an `f64`.
    pub(crate) fn add_huge_difference(&mut self, a: f64, b: f64) {
        self.large += (a / RESCALE - b / RESCALE).powi(2);
    }

    /// Whether values of which this is the largest may be squared as they are, for [`Self::add_squares`].
    pub(crate) fn is_plain(largest: f64) -> bool {
        largest == 0.0 || (1.0 / PLAIN..=PLAIN).contains(&largest)
    }

    pub(crate) fn add_squares(&mut self, sum: f64) {
        self.plain += sum;
    }

    /// The norm times `factor`, which is finite whenever the product is.
    pub(crate) fn times(self, factor: f64) -> f64 {
        let (root, scale) = self.root_and_scale();
        root * factor * scale
    }

    /// This norm over another; zero if this one is, whatever the other.
    pub(crate) fn over(self, other: Self) -> f64 {
        let ((root, scale), (other_root, other_scale)) = (self.root_and_scale(), other.root_and_scale());
        if root == 0.0 {
            return 0.0;
        }
        let ratio = if scale == other_scale { root / other_root } else { root / other_root * scale / other_scale };
        // A difference too small to express is still a difference.
        ratio.max(f64::from_bits(1))
    }

    fn root_and_scale(self) -> (f64, f64) {
        if self.large > 0.0 {
            ((self.large + self.plain / RESCALE / RESCALE).sqrt(), RESCALE)
        } else if self.plain > 0.0 {
            ((self.plain + self.small / RESCALE / RESCALE).sqrt(), 1.0)
        } else {
            (self.small.sqrt(), 1.0 / RESCALE)
        }
    }
}
