//! The arguments that both generators take: `SEED SIZE [SHAPE…]`.

use std::num::{IntErrorKind, NonZeroUsize};

use super::error::quote;
use super::rng::Rng;

/// The parsed arguments of a generator.
pub struct GeneratorArgs<'a> {
    pub rng: Rng,
    pub size: usize,
    pub shapes: &'a [String],
}

impl<'a> GeneratorArgs<'a> {
    pub fn parse(args: &'a [String]) -> Result<Self, String> {
        let [seed, size, shapes @ ..] = args else {
            return Err("a seed and a size are needed".into());
        };
        let bad_seed = |_| format!("{} is not a seed from 0 to {}", quote(seed), u64::MAX);
        Ok(Self {
            rng: Rng::new(seed.parse().map_err(bad_seed)?),
            size: parse_size(size)?,
            shapes,
        })
    }
}

/// Parses a size. No size is rejected as too large, since each generator lowers the size to the
/// limit in its problem statement.
pub fn parse_size(text: &str) -> Result<usize, String> {
    match text.parse::<NonZeroUsize>() {
        Ok(size) => Ok(size.get()),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(usize::MAX),
        Err(_) => Err(format!("{} is not a size of 1 or more", quote(text))),
    }
}
