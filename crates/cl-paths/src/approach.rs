//! How an answer was found.

use cl_core::Fallback;

use crate::{CoreError, Device, Method, Queue};

/// How an answer was found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Approach {
    /// The method that ran; never [`Method::Auto`].
    pub method: Method,
    /// The device that it ran on; `None` for the host.
    pub device: Option<Device>,
    /// The device's kernel, or the variant of a method on the host. The names may change between releases.
    pub variant: Option<&'static str>,
    /// The kernels that were tried first, and did not build or fit.
    pub fallbacks: Vec<Fallback>,
    /// Why the host took over, if the estimate picked a device that then failed.
    pub passed_over_device: Option<CoreError>,
}

impl Approach {
    pub(crate) fn on_host(method: Method) -> Self {
        Self { method, device: None, variant: None, fallbacks: Vec::new(), passed_over_device: None }
    }

    pub(crate) fn on_device(method: Method, queue: &Queue, variant: &'static str, fallbacks: Vec<Fallback>) -> Self {
        Self { device: Some(queue.device().clone()), variant: Some(variant), fallbacks, ..Self::on_host(method) }
    }
}
