//! BLAKE3 digests of a file's bytes, or of any value that serialises.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::io::{self, BufWriter, Read};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(blake3::Hash);

impl Digest {
    pub fn of_stream(bytes: impl Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(bytes)?.finalize()))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    /// Returns the digest of a value. The digest covers every serialised field, so a field that is
    /// added later is included automatically. The names of the fields do not affect the digest.
    pub fn of(value: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new();
        postcard::to_io(value, BufWriter::with_capacity(1024, &mut hasher))
            .expect("keys hold only plain data");
        Self(hasher.finalize())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.0.to_hex().as_str().to_owned()
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(hex).map(Self)
    }
}
