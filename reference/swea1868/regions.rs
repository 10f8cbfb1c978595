//! Counts the 8-connected regions of zero cells, which are the cells with no adjacent mine. The
//! board is processed in *strips* of four rows.
//!
//! A mine makes three consecutive cells of a column non-zero. So if one column of a strip has two
//! zeros, all cells between them are zeros too. Each connected group of zeros in a strip, called a
//! *piece*, is therefore a range of columns, and bit operations can find it. Union-find is needed
//! only where one strip touches the next.

use super::bits::{BitBoard, shifted_right};

const STRIP_ROWS: usize = 4;

/// A section of a strip that is 64 columns wide.
#[derive(Clone, Copy, Default)]
struct Span {
    /// A bit mask of the columns in which a piece starts.
    starts: u64,
    /// How many pieces of the board start before this span.
    pieces_before: u32,
    top: u64,
    bottom: u64,
}

impl Span {
    /// Returns the number of the piece that contains a given zero cell, counting from 1. `edge` is
    /// the top or the bottom row of the strip, and `column` is a mask with one bit set. If `edge`
    /// has no zero cell in that column, the zero cell just to the left is used.
    #[inline(always)]
    fn piece(&self, edge: u64, column: u64) -> u32 {
        let reached = (column - 1) | (column & edge);
        self.pieces_before + (self.starts & reached).count_ones()
    }
}

/// The buffers for counting regions, which are reused from board to board.
#[derive(Default)]
pub struct RegionCounter {
    upper: Vec<Span>,
    lower: Vec<Span>,
    /// A union-find forest over the pieces.
    parents: Vec<u32>,
}

impl RegionCounter {
    #[inline(always)]
    pub fn count(&mut self, zeros: &BitBoard) -> usize {
        self.lower.clear();
        self.parents.clear();
        let (mut pieces, mut joins) = (0, 0);
        for top_row in (0..zeros.side()).step_by(STRIP_ROWS) {
            std::mem::swap(&mut self.upper, &mut self.lower);
            pieces = self.find_pieces(zeros, top_row, pieces);
            self.parents.extend(self.parents.len() as u32..pieces + 1);
            joins += self.join_strips();
        }
        (pieces - joins) as usize
    }

    /// Finds the pieces of the strip that starts at `top_row`, and stores them in `self.lower`.
    /// `pieces` is the number of pieces found so far. Returns the new total.
    #[inline(always)]
    fn find_pieces(&mut self, zeros: &BitBoard, top_row: usize, mut pieces: u32) -> u32 {
        let row = |index| zeros.row(top_row + index);
        let rows = [row(0), row(1), row(2), row(3)];
        self.lower.resize(rows[0].len(), Span::default());
        let (mut left_top, mut left_middle, mut left_bottom) = (0, 0, 0);
        for (index, span) in self.lower.iter_mut().enumerate() {
            let [a, b, c, d] = [
                rows[0][index],
                rows[1][index],
                rows[2][index],
                rows[3][index],
            ];
            // Zeros in neighbouring columns touch if both lie within the same two adjacent rows.
            let (top, middle, bottom) = (a | b, b | c, c | d);
            let continued = top & shifted_right(top, left_top)
                | middle & shifted_right(middle, left_middle)
                | bottom & shifted_right(bottom, left_bottom);
            (left_top, left_middle, left_bottom) = (top, middle, bottom);
            *span = Span {
                starts: (top | bottom) & !continued,
                pieces_before: pieces,
                top: a,
                bottom: d,
            };
            pieces += span.starts.count_ones();
        }
        pieces
    }

    /// Unites the pieces that touch across the two strips. Returns how many regions were merged.
    #[inline(always)]
    fn join_strips(&mut self) -> u32 {
        let (mut left_above, mut left_below, mut left_overlap) = (0, 0, 0);
        let mut joins = 0;
        for (upper, lower) in self.upper.iter().zip(&self.lower) {
            // Each run of zeros is widened by one column, so that two runs overlap even if they
            // touch only at a corner.
            let (above, below) = (upper.bottom, lower.top);
            let overlap = (above | shifted_right(above, left_above))
                & (below | shifted_right(below, left_below));
            let mut contacts = overlap & !shifted_right(overlap, left_overlap);
            (left_above, left_below, left_overlap) = (above, below, overlap);

            while contacts != 0 {
                let column = contacts & contacts.wrapping_neg();
                contacts &= contacts - 1;
                // The lower piece is always a union-find root, because all of its contacts with the
                // upper strip are handled before those of any later piece.
                let root = lower.piece(below, column);
                joins += u32::from(attach(&mut self.parents, upper.piece(above, column), root));
            }
        }
        joins
    }
}

/// Makes `root` the parent of `piece` and of all its ancestors. Returns whether `piece` was in a
/// different tree before.
#[inline(always)]
fn attach(parents: &mut [u32], mut piece: u32, root: u32) -> bool {
    // Most paths are short, so following two parent links without a test avoids a hard-to-predict
    // branch.
    loop {
        let parent = parents[piece as usize];
        let grandparent = parents[parent as usize];
        let next = parents[grandparent as usize];
        for visited in [piece, parent, grandparent] {
            parents[visited as usize] = root;
        }
        if next == grandparent {
            return grandparent != root;
        }
        piece = next;
    }
}
