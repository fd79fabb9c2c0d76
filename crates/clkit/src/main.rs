//! Verified OpenCL kernels on the command line.

fn main() {}
