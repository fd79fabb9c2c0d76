//! Transposition on the caller's CUDA memory and stream.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cl_core::cuda::{Call, Card, Loader, Span, Stream};
use cl_core::launch::Operands;
use cl_core::{Element, Error, Fallback, Result};
use lru::LruCache;

use crate::Spec;
use crate::policy::Task;
use crate::transposer::Transposer;

/// Choosing a shape's kernel takes longer than launching it, so the choice is kept for this many.
const KEPT_SHAPES: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

/// Between them, these take every kernel that matrices without padding do: small, narrow, flat, square and tall.
const TYPICAL_SHAPES: [(usize, usize); 5] = [(4, 4), (1 << 16, 3), (3, 1 << 16), (512, 512), (4096, 4096)];

/// Transpositions on an NVIDIA card, for one element size and any shape. Threads and streams may share it, and a launch
/// can be captured in a graph.
///
/// ```no_run
/// use cl_transpose::cuda::{Card, Memory, Stream};
/// use cl_transpose::{CudaPlan, Spec};
///
/// let stream = Stream::default_of(Card::open(0)?);
/// let (mut input, output) = (Memory::new(stream.card(), 6)?, Memory::new(stream.card(), 6)?);
/// input.write(0, &[1u8, 2, 3, 4, 5, 6])?;
/// // SAFETY: both hold six elements, and outlive the work.
/// unsafe { CudaPlan::new::<u8>(stream)?.launch(stream, &Spec::new(2, 3), input.address(), output.address()) }?;
/// stream.finish()?;
/// # Ok::<(), cl_transpose::Error>(())
/// ```
#[derive(Debug)]
pub struct CudaPlan {
    card: Card,
    element_bytes: usize,
    forced: Option<String>,
    recent: Mutex<LruCache<Spec, Arc<Transposer<Loader>>>>,
}

impl CudaPlan {
    /// Puts the kernels for elements of `T`'s size on the stream's card, so that no shape without padding needs a build.
    /// Fails with [`Error::NotWarm`] if they are not there yet, and the stream is being captured.
    pub fn new<T: Element>(stream: Stream) -> Result<Self> {
        let loader = Loader::new(stream)?;
        for (rows, columns) in TYPICAL_SHAPES {
            Transposer::build(&loader, task(&Spec::new(rows, columns), size_of::<T>())?, None)?;
        }
        Ok(Self::empty::<T>(stream.card(), None))
    }

    /// A plan that forces one of [`Plan::variants`](crate::Plan::variants), to test or time it. It builds on first use.
    pub fn with_variant<T: Element>(stream: Stream, name: &str) -> Self {
        Self::empty::<T>(stream.card(), Some(name.to_owned()))
    }

    /// The kernel that runs `spec`.
    pub fn variant(&self, stream: Stream, spec: &Spec) -> Result<&'static str> {
        Ok(self.transposer(stream, spec)?.recipe.variant.name())
    }

    /// The faster kernels for `spec` that did not build or fit, with the reasons. Usually there are none.
    pub fn fallbacks(&self, stream: Stream, spec: &Spec) -> Result<Vec<Fallback>> {
        Ok(self.transposer(stream, spec)?.fallbacks.clone())
    }

    /// Launches the transposition that `spec` describes on `stream`, and returns at once. The first launch with padded
    /// rows can build a kernel. Fails if the operands overlap, or if one is not on the stream's card.
    ///
    /// # Safety
    ///
    /// Each address starts as much memory as `spec` describes. Until the work is done, that stays allocated, nothing else
    /// uses the output, and nothing writes to the input.
    pub unsafe fn launch(&self, stream: Stream, spec: &Spec, input: u64, output: u64) -> Result<()> {
        let (transposer, size) = (self.transposer(stream, spec)?, self.element_bytes);
        let layout = &transposer.task.layout;
        let operands =
            Operands::new(Span::new(input, layout.input_len(), size), Span::new(output, layout.output_len(), size));
        let call = Call::new(stream, operands, &[])?;
        // SAFETY: the caller vouches for the memory, and `call` has checked that the operands are apart.
        transposer.launch(output as usize / size, |launch| unsafe { call.launch(launch) })
    }

    fn empty<T>(card: Card, forced: Option<String>) -> Self {
        Self { card, element_bytes: size_of::<T>(), forced, recent: Mutex::new(LruCache::new(KEPT_SHAPES)) }
    }

    fn transposer(&self, stream: Stream, spec: &Spec) -> Result<Arc<Transposer<Loader>>> {
        if stream.card() != self.card {
            let (planned, given) = (self.card.ordinal(), stream.card().ordinal());
            return Err(Error::invalid(format!("the plan is for card {planned}, and the stream is on card {given}")));
        }
        if let Some(kept) = self.recent().get(spec) {
            return Ok(kept.clone());
        }
        let task = task(spec, self.element_bytes)?;
        let forced = self.forced.as_ref().map(|name| task.variant_named(name, self.card.limits())).transpose()?;
        let transposer = Arc::new(Transposer::build(&Loader::new(stream)?, task, forced)?);
        self.recent().put(*spec, transposer.clone());
        Ok(transposer)
    }

    fn recent(&self) -> MutexGuard<'_, LruCache<Spec, Arc<Transposer<Loader>>>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn task(spec: &Spec, element_bytes: usize) -> Result<Task> {
    Ok(Task { layout: spec.layout()?, element_bytes, in_place: false })
}

#[cfg(test)]
mod tests {
    use cl_core::launch::Driver;
    use cl_core::{Limits, Source};

    use super::*;

    /// Its kernels are their sources.
    #[derive(Debug)]
    struct Sources(Limits);

    impl Driver for Sources {
        type Kernel = Source;
        type Table = ();

        fn limits(&self) -> &Limits {
            &self.0
        }

        fn kernel(&self, source: &Source, _: &str, _: usize) -> Result<Source> {
            Ok(source.clone())
        }

        fn table(&self, _: &[u8]) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn the_typical_shapes_build_the_kernel_of_every_other() {
        let mut driver = Sources(Limits::typical_gpu());
        driver.0.ptx = Some(9);
        let sides = [1, 2, 3, 17, 64, 100, 129, 200, 201, 999, 1000, 4096, 11008, 100_003];
        for size in [1, 2, 4, 8, 16] {
            let source = |spec: Spec| {
                let transposer = Transposer::build(&driver, task(&spec, size).unwrap(), None).unwrap();
                transposer.launch(0, |launch| Ok(Some(launch.kernel.clone()))).unwrap()
            };
            let built = TYPICAL_SHAPES.map(|(rows, columns)| source(Spec::new(rows, columns)));
            for (rows, columns) in sides.into_iter().flat_map(|rows| sides.map(|columns| (rows, columns))) {
                assert!(
                    built.contains(&source(Spec::new(rows, columns).with_batch(3))),
                    "{rows} x {columns} of {size}"
                );
            }
        }
    }
}
