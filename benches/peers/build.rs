//! Measures a new user's first `cargo run`, with the crates downloaded but nothing compiled.

use crate::bench_dir::BenchDir;
use crate::measure::{compare, timed};
use std::path::Path;

pub fn clean_build(dir: &BenchDir) {
    let Some(released) = dir.released_checkout() else {
        return;
    };
    let first_run = |checkout: &Path| {
        let _ = std::fs::remove_dir_all(dir.path("target"));
        let mut command = dir.command("cargo run --quiet --release -- run");
        timed(
            command
                .current_dir(checkout)
                .env("CARGO_TARGET_DIR", dir.path("target")),
        )
    };
    let ours = Path::new(env!("CARGO_MANIFEST_DIR"));
    compare(
        3,
        ("the released commit", &|| first_run(&released)),
        ("this one", &|| first_run(ours)),
    );
}
