//! Least squares for one group: `actual = factor * expected + offset`.

use crate::hints::evidence::Pair;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    Factor,
    Offset,
    Both,
}

impl Relation {
    pub(super) fn constants(self) -> usize {
        if self == Self::Both { 2 } else { 1 }
    }
}

/// Sums of products of the reference `x`, the constant `u` and a response `y`. Each element is scaled down by its
/// magnitude, so that all have about the same rounding noise, and none outweighs the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    /// The elements that differ at all. Equal ones, such as zeros, suit any guess.
    pub differing: usize,
    uu: f64,
    ux: f64,
    xx: f64,
    /// Two responses. The smaller is fitted, since it loses less to cancellation.
    pub error: Response,
    pub result: Response,
    largest_error: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    uy: f64,
    xy: f64,
    pub yy: f64,
}

impl Response {
    #[inline]
    fn add(&mut self, u: f64, x: f64, y: f64) {
        *self = Self { uy: self.uy + u * y, xy: self.xy + x * y, yy: self.yy + y * y };
    }
}

pub(super) struct Solution {
    pub factor: f64,
    /// In units of the reference's typical size.
    pub offset: f64,
    /// The variances of the factor and of the offset, over that of an element.
    pub leverage: [f64; 2],
    /// The squared error that there was, less that of as many elements as the constants can fit by themselves.
    pub before: f64,
    /// The squared error that is left.
    pub left: f64,
    /// The squares of the result that only the reference accounts for. A constant result has none.
    pub followed: f64,
}

impl Sums {
    #[inline]
    pub(super) fn add(&mut self, pair: Pair, typical: f64) {
        if pair.is_finite() {
            let weight = 1.0 / pair.expected.abs().max(typical);
            let [u, x, y, a] = [typical, pair.expected, pair.error(), pair.actual].map(|value| value * weight);
            self.largest_error = self.largest_error.max(y.abs());
            self.differing += usize::from(y != 0.0);
            (self.uu, self.ux, self.xx) = (self.uu + u * u, self.ux + u * x, self.xx + x * x);
            self.error.add(u, x, y);
            self.result.add(u, x, a);
        }
    }

    pub(super) fn solve(&self, relation: Relation) -> Solution {
        let Self { uu, ux, xx, error, result, .. } = *self;
        let (base, Response { uy, xy, yy }) =
            if relation == Relation::Factor && result.yy < error.yy { (0.0, result) } else { (1.0, error) };
        let determinant = uu * xx - ux * ux;
        let (excess, offset, leverage) = match relation {
            Relation::Factor if xx > 0.0 => (xy / xx, 0.0, [1.0 / xx, 0.0]),
            Relation::Both if determinant > 1e-9 * uu * xx => {
                let [excess, offset, of_factor, of_offset] =
                    [uu * xy - ux * uy, xx * uy - ux * xy, uu, xx].map(|numerator| numerator / determinant);
                (excess, offset, [of_factor, of_offset])
            }
            Relation::Offset | Relation::Both if uu > 0.0 => (0.0, uy / uu, [0.0, 1.0 / uu]),
            _ => (0.0, 0.0, [0.0; 2]),
        };
        let followed = if relation == Relation::Both { result.yy - result.uy * result.uy / uu } else { result.yy };
        let before = (error.yy - relation.constants() as f64 * self.largest_error.powi(2)).max(0.0);
        Solution {
            factor: base + excess,
            offset,
            leverage,
            before,
            left: (yy - excess * xy - offset * uy).max(0.0),
            followed,
        }
    }
}
