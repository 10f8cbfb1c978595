//! A set of a board's cells, stored as one bit for each cell. Column 0 is the lowest bit of a row.
//!
//! Each row ends in at least one spare bit, and empty rows lie above and below the board. So the
//! whole board can be shifted as one array of 64-bit words, with no special case at any edge.

/// The number of empty rows above and below the board. They let the cells at an edge have
/// neighbours. They also complete the last group of rows, because regions are counted four rows at
/// a time.
const MARGIN_ROWS: usize = 3;

#[derive(Default)]
pub struct BitBoard {
    side: usize,
    row_words: usize,
    words: Vec<u64>,
}

impl BitBoard {
    /// Empties the set for a new board. Memory is allocated only as rows are added.
    pub fn start(&mut self, side: usize) {
        self.side = side;
        self.row_words = side / 64 + 1;
        self.words.clear();
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Returns the 64-bit words of a row. The row may be one of the empty rows below the board.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[self.offset(row)..][..self.row_words]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        if self.words.len() < self.offset(row + 1 + MARGIN_ROWS) {
            self.grow_to(self.side.min(2 * row + 1));
        }
        let offset = self.offset(row);
        &mut self.words[offset..][..self.row_words]
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        let ones = self.words.iter().map(|word| word.count_ones() as usize);
        ones.sum()
    }

    /// Sets this board to the members of `cells` that are neither in `others` nor adjacent to a
    /// cell of `others`.
    #[inline(always)]
    pub fn set_to_cells_away_from(&mut self, cells: &Self, others: &Self) {
        self.start(cells.side);
        self.grow_to(cells.side);
        let (first, length) = (self.offset(0), self.side * self.row_words);
        // Each slice has one extra word at each end, which supplies the bits that a shift carries
        // in.
        let from = |word: usize| &others.words[word - 1..][..length + 2];
        let above = from(first - self.row_words);
        let level = from(first);
        let below = from(first + self.row_words);
        let column = |index: usize| above[index] | level[index] | below[index];

        let cells = &cells.words[first..][..length];
        let result = &mut self.words[first..][..length];
        for index in 0..length {
            let (left, here, right) = (column(index), column(index + 1), column(index + 2));
            let near = here | shifted_right(here, left) | here >> 1 | right << 63;
            result[index] = cells[index] & !near;
        }
    }

    fn grow_to(&mut self, rows: usize) {
        self.words.resize(self.offset(rows + MARGIN_ROWS), 0);
    }

    #[inline(always)]
    fn offset(&self, row: usize) -> usize {
        (MARGIN_ROWS + row) * self.row_words
    }
}

/// Shifts the cells of `word` one column to the right. The first column gets the last cell of
/// `left`, which is the preceding word.
#[inline(always)]
pub fn shifted_right(word: u64, left: u64) -> u64 {
    word << 1 | left >> 63
}
