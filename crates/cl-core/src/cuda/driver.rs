//! Starting the CUDA driver, and what it says of its cards.

use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::LazyLock;

use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute as Attribute, CUresult};

use crate::{DeviceKind, Error, Limits, Result};

/// CUDA 11.4, the first with every function that is called here.
const OLDEST_VERSION: i32 = 11_040;

/// The version of CUDA that the driver implements, or else why it does not start.
static STARTED: LazyLock<Result<i32>> = LazyLock::new(|| {
    // SAFETY: loading the driver's library is what it is for. `cudarc` would panic at any other call without it.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::no_card(
            "NVIDIA's driver library, libcuda, is not installed. A container must be given the card, as by docker run \
             --gpus all",
        ));
    }
    let mut version = 0;
    // SAFETY: both calls may come before any other, and write only to `version`.
    let status = unsafe {
        check(sys::cuDriverGetVersion(&mut version), "ask for the driver's version")?;
        sys::cuInit(0)
    };
    if status != CUresult::CUDA_SUCCESS {
        let hidden = std::env::var("CUDA_VISIBLE_DEVICES").map(|list| format!("; CUDA_VISIBLE_DEVICES is {list:?}"));
        return Err(Error::no_card(format!(
            "its driver does not start: {}{}",
            describe(status),
            hidden.unwrap_or_default()
        )));
    }
    if version < OLDEST_VERSION {
        return Err(Error::no_card("NVIDIA's driver is too old; version 470 or later is needed"));
    }
    Ok(version)
});

/// Turns a status into an error that says what was being done.
pub(super) fn check(status: CUresult, action: &'static str) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(Error::Cuda { action, reason: describe(status) }) }
}

pub(super) fn describe(status: CUresult) -> String {
    let mut text = ptr::null();
    // SAFETY: a status comes from a loaded driver, which answers with a static string or leaves the pointer null.
    let words = unsafe {
        _ = sys::cuGetErrorString(status, &mut text);
        if text.is_null() { c"the driver refused" } else { CStr::from_ptr(text) }
    };
    format!("{} (CUDA error {})", words.to_string_lossy(), status as u32)
}

/// Starts the driver, and counts the cards that it shows this process.
pub(super) fn card_count() -> Result<usize> {
    STARTED.clone()?;
    let mut count = 0;
    // SAFETY: the driver has started, and writes only to `count`.
    check(unsafe { sys::cuDeviceGetCount(&mut count) }, "count the cards")?;
    Ok(count as usize)
}

/// What the driver tells of a card without making a context on it.
#[derive(Debug)]
pub(super) struct Facts {
    pub device: CUdevice,
    pub name: String,
    pub uuid: [u8; 16],
    /// Its bus and slot.
    pub pci_address: [u32; 2],
    /// The same as NVIDIA's OpenCL reports, so that both drivers get the same plans.
    pub limits: Limits,
    /// All that decides its PTX, beside the source.
    pub target: String,
}

impl Facts {
    /// `ordinal` is below [`card_count`].
    pub(super) fn of(ordinal: usize) -> Result<Self> {
        const ASKING: &str = "query a card";
        let cuda_version = STARTED.clone()?;
        let (mut device, mut name, mut memory) = (0, [0 as c_char; 256], 0);
        let mut uuid = sys::CUuuid { bytes: [0; 16] };
        // SAFETY: the driver has started, and each call writes only where it is told. The name's last NUL stays.
        let name = unsafe {
            check(sys::cuDeviceGet(&mut device, ordinal as i32), ASKING)?;
            check(sys::cuDeviceGetName(name.as_mut_ptr(), name.len() as i32 - 1, device), ASKING)?;
            check(sys::cuDeviceGetUuid_v2(&mut uuid, device), ASKING)?;
            check(sys::cuDeviceTotalMem_v2(&mut memory, device), ASKING)?;
            CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned()
        };
        let attribute = |which| {
            let mut value = 0;
            // SAFETY: as above.
            check(unsafe { sys::cuDeviceGetAttribute(&mut value, which, device) }, ASKING).map(|()| value as u32)
        };
        let major = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let limits = Limits {
            kind: DeviceKind::Gpu,
            compute_units: attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
            max_work_group_size: attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)? as usize,
            local_memory: attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)? as usize,
            max_allocation: memory as u64 / 4,
            global_memory: memory as u64,
            shares_host_memory: false,
            vector_bytes: size_of::<f32>(),
            f64: true,
            ptx: Some(major),
        };
        // Only Linux tells the driver's own version. Without it, a new driver of the same CUDA takes the old one's PTX.
        let module_version = std::fs::read_to_string("/sys/module/nvidia/version").unwrap_or_default();
        Ok(Self {
            device,
            uuid: bytemuck::cast(uuid.bytes),
            pci_address: [
                attribute(Attribute::CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?,
                attribute(Attribute::CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?,
            ],
            limits,
            target: format!("{name} {major}.{minor} {cuda_version} {}", module_version.trim()),
            name,
        })
    }
}

/// Runs `work` so that it disturbs no graph capture, on this thread or another. By default, the driver ends every
/// capture in the process when memory is allocated or freed.
pub(super) fn beside_captures<R>(work: impl FnOnce() -> R) -> R {
    let mut mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
    // SAFETY: the driver has started, and swaps `mode` with the thread's own. A failure leaves both as they were.
    let mut swap = || _ = unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut mode) };
    swap();
    let result = work();
    swap();
    result
}
