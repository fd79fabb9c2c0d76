//! Where OpenCL's functions come from: the system's loader, or NVIDIA's driver where no loader knows of it.

use std::ffi::{OsString, c_char, c_void};
use std::sync::{LazyLock, OnceLock};
use std::{env, ptr};

use libloading::Library;
use opencl_sys::cl_function_types::clGetPlatformIDs_t;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_SUCCESS, cl_platform_id};

/// The status of a call where no loader is installed.
pub(crate) const NO_LOADER: i32 = opencl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED;
pub(super) const NO_FUNCTION: i32 = opencl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;

const LOADER_NAME: &str = match () {
    () if cfg!(windows) => "OpenCL.dll",
    () if cfg!(target_os = "macos") => "/System/Library/Frameworks/OpenCL.framework/OpenCL",
    () => "libOpenCL.so.1",
};
/// Lists libraries to try as the loader before the system's, with semicolons between them.
const LOADER_VARIABLE: &str = "OPENCL_DYLIB_PATH";
/// Whoever sets one of these has chosen the drivers, and gets no other.
const CHOOSING_VARIABLES: [&str; 3] = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", LOADER_VARIABLE];
const NVIDIA_NAME: &str = "libnvidia-opencl.so.1";

struct Loader {
    list_platforms: clGetPlatformIDs_t,
    functions: cl_icd_dispatch,
    _library: Library,
}

// SAFETY: it holds only the addresses of functions, which belong to no thread.
unsafe impl Send for Loader {}
// SAFETY: nothing changes them.
unsafe impl Sync for Loader {}

static LOADER: LazyLock<Option<Loader>> = LazyLock::new(open_loader);

/// The address of NVIDIA's table of functions, once its driver has been opened without a loader.
static NVIDIA_FUNCTIONS: OnceLock<usize> = OnceLock::new();

fn open_loader() -> Option<Loader> {
    let chosen = env::var(LOADER_VARIABLE).unwrap_or_default();
    let mut names = chosen.split(';').filter(|name| !name.is_empty()).chain([LOADER_NAME]).map(OsString::from);
    // SAFETY: loading an OpenCL library is what it is for.
    let library = names.find_map(|name| unsafe { Library::new(&name) }.ok())?;

    // SAFETY: every field is an optional function, a pointer or an integer, for which zero is valid.
    let mut functions: cl_icd_dispatch = unsafe { std::mem::zeroed() };
    macro_rules! symbol {
        ($name:ident) => {
            // SAFETY: the field that takes it has the type that OpenCL's headers give the function of that name.
            unsafe { library.get(stringify!($name)) }.ok().map(|symbol| *symbol)
        };
    }
    macro_rules! load {
        ($($name:ident)*) => { $(functions.$name = symbol!($name);)* };
    }
    load! {
        clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clRetainDevice clReleaseDevice
        clCreateContext clRetainContext clReleaseContext
        clCreateCommandQueue clRetainCommandQueue clReleaseCommandQueue clGetCommandQueueInfo clFlush clFinish
        clCreateBuffer clRetainMemObject clReleaseMemObject clGetMemObjectInfo clSetMemObjectDestructorCallback
        clCreateProgramWithSource clBuildProgram clReleaseProgram clGetProgramInfo clGetProgramBuildInfo
        clCreateKernel clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo
        clWaitForEvents clReleaseEvent clGetEventProfilingInfo
        clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueFillBuffer
        clEnqueueMapBuffer clEnqueueUnmapMemObject clEnqueueNDRangeKernel
    }
    Some(Loader { list_platforms: symbol!(clGetPlatformIDs), functions, _library: library })
}

/// The functions that serve `object`.
///
/// # Safety
///
/// `object` is a live OpenCL object.
pub(super) unsafe fn functions_for(object: *mut c_void) -> Result<*const cl_icd_dispatch, i32> {
    if let Some(&nvidia) = NVIDIA_FUNCTIONS.get() {
        // SAFETY: the object is live, and on Linux it comes from an installable driver.
        let own = unsafe { own_functions(object) };
        if own.addr() == nvidia || LOADER.is_none() {
            return Ok(own);
        }
    }
    LOADER.as_ref().map(|loader| &raw const loader.functions).ok_or(NO_LOADER)
}

/// # Safety
///
/// `object` is a live object of an installable driver. By `cl_khr_icd`, each starts with the address of its functions.
unsafe fn own_functions(object: *mut c_void) -> *const cl_icd_dispatch {
    // SAFETY: as the caller promises.
    unsafe { object.cast::<*const cl_icd_dispatch>().read() }
}

/// The platforms that the loader lists.
pub(crate) fn platforms() -> Result<Vec<cl_platform_id>, i32> {
    list(LOADER.as_ref().ok_or(NO_LOADER)?.list_platforms)
}

/// The variable by which the user has chosen the drivers, if any.
pub(crate) fn choosing_variable() -> Option<&'static str> {
    CHOOSING_VARIABLES.into_iter().find(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Opens NVIDIA's driver by its usual name, and gives its platform, or else says why not.
pub(crate) fn unregistered_nvidia() -> Result<cl_platform_id, String> {
    if let Some(variable) = choosing_variable() {
        return Err(format!("{variable} chooses the OpenCL drivers, and NVIDIA's is not among them"));
    }
    if cfg!(not(target_os = "linux")) {
        return Err("NVIDIA's OpenCL driver is not installed".to_owned());
    }
    // SAFETY: loading an OpenCL driver is what it is for.
    let library = unsafe { Library::new(NVIDIA_NAME) }.map_err(|_| {
        format!(
            "NVIDIA's OpenCL library, {NVIDIA_NAME}, is not installed. It comes with the driver, except under WSL2; \
             in a container, NVIDIA_DRIVER_CAPABILITIES must include compute"
        )
    })?;
    // A driver cannot be unloaded safely.
    let library: &Library = Box::leak(Box::new(library));

    type Lookup = unsafe extern "C" fn(*const c_char) -> clGetPlatformIDs_t;
    // SAFETY: `cl_khr_icd` gives both functions these names and types.
    let lister = unsafe {
        let lookup = library.get::<Lookup>("clGetExtensionFunctionAddress");
        lookup.ok().and_then(|lookup| lookup(c"clIcdGetPlatformIDsKHR".as_ptr()))
    };
    let platform = list(lister).ok().and_then(|platforms| platforms.first().copied());
    let platform = platform.ok_or_else(|| format!("NVIDIA's OpenCL library, {NVIDIA_NAME}, finds no card"))?;
    // SAFETY: an installable driver has just listed it.
    NVIDIA_FUNCTIONS.get_or_init(|| unsafe { own_functions(platform) }.addr());
    Ok(platform)
}

fn list(lister: clGetPlatformIDs_t) -> Result<Vec<cl_platform_id>, i32> {
    let lister = lister.ok_or(NO_FUNCTION)?;
    // SAFETY: `listed` gives room for as many as it says.
    listed(|room, platforms, count| unsafe { lister(room, platforms, count) })
}

/// Calls `list` for the count of some objects, and then for the objects.
pub(super) fn listed(list: impl Fn(u32, *mut *mut c_void, *mut u32) -> i32) -> Result<Vec<*mut c_void>, i32> {
    let mut count = 0;
    succeeded(list(0, ptr::null_mut(), &mut count))?;
    let mut objects = vec![ptr::null_mut(); count as usize];
    if count > 0 {
        succeeded(list(count, objects.as_mut_ptr(), ptr::null_mut()))?;
    }
    Ok(objects)
}

pub(super) fn succeeded(status: i32) -> Result<(), i32> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// The function of that name that serves an object. Use it where the object is known to be live.
macro_rules! function {
    ($name:ident, $object:expr) => {
        (*$crate::opencl::library::functions_for($object)?).$name.ok_or($crate::opencl::library::NO_FUNCTION)?
    };
}
pub(super) use function;
