use std::marker::PhantomData;
use std::sync::Arc;

use cl_core::host::{Region, in_pieces};
use cl_core::{Error, Event, Fallback, Kernel, Number, Program, Queue, Result, Source, View, ViewMut};
use cl_kernels::add as kernels;

use crate::policy::{self, Recipe, Variant};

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
    recipe: Recipe,
    kernel: Arc<Kernel>,
    fallbacks: Vec<Fallback>,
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
        let variant = Variant::ALL.into_iter().find(|variant| variant.name() == name);
        let known = || Variant::ALL.map(Variant::name).join(", ");
        let variant = variant.ok_or_else(|| Error::invalid(format!("no variant {name:?}; there are {}", known())))?;
        Self::build(queue, &[variant])
    }

    /// The kernel that it runs.
    pub fn variant(&self) -> &'static str {
        self.recipe.variant.name()
    }

    /// The faster kernels that did not build or fit on this device, with the reasons. Usually there are none.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.fallbacks.clone()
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
            return Self::build(queue, &[self.recipe.variant]);
        }
        Ok(Self { queue: queue.clone(), kernel: self.kernel.clone(), fallbacks: self.fallbacks(), ..*self })
    }

    fn build(queue: &Queue, variants: &[Variant]) -> Result<Self> {
        queue.limits().require::<T>()?;
        let ((recipe, kernel), fallbacks) = queue.fit_first(variants, |&variant, limits| {
            let recipe = policy::recipe(variant, limits, size_of::<T>());
            Ok((recipe, Program::build(queue, &source::<T>(&recipe))?.kernel("add", [recipe.group])?))
        })?;
        Ok(Self { queue: queue.clone(), recipe, kernel: kernel.into(), fallbacks, element: PhantomData })
    }

    fn launch(&self, a: View<'_, T>, b: View<'_, T>, sum: &ViewMut<'_, T>) -> Result<Event> {
        let len = a.len();
        check_lengths(len, b.len(), sum.len())?;
        a.require("the first operand", &self.queue, len)?;
        b.require("the second operand", &self.queue, len)?;
        sum.require("the output", &self.queue, len)?;
        // SAFETY: the kernel touches `len` elements of each view. The output is either apart from the inputs or is
        // exactly `a`, and then each element is read and written by one work-item.
        unsafe { self.kernel.launch([len.div_ceil(self.recipe.elements_per_group)], &[&a, &b, sum, &(len as u64)]) }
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

fn source<T: Number>(recipe: &Recipe) -> Source {
    // Signed overflow is undefined in OpenCL C, and the unsigned sum has the same bits.
    let storage = if T::NAME.starts_with('i') { format!("u{}", T::CL_TYPE) } else { T::CL_TYPE.to_owned() };
    let source = match recipe.variant {
        Variant::Vectors => Source::new(kernels::VECTORS)
            .with_define("GROUP", recipe.group)
            .with_define("ELEMENT_BYTES", size_of::<T>()),
        Variant::Blocks => Source::new(kernels::BLOCKS)
            .with_define("BLOCK", recipe.elements_per_group)
            .with_define("STREAM_FROM", policy::CPU_STREAM_FROM_BYTES / size_of::<T>()),
        Variant::Plain => Source::new(kernels::PLAIN),
    };
    source
        .with_header(cl_kernels::PRELUDE)
        .with_header(kernels::ARITHMETIC)
        .with_define("T", storage)
        .with_define("LANES", recipe.lanes)
        .with_flag("F16", T::NAME == "f16")
        .with_flag("BF16", T::NAME == "bf16")
        .with_flag("F64", T::NAME == "f64")
}
