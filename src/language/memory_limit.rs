//! Limits the memory that one parse may use.
//!
//! Tree-sitter's progress callback cannot enforce this limit. If a source ends inside a deep and
//! ambiguous construct, such as `a<a<a<…`, tree-sitter uses quadratic memory between two callbacks,
//! and it aborts the process if an allocation fails. So the parse runs on its own thread, and this
//! module records that thread's allocations. When they exceed the limit, they are all freed, and
//! the thread sleeps forever.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Once;
use std::sync::mpsc::{self, Sender};
use tree_sitter::{Allocator, Tree};

const MAX_BYTES: usize = 128 << 20;

/// The memory blocks that the parser on this thread has allocated and not yet freed.
struct ParserAllocations {
    sizes: HashMap<*mut c_void, usize>,
    total: usize,
    result: Sender<Option<Tree>>,
}

thread_local!(static ALLOCATIONS: RefCell<Option<ParserAllocations>> = const { RefCell::new(None) });

/// Returns the result of `parse`, or `None` if it needs too much memory or no thread can start.
/// `parse` must create every tree-sitter object that it uses.
pub fn with_memory_limit(parse: impl FnOnce() -> Option<Tree> + Send + 'static) -> Option<Tree> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().spawn(move || {
        let (sizes, result) = (HashMap::new(), sender.clone());
        ALLOCATIONS.set(Some(ParserAllocations {
            sizes,
            total: 0,
            result,
        }));
        sender.send(parse())
    });
    thread.ok().and_then(|_| receiver.recv().ok()?)
}

/// Makes tree-sitter allocate through this module. It must be called before each use of a parser.
pub fn install_allocator() {
    static INSTALLED: Once = Once::new();
    let allocator = Allocator {
        malloc,
        calloc,
        realloc,
        free,
    };
    // SAFETY: The functions forward each call to libc, and never return null for a size above zero.
    // The allocator is set only once, and no thread uses tree-sitter before it is set.
    INSTALLED.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}

/// Records that the block `old` was freed, and that the block `new` was allocated with `size`
/// bytes. Either pointer may be null.
fn record(old: *mut c_void, new: *mut c_void, size: usize) -> *mut c_void {
    let has_failed = new.is_null() && size > 0;
    let exceeded = ALLOCATIONS.with_borrow_mut(|slot| {
        let all = slot.as_mut().filter(|_| !has_failed)?;
        all.total = all.total - all.sizes.remove(&old).unwrap_or(0) + size;
        all.sizes.extend((!new.is_null()).then_some((new, size)));
        slot.take_if(|all| all.total > MAX_BYTES)
    });
    assert!(!has_failed, "the parser is out of memory");
    let Some(ParserAllocations { sizes, result, .. }) = exceeded else {
        return new;
    };
    for block in sizes.into_keys() {
        // SAFETY: The block came from libc and is still allocated. Only this thread's parser
        // refers to it, and this function never returns to that parser.
        unsafe { libc::free(block) };
    }
    // glibc would otherwise keep the freed pages for this thread.
    #[cfg(target_env = "gnu")]
    // SAFETY: This only returns unused pages to the system.
    unsafe {
        libc::malloc_trim(0)
    };
    let _ = result.send(None);
    loop {
        std::thread::park();
    }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: Any size is valid.
    record(std::ptr::null_mut(), unsafe { libc::malloc(size) }, size)
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: Any count and size are valid.
    let block = unsafe { libc::calloc(count, size) };
    record(std::ptr::null_mut(), block, count.saturating_mul(size))
}

unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: Tree-sitter passes null, or a block that one of these functions returned.
    record(old, unsafe { libc::realloc(old, size) }, size)
}

unsafe extern "C" fn free(block: *mut c_void) {
    record(block, std::ptr::null_mut(), 0);
    // SAFETY: Tree-sitter passes null, or a block that one of these functions returned.
    unsafe { libc::free(block) }
}
