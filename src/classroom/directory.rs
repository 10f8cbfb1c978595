//! Finds the students whom the teacher means by a name, an ID or a team.

use super::decisions::quoted;
use super::lookup::turned;
use super::names::key;
use super::platform::PlatformId;
use super::student::Student;
use crate::compare::closest;
use crate::model::join_list;
use std::collections::{BTreeSet, HashMap};

/// In order of preference. A label is unique, so it tells a student from their namesakes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    LabelOrId,
    Other,
    Team,
}

pub struct Directory {
    labels: Vec<String>,
    by_key: HashMap<(Kind, String), BTreeSet<usize>>,
}

impl Directory {
    pub fn new(students: &[Student]) -> Self {
        let mut by_key: HashMap<_, BTreeSet<usize>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            let mut add = |kind, key: String| by_key.entry((kind, key)).or_default().insert(index);
            add(Kind::LabelOrId, student.label.to_lowercase());
            if let Some(id) = &student.id {
                add(Kind::LabelOrId, key(id));
            }
            let mut names = vec![&student.label];
            if let Some(row) = &student.row {
                names.extend(row.names.iter().chain(&row.ids).chain(&row.logins));
            }
            if let Some(PlatformId::CanvasUser(id) | PlatformId::MoodleParticipant(id)) =
                &student.account
            {
                names.push(id);
            }
            match &student.handin.origin {
                Some(origin) if student.is_in_team => drop(add(Kind::Team, key(&origin.name))),
                Some(origin) => names.push(&origin.name),
                None => {}
            }
            for spelling in names
                .into_iter()
                .flat_map(|name| turned(name).chain([key(name)]))
            {
                add(Kind::Other, spelling);
            }
        }
        let labels = students
            .iter()
            .map(|student| student.label.clone())
            .collect();
        Self { labels, by_key }
    }

    /// One student, or all the members of a team.
    pub fn find(&self, name: &str) -> Result<Vec<usize>, String> {
        let under = |kind, key: String| {
            let found = self
                .by_key
                .get(&(kind, key.clone()))
                .filter(|_| !key.is_empty());
            found.cloned().unwrap_or_default()
        };
        let mut found =
            &under(Kind::LabelOrId, name.to_lowercase()) | &under(Kind::LabelOrId, key(name));
        if found.is_empty() {
            found = under(Kind::Other, key(name));
        }
        let team = under(Kind::Team, key(name));
        match (found.len(), team.len()) {
            (1, _) if team.is_subset(&found) => Ok(found.into_iter().collect()),
            (0, 1..) => Ok(team.into_iter().collect()),
            (0, 0) => {
                let labels: Vec<&str> = self.labels.iter().map(String::as_str).collect();
                let advice = match closest(name, &labels, 0.7) {
                    Some(close) => format!("is it {}?", quoted(close)),
                    None => "--dry-run lists the names and IDs".into(),
                };
                Err(format!("{} fits nobody; {advice}", quoted(name)))
            }
            _ => {
                let all = join_list(found.union(&team).map(|&at| quoted(&self.labels[at])));
                Err(format!(
                    "{} fits {all}; write one of these, or an ID",
                    quoted(name)
                ))
            }
        }
    }
}
