//! Keeps results by their content, so that `grade` repeats only what has changed.

use crate::files::Digest;
use crate::judge::Judge;
use crate::model::{CaseResult, Limits, Verdict};
use crate::problem::Case;
use crate::program::{Build, Cache};
use std::collections::HashMap;
use std::io::{BufRead, BufReader};

/// The digest of all that a case adds to its verdict.
pub fn case_key(case: &Case) -> Digest {
    Digest::of(&(&case.invocation, &case.expectation))
}

/// The results of one program under one judge, appended as they come.
pub struct ResultLog<'a> {
    cache: &'a Cache,
    name: String,
}

impl<'a> ResultLog<'a> {
    pub fn new(
        cache: &'a Cache,
        judge: &Judge,
        key: Digest,
        build: &Build,
        limits: Limits,
    ) -> Self {
        // Messages quote the author's file names.
        let key = Cache::key(&(judge.key, key, &build.plan.about.names, limits));
        let name = format!("{key}.results");
        Self { cache, name }
    }

    pub fn read(&self) -> HashMap<Digest, CaseResult> {
        let log = self.cache.read(&self.name).into_iter();
        log.flat_map(|log| BufReader::new(log).split(b'\n'))
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok())
            .collect()
    }

    pub fn record(&self, case: &Case, result: &CaseResult) {
        if !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped)
            && !result.is_doubtful
            && let Ok(record) = serde_json::to_vec(&(case_key(case), result))
        {
            self.cache.append(&self.name, &record);
        }
    }
}
