//! Gives each problem one student's program for it, or the reason why there is none to give.

use super::found::{Found, Refusal};
use super::programs::{Program, assemble};
use super::source::Source;
use super::{Assignment, Stray, Work};
use crate::model::{counted, listed};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Of each student's files that are not graded, so many are listed by name.
const MOST_LISTED: usize = 10;

/// Copies the chosen programs under `stage`.
pub fn choose(
    problems: &[Assignment],
    found: Found,
    stage: &Path,
    strays: &mut Vec<Stray>,
) -> Vec<Work> {
    let programs = assemble(&found.sources);
    let mut accounted: HashSet<&str> = HashSet::new();
    let mut work = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let (candidates, refusal) =
            contenders(index, problems.len() == 1, &programs, &found.refusals);
        let files = candidates.iter().flat_map(|program| &program.files);
        let distinct = without_copies(&candidates);
        let outcome = match (&distinct[..], refusal) {
            (_, Some(Refusal { stray, .. })) => {
                let reason = format!("`{}` was refused: {}", stray.shown, stray.reason);
                work.push(Work::Undecided { reason });
                continue;
            }
            ([], _) => Ok(Work::Missing),
            ([only], _) if only.problems.iter().all(|&named| named == index) => {
                copy(only, &stage.join(index.to_string())).map_err(|error| match error.kind() {
                    io::ErrorKind::AlreadyExists => {
                        format!("two files of {} have one name", quoted(&distinct))
                    }
                    _ => format!("{} cannot be copied: {error}", quoted(&distinct)),
                })
            }
            ([_], _) => Err(format!(
                "the path of {} names more than one problem",
                quoted(&distinct)
            )),
            _ => Err(format!(
                "{} for {}: {}",
                counted(distinct.len(), "candidate"),
                problem.name,
                quoted(&distinct)
            )),
        };
        accounted.extend(files.map(|file| file.shown.as_str()));
        work.push(outcome.unwrap_or_else(|reason| {
            strays.push(Stray::new(&distinct[0].files[0].shown, &reason));
            Work::Undecided { reason }
        }));
    }

    let unused = found
        .sources
        .iter()
        .filter(|source| !accounted.contains(source.shown.as_str()));
    let unused = unused.map(|source| Stray::new(&source.shown, why_unused(source, problems)));
    let refused = found
        .refusals
        .iter()
        .map(|r| Stray::new(&r.stray.shown, format!("refused: {}", r.stray.reason)));
    list_some(refused, strays);
    list_some(unused, strays);
    list_some(found.others.into_iter(), strays);
    work
}

/// The programs with the best claim to a problem, and a refusal whose claim is as good.
fn contenders<'a, 's>(
    problem: usize,
    is_only_problem: bool,
    programs: &'a [Program<'s>],
    refusals: &'a [Refusal],
) -> (Vec<&'a Program<'s>>, Option<&'a Refusal>) {
    let claim = |program: &Program| match program.problems[..] {
        [named] if named == problem => Some(Claim::Named),
        [] if is_only_problem => Some(Claim::OnlyProblem),
        ref named if named.contains(&problem) => Some(Claim::Doubtful),
        _ => (program.files[0].naming.overruled == Some(problem)).then_some(Claim::Doubtful),
    };
    let rank = |program: &Program| Some((claim(program)?, program.can_start));
    let best = programs.iter().filter_map(rank).max();
    let candidates = programs
        .iter()
        .filter(|program| best.is_some() && rank(program) == best);
    let is_named = matches!(best, Some((Claim::Named, _)));
    let refusal = refusals
        .iter()
        .find(|refusal| match refusal.naming.problems[..] {
            [] => !is_named,
            ref named => named.contains(&problem),
        });
    (candidates.collect(), refusal)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Its path names another problem as well.
    Doubtful,
    OnlyProblem,
    Named,
}

/// A zip file and its unpacked copy are one program, and choosing between them is no guess.
fn without_copies<'a, 's>(programs: &[&'a Program<'s>]) -> Vec<&'a Program<'s>> {
    let is_same = |(a, b): (&&Source, &&Source)| {
        a.place.extension() == b.place.extension()
            && matches!((fs::read(&a.path), fs::read(&b.path)), (Ok(a), Ok(b)) if a == b)
    };
    let is_copy_of_first = |program: &&Program| {
        let first = &programs[0].files;
        program.files.len() == first.len() && program.files.iter().zip(first).all(is_same)
    };
    match programs {
        [first, rest @ ..] if rest.iter().all(is_copy_of_first) => vec![first],
        _ => programs.to_vec(),
    }
}

fn quoted(programs: &[&Program]) -> String {
    listed(
        programs
            .iter()
            .map(|program| format!("`{}`", program.files[0].shown)),
    )
}

/// The copy holds no link and nothing of another program, and has the names that the student gave.
fn copy(program: &Program, into: &Path) -> io::Result<Work> {
    let (entry, helpers) = (program.files[0], &program.files[1..]);
    let holds_all = |folder: &&Path| helpers.iter().all(|file| file.place.starts_with(folder));
    let base = entry
        .folder()
        .ancestors()
        .find(holds_all)
        .unwrap_or(Path::new(""));
    let mut path = into.to_owned();
    for (number, file) in program.files.iter().enumerate() {
        let place = file.place.strip_prefix(base).unwrap_or(&file.place);
        // Backslashes come from bytes that did not decode, and compilers mistake them.
        let mut target = into.join(place.to_string_lossy().replace('\\', "_"));
        if helpers.is_empty() {
            path.clone_from(&target);
        } else if number == 0 && !file.family().compiles_together() {
            // In a folder, this is how the file to start with is known.
            let extension = file.place.extension().unwrap_or_default();
            target.set_file_name(Path::new("main").with_extension(extension));
        }
        fs::create_dir_all(target.parent().unwrap_or(into))?;
        io::copy(&mut File::open(&file.path)?, &mut File::create_new(target)?)?;
    }
    let names = helpers
        .iter()
        .filter_map(|file| file.place.file_name())
        .map(|name| name.display());
    let shown = match helpers {
        [] => entry.shown.clone(),
        _ => format!("{} with {}", entry.shown, listed(names)),
    };
    Ok(Work::Program {
        path,
        shown,
        late: program.files.iter().any(|file| file.late),
    })
}

fn why_unused(source: &Source, problems: &[Assignment]) -> String {
    match (&source.naming.problems[..], problems) {
        _ if source.is_header() => "no graded program uses it".into(),
        (&[index], _) => format!(
            "not part of a program that is graded for {}",
            problems[index].name
        ),
        ([], [only]) => format!("not part of a program that is graded for {}", only.name),
        ([], _) => {
            let names = listed(problems.iter().map(|problem| &problem.name));
            format!("its path names none of the problems ({names}); rename it, or add to `aliases`")
        }
        _ => "its path names more than one problem".into(),
    }
}

fn list_some(mut found: impl Iterator<Item = Stray>, strays: &mut Vec<Stray>) {
    strays.extend(found.by_ref().take(MOST_LISTED));
    if let (more @ 1.., Some(last)) = (found.count(), strays.last_mut()) {
        last.reason += &format!(" (and {} of this student)", counted(more, "more such file"));
    }
}
