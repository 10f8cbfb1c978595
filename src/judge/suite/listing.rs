//! Lists a suite's tests, by running it on the reference or the starter code.

use super::events::TestOutcome;
use super::process::{TestEnding, TestRecord};
use super::run::SuiteJudge;
use super::verdict;
use crate::model::Fault;
use crate::problem::{Case, DiscoveredTest};
use std::collections::{BTreeSet, HashMap};

/// The tests that the framework listed, and which of them were skipped.
#[derive(Default)]
pub struct TestListing {
    pub tests: Vec<DiscoveredTest>,
    /// Maps the id of each skipped test to whether it is switched off. If not, it was skipped while
    /// it ran, which may depend on the program.
    pub skipped: HashMap<String, bool>,
}

fn skipping(test: &TestRecord) -> Option<bool> {
    match &test.ending {
        TestEnding::Reported(report) if report.outcome == TestOutcome::Skipped => Some(false),
        TestEnding::Reported(report) if report.outcome == TestOutcome::Disabled => Some(true),
        _ => None,
    }
}

impl SuiteJudge<'_> {
    /// Describes a failure that kept the framework from listing some tests.
    fn describe(&self, failure: &TestRecord, template: &Case) -> String {
        let (result, _) = verdict::of_test(&self.setup(template), failure);
        let detail = result.detail.unwrap_or_default();
        let place = failure
            .id
            .split(['#', ':'])
            .next()
            .filter(|place| !place.is_empty());
        let more = detail
            .test_report
            .or(detail.stderr)
            .or(detail.output)
            .unwrap_or_default();
        format!(
            "{}: {}\n{more}",
            place.unwrap_or("the framework"),
            result.message
        )
    }

    /// Runs every test, because some tests are created or skipped only then. The inner `Err` says
    /// why the list would be incomplete. `template` gives the files for the work folder.
    pub fn list(&self, template: &Case) -> Result<Result<TestListing, String>, Fault> {
        let (mut listing, mut pending) = (TestListing::default(), Vec::<String>::new());
        let mut known = BTreeSet::new();
        loop {
            let batch = self.next_batch(pending.iter().map(String::as_str));
            let record = self.run_process(template, &batch, false)?;
            // A class may fail to clean up after its tests have been listed and run.
            let is_new = |id: &String| {
                !known
                    .iter()
                    .chain(record.listed.iter().map(|test| &test.test.id))
                    .any(|test: &String| test.starts_with(id))
            };
            let mut failures = record.other_failures.iter().chain(&record.tests);
            if let Some(failure) =
                failures.find(|test| is_new(&test.id) && skipping(test).is_none())
            {
                return Ok(Err(match failure.ending {
                    TestEnding::NotFound => "the framework finds no test".into(),
                    _ => self.describe(failure, template),
                }));
            }
            for test in record.listed {
                if known.insert(test.test.id.clone()) {
                    pending.push(test.test.id.clone());
                    listing.tests.push(test);
                }
            }
            // A generating method has run once one of its tests is known.
            let has_run = |id: &String| {
                !known.contains(id)
                    && known
                        .range(id.clone()..)
                        .next()
                        .is_some_and(|test| test.starts_with(id))
            };
            pending.extend(record.generators);
            let ended =
                HashMap::<_, _>::from_iter(record.tests.iter().map(|test| (&test.id, test)));
            pending.retain(|id| !ended.contains_key(id) && !has_run(id));
            listing.skipped.extend(
                record
                    .tests
                    .iter()
                    .filter_map(|test| Some((test.id.clone(), skipping(test)?))),
            );
            if pending.is_empty() {
                return Ok(Ok(listing));
            }
        }
    }
}
