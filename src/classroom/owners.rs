//! Divides a download among the students, by the names of its files and folders.

use super::download::{FileType, Node};
use super::kinds::is_other_code;
use super::names::{Naming, ProblemNames, stem_and_extension};
use super::platform::{self, PlatformId};
use super::submitter::{Part, Submitter, Who};
use super::wrapper::{self, Reading};
use super::{handin::Notice, intake::Authors, intake::Intake};
use crate::files::archive::{ArchiveError, Kind};
use crate::files::clutter::is_clutter;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const MAX_WRAPPERS: usize = 8;

pub fn find(
    intake: &Intake,
    names: &ProblemNames,
    download: &Path,
    is_listed: &dyn Fn(&Who) -> bool,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Submitter>, ArchiveError> {
    let root = Node::root(intake, download)?;
    if intake.authors == Authors::OneStudent {
        let who = Who {
            name: root.name.clone(),
            platform_id: None,
        };
        let parts = vec![Part {
            place: PathBuf::new(),
            ..Part::whole(&root)
        }];
        return Ok(vec![Submitter { who, parts }]);
    }
    let mut division = Division {
        intake,
        names,
        notices,
        submitters: Vec::new(),
        index: HashMap::new(),
        strays: Vec::new(),
    };
    division.level(&root, root.children(intake)?, &Naming::default(), 0);
    // `kim.ipynb` is a submission, and so is `kim.pdf` if there is such a student. A shell script
    // may well be the teacher's.
    for (who, part) in std::mem::take(&mut division.strays) {
        let is_known = division.index.contains_key(&identity(&who)) || is_listed(&who);
        let is_code = is_other_code(&part.node.name) && !part.node.name.ends_with(".sh");
        if is_code || is_known && !who.name.is_empty() {
            division
                .notices
                .retain(|notice| notice.shown != part.node.shown);
            division.add(who, part);
        }
    }
    Ok(division.submitters)
}

struct Division<'a> {
    intake: &'a Intake<'a>,
    names: &'a ProblemNames,
    notices: &'a mut Vec<Notice>,
    submitters: Vec<Submitter>,
    index: HashMap<(String, Option<PlatformId>), usize>,
    /// What lies beside the submissions, with whose it would be.
    strays: Vec<(Who, Part)>,
}

/// Only Canvas's anonymous IDs differ by letter case.
fn identity(who: &Who) -> (String, Option<PlatformId>) {
    match who.name.starts_with("anon_") {
        true => (who.name.clone(), None),
        false => (who.name.to_lowercase(), who.platform_id.clone()),
    }
}

impl Division<'_> {
    /// `outer` is the problem that the folders around this level name.
    fn level(&mut self, folder: &Node, children: Vec<Node>, outer: &Naming, depth: usize) {
        let (nodes, rest): (Vec<&Node>, Vec<&Node>) =
            children.iter().partition(|node| self.is_submission(node));
        for node in rest {
            if let Some(notice) = passed_over(node) {
                self.notices.push(notice);
                self.strays.push(self.owner(node, outer, false, None));
            }
        }
        let clones = nodes.iter().filter(|node| node.is_git_clone());
        let clones: Vec<&str> = clones.map(|node| node.name.as_str()).collect();
        let classroom = platform::classroom_prefix(&folder.name, &clones).filter(|prefix| {
            nodes
                .iter()
                .any(|node| node.name.starts_with(prefix) && node.title() != folder.name)
        });
        let may_descend = classroom.is_none() && depth < MAX_WRAPPERS;
        if may_descend
            && (self.by_problem(&nodes, outer, depth) || self.wrapped(&nodes, outer, depth))
        {
            return;
        }
        let is_canvas = nodes
            .iter()
            .any(|node| platform::is_surely_canvas(&node.name, self.names));
        for node in nodes {
            let (who, part) = self.owner(node, outer, is_canvas, classroom.as_deref());
            self.add(who, part);
        }
    }

    fn is_submission(&self, node: &Node) -> bool {
        let name = node.name.as_str();
        let is_upload = platform::moodle(name).or(platform::canvas(name)).is_some();
        match (node.kind, self.intake.file_type(name)) {
            _ if name.starts_with(['.', '/']) => false,
            _ if is_upload => true,
            (kind, _) if is_clutter(name.as_ref(), kind == Kind::Folder) => false,
            (Kind::Folder, _) | (_, FileType::Source | FileType::Zip | FileType::OtherArchive) => {
                true
            }
            (kind, _) => kind == Kind::Link && !name.contains('.'),
        }
    }

    fn open(&self, node: &Node) -> Option<(Node, Vec<Node>)> {
        let is_zip = node.kind == Kind::File && self.intake.file_type(&node.name) == FileType::Zip;
        let folder = (is_zip || node.kind == Kind::Folder)
            .then(|| node.opened(self.intake))?
            .ok()?;
        let children = folder.children(self.intake).ok()?;
        Some((folder, children))
    }

    /// Descends when there is a folder for each problem, as in `4396/kim.cpp`.
    fn by_problem(&mut self, nodes: &[&Node], outer: &Naming, depth: usize) -> bool {
        let is_problem =
            |node: &&Node| matches!(self.names.split(node.title(), true), Some(("", _)));
        if nodes.len() > self.intake.problems.len()
            || !outer.problems.is_empty()
            || !nodes.iter().all(is_problem)
        {
            return false;
        }
        let Some(folders) = nodes
            .iter()
            .map(|node| self.open(node))
            .collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        for (folder, children) in folders {
            let naming = outer.within(self.telling(&folder.name));
            self.level(&folder, children, &naming, depth + 1);
        }
        true
    }

    /// Descends when the only folder or zip file holds the class.
    fn wrapped(&mut self, nodes: &[&Node], outer: &Naming, depth: usize) -> bool {
        let [only] = nodes else { return false };
        let Some((folder, children)) = self.open(only) else {
            return false;
        };
        let inside: Vec<&Node> = children
            .iter()
            .filter(|node| self.is_submission(node))
            .collect();
        match wrapper::read(self.intake, self.names, &folder, &inside) {
            Reading::Student => return false,
            Reading::LikelyStudent => {
                let reason =
                    "taken as the only student; if it holds the class, pass it to --submissions";
                self.notices.push(Notice::urgent(&only.shown, reason));
                return false;
            }
            Reading::Wrapper => self.level(&folder, children, outer, depth + 1),
            Reading::LikelyWrapper => {
                let known = self.submitters.len();
                self.level(&folder, children, outer, depth + 1);
                if self.submitters.len() == known + 1 {
                    let reason = "taken as a folder around a class of one, and not as the student";
                    self.notices.push(Notice::new(&only.shown, reason));
                }
            }
        }
        true
    }

    /// A name that the whole class shares tells no file from another when there is one problem.
    fn telling(&self, shared: &str) -> Vec<usize> {
        let problems = self.names.problems(shared);
        if problems.len() == 1 && self.intake.problems.len() > 1 {
            problems
        } else {
            Vec::new()
        }
    }

    fn owner(
        &self,
        node: &Node,
        outer: &Naming,
        is_canvas: bool,
        classroom: Option<&str>,
    ) -> (Who, Part) {
        let mut part = Part {
            naming: outer.clone(),
            ..Part::whole(node)
        };
        let is_folder = node.kind == Kind::Folder;
        let moodle = platform::moodle(&node.name);
        let canvas = platform::canvas(&node.name).filter(|_| is_canvas && moodle.is_none());
        let user = classroom.and_then(|prefix| Some((prefix, node.name.strip_prefix(prefix)?)));

        let from_canvas = canvas.is_some();
        let (name, platform_id) = if let Some(upload) = moodle.or(canvas) {
            let original = match upload.original {
                original if from_canvas => {
                    platform::without_resubmission_mark(original, self.names)
                }
                original => original.into(),
            };
            let stem = if is_folder {
                &original
            } else {
                stem_and_extension(&original).0
            };
            part.naming = outer.within(self.names.problems(stem));
            // What is left of a name could be `..`.
            (part.place, part.late) = (original.trim_start_matches('.').into(), upload.late);
            part.attachment = upload.attachment.map(Into::into);
            (upload.student, upload.id)
        } else if let Some((prefix, user)) = user.filter(|_| is_folder) {
            part.naming = outer.within(self.telling(prefix));
            (user, None)
        } else {
            let is_source = !is_folder && self.intake.file_type(&node.name) == FileType::Source;
            let trust_short =
                is_source && self.intake.problems.len() > 1 && outer.problems.is_empty();
            let (owner, rest) = match self.names.split(node.title(), trust_short) {
                // Among students' folders, `4396` is a student's number.
                Some(("", _)) if is_folder => (node.title(), ""),
                split => split.unwrap_or((node.title(), "")),
            };
            part.naming = outer.within(self.names.problems(rest));
            (owner, None)
        };
        let name = name.trim().into();
        (Who { name, platform_id }, part)
    }

    fn add(&mut self, who: Who, part: Part) {
        if who.name.is_empty() {
            let reason = "its name does not say whose it is; name it STUDENT_PROBLEM, or put it in the student's folder";
            return self.notices.push(Notice::urgent(part.node.shown, reason));
        }
        let index = *self
            .index
            .entry(identity(&who))
            .or_insert(self.submitters.len());
        let Some(known) = self.submitters.get_mut(index) else {
            return self.submitters.push(Submitter {
                who,
                parts: vec![part],
            });
        };
        if known.who.name != who.name {
            let reason = format!(
                "taken as the work of `{}`, whose name differs only in case",
                known.who.name
            );
            self.notices.push(Notice::urgent(&part.node.shown, reason));
        }
        known.parts.push(part);
    }
}

/// Why something beside the submissions is not one; nothing for mere clutter.
fn passed_over(node: &Node) -> Option<Notice> {
    let reason = match node.name.as_str() {
        ".." | "/" => {
            return Some(Notice::urgent(
                &node.shown,
                "refused: paths that start so leave the archive",
            ));
        }
        name if name.starts_with('.') || name.starts_with("__") => return None,
        _ if node.kind == Kind::Folder => {
            "named like a build folder; rename it if it is a student's"
        }
        name if is_clutter(name.as_ref(), false) => return None,
        _ => "not a student's folder, zip file or source file",
    };
    Some(Notice::new(&node.shown, reason))
}
