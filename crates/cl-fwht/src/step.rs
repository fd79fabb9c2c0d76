//! A pass whose kernel has been built.

use cl_core::{Argument, Buffer, Event, Kernel, Limits, LocalMemory, Program, Queue, Result, View};

use crate::layout::{Layout, Piece};
use crate::pass::{Method, Pass, Tile};
use crate::problem::Problem;
use crate::source;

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
    local_memory: Option<LocalMemory>,
}

impl Step {
    pub(crate) fn build(queue: &Queue, limits: &Limits, problem: &Problem, pass: &Pass, role: Role) -> Result<Self> {
        let arithmetic = problem.format.widened();
        let formats = [role.first, role.last].map(|at_end| if at_end { problem.format } else { arithmetic });
        let (source, name, group) = source::of(pass, problem, formats, limits);
        let tile = pass.tile;
        let local_len = matches!(pass.method, Method::Block { .. }).then(|| (1 << tile.bits) + (1 << tile.bits) / 64);
        Ok(Self {
            kernel: Program::build(queue, &source)?.kernel(name, [group])?,
            tile,
            work: [tile.bits, tile.stages, 0, problem.power_bits],
            local_memory: local_len.map(|len| LocalMemory::of::<u8>(len * arithmetic.bytes())),
        })
    }

    /// # Safety
    ///
    /// Both operands have this pass's formats and hold `piece`, which starts at zero, has at most 2³⁰ columns in all,
    /// and was cut at multiples of the problem's column unit. The caller may write to `to`. The operands are apart, or
    /// the same if the pass does not reorder across tiles. `signs` are the problem's.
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
        let mut arguments: Vec<&dyn Argument> =
            vec![&from.bytes, &to.bytes, signs, &strides, &counts, &fields, &self.work, &1f32];
        arguments.extend(self.local_memory.iter().map(|memory| memory as &dyn Argument));
        // SAFETY: these are the kernel's parameters. It touches only places within `counts`, which the operands hold,
        // and each work-group writes only what no other one reads.
        unsafe { self.kernel.launch([self.tile.count(transforms, columns)], &arguments) }
    }
}
