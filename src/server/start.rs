//! Prepares the data directory when the server starts: the settings, the problems and the accounts.

use super::changes::ChangeFeed;
use super::http::PublicUrl;
use super::import::import;
use super::problem::{LoadedProblem, load_problems, store_copy};
use super::state::{ServedProblem, Server, ServerState};
use crate::classroom::{DownloadReader, DownloadScope};
use crate::engine::Priority;
use crate::model::{FaultSource, ProgressEvent, pluralize};
use crate::sandbox::Isolation;
use crate::server_data::{
    AccountRole, CourseRules, DataDirectory, DataError, Database, ProblemCopy,
};
use crate::session::{Error, Result, Session};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const STAFF_NAME: &str = "staff";
const NO_SANDBOX: &str = "This server runs without the sandbox, so it takes no uploads. Ask the staff where to hand in your work.";

pub struct ServeOptions {
    /// The paths that the user has named. If there are none, the stored problems are served.
    pub paths: Vec<PathBuf>,
    /// The paths for a first start without `paths`.
    pub default_paths: Vec<PathBuf>,
    pub data: PathBuf,
    pub roster: Option<PathBuf>,
    /// A download to import.
    pub submissions: Option<PathBuf>,
    pub listen: String,
    pub public_url: Option<PublicUrl>,
    /// The name and the text of each setting that was given as a flag.
    pub settings: Vec<(&'static str, String)>,
}

fn notice(session: &Session, text: &str) {
    (session.engine.observer)(ProgressEvent::Notice(text));
}

/// Applies each flag whose text differs from last time. So a restart with the same command keeps what
/// staff have changed on the settings page.
fn apply_flags(state: &mut ServerState, flags: &[(&str, String)]) -> Result<()> {
    let mut last: BTreeMap<String, String> = state.database.setting("flags")?;
    let mut rules = state.rules.clone();
    for (name, text) in flags {
        if last.insert((*name).into(), text.clone()).as_ref() != Some(text) {
            rules
                .settings
                .set(name, text)
                .map_err(|what| Error::Usage(format!("--{name}: {what}")))?;
        }
    }
    rules.settings.check().map_err(Error::Usage)?;
    state.set_rules(rules)?;
    Ok(state.database.set_setting("flags", &last)?)
}

/// Copies the problems at `paths`, and makes them the ones that are served. Returns the new copies by name.
fn copy_problems(
    session: &Session,
    directory: &DataDirectory,
    database: &Database,
    paths: Vec<PathBuf>,
) -> Result<HashMap<String, ProblemCopy>> {
    let problems = load_problems(session, paths)?;
    let sources = Vec::from_iter(problems.iter().map(|problem| {
        crate::files::normalized(&std::path::absolute(&problem.user_path).unwrap_or_default())
    }));
    let mut copies = Vec::new();
    for (problem, source) in problems.iter().zip(&sources) {
        copies.push((
            &*problem.spec.name,
            &**source,
            store_copy(session, directory, problem)?,
        ));
    }

    database.serve_problems(&copies)?;
    Ok(copies
        .into_iter()
        .map(|(name, _, copy)| (name.to_owned(), copy))
        .collect())
}

fn served_problems(
    session: &Session,
    directory: &DataDirectory,
    database: &Database,
    options: &ServeOptions,
) -> Result<Vec<ServedProblem>> {
    let old_sources = Vec::from_iter(
        database
            .problems()?
            .into_iter()
            .filter(|it| it.is_served)
            .map(|it| it.source),
    );
    let paths = [&options.paths, &old_sources, &options.default_paths]
        .into_iter()
        .find(|paths| !paths.is_empty());
    let current = match copy_problems(
        session,
        directory,
        database,
        paths.cloned().unwrap_or_default(),
    ) {
        Err(Error::Usage(what)) if !old_sources.is_empty() => {
            session.engine.warn(&format!("the problems are served as they were last time, because they cannot be read now: {what}"));
            HashMap::new()
        }
        copied => copied?,
    };
    let stored = database.problems()?;
    let copies = stored
        .iter()
        .flat_map(|it| it.rejudge_copy.iter().chain([&it.copy]));
    directory.remove_old_problems(&Vec::from_iter(copies.map(|copy| copy.digest)));
    let mut served = Vec::new();
    for problem in stored.into_iter().filter(|it| it.is_served) {
        let is_outdated = current
            .get(&problem.name)
            .is_some_and(|copy| *copy != problem.copy);
        if is_outdated {
            session.engine.warn(&format!("{} has changed since it was copied; the changes count once staff reload it on the staff page", problem.name));
        }
        session.engine.hide(&problem.source);
        let load = |copy| LoadedProblem::load(session, directory, &problem.name, copy);
        served.push(ServedProblem {
            id: problem.id,
            loaded: load(problem.copy)?,
            rejudge: problem.rejudge_copy.map(load).transpose()?,
            source: problem.source,
            is_outdated,
        });
    }
    Ok(served)
}

fn add_accounts(
    session: &Session,
    directory: &DataDirectory,
    database: &Database,
    roster: Option<&Path>,
) -> Result<()> {
    // The codes are written before the accounts are committed, so that no account has a code that nobody has.
    if !database
        .accounts()?
        .iter()
        .any(|account| account.is_staff())
    {
        database.transaction(|| {
            Ok(directory.write_codes(
                AccountRole::Staff,
                &[database.add_account(AccountRole::Staff, STAFF_NAME, None)?],
            )?)
        })?;
    }
    notice(
        session,
        &match directory.codes_file(AccountRole::Staff) {
            file if file.exists() => format!("the staff's code is in {}", file.display()),
            _ => {
                "if the staff's code is lost, `minejudge serve --renew-staff-code` makes a new one"
                    .into()
            }
        },
    );
    let encoding = session.settings.overrides.build.encoding;
    let reader = DownloadReader {
        scope: DownloadScope::Class,
        problems: &[],
        encoding,
        roster,
        adjust: &[],
        temp_dir: session.engine.scratch(),
    };
    let Some((path, read)) = roster.zip(
        reader
            .read_roster()
            .map_err(|error| Error::Usage(error.to_string()))?,
    ) else {
        return Ok(());
    };
    session.engine.hide(path);
    let added = database.transaction(|| {
        let codes = database.add_roster(&read.rows)?;
        database.store_roster(directory, path, encoding)?;
        directory.write_codes(AccountRole::Student, &codes)?;
        Ok(codes.len())
    })?;
    if added > 0 {
        notice(
            session,
            &format!(
                "the codes of {} are in {}",
                pluralize(added, "new student"),
                directory.codes_file(AccountRole::Student).display()
            ),
        );
    }
    Ok(())
}

pub fn start(
    session: &Session,
    directory: DataDirectory,
    options: &ServeOptions,
) -> Result<Server> {
    session.engine.hide(&directory.path);
    session.require_isolation()?;
    let database = directory.open_database()?;
    let mut state = ServerState {
        rules: CourseRules::read(&database)?,
        database,
        problems: Vec::new(),
        waiting: Default::default(),
        fix_requests: Default::default(),
        running: Default::default(),
        cells: Default::default(),
        capacity: Ok(session.engine.workers()),
        latest_waits: Default::default(),
        alerts: Default::default(),
        results_revision: 0,
        markers: Default::default(),
    };
    apply_flags(&mut state, &options.settings)?;
    state.problems = served_problems(session, &directory, &state.database, options)?;
    add_accounts(
        session,
        &directory,
        &state.database,
        options.roster.as_deref(),
    )?;
    if let Some(download) = &options.submissions {
        let added = import(session, &directory, &state, download)?;
        notice(
            session,
            &format!(
                "imported {} from {}",
                pluralize(added, "new submission"),
                download.display()
            ),
        );
    }
    state.queue_unjudged()?;
    state.waiting.add_background(
        state
            .database
            .judge_errors(FaultSource::Machine)?
            .into_iter()
            .map(|(id, _)| id),
    );
    for problem in state
        .problems
        .iter()
        .filter(|problem| problem.rejudge.is_some())
    {
        state
            .waiting
            .add_background(state.database.submissions_to(problem.id)?);
    }
    let upload_refusal =
        (session.settings.engine.isolation != Isolation::Isolated).then_some(NO_SANDBOX);
    if upload_refusal.is_some() {
        session
            .engine
            .warn("without the sandbox, the server takes no uploads");
    }
    Ok(Server {
        session: session.for_new_caller(Priority::Normal, "submissions")?,
        directory,
        upload_refusal,
        changes: ChangeFeed::new(),
        work_arrived: Default::default(),
        long_job: Default::default(),
        findings: Default::default(),
        state: state.into(),
    })
}

/// Gives the first staff account a new code, and returns the file that has it. A server may be running.
pub fn renew_staff_code(directory: &DataDirectory) -> Result<PathBuf> {
    let database = directory.open_database()?;
    database.transaction(|| {
        let first = database
            .accounts()?
            .into_iter()
            .find(|account| account.is_staff());
        let first = first.ok_or_else(|| {
            DataError::Usage("there is no staff account yet; start the server once".into())
        })?;
        database.set_disabled(first.id, false)?;
        Ok(directory.write_codes(AccountRole::Staff, &[database.renew_code(first)?])?)
    })?;
    Ok(directory.codes_file(AccountRole::Staff))
}
