//! Listing the devices, and setting aside those that cannot run our kernels.

use std::fmt;

use opencl3::device::{self as cl, CL_DEVICE_TYPE_ALL, get_device_ids};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::Platform;
use opencl3::platform::platform::get_platform_ids;
use opencl3::types::cl_platform_id;

use super::{Device, DeviceInfo};
use crate::error::During;
use crate::{Error, Result, quirks};

/// A device that a driver lists but that cannot be used, or a platform that cannot list its devices.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PassedOver {
    /// The device's name, or else the platform's.
    pub name: String,
    /// What it lacks, or what went wrong.
    pub reason: String,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is passed over: {}", self.name, self.reason)
    }
}

#[derive(Default)]
pub(super) struct Discovery {
    devices: Vec<Device>,
    pub(super) passed_over: Vec<PassedOver>,
    /// Why there is no device, where that is more than a list of those passed over.
    cause: Option<Error>,
}

impl Discovery {
    pub(super) fn run() -> Self {
        let mut found = Self::default();
        match list_platforms() {
            Ok(platforms) => platforms.into_iter().for_each(|platform| found.add_platform(platform)),
            Err(error) => found.cause = Some(error),
        }
        found
    }

    pub(super) fn devices(&self) -> Result<Vec<Device>> {
        if !self.devices.is_empty() {
            return Ok(self.devices.clone());
        }
        let reasons: Vec<_> = self.passed_over.iter().map(PassedOver::to_string).collect();
        let reason = if reasons.is_empty() { "the drivers list none".to_owned() } else { reasons.join("; ") };
        Err(self.cause.clone().unwrap_or(Error::NoRuntime { reason }))
    }

    fn add_platform(&mut self, platform: cl_platform_id) {
        let listed = get_device_ids(platform, CL_DEVICE_TYPE_ALL).during("list a platform's devices");
        let platform_name = || Platform::new(platform).name().unwrap_or_else(|_| "A platform".to_owned());
        match listed {
            Ok(ids) if !ids.is_empty() => ids.into_iter().for_each(|id| self.add_device(cl::Device::new(id))),
            Ok(_) => {
                if let Err(error) = quirks::require_cache(&platform_name()) {
                    self.pass_over(platform_name(), &error);
                    self.cause = Some(error);
                }
            }
            Err(error) => self.pass_over(platform_name(), error),
        }
    }

    fn add_device(&mut self, raw: cl::Device) {
        let name = raw.name().map_or_else(|_| "A device".to_owned(), |name| name.trim().to_owned());
        match Device::describe(raw.id(), self.devices.len(), None) {
            Ok(device) => match shortcoming(&raw, device.info()) {
                Some(reason) => self.pass_over(name, reason),
                None => self.devices.push(device),
            },
            Err(error) => self.pass_over(name, error),
        }
    }

    fn pass_over(&mut self, name: String, reason: impl fmt::Display) {
        self.passed_over.push(PassedOver { name, reason: reason.to_string() });
    }
}

fn list_platforms() -> Result<Vec<cl_platform_id>> {
    let missing = |reason: &str| Err(Error::NoRuntime { reason: reason.to_owned() });
    match get_platform_ids() {
        Err(DLOPEN_RUNTIME_LOAD_FAILED) => missing("the OpenCL library is not installed"),
        Err(CL_PLATFORM_NOT_FOUND_KHR) => missing("no driver is installed"),
        Ok(platforms) if platforms.is_empty() => missing("no driver is installed"),
        listed => listed.during("list the OpenCL platforms"),
    }
}

/// Why the device could not build our kernels, or would not give the results that we promise.
fn shortcoming(raw: &cl::Device, info: &DeviceInfo) -> Option<String> {
    if !raw.available().unwrap_or(false) {
        return Some("it is not available".to_owned());
    }
    if !raw.compiler_available().unwrap_or(true) {
        return Some("its driver has no compiler".to_owned());
    }
    if ["OpenCL C 1.0", "OpenCL C 1.1"].iter().any(|old| info.opencl_c_version.starts_with(old)) {
        return Some(format!("its compiler takes {}, and 1.2 is needed", info.opencl_c_version));
    }
    // The full profile requires all of these.
    if !raw.profile().is_ok_and(|profile| profile.contains("EMBEDDED")) {
        return None;
    }
    let needs = [
        ("64-bit integers", info.extensions.iter().any(|name| name == "cles_khr_int64")),
        ("infinities and NaNs", info.single_precision.contains(&"inf-nan")),
        ("rounding to nearest", info.single_precision.contains(&"round-to-nearest")),
    ];
    let lacking: Vec<_> = needs.into_iter().filter(|(_, has)| !has).map(|(need, _)| need).collect();
    (!lacking.is_empty()).then(|| format!("its embedded profile lacks {}", lacking.join(", ")))
}
