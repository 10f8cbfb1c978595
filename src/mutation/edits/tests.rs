//! Tests that each kind of mistake is undone, and made, by some edit.

use super::{EditPurpose, edits_of};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn mutants(name: &str, source: &str, purpose: EditPurpose) -> Vec<String> {
    let edits = edits_of(name, source, purpose);
    edits.iter().map(|edit| edit.apply_to(source)).collect()
}

/// `marked` is a source with changes written as `«before→after»`. Asserts that one edit makes them all.
#[track_caller]
fn assert_edit(name: &str, marked: &str, purpose: EditPurpose) {
    let side = |index| -> String {
        let pieces = marked.split(['«', '»']);
        pieces
            .map(|piece| piece.split('→').nth(index).unwrap_or(piece))
            .collect()
    };
    let all = mutants(name, &side(0), purpose);
    assert!(
        all.contains(&side(1)),
        "no edit gives {marked}\n{}",
        all.join("\n--\n")
    );
}

fn in_c_function(body: &str) -> String {
    format!("int f(int n, int m, int a[9][9]) {{\n{body}\n}}\n")
}

#[test]
fn mistakes_in_c_and_cpp_are_repaired() {
    for body in [
        "return n «<→<=» m;",
        "return n «>→>=» 0 && m «>→>=» 0;",
        "return n > 0 «&&→||» m > 0;",
        "return n > 0« && m > 0→»;",
        "if (n == 1 ||\n«    m == 2 ||→»\n    m == 3) return 1;",
        "return a[n][m«→ - 1»];",
        "return a[«n][m→m][n»];",
        "return n« + 1→»;",
        "return «n→m» * 2;",
        "int b[«100→1000»];",
        "int sum«→ = 0», i;",
        "int seen[9]«→ = {0}»;",
        "«int→long long» product = n;",
        "return «→(long long)»n * m;",
        "if («!→»n) return 1;",
        "if («→!»n) return 1;",
        "if (n «=→==» 1) return 1;",
        "if (0 < n«→ && n» < m) return 1;",
        "if (n > m)«;→» return 1;",
        "n++;\n«  m++;→»",
        "while (n < m) {\n  a[0][0]++; // count«→\n  n += 1;»\n}",
        "switch (n) { case 1: m++;«→ break;» case 2: m--; }",
        "if (n) m = 1;\n«if→else if» (m) m = 2;",
        "int sum = 0;\nwhile (n--) {\n  while (m--) sum++;«→\n  sum = 0;»\n}",
        "scanf(\"%d\", «→&»n);",
        "printf(\"«%d→%lld»\", n);",
    ] {
        for name in ["a.c", "a.cpp"] {
            assert_edit(name, &in_c_function(body), EditPurpose::Repair);
        }
    }
    assert_edit("a.c", "#define N «100→1000»\n", EditPurpose::Repair);
}

#[test]
fn mistakes_in_java_are_repaired() {
    for body in [
        "for (int i = 0; i «<=→<» a.length; i++) n += a[i];",
        "return «s == \"x\"→s.equals(\"x\")» ? 1 : 0;",
        "«int→long» sum = n;",
        "return «n→total» + 1;",
        "return Math.«min→max»(n, 1);",
    ] {
        let source =
            format!("class A {{\nint f(int n, int[] a, String s) {{\n{body}\n}}\nint total;\n}}\n");
        assert_edit("A.java", &source, EditPurpose::Repair);
    }
}

#[test]
fn mistakes_in_python_are_repaired() {
    for body in [
        "return n «/→//» 2",
        "return n «in→not in» xs",
        "return «not →»xs",
        "return list(range(n«→ + 1»))",
        "return n == 1 or «→n == »2",
        "return «x→xs»[0]",
        "«total→count» = 0\n    xs[count] = 1\n    return count",
        "«print(n)→return n»",
        "«→return »max(xs)",
        "«xs = →»xs.append(n)",
        "«→xs = »sorted(xs)",
        "return xs + «n→[n]»",
        "for x in «len(xs)→range(len(xs))»: pass",
        "for x in xs:\n        n += x\n«        →    »return n",
        "for x in xs:\n        n += x\n«    →        »n *= 2",
        "for x in xs:\n        if x: return True\n«        →    »else: return False",
        "for i, x in enumerate(xs):\n        if x > n: return i«→\n    return len(xs)»",
        "if n:\n        «n += 1→pass»",
        "n = «input()→int(input())»",
    ] {
        assert_edit(
            "a.py",
            &format!("def f(n, xs):\n    {body}\n"),
            EditPurpose::Repair,
        );
    }
}

#[test]
fn a_bug_narrows_a_type_or_takes_something_away() {
    for body in [
        "«long long→int» product = n;",
        "return «(double)→»n / m;",
        "int sum« = 0→»;",
        "return «abs(n)→n»;",
        "«→if (n != 0) »printf(\"%d\", n);",
        "if (n < m) n = 1;\n«else→else if (n > m)» n = 2;",
        "if («n > m→0 == 1») {\n  return 1;\n}",
    ] {
        assert_edit("a.c", &in_c_function(body), EditPurpose::AddBug);
    }
    for source in [
        "n = 1\n«→if n: »print(n)\n",
        "if a: pass\nelif a > b: pass\n«else→elif a < b»: pass\n",
    ] {
        assert_edit("a.py", source, EditPurpose::AddBug);
    }
    let bugs = mutants("a.c", &in_c_function("int sum;"), EditPurpose::AddBug);
    assert!(
        bugs.iter()
            .all(|bug| !bug.contains("long") && !bug.contains("= 0")),
        "{bugs:?}"
    );
}

#[test]
fn comments_strings_and_names_of_another_type_or_scope_are_left_alone() {
    let source = "int g(int other) { return 0; }\nint f(int n, char *s) {\n// 1 < 2\nputs(\"1 < 2\");\nreturn n;\n}\n";
    for mutant in mutants("a.c", source, EditPurpose::Repair) {
        assert!(
            mutant.contains("// 1 < 2\n")
                && (mutant.contains("\"1 < 2\"") || !mutant.contains("puts")),
            "{mutant}"
        );
        assert!(
            !mutant.contains("return s;") && !mutant.contains("return other;\n"),
            "{mutant}"
        );
    }
}

#[test]
fn a_bound_is_tried_before_another_variable() {
    let edits = edits_of(
        "a.py",
        "a, b, c = 1, 2, 3\nprint(a < b)\n",
        EditPurpose::Repair,
    );
    assert_eq!((edits[0].line, &*edits[0].after), (2, "print(a <= b)"));
}

#[test]
fn huge_deep_and_unknown_sources_give_few_edits() {
    let count = |name, source: String| edits_of(name, &source, EditPurpose::Repair).len();
    assert_eq!(count("a.py", "x = 1 < 2\n".repeat(20_000)), 0);
    assert_eq!(count("a.py", format!("x = [{}]", "1, ".repeat(200))), 0);
    assert_eq!(count("a.rs", "fn f() -> bool { 1 < 2 }".into()), 0);
    assert!(
        count(
            "a.c",
            format!("int x = {}1{};", "(1 +\n".repeat(5000), "\n)".repeat(5000))
        ) < 1000
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..Default::default() })]
    #[test]
    fn every_edit_of_a_damaged_source_changes_the_line_that_it_names(
        which in 0..3usize,
        at in 0..2000usize,
        length in 0..30usize,
        junk in "[한é(){};:=<\"'\\\\ \t\n]{0,4}",
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let (name, source) = [
            ("a.cpp", include_str!("../../../cases/boj-4396/submissions/accepted/solution.cpp")),
            ("A.java", include_str!("../../../cases/boj-4396/submissions/accepted/Solution.java")),
            ("a.py", include_str!("../../../cases/swea-1868/submissions/accepted/solution.py")),
        ][which];
        let at = at % (source.len() - length);
        let source = [&source[..at], &junk, &source[at + length..]].concat().replace('\n', line_end);
        let lines = Vec::from_iter(source.split(line_end));
        for edit in edits_of(name, &source, EditPurpose::Repair) {
            prop_assert_eq!(&source[edit.range.clone()], lines[edit.line - 1]);
            prop_assert_ne!(&edit.after, lines[edit.line - 1]);
        }
    }
}
