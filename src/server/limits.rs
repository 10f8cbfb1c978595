//! The limits on what people send to the server. They are well above what a real class needs.

use crate::model::Bytes;
use std::time::Duration;

pub const MAX_UPLOAD_SIZE: Bytes = Bytes::mib(16);
pub const MAX_UPLOAD_FILES: usize = 200;
/// The size of a request that is not an upload.
pub const MAX_FORM_SIZE: Bytes = Bytes::kib(64);
pub const MAX_TEXT_CHARACTERS: usize = 4000;

// These apply to each account.
pub const MAX_STORED_BYTES: Bytes = Bytes::mib(256);
pub const MAX_STORED_SUBMISSIONS: u64 = 10_000;
pub const MAX_WAITING_SUBMISSIONS: usize = 10;
pub const MAX_OPEN_REQUESTS: usize = 32;
/// Further uploads wait until one of these is complete.
pub const MAX_PARALLEL_UPLOADS: usize = 4;
pub const MAX_UNANSWERED_QUESTIONS: usize = 10;

/// The time for a request's headers, which is also how long an idle connection stays open.
pub const HEADER_TIME: Duration = Duration::from_secs(10);
pub const FORM_TIME: Duration = Duration::from_secs(10);
pub const UPLOAD_TIME: Duration = Duration::from_secs(120);
pub const MAX_CONNECTIONS: u64 = 8192;
pub const MAX_FAILED_SIGN_INS_PER_MINUTE: u32 = 100;
