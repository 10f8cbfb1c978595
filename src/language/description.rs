//! The properties of a language. Other modules check these properties instead of comparing the
//! language's name.

type Strings = &'static [&'static str];

/// Everything that minejudge knows about one built-in language.
///
/// A language that the user defines has no description of its own. Its files are read with the
/// description of the built-in language that has their extension, or else with [`UNKNOWN`].
pub struct LanguageDescription {
    pub name: &'static str,
    /// The default settings as TOML, with the keys of `[languages.NAME]` in `problem.toml`.
    pub config: &'static str,
    /// The name of a group of languages whose files can be mixed in one program. For example, C and
    /// C++ are in one family.
    pub family: &'static str,
    /// Whether this language is used only when the user names it, because another language has the
    /// same extensions.
    pub is_opt_in: bool,
    /// The extensions of header files, which other files include and which are never compiled
    /// separately.
    pub header_extensions: Strings,
    pub grammar: Option<Grammar>,
    /// Set if the `mutation` module knows the nodes of the grammar.
    pub syntax_family: Option<SyntaxFamily>,
    /// The marker that starts a line comment, such as `//`. It is used for text that the grammar
    /// could not parse.
    pub line_comment: &'static str,
    /// Whether indentation decides the block structure.
    pub has_significant_indentation: bool,
    /// Whether a comment in the first two lines can declare the encoding of a source.
    pub has_encoding_declaration: bool,
    /// Whether the compiler is given all sources, and not only the one that starts the program.
    pub compiles_together: bool,
    /// Whether a source can use definitions from the other files in its folder without importing
    /// those files.
    pub has_package_scope: bool,
    /// The token before `main(` in the definition of `main`, such as `fn`. It is empty if any
    /// return type is allowed there. It is `None` if programs have no `main` and run from the top
    /// of a script.
    pub main_keyword: Option<&'static str>,
    /// Whether the run command takes a class name, and each file must have the name of its public
    /// class, as in Java.
    pub starts_by_class: bool,
    pub main_under_driver: StudentMainHandling,
    pub imports: ImportStyle,
    /// The stem of the file that is loaded when a program imports a folder, such as `__init__` in
    /// Python.
    pub folder_module: Option<&'static str>,
    /// The standard modules that a file of the same name beside the program replaces, separated by
    /// spaces.
    pub standard_modules: &'static str,
    /// The extension that marks a source as a module with `import` statements. Without it, the
    /// compile command does not report that source's syntax errors.
    pub module_extension: Option<&'static str>,
    /// The keywords that declare a variable which may hold a function, as in `const f = …`.
    pub binding_keywords: Strings,
    /// How the language prints the value of a call that returns nothing, such as `None`.
    pub nothing_value: Option<&'static str>,
    /// The environment variable that lists the folders in which the runtime looks for modules.
    pub module_path_variable: Option<&'static str>,
    /// The environment variable, as `NAME=value`, that turns off the runtime's output buffering.
    pub unbuffered_variable: Option<&'static str>,
    /// Flags that make the system's GCC faster without changing what it builds.
    pub fast_gcc_flags: Strings,
    /// Whether programs in this language reserve a lot of virtual address space, although the
    /// language has no memory `allowance`.
    pub reserves_address_space: bool,
    pub messages: RuntimeErrorPatterns,
}

/// A tree-sitter grammar, and the kinds of its nodes that need special handling.
pub struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    /// The node kinds of string, character and regular expression literals.
    pub strings: Strings,
    /// The node kinds of code inside a string literal, such as `{x}` in a Python f-string.
    pub interpolations: Strings,
    pub comments: Strings,
}

/// A group of languages whose sources are edited by the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxFamily {
    /// C and C++.
    C,
    Java,
    Python,
}

/// What minejudge does with a student's own `main` when the problem provides a driver, which is the
/// code that starts the program and calls the student's code.
pub enum StudentMainHandling {
    Keep,
    /// The student's `main` is renamed, because two functions named `main` would not link.
    Rename,
    /// This text is put before the top-level call, so that the call does not run when the driver
    /// imports the file.
    GuardCall(&'static str),
}

/// How a source refers to the other files of its program.
#[derive(PartialEq)]
pub enum ImportStyle {
    /// With the `#include` of the C preprocessor.
    Include,
    /// By using a class that has the same name as the other file.
    ClassName,
    /// By a name or a quoted path that follows one of these sequences of tokens.
    After(&'static [Strings]),
    /// By any name between one of these keywords and the end of the statement.
    Statement(Strings),
}

/// The texts and patterns that identify a runtime error in a program's standard error, for one
/// language.
pub struct RuntimeErrorPatterns {
    pub out_of_memory: Strings,
    pub stack_overflow: Strings,
    /// The messages that the runtime prints when the kernel refuses to start a thread.
    pub thread_refused: Strings,
    /// The prefixes of the lines that report an uncaught exception.
    pub uncaught: Strings,
    /// Regular expressions for the report of an exception, with the groups `name` and `message`.
    /// A report may start in the middle of a line, after a prompt.
    pub exception_patterns: Strings,
    /// Pairs of a message and the hint that a student gets for it.
    pub hints: &'static [(&'static str, &'static str)],
}

impl RuntimeErrorPatterns {
    pub const NONE: Self = Self {
        out_of_memory: &[],
        stack_overflow: &[],
        thread_refused: &[],
        uncaught: &[],
        exception_patterns: &[],
        hints: &[],
    };
}

/// The description of a language that minejudge knows nothing about. The other descriptions take
/// their default values from it.
pub const UNKNOWN: LanguageDescription = LanguageDescription {
    name: "",
    config: "",
    family: "",
    is_opt_in: false,
    header_extensions: &[],
    grammar: None,
    syntax_family: None,
    line_comment: "//",
    has_significant_indentation: false,
    has_encoding_declaration: false,
    compiles_together: false,
    has_package_scope: false,
    main_keyword: None,
    starts_by_class: false,
    main_under_driver: StudentMainHandling::Keep,
    imports: ImportStyle::After(&[]),
    folder_module: None,
    module_extension: None,
    standard_modules: "",
    binding_keywords: &[],
    nothing_value: None,
    module_path_variable: None,
    unbuffered_variable: None,
    fast_gcc_flags: &[],
    reserves_address_space: false,
    messages: RuntimeErrorPatterns::NONE,
};

impl LanguageDescription {
    /// Returns whether a program starts at a `main` function, and not at the top of a script.
    pub fn has_main(&self) -> bool {
        self.main_keyword.is_some()
    }

    /// Returns whether the language is C or C++, whose sources use the C preprocessor.
    pub fn is_c_or_cpp(&self) -> bool {
        self.imports == ImportStyle::Include
    }
}
