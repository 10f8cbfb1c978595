//! Packages from Polygon.

use crate::support::{Desk, SUM_C, needs};

const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test sample="true" group="easy" points="20"/>
        <test group="easy" points="20"/>
        <test group="hard" points="25"/>
        <test group="hard" points="35" method="generated" cmd="gen 4"/>
      </tests>
      <groups>
        <group name="easy" points="40" points-policy="complete-group"/>
        <group name="hard" points-policy="each-test"><dependencies><dependency group="easy"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><resources><file path="files/lib.h" type="h.g++"/></resources></files>
  <assets>
    <checker type="testlib"><source path="check.c" type="c.gcc"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/product.c" type="c.gcc"/></solution>
      <solution tag="accepted"><source path="solutions/sum.pas" type="pas.fpc"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package() -> Desk {
    let checker = "#include \"lib.h\"\nint main(int n, char **files) { return number(files[2]) != number(files[3]); }";
    let library = "#include <stdio.h>\nint number(char *file) { int x = -1; fscanf(fopen(file, \"r\"), \"%d\", &x); return x; }";
    let desk = Desk::with(&[
        ("p/problem.xml", MANIFEST),
        ("p/check.c", checker),
        ("p/files/lib.h", library),
        ("p/solutions/sum.pas", ""),
    ]);
    desk.write("p/solutions/sum.c", SUM_C)
        .write("p/solutions/product.c", SUM_C.replace("a + b", "a * b"));
    for (number, (a, b)) in (1..).zip([(2, 2), (0, 0), (2, 2), (5, 1)]) {
        desk.write(&format!("p/tests/0{number}"), format!("{a} {b}\n"))
            .write(&format!("p/tests/0{number}.a"), (a + b).to_string());
    }
    desk
}

#[test]
fn tags_points_and_dependencies_are_honoured() {
    needs!("gcc");
    let desk = package();
    desk.zip("p", "", "sum.zip")
        .run("verify sum.zip")
        .exits(0)
        .says("wrong-answer/product.c")
        .says("sum.pas is skipped");
    desk.judge("p").is("AC").scores(100.0);
    desk.judge("p -s p/solutions/product.c")
        .is("WA")
        .scores(65.0);
    desk.judge_command("echo 4", "p")
        .scores(0.0)
        .says("needs easy");
    desk.write("p/solutions/product.c", SUM_C)
        .run("verify p")
        .exits(1)
        .says("should get WA");
}

#[test]
fn a_package_without_its_tests_says_so() {
    let desk = package();
    std::fs::remove_file(desk.path("p/tests/04")).unwrap();
    desk.run("run p")
        .exits(2)
        .says("not generated")
        .says("doall.sh");
}

#[test]
fn a_bad_manifest_is_refused() {
    for (from, to, cause) in [
        ("tests/%02d<", "../%d<", "leaves the package"),
        ("<judging ", "<judging run-count=\"2\" ", "not supported"),
        ("points=\"25\"", "points=\"many\"", "line 12"),
        ("</problem>", "", "problem.xml"),
        ("<assets>", &"<a>".repeat(100_000), "problem.xml"),
    ] {
        package()
            .write("p/problem.xml", MANIFEST.replace(from, to))
            .run("run p")
            .exits(2)
            .says(cause);
    }
}
