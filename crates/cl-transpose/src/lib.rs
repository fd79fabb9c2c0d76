//! Matrix transposition on any OpenCL device, at the speed of a copy.
