//! Reads a download and its roster.

use super::collect::collect;
use super::enrol::{close, enrol};
use super::handin::Origin;
use super::intake::Intake;
use super::lookup::Index;
use super::names::ProblemNames;
use super::sheet::SheetError;
use super::student::Class;
use super::submitter::Who;
use super::teams::Teams;
use super::{adjust, decisions, owners, roster};
use crate::files::archive::ArchiveError;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error("cannot read the submissions in {}: {cause}", path.display())]
    Download { path: PathBuf, cause: ArchiveError },
    #[error("no submissions in {}: {hint}", path.display())]
    Empty { path: PathBuf, hint: String },
    #[error("roster {}: {cause}", path.display())]
    Roster { path: PathBuf, cause: SheetError },
    #[error("--adjust {}: {cause}", path.display())]
    Adjust { path: PathBuf, cause: SheetError },
}

impl Intake<'_> {
    /// `submissions` is a folder or a zip file.
    pub fn read(&self, submissions: &Path) -> Result<Class, ClassError> {
        let read_roster = |path: &Path| {
            roster::read(path, self.encoding).map_err(|cause| ClassError::Roster {
                path: path.into(),
                cause,
            })
        };
        let roster = self.roster.map(read_roster).transpose()?;
        let (roster, sheet) = roster.map_or((None, None), |r| (Some(r.rows), r.sheet));
        let (names, path) = (ProblemNames::of(self.problems), submissions.to_owned());
        let mut notices = Vec::new();
        let index = Index::new(roster.as_deref().unwrap_or_default());
        let is_listed = |who: &Who| !index.find(who, &Teams::default()).rows.is_empty();
        let submitters = match owners::find(self, &names, submissions, &is_listed, &mut notices) {
            Ok(submitters) => submitters,
            Err(cause) => return Err(ClassError::Download { path, cause }),
        };
        if submitters.is_empty() {
            let hint = match notices.first() {
                Some(notice) => format!("`{}`: {}", notice.shown, notice.reason),
                None => "expected a folder, a zip file or a source file for each student".into(),
            };
            return Err(ClassError::Empty { path, hint });
        }
        let handed_in = submitters
            .into_iter()
            .enumerate()
            .map(|(number, submitter)| {
                let unpacked = self.scratch.join(number.to_string());
                let mut handin = collect(self, &names, &submitter.parts, &unpacked);
                handin.origin = Some(Origin {
                    name: submitter.who.name.clone(),
                    platform_id: submitter.who.platform_id.clone(),
                    attachment: submitter
                        .parts
                        .iter()
                        .find_map(|part| part.attachment.clone()),
                });
                (submitter.who, handin)
            });
        let mut students = enrol(handed_in.collect(), roster.as_deref(), &mut notices);
        if let Some(path) = self.adjust {
            let rows = decisions::read(path, self.encoding, &mut notices);
            let applied = rows.and_then(|rows| adjust::apply(&rows, &mut students, self.problems));
            applied.map_err(|cause| ClassError::Adjust {
                path: path.into(),
                cause,
            })?;
        }
        close(&mut students);
        Ok(Class {
            students,
            notices,
            sheet,
        })
    }
}
