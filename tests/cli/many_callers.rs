//! One engine with several callers: priorities, fair scheduling between callers, events and
//! cancellation.

use crate::support::{TestDir, count_processes_with, wait_until};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

/// A running `--internal-tasks judge`, which takes tasks and commands line by line.
struct EngineProcess {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    lines_sent: u64,
}

impl EngineProcess {
    fn start(dir: &TestDir, jobs: usize) -> Self {
        let mut command = dir.command(&format!("--internal-tasks store judge -v -j {jobs}"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self {
            child,
            output,
            lines_sent: 0,
        }
    }

    /// Sends one line and returns its line number. Events and results use this number to identify
    /// the task.
    fn send(&mut self, line: &str) -> u64 {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", line.trim_end()).unwrap();
        self.lines_sent += 1;
        self.lines_sent - 1
    }

    /// Returns all output up to and including the first line that `is_last` accepts.
    fn read_until(&mut self, is_last: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut read = Vec::new();
        while !read.last().is_some_and(&is_last) {
            read.push(serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap());
        }
        read
    }

    /// Closes the input, and returns the results that are still to come, in the order of their tasks.
    fn finish(mut self, dir: &TestDir) -> Vec<Value> {
        drop(self.child.stdin.take());
        let lines = self
            .output
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        let mut results: Vec<Value> = lines
            .filter(|line: &Value| line.get("verdict").is_some())
            .collect();
        dir.wait_for(self.child).assert_exit(0);
        results.sort_by_key(|result| result["line"].as_u64());
        results
    }
}

/// Returns a task that runs a shell command on the cases of `dir`.
fn task(dir: &TestDir, command: &str) -> String {
    let mut write = dir.command("--internal-tasks store write --time-limit 20s --cmd");
    dir.run_command(write.arg(command)).assert_exit(0).stdout
}

/// A shell command that prints 1 once the file `go` exists. It gives up after 30 seconds.
const WAIT_FOR_GO: &str = "for i in $(seq 600); do [ -e go ] && break; sleep 0.05; done; echo 1";

#[test]
fn a_new_task_runs_before_500_waiting_tasks_of_low_priority() {
    let dir = TestDir::with_case("", "1");
    let slow = task(
        &dir,
        &format!("echo slow >> order; {WAIT_FOR_GO}; sleep 0.2"),
    );
    let quick = task(&dir, "echo quick >> order; echo 1");
    let mut engine = EngineProcess::start(&dir, 1);
    engine.send("low");
    let slow_lines = Vec::from_iter((0..501).map(|_| engine.send(&slow)));
    wait_until("the first slow task runs", || dir.exists("order"));
    engine.send("normal");
    let quick_line = engine.send(&quick);
    // A cancelled task gets its result without a worker. Once that result arrives, we know that the
    // earlier quick task is in the queue too.
    let probe = engine.send(&quick);
    engine.send(&format!("cancel {probe}"));
    engine.read_until(|line| line["line"] == probe && line["verdict"] == "SKIP");
    dir.write("go", "");

    let output = engine.read_until(|line| line["line"] == quick_line && line["verdict"] == "AC");
    assert!(dir.read("order").starts_with("slow\nquick\n"));
    let events = output.iter().filter(|line| line["line"] == quick_line);
    let events = Vec::from_iter(events.filter_map(|line| line.get("event")));
    let finished = json!({ "CaseFinished": { "index": 0, "verdict": "AC" } });
    assert_eq!(events, [&json!("Started"), &finished]);

    for line in slow_lines {
        engine.send(&format!("cancel {line}"));
    }
    let skipped = engine
        .finish(&dir)
        .into_iter()
        .filter(|result| result["verdict"] == "SKIP");
    assert!(skipped.count() > 400);
}

#[test]
fn cancelling_one_task_kills_its_program_and_leaves_the_other_results_unchanged() {
    let dir = TestDir::with_case("1", "1");
    dir.write("cases/2.in", "2").write("cases/2.out", "2");
    let others = ["cat", WAIT_FOR_GO, "exit 3"].map(|command| task(&dir, command));
    let marker = format!("cancelled-{}", std::process::id());
    let victim = task(&dir, &format!("sleep 30; : {marker}"));
    let summary = |results: &[Value]| {
        let case = |case: &Value| format!("{} {}", case["verdict"], case["message"]);
        let cases = |result: &Value| {
            Vec::from_iter(
                result["outcome"]["Judged"][0]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(case),
            )
        };
        Vec::from_iter(
            results
                .iter()
                .map(|r| (r["verdict"].clone(), r["score"].clone(), cases(r))),
        )
    };

    let mut engine = EngineProcess::start(&dir, 4);
    let victim_line = engine.send(&victim);
    for task in &others {
        engine.send(task);
    }
    wait_until("the task runs", || count_processes_with(&marker) > 0);
    engine.send(&format!("cancel {victim_line}"));
    wait_until("its program is killed", || {
        count_processes_with(&marker) == 0
    });
    dir.write("go", "");
    let with_cancel = engine.finish(&dir);
    assert_eq!(
        (&with_cancel[0]["verdict"], &with_cancel[0]["score"]),
        (&json!("SKIP"), &Value::Null)
    );

    let mut engine = EngineProcess::start(&dir, 4);
    for task in &others {
        engine.send(task);
    }
    let undisturbed = summary(&engine.finish(&dir));
    assert_eq!(summary(&with_cancel[1..]), undisturbed);
    assert_eq!(
        Vec::from_iter(undisturbed.iter().map(|r| &r.0)),
        ["AC", "WA", "RE"]
    );
}
