//! Precompiles `bits/stdc++.h`, which is most of the time that a typical C++ solution takes to build.

use super::compile::Extra;
use super::launch::Layout;
use super::{Builder, Result, Staged};
use crate::problem::CommandLine;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

impl Builder {
    /// The flags that let GCC use the header, where the source starts with it and it is ready.
    /// GCC checks the header against the flags itself, and reads the real one if it cannot use it.
    pub(super) fn precompiled_header(
        &self,
        staged: &Staged,
        command: &CommandLine,
    ) -> Option<Extra> {
        if !staged.includes_everything || command.0.first()? != "g++" {
            return None;
        }
        let key = self.toolchain_key(staged);
        let (header, wish) = (format!("{key}.gch"), format!("{key}.wanted"));
        // Making it takes as long as three builds, so the first source to want it goes without.
        if self.cache.read(&header).is_none() && self.cache.read(&wish).is_none() {
            self.cache.append(&wish, b"");
            return None;
        }
        let folder = self
            .headers
            .get_unless_busy(key, || self.header_folder(staged, command, &header).ok())??;
        Some(Extra {
            flags: vec!["-I".into(), folder.to_str()?.into()],
            readable: vec![folder, self.cache.path(&header)],
        })
    }

    fn header_folder(&self, staged: &Staged, command: &CommandLine, name: &str) -> Result<PathBuf> {
        let folder = self.sandbox.folder()?;
        if self.cache.read(name).is_none()
            && let Ok(lease) =
                self.compile_text(staged, command, "all.hpp", "#include <bits/stdc++.h>\n")?
        {
            let mut made = File::open(lease.work_folder().join(Layout::BINARY))?;
            self.cache
                .store(name, |out| io::copy(&mut made, out).map(drop));
        }
        fs::create_dir(folder.join("bits"))?;
        fs::write(
            folder.join("bits/stdc++.h"),
            "#include_next <bits/stdc++.h>\n",
        )?;
        std::os::unix::fs::symlink(self.cache.path(name), folder.join("bits/stdc++.h.gch"))?;
        Ok(folder)
    }
}
