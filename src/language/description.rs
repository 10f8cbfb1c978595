//! The properties of a language that the rest of minejudge asks about, in place of its name.

type Strings = &'static [&'static str];

/// Everything that minejudge knows about one built-in language.
///
/// A language that the user defines has no description of its own. Its files are read with the
/// description of the built-in language that has their extension, or else with [`UNKNOWN`].
pub struct LanguageDescription {
    pub name: &'static str,
    /// The default settings as TOML, with the keys of `[languages.NAME]` in `problem.toml`.
    pub config: &'static str,
    /// Files in languages of the same family can be parts of one program, as in C and C++.
    pub family: &'static str,
    /// Whether it is chosen only by name, because another language has the same extensions.
    pub is_opt_in: bool,
    /// The extensions of files that are included by others, and never compiled by themselves.
    pub header_extensions: Strings,
    pub grammar: Option<Grammar>,
    /// What starts a comment to the end of the line, in text that the grammar does not explain.
    pub line_comment: &'static str,
    /// Whether indentation decides the block structure.
    pub has_significant_indentation: bool,
    /// Whether a comment in the first two lines can declare the encoding of a source.
    pub has_encoding_declaration: bool,
    /// Whether the compiler is given all sources, and not only the one that starts the program.
    pub compiles_together: bool,
    /// Whether a source can use what is defined in its folder without naming the other file.
    pub has_package_scope: bool,
    /// The token before `main(` in the definition of `main`. It is empty if any return type may
    /// stand there, and `None` if a program starts at the top of a script instead.
    pub main_keyword: Option<&'static str>,
    /// Whether a program is started by naming a class, and a file is named after its public class.
    pub starts_by_class: bool,
    pub main_under_driver: MainUnderDriver,
    pub imports: ImportStyle,
    /// The stem of the file that is imported under the name of its folder.
    pub folder_module: Option<&'static str>,
    /// The keywords that declare a variable which may hold a function, as in `const f = …`.
    pub binding_keywords: Strings,
    /// The environment variable that lists the folders in which the runtime looks for modules.
    pub module_path_variable: Option<&'static str>,
    /// The `NAME=value` entry that turns off the runtime's output buffering.
    pub unbuffered_variable: Option<&'static str>,
    /// Flags that make the system's GCC faster without changing what it builds.
    pub fast_gcc_flags: Strings,
    /// Whether its programs reserve much address space, although it has no memory `allowance`.
    pub reserves_address_space: bool,
    pub messages: RuntimeMessages,
}

/// A tree-sitter grammar, and the kinds of its nodes that need special handling.
pub struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    /// String, character and regular expression literals.
    pub strings: Strings,
    /// The children of those literals that hold code, such as `{x}` in a Python f-string.
    pub interpolations: Strings,
    pub comments: Strings,
}

/// What is done with a student's own `main` when the problem's driver starts the program.
pub enum MainUnderDriver {
    Keep,
    /// The function is renamed, because two of that name would not link.
    Rename,
    /// The top-level call is removed, because it would run when the driver imports the file.
    RemoveCall,
}

/// How a source refers to the other files of its program.
#[derive(PartialEq)]
pub enum ImportStyle {
    /// With the `#include` of the C preprocessor.
    Include,
    /// By using the class that the other file is named after.
    ClassName,
    /// By a name or a quoted path that follows one of these sequences of tokens.
    After(&'static [Strings]),
    /// By any name between one of these keywords and the end of the statement.
    Statement(Strings),
}

/// What a language's runtime prints on standard error when a program fails.
pub struct RuntimeMessages {
    pub out_of_memory: Strings,
    pub stack_overflow: Strings,
    /// What it prints when the kernel refuses to start a thread.
    pub thread_refused: Strings,
    /// The starts of lines that report an uncaught exception.
    pub uncaught: Strings,
    /// Regular expressions for the report of an exception, with the groups `name` and `message`.
    pub exception_patterns: Strings,
    /// Pairs of a message and the hint that a student gets for it.
    pub hints: &'static [(&'static str, &'static str)],
}

impl RuntimeMessages {
    pub const NONE: Self = Self {
        out_of_memory: &[],
        stack_overflow: &[],
        thread_refused: &[],
        uncaught: &[],
        exception_patterns: &[],
        hints: &[],
    };
}

/// Describes a language that minejudge knows nothing about, and gives the others their defaults.
pub const UNKNOWN: LanguageDescription = LanguageDescription {
    name: "",
    config: "",
    family: "",
    is_opt_in: false,
    header_extensions: &[],
    grammar: None,
    line_comment: "//",
    has_significant_indentation: false,
    has_encoding_declaration: false,
    compiles_together: false,
    has_package_scope: false,
    main_keyword: None,
    starts_by_class: false,
    main_under_driver: MainUnderDriver::Keep,
    imports: ImportStyle::After(&[]),
    folder_module: None,
    binding_keywords: &[],
    module_path_variable: None,
    unbuffered_variable: None,
    fast_gcc_flags: &[],
    reserves_address_space: false,
    messages: RuntimeMessages::NONE,
};

impl LanguageDescription {
    /// Returns whether a program starts at a `main` function, and not at the top of a script.
    pub fn has_main(&self) -> bool {
        self.main_keyword.is_some()
    }

    /// Returns whether its sources pass through the C preprocessor.
    pub fn is_c_or_cpp(&self) -> bool {
        self.imports == ImportStyle::Include
    }
}
