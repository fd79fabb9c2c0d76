//! Exact all-pairs shortest paths, with routes, on any OpenCL device.
