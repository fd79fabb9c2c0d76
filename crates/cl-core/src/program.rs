use std::collections::HashMap;
use std::ffi::CString;
use std::fmt::Display;
use std::sync::Arc;

use opencl_sys::{CL_BUILD_PROGRAM_FAILURE, CL_PROGRAM_BUILD_LOG};
use parking_lot::Mutex;

use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{Query, Subject, build_program, create_program, release_program};
use crate::{Error, Kernel, Queue, Result, quirks};

/// OpenCL C 1.2 text, with the macros, headers and options to build it with.
///
/// The compiler sees the macros, then the headers in order, then the text. Line numbers in its log count from the
/// start of the text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Source {
    defines: String,
    headers: String,
    text: String,
    options: String,
}

impl Source {
    /// A source of one text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { defines: String::new(), headers: String::new(), text: text.into(), options: "-cl-std=CL1.2".to_owned() }
    }

    /// Adds `#define name value`.
    pub fn with_define(mut self, name: &str, value: impl Display) -> Self {
        self.defines += &format!("#define {name} {value}\n");
        self
    }

    /// Adds `#define name 1` or `#define name 0`, for `#if name`.
    pub fn with_flag(self, name: &str, on: bool) -> Self {
        self.with_define(name, u8::from(on))
    }

    /// Adds code that the text builds on.
    pub fn with_header(mut self, header: &str) -> Self {
        self.headers += header;
        self.headers.push('\n');
        self
    }

    /// Adds compiler options.
    pub fn with_options(mut self, options: &str) -> Self {
        self.options += &format!(" {options}");
        self
    }

    /// All that the compiler sees.
    pub(crate) fn whole_text(&self) -> String {
        format!("{}{}#line 1\n{}\n", self.defines, self.headers, self.text)
    }

    pub(crate) fn options(&self) -> &str {
        &self.options
    }
}

/// A built program. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Program {
    handle: Arc<Handle>,
    queue: Queue,
}

/// Each program has its own lock, so that one thread's build holds up only the threads that need the same one.
#[derive(Default)]
pub(crate) struct ProgramCache(Mutex<HashMap<Source, CacheEntry>>);

type CacheEntry = Arc<Mutex<Option<Result<Arc<Handle>>>>>;

impl Program {
    /// Builds `source` for the queue's device. An equal source is built only once, and kept until the process ends.
    ///
    /// A source that does not compile gives [`Error::Build`], with the compiler's log. That verdict is kept too, so
    /// that each plan which falls back does not wait for it again.
    pub fn build(queue: &Queue, source: &Source) -> Result<Self> {
        let entry = queue.context().programs.0.lock().entry(source.clone()).or_default().clone();
        let mut kept = entry.lock();
        let built = kept.clone().unwrap_or_else(|| compile(queue, source).map(Arc::new));
        if matches!(built, Ok(_) | Err(Error::Build { code: CL_BUILD_PROGRAM_FAILURE, .. })) {
            *kept = Some(built.clone());
        }
        Ok(Self { handle: built?, queue: queue.clone() })
    }

    /// The kernel called `name`, to be launched in work-groups of `group` work-items along one to three dimensions.
    ///
    /// Fails with [`Error::GroupTooLarge`] or [`Error::LocalMemoryTooLarge`] if the device cannot run it so.
    pub fn kernel<const DIMENSIONS: usize>(&self, name: &str, group: [usize; DIMENSIONS]) -> Result<Kernel> {
        Kernel::create(&self.queue, &self.handle, name, &group)
    }

    /// The compiler's messages, such as warnings.
    pub fn log(&self) -> Result<String> {
        build_log(&self.queue, &self.handle)
    }

    /// What the driver has made of it, which on NVIDIA's is PTX.
    pub(crate) fn binary(&self) -> Result<Vec<u8>> {
        // SAFETY: the handle keeps the program live.
        unsafe { Query::about(Subject::Program(self.handle.raw())) }.binary().during("read a built program")
    }
}

fn compile(queue: &Queue, source: &Source) -> Result<Handle> {
    let options = CString::new(source.options()).map_err(|_| Error::invalid("the build options contain a NUL"))?;
    // SAFETY: the queue's context is live, and a new program comes with one reference.
    let program = unsafe {
        let raw = create_program(queue.raw_context(), &source.whole_text());
        Handle::adopt(raw.during("create a program")?, release_program)
    };
    // SAFETY: the program and the device are live.
    match unsafe { build_program(program.raw(), queue.device().id(), &options) } {
        Ok(()) => Ok(program),
        Err(code) => {
            quirks::require_cache(&queue.device().info().platform)?;
            Err(Error::Build { code, log: build_log(queue, &program).unwrap_or_default() })
        }
    }
}

fn build_log(queue: &Queue, program: &Handle) -> Result<String> {
    // SAFETY: the program and the device are live.
    let build = unsafe { Query::about(Subject::Build { program: program.raw(), device: queue.device().id() }) };
    build.text(CL_PROGRAM_BUILD_LOG).during("read a build log")
}
