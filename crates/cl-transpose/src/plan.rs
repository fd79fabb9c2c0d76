use std::marker::PhantomData;
use std::sync::OnceLock;

use cl_core::host::require_len;
use cl_core::{Element, Error, Event, Fallback, Queue, Result, View, ViewMut};

use crate::launch::Launcher;
use crate::policy::{Task, Variant};
use crate::{Spec, host};

/// A built transposition for one element type and one [`Spec`]. Threads may share it.
///
/// Operands may be longer than the spec needs; the rest is left alone. Plans for other shapes mostly reuse the queue's
/// built programs, so they are cheap to make.
///
/// ```
/// use cl_transpose::{Buffer, Plan, Queue, Spec};
///
/// let queue = Queue::new()?;
/// // Two RGB pixels into three planes, each padded to four bytes.
/// let plan = Plan::<u8>::new(&queue, &Spec::new(2, 3).with_row_strides(3, 4))?;
/// let pixels = Buffer::from_slice(&queue, &[10, 20, 30, 11, 21, 31])?;
/// let mut planes = Buffer::filled(&queue, 12, 0)?;
/// plan.enqueue(&pixels, &mut planes)?;
/// assert_eq!(planes.to_vec()?, [10, 11, 0, 0, 20, 21, 0, 0, 30, 31, 0, 0]);
/// # Ok::<(), cl_transpose::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan<T> {
    /// For the work that the plan was made for: in place, or apart.
    built: Launcher,
    /// For the other, once a call needs it.
    other: OnceLock<Result<Launcher>>,
    element: PhantomData<T>,
}

impl<T: Element> Plan<T> {
    /// Builds the kernel that suits the device and the shape or, if that fails, a [slower one](Self::fallbacks).
    /// Fails if the strides overlap or the size overflows.
    pub fn new(queue: &Queue, spec: &Spec) -> Result<Self> {
        Self::build(queue, Self::task(spec)?, None)
    }

    /// As [`new`](Self::new), but builds the kernel that works in place, and the other only if a call needs it. The
    /// matrices must be square, with the same strides on both sides.
    pub fn new_in_place(queue: &Queue, spec: &Spec) -> Result<Self> {
        let task = Self::task(spec)?;
        task.layout.require_in_place()?;
        Self::build(queue, Task { in_place: true, ..task }, None)
    }

    /// The kernels that [`with_variant`](Self::with_variant) can force on this device for this spec. They are for
    /// testing and tuning, and their names may change between releases.
    pub fn variants(queue: &Queue, spec: &Spec) -> Vec<&'static str> {
        let runs =
            |variant: &Variant| Self::task(spec).is_ok_and(|task| task.recipe(*variant, queue.limits()).is_some());
        Variant::ALL.into_iter().filter(runs).map(Variant::name).collect()
    }

    /// Builds one of [`variants`](Self::variants), whether or not it is the fastest.
    pub fn with_variant(queue: &Queue, spec: &Spec, name: &str) -> Result<Self> {
        let task = Self::task(spec)?;
        let variant = task.variant_named(name, queue.limits())?;
        Self::build(queue, task, Some(variant))
    }

    /// The kernel that it was built with. Work in place and work apart may each have their own.
    pub fn variant(&self) -> &'static str {
        self.built.variant().name()
    }

    /// The faster kernels that did not build or fit on this device, with the reasons. Usually there are none. A call in
    /// place, or in pieces, builds other kernels and can add to them.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.built.fallbacks()
    }

    /// The shortest input that will do: it ends with the last element, not with the padding after it.
    pub fn input_len(&self) -> usize {
        self.built.task().layout.input_len()
    }

    /// The shortest output that will do, in the same way.
    pub fn output_len(&self) -> usize {
        self.built.task().layout.output_len()
    }

    /// Enqueues the transposition of device data, and returns at once.
    pub fn enqueue<'a>(&self, input: impl Into<View<'a, T>>, output: impl Into<ViewMut<'a, T>>) -> Result<Event> {
        self.launcher(false)?.launch(input.into(), &output.into())
    }

    /// Enqueues the transposition of device data in place, with no memory beside it. The matrices must be square, with
    /// the same strides on both sides.
    ///
    /// Unless the plan was [made for this](Self::new_in_place), the first call builds a kernel. Later ones return at once.
    pub fn enqueue_in_place<'a>(&self, data: impl Into<ViewMut<'a, T>>) -> Result<Event> {
        let data = data.into();
        self.launcher(true)?.launch(data.as_view(), &data)
    }

    /// Transposes a host slice into another, in pieces if they do not fit on the device.
    pub fn run(&self, input: &[T], output: &mut [T]) -> Result<()> {
        require_len("the input", input.len(), self.input_len())?;
        require_len("the output", output.len(), self.output_len())?;
        if self.built.task().layout.is_empty() { Ok(()) } else { host::run(self.launcher(false)?, input, output) }
    }

    /// Transposes a host slice in place, in pieces if it does not fit on the device. The matrices must be square, with
    /// the same strides on both sides.
    ///
    /// ```
    /// use cl_transpose::{Plan, Queue, Spec};
    ///
    /// let mut square = [1, 2, 3, 4];
    /// Plan::new_in_place(&Queue::new()?, &Spec::new(2, 2))?.run_in_place(&mut square)?;
    /// assert_eq!(square, [1, 3, 2, 4]);
    /// # Ok::<(), cl_transpose::Error>(())
    /// ```
    pub fn run_in_place(&self, data: &mut [T]) -> Result<()> {
        let launcher = self.launcher(true)?;
        require_len("the data", data.len(), launcher.task().layout.input_len())?;
        if launcher.task().layout.is_empty() { Ok(()) } else { host::run_in_place(launcher, data) }
    }

    fn task(spec: &Spec) -> Result<Task> {
        Ok(Task { layout: spec.layout()?, element_bytes: size_of::<T>(), in_place: false })
    }

    fn build(queue: &Queue, task: Task, forced: Option<Variant>) -> Result<Self> {
        Ok(Self { built: Launcher::new(queue, task, forced)?, other: OnceLock::new(), element: PhantomData })
    }

    fn launcher(&self, in_place: bool) -> Result<&Launcher> {
        let layout = self.built.task().layout;
        if in_place == self.built.task().in_place {
            return Ok(&self.built);
        }
        if in_place {
            layout.require_in_place()?;
        }
        self.other.get_or_init(|| self.built.for_layout(layout, in_place)).as_ref().map_err(Error::clone)
    }
}
