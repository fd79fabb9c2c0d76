//! What a front holds for a pair of nodes: a length each way, or just one where the graph's costs are symmetric.

use crate::length::{Lane, Length};

pub(super) trait Cell: Length {
    type Lane: Lane;
    /// How many lengths it has.
    const WAYS: usize;
    /// The columns of a strip. A row of it is four vectors of AVX2, but for the widest cells.
    const WIDTH: usize = match size_of::<Self>() {
        4 => 32,
        8 => 16,
        16 => 8,
        _ => 4,
    };

    /// From the lengths away from a node and back to it.
    fn new(ways: [Self::Lane; 2]) -> Self;
    fn ways(self) -> [Self::Lane; 2];

    /// As seen from the other node.
    #[inline(always)]
    fn turned(self) -> Self {
        let [out, back] = self.ways();
        Self::new([back, out])
    }
}

impl<L: Lane> Cell for L {
    type Lane = L;
    const WAYS: usize = 1;

    #[inline(always)]
    fn new([out, _]: [L; 2]) -> Self {
        out
    }

    #[inline(always)]
    fn ways(self) -> [L; 2] {
        [self, self]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct TwoWay<L> {
    out: L,
    back: L,
}

impl<L: Lane> Cell for TwoWay<L> {
    type Lane = L;
    const WAYS: usize = 2;

    #[inline(always)]
    fn new([out, back]: [L; 2]) -> Self {
        Self { out, back }
    }

    #[inline(always)]
    fn ways(self) -> [L; 2] {
        [self.out, self.back]
    }
}

impl<L: Length> Length for TwoWay<L> {
    const ZERO: Self = Self { out: L::ZERO, back: L::ZERO };
    const FAR: Self = Self { out: L::FAR, back: L::FAR };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { out: self.out.plus(other.out), back: self.back.plus(other.back) }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self { out: self.out.least(other.out), back: self.back.least(other.back) }
    }
}
