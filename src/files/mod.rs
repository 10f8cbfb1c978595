//! File utilities that several modules need: blobs, digests, atomic writes, text decoding and zips.

pub mod archive;
pub mod atomic;
mod blob;
mod digest;
mod executable;
pub mod ignored;
pub mod referenced;
mod store;
pub mod text;
mod tree;

pub use blob::{Blob, FileStamp, NamedBlob};
pub use digest::Digest;
pub use executable::{is_machine_code, is_native_code};
pub use store::BlobStore;
pub use tree::{create_in, files_under, normalized, real_path};
