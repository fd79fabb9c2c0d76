use std::ffi::{CString, c_void};
use std::ptr;

use opencl_sys as cl;
use parking_lot::Mutex;

use crate::argument::sealed::Value;
use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{Query, Subject, create_kernel, enqueue_nd_range_kernel, release_kernel, set_kernel_arg};
use crate::{Argument, Error, Event, Queue, Result, codes, quirks};

/// A kernel of a [`Program`](crate::Program), with its work-group size. Threads may share it.
#[derive(Debug)]
pub struct Kernel {
    /// Locked from the first argument to the enqueue, since the driver keeps arguments in the kernel object.
    handle: Mutex<Handle>,
    queue: Queue,
    name: String,
    group: Vec<usize>,
    parameters: u32,
    static_local_memory: usize,
}

impl Kernel {
    pub(crate) fn create(queue: &Queue, program: &Handle, name: &str, group: &[usize]) -> Result<Self> {
        if !(1..=3).contains(&group.len()) || group.contains(&0) {
            return Err(Error::invalid(format!("a work-group has one to three sizes above zero, not {group:?}")));
        }
        let unknown = || Error::invalid(format!("the program has no kernel called {name:?}"));
        let c_name = CString::new(name).map_err(|_| unknown())?;
        // SAFETY: the program is live, and the name ends with a NUL.
        let raw = match unsafe { create_kernel(program.raw(), c_name.as_ptr()) } {
            Err(cl::CL_INVALID_KERNEL_NAME) => return Err(unknown()),
            created => created.during("create a kernel")?,
        };
        // SAFETY: a new kernel comes with one reference, which keeps it live for the queries.
        let (handle, own, on_device) = unsafe {
            let on_device = Query::about(Subject::WorkGroup { kernel: raw, device: queue.device().id() });
            (Handle::adopt(raw, release_kernel), Query::about(Subject::Kernel(raw)), on_device)
        };
        const ASKING: &str = "query a kernel";
        let kernel = Self {
            handle: Mutex::new(handle),
            queue: queue.clone(),
            name: name.to_owned(),
            group: group.to_vec(),
            parameters: own.value(cl::CL_KERNEL_NUM_ARGS).during(ASKING)?,
            static_local_memory: on_device.value::<u64>(cl::CL_KERNEL_LOCAL_MEM_SIZE).during(ASKING)? as usize,
        };
        let declared: [usize; 3] = on_device.value(cl::CL_KERNEL_COMPILE_WORK_GROUP_SIZE).during(ASKING)?;
        let declared = declared.iter().product();
        let reported = on_device.value(cl::CL_KERNEL_WORK_GROUP_SIZE).during(ASKING)?;
        kernel.check_group(quirks::kernel_group_limit(queue.device().info(), reported, declared))?;
        kernel.check_local_memory(0)?;
        Ok(kernel)
    }

    /// The work-items in each of its work-groups.
    pub fn group_size(&self) -> usize {
        self.group.iter().fold(1, |product, &size| product.saturating_mul(size))
    }

    /// Enqueues `groups` work-groups along each dimension, and returns at once. No groups is no work.
    ///
    /// The number of arguments, their sizes, their queue and the local memory are checked. See [`Argument`] for the
    /// parameters that each one fills.
    ///
    /// # Safety
    ///
    /// Each argument has the type that the kernel declares. The kernel stays within the buffers and views that it is
    /// given, has no data race, and writes only where the caller may: on a CPU device it runs in this process.
    pub unsafe fn launch<const DIMENSIONS: usize>(
        &self,
        groups: [usize; DIMENSIONS],
        arguments: &[&dyn Argument],
    ) -> Result<Event> {
        let values: Vec<_> = arguments.iter().map(|argument| argument.value()).collect();
        // SAFETY: the caller's promises are the same.
        unsafe { self.launch_values(groups, &values) }
    }

    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_values<const DIMENSIONS: usize>(
        &self,
        groups: [usize; DIMENSIONS],
        arguments: &[Value<'_>],
    ) -> Result<Event> {
        let global = self.global_size(&groups)?;
        let handle = self.handle.lock();
        self.bind(&handle, arguments)?;
        if groups.contains(&0) {
            return Ok(Event::empty());
        }
        // SAFETY: both size arrays have `DIMENSIONS` entries, and the caller vouches for what the kernel does.
        unsafe {
            let (queue, none) = (self.queue.as_raw(), ptr::null());
            let (global, local) = (global.as_ptr(), self.group.as_ptr());
            let event = enqueue_nd_range_kernel(queue, handle.raw(), DIMENSIONS as u32, none, global, local);
            Event::adopt(event, "launch a kernel")
        }
    }

    fn global_size(&self, groups: &[usize]) -> Result<[usize; 3]> {
        let Self { name, group, .. } = self;
        if groups.len() != group.len() {
            return Err(Error::invalid(format!("kernel {name} has {} dimensions, not {}", group.len(), groups.len())));
        }
        let mut global = [1; 3];
        for (items, (count, size)) in global.iter_mut().zip(groups.iter().zip(group)) {
            *items = count.checked_mul(*size).ok_or_else(|| Error::invalid(format!("{count} groups are too many")))?;
        }
        Ok(global)
    }

    fn bind(&self, kernel: &Handle, arguments: &[Value<'_>]) -> Result<()> {
        let Self { name, parameters, .. } = self;
        let views = arguments.iter().filter(|argument| matches!(argument, Value::Memory { offset: Some(_), .. }));
        let given = arguments.len() + views.count();
        if given != *parameters as usize {
            let hint = "a view fills two: its buffer and its offset";
            return Err(Error::invalid(format!("kernel {name} has {parameters} parameters, but got {given} ({hint})")));
        }
        let (mut given, mut local_memory) = (0, 0usize);
        let mut set = |size: usize, value: *const c_void| {
            given += 1;
            // SAFETY: `value` is null or has `size` bytes, which the driver copies; the kernel is locked.
            unsafe { set_kernel_arg(kernel.raw(), given - 1, size, value) }.map_err(|code| {
                Error::invalid(format!("parameter {given} of kernel {name}: {}", codes::describe(code)))
            })
        };
        for argument in arguments {
            match *argument {
                Value::Bytes(bytes) => set(bytes.len(), bytes.as_ptr().cast())?,
                Value::Memory { owner, raw, offset } => {
                    self.queue.check_owns(owner, "a kernel's buffer")?;
                    set(size_of_val(&raw), ptr::from_ref(&raw).cast())?;
                    offset.map_or(Ok(()), |offset| set(size_of_val(&offset), ptr::from_ref(&offset).cast()))?;
                }
                Value::Local(bytes) => {
                    local_memory = local_memory.saturating_add(bytes);
                    self.check_local_memory(local_memory)?;
                    set(bytes, ptr::null())?;
                }
            }
        }
        Ok(())
    }

    fn check_group(&self, kernel_limit: usize) -> Result<()> {
        let needed = self.group_size();
        let mut allowed = kernel_limit.min(self.queue.limits().max_work_group_size);
        for (&size, &limit) in self.group.iter().zip(&self.queue.device().info().max_work_item_sizes) {
            if size > limit {
                allowed = allowed.min(limit);
            }
        }
        if needed > allowed {
            return Err(Error::GroupTooLarge { kernel: self.name.clone(), needed, allowed });
        }
        Ok(())
    }

    /// Not left to the driver: see `quirks.rs`.
    fn check_local_memory(&self, from_arguments: usize) -> Result<()> {
        let needed = self.static_local_memory.saturating_add(from_arguments);
        let allowed = self.queue.device().limits().local_memory;
        if needed > allowed {
            return Err(Error::LocalMemoryTooLarge { kernel: self.name.clone(), needed, allowed });
        }
        Ok(())
    }
}
