//! One transform's checked settings, for callers that bring memory of their own: PyTorch's and CuPy's.

use std::ptr;
use std::slice;

use clkit::cl_core::host::Cores;
use clkit::cl_fwht::{HostPlan, Spec};
use clkit::compute::{self, Runner};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{from_compute, from_core};
use crate::operand::dtype_named;
use crate::running;
use crate::settings::Arguments;

/// A transform of one length, with its order, scale, direction, signs and factor.
#[pyclass(module = "clkit._native", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Transform {
    pub(crate) spec: Spec,
}

#[pymethods]
impl Transform {
    #[getter]
    fn length(&self) -> usize {
        self.spec.length()
    }

    /// What the sums are multiplied by.
    #[getter]
    fn multiplier(&self) -> f64 {
        self.spec.multiplier()
    }

    /// Whether the factor is used transposed, and the signs multiply the output.
    #[getter]
    fn transposed(&self) -> bool {
        self.spec.is_transposed()
    }

    /// The factor of the forward transform.
    fn factor<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let factor = self.spec.factor().map_err(from_core)?;
        PyArray1::from_slice(py, factor.entries()).reshape([factor.order(); 2])
    }

    /// Transforms the host's memory at `source` into that at `target`, which may be the same. The caller vouches that
    /// both hold contiguous arrays of shape `(outer, length, inner)` until this returns.
    #[pyo3(signature = (dtype, source, target, outer, inner, threads = None))]
    #[allow(clippy::too_many_arguments, reason = "plain arguments are the quickest to pass")]
    fn run_at(
        &self,
        py: Python<'_>,
        dtype: &str,
        source: usize,
        target: usize,
        outer: usize,
        inner: usize,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let dtype = dtype_named(dtype)?;
        let len = [outer, self.length(), inner].into_iter().try_fold(dtype.size(), usize::checked_mul);
        if len == Some(0) {
            return Ok(());
        }
        let is_usable = |address: usize| address != 0 && address.is_multiple_of(dtype.part().size());
        let are_usable = |len: &usize| {
            is_usable(source) && is_usable(target) && (source == target || source.abs_diff(target) >= *len)
        };
        let unusable = || PyValueError::new_err("the arrays must be aligned, and either the same or apart");
        let len = len.filter(are_usable).ok_or_else(unusable)?;
        // SAFETY: the caller vouches for the memory, and the input is borrowed only if it is apart from the output.
        let (input, output) = unsafe {
            let input = (source != target).then(|| slice::from_raw_parts(ptr::with_exposed_provenance(source), len));
            (input, slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(target), len))
        };
        let step = compute::Step { spec: self.spec.clone(), outer, inner };
        let cores = threads.map_or(Cores::all(), |threads| Cores::all().with_threads(threads));
        running::run(py, None, cores, len, |runner: Runner| runner.fwht_step(step, dtype, input, output))
    }
}

/// What to run in turn on a contiguous array of this shape: a transform, and the elements' counts before and after it.
#[pyfunction]
pub(crate) fn steps(arguments: Arguments<'_>, shape: Vec<usize>) -> PyResult<Vec<(Transform, usize, usize)>> {
    let checked = |compute::Step { spec, outer, inner }| {
        // No type allows more than `f64`.
        HostPlan::<f64>::new(&spec).map_err(from_core)?;
        Ok((Transform { spec }, outer, inner))
    };
    arguments.into_hadamard()?.steps(&shape).map_err(from_compute)?.into_iter().map(checked).collect()
}

#[pyfunction]
#[pyo3(signature = (length, block = None, factor_order = 1))]
pub(crate) fn padded_length(length: usize, block: Option<usize>, factor_order: usize) -> usize {
    compute::padded_length(length, block, factor_order.max(1))
}
