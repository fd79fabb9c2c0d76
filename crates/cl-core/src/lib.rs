//! OpenCL devices, queues, buffers, programs and timing.
