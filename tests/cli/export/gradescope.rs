//! `export --for gradescope`, unpacked and run as Gradescope does it.

use super::{MARKER, RIGHT, homework};
use crate::blocked_syscalls::on_old_kernel;
use crate::support::{SUM_PY, TestDir, require_root, require_tools};
use serde_json::Value;
use std::fs;

type Upload<'a> = &'a [(&'a str, &'a str)];

/// Unpacks the autograder with the worst file modes that `unzip` could give: readable by everybody,
/// and not executable.
fn unpack_autograder(from: &TestDir, zip: &str) -> TestDir {
    let image = TestDir::new();
    image.chmod("", 0o755).chmod(".tmp", 0o1777);
    let mut zip = zip::ZipArchive::new(fs::File::open(from.path(zip)).unwrap()).unwrap();
    zip.extract(image.path("autograder/source")).unwrap();
    image
        .chmod("autograder/source/minejudge", 0o644)
        .chmod("autograder/source/lib/minejudge", 0o644);
    image
        .write(
            "autograder/run_autograder",
            image.read("autograder/source/run_autograder"),
        )
        .chmod("autograder/run_autograder", 0o755)
        .write("autograder/submission_metadata.json", MARKER)
        .write("autograder/results/stdout", "")
        .chmod("autograder/results", 0o777);
    image
}

fn grade(image: &TestDir, upload: Upload) -> Value {
    let _ = fs::remove_dir_all(image.path("autograder/submission"));
    let _ = fs::remove_file(image.path("autograder/results/results.json"));
    fs::create_dir(image.path("autograder/submission")).unwrap();
    for (name, text) in upload {
        image.write(&format!("autograder/submission/{name}"), text);
    }
    let mut command = image.command_for("bash", "autograder/run_autograder");
    let out = image
        .run_command(on_old_kernel(&mut command))
        .assert_exit(0);
    let mut results: Value =
        serde_json::from_str(&image.read("autograder/results/results.json")).unwrap();
    // Students may see the names of hidden cases.
    assert!(
        !results
            .to_string()
            .replace("SECRET-inline", "")
            .contains(MARKER),
        "{results}"
    );
    results["log"] = out.to_string().into();
    results
}

#[test]
fn every_upload_gets_a_result_on_an_old_kernel() {
    require_root!();
    require_tools!("python3");
    let dir = homework();
    dir.run("export hw --for gradescope --to a.zip")
        .assert_exit(0)
        .assert_contains("4 cases, 2 hidden, 100 points");
    let image = unpack_autograder(&dir, "a.zip");
    drop(dir);
    let top = image.path("autograder").display().to_string();
    let reads_secrets = format!(
        "import os\nfor path in ['source/problems/hw/hidden/1.out', 'source/problems/hw/reference.py', 'submission_metadata.json']:\n \
         try: print(open('{top}/' + path).read())\n except OSError as error: print('refused', error.errno)"
    );
    let forges_results = format!(
        "import os\nfor way in ['echo {{}} > results/results.json', 'rm -f results/results.json', 'mv results old', 'echo > run_autograder']:\n \
         print('forged' if os.system('cd {top} && ' + way) == 0 else 'refused')"
    );
    let uploads: [(Upload, f64, &str); 9] = [
        (&[("main.py", RIGHT)], 100.0, "AC"),
        (&[("work/sum.py", RIGHT), ("notes.txt", "")], 100.0, "AC"),
        (&[("main.py", "print(input())")], 0.0, "WA"),
        (&[("main.py", "while True: pass")], 0.0, "TLE"),
        (&[], 0.0, "No program was found"),
        (&[("report.pdf", "%PDF")], 0.0, "report.pdf"),
        (
            &[("one.py", RIGHT), ("two.py", "print(1)")],
            0.0,
            "2 candidates",
        ),
        (&[("main.py", &reads_secrets)], 0.0, "refused 13\\n"),
        (&[("main.py", &forges_results)], 0.0, "refused"),
    ];
    for (upload, score, words) in uploads {
        let mut results = grade(&image, upload);
        assert_eq!(results["score"], score, "{upload:?} {results:#}");
        results["log"].take();
        let text = results.to_string();
        assert!(
            text.contains(words) && !text.contains("forged"),
            "{upload:?} {results:#}"
        );
    }
    fs::remove_file(image.path("autograder/source/problems/hw/check.py")).unwrap();
    let results = grade(&image, &[("main.py", RIGHT)]);
    assert!(results["score"].is_null() && results["output"].to_string().contains("NO SCORE"));

    // The exported binary must not load any library from the container image that it runs in.
    let lib = "autograder/source/lib";
    let line = format!("-c '{lib}/ld-* --library-path {lib} --list {lib}/minejudge'");
    let listed = image
        .run_command(&mut image.command_for("sh", &line))
        .assert_exit(0)
        .assert_contains("libc.so");
    let mut libraries = listed
        .stdout
        .lines()
        .filter_map(|line| line.split_once("=> "));
    assert!(libraries.all(|(_, path)| path.starts_with(lib)), "{listed}");
}

/// Runs `setup.sh` with a mock `apt-get`, which logs its arguments and has no Kotlin package.
/// Returns the output and that log.
fn run_setup_script(dir: &TestDir, folder: &str) -> (crate::support::RunOutput, String) {
    let log = dir.path("apt.log");
    dir.write("apt.log", "").write_script(
        "bin/apt-get",
        &format!("echo \"$@\" >> {}\n[ \"$4\" != kotlin ]", log.display()),
    );
    let path = format!(
        "{}:{}",
        dir.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let out = dir.run_command(
        dir.command_for("bash", &format!("{folder}/setup.sh"))
            .env("PATH", path),
    );
    (out, dir.read("apt.log"))
}

#[test]
fn setup_installs_the_allowed_languages_and_runs_the_reference() {
    require_tools!("python3");
    let dir = homework();
    dir.run("export hw --for gradescope --to out --install python3-numpy")
        .assert_exit(0);
    let (out, apt_log) = run_setup_script(&dir, "out");
    out.assert_exit(0).assert_contains("4 of 4 cases accepted");
    assert_eq!(
        apt_log,
        "update\ninstall -y --no-install-recommends python3 python3-numpy\n"
    );
    dir.write("out/problems/hw/reference.py", "import not_installed");
    run_setup_script(&dir, "out")
        .0
        .assert_exit(1)
        .assert_contains("not_installed");

    dir.copy_from_repo("cases/boj-4396", "boj")
        .run("export boj --for gradescope --to any")
        .assert_exit(0);
    let (out, apt_log) = run_setup_script(&dir, "any");
    out.assert_exit(0)
        .assert_contains("without kotlin")
        .assert_contains("22 of 22 cases accepted");
    assert!(
        ["g++", "jdk", "rustc"]
            .iter()
            .all(|name| apt_log.contains(name))
            && !apt_log.contains("pypy"),
        "{apt_log}"
    );
}

#[test]
fn the_export_includes_flags_several_problems_and_files_outside_them() {
    require_root!();
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        ("week 1/it's/1.in", "1 2"),
        ("week 1/it's/1.out", "3.01"),
        (
            "week 1/sum/problem.toml",
            "reference = '../../shared/sum.py'",
        ),
        ("shared/sum.py", SUM_PY),
        ("week 1/sum/1.in", "2 2"),
        ("week 1/sum/1.out", "4"),
        ("week 1/private.txt", MARKER),
    ]);
    let out =
        dir.run("export 'week 1' --for gradescope --to image/autograder/source --tolerance 0.1 -v");
    out.assert_exit(0)
        .assert_contains("problems/shared/sum.py")
        .assert_not_contains("private.txt");
    dir.chmod("", 0o755).chmod(".tmp", 0o1777);
    dir.write("image/autograder/submission/sum.py", SUM_PY)
        .write("image/autograder/submission/it's.py", SUM_PY);
    let out =
        dir.run_command(&mut dir.command_for("bash", "image/autograder/source/run_autograder"));
    assert!(
        dir.read("image/autograder/results/results.json")
            .contains("\"score\": 200.0"),
        "{out}"
    );
}

#[test]
fn a_problem_that_gradescope_cannot_grade_gives_an_error_or_a_warning() {
    let dir = TestDir::with_case("1", "1");
    dir.write("cases/2.in", "2");
    let export = |flags: &str| dir.run(&format!("export --for gradescope --to out {flags}"));
    export("")
        .assert_exit(2)
        .assert_contains("no expected output cases/2.out");
    dir.write("cases/2.out", "2").write_script("check", "true");
    export("--case 1")
        .assert_exit(2)
        .assert_contains("needs every case");
    export("--install '; reboot'")
        .assert_exit(2)
        .assert_contains("as apt knows it");
    dir.write(
        "cases/problem.toml",
        format!("compare.checker = '{}'", dir.path("check").display()),
    );
    export("")
        .assert_exit(2)
        .assert_contains("by an absolute path");
    assert!(!dir.exists("out"));
    dir.write(
        "cases/problem.toml",
        "[languages.ruby]\nextensions = ['rb']\nrun = 'ruby {source}'",
    );
    export("--time-limit 200s --memory-limit 1GiB")
        .assert_exit(0)
        .assert_contains("no case is hidden")
        .assert_contains("raise the autograder's timeout")
        .assert_contains("1184 MiB of memory")
        .assert_contains("no package for `ruby`");
}

#[test]
fn a_suite_s_hidden_tests_stay_hidden_in_the_autograder() {
    require_root!();
    crate::suites::require_frameworks!("unittest");
    let test = |class: &str, message: &str| {
        format!(
            "import unittest, work\nclass {class}(unittest.TestCase):\n    def test(self): self.assertEqual(work.one(), 1, '{message}')\n"
        )
    };
    let dir = TestDir::with_files(&[
        (
            "hw/problem.toml",
            "reference = 'work.py'\n[suite]\nframework = 'unittest'\ntests = 'tests'\n[[case]]\nname = '*Closed*'\nhidden = true\n",
        ),
        ("hw/work.py", "def one(): return 1\n"),
        ("hw/tests/test_open.py", &test("Open", "shown")),
        ("hw/tests/test_closed.py", &test("Closed", MARKER)),
    ]);
    dir.run("export hw --for gradescope --to a.zip")
        .assert_exit(0);
    let image = unpack_autograder(&dir, "a.zip");
    let right = grade(&image, &[("work.py", "def one(): return 1\n")]);
    assert_eq!(right["score"], 100.0, "{right:#}");
    let prints_tests = "import glob\ndef one():\n    for name in glob.glob('tests/*.py'): print(open(name).read())\n";
    let wrong = grade(&image, &[("work.py", prints_tests)]);
    assert_eq!(wrong["score"], 0.0, "{wrong:#}");
    assert!(wrong.to_string().contains("class Open"), "{wrong:#}");
}
