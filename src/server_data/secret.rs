//! The random texts that prove who somebody is.

use crate::files::Digest;
use std::io;
use unicode_normalization::UnicodeNormalization;

/// Crockford's base 32, which has no two characters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// A sign-in code or a cookie's token. It has no `Debug` or `Display`, so that it cannot be logged
/// by accident.
pub struct SignInSecret(pub String);

impl SignInSecret {
    /// Returns 24 random characters, which are 120 bits, in groups of four.
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0u8; 24];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        let group = |bytes: &[u8]| {
            String::from_iter(
                bytes
                    .iter()
                    .map(|byte| char::from(ALPHABET[usize::from(byte % 32)])),
            )
        };
        Ok(Self(Vec::from_iter(bytes.chunks(4).map(group)).join("-")))
    }

    /// Returns what the database stores. It is the same however a person types the code. A fast hash
    /// is enough, because the code is random and too long to guess.
    pub fn hash(&self) -> String {
        let typed = self.0.nfkc().filter(char::is_ascii_alphanumeric);
        let plain = typed.map(|c| match c.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        });
        Digest::of_bytes(String::from_iter(plain).as_bytes()).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_may_be_typed_in_any_case_with_any_separators() {
        let hash = |text: &str| SignInSecret(text.into()).hash();
        assert_eq!(hash("A0B1-C1"), hash(" aObl \u{2013} ｃI\n"));
        assert_ne!(hash("A0B1-C1"), hash("A0B1-C2"));
        let [first, second] = [(); 2].map(|()| SignInSecret::new().unwrap().0);
        assert!(first != second && first.len() == 29);
    }
}
