//! Tells a folder that wraps a class from the folder of a class's only student.

use super::download::{FileType, Node};
use super::names::{ProblemNames, is_among, without_filler, words};
use super::submitter::Part;
use super::{collect::collect, intake::Intake, platform};
use crate::files::archive::Kind;
use crate::problem::ProblemMatch;
use crate::program::resolve::is_one_by_reference;
use std::collections::HashSet;

const CLASS_WORDS: &str = "submissions submission students class download downloads 제출 제출물";
/// More loose files than this are not one program, and are not read to find out.
const LARGEST_PROGRAM: usize = 30;

pub enum Reading {
    Wrapper,
    Student,
    /// `hw1/kim/main.c` and `kim/project/main.c` look alike.
    LikelyWrapper,
    /// So do `kim/mines.c` and `hw1/kim.c`.
    LikelyStudent,
}

/// `inside` is what `folder` holds that could be a submission.
pub fn read(intake: &Intake, names: &ProblemNames, folder: &Node, inside: &[&Node]) -> Reading {
    let from_platform = |node: &Node| {
        platform::moodle(&node.name).is_some() || platform::is_surely_canvas(&node.name, names)
    };
    if from_platform(folder) {
        return Reading::Student;
    }
    let is_class_word = |word| is_among(CLASS_WORDS, &folder.name[word]);
    if inside
        .iter()
        .any(|node| from_platform(node) || node.is_git_clone())
        || words(&folder.name).into_iter().any(is_class_word)
    {
        return Reading::Wrapper;
    }

    let is_loose =
        |node: &&Node| node.kind != Kind::Folder && intake.file_type(&node.name) != FileType::Zip;
    let (mut owners, mut unowned) = (HashSet::new(), 0);
    for node in inside {
        let stem = node.title();
        let owner = |trust_short| {
            names
                .split(stem, trust_short)
                .map_or(stem, |(owner, _)| owner)
        };
        if without_filler(owner(true)).is_empty() {
            unowned += 1;
        } else {
            owners.insert(owner(is_loose(node) && intake.problems.len() > 1));
        }
    }
    let all_loose = inside.iter().all(is_loose);
    match owners.len() {
        0 => Reading::Student,
        count if count <= unowned => Reading::LikelyStudent,
        1 if all_loose => Reading::LikelyStudent,
        1 => Reading::LikelyWrapper,
        _ if all_loose
            && inside.len() <= LARGEST_PROGRAM
            && is_one_program(intake, names, folder) =>
        {
            Reading::LikelyStudent
        }
        _ => Reading::Wrapper,
    }
}

/// `Game.java` and `Board.java` are not two students if the one uses the other.
fn is_one_program(intake: &Intake, names: &ProblemNames, folder: &Node) -> bool {
    tempfile::tempdir_in(intake.scratch).is_ok_and(|unpacked| {
        let handin = collect(intake, names, &[Part::whole(folder)], unpacked.path());
        let files: Vec<_> = handin
            .files
            .iter()
            .map(|file| file.with_claim(ProblemMatch::Unnamed))
            .collect();
        handin.refusals.is_empty() && is_one_by_reference(&files)
    })
}
