//! Recognises compile errors in code that was written for another compiler, such as Visual C++.

use crate::model::{CauseKind, FailureCause};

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

/// Returns the cause of a compile error, if it is a known one. Only error lines are searched, since
/// compilers also print warnings and quote the source.
pub fn of_compile_error(message: &str) -> Option<FailureCause> {
    let errors = message.lines().filter(|line| {
        line.contains("error: ")
            || line.contains("undefined reference")
            || line.contains("undefined symbol")
    });
    errors.map(str::to_lowercase).find_map(|line| {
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
