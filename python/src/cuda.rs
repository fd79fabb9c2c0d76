//! Launches on raw CUDA addresses and streams, for `clkit.torch` and for CuPy's arrays.
//!
//! The package vouches for each address: it is that of a contiguous array which holds what the other arguments say, and
//! whose allocator keeps it for the stream. A launch keeps the GIL, since giving it up would take longer.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem::{Discriminant, discriminant};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use clkit::cl_core::cuda::{Card, Stream};
use clkit::cl_core::{self, bf16, f16};
use clkit::cl_fwht::{self, CudaOptions};
use clkit::compute::Dtype;
use clkit::{cl_transpose, cl_vector_add};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::from_core;
use crate::operand::dtype_named;
use crate::transform::Transform;

/// Why our kernels cannot run on a card, or `None` if they can.
#[pyfunction]
pub(crate) fn cuda_refusal(py: Python<'_>, card: usize) -> Option<String> {
    py.detach(|| Card::open(card).err().map(|error| error.to_string()))
}

fn stream_on(card: Card, stream: usize) -> Stream {
    // SAFETY: the package passes the current stream of that card.
    unsafe { Stream::from_raw(card, std::ptr::with_exposed_provenance_mut(stream)) }
}

/// One transform along the middle axis of arrays of the shape (rows, length, inner).
#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct CudaFwht {
    plan: cl_fwht::CudaPlan,
    card: Card,
    #[pyo3(get)]
    needs_scratch: bool,
}

#[pymethods]
impl CudaFwht {
    #[new]
    #[pyo3(signature = (card, dtype, transform, inner, stream, in_place=false, sign_bytes=0, input_length=None))]
    #[allow(clippy::too_many_arguments, reason = "Python names them")]
    fn new(
        py: Python<'_>,
        card: usize,
        dtype: &str,
        transform: &Transform,
        inner: usize,
        stream: usize,
        in_place: bool,
        sign_bytes: usize,
        input_length: Option<usize>,
    ) -> PyResult<Self> {
        let dtype = dtype_named(dtype)?;
        let plan_for = match dtype.part() {
            Dtype::F16 => cl_fwht::CudaPlan::with_options::<f16>,
            Dtype::Bf16 => cl_fwht::CudaPlan::with_options::<bf16>,
            Dtype::F32 => cl_fwht::CudaPlan::with_options::<f32>,
            Dtype::F64 => cl_fwht::CudaPlan::with_options::<f64>,
            Dtype::I32 => cl_fwht::CudaPlan::with_options::<i32>,
            _ => {
                return Err(PyTypeError::new_err(
                    "the transform takes float16, bfloat16, float32, float64, int32 or complex numbers: convert the \
                     array with astype",
                ));
            }
        };
        let mut spec = transform.spec.clone().with_columns(inner.saturating_mul(parts(dtype)));
        if let Some(input_length) = input_length {
            spec = spec.with_input_length(input_length);
        }
        let mut options = CudaOptions::new().with_in_place(in_place);
        if sign_bytes > 0 {
            options = options.with_signs_on_card(sign_bytes);
        }
        let build = || {
            let card = Card::open(card)?;
            let plan = plan_for(stream_on(card, stream), &spec, &options)?;
            Ok(Self { needs_scratch: plan.needs_scratch(), plan, card })
        };
        py.detach(build).map_err(from_core)
    }

    #[pyo3(signature = (rows, /))]
    fn scratch_bytes(&self, rows: usize) -> usize {
        self.plan.scratch_bytes(rows)
    }

    #[pyo3(signature = (input, output, rows, scratch, stream, signs=0, /))]
    fn launch(&self, input: u64, output: u64, rows: usize, scratch: u64, stream: usize, signs: u64) -> PyResult<()> {
        let stream = stream_on(self.card, stream);
        // SAFETY: the package vouches for the addresses.
        unsafe { self.plan.launch_with_signs(stream, rows, input, output, scratch, signs) }.map_err(from_core)
    }
}

#[pyfunction]
#[pyo3(signature = (card, itemsize, input, output, batch, rows, columns, stream, /))]
#[allow(clippy::too_many_arguments, reason = "a tuple would take longer to unpack than the launch")]
pub(crate) fn cuda_transpose(
    py: Python<'_>,
    card: usize,
    itemsize: usize,
    input: u64,
    output: u64,
    batch: usize,
    rows: usize,
    columns: usize,
    stream: usize,
) -> PyResult<()> {
    use cl_transpose::{CudaPlan, Spec};
    static PLANS: Plans<usize, CudaPlan> = LazyLock::new(Mutex::default);

    let plan_for = match itemsize {
        1 => CudaPlan::new::<u8>,
        2 => CudaPlan::new::<u16>,
        4 => CudaPlan::new::<u32>,
        8 => CudaPlan::new::<u64>,
        16 => CudaPlan::new::<u128>,
        _ => return Err(PyValueError::new_err(format!("an element has 1, 2, 4, 8 or 16 bytes, not {itemsize}"))),
    };
    let (card, plan) = kept(py, &PLANS, (card, itemsize), |card| plan_for(stream_on(card, stream)))?;
    let spec = Spec::new(rows, columns).with_batch(batch);
    // SAFETY: the package vouches for the addresses.
    unsafe { plan.launch(stream_on(card, stream), &spec, input, output) }.map_err(from_core)
}

#[pyfunction]
#[pyo3(signature = (card, dtype, a, b, sum, len, stream, /))]
#[allow(clippy::too_many_arguments, reason = "a tuple would take longer to unpack than the launch")]
pub(crate) fn cuda_add(
    py: Python<'_>,
    card: usize,
    dtype: &str,
    a: u64,
    b: u64,
    sum: u64,
    len: usize,
    stream: usize,
) -> PyResult<()> {
    use cl_vector_add::CudaPlan;
    static PLANS: Plans<Discriminant<Dtype>, CudaPlan> = LazyLock::new(Mutex::default);

    let dtype = dtype_named(dtype)?;
    // Signed integers have the same sums as unsigned ones, bit for bit.
    let plan_for = match dtype.part() {
        Dtype::U8 | Dtype::I8 => CudaPlan::new::<u8>,
        Dtype::U16 | Dtype::I16 => CudaPlan::new::<u16>,
        Dtype::U32 | Dtype::I32 => CudaPlan::new::<u32>,
        Dtype::U64 | Dtype::I64 => CudaPlan::new::<u64>,
        Dtype::F16 => CudaPlan::new::<f16>,
        Dtype::Bf16 => CudaPlan::new::<bf16>,
        Dtype::F32 => CudaPlan::new::<f32>,
        Dtype::F64 => CudaPlan::new::<f64>,
        _ => return Err(PyTypeError::new_err("bool arrays cannot be added; convert them to integers")),
    };
    let (card, plan) = kept(py, &PLANS, (card, discriminant(&dtype)), |card| plan_for(stream_on(card, stream)))?;
    // SAFETY: the package vouches for the addresses.
    unsafe { plan.launch(stream_on(card, stream), len.saturating_mul(parts(dtype)), a, b, sum) }.map_err(from_core)
}

/// The two parts of a complex number are treated alike, as two elements.
fn parts(dtype: Dtype) -> usize {
    dtype.size() / dtype.part().size()
}

/// A plan for each card and element type that has been used, which are few.
type Plans<Element, Plan> = LazyLock<Mutex<HashMap<(usize, Element), (Card, Arc<Plan>)>>>;

fn kept<Element: Hash + Eq, Plan: Send>(
    py: Python<'_>,
    plans: &Plans<Element, Plan>,
    key: (usize, Element),
    build: impl FnOnce(Card) -> cl_core::Result<Plan> + Send,
) -> PyResult<(Card, Arc<Plan>)> {
    let locked = || plans.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = locked().get(&key) {
        return Ok(known.clone());
    }
    let ordinal = key.0;
    let (card, plan) =
        py.detach(|| Card::open(ordinal).and_then(|card| Ok((card, build(card)?)))).map_err(from_core)?;
    Ok(locked().entry(key).or_insert((card, Arc::new(plan))).clone())
}
