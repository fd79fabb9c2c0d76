//! Finding devices and choosing one.

mod discovery;
mod info;
mod limits;
mod report;

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use opencl_sys::{CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_device_id};
use parking_lot::Mutex;

pub use discovery::PassedOver;
pub use info::{DeviceInfo, DeviceKind, VectorWidths};
pub use limits::Limits;

use self::discovery::Discovery;
use crate::context::Context;
use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{Query, Subject, release_device, retain_device};
use crate::{Error, Result};

/// Selectors below this are indices; a larger number, such as 4090, is part of a name.
const INDEX_LIMIT: usize = 100;

/// An OpenCL device. It is cheap to clone.
///
/// ```
/// for device in cl_core::Device::all()? {
///     println!("{}: {device}", device.index());
/// }
/// # Ok::<(), cl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Device(Arc<Inner>);

struct Inner {
    /// The address of its `cl_device_id`.
    id: usize,
    index: usize,
    info: DeviceInfo,
    limits: Limits,
    context: Mutex<Option<Arc<Context>>>,
    /// Keeps a sub-device alive.
    _reference: Option<Handle>,
}

/// Made once only: see `quirks.rs`.
static DISCOVERY: LazyLock<Discovery> = LazyLock::new(Discovery::run);

/// The process that started the drivers, or 0.
static STARTED_IN: AtomicU32 = AtomicU32::new(0);

/// Fails in a child that was forked after the drivers started, where they would wait for threads that it lacks.
fn discovery() -> Result<&'static Discovery> {
    let this = std::process::id();
    match STARTED_IN.compare_exchange(0, this, Ordering::Relaxed, Ordering::Relaxed) {
        Err(other) if other != this => Err(Error::unsupported(
            "OpenCL was started before this process was forked, and its drivers do not survive a fork. Start the child \
             as a new program (in Python, with multiprocessing's \"spawn\" or \"forkserver\"), or fork before the first use",
        )),
        _ => Ok(&DISCOVERY),
    }
}

impl Device {
    /// The usable devices of all platforms, in the driver's order. The others are [passed over](Self::passed_over).
    ///
    /// The list is made once in a process, and is never empty: no device is [`Error::NoRuntime`], or
    /// [`Error::UnwritableCache`] where that is the cause. A child that was forked after the list was made gets
    /// [`Error::Unsupported`], and must not use its parent's queues.
    pub fn all() -> Result<Vec<Self>> {
        discovery()?.devices()
    }

    /// What [`all`](Self::all) leaves out, and why: a broken platform, and a device that is not available, cannot build
    /// OpenCL C 1.2, or has an embedded profile without 64-bit integers, infinities or rounding to nearest.
    pub fn passed_over() -> Vec<PassedOver> {
        discovery().map_or(Vec::new(), |found| found.passed_over.clone())
    }

    /// The device that `CLKIT_DEVICE` [selects](Self::select) or, without it, the best of all platforms: a GPU before a
    /// CPU, a discrete one before an integrated one, then by compute units times clock.
    pub fn preferred() -> Result<Self> {
        Self::select(&std::env::var_os("CLKIT_DEVICE").unwrap_or_default().to_string_lossy())
    }

    /// The best device that matches `gpu`, `cpu`, an [index](Self::index), or part of a device's or platform's name, in
    /// any letter case. An empty selector matches every device.
    pub fn select(selector: &str) -> Result<Self> {
        let devices = Self::all()?;
        let wanted = selector.trim().to_lowercase();
        let matching = devices.iter().filter(|device| device.matches(&wanted));
        matching.min_by_key(|device| std::cmp::Reverse(device.rank())).cloned().ok_or_else(|| Error::NoDevice {
            selector: selector.to_owned(),
            available: devices.iter().map(|device| format!("{}: {device}", device.index())).collect(),
        })
    }

    /// The position in [`Device::all`]. It can change with the drivers that are installed.
    pub fn index(&self) -> usize {
        self.0.index
    }

    /// The name that the driver gives.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// Whether it is a GPU or a CPU.
    pub fn kind(&self) -> DeviceKind {
        self.0.info.kind
    }

    /// All that the driver says of it. Its `Display` is the device report.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// The few facts that choose a kernel.
    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    pub(crate) fn id(&self) -> cl_device_id {
        std::ptr::with_exposed_provenance_mut(self.0.id)
    }

    pub(crate) fn query(&self) -> Query {
        // SAFETY: a platform's devices live as long as the process, and `_reference` keeps any other.
        unsafe { Query::about(Subject::Device(self.id())) }
    }

    /// Why NVIDIA's driver gives no platform, if it gives none.
    pub(crate) fn why_no_nvidia() -> Result<Option<&'static str>> {
        Ok(discovery()?.why_no_nvidia.as_deref())
    }

    pub(crate) fn context_if_any(&self) -> Option<Arc<Context>> {
        self.0.context.lock().clone()
    }

    /// The context that all our queues on this device share, so that a program is built once in a process.
    pub(crate) fn context(&self) -> Result<Arc<Context>> {
        let mut context = self.0.context.lock();
        match &*context {
            Some(context) => Ok(context.clone()),
            None => Ok(context.insert(Arc::new(Context::create(self)?)).clone()),
        }
    }

    /// Describes a device that no platform lists, and holds a reference to it.
    ///
    /// # Safety
    ///
    /// `id` is a live device.
    pub(crate) unsafe fn retain(id: cl_device_id, index: usize) -> Result<Self> {
        // SAFETY: the device is live, and the handle takes the reference just added.
        let reference = unsafe {
            retain_device(id).during("retain a device")?;
            Handle::adopt(id, release_device)
        };
        // SAFETY: the reference keeps it live.
        unsafe { Self::describe(id, index, Some(reference)) }
    }

    /// # Safety
    ///
    /// `id` stays live: a platform lists it, or `reference` holds it.
    unsafe fn describe(id: cl_device_id, index: usize, reference: Option<Handle>) -> Result<Self> {
        // SAFETY: as the caller promises.
        let query = unsafe { Query::about(Subject::Device(id)) };
        let info = DeviceInfo::query(query).during("query a device")?;
        let native_floats = query.value(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT).during("query a device")?;
        let limits = Limits::of(&info, native_floats, query.value(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV).unwrap_or(0));
        let id = id.expose_provenance();
        Ok(Self(Arc::new(Inner { id, index, limits, info, context: Mutex::default(), _reference: reference })))
    }

    fn matches(&self, wanted: &str) -> bool {
        match (wanted, wanted.parse::<usize>()) {
            ("gpu", _) => self.kind() == DeviceKind::Gpu,
            ("cpu", _) => self.kind() == DeviceKind::Cpu,
            (_, Ok(index @ ..INDEX_LIMIT)) => self.index() == index,
            _ => [self.name(), &self.info().platform].iter().any(|name| name.to_lowercase().contains(wanted)),
        }
    }

    fn rank(&self) -> impl Ord + use<> {
        let info = self.info();
        let speed = u64::from(info.compute_units) * u64::from(info.clock_mhz);
        (info.kind == DeviceKind::Gpu, info.kind == DeviceKind::Cpu, !info.shares_host_memory, speed)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DeviceInfo { name, kind, platform, driver_version, .. } = self.info();
        write!(f, "{name} ({kind}, {platform}, driver {driver_version})")
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({}: {self})", self.index())
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Device {}
