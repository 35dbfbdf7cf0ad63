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
    #[error("unknown {what} `{name}`{}{advice}", did_you_mean(suggestion))]
    UnknownName {
        /// What was looked for.
        what: &'static str,
        /// The name as given.
        name: String,
        /// The closest known name, if one is close.
        suggestion: Option<String>,
        /// What else to try, on a line of its own; it may be empty.
        advice: &'static str,
    },
    /// A call of the API makes no sense, such as one with the handle of a removed function.
    #[error("{0}")]
    Misuse(String),
    /// The input, or what the passes make of it, is larger than a stated limit.
    #[error("{0}")]
    Limit(String),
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
        let mut suggestion = None;
        let mut best_likeness = 0.8;
        for known in known {
            let likeness = strsim::jaro_winkler(name, known.as_ref());
            if likeness > best_likeness {
                suggestion = Some(known.as_ref().to_owned());
                best_likeness = likeness;
            }
        }
        Error::UnknownName { what, name: name.to_owned(), suggestion, advice: "" }
    }

    /// The same error, blamed on a pass.
    pub fn in_pass(self, pass: &'static str) -> Error {
        match self {
            Error::Invalid(violation) => Violation { pass, ..*violation }.into(),
            Error::Misuse(complaint) => Error::Misuse(format!("pass `{pass}`: {complaint}")),
            other => other,
        }
    }
}

fn did_you_mean(suggestion: &Option<String>) -> String {
    match suggestion {
        Some(name) => format!("; did you mean `{name}`?"),
        None => String::new(),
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
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line_end = memchr::memchr(b'\n', after).unwrap_or(after.len());
        let excerpt_start = line_start.max(before.len().saturating_sub(CONTEXT));
        let lead = printable(&before[excerpt_start..]);
        InputError {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: before.len() - line_start + 1,
            message: message.into(),
            mark: lead.len(),
            excerpt: lead + printable(&after[..line_end.min(CONTEXT)]).trim_end(),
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
    /// Where the node stands in the source code, as `file:line:column`; empty if that is not known.
    pub place: String,
    /// How the rule is broken, such as the modes that clash; it may be empty.
    pub detail: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pass.is_empty() {
            write!(f, "pass `{}`, ", self.pass)?;
        }
        write!(f, "function `{}`", self.function)?;
        if !self.place.is_empty() {
            write!(f, ", at {}", self.place)?;
        }
        write!(f, ": {} breaks the rule \"{}\"", self.node, self.rule)?;
        if !self.detail.is_empty() {
            write!(f, ": {}", self.detail)?;
        }
        Ok(())
    }
}

impl From<Violation> for Error {
    fn from(violation: Violation) -> Error {
        Error::Invalid(Box::new(violation))
    }
}
