//! Reads the `[[case]]` tables, which add cases and change the settings of the cases on disk.

use super::case_index::{CaseLookupTable, input_name};
use super::data_folders::{DataFolderScope, DataFolders, in_problem, inner_path};
use super::manifest::{StringOrInt, TomlCase, TomlCaseCompare};
use crate::compare::{CompareRules, Tolerance, UserRegex};
use crate::files::{Blob, NamedBlob};
use crate::import::values::check_points;
use crate::import::{conflicts, walk};
use crate::model::{Visibility, join_list};
use crate::problem::{Case, CasePatterns, ExpectedExit, ProblemDraft, RequiredTestData, Result};
use crate::user_config::TomlDocument;
use std::collections::HashSet;
use std::path::{Component, Path};

const MAX_TABLES: usize = 10_000;
/// The maximum length of a case's command. A shell command is passed as one argument, and Linux
/// rejects an argument that is much longer than this.
const MAX_COMMAND_BYTES: usize = 100_000;

pub fn compare_rules(table: &TomlCaseCompare, document: &TomlDocument) -> Result<CompareRules> {
    let rules = CompareRules {
        mode: table.mode,
        tolerance: document.check(&table.tolerance, |&e| Tolerance::from_epsilon(e))?,
        ignore_case: table.ignore_case,
        extract: document.check(&table.extract, |pattern| UserRegex::new(pattern))?,
        ..CompareRules::default()
    };
    document.check(&table.tolerance, |_| {
        conflicts::with_unordered(&rules).map_or(Ok(()), Err)
    })?;
    Ok(rules)
}

/// Checks that a new case with this name would be inside the problem's folder, and that the search
/// for cases would find it.
pub fn check_name(name: &str, filter: Option<&CasePatterns>) -> Result<(), String> {
    let is_plain = |part: Component| match part {
        Component::Normal(part) => !walk::is_skipped(part.as_ref(), true),
        _ => false,
    };
    let spellings = ["", ".in", "/input.txt"].map(|end| format!("{name}{end}"));
    let why =
        if name.is_empty() || name.ends_with('/') || !Path::new(name).components().all(is_plain) {
            "cannot name a case; use a path inside the problem, such as random/01"
        } else if filter.is_some_and(|filter| !spellings.iter().any(|s| filter.matches(s))) {
            "would never be judged, since `cases` in problem.toml leaves it out"
        } else {
            return Ok(());
        };
    Err(format!("`{name}` {why}"))
}

/// Returns whether the patterns match a case's name or the path of its input.
pub fn is_matched(case: &Case, patterns: &CasePatterns, root: &Path) -> bool {
    let by_file = || patterns.matches(&input_name(case, root));
    patterns.matches_case(case) || !case.input().is_inline() && by_file()
}

fn parse_exit(value: &StringOrInt) -> Result<ExpectedExit, String> {
    match value.to_string().as_str() {
        "nonzero" => Ok(ExpectedExit::NonZero),
        "any" => Ok(ExpectedExit::Any),
        code => (code.parse().map(ExpectedExit::Code))
            .map_err(|_| r#"`exit` is a number from 0 to 255, "nonzero" or "any""#.into()),
    }
}

fn check_command(text: &str) -> Result<(), String> {
    if text.contains('\0') || text.len() > MAX_COMMAND_BYTES {
        let what = format!("a command holds no NUL, and at most {MAX_COMMAND_BYTES} bytes");
        return Err(what);
    }
    Ok(())
}

fn parse_shell(line: &str) -> Result<String, String> {
    check_command(line)?;
    let is_name = |name: &str| name.len() > 2 && name.bytes().all(|b| b.is_ascii_alphabetic());
    // Only a whole word can be a placeholder, so `${x}` and `awk '{print}'` are left alone.
    let words = line.split_whitespace();
    let mut names = words.filter_map(|word| word.strip_prefix('{')?.strip_suffix('}'));
    match names.find(|&name| name != "program" && is_name(name)) {
        Some(name) => Err(format!(
            "unknown placeholder {{{name}}}; the submission's command is {{program}}"
        )),
        None if line.trim().is_empty() => Err("the shell line is empty".into()),
        None => Ok(line.to_owned()),
    }
}

fn parse_matches(pattern: &str, table: &TomlCase) -> Result<UserRegex, String> {
    let pattern = UserRegex::with_whole_numbers(pattern)?;
    if table.stdout.is_some() {
        Err("`matches` stands in place of `stdout`; give one of them".into())
    } else if pattern.matches_everything()? {
        Err("this pattern matches every output".into())
    } else {
        Ok(pattern)
    }
}

fn parse_stderr(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("every standard error contains this; give some text, or remove the key".into()),
        text => Ok(text.to_owned()),
    }
}

/// Applies `[[case]]` tables to a problem.
pub struct TomlCaseReader<'a, 'd> {
    pub data: &'a mut DataFolders<'d>,
    pub need: RequiredTestData,
}

impl TomlCaseReader<'_, '_> {
    /// Returns one entry of `writes`. The program must write the file `name`, with the same content
    /// as the file `expected`.
    fn written_file(&self, name: &str, expected: &str) -> Result<NamedBlob, String> {
        let name = inner_path(name, "the work folder")?;
        let path = in_problem(self.data.root, expected)?;
        if name.is_empty() {
            return Err("`writes` needs the name of a file".to_owned());
        }
        if !path.is_file() && (self.need == RequiredTestData::Cases || path.exists()) {
            let advice = "`minejudge bless` writes it from the reference";
            return Err(format!("there is no file {}; {advice}", path.display()));
        }
        let blob = Blob::at(path);
        Ok(NamedBlob { name, blob })
    }

    /// Copies the settings in `table` to the `chosen` cases, and leaves their other settings
    /// unchanged.
    fn apply(&mut self, table: &TomlCase, cases: &mut [&mut Case], chosen: &[usize]) -> Result<()> {
        let document = self.data.document;
        let args = document.check(&table.args, |words| {
            let words: Vec<String> = words.iter().map(ToString::to_string).collect();
            check_command(&words.concat()).map(|()| words)
        })?;
        let both = "`shell` stands in place of `args`; put the arguments into the line";
        let shell = document.check(&table.shell, |line| match args {
            Some(_) => Err(both.into()),
            None => parse_shell(line),
        })?;
        let matches = document.check(&table.matches, |pattern| parse_matches(pattern, table))?;
        let stderr = document.check(&table.stderr, |text| parse_stderr(text))?;
        let exit = document.check(&table.exit, parse_exit)?;
        let points = document.check(&table.points, check_points)?;
        let rules = table.compare.as_ref().map(|t| compare_rules(t, document));
        let rules = rules.transpose()?;
        let files = self.data.read(&table.files, DataFolderScope::SomeCases)?;
        let mut writes = Vec::new();
        for (name, expected) in table.writes.iter().flatten() {
            let file = self.written_file(name, expected.get_ref());
            writes.push(file.map_err(|what| document.error(expected.span(), what))?);
        }
        let inline = |text: &StringOrInt| Blob::inline(text.to_string(), document.path());
        let [stdin, stdout] = [&table.stdin, &table.stdout].map(|text| text.as_ref().map(inline));
        let own: HashSet<&String> = files.iter().map(|file| &file.name).collect();
        for &at in chosen {
            let case = &mut *cases[at];
            let (invocation, expectation) = (&mut case.invocation, &mut case.expectation);
            if args.is_some() || shell.is_some() {
                invocation.args = args.clone().unwrap_or_default();
                invocation.shell.clone_from(&shell);
            }
            if stdout.is_some() || matches.is_some() {
                expectation.matches.clone_from(&matches);
            }
            if table.writes.is_some() {
                expectation.writes.clone_from(&writes);
            }
            invocation.files.retain(|file| !own.contains(&file.name));
            invocation.files.extend(files.iter().cloned());
            invocation.input = stdin.as_ref().unwrap_or(&invocation.input).clone();
            expectation.answer = stdout.as_ref().unwrap_or(&expectation.answer).clone();
            expectation.rules = rules.as_ref().unwrap_or(&expectation.rules).clone();
            expectation.stderr = stderr.clone().or(expectation.stderr.take());
            expectation.exit = exit.or(expectation.exit);
            case.points = points.or(case.points);
            case.hidden = table.hidden.unwrap_or(case.hidden);
            // `hidden = false` also opens a test that its suite withholds.
            let opened = (table.hidden == Some(false)).then_some(Visibility::Visible);
            case.visibility = table.visibility.or(opened).unwrap_or(case.visibility);
            case.hidden |= case.visibility == Visibility::Hidden;
        }
        Ok(())
    }

    /// Creates a case that is not on disk. Its input is empty until a `[[case]]` table sets the
    /// input.
    fn new_case(&self, name: String, template: &Case) -> Result<Case, String> {
        check_name(&name, None)?;
        let [out, ans] = ["out", "ans"].map(|end| self.data.root.join(format!("{name}.{end}")));
        if out.exists() && ans.exists() {
            let what = format!("its answer could be {name}.out or {name}.ans; remove one");
            return Err(what);
        }
        let answer = if ans.exists() { ans } else { out };
        let mut case = template.clone().with_answer(answer);
        case.name = name;
        case.invocation.input = Blob::inline("", self.data.document.path());
        Ok(case)
    }

    /// Applies all `[[case]]` tables. New cases are added after the cases on disk, in the order of
    /// their tables.
    pub fn read(&mut self, tables: &[TomlCase], problem: &mut ProblemDraft) -> Result<()> {
        let (document, root) = (self.data.document, self.data.root);
        if let Some(extra) = tables.get(MAX_TABLES) {
            let what =
                format!("a problem has at most {MAX_TABLES} such tables; keep more cases in files");
            return Err(document.error(extra.name.span(), what));
        }
        let template = problem.tools.case_template.clone();
        let has_suite = problem.spec.suite.is_some();
        let (mut added, mut names) = (Vec::new(), HashSet::new());
        let generated = problem.tools.to_generate.iter_mut().map(|e| &mut e.case);
        let on_disk = problem.spec.cases.len();
        let mut cases = Vec::from_iter(problem.spec.cases.iter_mut().chain(generated));
        let index = CaseLookupTable::new(cases.iter().map(|case| &**case), root);
        let template_at = cases.len();
        cases.push(&mut problem.tools.case_template);
        for table in tables {
            let name = walk::name_of(table.name.get_ref().to_string());
            let blame = |what: String| document.error(table.name.span(), what);
            let is_glob = name.contains(['*', '?', '[', '{']);
            let glob = match is_glob {
                true => name.clone(),
                false => globset::escape(&name),
            };
            let patterns = CasePatterns::new(&[glob]).map_err(blame)?;
            let mut matched = Vec::from_iter(index.candidates(&name));
            matched.retain(|&at| is_matched(cases[at], &patterns, root));
            // A test's name may look like a pattern that matches other tests, as `test_sum[12]` does.
            let is_exact = |&at: &usize| {
                cases[at].invocation.test.is_some()
                    && (cases[at].name == name || cases[at].test_aliases().contains(&&*name))
            };
            if matched.iter().any(is_exact) {
                matched.retain(is_exact);
            }
            if !matched.is_empty() {
                matched.extend((name == "*").then_some(template_at));
                self.apply(table, &mut cases, &matched)?;
            } else if is_glob || has_suite {
                let known = match &cases[..on_disk] {
                    [] => "none".into(),
                    cases => join_list(cases.iter().map(|case| &case.name)),
                };
                let kind = if has_suite { "test" } else { "case on disk" };
                let what = format!("`{name}` matches no {kind}; there are {known}");
                return Err(blame(what));
            } else if names.insert(name.clone()) {
                let mut case = self.new_case(name, &template).map_err(blame)?;
                self.apply(table, &mut [&mut case], &[0])?;
                added.push(case);
            } else {
                let what = format!("there is already a case `{name}`; give each its own name");
                return Err(blame(what));
            }
        }
        problem.spec.cases.extend(added);
        Ok(())
    }
}
