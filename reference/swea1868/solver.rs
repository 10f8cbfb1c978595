//! The solver. It counts one click for each region of zero cells (cells with no adjacent mine), and
//! one click for each safe cell that no such region opens.
//!
//! The solver is compiled twice: for any processor, and for AVX2. Every function that it calls for
//! each row or word is `#[inline(always)]`, because only inlined code is compiled with AVX2
//! instructions.

use std::io::Read;

use super::super::error::InputError;
use super::super::grid::MINE;
use super::super::lines::{LineReader, MAX_SOLVED_SIDE};
use super::bits::BitBoard;
use super::pack::{self, Chunk};
use super::regions::RegionCounter;

/// The maximum number of boards. It limits the size of the answer, which stays in memory until the
/// whole input is known to be valid.
const MAX_SOLVED_BOARDS: usize = 1_000_000;

pub fn solve(lines: LineReader<impl Read>) -> Result<String, InputError> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: the processor has every feature that the function is compiled for.
        return unsafe { solve_with_avx2(lines) };
    }
    solve_portably(lines)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn solve_with_avx2(lines: LineReader<impl Read>) -> Result<String, InputError> {
    solve_with(lines, |chunk, cell| pack::find_with_avx2(chunk, cell))
}

pub fn solve_portably(lines: LineReader<impl Read>) -> Result<String, InputError> {
    solve_with(lines, pack::find_portably)
}

#[inline(always)]
fn solve_with(
    mut lines: LineReader<impl Read>,
    find: impl Fn(&Chunk, u8) -> u64 + Copy,
) -> Result<String, InputError> {
    let [mut mines, mut safe, mut zeros, mut lone] = <[BitBoard; 4]>::default();
    let mut regions = RegionCounter::default();
    let mut answer = String::new();

    for number in 1..=lines.count("a number of boards", MAX_SOLVED_BOARDS)? {
        let side = lines.count("a board size", MAX_SOLVED_SIDE)?;
        mines.start(side);
        safe.start(side);
        for row in 0..side {
            let (mines, safe) = (mines.row_mut(row), safe.row_mut(row));
            if !lines.offer_row(side, |cells| pack::row(cells, mines, safe, find)) {
                pack::row(lines.row(side, MINE)?, mines, safe, find);
            }
        }
        zeros.set_to_cells_away_from(&safe, &mines);
        lone.set_to_cells_away_from(&safe, &zeros);
        let clicks = regions.count(&zeros) + lone.count();
        answer += &format!("#{number} {clicks}\n");
    }
    lines.finish()?;
    Ok(answer)
}
