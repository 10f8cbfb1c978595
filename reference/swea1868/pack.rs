//! Turns a row of text into bit sets, 64 cells at a time.

use super::super::grid::MINE;

/// The text of 64 cells, which becomes one 64-bit word of a bit set.
pub type Chunk = [u8; 64];

/// Sets the bits of `mines` and `safe` for one row. Returns whether every cell is either a mine or
/// a safe cell. `find` returns a mask of the cells in a chunk that equal a given byte.
#[inline(always)]
pub fn row(
    cells: &[u8],
    mines: &mut [u64],
    safe: &mut [u64],
    find: impl Fn(&Chunk, u8) -> u64,
) -> bool {
    let (chunks, tail) = cells.as_chunks();
    let mut known = u64::MAX;
    for ((chunk, mines), safe) in chunks.iter().zip(&mut *mines).zip(&mut *safe) {
        (*mines, *safe) = (find(chunk, MINE), find(chunk, b'.'));
        known &= *mines | *safe;
    }

    // The remaining cells are read as the end of a full 64-byte chunk. The bits of the cells before
    // them are then shifted out.
    let mut padded;
    let last = match cells.last_chunk() {
        Some(last) => last,
        None => {
            padded = [b'.'; 64];
            padded[64 - tail.len()..].copy_from_slice(tail);
            &padded
        }
    };
    let (last_mines, last_safe) = (find(last, MINE), find(last, b'.'));
    let before_tail = 64 - tail.len() as u32;
    mines[chunks.len()] = last_mines.unbounded_shr(before_tail);
    safe[chunks.len()] = last_safe.unbounded_shr(before_tail);
    known & (last_mines | last_safe) == u64::MAX
}

#[inline(always)]
pub fn find_portably(chunk: &Chunk, wanted: u8) -> u64 {
    // Multiplying by this constant moves the lowest bit of each of the eight bytes into the top
    // byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut matches = [0; 64];
    for (matched, &cell) in matches.iter_mut().zip(chunk) {
        *matched = u8::from(cell == wanted);
    }
    let eights = matches.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| {
        bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub fn find_with_avx2(chunk: &Chunk, wanted: u8) -> u64 {
    use std::arch::x86_64::{
        _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8,
    };
    let wanted = _mm256_set1_epi8(wanted.cast_signed());
    let find = |half: &[u8; 32]| {
        // SAFETY: the load reads the 32 bytes of `half`, and needs no alignment.
        let cells = unsafe { _mm256_loadu_si256(half.as_ptr().cast()) };
        u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(cells, wanted)).cast_unsigned())
    };
    let halves = chunk.as_chunks().0;
    find(&halves[0]) | find(&halves[1]) << 32
}
