//! Writes `[suite]`, with the files and the list of its tests.

use super::manifest::{section, table};
use super::writer::ProblemWriter;
use crate::files::Blob;
use crate::problem::{Case, DiscoveredTest, TestSuite};
use toml::Table;

const LIST: &str = "test-list.json";

impl ProblemWriter<'_> {
    /// Adds the suite's files, and returns the manifest's tables for them. The written problem has no
    /// reference to discover the tests on, so it gets their list.
    pub(super) fn suite(&mut self, suite: &TestSuite, first: &Case) -> Table {
        for file in suite.built_files() {
            self.add(file.name.clone(), &file.blob);
        }
        let listed = |case: &Case| {
            Some(DiscoveredTest {
                name: case.name.clone(),
                test: case.invocation.test.clone()?,
                weight: case.expectation.full_score,
                visibility: case.visibility,
            })
        };
        let tests = Vec::from_iter(self.spec.cases.iter().filter_map(listed));
        let list = serde_json::to_string_pretty(&tests).unwrap_or_default();
        let keys = table([
            ("framework", Some(suite.framework.name().into())),
            ("tests", Some(suite.path.as_str().into())),
            (
                "list",
                Some(self.add(LIST.into(), &Blob::inline(&list, "".as_ref()))),
            ),
        ]);
        let io = table([("files", self.data_folder(&first.invocation.files))]);
        table([("suite", section(keys)), ("io", section(io))])
    }
}
