//! Names a student's page so that the platform gives it to that student.

use super::platform::{Platform, PlatformId};
use super::student::Student;

pub fn platform_of<'a>(mut students: impl Iterator<Item = &'a Student>) -> Option<Platform> {
    students.find_map(|student| {
        let origin = student.handin.origin.as_ref()?;
        match (&origin.platform_id, &origin.attachment) {
            (Some(PlatformId::MoodleParticipant(_)), _) => Some(Platform::Moodle),
            (None, None) => None,
            _ => Some(Platform::Canvas),
        }
    })
}

/// Both importers split the name at underscores and look for numbers. `None` where the platform
/// has nothing to attach the page to.
pub fn page_name(student: &Student, platform: Platform) -> Option<String> {
    let name = student.row.as_ref().and_then(|row| row.names.first());
    let name = name.unwrap_or(&student.label).chars().take(50);
    match (platform, &student.account) {
        (Platform::Moodle, Some(PlatformId::MoodleParticipant(number))) => {
            let name: String = name
                .map(|c| {
                    if c.is_alphanumeric() || c == '-' {
                        c
                    } else {
                        ' '
                    }
                })
                .collect();
            Some(format!(
                "{}_{number}_assignsubmission_file/feedback.html",
                name.trim()
            ))
        }
        (Platform::Moodle, _) => None,
        (Platform::Canvas, account) => {
            let origin = student.handin.origin.as_ref()?;
            let user = match account {
                Some(PlatformId::CanvasUser(user)) => {
                    let name: String = name.filter(|c| c.is_alphabetic()).collect();
                    let name = if name.is_empty() {
                        "student".into()
                    } else {
                        name.to_lowercase()
                    };
                    format!("{name}_{user}")
                }
                _ if origin.name.starts_with("anon_") => origin.name.clone(),
                _ => return None,
            };
            Some(format!(
                "{user}_{}_feedback.html",
                origin.attachment.as_ref()?
            ))
        }
    }
}
