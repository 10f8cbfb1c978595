//! Finds the rows of the roster that a submission's name and numbers fit.

use super::names::{key, student_number, words};
use super::platform::PlatformId;
use super::roster::Row;
use super::submitter::Who;
use super::teams::Teams;
use std::collections::{HashMap, HashSet};

pub struct Match {
    pub rows: Vec<usize>,
    pub by: Evidence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Id,
    /// Canvas's ID under another name. Canvas files a team's work so, under one member's ID.
    IdAlone,
    /// Every row is meant.
    Team,
    Name,
}

#[derive(PartialEq, Eq, Hash)]
enum Handle {
    Platform(PlatformId),
    Id(String),
    Name(String),
    /// A name with its words in another order.
    Turned(String),
}

/// The keys of a name with its words in other orders, as `One, Student` for `Student One`.
pub fn turned(name: &str) -> impl Iterator<Item = String> {
    /// More words than this are not a person's name.
    const MAX_WORDS: usize = 8;
    words(name).into_iter().take(MAX_WORDS).skip(1).map(|word| {
        let (front, back) = name.split_at(word.start);
        key(&format!("{back} {front}"))
    })
}

/// Whether the name in a download can be that of this row. Under blind marking it is the word
/// before the participant's number.
fn may_be(name: &str, row: &Row) -> bool {
    let whole = key(name);
    let shares_word = |text: &String| {
        let mut own = words(text).into_iter().map(|word| key(&text[word]));
        own.any(|word| word.len() > 1 && whole.contains(&word)) || key(text).contains(&whole)
    };
    let mut known = row.names.iter().chain(&row.ids).chain(&row.logins);
    row.names.is_empty() || name.contains("\\x") || known.any(shares_word)
}

pub struct Index<'a> {
    rows: &'a [Row],
    by_handle: HashMap<Handle, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        let mut by_handle: HashMap<Handle, Vec<usize>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let mut handles: HashSet<Handle> = row
                .platform_id
                .clone()
                .map(Handle::Platform)
                .into_iter()
                .collect();
            let is_canvas_id =
                |id: &String| row.platform_id == Some(PlatformId::CanvasUser(id.clone()));
            for id in row
                .ids
                .iter()
                .filter(|id| !is_canvas_id(id))
                .chain(&row.logins)
            {
                let user = id.split('@').next().unwrap_or_default();
                handles.extend([id, user].map(|id| Handle::Id(key(id))));
            }
            for name in &row.names {
                handles.insert(Handle::Name(key(name)));
                handles.extend(turned(name).map(Handle::Turned));
            }
            for handle in handles {
                by_handle.entry(handle).or_default().push(index);
            }
        }
        Self { rows, by_handle }
    }

    fn first_of(&self, handles: impl IntoIterator<Item = Handle>) -> Vec<usize> {
        let mut found = handles
            .into_iter()
            .filter_map(|handle| self.by_handle.get(&handle));
        found.next().cloned().unwrap_or_default()
    }

    pub fn find(&self, who: &Who, teams: &Teams) -> Match {
        let mut name = who.name.clone();
        let number = student_number(&who.name).map(|place| key(name.drain(place).as_str()));
        let spellings = [key(&who.name), key(&name)]
            .into_iter()
            .filter(|key| !key.is_empty());
        let mut by_name = self
            .first_of(spellings.flat_map(|key| [Handle::Name(key.clone()), Handle::Turned(key)]));
        let ids = [Some(key(&who.name)), number.clone()].into_iter().flatten();
        let by_id = self.first_of(ids.filter(|id| !id.is_empty()).map(Handle::Id));
        let by_platform = self.first_of(who.platform_id.clone().map(Handle::Platform));

        // A team's number is not a participant's, so its name outranks the number.
        let is_person = match who.platform_id {
            Some(_) => by_platform.iter().any(|row| by_name.contains(row)),
            None => !by_id.is_empty() || !by_name.is_empty(),
        };
        if !is_person && let Some((rows, is_one)) = teams.members(&who.name) {
            let by = if is_one {
                Evidence::Team
            } else {
                Evidence::Name
            };
            return Match { rows, by };
        }
        if let Some(&row) = by_platform.first() {
            let is_alike = may_be(&who.name, &self.rows[row]);
            let by = match who.platform_id {
                _ if is_person => Some(Evidence::Id),
                Some(PlatformId::CanvasUser(_)) if is_alike => Some(Evidence::Id),
                Some(PlatformId::CanvasUser(_)) => Some(Evidence::IdAlone),
                // Another assignment's worksheet gives this number to somebody else.
                _ => (is_alike && by_name.is_empty()).then_some(Evidence::Id),
            };
            if let Some(by) = by {
                return Match {
                    rows: by_platform,
                    by,
                };
            }
        }
        if !by_id.is_empty() {
            // A mistyped number can be a classmate's.
            let agree = by_name.is_empty() || by_id.iter().any(|row| by_name.contains(row));
            let rows = if agree {
                by_id
            } else {
                [by_id, by_name].concat()
            };
            let by = if agree { Evidence::Id } else { Evidence::Name };
            return Match { rows, by };
        }
        // One name with two different IDs is two people.
        by_name.retain(|&row| {
            let row = &self.rows[row];
            let canvas = |id: &Option<_>| matches!(id, Some(PlatformId::CanvasUser(_)));
            let both_numbered =
                number.is_some() && row.ids.iter().any(|id| student_number(id).is_some());
            !(both_numbered || canvas(&who.platform_id) && canvas(&row.platform_id))
        });
        // A hand-made list may hold Canvas's IDs under any heading.
        if let Some(PlatformId::CanvasUser(user)) = &who.platform_id
            && let Some(&row) = by_name
                .iter()
                .find(|&&row| self.rows[row].ids.contains(user))
        {
            return Match {
                rows: vec![row],
                by: Evidence::Id,
            };
        }
        Match {
            rows: by_name,
            by: Evidence::Name,
        }
    }
}
