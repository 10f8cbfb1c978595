//! Makes a notebook's source run cell by cell, as Jupyter and nbgrader run it.

use super::CellPositions;
use super::ipython::UnclosedSyntax;

/// IPython has a built-in `display`. What it shows is not part of the standard output.
const BEFORE_CELLS: &str =
    r#"vars(__import__("builtins")).setdefault("display", lambda *values, **options: None)"#;

/// Where tests or a driver import the notebook, an exception ends only its cell. So a cell that tries
/// out an unfinished function does not cost the points for the finished ones. A missing package still
/// ends the import, because the teacher may have to install it.
const AFTER_CELL: [&str; 5] = [
    " pass",
    "except ImportError: raise",
    "except Exception:",
    " if __name__ == '__main__': raise",
    " __import__('traceback').print_exc()",
];

impl CellPositions {
    /// Returns `code` with each cell in a `try` block, and changes the positions to match the result.
    pub fn separate(&mut self, code: &str) -> String {
        let (mut rest, mut first, mut lines) = (code.lines(), Vec::new(), Vec::new());
        let later_starts = self.0.iter().skip(1).map(|&(start, _)| start);
        let ends = Vec::from_iter(later_starts.chain([usize::MAX]));
        for ((start, _), end) in self.0.iter_mut().zip(ends) {
            let cell = rest.by_ref().take(end - *start);
            lines.push("try:".to_owned());
            *start = lines.len() + 1;
            let (mut open, mut is_future_import) = (UnclosedSyntax::default(), false);
            for line in cell {
                if open.is_between_statements() {
                    is_future_import = line.starts_with("from __future__ ");
                }
                // Jupyter allows these imports in any cell, and Python only at the top of a file.
                first.extend(is_future_import.then_some(line));
                lines.push(match (is_future_import, open.is_in_string()) {
                    (true, _) => String::new(),
                    (false, true) => line.to_owned(),
                    (false, false) => format!(" {line}"),
                });
                open.read(line);
            }
            lines.extend(AFTER_CELL.map(String::from));
        }
        first.push(BEFORE_CELLS);
        for (start, _) in &mut self.0 {
            *start += first.len();
        }
        format!("{}\n{}\n", first.join("\n"), lines.join("\n"))
    }
}
