//! The shapes of the kernels for a large factor, as plain data. `stack.cl`, `tensor.cl` and `tables.cl` explain the
//! terms.

/// The work-items that share a tensor core instruction.
pub(crate) const WARP: usize = 32;
/// The rows of a patch, and the rows of the stack in a step.
pub(crate) const PATCH_ROWS: usize = 16;
pub(crate) const PATCH_COLUMNS: usize = 8;
/// Local memory is counted in cells of this many values.
pub(crate) const CELL: usize = 4;

/// The matrix that a work-group multiplies by the factor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stack {
    /// The factor's order, doubled for each butterfly stage that it takes over.
    pub order: usize,
    pub width_bits: u32,
    pub stage_bits: u32,
    pub top_start: u32,
    pub group: usize,
    pub band_rows: usize,
}

impl Stack {
    pub(crate) fn width(&self) -> usize {
        1 << self.width_bits
    }

    pub(crate) fn band_cells(&self) -> usize {
        self.band_rows * self.width() / CELL
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tensor {
    pub stack: Stack,
    pub parts: usize,
    pub down: usize,
    pub across: usize,
    pub terms: usize,
    pub slab_steps: usize,
    pub load_ahead: bool,
    pub unrolled: bool,
    pub prefetch_distance: usize,
}

impl Tensor {
    pub(crate) fn steps(&self) -> usize {
        self.stack.order.div_ceil(PATCH_ROWS)
    }

    pub(crate) fn warps_down(&self) -> usize {
        self.stack.band_rows / PATCH_ROWS
    }

    /// The sums that a work-item keeps.
    pub(crate) fn sums(&self) -> usize {
        self.down * self.across * PATCH_ROWS * PATCH_COLUMNS / WARP
    }

    /// The cells that the inputs of one step take. A term is half as large as a value.
    pub(crate) fn step_cells(&self) -> usize {
        self.terms * PATCH_ROWS * self.stack.width() / (2 * CELL)
    }

    pub(crate) fn shared_cells(&self) -> usize {
        (self.slab_steps * self.step_cells()).max(self.stack.band_cells())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tables {
    pub stack: Stack,
    pub terms: usize,
    /// The tables that a step makes.
    pub at_once: usize,
    pub down: usize,
    pub across: usize,
    pub fold: bool,
}

impl Tables {
    pub(crate) fn items_down(&self) -> usize {
        self.stack.group * self.across * CELL / self.stack.width()
    }

    /// The cells that one table and its inputs take.
    pub(crate) fn table_cells(&self) -> usize {
        ((1 << (self.terms - 1)) + self.terms) * self.stack.width() / CELL
    }

    pub(crate) fn shared_cells(&self) -> usize {
        (self.at_once * self.table_cells()).max(self.stack.band_cells()).next_multiple_of(8)
    }
}
