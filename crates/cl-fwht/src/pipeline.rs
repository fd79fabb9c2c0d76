//! The passes of a transform, one after the other, whatever the element type.

use std::sync::{Mutex, OnceLock, PoisonError};

use cl_core::{Buffer, Error, Event, Fallback, Queue, Result};

use crate::candidate::Candidate;
use crate::layout::Piece;
use crate::policy::Recipe;
use crate::problem::Problem;
use crate::step::{Operand, Role, Step};
use crate::{Order, policy};

/// The kernels count transforms and columns in 32 bits.
const MOST_COLUMNS_A_LAUNCH: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub problem: Problem,
    pub column_unit: usize,
    built: Built,
    /// The best that can run in place, where `built` cannot. It is built on first need.
    built_in_place: OnceLock<Built>,
    signs: Buffer<u32>,
}

/// A recipe whose kernels are ready.
#[derive(Debug)]
struct Built {
    recipe: Recipe,
    steps: Vec<Step>,
    scratch: Option<Scratch>,
    fallbacks: Vec<Fallback>,
}

/// Holds the values between passes where the output cannot.
#[derive(Debug)]
struct Scratch {
    /// Locked until a piece's last pass is enqueued.
    memory: Mutex<Buffer<u8>>,
    /// The most columns that a piece may have, over all its transforms.
    capacity: usize,
}

impl Pipeline {
    pub(crate) fn build(queue: &Queue, problem: Problem, variant: Option<&str>) -> Result<Self> {
        let built = match variant {
            None => Built::first_of(queue, &problem, |_| true)?,
            Some(name) => {
                check_variant(queue, &problem, name)?;
                Built::first_of(queue, &problem, |recipe| recipe.name == name)?
            }
        };
        let (column_unit, signs) = (problem.column_unit(queue.limits()), Buffer::from_slice(queue, &problem.signs)?);
        Ok(Self { problem, column_unit, built, built_in_place: OnceLock::new(), signs })
    }

    pub(crate) fn variant(&self) -> &'static str {
        self.built.recipe.name
    }

    pub(crate) fn fallbacks(&self) -> Vec<Fallback> {
        let in_place = self.built_in_place.get().into_iter().flat_map(|built| &built.fallbacks);
        let more = in_place.filter(|fallback| !self.built.fallbacks.contains(fallback));
        self.built.fallbacks.iter().chain(more).cloned().collect()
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
        let Built { steps, scratch, .. } = if in_place { self.for_work_in_place()? } else { &self.built };
        let capacity = scratch.as_ref().map_or(MOST_COLUMNS_A_LAUNCH, |scratch| scratch.capacity);
        let mut event = Event::empty();
        for piece in batch.split(capacity, self.column_unit) {
            let (input, output) = (self.part(input, &piece)?, self.part(output, &piece)?);
            let scratch = scratch.as_ref().map(|scratch| scratch.memory.lock().unwrap_or_else(PoisonError::into_inner));
            let between = scratch.as_ref().map_or(output, |scratch| Operand {
                bytes: scratch.as_view(),
                layout: piece.of(&output.layout).packed(),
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

    fn for_work_in_place(&self) -> Result<&Built> {
        if !self.built.recipe.folds() {
            return Ok(&self.built);
        }
        if let Some(built) = self.built_in_place.get() {
            return Ok(built);
        }
        let built = Built::first_of(self.queue(), &self.problem, |recipe| !recipe.folds())?;
        Ok(self.built_in_place.get_or_init(|| built))
    }

    fn part<'a>(&self, operand: Operand<'a>, piece: &Piece) -> Result<Operand<'a>> {
        let (span, size) = (piece.of(&operand.layout).span(), self.problem.format.bytes());
        Ok(Operand { bytes: operand.bytes.view(span.start * size..span.end * size)?, ..operand })
    }
}

fn check_variant(queue: &Queue, problem: &Problem, name: &str) -> Result<()> {
    if !policy::VARIANTS.contains(&name) {
        return Err(Error::invalid(format!("no variant {name:?}; there are {}", policy::VARIANTS.join(", "))));
    }
    let names: Vec<_> = policy::recipes(queue.limits(), problem).iter().map(|recipe| recipe.name).collect();
    if !names.contains(&name) {
        let names = names.join(", ");
        return Err(Error::unsupported(format!("no variant {name:?} runs this transform here; these do: {names}")));
    }
    Ok(())
}

impl Built {
    /// The first of the `wanted` recipes that builds and fits.
    fn first_of(queue: &Queue, problem: &Problem, wanted: impl Fn(&Recipe) -> bool) -> Result<Self> {
        let candidates = Candidate::list(queue.limits(), problem, wanted)?;
        let ((recipe, steps), fallbacks) = queue.fit_first(candidates, |candidate, limits| {
            let (recipe, limits) = candidate.plan(limits, problem)?;
            let role = |index| Role { first: index == 0, last: index + 1 == recipe.passes.len() };
            let step = |(index, pass)| Step::build(queue, &limits, problem, pass, role(index));
            let steps = recipe.passes.iter().enumerate().map(step).collect::<Result<Vec<_>>>()?;
            Ok((recipe, steps))
        })?;
        let output_cannot_hold = problem.format != problem.format.widened() || problem.order != Order::Natural;
        let scratch = (steps.len() > 1 && output_cannot_hold).then(|| Scratch::new(queue, problem)).transpose()?;
        Ok(Self { recipe, steps, scratch, fallbacks })
    }
}

impl Scratch {
    fn new(queue: &Queue, problem: &Problem) -> Result<Self> {
        let column_bytes = problem.length() as u64 * problem.format.widened().bytes() as u64;
        let capacity = (policy::scratch_bytes(queue.limits()) / column_bytes) as usize;
        let largest = problem.whole.split(capacity, problem.column_unit(queue.limits())).next();
        let bytes = largest.map_or(0, |piece| (piece.transforms.len() * piece.columns.len()) as u64 * column_bytes);
        let allowed = queue.limits().max_allocation;
        let len = usize::try_from(bytes).ok().filter(|_| bytes <= allowed);
        let len = len.ok_or_else(|| Error::too_large("the scratch memory of one transform", bytes.into(), allowed))?;
        Ok(Self { memory: Mutex::new(Buffer::new(queue, len)?), capacity })
    }
}
