//! The built-in descriptions of Python, for CPython and for PyPy.

use crate::language::description::*;

const STANDARD_MODULES: &str = "
    abc argparse array ast asyncio base64 bdb binascii bisect bz2 calendar cmath cmd code codecs
    codeop collections colorsys compileall concurrent configparser contextlib contextvars copy
    copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email
    encodings ensurepip enum fcntl filecmp fileinput fnmatch fractions ftplib functools genericpath
    getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imp importlib
    inspect io ipaddress json keyword linecache locale logging lzma mailbox math mimetypes mmap
    modulefinder multiprocessing netrc ntpath numbers opcode operator optparse os pathlib pdb pickle
    pickletools pkgutil platform plistlib poplib posixpath pprint profile pstats pty py_compile
    pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched
    secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3
    sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess
    symtable sysconfig syslog tabnanny tarfile tempfile termios textwrap threading timeit tkinter
    token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest
    urllib uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc zipapp zipfile zipimport
    zlib zoneinfo";

pub const PYTHON: LanguageDescription = LanguageDescription {
    name: "python",
    config: r#"
        extensions = ["py", "py3"]
        compile = "python3 -I -S -m py_compile {sources}"
        canary = "pass\n"
        run = "python3 -B -X utf8 {source}""#,
    family: "python",
    grammar: Some(Grammar {
        load: || tree_sitter_python::LANGUAGE.into(),
        strings: &["string", "format_specifier"],
        interpolations: &["interpolation", "format_expression"],
        comments: &["comment"],
    }),
    syntax_family: Some(SyntaxFamily::Python),
    line_comment: "#",
    has_significant_indentation: true,
    has_encoding_declaration: true,
    main_under_driver: StudentMainHandling::GuardCall("if __name__ == '__main__': "),
    imports: ImportStyle::Statement(&["import", "from"]),
    folder_module: Some("__init__"),
    standard_modules: STANDARD_MODULES,
    module_path_variable: Some("PYTHONPATH"),
    nothing_value: Some("None"),
    unbuffered_variable: Some("PYTHONUNBUFFERED=1"),
    messages: RuntimeErrorPatterns {
        out_of_memory: &["\nMemoryError"],
        thread_refused: &["can't start new thread"],
        uncaught: &[
            "Traceback (most recent call last):",
            "SyntaxError: ",
            "IndentationError: ",
        ],
        exception_patterns: &[
            r"(?m)Traceback \(most recent call last\):\n(?: .*\n)+(?<name>[\w.]+)(?:: (?<message>.*))?$",
        ],
        hints: &[(
            "RecursionError",
            "RecursionError: Python stops at 1,000 nested calls; use a loop, or raise that with \
             sys.setrecursionlimit",
        )],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};

pub const PYPY: LanguageDescription = LanguageDescription {
    name: "pypy",
    config: r#"
        extensions = ["py", "py3"]
        compile = "pypy3 -I -S -m py_compile {sources}"
        canary = "pass\n"
        run = "pypy3 -B -X utf8 {source}"
        allowance = "96MiB""#,
    is_opt_in: true,
    // PyPy prints the same messages as CPython, so they are not listed twice.
    messages: RuntimeErrorPatterns::NONE,
    ..PYTHON
};
