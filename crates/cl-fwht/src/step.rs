//! A pass whose kernel has been built.

use cl_core::host::Region;
use cl_core::launch::{Driver, Launch, Operand, Parameter};
use cl_core::{Limits, Result};

use crate::Order;
use crate::element::Format;
use crate::factor_table::factor_table;
use crate::layout::Piece;
use crate::pass::{Method, Pass};
use crate::problem::Problem;
use crate::range;
use crate::source::{DYADIC, KernelSource, SEQUENCY, SIGNS_ON_LOAD, SIGNS_ON_STORE};

/// Memory that a pass reads or writes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Side {
    operand: Operand,
    pub layout: Region,
    value_bytes: usize,
    /// The byte of the operand from which the layout counts.
    origin: usize,
}

impl Side {
    pub(crate) fn new(operand: Operand, layout: Region, value_bytes: usize, origin: usize) -> Self {
        Self { operand, layout, value_bytes, origin }
    }

    fn parameter<'a, D: Driver>(&self) -> Parameter<'a, D> {
        let (span, byte) = (self.layout.span(), |value: usize| self.origin + value * self.value_bytes);
        Parameter::Part { operand: self.operand, bytes: byte(span.start)..byte(span.end), unit: 1 }
    }
}

/// Where a pass stands among those of its transform.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Role {
    pub first: bool,
    pub last: bool,
}

#[derive(Debug)]
pub(crate) struct Step<D: Driver> {
    kernel: D::Kernel,
    pass: Pass,
    /// The kernel's `work` parameter.
    work: [u32; 4],
    arithmetic: Format,
    scale: f64,
    /// The factor, where the kernel reads it from memory.
    factor: Option<D::Table>,
    order: u32,
    local_bytes: Option<usize>,
}

impl<D: Driver> Step<D> {
    pub(crate) fn build(driver: &D, limits: &Limits, problem: &Problem, pass: &Pass, role: Role) -> Result<Self> {
        let arithmetic = problem.format.widened();
        let formats = [role.first, role.last].map(|at_end| if at_end { problem.format } else { arithmetic });
        let (order, tile) = (problem.factor.order(), pass.tile);
        let work = [tile.bits, tile.stage_mask, flags(problem, role), problem.power_bits];
        let (source, name, group) = KernelSource { pass, problem, limits, formats, work, first: role.first }.assemble();
        Ok(Self {
            kernel: driver.kernel(&source, name, group)?,
            pass: *pass,
            work,
            arithmetic,
            scale: range::scale_of_pass(problem, role.first, role.last),
            factor: factor_table(&problem.factor, &pass.method).map(|table| driver.table(&table)).transpose()?,
            order: order as u32,
            local_bytes: pass.local_len(order).map(|len| len * arithmetic.bytes()),
        })
    }

    /// Hands `submit` the launch for `piece`, which starts at zero, has at most 2³⁰ columns in all, and was cut at
    /// multiples of the problem's column unit.
    ///
    /// The kernel touches only places within `piece`, and each work-group writes only what no other one reads. For that,
    /// both sides have this pass's formats, and are apart, or the same if the pass reorders no further than
    /// a tile and its recipe runs in place.
    pub(crate) fn launch(
        &self,
        from: Side,
        to: Side,
        piece: &Piece,
        signs: Parameter<D>,
        submit: impl FnOnce(Launch<D>) -> Result<()>,
    ) -> Result<()> {
        let (transforms, columns) = (piece.transforms.end, piece.columns.end);
        let strides = [from.layout.plane_stride, from.layout.row_stride, to.layout.plane_stride, to.layout.row_stride]
            .map(|size| size as u64);
        let counts = [transforms, columns, from.layout.rows, self.pass.tile.position_tiles].map(|count| count as u32);
        let fields = self.pass.tile.fields();
        let single_scale = self.scale as f32;
        let scale = match self.arithmetic {
            Format::F64 => Parameter::value(&self.scale),
            Format::I32 => Parameter::value(&1u32),
            Format::F16 | Format::Bf16 | Format::F32 => Parameter::value(&single_scale),
        };
        let mut parameters = vec![
            from.parameter(),
            to.parameter(),
            signs,
            Parameter::value(&strides),
            Parameter::value(&counts),
            Parameter::value(&fields),
            Parameter::value(&self.work),
            scale,
        ];
        parameters.extend(self.factor.iter().map(Parameter::Table));
        // The kernels that take both the factor and their local memory as arguments serve every order.
        if self.factor.is_some() && self.local_bytes.is_some() {
            parameters.push(Parameter::value(&self.order));
        }
        let tiles = self.pass.tiles_a_group(transforms, columns) as u32;
        if let Method::Block(_) = self.pass.method {
            parameters.push(Parameter::value(&tiles));
        }
        parameters.extend(self.local_bytes.map(Parameter::Local));
        submit(Launch { kernel: &self.kernel, groups: self.pass.groups(transforms, columns), parameters: &parameters })
    }
}

fn flags(problem: &Problem, role: Role) -> u32 {
    let signs = match (problem.signs.is_empty(), problem.transposed) {
        (false, false) if role.first => SIGNS_ON_LOAD,
        (false, true) if role.last => SIGNS_ON_STORE,
        _ => 0,
    };
    // The matrices of both other orders are symmetric, so an inverse reorders its output too.
    match problem.order {
        Order::Dyadic if role.last => signs | DYADIC,
        Order::Sequency if role.last => signs | SEQUENCY,
        _ => signs,
    }
}
