//! Errors in the `problem.toml` keys for assignments.

use crate::support::TestDir;

#[test]
fn an_invalid_key_is_reported_with_its_line_before_anything_runs() {
    let dir = TestDir::with_case("1\n", "1\n");
    for name in [
        "given/main.c",
        "data/inner/a.txt",
        "old/2.in",
        "old/2.out",
        "code/ref.py",
        "wanted/o.txt",
        "../outside/a.txt",
    ] {
        dir.write(&format!("cases/{name}"), "1\n");
    }
    for (link, target) in [
        ("linked/a.txt", "cases/1.out"),
        ("escapes/a.txt", "outside/a.txt"),
    ] {
        dir.write(&format!("cases/{link}.keep"), "");
        std::os::unix::fs::symlink(dir.path(target), dir.path(&format!("cases/{link}"))).unwrap();
    }
    // In each manifest, the error is on the last line.
    for (keys, message) in [
        ("[submission]\nprovide = 'given'", "unknown field `provide`"),
        ("[submission]\nprovided = 'absent'", "there is no folder"),
        (
            "[submission]\nprovided = '../outside'",
            "leaves the problem's folder",
        ),
        (
            "reference = 'code/ref.py'\n[submission]\nprovided = 'code'",
            "is the reference",
        ),
        (
            "[submission]\nprovided = 'given'\nentry = 'driver.c'",
            "not among the `provided` files",
        ),
        (
            "[submission]\nentry.jav = 'A.java'",
            "unknown language `jav`",
        ),
        (
            "[submission]\nsave_as = '../a.py'",
            "leaves the program's folder",
        ),
        (
            "[submission]\nsave_as.c = 'a.py'",
            "does not have an extension of c",
        ),
        (
            "[submission]\nprovided = 'given'\nsave_as = 'main.c'",
            "would replace every student's work",
        ),
        (
            "[submission]\nlanguages = ['c++']",
            "unknown language `c++`",
        ),
        ("[submission]\nlanguages = []", "allows nothing"),
        ("[submission]\nforbid = ['a',\n'sorted(']", "unclosed group"),
        ("[submission]\nforbid = [\"\\bsort\"]", "single quotes"),
        ("[submission]\nbuild = 'ninja'", "`build` is `make`"),
        ("[submission]\nbuild = 'make'", "add `run"),
        ("[submission]\nrun = './app'", "there is no `build`"),
        (
            "[submission]\nbuild = 'make'\nrun = '../app'",
            "leaves the project's folder",
        ),
        ("[submission]\nleaks = true", "add `sanitize = true`"),
        ("[submission]\ncall = 'Solution.f'", "only the name"),
        (
            "[submission]\nlanguages = ['c']\ncall = 'f'",
            "remove c from `languages`",
        ),
        (
            "[submission]\nprovided = 'given'\nentry = 'main.c'\ncall = 'f'",
            "with a driver as `entry`",
        ),
        (
            "[compare]\nmode = 'exact'\n[submission]\ncall = 'f'",
            "with the mode `exact`",
        ),
        ("[io]\noutput = 'o.txt'\necho = true", "with an output file"),
        (
            "[compare]\nmode = 'unordered'\ntolerance = 1e-6",
            "takes no tolerance",
        ),
        ("[io]\nfiles = '/etc'", "leaves the problem's folder"),
        ("[io]\nfiles = 'escapes'", "is a link that leaves"),
        ("[io]\nfiles = 'linked'", "is an answer of the case `1`"),
        ("[io]\nfiles = 'old'", "of the case `old/2`"),
        (
            "[[case]]\nname = 'a'\nfiles = 'data/inner'\n[io]\nfiles = 'data'",
            "another case's files",
        ),
        (
            "[[case]]\nname = 'a'\nwrites = { o = 'wanted/o.txt' }\nfiles = 'wanted'",
            "is an answer",
        ),
        ("[compare]\nextract = '(?=a)'", "look-around"),
        ("[[case]]\nname = '../a'", "cannot name a case"),
        ("[[case]]\nname = 'big/*'", "matches no case"),
        (
            "[[case]]\nname = 'a'\n[[case]]\nname = 'a'",
            "already a case",
        ),
        ("[[case]]\nname = 'a'\nargs = '-n 3'", "expected a sequence"),
        (
            "[[case]]\nname = 'a'\nargs = []\nshell = 'x'",
            "in place of `args`",
        ),
        (
            "[[case]]\nname = 'a'\nshell = '{prog} x'",
            "unknown placeholder {prog}",
        ),
        (
            "[[case]]\nname = 'a'\nstdout = ''\nmatches = 'x'",
            "in place of `stdout`",
        ),
        (
            "[[case]]\nname = 'a'\nmatches = 'x*'",
            "matches every output",
        ),
        ("[[case]]\nname = 'a'\nstderr = ''", "every standard error"),
        ("[[case]]\nname = 'a'\nexit = 256", "from 0 to 255"),
        (
            "[[case]]\nname = 'a'\nwrites = { '../o' = 'wanted/o.txt' }",
            "leaves the work folder",
        ),
        (
            "[[case]]\nname = 'a'\nwrites = { o = '../outside/a.txt' }",
            "leaves the problem's folder",
        ),
    ] {
        let out = dir
            .write("cases/problem.toml", keys)
            .run("run --cmd 'touch ran'");
        out.assert_exit(2)
            .assert_contains(&format!("problem.toml, line {}: ", keys.lines().count()))
            .assert_contains(message);
        assert!(!dir.exists("ran"));
    }
}
