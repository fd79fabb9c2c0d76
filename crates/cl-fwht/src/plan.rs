use std::marker::PhantomData;

use cl_core::host::{Cores, Region, Staging, require_len};
use cl_core::{Error, Event, Fallback, Queue, Result, View, ViewMut};

use crate::host::plan::check_fits;
use crate::layout::Piece;
use crate::problem::Problem;
use crate::queued::Queued;
use crate::{Scalar, Spec, policy};

/// The compiled kernels for one [`Spec`], to run any number of times. Threads may share it.
///
/// Each method gives the same bits on every run. Operands may be longer than it needs; the rest is left untouched.
///
/// ```
/// use cl_fwht::{Buffer, Plan, Queue, Spec};
///
/// let queue = Queue::new()?;
/// let plan = Plan::<f32>::new(&queue, &Spec::new(4).with_batch(2))?;
/// let mut data = Buffer::from_slice(&queue, &[1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 3.0, 4.0])?;
/// let event = plan.enqueue_in_place(&mut data)?;
/// println!("{:?} with the {} kernel", event.device_time()?, plan.variant());
/// assert_eq!(data.to_vec()?, [4.0, 0.0, 0.0, 0.0, 10.0, -2.0, -4.0, 0.0]);
/// # Ok::<(), cl_fwht::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan<T> {
    queued: Queued,
    element: PhantomData<T>,
}

impl<T: Scalar> Plan<T> {
    /// Checks `spec`, and builds the kernels that suit the queue's device or, if that fails,
    /// [slower ones](Self::fallbacks). Where work in place needs other kernels, its first call builds them.
    pub fn new(queue: &Queue, spec: &Spec) -> Result<Self> {
        Self::build(queue, spec, None)
    }

    /// As [`new`](Self::new), with one of the [`variants`](Self::variants), to test or time it. It falls back
    /// only to the same variant without inline PTX.
    pub fn with_variant(queue: &Queue, spec: &Spec, variant: &str) -> Result<Self> {
        Self::build(queue, spec, Some(variant))
    }

    /// The kernel variants that can run `spec` on the device, the default first; none if `spec` is invalid. The names
    /// may change between releases.
    pub fn variants(queue: &Queue, spec: &Spec) -> Vec<&'static str> {
        let recipes = Self::check(queue, spec).map(|problem| policy::recipes(queue.limits(), &problem));
        recipes.unwrap_or_default().iter().map(|recipe| recipe.name).collect()
    }

    /// The kernel that it runs. In place, a related one may run instead.
    pub fn variant(&self) -> &'static str {
        self.queued.variant()
    }

    /// The faster kernels that have not built or fitted on this device, with the reasons. Usually there are none.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.queued.fallbacks()
    }

    /// The elements that the input spans, from its first to its last.
    pub fn input_len(&self) -> usize {
        self.problem().input.span().end
    }

    /// The elements that the output spans, and the data of a transform in place.
    pub fn output_len(&self) -> usize {
        self.problem().output.span().end
    }

    /// Enqueues the transform of device data, and returns at once.
    pub fn enqueue<'i, 'o>(&self, input: impl Into<View<'i, T>>, output: impl Into<ViewMut<'o, T>>) -> Result<Event> {
        let (input, output, problem) = (input.into(), output.into(), self.problem());
        input.require("the input", self.queued.queue(), self.input_len())?;
        output.require("the output", self.queued.queue(), self.output_len())?;
        self.launch((Some(input), problem.input), (output, problem.output), &problem.whole)
    }

    /// As [`enqueue`](Self::enqueue), in place. The input and the output must have the same stride.
    pub fn enqueue_in_place<'d>(&self, data: impl Into<ViewMut<'d, T>>) -> Result<Event> {
        let (data, problem) = (data.into(), self.problem());
        problem.check_in_place()?;
        data.require("the data", self.queued.queue(), self.output_len())?;
        self.launch((None, problem.input), (data, problem.output), &problem.whole)
    }

    /// Transforms host data, and blocks until it is done. A batch that the device cannot hold is done in pieces, so
    /// only one transform needs to fit. If an `i32` result does not fit that type, it fails and writes nothing.
    pub fn run(&self, input: &[T], output: &mut [T]) -> Result<()> {
        require_len("the input", input.len(), self.input_len())?;
        require_len("the output", output.len(), self.output_len())?;
        check_fits(self.problem(), input, Cores::all())?;
        let (mut staging, problem) = (Staging::new(self.queued.queue()), self.problem());
        for piece in self.pieces(&staging)? {
            let (from, to) = (piece.of(&problem.input), piece.of(&problem.output));
            staging.run([(input, from)], (output, to), |[from], to| {
                self.launch((Some(from.view), from.layout), (to.view, to.layout), &piece.at_origin())
            })?;
        }
        Ok(())
    }

    /// As [`run`](Self::run), in place. The input and the output must have the same stride.
    pub fn run_in_place(&self, data: &mut [T]) -> Result<()> {
        let (mut staging, problem) = (Staging::new(self.queued.queue()), self.problem());
        problem.check_in_place()?;
        require_len("the data", data.len(), self.output_len())?;
        check_fits(problem, data, Cores::all())?;
        for piece in self.pieces(&staging)? {
            staging.run_in_place([], (data, piece.of(&problem.output)), |[], data| {
                let mut input = data.layout;
                input.rows = problem.input.rows;
                self.launch((None, input), (data.view, data.layout), &piece.at_origin())
            })?;
        }
        Ok(())
    }

    fn check(queue: &Queue, spec: &Spec) -> Result<Problem> {
        let problem = Problem::new(spec, T::FORMAT)?;
        queue.limits().require::<T>()?;
        Ok(problem)
    }

    fn build(queue: &Queue, spec: &Spec, variant: Option<&str>) -> Result<Self> {
        Ok(Self { queued: Queued::build(queue, Self::check(queue, spec)?, variant)?, element: PhantomData })
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.queued.problem
    }

    fn pieces(&self, staging: &Staging) -> Result<impl Iterator<Item = Piece> + use<T>> {
        let (problem, allowed) = (self.problem(), self.queued.queue().limits().max_allocation);
        let needed = problem.length() as u128 * size_of::<T>() as u128;
        if needed > allowed.into() && !problem.whole.is_empty() {
            return Err(Error::too_large(format!("one transform of length {}", problem.length()), needed, allowed));
        }
        Ok(problem.whole.split(staging.piece_len::<T>() / problem.length(), self.queued.column_unit()))
    }

    /// Without an input view, the output is read, and the caller has made sure that the strides are the same.
    fn launch(
        &self,
        (input, from): (Option<View<T>>, Region),
        (output, to): (ViewMut<T>, Region),
        piece: &Piece,
    ) -> Result<Event> {
        let (in_place, output) = (input.is_none(), output.as_view().cast()?);
        let input = input.map_or(Ok(output), View::cast)?;
        // SAFETY: the output is borrowed exclusively, so the input is either apart from it or the output itself.
        unsafe { self.queued.enqueue((input, from), (output, to), in_place, piece) }
    }
}
