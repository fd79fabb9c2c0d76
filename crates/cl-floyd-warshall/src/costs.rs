//! The weights by which progress adds up unlike kinds of work.

use cl_core::{DeviceKind, Limits};

use crate::weight::Format;

/// What the other parts of a call take, in the updates that the device makes in the same time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Costs {
    /// A group of `update` that finds a panel empty, and ends.
    pub(crate) skipped_tile: u64,
    /// A cell that `extend` makes.
    pub(crate) panel_cell: u64,
    /// A predecessor, on a dense graph and on a sparse one.
    pub(crate) route_cell: u64,
    pub(crate) sparse_route_cell: u64,
    /// The host's passes over a byte of a matrix: getting it to the device, fetching it, and renumbering it.
    pub(crate) sent_byte: u64,
    pub(crate) fetched_byte: u64,
    pub(crate) renumbered_byte: u64,
}

impl Costs {
    /// Beside the plain kernel's slow updates, only routes count.
    pub(crate) const PLAIN: Self = Self {
        skipped_tile: 0,
        panel_cell: 0,
        route_cell: 50,
        sparse_route_cell: 20,
        sent_byte: 0,
        fetched_byte: 0,
        renumbered_byte: 0,
    };

    /// Fitted to solves in `u32`, on an H100 and on a CPU with AVX-512. They shape only the reports of progress.
    pub(crate) fn on(limits: &Limits, format: &Format) -> Self {
        // Weights that are wider than `u32` make fewer updates in the same time.
        let scaled = |updates: u64| (updates * size_of::<u32>() as u64).div_ceil(format.bytes as u64);
        if limits.kind == DeviceKind::Cpu {
            return Self {
                skipped_tile: scaled(500),
                panel_cell: 30,
                route_cell: scaled(350),
                sparse_route_cell: scaled(130),
                sent_byte: scaled(10),
                fetched_byte: 0,
                renumbered_byte: scaled(11),
            };
        }
        // While the host handles a byte, a GPU with more compute units makes more updates.
        let units = limits.compute_units as u64;
        Self {
            skipped_tile: scaled(50_000),
            panel_cell: 128,
            route_cell: scaled(1700),
            sparse_route_cell: scaled(1000),
            sent_byte: scaled(12 * units),
            fetched_byte: if limits.shares_host_memory { 0 } else { scaled(6 * units) },
            renumbered_byte: scaled(6 * units),
        }
    }
}
