//! Converts the results of libc calls.

use std::io;

/// Returns `result`, or the error in `errno` if it is -1. It allocates nothing, so a forked child
/// may call it.
pub fn check<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    match result == T::from(-1) {
        true => Err(io::Error::last_os_error()),
        false => Ok(result),
    }
}
