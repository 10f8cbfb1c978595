//! The reasons for which the server refuses a request.

use crate::server_data::DataError;
use axum::http::StatusCode;

#[derive(Debug)]
pub struct HttpError {
    pub status: StatusCode,
    /// Tells the person who sent the request what to do.
    pub message: String,
    /// What went wrong in the server. It may name files, so only staff see it.
    pub cause: Option<String>,
}

pub type Result<T, E = HttpError> = std::result::Result<T, E>;

impl HttpError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            cause: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn too_many(message: impl Into<String>) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    /// The answer is the same for something that does not exist and for something that is kept secret.
    pub fn not_found() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "There is nothing at this address that you can see. Check the address, or start from the list of problems.",
        )
    }

    pub fn internal(cause: impl ToString) -> Self {
        let message = "The server could not do this, and has saved nothing. Its disk may be full. Try again, and tell the staff if it keeps failing.";
        Self {
            cause: Some(cause.to_string()),
            ..Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
        }
    }
}

impl From<DataError> for HttpError {
    fn from(error: DataError) -> Self {
        match error {
            DataError::Usage(what) => Self::invalid(what),
            other => Self::internal(other),
        }
    }
}

impl From<std::io::Error> for HttpError {
    fn from(error: std::io::Error) -> Self {
        DataError::from(error).into()
    }
}

/// Only requests by staff load problems or grade, so the message is shown.
impl From<crate::session::Error> for HttpError {
    fn from(error: crate::session::Error) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string())
    }
}
