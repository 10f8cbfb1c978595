//! Measures the time from saving an edited source file to getting its verdict.

use crate::bench_dir::{BenchDir, solution};
use crate::measure::compare;
use std::cell::Cell;

pub fn edit_loop(dir: &BenchDir) {
    dir.small_cases("edit/tests", 3);
    dir.write(
        "check.sh",
        "for input in edit/tests/*.in; do ./plain < $input | cmp - ${input%.in}.ans || exit; done",
    );
    let newer = "bool has_one(std::set<int>& all) { return all.contains(1); }";
    for (standard, extra) in [(17, ""), (20, newer)] {
        let edits = Cell::new(0);
        let edit = || {
            edits.set(edits.get() + 1);
            let (source, edit) = (solution("bits/stdc++.h"), edits.get());
            dir.write(
                "edit/main.cpp",
                format!("{source}\n{extra}\nint edit = {edit};\n"),
            );
        };
        let plain = || {
            dir.run(&format!(
                "sh -c 'g++ -O2 -std=gnu++{standard} edit/main.cpp -o plain && sh check.sh'"
            ))
        };
        let ours = || {
            edit();
            dir.run("minejudge run edit/main.cpp")
        };
        let first = [(); 2].map(|()| ours().seconds);
        println!(
            "C++{standard}: the first two saves take {:.1} s and {:.1} s",
            first[0], first[1]
        );
        compare(
            11,
            ("g++ -O2 and cmp", &plain),
            (&format!("minejudge, C++{standard}"), &ours),
        );
    }
}
