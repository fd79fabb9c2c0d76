//! The passes of a transform, one after the other, whatever the element type.

use std::sync::{Mutex, PoisonError};

use cl_core::{Buffer, Error, Event, Queue, Result};

use crate::layout::{Layout, Piece};
use crate::pass::Pass;
use crate::policy::Recipe;
use crate::problem::Problem;
use crate::step::{Operand, Role, Step};
use crate::{Order, policy};

/// The kernels count transforms and columns in 32 bits.
const MOST_COLUMNS_A_LAUNCH: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub problem: Problem,
    pub variant: &'static str,
    pub column_unit: usize,
    steps: Vec<Step>,
    /// The best that can run in place, where `steps` cannot.
    steps_in_place: Option<Vec<Step>>,
    signs: Buffer<u32>,
    /// Holds the values between passes where the output cannot. Locked until a piece's last pass is enqueued.
    scratch: Option<Mutex<Buffer<u8>>>,
    /// The most columns that a launch through the scratch takes, over all its transforms.
    capacity: usize,
}

impl Pipeline {
    pub(crate) fn build(queue: &Queue, problem: Problem, variant: Option<&str>) -> Result<Self> {
        if let Some(name) = variant.filter(|name| !policy::VARIANTS.contains(name)) {
            return Err(Error::invalid(format!("no variant {name:?}; there are {}", policy::VARIANTS.join(", "))));
        }
        let (variant, steps, steps_in_place) = queue.fit(|limits| {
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
            let build = |Recipe { passes, .. }: &Recipe| {
                let role = |index| Role { first: index == 0, last: index + 1 == passes.len() };
                let step = |(index, pass)| Step::build(queue, limits, &problem, pass, role(index));
                passes.iter().enumerate().map(step).collect::<Result<Vec<_>>>()
            };
            let folds = |recipe: &Recipe| recipe.passes.iter().any(Pass::folds);
            let in_place = recipes.iter().find(|other| folds(recipe) && !folds(other));
            Ok((recipe.name, build(recipe)?, in_place.map(build).transpose()?))
        })?;
        let column_unit = problem.column_unit(queue.limits());
        let output_cannot_hold = problem.format != problem.format.widened() || problem.order != Order::Natural;
        let (scratch, capacity) =
            if steps_in_place.as_ref().unwrap_or(&steps).len().max(steps.len()) > 1 && output_cannot_hold {
                let (scratch, capacity) = allocate_scratch(queue, &problem, column_unit)?;
                (Some(Mutex::new(scratch)), capacity)
            } else {
                (None, MOST_COLUMNS_A_LAUNCH)
            };
        let signs = Buffer::from_slice(queue, &problem.signs)?;
        Ok(Self { problem, variant, column_unit, steps, steps_in_place, signs, scratch, capacity })
    }

    pub(crate) fn queue(&self) -> &Queue {
        self.signs.queue()
    }

    /// Enqueues the transforms of `batch`, which starts at zero and was cut at multiples of the column unit.
    ///
    /// # Safety
    ///
    /// The caller may write to `output`. The operands hold the problem's element type. They are apart or, `in_place`,
    /// start at the same place with the same strides.
    pub(crate) unsafe fn enqueue(
        &self,
        input: Operand,
        output: Operand,
        in_place: bool,
        batch: &Piece,
    ) -> Result<Event> {
        let steps = self.steps_in_place.as_ref().filter(|_| in_place).unwrap_or(&self.steps);
        let scratch = self.scratch.as_ref().filter(|_| steps.len() > 1);
        let mut event = Event::empty();
        for piece in batch.split(scratch.map_or(MOST_COLUMNS_A_LAUNCH, |_| self.capacity), self.column_unit) {
            let (input, output) = (self.part(input, &piece)?, self.part(output, &piece)?);
            let scratch = scratch.map(|scratch| scratch.lock().unwrap_or_else(PoisonError::into_inner));
            let between = scratch.as_ref().map_or(output, |scratch| Operand {
                bytes: scratch.as_view(),
                layout: Layout::packed(output.layout.length, piece.columns.len()),
            });
            for (index, step) in steps.iter().enumerate() {
                let from = if index == 0 { input } else { between };
                let to = if index + 1 == steps.len() { output } else { between };
                // SAFETY: `part` checked the operands' lengths, the scratch holds the largest piece, and it is there
                // whenever the formats differ or the last of several passes reorders. No pass in place folds.
                event = event.then(unsafe { step.launch(from, to, &piece.at_origin(), &self.signs) }?);
            }
        }
        Ok(event)
    }

    fn part<'a>(&self, operand: Operand<'a>, piece: &Piece) -> Result<Operand<'a>> {
        let (span, size) = (operand.layout.span(piece), self.problem.format.bytes());
        Ok(Operand { bytes: operand.bytes.view(span.start * size..span.end * size)?, ..operand })
    }
}

/// The scratch memory, and the capacity that pieces must keep to.
fn allocate_scratch(queue: &Queue, problem: &Problem, column_unit: usize) -> Result<(Buffer<u8>, usize)> {
    let column_bytes = problem.length() as u64 * problem.format.widened().bytes() as u64;
    let capacity = (policy::scratch_bytes(queue.limits()) / column_bytes) as usize;
    let largest = problem.whole.split(capacity, column_unit).next();
    let bytes = largest.map_or(0, |piece| (piece.transforms.len() * piece.columns.len()) as u64 * column_bytes);
    let allowed = queue.limits().max_allocation;
    let len = usize::try_from(bytes).ok().filter(|_| bytes <= allowed);
    let len = len.ok_or_else(|| Error::too_large("the scratch memory of one transform", bytes.into(), allowed))?;
    Ok((Buffer::new(queue, len)?, capacity))
}
