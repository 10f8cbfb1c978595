//! Remembers results by their content, so that `grade` repeats only what has changed.

use crate::files::files_under;
use crate::judge::Judge;
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::program::{Cache, Key, Staged};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};

/// The digest of all that a case adds to its verdict.
pub fn case_key(case: &Case) -> io::Result<String> {
    let mut key = Key::new();
    let settings = &case.settings;
    key.add(&(
        settings.rules,
        &settings.program_args,
        &settings.checker_args,
        case.full_score,
    ));
    key.add_file(&case.input)?;
    if case.answer.exists() {
        key.add_file(&case.answer)?;
    }
    if let Some(folder) = &settings.files {
        for file in files_under(folder)? {
            key.add(&file).add_file(&folder.join(file))?;
        }
    }
    Ok(key.finish())
}

/// The results of one program under one judge, appended as they come.
pub struct Log<'a> {
    cache: &'a Cache,
    name: String,
}

impl<'a> Log<'a> {
    pub fn new(cache: &'a Cache, judge: &Judge, staged: &Staged) -> Self {
        let limits = judge.problem.limits_for(&staged.language);
        // Messages quote the author's file names.
        let key = Key::new()
            .add(&(&judge.key, &staged.key, &staged.names_shown(), limits))
            .finish();
        let name = format!("{key}.results");
        Self { cache, name }
    }

    pub fn read(&self) -> HashMap<String, CaseResult> {
        let lines = self
            .cache
            .read(&self.name)
            .into_iter()
            .flat_map(|log| BufReader::new(log).split(b'\n'));
        lines
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok())
            .collect()
    }

    pub fn record(&self, case_key: &str, result: &CaseResult) {
        let is_lasting = !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped);
        if let (true, Ok(record)) = (is_lasting, serde_json::to_vec(&(case_key, result))) {
            self.cache.append(&self.name, &record);
        }
    }
}
