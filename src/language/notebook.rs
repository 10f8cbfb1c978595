//! Reads a Jupyter notebook as a Python source that is made of its code cells.

mod ipython;
mod separate_cells;

use crate::files::{Blob, text};
use crate::model::{Bytes, printable, split_line_number, truncate};
use serde::{Deserialize, Serialize};
use std::io::BufReader;
use std::path::Path;

/// The size limit is generous, because a notebook holds its outputs, which may be images.
const MAX_SIZE: Bytes = Bytes::mib(64);
const MAX_CELLS: usize = 5000;

/// Why a notebook gives no source. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum NotebookError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("is not a valid Jupyter notebook ({0}); open it in Jupyter and save it again")]
    Invalid(#[from] serde_json::Error),
    #[error("is too large: a notebook may have {MAX_SIZE} and {MAX_CELLS} cells")]
    TooLarge,
    #[error("is a notebook in {0}, and only Python notebooks are judged")]
    OtherLanguage(String),
    #[error("is a notebook without code")]
    NoCode,
}

/// The code cells of a notebook, in order.
pub struct Notebook {
    pub cells: Vec<CodeCell>,
}

pub struct CodeCell {
    /// The cell's position among all cells, starting at 1, as Jupyter's editors count it.
    pub number: usize,
    /// The cell as the student wrote it.
    pub text: String,
    /// The cell as plain Python, with the same line numbers and a final line end.
    code: String,
}

/// Where each cell starts in a notebook's source: pairs of a line number and a cell number.
#[derive(Clone, Debug, Serialize)]
pub struct CellPositions(Vec<(usize, usize)>);

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct NotebookJson {
    cells: Vec<CellJson>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(expecting = "a cell")]
struct CellJson {
    cell_type: String,
    source: CellSourceJson,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a cell's source must be a string or a list of strings"
)]
enum CellSourceJson {
    Whole(String),
    Lines(Vec<String>),
}

pub fn is_notebook(name: impl AsRef<Path>) -> bool {
    let extension = name.as_ref().extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("ipynb")
}

/// Returns the name of the Python source that is made from the notebook `name`.
pub fn source_name(name: &str) -> String {
    Path::new(name)
        .with_extension("py")
        .to_string_lossy()
        .into_owned()
}

/// Returns the name under which messages and pages show one cell of the notebook `name`.
pub fn cell_name(name: &str, number: usize) -> String {
    format!("cell {number} of {name}")
}

impl CellJson {
    /// Returns whether this is a code cell that is neither one of nbgrader's tests nor tagged to be
    /// skipped. A failing test would end the program before the problem's own cases could run.
    fn is_run(&self) -> bool {
        let nbgrader = &self.metadata["nbgrader"];
        let is_test = nbgrader["grade"] == true && nbgrader["solution"] != true;
        let mut tags = self.metadata["tags"].as_array().into_iter().flatten();
        self.cell_type == "code" && !is_test && !tags.any(|tag| tag == "skip-execution")
    }

    fn into_code_cell(self, number: usize) -> CodeCell {
        let text = match self.source {
            CellSourceJson::Whole(text) => text,
            CellSourceJson::Lines(lines) => lines.concat(),
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines = ipython::to_python(&text).into_iter();
        CodeCell {
            number,
            code: lines.map(|line| line + "\n").collect(),
            text,
        }
    }
}

impl Notebook {
    pub fn read(blob: &Blob) -> Result<Self, NotebookError> {
        if blob.size() > MAX_SIZE.0 {
            return Err(NotebookError::TooLarge);
        }
        let json: NotebookJson =
            serde_json::from_reader(BufReader::new(text::decoded(blob.open()?)))?;
        if json.cells.len() > MAX_CELLS {
            return Err(NotebookError::TooLarge);
        }
        let kernel = json.metadata["kernelspec"]["language"].as_str();
        let language = kernel.or(json.metadata["language_info"]["name"].as_str());
        if let Some(language) =
            language.filter(|it| !it.is_empty() && !it.to_lowercase().contains("python"))
        {
            return Err(NotebookError::OtherLanguage(truncate(
                &printable(language),
                40,
            )));
        }
        let cells = json
            .cells
            .into_iter()
            .zip(1..)
            .filter(|(cell, _)| cell.is_run());
        let mut cells = Vec::from_iter(cells.map(|(cell, number)| cell.into_code_cell(number)));
        cells.retain(|cell| !cell.text.trim().is_empty());
        match cells.is_empty() {
            true => Err(NotebookError::NoCode),
            false => Ok(Self { cells }),
        }
    }

    /// Returns the Python source.
    pub fn code(&self) -> String {
        self.cells.iter().map(|cell| &*cell.code).collect()
    }

    pub fn positions(&self) -> CellPositions {
        let starts = self.cells.iter().scan(1, |line, cell| {
            let start = *line;
            *line += cell.code.matches('\n').count();
            Some((start, cell.number))
        });
        CellPositions(starts.collect())
    }
}

impl CellPositions {
    /// Rewrites each place in `message` that names a line of the notebook `name`, so that it names a
    /// cell and a line of that cell.
    pub fn rewrite(&self, name: &str, message: &str) -> String {
        let mut parts = message.split(name);
        let mut rewritten = parts.next().unwrap_or_default().to_owned();
        for after in parts {
            rewritten += &self
                .rewrite_place(name, after)
                .unwrap_or_else(|| format!("{name}{after}"));
        }
        rewritten
    }

    fn rewrite_place(&self, name: &str, after: &str) -> Option<String> {
        let (separator, line, rest) = split_line_number(after)?;
        let cells_before = self.0.partition_point(|&(start, _)| start <= line);
        let (start, number) = self.0[cells_before.checked_sub(1)?];
        Some(format!(
            "{}{separator}{}{rest}",
            cell_name(name, number),
            line - start + 1
        ))
    }
}
