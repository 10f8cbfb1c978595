//! Finds which of a submission's files form the program for one problem.

use super::graph::{ImportGraph, ImportGraphFile};
use super::outline::{file_name, read_text, references, starts_by_itself, stem};
use super::selection::{DetectedProgram, ProgramDetectionError, provided};
use super::{java, make, suite};
use crate::language::Language;
use crate::language::notebook::{self, Notebook, NotebookError, is_notebook};
use crate::problem::{LanguageChoice, PathProblemMatch, ProblemSpec, ProgramSources, SourceLayout};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

fn language_of<'a>(
    name: &str,
    sources: &'a ProgramSources,
    spec: &'a ProblemSpec,
) -> Option<&'a Language> {
    let fits =
        |language| (spec.languages.config(language)).map(|config| config.has_extension_of(name));
    match &sources.language {
        LanguageChoice::Forced(language) => {
            (fits(language)? || sources.layout == SourceLayout::File).then_some(language)
        }
        LanguageChoice::Preferred(language) if fits(language) == Some(true) => Some(language),
        _ => spec.languages.of_file(name),
    }
}

/// How well the paths of a program's files match this problem's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ProgramNameMatch {
    Ambiguous,
    Unnamed,
    Named,
}

/// A group of files that may be the program to judge. `nodes` holds their indices in the
/// [`ImportGraph`].
#[derive(Clone)]
struct CandidateProgram {
    nodes: Vec<usize>,
    /// Whether the program has an entry point. A file without `main` is chosen only if there is no
    /// other candidate, and it then gets CE.
    can_start: bool,
}

/// The kind of file that may start the program.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ProgramKind {
    Source,
    Notebook,
}

struct ProgramDetector<'a> {
    kind: ProgramKind,
    sources: &'a ProgramSources,
    spec: &'a ProblemSpec,
    graph: ImportGraph<'a>,
}

pub fn select_program(
    sources: &ProgramSources,
    spec: &ProblemSpec,
) -> Result<DetectedProgram, ProgramDetectionError> {
    if let Some(make) = make::of(sources, spec) {
        return make::choose(sources, spec, make);
    }
    let Some(suite) = suite::of(sources, spec) else {
        return select_among(sources, spec, &HashSet::new());
    };
    match select_among(sources, spec, &suite::students_own_tests(suite, sources)) {
        Err(nothing @ ProgramDetectionError::Nothing) => {
            suite::header_only_program(suite, sources).ok_or(nothing)
        }
        selected => selected,
    }
}

/// Selects the program from the files whose names are not in `left_out`.
fn select_among(
    sources: &ProgramSources,
    spec: &ProblemSpec,
    left_out: &HashSet<&str>,
) -> Result<DetectedProgram, ProgramDetectionError> {
    let of_source =
        |name: &str| language_of(name, sources, spec).filter(|_| !left_out.contains(name));
    // A notebook has the language that its code would have in a `.py` file.
    let of_notebook = |name: &str| {
        let language = of_source(&notebook::source_name(name))?;
        let is_python = spec.languages.config(language)?.has_extension_of("main.py");
        let is_own_language = spec.languages.of_file(name).is_some();
        (is_notebook(name) && is_python && !is_own_language).then_some(language)
    };
    if let (SourceLayout::File, [file]) = (sources.layout, &sources.files[..]) {
        let language = of_source(&file.name).or_else(|| of_notebook(&file.name));
        let language = language.ok_or(ProgramDetectionError::Nothing)?;
        return Ok(DetectedProgram::new(language.clone(), vec![0]));
    }
    let detector = |kind, graph| ProgramDetector {
        sources,
        spec,
        kind,
        graph,
    };
    let graph = ImportGraph::new(&sources.files, of_source);
    let from_sources = detector(ProgramKind::Source, graph).select();
    let notebooks = usable_notebooks(sources, |name| {
        of_notebook(name).is_some_and(|it| spec.rules.allows(it))
    });
    if notebooks.is_empty() {
        return from_sources;
    }
    let graph = ImportGraph::new(&sources.files, |name| match notebooks.contains(name) {
        true => of_notebook(name),
        false => of_source(name),
    });
    let detector = detector(ProgramKind::Notebook, graph);
    let from_notebooks = detector.select();
    // A notebook beside a source is often a draft or a report. So it is the program only if there is
    // no other, or if the teacher or the problem's driver names it.
    let is_imported = |program| detector.is_only_module_for_driver(program);
    let (mut selection, other) = match (sources.required(), &from_sources) {
        (Some(entry), _) if notebooks.contains(entry) => return from_notebooks,
        (_, Err(ProgramDetectionError::Nothing)) => return from_notebooks,
        (None, _) if from_notebooks.as_ref().is_ok_and(is_imported) => {
            (from_notebooks?, from_sources)
        }
        _ => (from_sources?, from_notebooks),
    };
    selection.passed_over.extend(match other {
        Ok(other) => [&other.files[..1], &other.passed_over].concat(),
        Err(ProgramDetectionError::Candidates(files)) => files,
        Err(_) => Vec::new(),
    });
    Ok(selection)
}

/// Returns the names of the notebooks that could be a program. That leaves out those without code,
/// and Jupyter's automatic copy of another notebook.
fn usable_notebooks(sources: &ProgramSources, is_judged: impl Fn(&str) -> bool) -> HashSet<&str> {
    let notebooks = Vec::from_iter(sources.files.iter().filter(|file| is_judged(&file.name)));
    let stems: HashSet<&str> = notebooks.iter().map(|file| stem(&file.name)).collect();
    let usable = notebooks.into_iter().filter(|file| {
        let original = stem(&file.name).strip_suffix("-checkpoint");
        !original.is_some_and(|original| stems.contains(original))
            && !matches!(Notebook::read(&file.blob), Err(NotebookError::NoCode))
    });
    usable.map(|file| file.name.as_str()).collect()
}

/// Keeps the items with the greatest key.
fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let best = items.iter().map(&key).max();
    items.retain(|item| Some(key(item)) == best);
}

impl<'a> ProgramDetector<'a> {
    fn select(&self) -> Result<DetectedProgram, ProgramDetectionError> {
        let (plausible, tests) = self.plausible();
        let best = self.best(plausible.clone())?;
        let selection = self.with_other_files(&best[0], &best[1..]);
        let mut selection = selection.ok_or(ProgramDetectionError::Nothing)?;
        let firsts = plausible
            .iter()
            .chain(&tests)
            .map(|candidate| candidate.nodes[0]);
        let firsts = firsts.chain(self.graph.other_targets(&best[0].nodes));
        let files = firsts.map(|at| self.graph.nodes[at].file);
        let is_other =
            |file: &usize| *file != selection.files[0] && !selection.copies.contains(file);
        selection.passed_over = files.filter(is_other).collect();
        Ok(selection)
    }

    /// Returns whether the problem's driver imports the first file of `program` by its name, and no
    /// other source has that name.
    fn is_only_module_for_driver(&self, program: &DetectedProgram) -> bool {
        let module = stem(&self.sources.files[program.files[0]].name);
        let same_named = self.graph.nodes.iter().filter(|node| node.module == module);
        let [node] = Vec::from_iter(same_named)[..] else {
            return false;
        };
        let modules = HashSet::from([module]);
        let mut texts = self.driver(&program.language).into_iter().flatten();
        texts.any(|text| {
            !references(node.description, &text, &modules)
                .calls
                .is_empty()
        })
    }

    /// Returns whether this node is of the kind that the detector looks for.
    fn is_of_kind(&self, node: usize) -> bool {
        self.kind == ProgramKind::Source
            || is_notebook(&self.sources.files[self.graph.nodes[node].file].name)
    }

    fn first(&self, candidate: &CandidateProgram) -> &ImportGraphFile<'a> {
        &self.graph.nodes[candidate.nodes[0]]
    }

    fn name_match(&self, nodes: &[usize]) -> Option<ProgramNameMatch> {
        let claims = nodes.iter().map(|&node| self.graph.nodes[node].claim);
        // If the first file's path does not contain any problem's name, use the paths of the other
        // files too.
        let is_unnamed = self.graph.nodes[nodes[0]].claim == PathProblemMatch::Unnamed;
        let claims = Vec::from_iter(claims.take(if is_unnamed { nodes.len() } else { 1 }));
        use PathProblemMatch::{Ambiguous, Named, OtherProblem};
        match [Named, Ambiguous, OtherProblem].map(|claim| claims.contains(&claim)) {
            [true, false, false] => Some(ProgramNameMatch::Named),
            [true, ..] | [_, true, _] => Some(ProgramNameMatch::Ambiguous),
            [false, false, true] => None,
            _ => (self.sources.layout != SourceLayout::SharedFolder)
                .then_some(ProgramNameMatch::Unnamed),
        }
    }

    /// Returns the texts of the problem's files for this language, if one of them is a driver.
    fn driver(&self, language: &Language) -> Option<Vec<String>> {
        let config = self.spec.languages.config(language)?;
        let tests = suite::of(self.sources, self.spec).map_or(&[][..], |suite| &suite.files);
        let has_tests = tests.iter().any(|file| config.has_extension_of(&file.name));
        let files = provided(language, self.sources, self.spec)
            .iter()
            .chain(tests);
        let files = files.filter(|file| {
            config.has_extension_of(&file.name)
                && !(has_tests && suite::is_framework_file(&file.name))
        });
        let texts: Vec<_> = files
            .map(|file| (&file.name, read_text(&file.blob)))
            .collect();
        let has_entry = self.spec.rules.entries.contains_key(language) && !texts.is_empty();
        let has_driver = has_entry
            || has_tests
            || texts
                .iter()
                .any(|(name, text)| starts_by_itself(name, text));
        has_driver.then(|| texts.into_iter().map(|(_, text)| text).collect())
    }

    /// Returns the candidate programs when none of the student's files is the entry point, as when
    /// the problem has a driver. All files whose names best match the problem then form one
    /// program.
    fn candidates_without_entry(
        &self,
        language: &Language,
        driver: &[String],
    ) -> Vec<CandidateProgram> {
        let nodes = &self.graph.nodes;
        let mut own: Vec<usize> = (0..nodes.len())
            .filter(|&at| nodes[at].language == Some(language) && self.name_match(&[at]).is_some())
            .filter(|&at| self.is_of_kind(at))
            .collect();
        let Some(description) = own.first().map(|&at| nodes[at].description) else {
            return Vec::new();
        };
        let name = |at: usize| file_name(&self.sources.files[nodes[at].file].name);
        let theirs = provided(language, self.sources, self.spec);
        keep_best(&mut own, |&at| {
            theirs.iter().all(|file| file_name(&file.name) != name(at))
        });
        let modules = own.iter().map(|&at| nodes[at].module).collect();
        let uses = |text: &String| references(description, text, &modules).uses;
        let imported: HashSet<&str> = driver.iter().flat_map(uses).collect();
        if !description.compiles_together {
            keep_best(&mut own, |&at| imported.contains(nodes[at].module));
        }
        let has_suite = self.spec.suite.is_some();
        keep_best(&mut own, |&at| {
            !nodes[at].is_named_as_test() || has_suite && imported.contains(nodes[at].module)
        });
        let candidate = |nodes: Vec<usize>| CandidateProgram {
            nodes: self.graph.reachable(nodes),
            can_start: true,
        };
        // Notebooks cannot import each other, so each is a program of its own.
        if self.kind == ProgramKind::Notebook {
            return own.into_iter().map(|at| candidate(vec![at])).collect();
        }
        let unnamed = own.clone();
        keep_best(&mut own, |&at| self.name_match(&[at]));
        let is_beside = |at: usize| own.iter().any(|&o| nodes[o].folder == nodes[at].folder);
        let mut all = own.clone();
        let joins = |&at: &usize| !own.contains(&at) && is_beside(at);
        all.extend(unnamed.into_iter().filter(joins));
        // Two files with the same name are treated as two versions of the solution.
        // Java classes in different packages are not.
        let package = |at: usize| {
            let text = (has_suite && description.starts_by_class)
                .then(|| read_text(&self.sources.files[nodes[at].file].blob));
            Some(java::layout(&text?).package?.0)
        };
        let has_duplicate = |&at: &usize| {
            all.iter()
                .any(|&o| o != at && name(o) == name(at) && package(o) == package(at))
        };
        let versions: Vec<Vec<usize>> = match all.iter().copied().find(has_duplicate) {
            None => vec![all],
            Some(duplicate) => {
                let duplicates = all.iter().filter(|&&at| name(at) == name(duplicate));
                let beside = |&at: &usize| {
                    let others = all.iter().filter(|&&o| nodes[o].folder == nodes[at].folder);
                    [at].into_iter().chain(others.copied()).collect()
                };
                duplicates.map(beside).collect()
            }
        };
        versions.into_iter().map(candidate).collect()
    }

    fn candidates(&self) -> Vec<CandidateProgram> {
        let nodes = &self.graph.nodes;
        let entry = self.sources.required();
        let is_entry =
            |node: &ImportGraphFile| Some(self.sources.files[node.file].name.as_str()) == entry;
        let is_entry = |node: &ImportGraphFile| node.language.is_some() && is_entry(node);
        if let Some(at) = nodes
            .iter()
            .position(is_entry)
            .filter(|&at| self.is_of_kind(at))
        {
            let nodes = self.graph.program_of(at);
            let can_start = true;
            return vec![CandidateProgram { nodes, can_start }];
        }
        let mut candidates: Vec<CandidateProgram> = (self.graph.programs().into_iter())
            .map(|nodes| CandidateProgram {
                can_start: self.graph.nodes[nodes[0]].starts,
                nodes,
            })
            .collect();
        for (language, config) in self.spec.languages.configs() {
            let Some(node) = nodes.iter().find(|node| node.language == Some(language)) else {
                continue;
            };
            // For a language without a grammar, check its commands. If they do not use `{source}`,
            // no single file is the entry point.
            let has_no_entry = node.description.grammar.is_none() && !config.uses("{source}");
            if let Some(driver) = self.driver(language).or(has_no_entry.then(Vec::new)) {
                candidates.retain(|candidate| self.first(candidate).language != Some(language));
                candidates.extend(self.candidates_without_entry(language, &driver));
            }
        }
        candidates.retain(|candidate| {
            self.is_of_kind(candidate.nodes[0]) && self.name_match(&candidate.nodes).is_some()
        });
        candidates
    }

    /// Returns whether the candidates are identical, as a zip file and its unpacked copy are. It
    /// then does not matter which is chosen.
    fn are_copies(&self, candidates: &[CandidateProgram]) -> bool {
        let content = |candidate: &CandidateProgram| -> Option<Vec<_>> {
            let files = candidate.nodes.iter().map(|&at| self.graph.nodes[at].file);
            let files = files.map(|file| &self.sources.files[file]);
            files
                .map(|file| Some((Path::new(&file.name).extension(), file.blob.digest()?)))
                .collect()
        };
        let first = &self.sources.files[self.first(&candidates[0]).file];
        let wanted = content(&candidates[0]);
        first.blob.size() > 0 && wanted.is_some() && candidates.iter().all(|c| content(c) == wanted)
    }

    /// Returns the candidates that may be meant for this problem. The second list holds those that
    /// lose only because they are named like tests, as a beginner's `Test.java` may be.
    fn plausible(&self) -> (Vec<CandidateProgram>, Vec<CandidateProgram>) {
        let pages = self.sources.files.iter().map(|file| Path::new(&file.name));
        let pages = pages.filter(|path| path.ends_with("index.html"));
        let web_folders: HashSet<&Path> = pages.filter_map(Path::parent).collect();
        let mut candidates = self.candidates();
        let rank = |candidate: &CandidateProgram| {
            let first = self.first(candidate);
            let is_allowed = first.language.is_some_and(|l| self.spec.rules.allows(l));
            let name_match = self.name_match(&candidate.nodes);
            let is_test = first.tests_another();
            // Doxygen and Javadoc put scripts beside the pages that they generate.
            let is_part_of_page = first.family() == "javascript"
                && (first.folder.ancestors()).any(|folder| web_folders.contains(folder));
            (
                is_allowed,
                !is_test,
                name_match,
                !is_part_of_page,
                candidate.can_start,
            )
        };
        let Some(best) = candidates.iter().map(rank).max() else {
            return Default::default();
        };
        candidates.retain(|candidate| {
            // A script that is named like a test can be started, although it has no `main`.
            let can_start = candidate.can_start || !self.first(candidate).description.has_main();
            let (is_allowed, is_not_test, name_match, is_not_page, _) = rank(candidate);
            let as_test = (is_allowed, name_match, is_not_page) == (best.0, best.2, best.3)
                && !is_not_test
                && can_start;
            as_test || rank(candidate) == best
        });
        candidates
            .into_iter()
            .partition(|candidate| rank(candidate) == best)
    }

    /// Returns the candidate that is most likely the student's program, followed by any identical copies of it.
    fn best(
        &self,
        mut candidates: Vec<CandidateProgram>,
    ) -> Result<Vec<CandidateProgram>, ProgramDetectionError> {
        let languages: BTreeSet<_> = candidates.iter().map(|c| self.first(c).language).collect();
        if languages.len() == 1 {
            let entry = self.sources.required();
            keep_best(&mut candidates, |candidate| {
                let first = self.first(candidate);
                (
                    self.graph.targets_with(candidate.nodes[0]).next().is_some(),
                    first.conventional_rank(entry).map(Reverse),
                    !first.is_called,
                )
            });
            self.keep_outermost(&mut candidates);
        }
        if candidates.len() > 1 && !self.are_copies(&candidates) {
            let files = candidates.iter().map(|c| self.first(c).file);
            return Err(ProgramDetectionError::Candidates(files.collect()));
        }
        let best = candidates.first().ok_or(ProgramDetectionError::Nothing)?;
        match self.name_match(&best.nodes) {
            Some(ProgramNameMatch::Ambiguous) => {
                Err(ProgramDetectionError::Ambiguous(self.first(best).file))
            }
            _ => Ok(candidates),
        }
    }

    /// Prefers the outer `main.py` to another `main.py` in a subdirectory. A `main.py` inside a zip
    /// file stays a candidate, because the zip was submitted separately and may be the newer
    /// version.
    fn keep_outermost(&self, candidates: &mut Vec<CandidateProgram>) {
        let holds = |outer: &ImportGraphFile, inner: &ImportGraphFile| {
            let below = inner.folder.strip_prefix(outer.folder);
            below.is_ok_and(|below| !below.to_string_lossy().to_lowercase().contains(".zip"))
        };
        let firsts: Vec<&ImportGraphFile> = candidates.iter().map(|c| self.first(c)).collect();
        let outermost = firsts.iter().find(|outer| {
            let is_script =
                !outer.description.compiles_together && outer.conventional_rank(None).is_some();
            is_script && firsts.iter().all(|inner| holds(outer, inner))
        });
        if let Some(outermost) = outermost {
            candidates.retain(|candidate| self.first(candidate).folder == outermost.folder);
        }
    }

    fn with_other_files(
        &self,
        best: &CandidateProgram,
        copies: &[CandidateProgram],
    ) -> Option<DetectedProgram> {
        let (nodes, first) = (&self.graph.nodes, self.first(best));
        let mut files: Vec<usize> = best.nodes.iter().map(|&at| nodes[at].file).collect();
        let language = first.language?;
        if first.description.grammar.is_none() && first.conventional_rank(None).is_some() {
            // In a language without a grammar, we cannot tell which files `main` uses. So all files
            // in that language are added to the program.
            let rest = nodes.iter().filter(|node| node.language == first.language);
            let rest = rest.filter(|node| node.claim == first.claim && !files.contains(&node.file));
            files.extend(rest.map(|node| node.file).collect::<Vec<_>>());
        }
        let copies = copies.iter().flat_map(|copy| &copy.nodes);
        let copies: Vec<usize> = copies.map(|&at| nodes[at].file).collect();
        let belongs = |&file: &usize| match self.sources.files[file].problem_match {
            _ if files.contains(&file) || copies.contains(&file) => false,
            PathProblemMatch::Named => true,
            PathProblemMatch::Unnamed if self.sources.layout == SourceLayout::SharedFolder => {
                Path::new(&self.sources.files[file].name).starts_with(first.folder)
            }
            claim => claim == PathProblemMatch::Unnamed,
        };
        let others: Vec<usize> = (0..self.sources.files.len()).filter(belongs).collect();
        let is_optional = |&(at, node): &(usize, &ImportGraphFile)| {
            let is_named_by_program = best.nodes.iter().any(|&own| nodes[own].uses.contains(&at));
            first.description.compiles_together
                && node.family() == first.family()
                && others.contains(&node.file)
                && (!node.starts || !best.can_start || is_named_by_program)
                && !node.is_named_as_test()
        };
        let optional_sources = nodes.iter().enumerate().filter(is_optional);
        let optional_sources = optional_sources.map(|(_, node)| node.file).collect();
        Some(DetectedProgram {
            others,
            optional_sources,
            copies,
            ..DetectedProgram::new(language.clone(), files)
        })
    }
}
