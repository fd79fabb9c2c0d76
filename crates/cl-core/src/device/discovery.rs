//! Listing the devices, and setting aside those that cannot run our kernels.

use std::fmt;

use opencl_sys::{self as cl, CL_PLATFORM_NOT_FOUND_KHR, cl_device_id, cl_platform_id};

use super::{Device, DeviceInfo};
use crate::error::During;
use crate::opencl::{self, NO_LOADER, Query, Subject};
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
    pub(super) why_no_nvidia: Option<String>,
}

impl Discovery {
    pub(super) fn run() -> Self {
        let mut found = Self::default();
        let mut platforms = list_platforms().unwrap_or_else(|error| {
            found.cause = Some(error);
            Vec::new()
        });
        // A container is usually given NVIDIA's library, but not the file that tells a loader of it.
        if !platforms.iter().any(|&platform| platform_name(platform) == quirks::NVIDIA) {
            match opencl::unregistered_nvidia() {
                Ok(platform) => {
                    platforms.push(platform);
                    found.cause = None;
                }
                Err(reason) => found.why_no_nvidia = Some(reason),
            }
        }
        platforms.into_iter().for_each(|platform| found.add_platform(platform));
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
        // SAFETY: a listed platform is live.
        let listed = unsafe { opencl::devices_of(platform) }.during("list a platform's devices");
        match listed {
            Ok(ids) if !ids.is_empty() => ids.into_iter().for_each(|id| self.add_device(id)),
            Ok(_) => {
                if let Err(error) = quirks::require_cache(&platform_name(platform)) {
                    self.pass_over(platform_name(platform), &error);
                    self.cause = Some(error);
                }
            }
            Err(error) => self.pass_over(platform_name(platform), error),
        }
    }

    fn add_device(&mut self, id: cl_device_id) {
        // SAFETY: a listed device is live, and stays so.
        let (query, described) =
            unsafe { (Query::about(Subject::Device(id)), Device::describe(id, self.devices.len(), None)) };
        let name = query.text(cl::CL_DEVICE_NAME).unwrap_or_else(|_| "A device".to_owned());
        match described {
            Ok(device) => match shortcoming(query, device.info()) {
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

fn platform_name(listed: cl_platform_id) -> String {
    // SAFETY: a listed platform is live.
    let platform = unsafe { Query::about(Subject::Platform(listed)) };
    platform.text(cl::CL_PLATFORM_NAME).unwrap_or_else(|_| "A platform".to_owned())
}

fn list_platforms() -> Result<Vec<cl_platform_id>> {
    let missing = |reason: &str| Err(Error::NoRuntime { reason: reason.to_owned() });
    match opencl::platforms() {
        Err(NO_LOADER) => missing("the OpenCL library is not installed"),
        Err(CL_PLATFORM_NOT_FOUND_KHR) => missing("no driver is installed"),
        Ok(platforms) if platforms.is_empty() => missing("no driver is installed"),
        listed => listed.during("list the OpenCL platforms"),
    }
}

/// Why the device could not build our kernels, or would not give the results that we promise.
fn shortcoming(device: Query, info: &DeviceInfo) -> Option<String> {
    if !device.flag(cl::CL_DEVICE_AVAILABLE).unwrap_or(false) {
        return Some("it is not available".to_owned());
    }
    if !device.flag(cl::CL_DEVICE_COMPILER_AVAILABLE).unwrap_or(true) {
        return Some("its driver has no compiler".to_owned());
    }
    if ["OpenCL C 1.0", "OpenCL C 1.1"].iter().any(|old| info.opencl_c_version.starts_with(old)) {
        return Some(format!("its compiler takes {}, and 1.2 is needed", info.opencl_c_version));
    }
    // The full profile requires all of these.
    if !device.text(cl::CL_DEVICE_PROFILE).is_ok_and(|profile| profile.contains("EMBEDDED")) {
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
