//! Transforms on the caller's CUDA memory and stream.

use cl_core::cuda::{Call, Loader, Span, Stream, Table};
use cl_core::host::Region;
use cl_core::launch::{Driver, Operand, Operands};
use cl_core::{Error, Fallback, Result};

use crate::layout::Piece;
use crate::pipeline::{Batch, Pipeline, sign_table};
use crate::problem::Problem;
use crate::sign_packer::SignPacker;
use crate::{Scalar, Spec, policy};

/// A batch that fills any card, whatever the length.
const LARGE_BATCH: usize = 1 << 20;
const SCRATCH_ALIGNMENT: usize = 16;

/// What a [`CudaPlan`] must be ready for, beyond its [`Spec`].
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct CudaOptions {
    in_place: bool,
    sign_bytes: Option<usize>,
    variant: Option<String>,
}

impl CudaOptions {
    /// A separate output, and the spec's own signs, if any.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the output may also be the input. The two must then have the same strides.
    pub fn with_in_place(self, in_place: bool) -> Self {
        Self { in_place, ..self }
    }

    /// Reads the signs from the card at each [launch](CudaPlan::launch_with_signs), and not from the spec. They are
    /// floats or signed integers of `bytes` each, of which only the sign bit counts.
    pub fn with_signs_on_card(self, bytes: usize) -> Self {
        Self { sign_bytes: Some(bytes), ..self }
    }

    /// Forces one of [`Plan::variants`](crate::Plan::variants), to test or time it. The kernels are then those for
    /// the spec's own batch.
    pub fn with_variant(self, variant: &str) -> Self {
        Self { variant: Some(variant.to_owned()), ..self }
    }
}

/// The kernels for one [`Spec`] on an NVIDIA card, for a batch of any size. Threads and streams may share it.
///
/// It gives the same bits as a [`Plan`](crate::Plan) on that card. A launch builds, allocates and copies nothing, so it
/// can be captured in a graph, and the graph stays valid after the plan is dropped.
///
/// ```no_run
/// use cl_fwht::cuda::{Card, Memory, Stream};
/// use cl_fwht::{CudaPlan, Spec};
///
/// let card = Card::open(0)?;
/// let (stream, rows) = (Stream::default_of(card), 32);
/// let plan = CudaPlan::new::<f32>(stream, &Spec::new(4096))?;
/// let (mut input, output) = (Memory::new(card, rows * 4096 * 4)?, Memory::new(card, rows * 4096 * 4)?);
/// let scratch = Memory::new(card, plan.scratch_bytes(rows))?;
/// input.write(0, &vec![1.0f32; rows * 4096])?;
/// // SAFETY: all three are large enough, and outlive the work.
/// unsafe { plan.launch(stream, rows, input.address(), output.address(), scratch.address()) }?;
/// stream.finish()?;
/// # Ok::<(), cl_fwht::Error>(())
/// ```
#[derive(Debug)]
pub struct CudaPlan {
    problem: Problem,
    /// Each with the largest batch that it was chosen for, in ascending order.
    for_small_batches: Vec<(usize, Pipeline<Loader>)>,
    for_large_batches: Pipeline<Loader>,
    signs: Signs,
    in_place: bool,
}

#[derive(Debug)]
enum Signs {
    /// The spec's, which may be none.
    Fixed(Table),
    OnCard(SignPacker<Loader>),
}

impl CudaPlan {
    /// Checks `spec`, whose batch is ignored, and puts the kernels for elements of `T` on the stream's card.
    ///
    /// Fails with [`Error::NotWarm`] if the stream is being captured and no equal plan is alive.
    pub fn new<T: Scalar>(stream: Stream, spec: &Spec) -> Result<Self> {
        Self::with_options::<T>(stream, spec, &CudaOptions::new())
    }

    /// As [`new`](Self::new), with `options`.
    pub fn with_options<T: Scalar>(stream: Stream, spec: &Spec, options: &CudaOptions) -> Result<Self> {
        let problem_of = |batch| problem::<T>(spec, batch, options);
        let is_forced = options.variant.is_some();
        let problem = problem_of(if is_forced { spec.batch.max(1) } else { LARGE_BATCH })?;
        let loader = Loader::new(stream)?;
        let build = |problem: &Problem| {
            if options.in_place && !is_forced {
                return Pipeline::build_in_place(&loader, problem);
            }
            let pipeline = Pipeline::build(&loader, problem, options.variant.as_deref())?;
            if options.in_place && !pipeline.recipe.runs_in_place() {
                Pipeline::build_in_place(&loader, problem)
            } else {
                Ok(pipeline)
            }
        };
        let small_batches = policy::small_batches(loader.limits(), &problem).into_iter().filter(|_| !is_forced);
        Ok(Self {
            for_small_batches: small_batches
                .map(|batch| Ok((batch, build(&problem_of(batch)?)?)))
                .collect::<Result<_>>()?,
            for_large_batches: build(&problem)?,
            signs: match options.sign_bytes {
                Some(size) => Signs::OnCard(SignPacker::build(&loader, problem.output.rows, size)?),
                None => Signs::Fixed(sign_table(&loader, &problem)?),
            },
            in_place: options.in_place,
            problem,
        })
    }

    /// The kernel that runs a batch of that size.
    pub fn variant(&self, batch: usize) -> &'static str {
        self.pipeline(batch).recipe.name
    }

    /// The faster kernels for such a batch that did not build or fit, with the reasons. Usually there are none.
    pub fn fallbacks(&self, batch: usize) -> Vec<Fallback> {
        self.pipeline(batch).fallbacks.clone()
    }

    /// Whether a batch of any size needs scratch memory. Most plans need none.
    pub fn needs_scratch(&self) -> bool {
        let batches = self.for_small_batches.iter().map(|(batch, _)| *batch);
        batches.chain([usize::MAX]).any(|batch| self.scratch_bytes(batch) > 0)
    }

    /// The scratch memory that a launch of `batch` transforms needs.
    pub fn scratch_bytes(&self, batch: usize) -> usize {
        let between_passes = self.pipeline(batch).scratch_bytes(&self.whole(batch)) as usize;
        (self.packed_sign_bytes() + between_passes).next_multiple_of(SCRATCH_ALIGNMENT)
    }

    /// Launches `batch` transforms on `stream`, and returns at once. The addresses need only be aligned to an element,
    /// and `scratch` to 16 bytes. It is ignored where none is [needed](Self::scratch_bytes).
    ///
    /// Fails if an operand is not on the stream's card, or if two overlap other than as the options allow.
    ///
    /// # Safety
    ///
    /// Each address starts as much memory as the spec and the batch describe. Until the work is done, that stays
    /// allocated, nothing else uses the output or the scratch memory, and nothing writes to the input.
    pub unsafe fn launch(&self, stream: Stream, batch: usize, input: u64, output: u64, scratch: u64) -> Result<()> {
        // SAFETY: the caller's promises are the same, and a null address is refused where signs are needed.
        unsafe { self.launch_with_signs(stream, batch, input, output, scratch, 0) }
    }

    /// As [`launch`](Self::launch), for a plan that takes its [signs from the card](CudaOptions::with_signs_on_card).
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch), with `signs` as another input that has a sign for each position.
    pub unsafe fn launch_with_signs(
        &self,
        stream: Stream,
        batch: usize,
        input: u64,
        output: u64,
        scratch: u64,
        signs: u64,
    ) -> Result<()> {
        let (whole, size) = (self.whole(batch), self.problem.format.bytes());
        let (from, to) = (of_batch(self.problem.input, batch)?, of_batch(self.problem.output, batch)?);
        if whole.is_empty() {
            return Ok(());
        }
        let mut operands =
            Operands::new(Span::new(input, from.span().end, size), Span::new(output, to.span().end, size))
                .with_scratch(Span::new(scratch, self.scratch_bytes(batch) / SCRATCH_ALIGNMENT, SCRATCH_ALIGNMENT));
        let mut table = None;
        match &self.signs {
            Signs::OnCard(packer) => {
                operands = operands.with_second_input(Span::new(signs, packer.length, packer.size))
            }
            Signs::Fixed(fixed) if signs == 0 => table = Some(fixed),
            Signs::Fixed(_) => return Err(Error::invalid("the plan was not made to take signs from the card")),
        }
        let call = Call::new(stream, operands, if self.in_place { &[Operand::Input] } else { &[] })?;
        if let Signs::OnCard(packer) = &self.signs {
            // SAFETY: the caller vouches for the signs and the scratch memory.
            packer.launch(|launch| unsafe { call.launch(launch) })?;
        }
        let work =
            Batch { whole: &whole, input: from, output: to, signs: table, scratch_start: self.packed_sign_bytes() };
        // SAFETY: the caller vouches for the memory. `call` has checked that the operands are apart, unless the plan is
        // for work in place, and then their strides are the same and every pipeline runs in place.
        self.pipeline(batch).launches(&work, |launch| unsafe { call.launch(launch) })
    }

    fn pipeline(&self, batch: usize) -> &Pipeline<Loader> {
        let small = self.for_small_batches.iter().find(|(largest, _)| batch <= *largest);
        small.map_or(&self.for_large_batches, |(_, pipeline)| pipeline)
    }

    fn whole(&self, batch: usize) -> Piece {
        Piece::whole(if self.problem.whole.is_empty() { 0 } else { batch }, self.problem.whole.columns.end)
    }

    fn packed_sign_bytes(&self) -> usize {
        if let Signs::OnCard(packer) = &self.signs { packer.scratch_bytes() } else { 0 }
    }
}

fn problem<T: Scalar>(spec: &Spec, batch: usize, options: &CudaOptions) -> Result<Problem> {
    let mut problem = Problem::new(&spec.clone().with_batch(batch), T::FORMAT)?;
    if options.in_place {
        // Any batch may be launched, whichever the kernels are chosen for.
        problem.check_in_place_for(LARGE_BATCH)?;
    }
    if options.sign_bytes.is_some() {
        if spec.signs.is_some() {
            return Err(Error::invalid("the signs come from the spec or from the card, not from both"));
        }
        // The passes are planned as for any signs.
        problem.signs = vec![0; problem.output.rows.div_ceil(32)];
    }
    Ok(problem)
}

fn of_batch(operand: Region, batch: usize) -> Result<Region> {
    let bytes = operand.plane_stride.checked_mul(batch).and_then(|len| len.checked_mul(size_of::<f64>()));
    let too_many = || Error::invalid(format!("a batch of {batch} has too many elements to count"));
    bytes.map(|_| operand.with_planes(batch, operand.plane_stride)).ok_or_else(too_many)
}

#[test]
fn kernels_for_one_row_are_refused_in_place_if_more_rows_would_not_line_up() {
    let options = CudaOptions::new().with_in_place(true);
    assert!(problem::<f32>(&Spec::new(8).with_row_strides(16, 16), 1, &options).is_ok());
    let refusal = problem::<f32>(&Spec::new(8).with_row_strides(8, 16), 1, &options).unwrap_err();
    assert!(refusal.to_string().contains("set equal strides"), "{refusal}");
}
