//! Receives a multipart form, and writes its files into a temporary folder.

use super::address::header;
use crate::model::{Bytes, quoted};
use crate::server::error::{HttpError, Result};
use crate::server::limits::{MAX_FORM_SIZE, MAX_UPLOAD_FILES, MAX_UPLOAD_SIZE};
use crate::server::request::{Upload, UploadedFile};
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{StatusCode, header::CONTENT_LENGTH};
use futures_util::StreamExt;
use std::path::{Path, PathBuf};
use tokio::io::AsyncWriteExt;
use unicode_normalization::UnicodeNormalization;

/// The limit for the whole request, which also holds each part's headers.
const MAX_BODY_SIZE: u64 = MAX_UPLOAD_SIZE.0 + Bytes::kib(256).0;
/// A client that is still sending cannot read a refusal, so up to this much is read and thrown away.
const MAX_DISCARDED_SIZE: u64 = Bytes::mib(128).0;
const MAX_TEXT_FIELDS: usize = 10;
const MAX_PATH_BYTES: usize = 1000;

fn too_large() -> HttpError {
    HttpError::too_large(format!(
        "An upload may hold at most {MAX_UPLOAD_SIZE} in {MAX_UPLOAD_FILES} files. Submit only your source files, without what your tools have built."
    ))
}

fn unreadable(error: MultipartError) -> HttpError {
    match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        _ => HttpError::invalid("The upload is incomplete or damaged. Submit it again."),
    }
}

/// Returns a file's name as a relative path. Fails if it could not be created beside the `earlier` files.
fn file_name(given: &str, earlier: &[UploadedFile]) -> Result<String> {
    let name = String::from_iter(given.replace('\\', "/").nfc());
    let parts = Vec::from_iter(name.split('/').filter(|part| !["", "."].contains(part)));
    let is_bad = |part: &&str| *part == ".." || part.len() > 255 || part.contains(char::is_control);
    if parts.is_empty() || parts.iter().any(is_bad) || name.len() > MAX_PATH_BYTES {
        return Err(HttpError::invalid(format!(
            "{} cannot be the name of a file here. Rename it, and submit again.",
            quoted(given)
        )));
    }
    let name = parts.join("/");
    match earlier.iter().any(|file| {
        Path::new(&file.name).starts_with(&name) || Path::new(&name).starts_with(&file.name)
    }) {
        true => Err(HttpError::invalid(format!(
            "Two of the files are named {}. Remove one, or submit a zip file with their folders.",
            quoted(&name)
        ))),
        false => Ok(name),
    }
}

async fn save(mut field: Field<'_>, name: String, path: PathBuf) -> Result<UploadedFile> {
    let (mut file, mut size) = (tokio::fs::File::create(&path).await?, 0);
    while let Some(chunk) = field.chunk().await.map_err(unreadable)? {
        size += chunk.len() as u64;
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok(UploadedFile { name, path, size })
}

/// Returns the form's text fields and its files.
pub async fn receive(
    mut request: Request,
    folder: &Path,
) -> Result<(Vec<(String, String)>, Upload)> {
    let length =
        header(request.headers(), CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if let Some(length) = length.filter(|&length| length > MAX_BODY_SIZE) {
        let mut chunks = request.into_body().into_data_stream();
        while length <= MAX_DISCARDED_SIZE && matches!(chunks.next().await, Some(Ok(_))) {}
        return Err(too_large());
    }
    DefaultBodyLimit::max(MAX_BODY_SIZE as usize).apply(&mut request);
    let not_multipart = |_| {
        HttpError::invalid(
            "Send a multipart form with the fields `problem` and `file`, as `curl -F` does.",
        )
    };
    let mut form = Multipart::from_request(request, &())
        .await
        .map_err(not_multipart)?;
    let (mut fields, mut upload) = (Vec::new(), Upload::default());
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        match (
            field.name().unwrap_or_default().to_owned(),
            field.file_name(),
        ) {
            // A browser sends this if no file was chosen.
            (_, Some("")) => {}
            (_, Some(_)) if upload.files.len() == MAX_UPLOAD_FILES => return Err(too_large()),
            (_, Some(given)) => {
                let (name, path) = (
                    file_name(given, &upload.files)?,
                    folder.join(upload.files.len().to_string()),
                );
                upload.files.push(save(field, name, path).await?);
            }
            (name, None) if name == "code" => {
                // A browser sends each line end of a text box as CRLF.
                let text = field
                    .text()
                    .await
                    .map_err(unreadable)?
                    .replace("\r\n", "\n");
                let (path, size, is_blank) = (
                    folder.join("code"),
                    text.len() as u64,
                    text.trim().is_empty(),
                );
                tokio::fs::write(&path, text).await?;
                upload.pasted = (!is_blank).then_some(UploadedFile {
                    name: String::new(),
                    path,
                    size,
                });
            }
            (name, None) => {
                let text = field.text().await.map_err(unreadable)?;
                if fields.len() == MAX_TEXT_FIELDS
                    || text.len() as u64 > MAX_FORM_SIZE.0
                    || name == "file"
                {
                    return Err(HttpError::invalid(
                        "Send the fields `problem` and `file`, and give each file a name, as `curl -F file=@main.c` does.",
                    ));
                }
                fields.push((name, text));
            }
        }
    }
    match upload
        .files
        .iter()
        .chain(&upload.pasted)
        .map(|file| file.size)
        .sum::<u64>()
        > MAX_UPLOAD_SIZE.0
    {
        true => Err(too_large()),
        false => Ok((fields, upload)),
    }
}
