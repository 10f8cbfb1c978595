//! A source on its way into a build.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Own,
    /// From the problem.
    Provided,
    /// Compiled only if the program does not build without it.
    Spare,
    /// A header or module that the program may turn out to use.
    Unused,
}

pub struct Text {
    pub name: String,
    pub text: String,
    pub part: Part,
}
