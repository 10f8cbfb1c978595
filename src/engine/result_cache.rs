//! Keeps results by their content, so that `grade` repeats only what has changed.

use crate::cache::Cache;
use crate::files::Digest;
use crate::judge::Judge;
use crate::model::{CaseResult, Cause, Limits, Verdict};
use crate::problem::Case;
use crate::program::Build;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;
use std::io::{BufRead, BufReader};

/// The digest of all that a case adds to its verdict.
pub fn case_key(case: &Case) -> Digest {
    Digest::of(&(&case.invocation, &case.expectation))
}

/// The results of one program under one judge, appended as they come.
pub struct ResultLog<'a> {
    cache: &'a Cache,
    key: Digest,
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
        Self { cache, key }
    }

    /// For what holds of a built program whoever wrote it, and in whichever words.
    pub fn of_twins(cache: &'a Cache, judge: &Judge, identity: Digest, limits: Limits) -> Self {
        let key = Cache::key(&(judge.key, identity, limits));
        Self { cache, key }
    }

    fn read_log<T: DeserializeOwned>(&self, kind: &str) -> HashMap<Digest, T> {
        let log = self.cache.read(&format!("{}.{kind}", self.key)).into_iter();
        log.flat_map(|log| BufReader::new(log).split(b'\n'))
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok())
            .collect()
    }

    fn append(&self, kind: &str, case: &Case, value: &impl Serialize) {
        if let Ok(record) = serde_json::to_vec(&(case_key(case), value)) {
            self.cache.append(&format!("{}.{kind}", self.key), &record);
        }
    }

    pub fn read(&self) -> HashMap<Digest, CaseResult> {
        self.read_log("results")
    }

    pub fn record(&self, case: &Case, result: &CaseResult) {
        if !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) && !result.is_doubtful
        {
            self.append("results", case, result);
        }
    }

    /// What the sanitizers found, on the cases that they have run.
    pub fn findings(&self) -> HashMap<Digest, Option<Cause>> {
        self.read_log("findings")
    }

    pub fn record_finding(&self, case: &Case, found: &Option<Cause>) {
        self.append("findings", case, found);
    }
}
