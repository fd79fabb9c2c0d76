//! A pass whose kernel has been built.

use cl_core::host::Region;
use cl_core::{Argument, Buffer, Event, Kernel, Limits, LocalMemory, Program, Queue, Result, View};

use crate::Order;
use crate::element::Format;
use crate::factor_table::factor_table;
use crate::layout::Piece;
use crate::pass::{Method, Pass};
use crate::problem::Problem;
use crate::source::{DYADIC, KernelSource, SEQUENCY, SIGNS_ON_LOAD, SIGNS_ON_STORE};

/// Memory that a pass reads or writes, from its first element on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub bytes: View<'a, u8>,
    pub layout: Region,
}

/// Where a pass stands among those of its transform.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Role {
    pub first: bool,
    pub last: bool,
}

#[derive(Debug)]
pub(crate) struct Step {
    kernel: Kernel,
    pass: Pass,
    /// The kernel's `work` parameter.
    work: [u32; 4],
    arithmetic: Format,
    scale: f64,
    /// The factor, where the kernel reads it from memory.
    factor: Option<Buffer<u8>>,
    order: u32,
    local_memory: Option<LocalMemory>,
}

impl Step {
    pub(crate) fn build(queue: &Queue, limits: &Limits, problem: &Problem, pass: &Pass, role: Role) -> Result<Self> {
        let arithmetic = problem.format.widened();
        let formats = [role.first, role.last].map(|at_end| if at_end { problem.format } else { arithmetic });
        let (order, tile) = (problem.factor.order(), pass.tile);
        let work = [tile.bits, tile.stages, flags(problem, role), problem.power_bits];
        let (source, name, group) = KernelSource { pass, problem, limits, formats, work }.assemble();
        Ok(Self {
            kernel: Program::build(queue, &source)?.kernel(name, [group])?,
            pass: *pass,
            work,
            arithmetic,
            scale: if role.last { problem.scale } else { 1.0 },
            factor: factor_table(&problem.factor, &pass.method)
                .map(|table| Buffer::from_slice(queue, &table))
                .transpose()?,
            order: order as u32,
            local_memory: pass.local_len(order).map(|len| LocalMemory::of::<u8>(len * arithmetic.bytes())),
        })
    }

    /// # Safety
    ///
    /// Both operands have this pass's formats and hold `piece`, which starts at zero, has at most 2³⁰ columns in all,
    /// and was cut at multiples of the problem's column unit. The caller may write to `to`. The operands are apart, or
    /// the same if the pass neither reorders across tiles nor folds. `signs` are the problem's.
    pub(crate) unsafe fn launch(
        &self,
        from: Operand,
        to: Operand,
        piece: &Piece,
        signs: &Buffer<u32>,
    ) -> Result<Event> {
        let (transforms, columns) = (piece.transforms.end, piece.columns.end);
        let strides = [from.layout.plane_stride, from.layout.row_stride, to.layout.plane_stride, to.layout.row_stride]
            .map(|size| size as u64);
        let counts = [transforms, columns, from.layout.rows, self.pass.tile.position_tiles].map(|count| count as u32);
        let fields = self.pass.tile.fields();
        let scale: &dyn Argument = match self.arithmetic {
            Format::F64 => &self.scale,
            Format::I32 => &1u32,
            Format::F16 | Format::Bf16 | Format::F32 => &(self.scale as f32),
        };
        let mut arguments: Vec<&dyn Argument> =
            vec![&from.bytes, &to.bytes, signs, &strides, &counts, &fields, &self.work, scale];
        arguments.extend(self.factor.iter().map(|table| table as &dyn Argument));
        // The kernels that take both the factor and their local memory as arguments serve every order.
        if self.factor.is_some() && self.local_memory.is_some() {
            arguments.push(&self.order);
        }
        let tiles = self.pass.tiles_a_group(transforms, columns) as u32;
        if let Method::Block(_) = self.pass.method {
            arguments.push(&tiles);
        }
        arguments.extend(self.local_memory.iter().map(|memory| memory as &dyn Argument));
        // SAFETY: these are the kernel's parameters. It touches only places within `counts`, which the operands hold,
        // and each work-group writes only what no other one reads.
        unsafe { self.kernel.launch([self.pass.groups(transforms, columns)], &arguments) }
    }
}

fn flags(problem: &Problem, role: Role) -> u32 {
    let signs = match (problem.signs.is_empty(), problem.inverse) {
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
