//! What a killed or hemmed-in command leaves behind.

use crate::support::{BINARY, Desk};
use std::fs::File;

const DRAFT: &str = ".minejudge-Ab3xY9";

fn generated() -> Desk {
    let manifest =
        "generator = 'make'\nreference = 'solve'\n[[generate]]\ncase = 'big/one'\nargs = ['1']";
    let desk = Desk::with(&[("cases/problem.toml", manifest)]);
    desk.script("cases/make", "echo $1")
        .script("cases/solve", "cat");
    desk.run("gen").exits(0);
    desk
}

#[test]
fn the_next_run_clears_abandoned_drafts_and_nothing_else() {
    let desk = generated();
    let input = crate::support::files_under(&desk.path("cases/big"))
        .remove(0)
        .0;
    let folder = format!("cases/big/{}", input.parent().unwrap().display());
    for (command, folder) in [
        ("gen", &*folder),
        ("bless", &folder),
        ("run --report out/r.json", "out"),
    ] {
        let [dead, live, other] = [DRAFT, ".minejudge-Live00", ".minejudge-notes.txt"]
            .map(|name| format!("{folder}/{name}"));
        desk.write(&dead, "half").write(&live, "").write(&other, "");
        let writer = File::open(desk.path(&live)).unwrap();
        writer.lock().unwrap();
        desk.run("gen --check").exits(0);
        assert!(desk.has(&dead), "a check changes nothing");
        desk.run(command).exits(0);
        assert!(!desk.has(&dead), "{command}");
        assert!(desk.has(&live) && desk.has(&other), "{command}");
    }
}

#[test]
fn a_limit_on_file_sizes_is_an_error_and_keeps_the_old_report() {
    let desk = Desk::with_case("1", "1");
    desk.write("r.html", "old");
    let limited = |arguments: &str| {
        let line = format!("-c 'ulimit -f 8; exec \"$0\" {arguments}' {BINARY}");
        desk.execute(&mut desk.program("sh", &line))
    };
    limited("run --cmd cat --report r.html")
        .exits(2)
        .says("cannot write r.html: File too large");
    assert_eq!(desk.read("r.html"), "old");
    let names = std::fs::read_dir(desk.path("")).unwrap().flatten();
    let mut names = names.map(|entry| entry.file_name().into_string().unwrap());
    assert!(!names.any(|name| name.starts_with(".minejudge-")));
    limited("run --cmd cat --format html > out.html")
        .exits(3)
        .says("cannot write to standard output: File too large");
    desk.write("cases/1.in", "1 ".repeat(10_000));
    let ran = limited("run --cmd cat --format json").is("JE");
    assert_eq!(ran.result()["fault"], "machine");
}
