use std::path::PathBuf;

use bytesize::ByteSize;

use crate::codes;

/// The result of any call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The text names the cause and, where the driver refused, its code in words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no OpenCL library, or no driver with a device.
    #[error(
        "no OpenCL device: {reason}. Install your GPU vendor's driver, or PoCL to run on the CPU \
         (Debian and Ubuntu: pocl-opencl-icd; Fedora, Arch and openSUSE: pocl)"
    )]
    #[non_exhaustive]
    NoRuntime {
        /// What is missing.
        reason: String,
    },

    /// There are devices, but none is the one asked for.
    #[error("no OpenCL device matches {selector:?}; the devices are: {}", available.join("; "))]
    #[non_exhaustive]
    NoDevice {
        /// What was asked for.
        selector: String,
        /// The index and name of each device.
        available: Vec<String>,
    },

    /// The driver refused a call, or a command failed while it ran.
    #[error("could not {action}: {}", codes::describe(*code))]
    #[non_exhaustive]
    Driver {
        /// What was being done, such as "allocate a buffer".
        action: &'static str,
        /// The OpenCL status code.
        code: i32,
    },

    /// The driver's compiler rejected a program.
    #[error("the OpenCL program did not build: {}\n{log}", codes::describe(*code))]
    #[non_exhaustive]
    Build {
        /// The OpenCL status code.
        code: i32,
        /// The compiler's messages.
        log: String,
    },

    /// The driver cannot write to the folder where it keeps built programs, and does not work without it.
    #[error(
        "PoCL cannot write to its cache folder, {}: {reason}. Set POCL_CACHE_DIR to a folder that you can write to",
        folder.display()
    )]
    #[non_exhaustive]
    UnwritableCache {
        /// That folder.
        folder: PathBuf,
        /// What the system says.
        reason: String,
    },

    /// There is no such NVIDIA card, or our kernels cannot run on it through CUDA.
    #[error("the NVIDIA card cannot be used: {reason}")]
    #[non_exhaustive]
    NoCard {
        /// What is missing.
        reason: String,
    },

    /// The CUDA driver refused a call.
    #[error("could not {action}: {reason}")]
    #[non_exhaustive]
    Cuda {
        /// What was being done, such as "launch a kernel".
        action: &'static str,
        /// The driver's words.
        reason: String,
    },

    /// A kernel or a table would have to be put on a card while a graph is being captured.
    #[error(
        "this call is not ready, and cannot be prepared while a CUDA graph is being captured: warm up first, by making \
         it once with the same settings before the capture"
    )]
    NotWarm,

    /// The arguments contradict each other or the documentation.
    #[error("{0}")]
    InvalidInput(String),

    /// The request is valid, but this device lacks what it needs.
    #[error("{0}")]
    Unsupported(String),

    /// An integer result does not fit its type.
    #[error("{0}")]
    Overflow(String),

    /// The host has no memory left.
    #[error("{0}")]
    OutOfMemory(String),

    /// The caller [cancelled](crate::host::Cores::with_cancellation) the work, and its output is incomplete.
    #[error("the work was cancelled")]
    Cancelled,

    /// The data does not fit on the device.
    #[error("{what} needs {}, but the device allows {}", bytes(*needed), bytes(u128::from(*allowed)))]
    #[non_exhaustive]
    TooLarge {
        /// What was to be stored.
        what: String,
        /// Bytes needed.
        needed: u128,
        /// Bytes allowed.
        allowed: u64,
    },

    /// A built kernel cannot run in work-groups of the size asked for. [`Queue::fit`](crate::Queue::fit) retries.
    #[error("kernel {kernel} needs work-groups of {needed}, but the device allows it {allowed}")]
    #[non_exhaustive]
    GroupTooLarge {
        /// The kernel's name.
        kernel: String,
        /// Work-items asked for.
        needed: usize,
        /// Work-items allowed.
        allowed: usize,
    },

    /// A built kernel needs more local memory than there is. [`Queue::fit`](crate::Queue::fit) retries.
    #[error("kernel {kernel} needs {needed} bytes of local memory, but the device has {allowed}")]
    #[non_exhaustive]
    LocalMemoryTooLarge {
        /// The kernel's name.
        kernel: String,
        /// Bytes needed, by the driver's count.
        needed: usize,
        /// Bytes allowed.
        allowed: usize,
    },
}

impl Error {
    /// An [`Error::InvalidInput`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidInput(message.into())
    }

    /// An [`Error::Unsupported`].
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::Unsupported(message.into())
    }

    pub(crate) fn no_card(reason: impl Into<String>) -> Self {
        Self::NoCard { reason: reason.into() }
    }

    /// An [`Error::TooLarge`], with both sizes in bytes.
    pub fn too_large(what: impl Into<String>, needed: u128, allowed: u64) -> Self {
        Self::TooLarge { what: what.into(), needed, allowed }
    }
}

/// With every digit, since two sizes can round alike.
fn bytes(count: u128) -> String {
    match u64::try_from(count) {
        Ok(size @ bytesize::MIB..) => format!("{count} bytes ({})", ByteSize(size)),
        _ => format!("{count} bytes"),
    }
}

/// Turns a status code into an error that says what was being done.
pub(crate) trait During<T> {
    fn during(self, action: &'static str) -> Result<T>;
}

impl<T> During<T> for Result<T, i32> {
    fn during(self, action: &'static str) -> Result<T> {
        self.map_err(|code| Error::Driver { action, code })
    }
}
