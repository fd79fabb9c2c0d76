//! Finding devices and choosing one.

mod info;
mod limits;
mod report;

use std::fmt;
use std::sync::{Arc, OnceLock};

use opencl3::device::{CL_DEVICE_TYPE_ALL, get_device_ids};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::platform::get_platform_ids;
use opencl3::types::cl_device_id;
use parking_lot::Mutex;

pub use info::{DeviceInfo, DeviceKind, VectorWidths};
pub use limits::Limits;

use crate::context::Context;
use crate::error::During;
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
    id: opencl3::device::Device,
    index: usize,
    info: DeviceInfo,
    limits: Limits,
    context: Mutex<Option<Arc<Context>>>,
}

impl Device {
    /// The usable devices of all platforms, in the driver's order. A platform that is broken or empty is passed over.
    ///
    /// The list is made once in a process, and is never empty: no device is [`Error::NoRuntime`].
    pub fn all() -> Result<Vec<Self>> {
        // Once only, since PoCL fails when several threads list devices for the first time.
        static DEVICES: OnceLock<Result<Vec<Device>>> = OnceLock::new();
        DEVICES.get_or_init(discover).clone()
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
        self.0.id.id()
    }

    /// The context that all our queues on this device share, so that a program is built once in a process.
    pub(crate) fn context(&self) -> Result<Arc<Context>> {
        let mut context = self.0.context.lock();
        match &*context {
            Some(context) => Ok(context.clone()),
            None => Ok(context.insert(Arc::new(Context::create(self.id())?)).clone()),
        }
    }

    pub(crate) fn describe(id: cl_device_id, index: usize) -> Result<Self> {
        let id = opencl3::device::Device::new(id);
        let info = DeviceInfo::query(&id).during("query a device")?;
        let native_floats = id.native_vector_width_float().during("query a device")?;
        let limits = Limits::of(&info, native_floats, id.compute_capability_major_nv().unwrap_or(0));
        Ok(Self(Arc::new(Inner { id, index, limits, info, context: Mutex::default() })))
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

fn discover() -> Result<Vec<Device>> {
    let missing = |reason: &str| Error::NoRuntime { reason: reason.to_owned() };
    let platforms = match get_platform_ids() {
        Err(DLOPEN_RUNTIME_LOAD_FAILED) => return Err(missing("the OpenCL library is not installed")),
        Err(CL_PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        listed => listed.during("list the OpenCL platforms")?,
    };
    let mut devices = Vec::new();
    let mut reason = if platforms.is_empty() { "no driver is installed" } else { "the drivers list none" }.to_owned();
    for platform in platforms {
        let ids = get_device_ids(platform, CL_DEVICE_TYPE_ALL).during("list a platform's devices");
        for id in ids.inspect_err(|error| reason = error.to_string()).unwrap_or_default() {
            match Device::describe(id, devices.len()) {
                Ok(device) if device.0.id.available().unwrap_or(false) => devices.push(device),
                Ok(device) => reason = format!("{device} is not available"),
                Err(error) => reason = error.to_string(),
            }
        }
    }
    if devices.is_empty() { Err(missing(&reason)) } else { Ok(devices) }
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
