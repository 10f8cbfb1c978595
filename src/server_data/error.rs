//! The errors from reading or writing a server's data directory.

use crate::model::Fault;

#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error("cannot use the server's database: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("cannot use a file of the server: {0}")]
    File(#[from] std::io::Error),
    #[error("the server's database holds a value that cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    /// The user has asked for something that cannot be done. The message says what to do instead.
    #[error("{0}")]
    Usage(String),
}

pub type Result<T, E = DataError> = std::result::Result<T, E>;

impl From<DataError> for crate::session::Error {
    fn from(error: DataError) -> Self {
        match error {
            DataError::Usage(what) => Self::Usage(what),
            other => Fault::Machine(other.to_string()).into(),
        }
    }
}
