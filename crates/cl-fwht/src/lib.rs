//! The fast Walsh-Hadamard transform on any OpenCL device.
