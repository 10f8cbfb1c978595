//! Builds a CMake project in the folder `build`, with no network.

use crate::problem::ProjectBuild;
use crate::program::plan::BuildPlan;

/// Projects often download their test framework with `FetchContent`. Each of these stands in for
/// such a download, and defines the same targets from the installed framework.
const DOWNLOADS: [(&str, &str); 2] = [
    ("GOOGLETEST", include_str!("cmake/googletest.cmake")),
    ("CATCH2", include_str!("cmake/catch2.cmake")),
];

/// Adds the build script to `plan`, and returns the command that starts it.
pub fn command(plan: &mut BuildPlan, make: &ProjectBuild) -> Vec<String> {
    for (name, text) in DOWNLOADS {
        plan.add_tool(&format!("{name}/CMakeLists.txt"), text);
    }
    let script = plan.add_tool("cmake.sh", include_str!("cmake/build.sh"));
    let program = make
        .run
        .0
        .first()
        .and_then(|word| word.strip_prefix("{dir}/"));
    let start = ["sh", &script, program.unwrap_or_default()].map(String::from);
    [&start[..], &make.build.0[1..]].concat()
}
