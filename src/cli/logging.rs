//! Writes a log to standard error if `MINEJUDGE_LOG` is set, as in `MINEJUDGE_LOG=debug`.

use crate::session::{Error, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub fn start() -> Result<()> {
    let Some(filter) = std::env::var("MINEJUDGE_LOG")
        .ok()
        .filter(|f| !f.is_empty())
    else {
        return Ok(());
    };
    let advice = "write a level such as debug, or a list such as minejudge::engine=debug";
    let invalid = |error| Error::Usage(format!("MINEJUDGE_LOG: {error}; {advice}"));
    let targets: Targets = filter.parse().map_err(invalid)?;
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry()
        .with(log)
        .with(targets)
        .init();
    Ok(())
}
