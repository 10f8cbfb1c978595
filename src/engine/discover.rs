//! Finds the tests of a problem's suite. The list comes from the teacher's own code, and never from
//! a student's run.

use super::instance::Engine;
use crate::cache::DiskCache;
use crate::judge::{CaseJudge, SuiteJudge, TestListing};
use crate::model::{Fault, join_list};
use crate::problem::{DiscoveredTests, JuryProgram, Problem, ProgramPath, ProgramRole, TestSuite};
use crate::program::{CompileErrorVerdict, PreparedBuild};
use std::io::BufReader;

/// The program on which a suite is run to list its tests.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ProgramForListingTests {
    Reference,
    Starter,
}

/// Returns the tests that become cases. Starter code is unfinished, so a test that it skips while
/// running is still a case.
fn cases_of(
    listing: TestListing,
    suite: &TestSuite,
    on: ProgramForListingTests,
) -> DiscoveredTests {
    let mut found = DiscoveredTests::default();
    for mut test in listing.tests {
        // A test in any other file belongs to the program itself.
        let Some(file) = suite.file_at(&test.test.file) else {
            continue;
        };
        test.test.file = file.to_owned();
        match listing.skipped.get(&test.test.id) {
            Some(&is_off) if is_off || on == ProgramForListingTests::Reference => {
                found.skipped.push(test.name)
            }
            _ => found.tests.push(test),
        }
    }
    let position = |file: &str| suite.files.iter().position(|known| known.name == file);
    found
        .tests
        .sort_by_cached_key(|test| position(&test.test.file));
    found
}

impl Engine {
    /// Returns the tests, or why the suite does not load with this program.
    fn list_tests(
        &self,
        problem: &Problem,
        suite: &TestSuite,
        path: &ProgramPath,
        on: ProgramForListingTests,
    ) -> Result<Result<DiscoveredTests, String>, Fault> {
        let (builder, limits) = (self.builder(), problem.limits.settle(None));
        let build = path
            .list(ProgramRole::Reference)
            .and_then(|sources| PreparedBuild::new(builder, &sources, &problem.spec));
        let build = match build {
            Ok(Ok(build)) => build,
            Ok(Err(CompileErrorVerdict(why))) | Err(Fault::Submission(why)) => return Ok(Err(why)),
            Err(fault) => return Err(fault),
        };
        let (template, cache) = (&problem.tools.case_template, &builder.state.cache);
        let entry = |build| {
            format!(
                "{}.tests",
                DiskCache::key(&(
                    build,
                    &template.invocation.files,
                    on == ProgramForListingTests::Reference
                ))
            )
        };
        let cached = cache
            .read(&entry(build.last_known_key(builder)))
            .map(BufReader::new);
        if let Some(Ok(found)) = cached.map(serde_json::from_reader) {
            return Ok(Ok(found));
        }
        let (program, key) = match build.run(builder)? {
            Ok(built) => built,
            Err(CompileErrorVerdict(errors)) => return Ok(Err(errors)),
        };
        let uncompiled = &program.uncompiled_tests;
        let error = match on {
            ProgramForListingTests::Reference => uncompiled.first_error(),
            ProgramForListingTests::Starter => uncompiled.files.values().next(),
        };
        if let Some(error) = error {
            return Ok(Err(error.clone()));
        }
        let judge = &CaseJudge::new(builder, &problem.spec, &limits)?;
        // Flags such as `--time-limit` do not apply here, because a low limit could leave tests unlisted.
        let limits = problem
            .limits
            .for_jury(limits.all.time)
            .of(&program.language);
        let listed = SuiteJudge {
            runner: self.runner(),
            judge,
            program: &program,
            limits,
        }
        .list(template)?;
        let found = listed
            .map(|listing| cases_of(listing, suite, on))
            .and_then(|found| match (&found.tests[..], &found.skipped[..]) {
                ([], []) => Err("the framework finds no test".into()),
                ([], skipped) => Err(format!(
                    "every test is skipped or switched off: {}",
                    join_list(skipped)
                )),
                _ => Ok(found),
            });
        if let Ok(found) = &found {
            cache.store_without_sync(&entry(key), |out| Ok(serde_json::to_writer(out, found)?));
        }
        Ok(found)
    }

    /// Runs the problem's suite on its reference, or else on its starter code, and returns the tests.
    pub fn discover_tests(&self, problem: &Problem) -> Result<DiscoveredTests, Fault> {
        let Some(suite) = &problem.spec.suite else {
            return Ok(DiscoveredTests::default());
        };
        self.hide_problems(std::slice::from_ref(problem), None);
        let reference = problem
            .tools
            .reference
            .as_ref()
            .and_then(JuryProgram::program);
        let advice = "add a right solution as `reference = \"…\"` in problem.toml";
        let (path, on) = match (reference, &problem.tools.starter) {
            (Some(reference), _) => (reference, ProgramForListingTests::Reference),
            (None, Some(starter)) => (starter, ProgramForListingTests::Starter),
            (None, None) => {
                let what = format!(
                    "the tests are listed by running them on your own code; {advice}, or put the starter code into a folder `starter`"
                );
                return Err(Fault::Problem(what));
            }
        };
        self.list_tests(problem, suite, path, on)?.map_err(|why| {
            Fault::Problem(match on {
                ProgramForListingTests::Reference => format!(
                    "the tests cannot be listed with the reference {}:\n{}",
                    path.path.display(),
                    why.trim_end()
                ),
                ProgramForListingTests::Starter => format!(
                    "the tests cannot be listed with the starter code; {advice}\n{}",
                    why.trim_end()
                ),
            })
        })
    }
}
