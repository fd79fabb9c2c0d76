//! Lengths for counting routes: whole numbers above zero.
//!
//! An edge of zero cost is one unit long. Where costs are short decimals, their last place is more units than a route
//! has such edges. So the shortest routes are the cheapest ones that have the fewest of them. Other costs are rounded
//! to one binary grid, so that the order of a sum cannot decide a tie.

use cl_graph::Adjacency;

use crate::Result;
use crate::length::{EXACT_IN_F64, Exact, Length, Pair};
use crate::metric::units::Limit;
use crate::metric::weights::{Link, Weights};

/// A grid serves if the least cost is this many of its units, and all but one in `RARE` are `FINE_UNITS`.
const COARSE_UNITS: f64 = (1 << 10) as f64;
const FINE_UNITS: f64 = (1 << 20) as f64;
const RARE: usize = 100;
/// A limit allows for this many edges that were each rounded up to the grid, as it does for rounded sums.
const MOST_ROUNDINGS: usize = 4096;

/// Each node's links, in the order of `Weights::each_from`. Only the first kind can be eliminated.
pub(crate) enum CountingLengths {
    Plain(Adjacency<f64>, Scale),
    /// Whole costs that are too large for `f64`, and the units in one of them.
    Wide(Adjacency<i128>, i128),
    /// Floats that span too wide a range for one grid, as they are, each with its number of zeros.
    Rounded(Adjacency<Pair>),
}

impl CountingLengths {
    pub(crate) fn new(weights: &Weights) -> Result<Self> {
        let (mut zeros, mut least, mut most) = (0, f64::INFINITY, 0f64);
        each_open_link(weights, |_, link| {
            zeros += usize::from(link.length == 0.0);
            (least, most) = (least.min(link.length), most.max(link.length));
        });
        // A route leaves each node once.
        let units_a_place = 1 + zeros.min(weights.nodes());
        Ok(match Scale::find(weights, units_a_place as f64) {
            Some(scale) => {
                let only_length = (least == most).then(|| scale.length(least));
                Self::Plain(listed(weights, |link| scale.length(link.length))?, Scale { only_length, ..scale })
            }
            None if weights.units.is_exact => {
                let units = units_a_place as i128;
                let whole = |link: Link| if weights.units.is_whole { link.whole() } else { link.length as i128 };
                Self::Wide(listed(weights, |link| (whole(link) * units).max(1))?, units)
            }
            None => Self::Rounded(listed(weights, |link| Pair::new(link.length, 0, f64::from(link.length == 0.0)))?),
        })
    }
}

/// The longest of the `Wide` lengths that is within `limit`.
pub(crate) fn wide_limit(weights: &Weights, limit: Limit, units: i128) -> i128 {
    let whole = if weights.units.is_whole { limit.whole } else { limit.length as i128 };
    whole.saturating_add(1).saturating_mul(units).saturating_sub(1)
}

/// Turns a network's lengths into whole numbers whose sums along a route `f64` holds exactly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    factor: f64,
    /// What zeros or rounding may add to a route.
    slack: f64,
    barrier: Option<Barrier>,
    /// That of every open edge, if they all have the same.
    pub(crate) only_length: Option<f64>,
}

/// A cost such as 1e30, which people give to a road that is only to be taken where there is no other. A smaller one
/// that still outweighs any route of other edges picks the same routes.
#[derive(Clone, Copy, Debug)]
struct Barrier {
    length: f64,
    /// The same with every digit, if the costs are whole.
    whole: Option<i128>,
    stand_in: f64,
}

impl Scale {
    fn find(weights: &Weights, units_a_place: f64) -> Option<Self> {
        let exact = |barrier| Self { factor: units_a_place, slack: units_a_place - 1.0, barrier, only_length: None };
        let room = EXACT_IN_F64 / 2.0;
        if weights.units.is_exact && weights.is_below(room / units_a_place) {
            return Some(exact(None));
        }
        let barrier = Barrier::find(weights);
        let bound = longest_route(weights, |length| Barrier::applied(barrier, length));
        if weights.units.is_exact || bound == 0.0 {
            return (bound < room / units_a_place).then(|| exact(barrier));
        }
        let factor = (room / bound).log2().floor().exp2();
        let slack = units_a_place + weights.nodes().min(MOST_ROUNDINGS) as f64 / 2.0;
        let (mut costs, mut coarse, mut too_coarse) = (0, 0, false);
        each_open_link(weights, |_, link| {
            let units = if link.length > 0.0 { link.length * factor } else { f64::INFINITY };
            (costs, coarse) = (costs + 1, coarse + usize::from(units < FINE_UNITS));
            too_coarse |= units < COARSE_UNITS.max(2.0 * slack);
        });
        let is_fine_enough = factor.is_finite() && !too_coarse && coarse <= costs / RARE;
        is_fine_enough.then_some(Self { factor, slack, barrier, only_length: None })
    }

    fn length(&self, length: f64) -> f64 {
        (Barrier::applied(self.barrier, length) * self.factor).round_ties_even().max(1.0)
    }

    /// The longest length that is within a limit. It is finite, and so below `FAR`.
    pub(crate) fn limit(&self, limit: Limit) -> f64 {
        let length = match self.barrier {
            _ if limit.length < 0.0 => return -1.0,
            Some(barrier) if limit.is_set() => barrier.limit(limit),
            _ => limit.length,
        };
        ((length * self.factor).floor() + self.slack).min(f64::MAX)
    }
}

impl Barrier {
    fn find(weights: &Weights) -> Option<Self> {
        let (mut dearest, mut is_one_cost) = (None::<Link>, true);
        each_open_link(weights, |_, link| match dearest {
            Some(other) if link.length < other.length => {}
            // Large integers may differ though their floats do not.
            Some(other) if link.length == other.length => is_one_cost &= link.cost == other.cost,
            _ => (dearest, is_one_cost) = (Some(link), true),
        });
        let (length, whole) = (dearest?.length, weights.units.is_whole.then_some(dearest?.whole()));
        let stand_in = 2.0 * longest_route(weights, |other| if other < length { other } else { 0.0 });
        (is_one_cost && 0.0 < stand_in && stand_in < length).then_some(Self { length, whole, stand_in })
    }

    /// The limit that lets the same routes through with the stand-in.
    fn limit(&self, limit: Limit) -> f64 {
        let (barriers, rest) = match self.whole {
            Some(whole) => ((limit.whole / whole) as f64, (limit.whole % whole) as f64),
            None => ((limit.length / self.length).floor(), limit.length % self.length),
        };
        barriers * self.stand_in + rest.min(self.stand_in / 2.0)
    }

    fn applied(barrier: Option<Self>, length: f64) -> f64 {
        barrier.map_or(length, |barrier| length.min(barrier.stand_in))
    }
}

/// A bound on the length of a route whose edges have these `changed` lengths.
fn longest_route(weights: &Weights, changed: impl Fn(f64) -> f64) -> f64 {
    let (mut sum, mut node, mut longest) = (0.0, 0, 0.0);
    each_open_link(weights, |from, link| {
        if from != node {
            (sum, node, longest) = (sum + longest, from, 0.0);
        }
        longest = changed(link.length).max(longest);
    });
    sum + longest
}

fn each_open_link(weights: &Weights, mut visit: impl FnMut(u32, Link)) {
    for from in 0..weights.graph.nodes() as u32 {
        weights.each_given(from, |link| {
            if link.length < f64::INFINITY {
                visit(from, link);
            }
        });
    }
}

fn listed<C: Length>(weights: &Weights, length_of: impl Fn(Link) -> C) -> Result<Adjacency<C>> {
    let mut lists = Adjacency::with_room(weights.nodes(), weights.links())?;
    for from in 0..weights.nodes() as u32 {
        weights.each_from(from, |link| {
            lists.push(link.to, if link.length < f64::INFINITY { length_of(link) } else { C::FAR });
        });
        lists.close_node();
    }
    Ok(lists)
}
