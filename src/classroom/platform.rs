//! Reads the names that Canvas, Moodle and GitHub Classroom give to what students hand in.

use super::names::{ProblemNames, is_among, is_number, stem_and_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Canvas,
    Moodle,
}

impl std::fmt::Display for Platform {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        })
    }
}

/// The platforms count separately, and neither number is the school's student number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlatformId {
    CanvasUser(String),
    /// It holds for one Moodle assignment only.
    MoodleParticipant(String),
}

pub struct Upload<'a> {
    pub student: &'a str,
    pub id: Option<PlatformId>,
    pub late: bool,
    /// Canvas's number for the file.
    pub attachment: Option<&'a str>,
    /// The student's own name for the file; empty for Moodle's folders.
    pub original: &'a str,
}

/// `Name_7_assignsubmission_file_Main.java`, or a folder that ends in `_file_` or `_file`.
pub fn moodle(name: &str) -> Option<Upload<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = match who.rsplit_once('_') {
        Some((student, number)) if is_number(number) => {
            (student, Some(PlatformId::MoodleParticipant(number.into())))
        }
        _ => (who, None),
    };
    let original = rest.split_once('_').map_or("", |(_plugin, file)| file);
    (!student.is_empty()).then_some(Upload {
        student,
        id,
        late: false,
        attachment: None,
        original,
    })
}

/// `lastfirst_LATE_USER_ATTACHMENT_Main.java`, where `LATE` is optional and anonymous grading has
/// `anon_ID` for the name and the user. Typed text and links have no attachment.
pub fn canvas(name: &str) -> Option<Upload<'_>> {
    let fields: Vec<&str> = name.split('_').collect();
    let start_of = |field: usize| fields[..field].iter().map(|f| f.len() + 1).sum::<usize>();
    let is_id = |field: &str| is_number(field) && !field.starts_with('0');
    let is_late = |field: &str| field.eq_ignore_ascii_case("late");
    let original_after = |user: usize| match fields[user + 1..] {
        ["text.html" | "link.html"] => Some(&name[start_of(user + 1)..]),
        [attachment, _, ..] if is_id(attachment) => Some(&name[start_of(user + 2)..]),
        _ => None,
    };
    let attachment_after = |user: usize| Some(fields[user + 1]).filter(|field| is_id(field));

    let late = is_late(fields[0]);
    if let ["anon", _, ..] = fields[usize::from(late)..] {
        let user = usize::from(late) + 1;
        let original = original_after(user)?;
        let student = &name[start_of(user - 1)..start_of(user + 1) - 1];
        return Some(Upload {
            student,
            id: None,
            attachment: attachment_after(user),
            late,
            original,
        });
    }
    let (user, original) = (1..fields.len())
        .filter(|&user| is_id(fields[user]))
        .find_map(|user| Some((user, original_after(user)?)))?;
    let late = user > 1 && is_late(fields[user - 1]);
    let student = &name[..start_of(user - usize::from(late)) - 1];
    let id = Some(PlatformId::CanvasUser(fields[user].into()));
    let is_canvas_spelling =
        !student.is_empty() && !student.contains(|c: char| c.is_uppercase() || c == ' ');
    is_canvas_spelling.then_some(Upload {
        student,
        id,
        attachment: attachment_after(user),
        late,
        original,
    })
}

/// False for `kim_20240001_4396_mines.py`, where the supposed attachment is the problem.
pub fn is_surely_canvas(name: &str, names: &ProblemNames) -> bool {
    canvas(name).is_some_and(|upload| {
        upload.late
            || !names.problems(upload.original).is_empty()
            || names.problems(name).is_empty()
    })
}

/// Canvas turns a second `Main.java` into `Main-1.java`, and from the eighth on adds a UUID.
/// The number stays where it is needed to name a problem, as in `hw-1.py`.
pub fn without_resubmission_mark(name: &str, names: &ProblemNames) -> String {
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
        let mentions = names.mentions(stem);
        let names_problem = mentions.last().is_some_and(|mention| {
            let is_class_name = is_among("main solution", base);
            mention.place.end > at
                && (mention.place.start < at || (mentions.len() == 1 && !is_class_name))
        });
        is_number(count) && count.len() <= 2 && !count.starts_with('0') && !names_problem
    });
    match uuid.or(counter) {
        Some(at) if at > 0 => format!("{}{}", &stem[..at], &name[stem.len()..]),
        _ => name.into(),
    }
}

/// The `assignment-` that GitHub Classroom puts before each user name. `gh classroom clone` names
/// the parent `assignment-submissions`; elsewhere it is what the clones' names share.
pub fn classroom_prefix(parent: &str, clones: &[&str]) -> Option<String> {
    if let Some(slug) = parent.strip_suffix("-submissions") {
        let prefix = format!("{slug}-");
        if clones.is_empty() || clones.iter().any(|name| name.starts_with(&prefix)) {
            return Some(prefix);
        }
    }
    let clones: Vec<&str> = clones
        .iter()
        .copied()
        .filter(|name| name.contains('-'))
        .collect();
    let [first, _, ..] = clones[..] else {
        return None;
    };
    let mut prefixes = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
    // `hw1-student-01` and `hw1-student-02` share more than the assignment.
    let leaves_names = |prefix: &&str| {
        clones.iter().all(|name| name.starts_with(prefix))
            && !clones.iter().all(|name| is_number(&name[prefix.len()..]))
    };
    prefixes.find(leaves_names).map(String::from)
}
