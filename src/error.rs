//! The library's one error type.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input is malformed, or holds something that the IR cannot represent.
    #[error(transparent)]
    Input(Box<InputError>),
    /// A graph breaks a rule of the IR, or an edit would have made it do so.
    #[error(transparent)]
    Invalid(Box<Violation>),
    /// A name matches no pass, rule or function.
    #[error("unknown {what} `{name}`{}", suggestion.as_ref().map(|s| format!("; did you mean `{s}`?")).unwrap_or_default())]
    UnknownName {
        /// What was looked for.
        what: &'static str,
        /// The name as given.
        name: String,
        /// The closest known name, if one is close.
        suggestion: Option<String>,
    },
    /// A call of the API makes no sense, such as one with the handle of a removed function.
    #[error("{0}")]
    Misuse(String),
    /// The program holds something that the output format cannot express.
    #[error("{0}")]
    Unwritable(String),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// An [`Error::UnknownName`] that suggests the closest of the `known` names.
    pub fn unknown_name<S: AsRef<str>>(what: &'static str, name: &str, known: impl IntoIterator<Item = S>) -> Error {
        let suggestion = known
            .into_iter()
            .map(|known| (strsim::jaro_winkler(name, known.as_ref()), known))
            .filter(|(likeness, _)| *likeness > 0.8)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, known)| known.as_ref().to_owned());
        Error::UnknownName { what, name: name.to_owned(), suggestion }
    }
}

/// A fault in an input file, with its place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {message}\n    {}", excerpt.trim())]
pub struct InputError {
    /// The name of the input.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The byte in that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// The offending line, cut to the part around the fault if it is long.
    pub excerpt: String,
    /// The byte of `excerpt` at which the fault starts.
    pub mark: usize,
}

impl InputError {
    /// Describes a fault at byte `offset` of `text`.
    pub fn at(file: &str, text: &[u8], offset: usize, message: impl Into<String>) -> InputError {
        const CONTEXT: usize = 80;
        let printable = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(char::is_control, " ");
        // A fault at the very end is shown after the last thing that the file does hold.
        let (before, after) = text.split_at(offset.min(text.trim_ascii_end().len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let rest = memchr::memchr(b'\n', after).unwrap_or(after.len());
        let lead = printable(&before[start.max(before.len().saturating_sub(CONTEXT))..]);
        InputError {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: before.len() - start + 1,
            message: message.into(),
            mark: lead.len(),
            excerpt: lead + printable(&after[..rest.min(CONTEXT)]).trim_end(),
        }
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Error {
        Error::Input(Box::new(error))
    }
}

/// A broken rule of the IR.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Violation {
    /// The pass during or after which it was found; empty outside of any.
    pub pass: &'static str,
    /// The function that holds the node.
    pub function: String,
    /// The node, such as `n12 Add i32`.
    pub node: String,
    /// The index of the node.
    pub index: usize,
    /// The rule, such as `operands have the node's mode`.
    pub rule: &'static str,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pass.is_empty() {
            write!(f, "pass `{}`, ", self.pass)?;
        }
        write!(f, "function `{}`: {} breaks the rule \"{}\"", self.function, self.node, self.rule)
    }
}

impl From<Violation> for Error {
    fn from(violation: Violation) -> Error {
        Error::Invalid(Box::new(violation))
    }
}
