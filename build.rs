//! Embeds what an installed binary needs of the checkout: the files that `minejudge new` writes,
//! and a fingerprint of the code, which keeps each build from reading what another has cached.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn files_under(folder: &str) -> Result<Vec<String>> {
    println!("cargo::rerun-if-changed={folder}");
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.is_hidden()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().to_string_lossy().into_owned());
        }
    }
    Ok(files)
}

fn main() -> Result<()> {
    let mut code = DefaultHasher::new();
    for path in [files_under("src")?, files_under("reference")?].concat() {
        std::fs::read(path)?.hash(&mut code);
    }
    println!("cargo::rustc-env=MINEJUDGE_FINGERPRINT={}", code.finish());

    let mut list = String::from("&[\n");
    let mut embedded = [files_under("cases")?, files_under("template")?].concat();
    let is_in_problem = |path: &String| {
        Path::new(path)
            .ancestors()
            .any(|folder| folder.join("problem.toml").exists())
    };
    embedded.extend(files_under("examples")?.into_iter().filter(is_in_problem));
    for path in embedded {
        let source = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
        writeln!(list, "({path:?}, include_bytes!({source})),")?;
    }
    let target = Path::new(&std::env::var("OUT_DIR")?).join("embedded.rs");
    Ok(std::fs::write(target, list + "]")?)
}
