use std::marker::PhantomData;
use std::sync::Arc;

use cl_core::host::{Region, in_pieces};
use cl_core::launch::Operands;
use cl_core::{Error, Event, Fallback, Number, Queue, Result, View, ViewMut};

use crate::adder::Adder;
use crate::policy::Variant;

/// A built addition for one element type, and for operands of any length. Threads may share it.
///
/// ```
/// use cl_vector_add::{Buffer, Plan, Queue};
///
/// let queue = Queue::new()?;
/// let plan = Plan::<u8>::new(&queue)?;
/// let mut total = Buffer::from_slice(&queue, &[1, 2, 250])?;
/// let step = Buffer::filled(&queue, 3, 5)?;
/// plan.enqueue_in_place(&mut total, &step)?;
/// plan.enqueue_in_place(&mut total, &step)?;
/// assert_eq!(total.to_vec()?, [11, 12, 4]);
/// # Ok::<(), cl_vector_add::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan<T> {
    queue: Queue,
    adder: Arc<Adder<Queue>>,
    element: PhantomData<T>,
}

impl<T: Number> Plan<T> {
    /// Builds the kernel that suits the device or, if that fails, a [slower one](Self::fallbacks).
    pub fn new(queue: &Queue) -> Result<Self> {
        Self::build(queue, &Variant::ranked(queue.limits()))
    }

    /// The kernels that [`with_variant`](Self::with_variant) can force on this device. They are for testing and
    /// tuning, and their names may change between releases.
    pub fn variants(queue: &Queue) -> Vec<&'static str> {
        let supported = queue.limits().require::<T>().is_ok();
        Variant::ALL.into_iter().filter(|_| supported).map(Variant::name).collect()
    }

    /// Builds one of [`variants`](Self::variants), whether or not it suits the device. It never falls back.
    pub fn with_variant(queue: &Queue, name: &str) -> Result<Self> {
        Self::build(queue, &[Variant::named(name)?])
    }

    /// The kernel that it runs.
    pub fn variant(&self) -> &'static str {
        self.adder.recipe.variant.name()
    }

    /// The faster kernels that did not build or fit on this device, with the reasons. Usually there are none.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.adder.fallbacks.clone()
    }

    /// Enqueues `sum = a + b` on equally long device data, and returns at once.
    pub fn enqueue<'a>(
        &self,
        a: impl Into<View<'a, T>>,
        b: impl Into<View<'a, T>>,
        sum: impl Into<ViewMut<'a, T>>,
    ) -> Result<Event> {
        self.launch(a.into(), b.into(), &sum.into())
    }

    /// Enqueues `a += b` on equally long device data, and returns at once.
    pub fn enqueue_in_place<'a>(&self, a: impl Into<ViewMut<'a, T>>, b: impl Into<View<'a, T>>) -> Result<Event> {
        let a = a.into();
        self.launch(a.as_view(), b.into(), &a)
    }

    /// Computes `sum = a + b` on equally long host slices, in pieces if they do not fit on the device.
    pub fn run(&self, a: &[T], b: &[T], sum: &mut [T]) -> Result<()> {
        check_lengths(a.len(), b.len(), sum.len())?;
        in_pieces(
            &self.queue,
            sum,
            |queue| self.on(queue),
            |plan, staging, place, sum| {
                let all = Region::contiguous(0, sum.len());
                let inputs = [a, b].map(|input| (&input[place.clone()], all));
                staging.run(inputs, (sum, all), |[a, b], sum| plan.enqueue(a.view, b.view, sum.view).map(drop))
            },
        )
    }

    /// Computes `a += b` on equally long host slices, in pieces if they do not fit on the device.
    pub fn run_in_place(&self, a: &mut [T], b: &[T]) -> Result<()> {
        check_lengths(a.len(), b.len(), a.len())?;
        in_pieces(
            &self.queue,
            a,
            |queue| self.on(queue),
            |plan, staging, place, a| {
                let all = Region::contiguous(0, a.len());
                staging.run_in_place([(&b[place], all)], (a, all), |[b], a| {
                    plan.enqueue_in_place(a.view, b.view).map(drop)
                })
            },
        )
    }

    /// The same addition on any queue of this context.
    fn on(&self, queue: &Queue) -> Result<Self> {
        if *queue != self.queue {
            return Self::build(queue, &[self.adder.recipe.variant]);
        }
        Ok(Self { queue: queue.clone(), adder: self.adder.clone(), element: PhantomData })
    }

    fn build(queue: &Queue, variants: &[Variant]) -> Result<Self> {
        Ok(Self { queue: queue.clone(), adder: Adder::build::<T>(queue, variants)?.into(), element: PhantomData })
    }

    fn launch(&self, a: View<'_, T>, b: View<'_, T>, sum: &ViewMut<'_, T>) -> Result<Event> {
        let len = a.len();
        check_lengths(len, b.len(), sum.len())?;
        a.require("the first operand", &self.queue, len)?;
        b.require("the second operand", &self.queue, len)?;
        sum.require("the output", &self.queue, len)?;
        let operands = Operands::new(a.cast()?, sum.as_view().cast()?).with_second_input(b.cast()?);
        // SAFETY: the output is borrowed exclusively, so it is either apart from the inputs or is exactly `a`.
        self.adder.launch(len, |launch| unsafe { launch.enqueue(&operands) })
    }
}

fn check_lengths(a: usize, b: usize, sum: usize) -> Result<()> {
    if a != b {
        return Err(Error::invalid(format!("the operands differ in length: {a} and {b} elements")));
    }
    if sum != a {
        return Err(Error::invalid(format!("the output has {sum} elements, but the operands have {a}")));
    }
    Ok(())
}
