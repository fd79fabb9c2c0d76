//! Addition on the caller's CUDA memory and stream.

use cl_core::cuda::{Call, Loader, Span, Stream};
use cl_core::launch::{Operand, Operands};
use cl_core::{Fallback, Number, Result};

use crate::adder::Adder;
use crate::policy::Variant;

/// An addition on an NVIDIA card, for one element type and any length. Threads and streams may share it, and a launch
/// can be captured in a graph.
///
/// ```no_run
/// use cl_vector_add::CudaPlan;
/// use cl_vector_add::cuda::{Card, Memory, Stream};
///
/// let stream = Stream::default_of(Card::open(0)?);
/// let mut data = Memory::new(stream.card(), 12)?;
/// data.write(0, &[1.0f32, 2.0, 3.0])?;
/// // SAFETY: the memory holds three elements, and outlives the work.
/// unsafe { CudaPlan::new::<f32>(stream)?.launch(stream, 3, data.address(), data.address(), data.address()) }?;
/// stream.finish()?;
/// # Ok::<(), cl_vector_add::Error>(())
/// ```
#[derive(Debug)]
pub struct CudaPlan {
    adder: Adder<Loader>,
}

impl CudaPlan {
    /// Puts the kernel for elements of `T` on the stream's card. Fails with [`Error::NotWarm`](crate::Error::NotWarm)
    /// if it is not there yet, and the stream is being captured.
    pub fn new<T: Number>(stream: Stream) -> Result<Self> {
        Ok(Self { adder: Adder::build::<T>(&Loader::new(stream)?, &Variant::ranked(stream.card().limits()))? })
    }

    /// As [`new`](Self::new), with one of [`Plan::variants`](crate::Plan::variants), to test or time it.
    pub fn with_variant<T: Number>(stream: Stream, name: &str) -> Result<Self> {
        Ok(Self { adder: Adder::build::<T>(&Loader::new(stream)?, &[Variant::named(name)?])? })
    }

    /// The kernel that it runs.
    pub fn variant(&self) -> &'static str {
        self.adder.recipe.variant.name()
    }

    /// The faster kernels that did not build or fit, with the reasons. Usually there are none.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.adder.fallbacks.clone()
    }

    /// Launches `sum = a + b` on `stream`, and returns at once. `sum` may be `a` or `b`, but overlaps them in no other
    /// way. Fails if it does, or if an operand is not on the stream's card.
    ///
    /// # Safety
    ///
    /// Each address starts `len` elements. Until the work is done, they stay allocated, nothing else uses `sum`, and
    /// nothing else writes to the others.
    pub unsafe fn launch(&self, stream: Stream, len: usize, a: u64, b: u64, sum: u64) -> Result<()> {
        let [a, b, sum] = [a, b, sum].map(|address| Span::new(address, len, self.adder.element_bytes));
        let call =
            Call::new(stream, Operands::new(a, sum).with_second_input(b), &[Operand::Input, Operand::SecondInput])?;
        // SAFETY: the caller vouches for the memory, and `call` has checked how it overlaps.
        self.adder.launch(len, |launch| unsafe { call.launch(launch) })
    }
}
