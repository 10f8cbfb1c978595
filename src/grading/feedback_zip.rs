//! Writes the students' pages into a zip file that can be uploaded to Canvas or Moodle.

use super::{class::ClassSubmissions, teams::canvas_teams};
use crate::classroom::{Lms, detect_platform, feedback_path, team_feedback_path};
use crate::model::{Audience, Report, join_list};
use crate::report::{feedback_page, feedback_pages};
use std::collections::HashSet;
use std::io::{self, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Returns warnings about the zip file. Each is a sentence that lacks the file's name at its start.
pub fn write_feedback_zip(
    class: &ClassSubmissions,
    report: &Report,
    audience: Audience,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let students = || class.students.iter().map(|(student, _)| student);
    let platform = detect_platform(students());
    let (mut taken, mut left_out) = (HashSet::new(), Vec::new());
    let teams = canvas_teams(class, &report.results);
    let members = teams.iter().flat_map(|team| &team.members);
    let members: HashSet<&String> = members.map(|(student, _)| &student.label).collect();
    let team_pages = teams.iter().map(|team| {
        let name = &team.submitter.name;
        let page = feedback_page(name, None, &team.shared_results(), audience);
        (name, team_feedback_path(team.submitter), page)
    });
    let own_pages = (feedback_pages(report, audience).zip(students()))
        .filter(|(_, student)| !members.contains(&student.label))
        .map(|((plain_name, page), student)| {
            let name = platform.map_or(Some(plain_name), |lms| feedback_path(student, lms));
            (&student.label, name, page)
        });

    // Some zip readers need each entry's size before its data, so the writer must be able to
    // seek.
    let mut zip = ZipWriter::new(tempfile::tempfile()?);
    for (owner, name, page) in team_pages.chain(own_pages) {
        match name.filter(|name| taken.insert(name.clone())) {
            Some(name) => {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(page.as_bytes())?;
            }
            None => left_out.push(owner),
        }
    }
    let mut file = zip.finish()?;
    io::Seek::rewind(&mut file)?;
    io::copy(&mut file, out)?;
    let mut warnings = Vec::new();
    let Some(platform) = platform else {
        return Ok(warnings);
    };

    if !left_out.is_empty() {
        let needed = match platform {
            Lms::Canvas => "a student's ID and a file that they handed in",
            Lms::Moodle => "a participant's number, from the worksheet",
        };
        warnings.push(format!(
            "has no page for {}: {platform} needs {needed}",
            join_list(left_out)
        ));
    }
    if platform == Lms::Moodle && students().all(|student| student.row.is_none()) {
        warnings.push("takes each folder's number for a participant's; if teams handed in, pass the worksheet as --roster, or the pages reach the wrong students".into());
    }
    Ok(warnings)
}
