//! Reads `[[case]]`, which adds cases and amends those on disk.

use super::data::{Audience, DataFolders, in_problem, inner_path};
use super::manifest::{CaseCompareTable, CaseTable, Word};
use crate::compare::{CompareRules, TextPattern, Tolerance};
use crate::files::{Blob, NamedBlob};
use crate::model::join_list;
use crate::problem::{
    Case, CasePatterns, Document, ExpectedExit, ProblemDraft, RequiredFiles, Result, walk,
};
use std::collections::HashSet;
use std::path::{Component, Path};

const MAX_TABLES: usize = 10_000;
/// Linux refuses a longer argument, and a shell line is one.
const LONGEST_COMMAND: usize = 100_000;

pub fn rules(table: &CaseCompareTable, document: &Document) -> Result<CompareRules> {
    Ok(CompareRules {
        mode: table.mode,
        tolerance: document.check(&table.tolerance, |&e| Tolerance::either(e))?,
        ignore_case: table.ignore_case,
        extract: document.check(&table.extract, |pattern| TextPattern::new(pattern))?,
        ..CompareRules::default()
    })
}

/// A new case must lie inside the problem, where the search will find it.
pub fn check_name(name: &str, wanted: Option<&CasePatterns>) -> Result<(), String> {
    let is_plain = |part: Component| matches!(part, Component::Normal(part) if !walk::is_skipped(part.as_ref(), true));
    if name.is_empty() || name.ends_with('/') || !Path::new(name).components().all(is_plain) {
        return Err(format!(
            "`{name}` cannot name a case; use a path inside the problem, such as random/01"
        ));
    }
    let spellings = ["", ".in", "/input.txt"].map(|end| format!("{name}{end}"));
    match wanted.is_none_or(|wanted| spellings.iter().any(|spelling| wanted.matches(spelling))) {
        true => Ok(()),
        false => Err(format!(
            "`{name}` would never be judged, since `cases` in problem.toml leaves it out"
        )),
    }
}

/// By its name, or by the path of its input.
pub fn is_matched(case: &Case, patterns: &CasePatterns, root: &Path) -> bool {
    let file = case.input().path();
    let by_file = || patterns.matches(&walk::name_of(file.strip_prefix(root).unwrap_or(file)));
    patterns.matches(&case.name) || !case.input().is_inline() && by_file()
}

fn exit(word: &Word) -> Result<ExpectedExit, String> {
    match word.to_string().as_str() {
        "nonzero" => Ok(ExpectedExit::NonZero),
        "any" => Ok(ExpectedExit::Any),
        code => (code.parse().map(ExpectedExit::Code))
            .map_err(|_| r#"`exit` is a number from 0 to 255, "nonzero" or "any""#.into()),
    }
}

fn check_command(text: &str) -> Result<(), String> {
    match text.contains('\0') || text.len() > LONGEST_COMMAND {
        true => Err(format!(
            "a command holds no NUL, and at most {LONGEST_COMMAND} bytes"
        )),
        false => Ok(()),
    }
}

fn shell_line(line: &str) -> Result<String, String> {
    check_command(line)?;
    let is_name = |name: &str| name.len() > 2 && name.bytes().all(|b| b.is_ascii_alphabetic());
    // `${x}` is the shell's own, and `awk '{print}'` quotes its braces.
    let words = line
        .split_whitespace()
        .filter_map(|word| word.strip_prefix('{')?.strip_suffix('}'));
    match words
        .into_iter()
        .find(|&name| name != "program" && is_name(name))
    {
        Some(name) => Err(format!(
            "unknown placeholder {{{name}}}; the submission's command is {{program}}"
        )),
        None if line.trim().is_empty() => Err("the shell line is empty".into()),
        None => Ok(line.to_owned()),
    }
}

pub struct CaseReader<'a> {
    pub document: &'a Document,
    pub data: &'a mut DataFolders,
    pub root: &'a Path,
    pub need: RequiredFiles,
}

impl CaseReader<'_> {
    fn writes(&self, table: &CaseTable) -> Result<Vec<NamedBlob>> {
        let file = |name: &str, expected: &str| {
            let name = inner_path(name, "the work folder")?
                .to_string_lossy()
                .into_owned();
            let path = in_problem(self.root, expected)?;
            if name.is_empty() {
                return Err("`writes` needs the name of a file".to_owned());
            }
            if !path.is_file() && (self.need == RequiredFiles::Cases || path.exists()) {
                let path = path.display();
                return Err(format!(
                    "there is no file {path}; `minejudge bless` writes it from the reference"
                ));
            }
            Ok(NamedBlob {
                name,
                blob: Blob::at(path),
            })
        };
        let files = table.writes.iter().flatten().map(|(name, expected)| {
            file(name, expected.get_ref())
                .map_err(|what| self.document.error(expected.span(), what))
        });
        files.collect()
    }

    /// Sets what the table gives, and leaves the rest of each case.
    fn amend(&mut self, table: &CaseTable, cases: Vec<&mut Case>) -> Result<()> {
        let document = self.document;
        let args = document.check(&table.args, |words| {
            let words: Vec<String> = words.iter().map(Word::to_string).collect();
            check_command(&words.concat()).map(|()| words)
        })?;
        let shell = document.check(&table.shell, |line| match args {
            Some(_) => {
                Err("`shell` stands in place of `args`; put the arguments into the line".into())
            }
            None => shell_line(line),
        })?;
        let matches = document.check(&table.matches, |pattern| {
            let pattern = TextPattern::with_whole_numbers(pattern)?;
            let regex = pattern.regex(false)?;
            match table.stdout {
                Some(_) => Err("`matches` stands in place of `stdout`; give one of them".into()),
                None if ["", "\0"]
                    .iter()
                    .all(|text| regex.is_match(text.as_bytes())) =>
                {
                    Err("this pattern matches every output".into())
                }
                None => Ok(pattern),
            }
        })?;
        let stderr = document.check(&table.stderr, |text| match text.trim() {
            "" => {
                Err("every standard error contains this; give some text, or remove the key".into())
            }
            text => Ok(text.to_owned()),
        })?;
        let exit = document.check(&table.exit, exit)?;
        let rules = table
            .compare
            .as_ref()
            .map(|table| rules(table, document))
            .transpose()?;
        let files = (self.data).read(&table.files, Audience::SomeCases, document, self.root)?;
        let writes = self.writes(table)?;
        let inline =
            |text: &Option<Word>| Some(Blob::inline(&text.as_ref()?.to_string(), document.path()));
        let (stdin, stdout) = (inline(&table.stdin), inline(&table.stdout));
        for case in cases {
            let (invocation, expectation) = (&mut case.invocation, &mut case.expectation);
            if args.is_some() || shell.is_some() {
                (invocation.args, invocation.shell) =
                    (args.clone().unwrap_or_default(), shell.clone());
            }
            if stdout.is_some() || matches.is_some() {
                expectation.matches.clone_from(&matches);
            }
            if table.writes.is_some() {
                expectation.writes.clone_from(&writes);
            }
            let own: HashSet<&String> = files.iter().map(|file| &file.name).collect();
            invocation
                .files
                .retain(|common| !own.contains(&common.name));
            invocation.files.extend(files.iter().cloned());
            invocation.input = stdin.as_ref().unwrap_or(&invocation.input).clone();
            expectation.answer = stdout.as_ref().unwrap_or(&expectation.answer).clone();
            expectation.rules = rules.as_ref().unwrap_or(&expectation.rules).clone();
            expectation.stderr = stderr.clone().or(expectation.stderr.take());
            expectation.exit = exit.or(expectation.exit);
            case.hidden = table.hidden.unwrap_or(case.hidden);
        }
        Ok(())
    }

    fn new_case(&self, name: String, pattern: &Case) -> Result<Case, String> {
        check_name(&name, None)?;
        let [out, ans] =
            ["out", "ans"].map(|extension| self.root.join(format!("{name}.{extension}")));
        let answer = match (out.exists(), ans.exists()) {
            (true, true) => {
                return Err(format!(
                    "its answer could be {name}.out or {name}.ans; remove one"
                ));
            }
            (false, true) => ans,
            _ => out,
        };
        let mut case = Case {
            name,
            ..pattern.clone()
        }
        .with_answer(answer);
        case.invocation.input = Blob::inline("", self.document.path());
        Ok(case)
    }

    /// New cases follow those on disk, in the order of the file.
    pub fn read(&mut self, tables: &[CaseTable], problem: &mut ProblemDraft) -> Result<()> {
        if let Some(extra) = tables.get(MAX_TABLES) {
            let what =
                format!("a problem has at most {MAX_TABLES} such tables; keep more cases in files");
            return Err(self.document.error(extra.name.span(), what));
        }
        let (blank, mut added, mut names) =
            (problem.tools.fresh_case.clone(), Vec::new(), HashSet::new());
        for table in tables {
            let name = walk::name_of(table.name.get_ref().to_string().as_ref());
            let document = self.document;
            let blame = |what: String| document.error(table.name.span(), what);
            let is_glob = name.contains(['*', '?', '[', '{']);
            let written = if is_glob {
                name.clone()
            } else {
                globset::escape(&name)
            };
            let patterns = CasePatterns::new(&[written]).map_err(blame)?;
            let recipes = problem
                .tools
                .recipes
                .iter_mut()
                .map(|recipe| &mut recipe.case);
            let known = problem.spec.cases.iter_mut().chain(recipes);
            let mut amended: Vec<&mut Case> = known
                .filter(|case| is_matched(case, &patterns, self.root))
                .collect();
            if !amended.is_empty() {
                amended.extend((name == "*").then_some(&mut problem.tools.fresh_case));
                self.amend(table, amended)?;
            } else if is_glob {
                let there = match &problem.spec.cases[..] {
                    [] => "there are none".into(),
                    cases => format!(
                        "there are {}",
                        join_list(cases.iter().map(|case| &case.name))
                    ),
                };
                return Err(blame(format!("`{name}` matches no case on disk; {there}")));
            } else if names.insert(name.clone()) {
                let mut case = self.new_case(name, &blank).map_err(blame)?;
                self.amend(table, vec![&mut case])?;
                added.push(case);
            } else {
                return Err(blame(format!(
                    "there is already a case `{name}`; give each its own name"
                )));
            }
        }
        problem.spec.cases.extend(added);
        Ok(())
    }
}
