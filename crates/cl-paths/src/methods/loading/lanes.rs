//! The arithmetic of a backward sweep, on a vector of origins.

#![allow(clippy::needless_range_loop, reason = "plain loops over the lanes are what vectorises most surely")]

use crate::metric::counting::count::Count;

/// The origins of a batch. Each rank costs a few mispredicted branches, so half as many take 40% longer.
pub(super) const LANES: usize = 32;

/// The shortest routes to one rank.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Arrival<N> {
    pub(super) lengths: [f64; LANES],
    pub(super) routes: [N; LANES],
}

#[derive(Clone, Copy)]
pub(super) struct State<N> {
    pub(super) arrival: Arrival<N>,
    /// The demand at the rank or past it.
    pub(super) flows: [f64; LANES],
}

impl<N: Count> Arrival<N> {
    pub(super) const FAR: Self = Self { lengths: [f64::INFINITY; LANES], routes: [N::ZERO; LANES] };

    /// Takes in the routes that come by an arc, which stands for `routes` of this `length`.
    #[inline(always)]
    pub(super) fn offer(&mut self, from: &Self, length: f64, routes: N) {
        for lane in 0..LANES {
            let (old, new) = (self.lengths[lane], from.lengths[lane] + length);
            let (old_routes, new_routes) = (self.routes[lane], from.routes[lane].times(routes));
            let (kept, added) =
                (if old <= new { old_routes } else { N::ZERO }, if new <= old { new_routes } else { N::ZERO });
            (self.lengths[lane], self.routes[lane]) = (if new < old { new } else { old }, kept.plus(added));
        }
    }

    #[inline(always)]
    pub(super) fn tidy(&mut self) {
        for routes in &mut self.routes {
            *routes = routes.tidied();
        }
    }

    /// Splits the flows evenly among the routes.
    #[inline(always)]
    pub(super) fn shared(&self, flows: &[f64; LANES], limit: f64) -> Shares<N> {
        let mut shares = Shares { lengths: self.lengths, a_route: self.routes };
        for lane in 0..LANES {
            shares.lengths[lane] = if self.lengths[lane] <= limit { self.lengths[lane] } else { OUT_OF_REACH };
            shares.a_route[lane] = self.routes[lane].share_of(flows[lane]);
        }
        shares
    }
}

/// No arc matches it, so a lane's counts, which may be zero or infinite there, reach no load.
const OUT_OF_REACH: f64 = -1.0;

/// A rank's flows, on their way back.
pub(super) struct Shares<N> {
    lengths: [f64; LANES],
    /// The flow that each route takes.
    a_route: [N; LANES],
}

impl<N: Count> Shares<N> {
    /// Hands an arc's part of the flows back to its start, and returns their sum.
    #[inline(always)]
    pub(super) fn hand_back(&self, from: &mut State<N>, length: f64, routes: N) -> f64 {
        let mut loads = [0.0; LANES];
        for lane in 0..LANES {
            let load = self.a_route[lane].times(routes).times(from.arrival.routes[lane]).value();
            loads[lane] = if from.arrival.lengths[lane] + length == self.lengths[lane] { load } else { 0.0 };
            from.flows[lane] += loads[lane];
        }
        sum(loads)
    }
}

impl<N: Count> State<N> {
    pub(super) const FAR: Self = Self { arrival: Arrival::FAR, flows: [0.0; LANES] };
}

/// In an order that suits any width of vector, and so gives the same bits on each.
#[inline(always)]
fn sum(mut terms: [f64; LANES]) -> f64 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            terms[lane] += terms[lane + half];
        }
    }
    terms[0]
}
const _: () = assert!(LANES == 32);
