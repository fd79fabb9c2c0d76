//! What a driver says of its device.

use std::fmt;

use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};
use opencl3::device as cl;
use opencl3::platform::Platform;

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
    pub(super) fn query(device: &cl::Device) -> opencl3::Result<Self> {
        let kind = match device.dev_type()? & (cl::CL_DEVICE_TYPE_GPU | cl::CL_DEVICE_TYPE_CPU) {
            cl::CL_DEVICE_TYPE_GPU => DeviceKind::Gpu,
            cl::CL_DEVICE_TYPE_CPU => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        };
        let extensions: Vec<String> = device.extensions()?.split_whitespace().map(str::to_owned).collect();
        let has = |extension: &str| extensions.iter().any(|name| name == extension);
        let single_precision = device.single_fp_config()?;
        Ok(Self {
            name: device.name()?.trim().to_owned(),
            kind,
            platform: Platform::new(device.platform()?).name()?,
            vendor: device.vendor()?,
            driver_version: device.driver_version()?,
            opencl_version: device.version()?.trim().to_owned(),
            opencl_c_version: device.opencl_c_version()?.trim().to_owned(),
            compute_units: device.max_compute_units()?,
            work_item_dimensions: device.max_work_item_dimensions()?,
            max_work_item_sizes: device.max_work_item_sizes()?,
            max_work_group_size: device.max_work_group_size()?,
            clock_mhz: device.max_clock_frequency()?,
            address_bits: device.address_bits()?,
            max_allocation: device.max_mem_alloc_size()?,
            global_memory: device.global_mem_size()?,
            // OpenCL 2.0 deprecated this query, so a driver may refuse it.
            shares_host_memory: kind == DeviceKind::Cpu || device.host_unified_memory().unwrap_or(false),
            error_correction: device.error_correction_support()?,
            local_memory_type: match device.local_mem_type()? {
                cl::CL_LOCAL => "local",
                cl::CL_GLOBAL => "global",
                _ => "none",
            },
            local_memory: device.local_mem_size()?,
            max_constant_buffer: device.max_constant_buffer_size()?,
            queue_properties: flag_names(device.queue_on_host_properties()?, &QUEUE_PROPERTIES),
            image_support: device.image_support()?,
            max_read_image_args: device.max_read_image_args()?,
            max_write_image_args: device.max_write_image_args()?,
            max_image_2d: [device.image2d_max_width()?, device.image2d_max_height()?],
            max_image_3d: [device.image3d_max_width()?, device.image3d_max_height()?, device.image3d_max_depth()?],
            single_precision: flag_names(single_precision, &FLOAT_PROPERTIES),
            f64: has("cl_khr_fp64"),
            f16: has("cl_khr_fp16"),
            subnormals: single_precision & cl::CL_FP_DENORM != 0,
            preferred_vector_widths: VectorWidths {
                char: device.max_preferred_vector_width_char()?,
                short: device.max_preferred_vector_width_short()?,
                int: device.max_preferred_vector_width_int()?,
                long: device.max_preferred_vector_width_long()?,
                float: device.max_preferred_vector_width_float()?,
                double: device.max_preferred_vector_width_double()?,
            },
            extensions,
        })
    }
}
