//! Benchmarks minejudge against baselines and similar tools. `cargo bench` runs every benchmark,
//! and `cargo bench -- NAME…` runs only the named benchmarks. docs/performance.md explains them.

mod accuracy;
mod bench_dir;
mod classes;
mod course;
mod edit;
mod engine;
mod fixes;
mod measure;
mod queue;
mod server;
mod speed;
mod suite;

use bench_dir::BenchDir;

type Benchmark = fn(&BenchDir);

const ROWS: [(&str, Benchmark); 20] = [
    ("start", speed::start_up),
    ("small", speed::small_cases),
    ("many", speed::many_cases),
    ("output", speed::large_output),
    ("cached", speed::cached_source),
    ("edit", edit::edit_loop),
    ("solver", speed::solver),
    ("class", speed::cold_class),
    ("c", classes::c_programs),
    ("java", classes::java_programs),
    ("suite", suite::suites),
    ("fix", fixes::search_against_class),
    ("sleep", classes::sleepers),
    ("regrade", classes::regrade),
    ("course", course::large_class),
    ("engine", engine::resource_growth),
    ("queue", queue::workers),
    ("server", server::online_judge),
    ("accuracy", accuracy::reported_usage),
    ("stability", accuracy::verdicts_under_load),
];

fn main() {
    let (flags, names): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` also runs this program, unoptimised and without `--bench`.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    if let Some(unknown) = names
        .iter()
        .find(|name| ROWS.iter().all(|(known, _)| known != name))
    {
        panic!(
            "no row `{unknown}`; the rows are {}",
            ROWS.map(|(name, _)| name).join(", ")
        );
    }
    let dir = BenchDir::new();
    for (name, row) in ROWS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n== {name}");
            row(&dir);
        }
    }
}
