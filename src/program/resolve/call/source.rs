//! Finds the source that defines the function, and holds what the languages' drivers share.

use super::definition::{self, FunctionDefinition};
use crate::language::{TokenizedSource, is_header};
use crate::model::{Fault, SourceText};
use crate::problem::{ProblemSpec, SubmissionRules};
use crate::program::missing_symbols::StudentSymbols;
use crate::program::plan::{BuildFileContents, BuildPlan, CompileErrorVerdict, TOOLS_FOLDER};
use crate::program::resolve::outline::file_name;
use crate::program::resolve::symbols;

/// The class whose method is called, if it has one with the function's name.
pub const SOLUTION_CLASS: &str = "Solution";

/// The source in which the driver looks for the function.
pub struct FunctionSource<'a> {
    pub function: &'a str,
    /// The name in the build directory.
    pub file: String,
    pub text: String,
}

pub fn definitions<'a>(file: &str, text: &'a str, function: &str) -> Vec<FunctionDefinition<'a>> {
    let source = TokenizedSource::of_file(file, text);
    match source.language.family {
        "python" => definition::in_python(&source, function),
        "javascript" => definition::in_javascript(&source, function),
        _ => definition::in_braces(&source, function),
    }
}

/// Returns the name and the text of each source and header in the build directory.
pub fn staged_sources(plan: &BuildPlan) -> Vec<(String, String)> {
    let is_code = |name: &str| {
        plan.config.has_extension_of(name) || plan.config.is_c_or_cpp() && is_header(name)
    };
    let files = plan.files.iter();
    let files = files.filter(|(name, _)| is_code(name) && !name.starts_with(TOOLS_FOLDER));
    let text = |file: &BuildFileContents| String::from_utf8_lossy(file.bytes()).into_owned();
    files
        .map(|(name, file)| (name.clone(), text(file)))
        .collect()
}

pub fn write_file(plan: &mut BuildPlan, name: &str, text: String) {
    (plan.files).insert(name.into(), BuildFileContents::Bytes(text.into_bytes()));
}

/// Hides something that the driver has added from the messages of the compiler and the runtime.
pub fn replace_in_messages(plan: &mut BuildPlan, added: String, shown: &str) {
    let names = &mut plan.source_info.original_names.0;
    names.insert(0, (added, shown.into()));
}

/// Returns the fault for a language whose own `run` command leaves no place for the driver.
pub fn lacks_placeholder(plan: &BuildPlan, placeholder: &str) -> Fault {
    let language = &plan.language;
    Fault::Problem(format!(
        "`call` cannot start its driver, because `run` under [languages.{language}] has no {placeholder}"
    ))
}

/// Tells a student that the function was not found in `sources`, and which name is close to it.
pub fn missing_function_message(function: &str, sources: &[SourceText]) -> String {
    let defined = (sources.iter()).flat_map(|source| symbols::defined(&source.name, &source.text));
    let mut symbols = StudentSymbols {
        defined: defined.collect(),
        ..StudentSymbols::default()
    };
    if symbols.defined.contains(function) {
        return format!(
            "the tests cannot call your `{function}`: it must be a function at the top level, or a \
             method of the class `{SOLUTION_CLASS}`"
        );
    }
    // Beside its methods, the class itself is not a misspelling of `solution`.
    if symbols.defined.len() > 1 {
        symbols.defined.remove(SOLUTION_CLASS);
    }
    symbols.undefined_message(function)
}

impl<'a> FunctionSource<'a> {
    /// Returns the student's source that defines `function`, or else the source that would start the
    /// program. If several define it, the program's own sources come before the files beside them,
    /// and then a class `Solution` comes first. The plan gets a note about that choice.
    pub fn find(plan: &mut BuildPlan, function: &'a str, spec: &ProblemSpec) -> Self {
        let provided = spec.rules.includes_for(&plan.language);
        let is_provided =
            |name: &str| (provided.iter()).any(|file| file_name(&file.name) == file_name(name));
        let ranked = staged_sources(plan).into_iter().filter_map(|(name, text)| {
            let may_define = !is_provided(&name) && text.contains(function);
            let found = may_define.then(|| definitions(&name, &text, function))?;
            let is_elsewhere =
                |one: &FunctionDefinition| one.classes.last() != Some(&SOLUTION_CLASS);
            let is_outside_solution = found.iter().map(is_elsewhere).min()?;
            let place = plan
                .placeholders
                .sources
                .iter()
                .position(|own| *own == name);
            Some(((place.is_none(), is_outside_solution, place), name, text))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort();
        if let [(_, chosen, _), (_, other, _), ..] = &ranked[..] {
            let info = &mut plan.source_info;
            let [chosen, other] = [chosen, other].map(|name| info.original_names.restore(name));
            info.notes.push(format!(
                "`{function}` is called in {chosen}, although {other} defines it too"
            ));
        }
        let (file, text) = match ranked.into_iter().next() {
            Some((_, file, text)) => (file, text),
            None => {
                let entry = &plan.placeholders.entry;
                let text = plan
                    .files
                    .get(entry)
                    .map_or(&[][..], BuildFileContents::bytes);
                (entry.clone(), String::from_utf8_lossy(text).into_owned())
            }
        };
        Self {
            function,
            file,
            text,
        }
    }

    pub fn definitions(&self) -> Vec<FunctionDefinition<'_>> {
        definitions(&self.file, &self.text, self.function)
    }

    pub fn missing(&self, plan: &BuildPlan) -> CompileErrorVerdict {
        let sources = &plan.source_info.source_texts;
        CompileErrorVerdict(missing_function_message(self.function, sources))
    }

    /// Fills in the function's name and the result file's name in the text of a driver.
    pub fn fill_in(&self, driver: &str) -> String {
        let driver = driver.replace("@RESULT@", SubmissionRules::CALL_RESULT_FILE);
        driver.replace("@NAME@", self.function)
    }
}
