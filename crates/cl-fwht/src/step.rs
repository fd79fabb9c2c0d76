//! A pass whose kernel has been built.

use cl_core::{Argument, Buffer, Event, Kernel, Limits, LocalMemory, Program, Queue, Result, View};

use crate::element::Format;
use crate::layout::{Layout, Piece};
use crate::pass::{Method, Pass, Tile};
use crate::problem::{Problem, minus_bits};
use crate::source::KernelSource;
use crate::{Factor, Order};

// The flags of `pass.cl`.
const SIGNS_ON_LOAD: u32 = 1;
const SIGNS_ON_STORE: u32 = 2;
const DYADIC: u32 = 4;
const SEQUENCY: u32 = 8;

/// Memory that a pass reads or writes, from its first element on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub bytes: View<'a, u8>,
    pub layout: Layout,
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
    tile: Tile,
    /// The kernel's `work` parameter.
    work: [u32; 4],
    arithmetic: Format,
    scale: f64,
    factor: Option<(Buffer<u8>, u32)>,
    local_memory: Option<LocalMemory>,
}

impl Step {
    pub(crate) fn build(queue: &Queue, limits: &Limits, problem: &Problem, pass: &Pass, role: Role) -> Result<Self> {
        let arithmetic = problem.format.widened();
        let formats = [role.first, role.last].map(|at_end| if at_end { problem.format } else { arithmetic });
        let (order, tile) = (problem.factor.order(), pass.tile);
        let work = [tile.bits, tile.stages, flags(problem, role), problem.power_bits];
        let (source, name, group) = KernelSource { pass, problem, limits, formats, work }.assemble();
        let (factor, local_len) = match pass.method {
            Method::Tile { .. } | Method::Fused { .. } => (None, None),
            Method::Block { .. } => (None, Some((1 << tile.bits) + (1 << tile.bits) / 64)),
            Method::Factor { .. } => {
                let table = Buffer::from_slice(queue, &factor_table(&problem.factor))?;
                (Some((table, order as u32)), Some(order << tile.bits))
            }
        };
        Ok(Self {
            kernel: Program::build(queue, &source)?.kernel(name, [group])?,
            tile,
            work,
            arithmetic,
            scale: if role.last { problem.scale } else { 1.0 },
            factor,
            local_memory: local_len.map(|len| LocalMemory::of::<u8>(len * arithmetic.bytes())),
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
        let strides = [from.layout.pitch, from.layout.step, to.layout.pitch, to.layout.step].map(|size| size as u64);
        let counts = [transforms, columns, from.layout.length, self.tile.position_tiles].map(|count| count as u32);
        let fields = self.tile.fields();
        let scale: &dyn Argument = match self.arithmetic {
            Format::F64 => &self.scale,
            Format::I32 => &1u32,
            Format::F16 | Format::Bf16 | Format::F32 => &(self.scale as f32),
        };
        let mut arguments: Vec<&dyn Argument> =
            vec![&from.bytes, &to.bytes, signs, &strides, &counts, &fields, &self.work, scale];
        if let Some((table, order)) = &self.factor {
            arguments.extend([table as &dyn Argument, order]);
        }
        arguments.extend(self.local_memory.iter().map(|memory| memory as &dyn Argument));
        // SAFETY: these are the kernel's parameters. It touches only places within `counts`, which the operands hold,
        // and each work-group writes only what no other one reads.
        unsafe { self.kernel.launch([self.tile.count(transforms, columns)], &arguments) }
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

/// The entries as `factor.cl` reads them.
fn factor_table(factor: &Factor) -> Vec<u8> {
    let order = factor.order();
    let column = |rows: &[i8], column| minus_bits(rows.iter().skip(column).step_by(order)) as u8;
    factor.entries().chunks(8 * order).flat_map(|rows| (0..order).map(move |index| column(rows, index))).collect()
}
