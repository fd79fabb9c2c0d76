//! What a driver says of its device.

use std::fmt;

use opencl_sys::{self as cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};

use crate::opencl::{Query, Subject};

/// The class of a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor, discrete or integrated.
    Gpu,
    /// The host's own processor.
    Cpu,
    /// An accelerator or a simulator.
    Other,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Other => "other",
        })
    }
}

/// The vector width, in elements, that a device prefers for each OpenCL C type.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VectorWidths {
    /// For `char`.
    pub char: u32,
    /// For `short`.
    pub short: u32,
    /// For `int`.
    pub int: u32,
    /// For `long`.
    pub long: u32,
    /// For `float`.
    pub float: u32,
    /// For `double`; zero on a device without it.
    pub double: u32,
}

/// A device's properties. `Display` prints them as a report, one a line. Memory sizes are in bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The device's name.
    pub name: String,
    /// Its class.
    pub kind: DeviceKind,
    /// The name of its platform, which is the runtime that drives it.
    pub platform: String,
    /// Its maker.
    pub vendor: String,
    /// The version of its driver.
    pub driver_version: String,
    /// The OpenCL version that it implements.
    pub opencl_version: String,
    /// The OpenCL C version that its compiler takes.
    pub opencl_c_version: String,
    /// Cores or multiprocessors.
    pub compute_units: u32,
    /// Dimensions that a launch may have.
    pub work_item_dimensions: u32,
    /// The largest work-group along each dimension.
    pub max_work_item_sizes: Vec<usize>,
    /// The most work-items in a work-group.
    pub max_work_group_size: usize,
    /// The highest clock frequency.
    pub clock_mhz: u32,
    /// The width of a pointer.
    pub address_bits: u32,
    /// The largest buffer.
    pub max_allocation: u64,
    /// All of its memory.
    pub global_memory: u64,
    /// Whether that memory is the host's own.
    pub shares_host_memory: bool,
    /// Whether its memory corrects errors.
    pub error_correction: bool,
    /// `local` where local memory is dedicated hardware, `global` where it is ordinary memory, or `none`.
    pub local_memory_type: &'static str,
    /// Local memory of one work-group.
    pub local_memory: u64,
    /// The largest `constant` buffer.
    pub max_constant_buffer: u64,
    /// What its queues offer: `out-of-order`, `profiling`.
    pub queue_properties: Vec<&'static str>,
    /// Whether it has images.
    pub image_support: bool,
    /// The most images that a kernel may read.
    pub max_read_image_args: u32,
    /// The most images that a kernel may write.
    pub max_write_image_args: u32,
    /// The largest 2D image: width and height.
    pub max_image_2d: [usize; 2],
    /// The largest 3D image: width, height and depth.
    pub max_image_3d: [usize; 3],
    /// What its `float` arithmetic offers, such as `subnormals`, `inf-nan`, `round-to-nearest` and `fma`.
    pub single_precision: Vec<&'static str>,
    /// Whether it has `double` arithmetic.
    pub f64: bool,
    /// Whether it has `half` arithmetic. Every device can store `half`.
    pub f16: bool,
    /// Whether `float` arithmetic keeps subnormal numbers.
    pub subnormals: bool,
    /// The vector widths that it prefers.
    pub preferred_vector_widths: VectorWidths,
    /// Its extensions.
    pub extensions: Vec<String>,
}

const QUEUE_PROPERTIES: [(u64, &str); 2] =
    [(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out-of-order"), (CL_QUEUE_PROFILING_ENABLE, "profiling")];

const FLOAT_PROPERTIES: [(u64, &str); 8] = [
    (cl::CL_FP_DENORM, "subnormals"),
    (cl::CL_FP_INF_NAN, "inf-nan"),
    (cl::CL_FP_ROUND_TO_NEAREST, "round-to-nearest"),
    (cl::CL_FP_ROUND_TO_ZERO, "round-to-zero"),
    (cl::CL_FP_ROUND_TO_INF, "round-to-inf"),
    (cl::CL_FP_FMA, "fma"),
    (cl::CL_FP_SOFT_FLOAT, "soft-float"),
    (cl::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "correctly-rounded-divide-sqrt"),
];

fn flag_names(bits: u64, names: &[(u64, &'static str)]) -> Vec<&'static str> {
    names.iter().filter(|(bit, _)| bits & bit != 0).map(|&(_, name)| name).collect()
}

impl DeviceInfo {
    pub(super) fn query(device: Query) -> Result<Self, i32> {
        // SAFETY: a live device's platform is live.
        let platform = unsafe { Query::about(Subject::Platform(device.object(cl::CL_DEVICE_PLATFORM)?)) };
        let kind = match device.value::<u64>(cl::CL_DEVICE_TYPE)? & (cl::CL_DEVICE_TYPE_GPU | cl::CL_DEVICE_TYPE_CPU) {
            cl::CL_DEVICE_TYPE_GPU => DeviceKind::Gpu,
            cl::CL_DEVICE_TYPE_CPU => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        };
        let extensions: Vec<String> =
            device.text(cl::CL_DEVICE_EXTENSIONS)?.split_whitespace().map(str::to_owned).collect();
        let has = |extension: &str| extensions.iter().any(|name| name == extension);
        let single_precision: u64 = device.value(cl::CL_DEVICE_SINGLE_FP_CONFIG)?;
        Ok(Self {
            name: device.text(cl::CL_DEVICE_NAME)?,
            kind,
            platform: platform.text(cl::CL_PLATFORM_NAME)?,
            vendor: device.text(cl::CL_DEVICE_VENDOR)?,
            driver_version: device.text(cl::CL_DRIVER_VERSION)?,
            opencl_version: device.text(cl::CL_DEVICE_VERSION)?,
            opencl_c_version: device.text(cl::CL_DEVICE_OPENCL_C_VERSION)?,
            compute_units: device.value(cl::CL_DEVICE_MAX_COMPUTE_UNITS)?,
            work_item_dimensions: device.value(cl::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?,
            max_work_item_sizes: device.list(cl::CL_DEVICE_MAX_WORK_ITEM_SIZES)?,
            max_work_group_size: device.value(cl::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            clock_mhz: device.value(cl::CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            address_bits: device.value(cl::CL_DEVICE_ADDRESS_BITS)?,
            max_allocation: device.value(cl::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            global_memory: device.value(cl::CL_DEVICE_GLOBAL_MEM_SIZE)?,
            // OpenCL 2.0 deprecated this query, so a driver may refuse it.
            shares_host_memory: kind == DeviceKind::Cpu
                || device.flag(cl::CL_DEVICE_HOST_UNIFIED_MEMORY).unwrap_or(false),
            error_correction: device.flag(cl::CL_DEVICE_ERROR_CORRECTION_SUPPORT)?,
            local_memory_type: match device.value::<u32>(cl::CL_DEVICE_LOCAL_MEM_TYPE)? {
                cl::CL_LOCAL => "local",
                cl::CL_GLOBAL => "global",
                _ => "none",
            },
            local_memory: device.value(cl::CL_DEVICE_LOCAL_MEM_SIZE)?,
            max_constant_buffer: device.value(cl::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?,
            queue_properties: flag_names(device.value(cl::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)?, &QUEUE_PROPERTIES),
            image_support: device.flag(cl::CL_DEVICE_IMAGE_SUPPORT)?,
            max_read_image_args: device.value(cl::CL_DEVICE_MAX_READ_IMAGE_ARGS)?,
            max_write_image_args: device.value(cl::CL_DEVICE_MAX_WRITE_IMAGE_ARGS)?,
            max_image_2d: [
                device.value(cl::CL_DEVICE_IMAGE2D_MAX_WIDTH)?,
                device.value(cl::CL_DEVICE_IMAGE2D_MAX_HEIGHT)?,
            ],
            max_image_3d: [
                device.value(cl::CL_DEVICE_IMAGE3D_MAX_WIDTH)?,
                device.value(cl::CL_DEVICE_IMAGE3D_MAX_HEIGHT)?,
                device.value(cl::CL_DEVICE_IMAGE3D_MAX_DEPTH)?,
            ],
            single_precision: flag_names(single_precision, &FLOAT_PROPERTIES),
            f64: has("cl_khr_fp64"),
            f16: has("cl_khr_fp16"),
            subnormals: single_precision & cl::CL_FP_DENORM != 0,
            preferred_vector_widths: VectorWidths {
                char: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR)?,
                short: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT)?,
                int: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT)?,
                long: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG)?,
                float: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT)?,
                double: device.value(cl::CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE)?,
            },
            extensions,
        })
    }
}
