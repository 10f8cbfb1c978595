//! A source gets the same verdict with the precompiled `bits/stdc++.h` as with plain `g++`.

use super::{grade, verdicts};
use crate::support::{TestDir, require_tools};

const INCLUDE: &str = "#include <bits/stdc++.h>\n";

/// These checks share one test, because precompiling the header takes several seconds.
#[test]
fn the_header_is_used_only_where_it_changes_nothing() {
    require_tools!("g++");
    let dir = TestDir::with_case("", "7");
    let prints = |value: &str| format!("int main() {{ printf(\"%d\", {value}); }}\n");
    let own_header = "#include <cstdio>\n";
    for student in ["a", "b"] {
        let start = format!("#include \"bits/stdc++.h\"\nint y1 = 7; // {student}\n");
        dir.write(&format!("class/{student}/main.cpp"), start + &prints("y1"))
            .write(&format!("class/{student}/bits/stdc++.h"), own_header);
    }
    // The backslash continues the comment, so the header is not included.
    dir.write(
        "class/c/main.cpp",
        format!("// C:\\hw\\\n{INCLUDE}{}", prints("7")),
    );
    let out = grade(&dir, "--no-diagnose");
    assert_eq!(verdicts(&out), "AC AC CE", "{out}");

    let save = |source: String, flags: &str| {
        dir.write("main.cpp", source)
            .judge(&format!("cases -s main.cpp --no-diagnose {flags}"))
    };
    // GCC names the precompiled file in a warning about a standard header, which shows that it is
    // in use by now.
    let warns = "std::auto_ptr<int> old;\nint lost();\n";
    save(format!("{INCLUDE}{warns}{}", prints("lost()")), "")
        .assert_verdict("CE")
        .assert_contains("precompiled.hpp");
    // The standard header defines `M_PI` again, which replaces the source's value.
    let pi = prints("M_PI > 3.141 ? 7 : 0");
    save(format!("#define M_PI 3.14\n{INCLUDE}{pi}"), "").assert_verdict("AC");
    // A header on the include path replaces a standard header that `bits/stdc++.h` includes.
    dir.write("own/cfenv", "#pragma once\nconst int OWN = 7;");
    save(
        format!("{INCLUDE}{}", prints("OWN")),
        "-I own --readable own",
    )
    .assert_verdict("AC");
    dir.write("other/bits/stdc++.h", "#include <cstdio>\nint y1 = 7;");
    save(format!("{INCLUDE}{}", prints("y1")), "-I other").assert_verdict("AC");
}
