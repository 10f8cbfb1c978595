//! Parses the names that Canvas, Moodle and GitHub Classroom give to submitted files.

use super::names::{ProblemNames, is_number, list_contains, stem_and_extension};
use serde::{Deserialize, Serialize};

/// A learning management system, to which marks and feedback can be uploaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lms {
    Canvas,
    Moodle,
}

impl std::fmt::Display for Lms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

/// A student's ID in Canvas or Moodle. The two systems number their users independently, and
/// neither ID is the school's student number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LmsUserId {
    CanvasUser(String),
    /// A participant number, which is valid for one Moodle assignment only.
    MoodleParticipant(String),
}

/// The fields of a file name that Canvas or Moodle generated.
pub struct LmsFileName<'a> {
    pub student: &'a str,
    pub id: Option<LmsUserId>,
    pub late: bool,
    /// Canvas's attachment number for the file.
    pub attachment: Option<&'a str>,
    /// The name that the student gave the file. It is empty for Moodle's folders.
    pub original: &'a str,
}

/// Parses `Name_7_assignsubmission_file_Main.java`, or a folder name that ends in `_file_` or
/// `_file`.
pub fn moodle(name: &str) -> Option<LmsFileName<'_>> {
    let (submitter, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = match submitter.rsplit_once('_') {
        Some((student, number)) if is_number(number) => {
            (student, Some(LmsUserId::MoodleParticipant(number.into())))
        }
        _ => (submitter, None),
    };
    let original = rest.split_once('_').map_or("", |(_plugin, file)| file);
    (!student.is_empty()).then_some(LmsFileName {
        student,
        id,
        late: false,
        attachment: None,
        original,
    })
}

/// Parses `lastfirst_LATE_USER_ATTACHMENT_Main.java`. `LATE` is optional. With anonymous grading,
/// `anon_ID` replaces `lastfirst` and `USER`. A submission that is typed text or a link has no
/// `ATTACHMENT`.
pub fn canvas(name: &str) -> Option<LmsFileName<'_>> {
    canvas_from(name, 1)
}

/// Parses a Canvas file name as that of a team whose name ends in a number, such as `Team_1`. Then
/// the first number of `team_1_101_5012_main.py` is not the user. Returns `None` if the name cannot
/// be read in that way.
pub fn canvas_numbered_team(name: &str) -> Option<LmsFileName<'_>> {
    let usual = canvas(name).filter(|usual| !usual.late && usual.id.is_some())?;
    let user = usual.student.split('_').count() + 1;
    canvas_from(name, user).filter(|team| team.student.split('_').count() == user)
}

/// Like [`canvas`], but the user's ID is not in a field before the one at index `first_field`.
fn canvas_from(name: &str, first_field: usize) -> Option<LmsFileName<'_>> {
    let fields: Vec<&str> = name.split('_').collect();
    let start_of = |field: usize| fields[..field].iter().map(|f| f.len() + 1).sum::<usize>();
    let is_id = |field: &str| is_number(field) && !field.starts_with('0');
    let is_late = |field: &str| field.eq_ignore_ascii_case("late");
    let original_after = |user: usize| match fields[user + 1..] {
        ["text.html" | "link.html"] => Some(&name[start_of(user + 1)..]),
        [attachment, _, ..] if is_id(attachment) => Some(&name[start_of(user + 2)..]),
        _ => None,
    };
    // `user` is the index of the field that has the user's ID.
    let upload = |user: usize, student, id, late| {
        Some(LmsFileName {
            original: original_after(user)?,
            attachment: Some(fields[user + 1]).filter(|field| is_id(field)),
            student,
            id,
            late,
        })
    };

    let late = is_late(fields[0]);
    if let ["anon", _, ..] = fields[usize::from(late)..] {
        let user = usize::from(late) + 1;
        let student = &name[start_of(user - 1)..start_of(user + 1) - 1];
        return upload(user, student, None, late);
    }
    let user = (first_field..fields.len())
        .find(|&at| is_id(fields[at]) && original_after(at).is_some())?;
    let late = user > 1 && is_late(fields[user - 1]);
    let student = &name[..start_of(user - usize::from(late)) - 1];
    let id = Some(LmsUserId::CanvasUser(fields[user].into()));
    let is_canvas_spelling =
        !student.is_empty() && !student.contains(|c: char| c.is_uppercase() || c == ' ');
    upload(user, student, id, late).filter(|_| is_canvas_spelling)
}

/// Returns whether this file name certainly comes from Canvas. `kim_20240001_4396_mines.py` has
/// Canvas's form but gives false, because `4396` may be a problem's name and not an attachment
/// number.
pub fn is_surely_canvas(name: &str, names: &ProblemNames) -> bool {
    canvas(name).is_some_and(|upload| {
        upload.late
            || !names.problems(upload.original).is_empty()
            || names.problems(name).is_empty()
    })
}

/// Removes the suffix that Canvas adds to a resubmitted file. Canvas renames a second `Main.java`
/// to `Main-1.java`, and adds a UUID to the eighth and later copies. The number is kept if it is
/// part of a problem's name, as in `hw-1.py`.
pub fn strip_resubmission(name: &str, names: &ProblemNames) -> String {
    const UUID: usize = 36;
    let (stem, _) = stem_and_extension(name);
    let uuid = stem.len().checked_sub(UUID + 1).filter(|&at| {
        let tail = &stem.as_bytes()[at..];
        let fits = |(i, b): (usize, &u8)| match i {
            0 | 9 | 14 | 19 | 24 => *b == b'-',
            _ => b.is_ascii_hexdigit(),
        };
        tail.iter().enumerate().all(fits)
    });
    let counter = stem.rfind('-').filter(|&at| {
        let (base, count) = (&stem[..at], &stem[at + 1..]);
        let occurrences = names.occurrences(stem);
        let names_problem = occurrences.last().is_some_and(|occurrence| {
            let is_class_name = list_contains("main solution", base);
            occurrence.range.end > at
                && (occurrence.range.start < at || (occurrences.len() == 1 && !is_class_name))
        });
        is_number(count) && count.len() <= 2 && !count.starts_with('0') && !names_problem
    });
    match uuid.or(counter) {
        Some(at) if at > 0 => format!("{}{}", &stem[..at], &name[stem.len()..]),
        _ => name.into(),
    }
}

/// Returns the `assignment-` prefix that GitHub Classroom puts before each user name. `gh classroom
/// clone` names the parent folder `assignment-submissions`. Under any other parent, the prefix is
/// what the names of the clones have in common.
pub fn classroom_prefix(parent: &str, clones: &[&str]) -> Option<String> {
    if let Some(slug) = parent.strip_suffix("-submissions") {
        let prefix = format!("{slug}-");
        if clones.is_empty() || clones.iter().any(|name| name.starts_with(&prefix)) {
            return Some(prefix);
        }
    }
    let mut clones = clones.to_vec();
    clones.retain(|name| name.contains('-'));
    let [first, _, ..] = clones[..] else {
        return None;
    };
    let mut prefixes = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
    // A prefix is too long if only numbers remain after it, as with `hw1-student-` for
    // `hw1-student-01` and `hw1-student-02`.
    let leaves_names = |prefix: &&str| {
        clones.iter().all(|name| name.starts_with(prefix))
            && !clones.iter().all(|name| is_number(&name[prefix.len()..]))
    };
    prefixes.find(leaves_names).map(String::from)
}
