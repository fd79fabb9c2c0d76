//! Devices, their processors, and memory on them.
//!
//! A driver does not survive a fork. In such a child `Device::all` fails, so everything here asks it first.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, PoisonError};

use clkit::cl_core::{self, Buffer, Device, Queue};
use clkit::compute::Processor;
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::errors::from_core;

/// One for each device that has been used, so that its arrays and plans share a queue.
static PROCESSORS: Mutex<Vec<Arc<Processor>>> = Mutex::new(Vec::new());

/// Without a selector, that of `CLKIT_DEVICE` or the best. It can start the drivers, so call it without the GIL.
pub(crate) fn processor(selector: Option<&str>) -> cl_core::Result<Arc<Processor>> {
    let device = selector.map_or_else(Device::preferred, Device::select)?;
    let mut processors = PROCESSORS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = processors.iter().find(|known| known.queue().device().index() == device.index()) {
        return Ok(known.clone());
    }
    let new = Arc::new(Processor::new(Queue::on(&device)?));
    processors.push(new.clone());
    Ok(new)
}

/// The fields of `clkit.Device`.
#[derive(IntoPyObject)]
pub(crate) struct Description {
    index: usize,
    name: String,
    kind: String,
    platform: String,
    memory: u64,
    report: String,
}

#[pyfunction]
pub(crate) fn devices(py: Python<'_>) -> PyResult<Vec<Description>> {
    let describe = |device: &Device| Description {
        index: device.index(),
        name: device.name().to_owned(),
        kind: device.kind().to_string(),
        platform: device.info().platform.clone(),
        memory: device.info().global_memory,
        report: device.info().to_string(),
    };
    match py.detach(Device::all) {
        Err(cl_core::Error::NoRuntime { .. }) => Ok(Vec::new()),
        found => Ok(found.map_err(from_core)?.iter().map(describe).collect()),
    }
}

#[pyfunction]
pub(crate) fn device_index(py: Python<'_>, selector: Option<&str>) -> PyResult<usize> {
    Ok(py.detach(|| processor(selector)).map_err(from_core)?.queue().device().index())
}

/// Waits for all enqueued work. A driver can crash if the process ends under it.
#[pyfunction]
pub(crate) fn finish_queues(py: Python<'_>) {
    if Device::all().is_ok() {
        let processors = PROCESSORS.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // Nobody is left to read the results, or to be told of a failure.
        py.detach(|| processors.iter().for_each(|processor| _ = processor.queue().finish()));
    }
}

/// Bytes on a device.
#[pyclass(module = "clkit._native")]
pub(crate) struct DeviceBuffer {
    pub(crate) bytes: ManuallyDrop<Buffer<u8>>,
}

#[pymethods]
impl DeviceBuffer {
    #[new]
    fn new(py: Python<'_>, len: usize, device: &str) -> PyResult<Self> {
        let bytes = py.detach(|| Buffer::new(processor(Some(device))?.queue(), len)).map_err(from_core)?;
        Ok(Self { bytes: ManuallyDrop::new(bytes) })
    }

    fn write(&mut self, py: Python<'_>, bytes: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let bytes = bytes.as_slice()?;
        with_driver(py, || self.bytes.write(bytes))
    }

    fn read(&self, py: Python<'_>, mut bytes: PyReadwriteArray1<'_, u8>) -> PyResult<()> {
        let bytes = bytes.as_slice_mut()?;
        with_driver(py, || self.bytes.read(bytes))
    }

    fn copy_from(&mut self, py: Python<'_>, other: &Self) -> PyResult<()> {
        with_driver(py, || self.bytes.as_view_mut().copy_from(&*other.bytes).map(drop))
    }

    fn wait(&self, py: Python<'_>) -> PyResult<()> {
        with_driver(py, || self.bytes.queue().finish())
    }
}

impl Drop for DeviceBuffer {
    fn drop(&mut self) {
        // A forked child leaves the buffer alone, since releasing it would call the driver.
        if Device::all().is_ok() {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.bytes) }
        }
    }
}

fn with_driver(py: Python<'_>, call: impl FnOnce() -> cl_core::Result<()> + Send) -> PyResult<()> {
    py.detach(|| Device::all().and_then(|_| call())).map_err(from_core)
}
