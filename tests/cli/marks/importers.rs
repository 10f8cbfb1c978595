//! Parses the files that a teacher uploads to Canvas and Moodle, by the same rules as those
//! platforms. The rules come from their source code: `lib/gradebook_importer.rb` and
//! `infer_comment_context_from_filename` in Canvas, and `importgradeslib.php`, `locallib.php` and
//! `importziplib.php` in Moodle's assignment feedback.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

/// Parses a CSV file. Like both platforms, it rejects rows of unequal length.
pub fn rows(text: &str) -> Vec<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}');
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .map(|row| row.unwrap().iter().map(Into::into).collect())
        .collect()
}

/// Returns each grade by user and assignment. Panics on a column that is not in `assignments`,
/// because Canvas would create a new assignment for it.
pub fn canvas_grades(text: &str, assignments: &[u32]) -> BTreeMap<(u32, u32), String> {
    let rows = rows(text);
    let header = &rows[0];
    assert!(header.len() > 3 && header[0].contains("Student") && header[1].contains("ID"));
    let before_marks = match (header[2].as_str(), header[3].as_str()) {
        ("SIS User ID", "SIS Login ID") => 5,
        ("SIS Login ID", _) => 4,
        _ => 3,
    };
    assert!(
        header[before_marks - 1].contains("Section"),
        "invalid header row"
    );
    let mut grades = BTreeMap::new();
    for (column, heading) in header.iter().enumerate().skip(before_marks) {
        if ["Current Score", "Final Score"]
            .iter()
            .any(|total| heading.contains(total))
        {
            continue;
        }
        let assignment = assignments
            .iter()
            .find(|id| heading.ends_with(&format!(" ({id})")));
        let assignment =
            *assignment.unwrap_or_else(|| panic!("`{heading}` would be a new assignment"));
        for row in &rows[1..] {
            let is_posting = row
                .iter()
                .all(|cell| cell.is_empty() || cell == "Manual Posting");
            if !is_posting && !row[0].contains("Points Possible") {
                grades.insert((row[1].parse().unwrap(), assignment), row[column].clone());
            }
        }
    }
    grades
}

/// The column headings of Moodle's grading worksheet, and the prefix of its participant IDs, in one
/// display language.
pub struct MoodleLabels {
    pub participant: &'static str,
    pub identifier: &'static str,
    pub grade: &'static str,
    pub modified: &'static str,
    pub comments: &'static str,
}

/// Returns each participant's grade and comment. The grade is `None` if Moodle would skip it.
pub fn moodle_grades(
    text: &str,
    site: &MoodleLabels,
    max_grade: f64,
) -> BTreeMap<u32, (Option<f64>, String)> {
    let rows = rows(text);
    let column = |heading| {
        rows[0]
            .iter()
            .position(|cell| cell == heading)
            .expect(heading)
    };
    let [id, grade, _, comments] =
        [site.identifier, site.grade, site.modified, site.comments].map(column);
    let record = |row: &Vec<String>| {
        let value = row[grade].replace(',', ".").parse().ok();
        let value = value.filter(|value| (0.0..=max_grade).contains(value));
        (
            row[id][site.participant.len()..].parse().unwrap(),
            (value, row[comments].clone()),
        )
    };
    rows[1..].iter().map(record).collect()
}

pub fn unzipped(path: &Path) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut entry, mut text) = (zip.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (String::from_utf8(entry.name_raw().to_vec()).unwrap(), text)
    };
    (0..count).map(entry).collect()
}

/// Returns the feedback pages by user and attachment, which are the first two numeric fields of
/// each file name.
pub fn canvas_pages(path: &Path) -> BTreeMap<(u32, u32), String> {
    let page = |(name, text): (String, String)| {
        let mut numbers = name.split('_').filter_map(|field| field.parse().ok());
        ((numbers.next().unwrap(), numbers.next().unwrap()), text)
    };
    unzipped(path).into_iter().map(page).collect()
}

/// Returns the feedback pages by participant, which is the second field of each folder name.
pub fn moodle_pages(path: &Path) -> BTreeMap<u32, String> {
    let page = |(name, text): (String, String)| {
        let fields: Vec<&str> = name.split('/').next().unwrap().splitn(5, '_').collect();
        assert_eq!(fields[2..4], ["assignsubmission", "file"]);
        (fields[1].parse().unwrap(), text)
    };
    unzipped(path).into_iter().map(page).collect()
}
