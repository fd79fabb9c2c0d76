//! The passes of a transform, one after the other, whatever the element type.

use cl_core::{Buffer, Error, Event, Queue, Result};

use crate::layout::Piece;
use crate::policy;
use crate::problem::Problem;
use crate::step::{Operand, Role, Step};

/// The kernels count transforms and columns in 32 bits.
const MOST_COLUMNS_A_LAUNCH: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub problem: Problem,
    pub variant: &'static str,
    pub column_unit: usize,
    steps: Vec<Step>,
    signs: Buffer<u32>,
}

impl Pipeline {
    pub(crate) fn build(queue: &Queue, problem: Problem, variant: Option<&str>) -> Result<Self> {
        let (variant, steps) = queue.fit(|limits| {
            let recipes = policy::recipes(limits, &problem);
            let Some(recipe) = recipes.iter().find(|recipe| variant.is_none_or(|name| name == recipe.name)) else {
                let names: Vec<_> = recipes.iter().map(|recipe| recipe.name).collect();
                return Err(Error::unsupported(match variant {
                    Some(name) => {
                        format!("no variant {name:?} runs this transform here; these do: {}", names.join(", "))
                    }
                    None => format!("{} bytes of local memory are too few for this transform", limits.local_memory),
                }));
            };
            let steps = recipe.passes.iter().enumerate().map(|(index, pass)| {
                let role = Role { first: index == 0, last: index + 1 == recipe.passes.len() };
                Step::build(queue, limits, &problem, pass, role)
            });
            Ok((recipe.name, steps.collect::<Result<Vec<_>>>()?))
        })?;
        let column_unit = problem.column_unit(queue.limits());
        let signs = Buffer::new(queue, 0)?;
        Ok(Self { problem, variant, column_unit, steps, signs })
    }

    pub(crate) fn queue(&self) -> &Queue {
        self.signs.queue()
    }

    /// Enqueues the transforms of `batch`, which starts at zero and was cut at multiples of the column unit.
    ///
    /// # Safety
    ///
    /// The caller may write to `output`. The operands hold the problem's element type, and are either apart or start
    /// at the same place with the same strides.
    pub(crate) unsafe fn enqueue(&self, input: Operand, output: Operand, batch: &Piece) -> Result<Event> {
        let mut event = Event::empty();
        for piece in batch.split(MOST_COLUMNS_A_LAUNCH, self.column_unit) {
            let (input, output) = (self.part(input, &piece)?, self.part(output, &piece)?);
            for (index, step) in self.steps.iter().enumerate() {
                let from = if index == 0 { input } else { output };
                // SAFETY: `part` checked the operands' lengths.
                event = event.then(unsafe { step.launch(from, output, &piece.at_origin(), &self.signs) }?);
            }
        }
        Ok(event)
    }

    fn part<'a>(&self, operand: Operand<'a>, piece: &Piece) -> Result<Operand<'a>> {
        let (span, size) = (operand.layout.span(piece), self.problem.format.bytes());
        Ok(Operand { bytes: operand.bytes.view(span.start * size..span.end * size)?, ..operand })
    }
}
