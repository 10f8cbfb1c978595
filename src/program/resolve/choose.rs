//! Picks, among a submission's files, the program for one problem.

use super::choice::{Choice, NoChoice, provided};
use super::graph::{Graph, Node};
use super::make;
use super::outline::{file_name, references, skim, starts_by_itself};
use crate::language::Language;
use crate::problem::{LanguageChoice, ProblemMatch, ProblemSpec, SourceLayout, Sources};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

fn language_of<'a>(
    name: &str,
    sources: &'a Sources,
    spec: &'a ProblemSpec,
) -> Option<&'a Language> {
    let fits = |language| (spec.languages.row(language)).map(|row| row.has_extension_of(name));
    match &sources.language {
        LanguageChoice::Forced(language) => {
            (fits(language)? || sources.shape == SourceLayout::File).then_some(language)
        }
        LanguageChoice::Preferred(language) if fits(language) == Some(true) => Some(language),
        _ => spec.languages.of_file(name),
    }
}

/// How well a program's paths say that it is meant for this problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Ambiguous,
    Unnamed,
    Named,
}

/// Nodes are given by their index in the graph.
struct Candidate {
    nodes: Vec<usize>,
    /// False for a file that lacks `main`. It is judged, as CE, only when there is nothing else.
    can_start: bool,
}

struct Chooser<'a> {
    sources: &'a Sources,
    spec: &'a ProblemSpec,
    graph: Graph<'a>,
}

pub fn choose(sources: &Sources, spec: &ProblemSpec) -> Result<Choice, NoChoice> {
    if make::of(sources, spec).is_some() {
        return make::choose(sources, spec);
    }
    if let (SourceLayout::File, [file]) = (sources.shape, &sources.files[..]) {
        let language = language_of(&file.name, sources, spec).ok_or(NoChoice::Nothing)?;
        return Ok(Choice {
            language: language.clone(),
            files: vec![0],
            others: Vec::new(),
            spare: Vec::new(),
            copies: Vec::new(),
            project: None,
        });
    }
    let graph = Graph::new(&sources.files, |name| language_of(name, sources, spec));
    let chooser = Chooser {
        sources,
        spec,
        graph,
    };
    let best = chooser.best()?;
    let choice = chooser.with_what_goes_along(&best[0], &best[1..]);
    choice.ok_or(NoChoice::Nothing)
}

/// Keeps the items with the greatest key.
fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let best = items.iter().map(&key).max();
    items.retain(|item| Some(key(item)) == best);
}

impl<'a> Chooser<'a> {
    fn first(&self, candidate: &Candidate) -> &Node<'a> {
        &self.graph.nodes[candidate.nodes[0]]
    }

    fn standing(&self, nodes: &[usize]) -> Option<Standing> {
        let claims = nodes.iter().map(|&node| self.graph.nodes[node].claim);
        // A program whose first file is unnamed goes by the names of its other files.
        let is_unnamed = self.graph.nodes[nodes[0]].claim == ProblemMatch::Unnamed;
        let claims: Vec<ProblemMatch> = claims
            .take(if is_unnamed { nodes.len() } else { 1 })
            .collect();
        match [
            ProblemMatch::Named,
            ProblemMatch::Ambiguous,
            ProblemMatch::Foreign,
        ]
        .map(|c| claims.contains(&c))
        {
            [true, false, false] => Some(Standing::Named),
            [true, ..] | [_, true, _] => Some(Standing::Ambiguous),
            [false, false, true] => None,
            _ => (self.sources.shape != SourceLayout::SharedFolder).then_some(Standing::Unnamed),
        }
    }

    /// The texts of the problem's files for this language, if one of them starts the program.
    fn driver(&self, language: &Language) -> Option<Vec<String>> {
        let row = self.spec.languages.row(language)?;
        let files = provided(language, self.sources, self.spec).iter();
        let files = files.filter(|file| row.has_extension_of(&file.name));
        let texts: Vec<_> = files.map(|file| (&file.name, skim(&file.blob))).collect();
        let has_entry = self.spec.rules.entries.contains_key(language) && !texts.is_empty();
        let has_driver = has_entry
            || texts
                .iter()
                .any(|(name, text)| starts_by_itself(name, text));
        has_driver.then(|| texts.into_iter().map(|(_, text)| text).collect())
    }

    /// Where no file of the author's starts the program, all that have the best claim are one.
    fn all_in(&self, language: &Language, driver: &[String]) -> Vec<Candidate> {
        let nodes = &self.graph.nodes;
        let mut own: Vec<usize> = (0..nodes.len())
            .filter(|&at| nodes[at].language == Some(language) && self.standing(&[at]).is_some())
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
        keep_best(&mut own, |&at| !nodes[at].is_named_as_test());
        let unnamed = own.clone();
        keep_best(&mut own, |&at| self.standing(&[at]));
        let is_beside = |at: usize| own.iter().any(|&o| nodes[o].folder == nodes[at].folder);
        let mut all = own.clone();
        all.extend(
            unnamed
                .into_iter()
                .filter(|&at| !own.contains(&at) && is_beside(at)),
        );
        // Two files of one name are two versions of the work.
        let has_twin = |&at: &usize| all.iter().any(|&o| o != at && name(o) == name(at));
        let versions: Vec<Vec<usize>> = match all.iter().copied().find(has_twin) {
            None => vec![all],
            Some(twin) => {
                let twins = all.iter().filter(|&&at| name(at) == name(twin));
                let beside = |&at: &usize| {
                    let others = all.iter().filter(|&&o| nodes[o].folder == nodes[at].folder);
                    [at].into_iter().chain(others.copied()).collect()
                };
                twins.map(beside).collect()
            }
        };
        let candidate = |nodes: Vec<usize>| Candidate {
            nodes: self.graph.reach(nodes),
            can_start: true,
        };
        versions.into_iter().map(candidate).collect()
    }

    fn candidates(&self) -> Vec<Candidate> {
        let nodes = &self.graph.nodes;
        let entry = self.sources.entry.as_deref();
        let is_entry = |node: &Node| Some(self.sources.files[node.file].name.as_str()) == entry;
        if let Some(at) = nodes
            .iter()
            .position(|n| n.language.is_some() && is_entry(n))
        {
            let nodes = self.graph.program_of(at);
            let can_start = true;
            return vec![Candidate { nodes, can_start }];
        }
        let mut candidates: Vec<Candidate> = (self.graph.programs().into_iter())
            .map(|nodes| Candidate {
                can_start: self.graph.nodes[nodes[0]].starts,
                nodes,
            })
            .collect();
        for (language, row) in self.spec.languages.rows() {
            let Some(node) = nodes.iter().find(|node| node.language == Some(language)) else {
                continue;
            };
            // Of a language that we cannot read, the commands tell whether one file starts it.
            let has_no_entry = node.description.grammar.is_none() && !row.uses("{source}");
            if let Some(driver) = self.driver(language).or(has_no_entry.then(Vec::new)) {
                candidates.retain(|candidate| self.first(candidate).language != Some(language));
                candidates.extend(self.all_in(language, &driver));
            }
        }
        candidates.retain(|candidate| self.standing(&candidate.nodes).is_some());
        candidates
    }

    /// A zip file and its unpacked copy are one program, and choosing between them is no guess.
    fn are_copies(&self, candidates: &[Candidate]) -> bool {
        let content = |candidate: &Candidate| -> Option<Vec<_>> {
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

    /// The program that is meant, and then its copies.
    fn best(&self) -> Result<Vec<Candidate>, NoChoice> {
        let mut candidates = self.candidates();
        keep_best(&mut candidates, |candidate| {
            let first = self.first(candidate);
            let is_allowed = first.language.is_some_and(|l| self.spec.rules.allows(l));
            let standing = self.standing(&candidate.nodes);
            (
                is_allowed,
                !first.tests_another(),
                standing,
                candidate.can_start,
            )
        });
        let languages: HashSet<_> = candidates
            .iter()
            .map(|c| self.first(c).language.map(Language::name))
            .collect();
        if languages.len() == 1 {
            let entry = self.sources.entry.as_deref();
            keep_best(&mut candidates, |candidate| {
                let first = self.first(candidate);
                (first.convention(entry).map(Reverse), !first.is_called)
            });
            self.keep_outermost(&mut candidates);
        }
        if candidates.len() > 1 && !self.are_copies(&candidates) {
            let files = candidates.iter().map(|c| self.first(c).file);
            return Err(NoChoice::Candidates(files.collect()));
        }
        let best = candidates.first().ok_or(NoChoice::Nothing)?;
        match self.standing(&best.nodes) {
            Some(Standing::Ambiguous) => Err(NoChoice::Ambiguous(self.first(best).file)),
            _ => Ok(candidates),
        }
    }

    /// `main.py` starts a program that has another `main.py` in one of its folders. One in a zip
    /// file was handed in by itself, and may be the later version.
    fn keep_outermost(&self, candidates: &mut Vec<Candidate>) {
        let holds = |outer: &Node, inner: &Node| {
            let below = inner.folder.strip_prefix(outer.folder);
            below.is_ok_and(|below| !below.to_string_lossy().to_lowercase().contains(".zip"))
        };
        let firsts: Vec<&Node> = candidates.iter().map(|c| self.first(c)).collect();
        let outermost = firsts.iter().find(|outer| {
            let is_script =
                !outer.description.compiles_together && outer.convention(None).is_some();
            is_script && firsts.iter().all(|inner| holds(outer, inner))
        });
        if let Some(outermost) = outermost {
            candidates.retain(|candidate| self.first(candidate).folder == outermost.folder);
        }
    }

    fn with_what_goes_along(&self, best: &Candidate, copies: &[Candidate]) -> Option<Choice> {
        let (nodes, first) = (&self.graph.nodes, self.first(best));
        let mut files: Vec<usize> = best.nodes.iter().map(|&at| nodes[at].file).collect();
        let language = first.language?;
        if first.description.grammar.is_none() && first.convention(None).is_some() {
            // Nothing tells which files such a `main` uses.
            let rest = nodes.iter().filter(|node| node.language == first.language);
            let rest = rest.filter(|node| node.claim == first.claim && !files.contains(&node.file));
            files.extend(rest.map(|node| node.file).collect::<Vec<_>>());
        }
        let copies: Vec<usize> = copies
            .iter()
            .flat_map(|c| &c.nodes)
            .map(|&at| nodes[at].file)
            .collect();
        let goes_along = |&file: &usize| match self.sources.files[file].claim {
            _ if files.contains(&file) || copies.contains(&file) => false,
            ProblemMatch::Named => true,
            ProblemMatch::Unnamed if self.sources.shape == SourceLayout::SharedFolder => {
                Path::new(&self.sources.files[file].name).starts_with(first.folder)
            }
            claim => claim == ProblemMatch::Unnamed,
        };
        let others: Vec<usize> = (0..self.sources.files.len()).filter(goes_along).collect();
        let is_spare = |&(at, node): &(usize, &Node)| {
            let is_named_by_program = best.nodes.iter().any(|&own| nodes[own].uses.contains(&at));
            node.family() == first.family()
                && others.contains(&node.file)
                && (!node.starts || !best.can_start || is_named_by_program)
                && !node.is_named_as_test()
        };
        let spare = match first.description.compiles_together {
            true => nodes
                .iter()
                .enumerate()
                .filter(is_spare)
                .map(|(_, node)| node.file)
                .collect(),
            false => Vec::new(),
        };
        Some(Choice {
            language: language.clone(),
            files,
            others,
            spare,
            copies,
            project: None,
        })
    }
}
