//! The fast path of the comparison. It skips text that obviously matches, so that only differences
//! are examined token by token.
//!
//! `same_bytes` and `same_tokens` must start at a token boundary, and they also stop at a token
//! boundary.

use super::rules::{NO_BREAK_SPACE, is_space};

/// Returns the number of leading bytes that `a` and `b` have in common.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let mut at = 0;
    while let (Some(x), Some(y)) = (a[at..].first_chunk(), b[at..].first_chunk()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            return at + differing.trailing_zeros() as usize / 8;
        }
        at += 8;
        if at == 64 {
            let blocks = a[at..].chunks_exact(BLOCK).zip(b[at..].chunks_exact(BLOCK));
            at += BLOCK * blocks.take_while(|(x, y)| x == y).count();
        }
    }
    let rest = a[at..].iter().zip(&b[at..]);
    at + rest.take_while(|(x, y)| x == y).count()
}

/// Returns the length of the longest common prefix that ends with a whole token.
pub fn same_bytes(a: &[u8], b: &[u8]) -> usize {
    let ends_token =
        |&at: &usize| is_space(a[at]) && !is_space(a[at - 1]) && !a[..at].ends_with(NO_BREAK_SPACE);
    (1..common_prefix(a, b)).rfind(ends_token).unwrap_or(0)
}

/// Finds a prefix of `a` and a prefix of `b` that hold the same whole tokens, ignoring white space.
/// Returns the lengths of both prefixes.
pub fn same_tokens(a: &[u8], b: &[u8]) -> (usize, usize) {
    let spaces = |bytes: &[u8]| bytes.iter().take_while(|&&byte| is_space(byte)).count();
    let (mut i, mut j) = (0, 0);
    loop {
        let common = common_prefix(&a[i..], &b[j..]);
        (i, j) = (i + common, j + common);
        let (more_i, more_j) = (spaces(&a[i..]), spaces(&b[j..]));
        let between_tokens = (more_i > 0 && more_j > 0) || i == 0 || is_space(a[i - 1]);
        if !between_tokens || more_i + more_j == 0 {
            break;
        }
        (i, j) = (i + more_i, j + more_j);
    }
    let backwards = a[..i].iter().rev();
    let half_read = backwards.take_while(|&&byte| !is_space(byte)).count();
    (i - half_read, j - half_read)
}
