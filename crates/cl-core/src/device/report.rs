//! The device report as text.

use std::fmt;

use super::{DeviceInfo, VectorWidths};

fn yes_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.to_owned()
}

fn extents(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let VectorWidths { char, short, int, long, float, double } = self.preferred_vector_widths;
        let rows = [
            ("Name", self.name.clone()),
            ("Type", self.kind.to_string()),
            ("Platform", self.platform.clone()),
            ("Vendor", self.vendor.clone()),
            ("Driver version", self.driver_version.clone()),
            ("OpenCL version", self.opencl_version.clone()),
            ("OpenCL C version", self.opencl_c_version.clone()),
            ("Compute units", self.compute_units.to_string()),
            ("Work-item dimensions", self.work_item_dimensions.to_string()),
            ("Work-item sizes", extents(&self.max_work_item_sizes)),
            ("Work-group size", self.max_work_group_size.to_string()),
            ("Clock", format!("{} MHz", self.clock_mhz)),
            ("Address bits", self.address_bits.to_string()),
            ("Largest allocation", format!("{} MiB", self.max_allocation >> 20)),
            ("Global memory", format!("{} MiB", self.global_memory >> 20)),
            ("Shares host memory", yes_no(self.shares_host_memory)),
            ("Error correction", yes_no(self.error_correction)),
            ("Local memory type", self.local_memory_type.to_owned()),
            ("Local memory", format!("{} KiB", self.local_memory >> 10)),
            ("Constant buffer", format!("{} KiB", self.max_constant_buffer >> 10)),
            ("Queue properties", self.queue_properties.join(", ")),
            ("Image support", yes_no(self.image_support)),
            ("Read image arguments", self.max_read_image_args.to_string()),
            ("Write image arguments", self.max_write_image_args.to_string()),
            ("Largest 2D image", extents(&self.max_image_2d)),
            ("Largest 3D image", extents(&self.max_image_3d)),
            ("Single precision", self.single_precision.join(", ")),
            ("f64 arithmetic", yes_no(self.f64)),
            ("f16 arithmetic", yes_no(self.f16)),
            ("f32 subnormals", yes_no(self.subnormals)),
            (
                "Preferred vector widths",
                format!("char {char}, short {short}, int {int}, long {long}, float {float}, double {double}"),
            ),
            ("Extensions", self.extensions.join(" ")),
        ];
        f.write_str(&rows.map(|(label, value)| format!("{label:25}{value}")).join("\n"))
    }
}
