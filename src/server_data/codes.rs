//! The files through which staff hand out the codes with which people sign in.

use super::accounts::{AccountRole, IssuedCode};
use super::directory::DataDirectory;
use crate::files::atomic::{self, IfExists};
use crate::report::spreadsheet_text;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;

impl DataDirectory {
    pub fn codes_file(&self, role: AccountRole) -> PathBuf {
        self.path.join(match role {
            AccountRole::Student => "accounts.csv",
            AccountRole::Staff => "staff.csv",
        })
    }

    /// Adds codes to the file for `role`, in place of those people's earlier codes.
    pub fn write_codes(&self, role: AccountRole, codes: &[IssuedCode]) -> io::Result<()> {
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
