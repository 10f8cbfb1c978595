//! Sets those who handed in against the roster, and gives every student a label of their own.

use super::handin::{Handin, Notice};
use super::names::{key, student_number, words};
use super::platform::PlatformId;
use super::roster::Row;
use super::student::Student;
use super::submitter::Who;
use crate::model::{listed, printable};
use std::collections::{HashMap, HashSet};

pub fn enrol(
    handed_in: Vec<(Who, Handin)>,
    roster: Option<Vec<Row>>,
    notices: &mut Vec<Notice>,
) -> Vec<Student> {
    if let Some((who, _)) = handed_in.iter().find(|(who, _)| who.name.contains("\\x")) {
        let advice = "names such as this one did not decode; try --source-encoding cp949";
        notices.push(Notice::new(&who.name, advice));
    }
    let rows = roster.as_deref().unwrap_or_default();
    let index = Index::new(rows);
    let matches: Vec<Match> = handed_in.iter().map(|(who, _)| index.find(who)).collect();
    // For each row, how many found it by an ID, and how many by a name.
    let mut claims = vec![[0, 0]; rows.len()];
    for found in &matches {
        found
            .rows
            .iter()
            .for_each(|&row| claims[row][usize::from(!found.by_id)] += 1);
    }

    let mut students = Vec::new();
    for ((who, handin), found) in handed_in.into_iter().zip(matches) {
        let mut student = Student {
            label: who.name.clone(),
            id: own_id(&who),
            handin,
        };
        let open: Vec<usize> = found
            .rows
            .into_iter()
            .filter(|&row| found.by_id || claims[row][0] == 0)
            .collect();
        let doubt = match open[..] {
            [] => roster
                .is_some()
                .then(|| "handed in, but is not on the roster".into()),
            [row] if claims[row][usize::from(!found.by_id)] == 1 => {
                let row = &rows[row];
                student.label = row.names.first().map_or(who.name, printable);
                student.id = row.ids.first().map(printable).or(student.id);
                None
            }
            [row] => Some(format!(
                "more than one submission fits {} of the roster; each keeps its own name",
                described(&rows[row])
            )),
            _ => Some(format!(
                "fits {} of the roster; none of them is marked as absent",
                listed(open.iter().map(|&row| described(&rows[row])))
            )),
        };
        notices.extend(doubt.map(|doubt| Notice::new(with_id(&student), doubt)));
        students.push(student);
    }
    for (row, _) in rows
        .iter()
        .zip(claims)
        .filter(|(_, claims)| *claims == [0, 0])
    {
        let (label, id) = (printable(row.label()), row.ids.first().map(printable));
        students.push(Student {
            label,
            id,
            handin: Handin::default(),
        });
    }
    make_labels_unique(&mut students);
    students.sort_by(|a, b| alphanumeric_sort::compare_str(&a.label, &b.label));
    students
}

fn own_id(who: &Who) -> Option<String> {
    match (student_number(&who.name), &who.platform_id) {
        (_, Some(PlatformId::CanvasUser(user))) => Some(user.clone()),
        (Some(number), _) => Some(who.name[number].into()),
        // As in Moodle's grading worksheet, and not to be mistaken for a student number.
        (_, Some(PlatformId::MoodleParticipant(number))) => Some(format!("Participant {number}")),
        (None, None) => None,
    }
}

fn described(row: &Row) -> String {
    format!("`{}` (line {})", printable(row.label()), row.line)
}

fn with_id(student: &Student) -> String {
    match &student.id {
        Some(id) if !student.label.contains(id) => format!("{} ({id})", student.label),
        _ => student.label.clone(),
    }
}

fn make_labels_unique(students: &mut [Student]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(student.label.to_lowercase()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    for student in students {
        if counts[&student.label.to_lowercase()] > 1 {
            student.label = with_id(student);
        }
        let base = student.label.clone();
        let mut number = 1;
        while !taken.insert(student.label.to_lowercase()) {
            number += 1;
            student.label = format!("{base} ({number})");
        }
    }
}

struct Match {
    rows: Vec<usize>,
    by_id: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Handle {
    Platform(PlatformId),
    Id(String),
    Name(String),
    /// A name with its words in another order.
    Turned(String),
}

struct Index<'a> {
    rows: &'a [Row],
    by_handle: HashMap<Handle, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(rows: &'a [Row]) -> Self {
        /// More words than this are not a person's name.
        const MOST_WORDS: usize = 8;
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
                for word in words(name).into_iter().take(MOST_WORDS).skip(1) {
                    let (front, back) = name.split_at(word.start);
                    handles.insert(Handle::Turned(key(&format!("{back} {front}"))));
                }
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

    fn find(&self, who: &Who) -> Match {
        let rows = self.first_of(who.platform_id.clone().map(Handle::Platform));
        if !rows.is_empty() {
            return Match { rows, by_id: true };
        }
        let mut name = who.name.clone();
        let number = student_number(&who.name).map(|place| key(name.drain(place).as_str()));
        let spellings = [key(&who.name), key(&name)]
            .into_iter()
            .filter(|key| !key.is_empty());
        let mut by_name = self
            .first_of(spellings.flat_map(|key| [Handle::Name(key.clone()), Handle::Turned(key)]));
        let ids = [Some(key(&who.name)), number.clone()].into_iter().flatten();
        let by_id = self.first_of(ids.filter(|id| !id.is_empty()).map(Handle::Id));

        if !by_id.is_empty() {
            // A mistyped number can be a classmate's.
            let agree = by_name.is_empty() || by_id.iter().any(|row| by_name.contains(row));
            let rows = if agree {
                by_id
            } else {
                [by_id, by_name].concat()
            };
            return Match { rows, by_id: agree };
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
                by_id: true,
            };
        }
        Match {
            rows: by_name,
            by_id: false,
        }
    }
}
