//! Recognises compile errors in code that was written for another compiler, such as Visual C++.

use crate::model::{CauseKind, FailureCause, ProgramInfo, compiler_lines, innermost_call, quoted};

/// Names that exist only in Microsoft's library, each with advice on what to write instead.
const UNPORTABLE: [(&str, &str); 11] = [
    ("scanf_s", "write `scanf`, without the sizes of the strings"),
    ("printf_s", "write `printf`"),
    ("gets_s", "read the line with `fgets`"),
    ("strcpy_s", "write `strcpy`, without the size"),
    ("strcat_s", "write `strcat`, without the size"),
    ("fopen_s", "write `fopen`"),
    ("__int64", "write `long long`"),
    ("conio.h", "remove it, with any call of `getch` or `clrscr`"),
    ("windows.h", "remove it, with what it is used for"),
    ("stdafx.h", "remove that line"),
    ("pch.h", "remove that line"),
];

/// The standard headers that students commonly include, without `.h`.
const STANDARD_HEADERS: &str = "algorithm assert bits/stdc++ cctype climits cmath cstdio cstdlib \
    cstring ctype fstream iomanip iostream limits map math queue set sstream stack stdbool stdio \
    stdlib string time vector";

/// Returns the path by which Linux finds the header that Windows finds as `written`.
fn portable_include(written: &str, headers: &[String]) -> Option<String> {
    let slashed = written.replace(r"\\", "/").replace('\\', "/");
    let name = slashed.trim_start_matches(['.', '/']);
    let lower = name.to_ascii_lowercase();
    let own = headers.iter().find_map(|header| {
        let (folder, end) = header.split_at_checked(header.len().checked_sub(name.len())?)?;
        (end.eq_ignore_ascii_case(name) && (folder.is_empty() || folder.ends_with('/')))
            .then_some(end)
    });
    let is_standard = (STANDARD_HEADERS.split(' ')).any(|it| it == lower.trim_end_matches(".h"));
    let name_on_disk = own.or(is_standard.then_some(&*lower))?;
    let portable = format!("{}{name_on_disk}", &slashed[..slashed.len() - name.len()]);
    (portable != written).then_some(portable)
}

/// Returns a cause if the `error` is about a header that exists, but whose path is written with a
/// backslash or in another letter case.
fn of_missing_header(error: &str, program: &ProgramInfo) -> Option<FailureCause> {
    let (_, what) = error.split_once("fatal error: ")?;
    let from_clang = || what.strip_prefix('\'')?.strip_suffix("' file not found");
    let written = (what.strip_suffix(": No such file or directory")).or_else(from_clang)?;
    let portable = quoted(portable_include(written, &program.header_names)?);
    let reason = match written.contains('\\') {
        true => "a backslash separates folders only on Windows",
        false => "letter case matters in file names on Linux",
    };
    let text = format!(
        "It includes {}, but {reason}: write {portable}.",
        quoted(written)
    );
    Some(FailureCause {
        location: innermost_call(&program.sources, error),
        ..FailureCause::new(CauseKind::Unportable, text)
    })
}

/// Returns the cause of a compile error, if it is a known one. Only error lines are searched, since
/// compilers also print warnings and quote the source.
pub fn of_compile_error(message: &str, program: &ProgramInfo) -> Option<FailureCause> {
    let mut errors = compiler_lines(message).filter(|line| {
        line.contains("error: ")
            || line.contains("undefined reference")
            || line.contains("undefined symbol")
    });
    errors.find_map(|error| {
        if let Some(cause) = of_missing_header(error, program) {
            return Some(cause);
        }
        let line = error.to_lowercase();
        let has = |words: &str| line.contains(words);
        if has("main") && (has("must return") || has("return type of")) && has("int") {
            let text =
                "`main` must return an `int`: write `int main(void)`, and end it with `return 0;`.";
            return Some(FailureCause::new(CauseKind::VoidMain, text));
        }
        let words = || line.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        let (name, advice) = UNPORTABLE
            .iter()
            .find(|(name, _)| words().any(|word| word == *name))?;
        let is_lacking = [
            "undefined",
            "not declared",
            "undeclared",
            "implicit declaration",
            "no such file",
            "not found",
            "type",
        ];
        let text = format!("`{name}` exists only on Windows: {advice}.");
        is_lacking
            .into_iter()
            .any(has)
            .then(|| FailureCause::new(CauseKind::Unportable, text))
    })
}
