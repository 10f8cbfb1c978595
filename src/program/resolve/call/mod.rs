//! Adds the driver that calls a submission's function, for a problem with `call`.
//!
//! A driver reads the arguments from standard input. Each line holds one, as JSON without white
//! space. It leaves standard output to the student, and writes one of these lines to the file
//! `SubmissionRules::CALL_RESULT_FILE`, which `judge/call` reads. It never gets the answer.
//!
//! | Line | Meaning |
//! |---|---|
//! | `returned JSON` | The function returned this value |
//! | `argument JSON` | It is declared to return nothing, and left this in its first argument |
//! | `nothing JSON` | It returned nothing without that declaration, and left this in its first argument |
//! | `unsupported TEXT` | It returned something that JSON cannot hold |
//! | `missing` | There is no such function |
//! | `takes N…` | It takes only these numbers of arguments |
//! | `misfit INDEX TYPE` | This argument does not fit the type of its parameter |
//! | `type TYPE` | No argument can be converted to this type |
//! | `uncallable TEXT` | It cannot be called for another reason |
//!
//! In JavaScript, the line `declares N` comes first if the function has another number of
//! parameters than the case has arguments.

mod cpp;
mod definition;
mod java;
mod script;
mod source;

pub use source::missing_function_message;

use super::outline::read_text;
use super::select;
use super::selection::{DetectedProgram, ProgramDetectionError};
use crate::language::Language;
use crate::model::Fault;
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources};
use crate::program::plan::{BuildPlan, CompileErrorVerdict, Compiled};
use source::{FunctionSource, definitions};

/// The classes in which LeetCode passes linked lists, trees and graphs.
const LINKED_TYPES: [&str; 5] = ["ListNode", "TreeNode", "Node", "_Node", "NestedInteger"];

/// Returns the function that the problem calls in this program. A checker or a generator is started
/// as usual.
pub fn function_of<'a>(sources: &ProgramSources, spec: &'a ProblemSpec) -> Option<&'a str> {
    let name = spec.rules.call.as_deref();
    name.filter(|_| sources.role != ProgramRole::Jury)
}

pub fn check_language(language: &Language, name: &str, spec: &ProblemSpec) -> Compiled<()> {
    let given = match language {
        _ if spec.can_call_function_in(language) => return Ok(()),
        Language::Binary => "an executable".into(),
        language => format!("in {language}"),
    };
    Err(CompileErrorVerdict(format!(
        "this problem calls the function `{name}`, which needs a source in Python, JavaScript, \
         Java or C++; this program is {given}"
    )))
}

/// Selects the program as usual. If several match equally well and only one of them defines the
/// function, that one is taken.
pub fn select_program(
    sources: &ProgramSources,
    spec: &ProblemSpec,
) -> Result<DetectedProgram, ProgramDetectionError> {
    let selected = select::select_program(sources, spec);
    let (Err(ProgramDetectionError::Candidates(files)), Some(name)) =
        (&selected, function_of(sources, spec))
    else {
        return selected;
    };
    let mut defining = (files.iter().map(|&at| &sources.files[at]))
        .filter(|file| !definitions(&file.name, &read_text(&file.blob), name).is_empty());
    let (Some(only), None) = (defining.next(), defining.next()) else {
        return selected;
    };
    let mut sources = sources.clone();
    sources.entry = Some(only.name.clone());
    select::select_program(&sources, spec)
}

/// Changes a finished plan, so that a driver starts the program and calls the function `name`.
pub fn add_driver(
    plan: &mut BuildPlan,
    name: &str,
    spec: &ProblemSpec,
) -> Result<Compiled<()>, Fault> {
    let source = FunctionSource::find(plan, name, spec);
    let linked_types = source.definitions().into_iter().map(|definition| {
        let mut words = definition.type_words.into_iter();
        words.find(|word| LINKED_TYPES.contains(word))
    });
    // A helper may share the function's name, so one definition without such a type is enough.
    if let Some([first, ..]) = linked_types.collect::<Option<Vec<_>>>().as_deref() {
        return Ok(Err(CompileErrorVerdict(format!(
            "`{name}` takes or returns a `{first}`, but `call` supports only numbers, strings, \
             booleans and lists; a problem with other types needs a driver of its own, as `entry`"
        ))));
    }
    match plan.config.description().family {
        "python" => script::add_python_driver(plan, &source).map(Ok),
        "javascript" => script::add_javascript_driver(plan, &source).map(Ok),
        "java" => java::add_driver(plan, &source),
        _ => Ok(cpp::add_driver(plan, &source)),
    }
}
