//! Chooses the file name of a student's feedback page, so that Canvas or Moodle attaches the page
//! to that student's submission.

use super::platform::{Lms, LmsUserId};
use super::student::Student;
use super::submitter::Submitter;

/// Returns the platform that the download came from, judging by its file names.
pub fn detect_platform<'a>(mut students: impl Iterator<Item = &'a Student>) -> Option<Lms> {
    students.find_map(|student| {
        let origin = student.submitted.submitter.as_ref()?;
        match (&origin.platform_id, &origin.attachment) {
            (Some(LmsUserId::MoodleParticipant(_)), _) => Some(Lms::Moodle),
            (None, None) => None,
            _ => Some(Lms::Canvas),
        }
    })
}

/// Returns the path of the student's page in the feedback zip, or `None` if the platform has no
/// submission to attach the page to.
///
/// Canvas and Moodle both split the path at underscores and look for numbers. Characters that would
/// confuse them are therefore removed from the student's name.
pub fn feedback_path(student: &Student, platform: Lms) -> Option<String> {
    let name = student.row.as_ref().and_then(|row| row.names.first());
    let name = name.unwrap_or(&student.label).chars().take(50);
    match (platform, &student.platform_id) {
        (Lms::Moodle, Some(LmsUserId::MoodleParticipant(number))) => {
            let is_safe = |c: char| c.is_alphanumeric() || c == '-';
            let name: String = name.map(|c| if is_safe(c) { c } else { ' ' }).collect();
            let folder = format!("{}_{number}_assignsubmission_file", name.trim());
            Some(format!("{folder}/feedback.html"))
        }
        (Lms::Moodle, _) => None,
        (Lms::Canvas, account) => {
            let origin = student.submitted.submitter.as_ref()?;
            canvas_path(name, account.as_ref(), origin)
        }
    }
}

/// Returns the path of a team's page in Canvas's feedback zip. It names the member whom the
/// download names, and Canvas posts the page to the whole team.
pub fn team_feedback_path(team: &Submitter) -> Option<String> {
    canvas_path(team.name.chars(), team.platform_id.as_ref(), team)
}

fn canvas_path(
    name: impl Iterator<Item = char>,
    account: Option<&LmsUserId>,
    origin: &Submitter,
) -> Option<String> {
    let user = match account {
        Some(LmsUserId::CanvasUser(user)) => {
            let name: String = name.filter(|c| c.is_alphabetic()).collect();
            let name = if name.is_empty() { "student" } else { &name };
            format!("{}_{user}", name.to_lowercase())
        }
        _ if origin.name.starts_with("anon_") => origin.name.clone(),
        _ => return None,
    };
    let attachment = origin.attachment.as_ref()?;
    Some(format!("{user}_{attachment}_feedback.html"))
}
