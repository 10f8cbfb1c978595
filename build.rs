//! Lists the files that `minejudge new` writes, so that an installed binary needs no checkout.

use std::fmt::Write;
use std::path::Path;
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut list = String::from("&[\n");
    for folder in ["cases", "template"] {
        println!("cargo::rerun-if-changed={folder}");
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !entry.is_hidden()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = entry.path().to_string_lossy();
                let source = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
                writeln!(list, "({path:?}, include_bytes!({source})),")?;
            }
        }
    }
    let target = Path::new(&std::env::var("OUT_DIR")?).join("embedded.rs");
    Ok(std::fs::write(target, list + "]")?)
}
