//! `clkit._native`: converts arguments and errors between the Python package and the `clkit` library.
//!
//! It is private. The package checks and lays out what users give, so only plain, contiguous arrays arrive here.
//! `clkit/_native.pyi` has the signatures. Whatever can take long runs without the GIL.

mod answers;
mod arrays;
mod calls;
mod columns;
mod cuda;
mod demand;
mod devices;
mod dlpack;
mod errors;
mod graph;
mod names;
mod network;
mod number;
mod operand;
mod query;
mod reach;
mod reading;
mod running;
mod settings;
mod transform;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::arrays::{add, compare, fwht, fwht_if_plain, transpose};
    #[pymodule_export]
    use crate::cuda::{CudaFwht, cuda_add, cuda_refusal, cuda_transpose};
    #[pymodule_export]
    use crate::demand::read_demand;
    #[pymodule_export]
    use crate::devices::{DeviceBuffer, device_index, devices, finish_queues};
    #[pymodule_export]
    use crate::dlpack::relabel_bfloat16;
    #[pymodule_export]
    use crate::errors::DeviceError;
    #[pymodule_export]
    use crate::graph::{doubtful_largest, doubtful_zero};
    #[pymodule_export]
    use crate::names::Names;
    #[pymodule_export]
    use crate::network::Network;
    #[pymodule_export]
    use crate::reach::edges_in_reach;
    #[pymodule_export]
    use crate::reading::{GraphFile, check_setting_name};
    #[pymodule_export]
    use crate::transform::{Transform, padded_length, steps};

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "it is the name that Python uses")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
