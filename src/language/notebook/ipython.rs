//! Turns a notebook's cell, which may use IPython's magics and shell lines, into plain Python.

/// The magics that run the Python code after them once, and keep its variables.
const RUNNING_MAGICS: [&str; 3] = ["time", "capture", "prun"];

/// The magics that students commonly write without `%`, as IPython allows.
const BARE_MAGICS: [&str; 2] = ["pip install ", "conda install "];

/// What is still open at the end of a line of Python.
#[derive(Default)]
pub struct UnclosedSyntax {
    /// The quotation marks that will end the open string.
    quote: Option<&'static str>,
    brackets: usize,
    is_continued: bool,
}

impl UnclosedSyntax {
    pub fn is_in_string(&self) -> bool {
        self.quote.is_some()
    }

    pub fn is_between_statements(&self) -> bool {
        self.quote.is_none() && self.brackets == 0 && !self.is_continued
    }

    pub fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.is_continued = false;
        while let [first, ..] = rest {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (first, self.quote) {
                (b'\\', _) => (self.is_continued, length) = (rest.len() == 1, 2),
                (_, Some(quote)) if starts(&quote) => (self.quote, length) = (None, quote.len()),
                (_, Some(_)) => {}
                (b'#', _) => break,
                (b'(' | b'[' | b'{', _) => self.brackets += 1,
                (b')' | b']' | b'}', _) => self.brackets = self.brackets.saturating_sub(1),
                _ => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = rest.get(length..).unwrap_or_default();
        }
    }
}

fn is_name(text: &str, also: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || also.contains(c))
}

/// Returns the Python for a statement in IPython's own syntax, or `None` if it is not one. The text
/// is empty if the statement does nothing that a program needs.
fn translate(statement: &str) -> Option<String> {
    let timed = |text: &str| Some(text.strip_prefix("%time ")?.trim_start().to_owned());
    let is_help = statement.ends_with('?') && is_name(statement.trim_end_matches('?'), ".*");
    let is_bare_magic = BARE_MAGICS.iter().any(|it| statement.starts_with(it));
    if statement.starts_with(['%', '!', '?']) || is_help || is_bare_magic {
        return Some(timed(statement).unwrap_or_default());
    }
    let (names, value) = statement.split_once('=')?;
    let value = value.trim_start();
    (is_name(names, "., ") && value.starts_with(['%', '!']))
        .then(|| format!("{names}= {}", timed(value).unwrap_or("[]".into())))
}

/// Returns one line of Python for each line of `cell`.
pub fn to_python(cell: &str) -> Vec<String> {
    let first = cell
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    // A cell magic such as `%%bash` says that the rest of the cell is not Python.
    if let Some(magic) = first.trim_start().strip_prefix("%%")
        && !RUNNING_MAGICS.contains(&magic.split_whitespace().next().unwrap_or_default())
    {
        return cell.lines().map(|_| String::new()).collect();
    }
    // IPython removes the first line's indentation from every line.
    let margin = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    let (mut open, mut is_in_command) = (UnclosedSyntax::default(), false);
    let convert = |line: &str| {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let statement = line.trim();
        if is_in_command {
            is_in_command = statement.ends_with('\\');
            return String::new();
        }
        let indent = &line[..line.len() - line.trim_start().len()];
        let python = match open
            .is_between_statements()
            .then(|| translate(statement))
            .flatten()
        {
            None => line.to_owned(),
            // An indented command may be all that its block holds.
            Some(code) if code.is_empty() && !indent.is_empty() => format!("{indent}pass"),
            Some(code) => format!("{indent}{code}"),
        };
        is_in_command = statement.ends_with('\\') && !python.trim_end().ends_with('\\');
        open.read(&python);
        python
    };
    cell.lines().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::to_python;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn commands_are_removed_and_the_code_that_they_time_is_kept() {
        for (cell, python) in [
            (
                "%matplotlib inline\n!echo it's (\n%pwd\nx = 1",
                "\n\n\nx = 1",
            ),
            ("!pip install a \\\n  b\nx = 1", "\n\nx = 1"),
            ("if x:\n    !ls\nlen?\n?len", "if x:\n    pass\n\n"),
            (
                "%time x = f(1,\n% 2)\ny = %time g()",
                "x = f(1,\n% 2)\ny = g()",
            ),
            ("files = !ls", "files = []"),
            ("pip install a==1\npip = 1", "\npip = 1"),
            ("\n%%time\nx = 1", "\n\nx = 1"),
            ("%%bash\necho $x", "\n"),
            ("  if x:\n    y = 1", "if x:\n  y = 1"),
        ] {
            assert_eq!(to_python(cell).join("\n"), python, "{cell}");
        }
    }

    #[test]
    fn python_that_looks_like_a_command_is_kept() {
        for cell in [
            "x = (7\n  % 2\n  != 0)",
            "x = 7 \\\n  % 2",
            "s = '''\n!a ' \n%b\nwhy?\n'''",
            "s = 'a\\\n!b'",
            "x %= 2 # why?\nx = '%d' % 1",
        ] {
            assert_eq!(to_python(cell).join("\n"), cell);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn line_numbers_never_change(cell in "([%!?=\"'#(\\\\\n \t가\u{a0}x]|time ){0,40}") {
            prop_assert_eq!(to_python(&cell).len(), cell.lines().count());
        }
    }
}
