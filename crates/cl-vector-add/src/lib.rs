//! Element-wise addition on any OpenCL device, at the speed of its memory.
