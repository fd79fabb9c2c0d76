//! OpenCL status codes in words.

use opencl3::error_codes as cl;

pub(crate) fn describe(code: i32) -> String {
    let meaning = match code {
        cl::CL_DEVICE_NOT_AVAILABLE => "the device is busy or gone",
        cl::CL_COMPILER_NOT_AVAILABLE => "the driver has no compiler",
        cl::CL_MEM_OBJECT_ALLOCATION_FAILURE => "the device is out of memory",
        cl::CL_OUT_OF_RESOURCES => "the device ran out of resources, or a kernel faulted",
        cl::CL_OUT_OF_HOST_MEMORY => "the host is out of memory",
        cl::CL_PROFILING_INFO_NOT_AVAILABLE => "the queue was created without profiling",
        cl::CL_BUILD_PROGRAM_FAILURE => "the compiler found errors",
        cl::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => "a command failed on the device",
        cl::CL_INVALID_COMMAND_QUEUE => "the queue is not valid, as after a kernel has faulted",
        cl::CL_INVALID_MEM_OBJECT => "it is not a buffer",
        cl::CL_INVALID_BUILD_OPTIONS => "the compiler does not know an option",
        cl::CL_INVALID_KERNEL_NAME => "the program has no kernel of that name",
        cl::CL_INVALID_ARG_SIZE | cl::CL_INVALID_ARG_VALUE => "the value is not of the type that the kernel declares",
        cl::CL_INVALID_WORK_GROUP_SIZE | cl::CL_INVALID_WORK_ITEM_SIZE => "the kernel cannot run in such work-groups",
        cl::CL_INVALID_GLOBAL_WORK_SIZE => "the launch has too many work-items",
        cl::CL_INVALID_BUFFER_SIZE => "the device does not allow a buffer of that size",
        cl::DLOPEN_FUNCTION_NOT_AVAILABLE => "the OpenCL library lacks a function of OpenCL 1.2",
        _ => "the driver refused",
    };
    format!("{meaning} ({}, {code})", cl::error_text(code))
}
