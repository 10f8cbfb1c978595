//! Finds the rows of the roster that match a submitter's name and IDs.

use super::names::{is_number, name_key, student_number, words};
use super::platform::LmsUserId;
use super::roster::RosterRow;
use super::submitter::Submitter;
use super::teams::TeamMemberIndex;
use std::collections::{HashMap, HashSet};

/// A person's name has no more words than this.
const MAX_NAME_WORDS: usize = 8;

/// The rows that match one submitter, as indices into the roster.
pub struct RosterMatch {
    pub rows: Vec<usize>,
    pub by: RosterMatchKind,
}

impl RosterMatch {
    fn new(rows: Vec<usize>, by: RosterMatchKind) -> Self {
        Self { rows, by }
    }
}

/// What a submitter and a roster row were matched by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RosterMatchKind {
    Id,
    /// The Canvas ID matches but the name does not. This happens with a team's work, because Canvas
    /// puts the team's name and one member's ID in the file name.
    CanvasIdOnly,
    /// The submitter's name is the name of a team, and the work belongs to all the matched roster
    /// rows.
    Team,
    Name,
    /// The student's full name is a part of the submitter's name, as in `hw1 - Ann Lee - final`.
    NamePart,
}

/// A key for looking up roster rows. IDs and names are normalized by `name_key`.
#[derive(PartialEq, Eq, Hash)]
enum RosterKey {
    Platform(LmsUserId),
    Id(String),
    Name(String),
    /// A name with its words in another order.
    RotatedName(String),
}

/// Returns the keys of `name` with its words rotated, such as `One, Student` for `Student One`.
pub fn rotated_keys(name: &str) -> impl Iterator<Item = String> {
    words(name)
        .into_iter()
        .take(MAX_NAME_WORDS)
        .skip(1)
        .map(|word| {
            let (front, back) = name.split_at(word.start);
            name_key(&format!("{back} {front}"))
        })
}

/// Returns the parts of `name` that may be a person's full name: several words, or one in Hangul. A
/// part does not start or end where only a space divides two words, so `Ann Lee` is no part of
/// `Ann Lee Smith`.
fn name_parts(name: &str) -> Vec<&str> {
    let words = words(name);
    let is_boundary = |at: usize| {
        let (Some(before), Some(after)) = (words[..at].last(), words.get(at)) else {
            return true;
        };
        let has_number = is_number(&name[before.clone()]) || is_number(&name[after.clone()]);
        has_number || !matches!(&name[before.end..after.start], " " | "")
    };
    let boundaries = Vec::from_iter((0..=words.len()).filter(|&at| is_boundary(at)));
    let mut parts = Vec::new();
    for (index, &start) in boundaries.iter().enumerate() {
        for &end in boundaries[index + 1..].iter().take(MAX_NAME_WORDS) {
            let part = &name[words[start].start..words[end - 1].end];
            if end - start > 1 || part.starts_with(|c| ('가'..='힣').contains(&c)) {
                parts.push(part);
            }
        }
    }
    parts
}

/// Returns whether `name` is one of the names in `row`, with its words in any rotation.
pub fn is_own_name(name: &str, row: &RosterRow) -> bool {
    let key = name_key(name);
    let is_same = |own: &String| name_key(own) == key || rotated_keys(own).any(|own| own == key);
    row.names.iter().any(is_same)
}

/// Returns whether a name in the download could belong to the student in `row`. With Moodle's
/// anonymous grading, the name is only the word before the participant's number, such as
/// `Participant`.
fn name_resembles(name: &str, row: &RosterRow) -> bool {
    let whole = name_key(name);
    let shares_word = |text: &String| {
        let mut own = words(text).into_iter().map(|word| name_key(&text[word]));
        own.any(|word| word.len() > 1 && whole.contains(&word)) || name_key(text).contains(&whole)
    };
    let mut known = row.names.iter().chain(&row.ids).chain(&row.logins);
    row.names.is_empty() || name.contains("\\x") || known.any(shares_word)
}

/// An index of the roster's rows by their IDs, logins and names.
pub struct RosterIndex<'a> {
    rows: &'a [RosterRow],
    by_key: HashMap<RosterKey, Vec<usize>>,
}

impl<'a> RosterIndex<'a> {
    pub fn new(rows: &'a [RosterRow]) -> Self {
        let mut by_key: HashMap<RosterKey, Vec<usize>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let mut keys = HashSet::new();
            keys.extend(row.platform_id.clone().map(RosterKey::Platform));
            let is_canvas_id =
                |id: &String| row.platform_id == Some(LmsUserId::CanvasUser(id.clone()));
            let school_ids = row.ids.iter().filter(|id| !is_canvas_id(id));
            for id in school_ids.chain(&row.logins) {
                let user = id.split('@').next().unwrap_or_default();
                keys.extend([id, user].map(|id| RosterKey::Id(name_key(id))));
            }
            for name in &row.names {
                keys.insert(RosterKey::Name(name_key(name)));
                keys.extend(rotated_keys(name).map(RosterKey::RotatedName));
            }
            for key in keys {
                by_key.entry(key).or_default().push(index);
            }
        }
        Self { rows, by_key }
    }

    /// Tries `keys` in order, and returns the roster rows of the first key that is in the index.
    fn first_of(&self, keys: impl IntoIterator<Item = RosterKey>) -> Vec<usize> {
        let found = keys.into_iter().find_map(|key| self.by_key.get(&key));
        found.cloned().unwrap_or_default()
    }

    /// Returns the roster rows that match `submitter`. There may be none, or several.
    pub fn find(&self, submitter: &Submitter, teams: &TeamMemberIndex) -> RosterMatch {
        let mut name = submitter.name.clone();
        let number =
            student_number(&submitter.name).map(|place| name_key(name.drain(place).as_str()));
        let mut spellings = vec![name_key(&submitter.name), name_key(&name)];
        spellings.retain(|key| !key.is_empty());
        let name_keys = |key: String| [RosterKey::Name(key.clone()), RosterKey::RotatedName(key)];
        let mut by_name = self.first_of(spellings.into_iter().flat_map(name_keys));
        let ids = std::iter::once(name_key(&submitter.name)).chain(number.clone());
        let by_id = self.first_of(ids.filter(|id| !id.is_empty()).map(RosterKey::Id));
        let by_platform = self.first_of(submitter.platform_id.clone().map(RosterKey::Platform));

        // A team's number can equal the number of an unrelated participant. The name is therefore
        // tried as a team name first, unless the number and the name both match the same person.
        let is_person = match submitter.platform_id {
            Some(_) => by_platform.iter().any(|row| by_name.contains(row)),
            None => !by_id.is_empty() || !by_name.is_empty(),
        };
        if !is_person && let Some((rows, is_one_team)) = teams.members(&submitter.name) {
            return match is_one_team {
                true => RosterMatch::new(rows, RosterMatchKind::Team),
                false => RosterMatch::new(rows, RosterMatchKind::Name),
            };
        }
        if let Some(&row) = by_platform.first() {
            let is_alike = name_resembles(&submitter.name, &self.rows[row]);
            let by = match submitter.platform_id {
                _ if is_person => Some(RosterMatchKind::Id),
                Some(LmsUserId::CanvasUser(_)) if is_alike => Some(RosterMatchKind::Id),
                Some(LmsUserId::CanvasUser(_)) => Some(RosterMatchKind::CanvasIdOnly),
                // The roster may be Moodle's grading worksheet for another assignment, where this
                // number belongs to somebody else. The name must therefore agree too.
                _ => (is_alike && by_name.is_empty()).then_some(RosterMatchKind::Id),
            };
            if let Some(by) = by {
                return RosterMatch::new(by_platform, by);
            }
        }
        if !by_id.is_empty() {
            // A mistyped student number can equal a classmate's number, so the ID is trusted only
            // if the name does not match a different student.
            let agree = by_name.is_empty() || by_id.iter().any(|row| by_name.contains(row));
            return match agree {
                true => RosterMatch::new(by_id, RosterMatchKind::Id),
                false => RosterMatch::new([by_id, by_name].concat(), RosterMatchKind::Name),
            };
        }
        let mut by = RosterMatchKind::Name;
        if by_name.is_empty() && submitter.platform_id.is_none() {
            by = RosterMatchKind::NamePart;
            for part in name_parts(&submitter.name) {
                by_name.extend(self.first_of(name_keys(name_key(part))));
            }
            by_name.sort_unstable();
            by_name.dedup();
        }
        // The same name with two different IDs means two different people.
        by_name.retain(|&row| {
            let row = &self.rows[row];
            let canvas = |id: &Option<_>| matches!(id, Some(LmsUserId::CanvasUser(_)));
            let both_numbered =
                number.is_some() && row.ids.iter().any(|id| student_number(id).is_some());
            !(both_numbered || canvas(&submitter.platform_id) && canvas(&row.platform_id))
        });
        // A hand-made list may hold Canvas's IDs under any heading.
        if let Some(LmsUserId::CanvasUser(user)) = &submitter.platform_id
            && let Some(&row) = by_name.iter().find(|&&at| self.rows[at].ids.contains(user))
        {
            return RosterMatch::new(vec![row], RosterMatchKind::Id);
        }
        RosterMatch::new(by_name, by)
    }
}
