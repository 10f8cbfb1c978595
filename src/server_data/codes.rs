//! The codes with which people sign in, and the files through which staff hand them out.

use super::accounts::{Account, Role};
use super::directory::DataDirectory;
use crate::files::Digest;
use crate::files::atomic::{self, IfExists};
use crate::report::spreadsheet_text;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;

/// Crockford's base 32, which has no two characters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// A sign-in code or a cookie's token. It has no `Debug` or `Display`, so that it cannot be logged
/// by accident.
pub struct Secret(pub String);

impl Secret {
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

/// An account with its new code, which cannot be read from the database later.
pub struct IssuedCode {
    pub account: Account,
    pub code: Secret,
}

impl DataDirectory {
    pub fn codes_file(&self, role: Role) -> PathBuf {
        self.path.join(match role {
            Role::Student => "accounts.csv",
            Role::Staff => "staff.csv",
        })
    }

    /// Adds codes to the file for `role`, in place of those people's earlier codes.
    pub fn write_codes(&self, role: Role, codes: &[IssuedCode]) -> io::Result<()> {
        if codes.is_empty() {
            return Ok(());
        }
        let row = |IssuedCode { account, code }: &IssuedCode| {
            [
                &account.name,
                account.student_id.as_deref().unwrap_or_default(),
                role.name(),
                &code.0,
            ]
            .map(spreadsheet_text)
        };
        let (path, new) = (self.codes_file(role), Vec::from_iter(codes.iter().map(row)));
        let people = std::collections::HashSet::<_>::from_iter(
            new.iter()
                .map(|[name, id, ..]| (name.as_bytes(), id.as_bytes())),
        );
        // The new file takes over the permissions of this one.
        fs::File::options()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&path)?
            .set_permissions(Permissions::from_mode(0o600))?;
        let old = fs::read(&path)?;
        atomic::write(&path, IfExists::Replace, |out| {
            // Without a BOM, Excel shows names such as Korean ones wrongly.
            if !old.is_ascii() || new.iter().flatten().any(|cell| !cell.is_ascii()) {
                out.write_all("\u{feff}".as_bytes())?;
            }
            let mut sheet = csv::WriterBuilder::new().flexible(true).from_writer(out);
            sheet.write_record(["name", "id", "role", "code"])?;
            for row in csv::ReaderBuilder::new()
                .flexible(true)
                .from_reader(&old[..])
                .byte_records()
            {
                let row = row?;
                if !row
                    .get(0)
                    .zip(row.get(1))
                    .is_some_and(|person| people.contains(&person))
                {
                    sheet.write_byte_record(&row)?;
                }
            }
            new.iter().try_for_each(|row| sheet.write_record(row))?;
            sheet.flush()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_may_be_typed_in_any_case_with_any_separators() {
        let hash = |text: &str| Secret(text.into()).hash();
        assert_eq!(hash("A0B1-C1"), hash(" aObl \u{2013} ｃI\n"));
        assert_ne!(hash("A0B1-C1"), hash("A0B1-C2"));
        let [first, second] = [(); 2].map(|()| Secret::new().unwrap().0);
        assert!(first != second && first.len() == 29);
    }
}
