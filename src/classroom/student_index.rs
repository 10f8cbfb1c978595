//! Finds the students that a name, an ID or a team name in the `--adjust` sheet refers to.

use super::names::name_key;
use super::platform::LmsUserId;
use super::roster_index::rotated_keys;
use super::sheet::quoted;
use super::student::Student;
use crate::compare::closest_name;
use crate::model::join_list;
use std::collections::{BTreeSet, HashMap};

/// What a key was made from, in order of preference. A label is unique, so it distinguishes
/// students who have the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StudentKeyKind {
    LabelOrId,
    Other,
    Team,
}

/// An index of the students by every name that the teacher may use for them.
pub struct StudentIndex {
    labels: Vec<String>,
    by_key: HashMap<(StudentKeyKind, String), BTreeSet<usize>>,
}

impl StudentIndex {
    pub fn new(students: &[Student]) -> Self {
        let mut by_key: HashMap<_, BTreeSet<usize>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            let mut add = |kind, key: String| by_key.entry((kind, key)).or_default().insert(index);
            add(StudentKeyKind::LabelOrId, student.label.to_lowercase());
            if let Some(id) = &student.id {
                add(StudentKeyKind::LabelOrId, name_key(id));
            }
            let mut names = vec![&student.label];
            if let Some(row) = &student.row {
                names.extend(row.names.iter().chain(&row.ids).chain(&row.logins));
            }
            if let Some(LmsUserId::CanvasUser(id) | LmsUserId::MoodleParticipant(id)) =
                &student.platform_id
            {
                names.push(id);
            }
            if let Some(submitter) = &student.submitted.submitter {
                if student.is_in_team {
                    add(StudentKeyKind::Team, name_key(&submitter.name));
                } else {
                    names.push(&submitter.name);
                }
            }
            for name in names {
                for spelling in rotated_keys(name).chain([name_key(name)]) {
                    add(StudentKeyKind::Other, spelling);
                }
            }
        }
        let labels = students.iter().map(|s| s.label.clone()).collect();
        Self { labels, by_key }
    }

    /// Returns the index of the one student that `name` matches, or of all the members of a team.
    pub fn find(&self, name: &str) -> Result<Vec<usize>, String> {
        let lookup = |kind, key: String| match key.is_empty() {
            true => BTreeSet::new(),
            false => self.by_key.get(&(kind, key)).cloned().unwrap_or_default(),
        };
        let mut found = &lookup(StudentKeyKind::LabelOrId, name.to_lowercase())
            | &lookup(StudentKeyKind::LabelOrId, name_key(name));
        if found.is_empty() {
            found = lookup(StudentKeyKind::Other, name_key(name));
        }
        let team = lookup(StudentKeyKind::Team, name_key(name));
        let shown = quoted(name);
        match (found.len(), team.len()) {
            (1, _) if team.is_subset(&found) => Ok(found.into_iter().collect()),
            (0, 1..) => Ok(team.into_iter().collect()),
            (0, 0) => {
                let labels: Vec<&str> = self.labels.iter().map(String::as_str).collect();
                let advice = match closest_name(name, &labels, 0.7) {
                    Some(close) => format!("is it {}?", quoted(close)),
                    None => "--dry-run lists the names and IDs".into(),
                };
                Err(format!("{shown} matches no student; {advice}"))
            }
            _ => {
                let all = join_list(found.union(&team).map(|&at| quoted(&self.labels[at])));
                Err(format!(
                    "{shown} matches {all}; write one of these, or an ID"
                ))
            }
        }
    }
}
