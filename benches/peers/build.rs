//! The newcomer's first command, from nothing but the downloaded crates.

use crate::measure::{race, timed};
use crate::workshop::Workshop;
use std::path::Path;

pub fn clean_build(shop: &Workshop) {
    let Some(released) = shop.released_checkout() else {
        return;
    };
    let first_run = |checkout: &Path| {
        let _ = std::fs::remove_dir_all(shop.path("target"));
        let mut command = shop.command("cargo run --quiet --release -- run");
        timed(
            command
                .current_dir(checkout)
                .env("CARGO_TARGET_DIR", shop.path("target")),
        )
    };
    let ours = Path::new(env!("CARGO_MANIFEST_DIR"));
    race(
        3,
        ("the released commit", &|| first_run(&released)),
        ("this one", &|| first_run(ours)),
    );
}
