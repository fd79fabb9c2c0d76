//! The answers other than tables.

use cl_core::Fallback;

use crate::{CoreError, Device, Method, Queue, Total, cost};

/// How an answer was found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Approach {
    /// The method that ran; never [`Method::Auto`].
    pub method: Method,
    /// The device that it ran on; `None` for the host.
    pub device: Option<Device>,
    /// The device's kernel, or the variant of a method on the host. The names may change between releases.
    pub variant: Option<&'static str>,
    /// The kernels that were tried first, and did not build or fit.
    pub fallbacks: Vec<Fallback>,
    /// Why the host took over, if the estimate picked a device that then failed.
    pub passed_over_device: Option<CoreError>,
}

impl Approach {
    pub(crate) fn on_host(method: Method) -> Self {
        Self { method, device: None, variant: None, fallbacks: Vec::new(), passed_over_device: None }
    }

    pub(crate) fn on_device(method: Method, queue: &Queue, variant: &'static str, fallbacks: Vec<Fallback>) -> Self {
        Self { device: Some(queue.device().clone()), variant: Some(variant), fallbacks, ..Self::on_host(method) }
    }
}

/// One origin's distances to the destinations that it reaches, other than itself.
///
/// The sum and the largest are [`Total::Integer`] and exact, unless the network's number type is a float.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many there are. A destination counts as often as the query lists it.
    pub reachable: u64,
    /// Their sum.
    pub total: Total,
    /// The largest, if there is one.
    pub longest: Option<Total>,
}

impl Statistics {
    pub(crate) fn none(whole: bool) -> Self {
        Self { reachable: 0, total: if whole { Total::Integer(0) } else { Total::Float(0.0) }, longest: None }
    }

    /// The statistics of several origins together, added in order. `None` if there are no origins.
    pub fn combined(origins: &[Self]) -> Option<Self> {
        let (&first, rest) = origins.split_first()?;
        Some(rest.iter().fold(first, |mut all, next| {
            next.longest.inspect(|&longest| all.add(next.reachable, next.total, longest));
            all
        }))
    }

    /// Adds `count` distances. The sum and the largest become the kind of number that it already holds.
    pub(crate) fn add(&mut self, count: u64, sum: Total, longest: Total) {
        if count == 0 {
            return;
        }
        let (total, longest) = match self.total {
            Total::Integer(total) => (Total::Integer(total + cost::floor(sum)), Total::Integer(cost::floor(longest))),
            total => (Total::Float(total.to_f64() + sum.to_f64()), Total::Float(longest.to_f64())),
        };
        let longest = self.longest.filter(|&so_far| so_far > longest).unwrap_or(longest);
        *self = Self { reachable: self.reachable + count, total, longest: Some(longest) };
    }
}

/// A shortest route, which is a simple path.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub(crate) nodes: Vec<usize>,
    pub(crate) distance: Total,
    pub(crate) second_cost: Option<f64>,
}

impl Route {
    /// Its nodes, with both ends. [`Network::cost`](crate::Network::cost) gives each leg's cost.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// Its length.
    pub fn distance(&self) -> Total {
        self.distance
    }

    /// The sum of its edges' second costs, if the network has them.
    pub fn second_cost(&self) -> Option<f64> {
        self.second_cost
    }
}

/// The origin that is nearest to a destination.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The origin's node.
    pub origin: usize,
    /// The distance from it to the destination.
    pub distance: Total,
}
