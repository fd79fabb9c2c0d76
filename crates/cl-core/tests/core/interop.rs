use std::ptr::null_mut;

use cl_core::{Buffer, Device, Queue};
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_PARTITION_EQUALLY, create_sub_devices, release_device};
use opencl3::memory::{self, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, ClMem};

use crate::{assert_refused, queue};

fn own_context() -> Context {
    Context::from_device(&opencl3::device::Device::new(queue().device().as_raw())).unwrap()
}

fn own_buffer(context: &Context, flags: u64) -> memory::Buffer<u32> {
    // SAFETY: no host memory is involved.
    unsafe { memory::Buffer::create(context, flags, 4, null_mut()) }.unwrap()
}

#[test]
fn wrapped_handles_outlive_their_first_owners() {
    let mut buffer = {
        let context = own_context();
        let (commands, memory) =
            (CommandQueue::create_default(&context, 0).unwrap(), own_buffer(&context, CL_MEM_READ_WRITE));
        // SAFETY: both handles are live, and nothing else uses them.
        unsafe { Buffer::<u32>::from_raw(&Queue::from_raw(commands.get()).unwrap(), memory.get(), 4) }.unwrap()
    };
    assert_eq!(buffer.queue().device(), queue().device());
    let fill = buffer.as_view_mut().fill(9).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [9; 4]);
    assert_refused(fill.device_time(), "without profiling");
}

#[test]
fn unsuitable_handles_are_refused() {
    let context = own_context();
    let in_order = CommandQueue::create_default(&context, 0).unwrap();
    let (writable, read_only) = (own_buffer(&context, CL_MEM_READ_WRITE), own_buffer(&context, CL_MEM_READ_ONLY));
    // SAFETY: every handle is live or null.
    unsafe {
        let wrapped = Queue::from_raw(in_order.get()).unwrap();
        assert_refused(Queue::from_raw(null_mut()), "null");
        assert_refused(Buffer::<u32>::from_raw(&wrapped, writable.get(), 5), "holds 4 elements, not 5");
        assert_refused(Buffer::<u32>::from_raw(&wrapped, read_only.get(), 4), "read-only");
        assert_refused(Buffer::<u32>::from_raw(&queue(), writable.get(), 4), "another context");
        if let Ok(out_of_order) = CommandQueue::create_default(&context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            assert_refused(Queue::from_raw(out_of_order.get()), "out-of-order");
        }
    }
}

#[test]
fn a_sub_device_is_held_for_as_long_as_it_is_described() {
    // Few GPUs can be split.
    let whole = Device::select("cpu").unwrap();
    let parts = create_sub_devices(whole.as_raw(), &[CL_DEVICE_PARTITION_EQUALLY, 1, 0]).unwrap();
    let part = opencl3::device::Device::new(parts[0]);
    let context = Context::from_device(&part).unwrap();
    let commands = CommandQueue::create_default(&context, 0).unwrap();
    let before = part.reference_count().unwrap();
    // SAFETY: the queue is live.
    let described = unsafe { Queue::from_raw(commands.get()) }.unwrap().device().clone();
    assert_eq!((described.limits().compute_units, part.reference_count().unwrap()), (1, before + 1));
    drop(described);
    assert_eq!(part.reference_count().unwrap(), before);

    drop((commands, context));
    // SAFETY: each part came with one reference, and nothing uses it any more.
    parts.into_iter().for_each(|part| unsafe { release_device(part) }.unwrap());
}
