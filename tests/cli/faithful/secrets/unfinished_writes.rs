//! What a killed or failed command leaves on disk.

use crate::support::{BINARY, TestDir, files_under, require_tools, wait_until};

#[test]
fn the_next_run_removes_the_drafts_of_a_killed_one() {
    require_tools!("python3");
    let dir = TestDir::with_case("1", "1");
    dir.write("class/kim/a.py", "print(1)")
        .write("class/lee/a.py", "print(2)");
    let grade = "grade --submissions class";
    for (command, draft) in [
        (
            "export --for students --to a/out",
            "a/.minejudge-unfinished-Ab3xY9/1.in",
        ),
        (
            "export --for students --to b/out.zip",
            "b/.minejudge-Ab3xY9",
        ),
        (
            &format!("{grade} --feedback c/pages.zip"),
            "c/.minejudge-Ab3xY9",
        ),
        (
            &format!("{grade} --collect d"),
            "d/cases/kim/.minejudge-Ab3xY9",
        ),
    ] {
        dir.write(draft, "half");
        let out = dir.run(command);
        assert!(!dir.exists(draft), "{command}\n{out}");
    }
}

#[test]
fn the_next_run_removes_the_temporary_folder_of_a_killed_export() {
    let dir = TestDir::with_case("1", "1");
    dir.write(".tmp/minejudge-master/notes.txt", "mine");
    let folders = || std::fs::read_dir(dir.path(".tmp")).unwrap().count();
    let run_another = || {
        let mut command = dir.command("run --cmd cat");
        assert!(command.output().unwrap().status.success());
    };
    // The export cannot finish, because nobody reads the pipe that it writes to.
    assert!(
        dir.command_for("mkfifo", "out.zip")
            .status()
            .unwrap()
            .success()
    );
    let mut command = dir.command("export --for students --to out.zip --force");
    let mut export = command.spawn().unwrap();
    wait_until("the export has copied a case", || {
        let entries = walkdir::WalkDir::new(dir.path(".tmp")).into_iter();
        entries.flatten().any(|entry| entry.file_name() == "1.in")
    });
    run_another();
    assert_eq!(folders(), 2, "a running command keeps its folder");
    export.kill().unwrap();
    export.wait().unwrap();
    run_another();
    assert_eq!(folders(), 1);
    assert!(dir.exists(".tmp/minejudge-master/notes.txt"));
}

#[test]
fn a_running_exports_folder_and_a_users_folder_are_kept() {
    let dir = TestDir::with_case("1", "1");
    let [live, own] = [".minejudge-unfinished-Live00", ".minejudge-backup"];
    dir.write(&format!("{live}/a"), "")
        .write(&format!("{own}/a"), "");
    let writer = std::fs::File::open(dir.path(live)).unwrap();
    writer.lock().unwrap();
    dir.run("export --for students --to out").assert_exit(0);
    assert!(dir.exists(live) && dir.exists(own));
}

#[test]
fn a_new_problem_that_does_not_fit_on_the_disk_leaves_no_file() {
    let dir = TestDir::new();
    let line = format!("-c 'ulimit -f 1; exec \"$0\" new p --from swea-1868' {BINARY}");
    dir.run_command(&mut dir.command_for("sh", &line))
        .assert_exit(2)
        .assert_contains("File too large");
    assert_eq!(files_under(&dir.path("p")), []);
}
