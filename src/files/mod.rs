//! File utilities that several modules need: blobs, digests, atomic writes, text decoding and zips.

pub mod archive;
pub mod atomic;
mod blob;
pub mod clutter;
mod digest;
mod executable;
mod store;
pub mod text;
mod tree;

pub use blob::{Blob, NamedBlob, Stamp};
pub use digest::Digest;
pub use executable::{is_machine_code, is_native_code};
pub use store::Store;
pub use tree::{create_in, files_under, normalized, real_path};
