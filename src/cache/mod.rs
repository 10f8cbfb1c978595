//! General caches: one on disk that all of a user's minejudge processes share, and one in memory.

mod disk;
mod memo;

pub use disk::DiskCache;
pub use memo::MemoryCache;
