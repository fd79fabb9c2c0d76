//! Putting a plan's kernels and tables on a card. Equal ones are put there once, and shared.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::CString;
use std::ptr::{self, null_mut};
use std::sync::{Arc, LazyLock, Once};

use cudarc::driver::sys::{self, CUfunction_attribute, CUresult};
use parking_lot::Mutex;
use twox_hash::XxHash3_128;

use super::card::Card;
use super::driver::{beside_captures, check, describe};
use super::memory::Memory;
use super::stream::Stream;
use super::{compiler, ptx};
use crate::launch::Driver;
use crate::{Error, Limits, Queue, Result, Source};

type Registry<Key, Value> = LazyLock<Mutex<HashMap<Key, Value>>>;

/// By the card's ordinal, the source and the kernel's name. They are never unloaded, since a graph may use them.
/// Each has its own lock, so that one thread's build holds up only the threads that need the same kernel.
static FUNCTIONS: Registry<(usize, Source, String), KeptFunction> = LazyLock::new(Mutex::default);
type KeptFunction = Arc<Mutex<Option<Result<Function>>>>;

/// By the card's ordinal and a hash of the contents. Those that no plan uses are freed when another is added, and
/// not when a plan is dropped, which can happen in the middle of a capture.
static TABLES: Registry<(usize, u128), Arc<Constant>> = LazyLock::new(Mutex::default);

/// The [`Driver`] that makes a plan for a [`Card`]. Drop it once the plan is made, since it may hold the compiler.
#[derive(Debug)]
pub struct Loader {
    card: Card,
    is_capturing: bool,
    compiler: OnceCell<Queue>,
}

/// A kernel on a card.
#[derive(Debug, Clone, Copy)]
pub struct Function {
    pub(super) card: Card,
    address: usize,
    pub(super) group: u32,
}

/// Constant bytes on a card. An empty one takes no memory.
#[derive(Debug)]
pub struct Table(Option<Arc<Constant>>);

#[derive(Debug)]
struct Constant {
    memory: Memory,
    kept_for_graphs: Once,
}

impl Loader {
    /// A loader for the stream's card. While the stream is being captured, it gives only what the card already has,
    /// and otherwise fails with [`Error::NotWarm`].
    pub fn new(stream: Stream) -> Result<Self> {
        let card = stream.card();
        Ok(Self { card, is_capturing: stream.is_capturing(&card.enter()?)?, compiler: OnceCell::new() })
    }

    fn refuse_in_a_capture(&self) -> Result<()> {
        if self.is_capturing { Err(Error::NotWarm) } else { Ok(()) }
    }

    fn ptx(&self, source: &Source) -> Result<String> {
        if let Some(ptx) = self.card.cache().read(source) {
            return Ok(ptx);
        }
        let queue = match self.compiler.get() {
            Some(queue) => queue,
            None => {
                let opened = compiler::open(self.card.facts())?;
                self.compiler.get_or_init(|| opened)
            }
        };
        let ptx = compiler::compile(queue, source)?;
        // Where it cannot be written, the next process compiles again.
        _ = self.card.cache().write(source, &ptx);
        Ok(ptx)
    }

    /// Its `group` is the largest that it can run in.
    fn load(&self, source: &Source, name: &str) -> Result<Function> {
        const ACTION: &str = "load a kernel";
        let ptx = ptx::for_cuda(&self.ptx(source)?)?;
        let name = CString::new(name).map_err(|_| Error::invalid("a kernel's name contains a NUL"))?;
        let (_entered, mut module, mut function, mut group) = (self.card.enter()?, null_mut(), null_mut(), 0);
        // SAFETY: the card's context is current, and both texts end with a NUL.
        unsafe {
            match sys::cuModuleLoadData(&mut module, ptx.as_ptr().cast()) {
                status @ CUresult::CUDA_ERROR_INVALID_PTX => return Err(Error::unsupported(describe(status))),
                status => check(status, ACTION)?,
            }
            check(sys::cuModuleGetFunction(&mut function, module, name.as_ptr()), ACTION)?;
            let largest_group = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
            check(sys::cuFuncGetAttribute(&mut group, largest_group, function), ACTION)?;
        }
        Ok(Function { card: self.card, address: function.expose_provenance(), group: group as u32 })
    }
}

impl Driver for Loader {
    type Kernel = Function;
    type Table = Table;

    fn limits(&self) -> &Limits {
        self.card.limits()
    }

    fn kernel(&self, source: &Source, name: &str, group: usize) -> Result<Function> {
        let key = (self.card.ordinal(), source.clone(), name.to_owned());
        let entry = FUNCTIONS.lock().entry(key).or_default().clone();
        let mut kept = entry.lock();
        let loaded = kept.clone().unwrap_or_else(|| {
            self.refuse_in_a_capture()?;
            beside_captures(|| self.load(source, name))
        });
        // A verdict on the source is kept too, so that a plan which falls back can be made again at once.
        if matches!(loaded, Ok(_) | Err(Error::Build { .. } | Error::Unsupported(_))) {
            *kept = Some(loaded.clone());
        }
        let function = loaded?;
        let allowed = function.group as usize;
        if group > allowed {
            return Err(Error::GroupTooLarge { kernel: name.to_owned(), needed: group, allowed });
        }
        Ok(Function { group: group as u32, ..function })
    }

    fn table(&self, bytes: &[u8]) -> Result<Table> {
        if bytes.is_empty() {
            return Ok(Table(None));
        }
        let key = (self.card.ordinal(), XxHash3_128::oneshot(bytes));
        if let Some(shared) = TABLES.lock().get(&key) {
            return Ok(Table(Some(shared.clone())));
        }
        self.refuse_in_a_capture()?;
        // Freeing waits for the card, so it is done without the lock.
        let unused: Vec<_> = TABLES.lock().extract_if(|_, table| Arc::strong_count(table) == 1).collect();
        drop(unused);

        let mut memory = Memory::new(self.card, bytes.len())?;
        memory.write(0, bytes)?;
        let constant = Arc::new(Constant { memory, kept_for_graphs: Once::new() });
        TABLES.lock().insert(key, constant.clone());
        Ok(Table(Some(constant)))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        if let Some(compiler) = self.compiler.take() {
            beside_captures(|| drop(compiler));
        }
    }
}

impl Function {
    pub(super) fn raw(&self) -> sys::CUfunction {
        ptr::with_exposed_provenance_mut(self.address)
    }
}

impl Table {
    pub(super) fn address(&self) -> u64 {
        self.0.as_ref().map_or(0, |constant| constant.memory.address())
    }

    /// A graph may be replayed long after its plans are gone, so what it reads is never freed.
    pub(super) fn keep_for_a_graph(&self) {
        if let Some(constant) = &self.0 {
            constant.kept_for_graphs.call_once(|| std::mem::forget(constant.clone()));
        }
    }
}
