use super::borrowed::Borrowed;
use super::pinned::{PinnedRing, RingShape};
use super::{Region, download, upload};
use crate::{Buffer, Element, Error, Limits, Queue, Result, View, ViewMut};

/// The most that a piece takes on a device that needs copies. Larger pieces are no faster.
const COPIED_PIECE_BYTES: u64 = 256 << 20;

/// An operand on the device.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Staged<V> {
    /// Its memory, from its first element on.
    pub view: V,
    /// Where its rows and planes lie in `view`: at the host's strides if it is used in place, and otherwise packed.
    pub layout: Region,
}

/// Runs device code on pieces of host slices, and reuses its device memory from piece to piece.
///
/// ```
/// use cl_core::Queue;
/// use cl_core::host::{Region, Staging};
///
/// let (input, mut output) = ([1, 2, 3, 4, 5, 6], [0; 6]);
/// let mut staging = Staging::new(&Queue::new()?);
/// for start in [0, 3] {
///     let piece = Region::contiguous(start, 3);
///     staging.run([(&input, piece)], (&mut output, piece), |[from], mut to| to.view.copy_from(from.view))?;
/// }
/// assert_eq!(output, input);
/// # Ok::<(), cl_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Staging {
    inputs: Vec<Option<Buffer<u8>>>,
    output: Option<Buffer<u8>>,
    /// A lane's own pinned memory.
    ring: Option<PinnedRing>,
    queue: Queue,
}

impl Staging {
    /// Staging for `queue`. It allocates nothing until a piece needs it.
    pub fn new(queue: &Queue) -> Self {
        Self { queue: queue.clone(), inputs: Vec::new(), output: None, ring: None }
    }

    pub(super) fn for_lane(queue: Queue) -> Self {
        Self { ring: Some(PinnedRing::new(RingShape::ONE_CORE)), ..Self::new(&queue) }
    }

    pub(super) fn is_lane_on(&self, queue: &Queue) -> bool {
        self.queue == *queue && self.ring.is_some()
    }

    pub(super) fn keep_to(&mut self, limits: &Limits) {
        self.queue = self.queue.with_limits(|own| own.clone_from(limits));
    }

    pub(super) fn queue(&self) -> &Queue {
        &self.queue
    }

    /// How many elements each operand of a piece should span at most; at least 1. Work that cannot be split may
    /// exceed it, up to the device's largest allocation.
    pub fn piece_len<T: Element>(&self) -> usize {
        let limits = self.queue.limits();
        let fitting = limits.max_allocation.min(limits.global_memory / 4);
        let bytes = if limits.shares_host_memory { fitting } else { fitting.min(COPIED_PIECE_BYTES) };
        (usize::try_from(bytes).unwrap_or(usize::MAX) / size_of::<T>()).max(1)
    }

    /// Stages the inputs and the output, calls `work` to enqueue commands on them, and blocks until the host has the
    /// output.
    ///
    /// `work` must write every element of the output's region, and nothing between its rows. After an error, that
    /// region's values are unspecified. However the call ends, the device is done with the slices.
    pub fn run<T: Element, const INPUTS: usize, R, E: From<Error>>(
        &mut self,
        inputs: [(&[T], Region); INPUTS],
        output: (&mut [T], Region),
        work: impl FnOnce([Staged<View<'_, T>>; INPUTS], Staged<ViewMut<'_, T>>) -> Result<R, E>,
    ) -> Result<R, E> {
        self.stage(inputs, output, false, work)
    }

    /// As [`run`](Self::run), where the output starts with the host's values and is changed in place.
    pub fn run_in_place<T: Element, const INPUTS: usize, R, E: From<Error>>(
        &mut self,
        inputs: [(&[T], Region); INPUTS],
        data: (&mut [T], Region),
        work: impl FnOnce([Staged<View<'_, T>>; INPUTS], Staged<ViewMut<'_, T>>) -> Result<R, E>,
    ) -> Result<R, E> {
        self.stage(inputs, data, true, work)
    }

    fn stage<T: Element, const INPUTS: usize, R, E: From<Error>>(
        &mut self,
        inputs: [(&[T], Region); INPUTS],
        output: (&mut [T], Region),
        output_is_read: bool,
        work: impl FnOnce([Staged<View<'_, T>>; INPUTS], Staged<ViewMut<'_, T>>) -> Result<R, E>,
    ) -> Result<R, E> {
        let (size, mut work, mut outcome) = (size_of::<T>(), Some(work), None);
        let inputs = inputs.map(|(host, region)| (bytemuck::cast_slice(host), region));
        let output = (bytemuck::cast_slice_mut(output.0), output.1);
        self.stage_bytes(&inputs, output, size, output_is_read, &mut |inputs, output| {
            let typed = inputs.iter().map(|input| Ok(Staged { view: input.view.cast()?, layout: input.layout }));
            let typed = typed.collect::<Result<Vec<_>>>()?;
            let output = Staged { view: output.view.cast()?, layout: output.layout };
            outcome = work.take().map(|work| work(std::array::from_fn(|index| typed[index]), output));
            Ok(matches!(outcome, Some(Ok(_))))
        })?;
        outcome.expect("the work is called unless staging fails")
    }

    /// All of staging, compiled once for every type and closure. The regions count elements of `size` bytes.
    fn stage_bytes(
        &mut self,
        inputs: &[(&[u8], Region)],
        (output, region): (&mut [u8], Region),
        size: usize,
        output_is_read: bool,
        work: WorkOnBytes<'_>,
    ) -> Result<()> {
        let Self { inputs: spares, output: spare, ring, queue } = self;
        let span_of = |region: &Region| region.span().start * size..region.span().end * size;
        spares.resize_with(inputs.len().max(spares.len()), || None);
        let mut borrowed: Vec<_> = inputs.iter().map(|_| None).collect();
        let mut staged = Vec::with_capacity(inputs.len());
        for ((&(host, region), borrowed), spare) in inputs.iter().zip(&mut borrowed).zip(spares) {
            region.check(host.len() / size)?;
            *borrowed = Borrowed::input(queue, &host[span_of(&region)], size);
            staged.push(if let Some(borrowed) = borrowed {
                Staged { view: borrowed.buffer.as_view(), layout: Region { offset: 0, ..region } }
            } else {
                let mut copy = reserve(queue, spare, region.len() * size)?;
                upload((&mut copy).into(), host, region.in_bytes(size), ring.as_mut())?;
                Staged { view: copy.into(), layout: region.packed() }
            });
        }

        region.check(output.len() / size)?;
        let (output, region) = (&mut output[span_of(&region)], Region { offset: 0, ..region });
        match Borrowed::output(queue, output, size) {
            Ok(mut borrowed) => {
                if work(&staged, Staged { view: borrowed.buffer.as_view_mut(), layout: region })? {
                    borrowed.synchronise()?;
                }
            }
            Err(host) => {
                let mut copy = reserve(queue, spare, region.len() * size)?;
                if output_is_read {
                    upload((&mut copy).into(), host, region.in_bytes(size), ring.as_mut())?;
                }
                if work(&staged, Staged { view: (&mut copy).into(), layout: region.packed() })? {
                    download(copy.as_view(), host, region.in_bytes(size), ring.as_mut())?;
                }
            }
        }
        Ok(())
    }
}

/// Is given the inputs and the output, and returns whether it has succeeded.
type WorkOnBytes<'a> = &'a mut dyn FnMut(&[Staged<View<'_, u8>>], Staged<ViewMut<'_, u8>>) -> Result<bool>;

/// Room for bytes that a host slice holds: in the spare buffer, if that is large enough.
fn reserve<'a>(queue: &Queue, spare: &'a mut Option<Buffer<u8>>, bytes: usize) -> Result<ViewMut<'a, u8>> {
    spare.take_if(|buffer| buffer.len() < bytes);
    let buffer = match spare {
        Some(buffer) => buffer,
        None => spare.insert(Buffer::new(queue, bytes)?),
    };
    buffer.view_mut(..bytes)
}
