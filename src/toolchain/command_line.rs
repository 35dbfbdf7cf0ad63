//! The command line of clang or gcc, taken apart just enough to tell the inputs from the flags.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::tool::about;
use crate::{Error, Result};

/// The flags whose value is the next word.
const FLAGS_WITH_VALUE: &str = "-o -x -I -D -U -L -l -B -F -T -u -z -e -MF -MT -MQ -MJ -include -include-pch -imacros \
    -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib -iframework -cxx-isystem \
    -ivfsoverlay -Xclang -Xlinker -Xassembler -Xpreprocessor -mllvm -target -arch -framework -rpath -install_name \
    -aux-info -dumpbase -dumpdir -resource-dir --sysroot --param --config --serialize-diagnostics";

/// The flags that we look at, and whose value may be joined to them as in `-oa.out`.
const FLAGS_WITH_JOINED_VALUE: [&str; 5] = ["-o", "-x", "-MF", "-MT", "-MQ"];

/// The extensions of inputs. A word without one of these is left where it is, as a flag.
const INPUT_EXTENSIONS: &str = "c i cpp cc cxx c++ cp C CPP ii h hh hpp hxx m mm s S sx ll bc o obj a so dylib";

/// How many response files one command line may name, also through other response files.
const MOST_RESPONSE_FILES: usize = 1000;

/// One flag with its value, or one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// Anything that is no input.
    Flag {
        /// The flag itself, such as `-O2` or `-isystem`.
        name: OsString,
        /// The value, if that is a word of its own.
        value: Option<OsString>,
    },
    /// A source, an object or a library.
    Input {
        /// The file, or `-`.
        path: PathBuf,
        /// The language that an earlier `-x` gives it.
        language: Option<OsString>,
    },
}

impl Word {
    /// The name of a flag; empty for an input.
    pub fn name(&self) -> &str {
        match self {
            Word::Flag { name, .. } => name.to_str().unwrap_or_default(),
            Word::Input { .. } => "",
        }
    }

    /// The words that say this on a command line.
    pub fn spelt(&self) -> Vec<OsString> {
        match self {
            Word::Flag { name, value: None } => vec![name.clone()],
            Word::Flag { name, value: Some(value) } => vec![name.clone(), value.clone()],
            Word::Input { path, language: None } => vec![path.into()],
            Word::Input { path, language: Some(language) } => {
                vec!["-x".into(), language.clone(), path.into(), "-x".into(), "none".into()]
            }
        }
    }
}

/// The arguments of clang or gcc.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommandLine {
    /// The flags and inputs in their order. `-x` is not among them, since the inputs know their language.
    pub words: Vec<Word>,
}

impl CommandLine {
    /// Takes arguments apart. A response file, `@FILE`, is looked for in `folder` and replaced by what it holds.
    pub fn parse(arguments: &[OsString], folder: &Path) -> Result<CommandLine> {
        let mut arguments = expand_response_files(arguments, folder)?.into_iter();
        let mut words = Vec::new();
        let mut language = None;
        while let Some(argument) = arguments.next() {
            if is_input(&argument, language.is_some()) {
                words.push(Word::Input { path: argument.into(), language: language.clone() });
                continue;
            }
            match flag(argument, &mut arguments) {
                Word::Flag { name, value } if name == "-x" => language = value.filter(|value| value != "none"),
                word => words.push(word),
            }
        }
        Ok(CommandLine { words })
    }

    /// Is one of these flags given?
    pub fn has(&self, names: &[&str]) -> bool {
        self.words.iter().any(|word| names.contains(&word.name()))
    }

    /// Is a flag given that begins like one of these?
    pub fn has_prefix(&self, prefixes: &[&str]) -> bool {
        self.words.iter().any(|word| prefixes.iter().any(|prefix| word.name().starts_with(prefix)))
    }

    /// Does the last flag that sets a level of debug information ask for some?
    pub fn wants_debug_information(&self) -> bool {
        let sets_level = |name: &&str| {
            let Some(rest) = name.strip_prefix("-g") else { return false };
            let is_number = rest.bytes().all(|byte| byte.is_ascii_digit());
            is_number || ["gdb", "lldb", "dwarf", "line-", "mlt"].iter().any(|kind| rest.starts_with(kind))
        };
        self.words.iter().map(Word::name).rfind(sets_level).is_some_and(|name| !name.ends_with('0'))
    }

    /// The value of the last flag of this name.
    pub fn value(&self, name: &str) -> Option<&OsStr> {
        match self.words.iter().rfind(|word| word.name() == name)? {
            Word::Flag { value, .. } => value.as_deref(),
            Word::Input { .. } => None,
        }
    }

    /// The flags whose name `is_wanted`, with their values, and without any input.
    pub fn flags(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<OsString> {
        let flags = self.words.iter().filter(|word| matches!(word, Word::Flag { .. }));
        flags.filter(|flag| is_wanted(flag.name())).flat_map(Word::spelt).collect()
    }
}

fn is_input(argument: &OsStr, has_language: bool) -> bool {
    if argument.as_encoded_bytes().starts_with(b"-") {
        return argument == "-";
    }
    let extension = Path::new(argument).extension().unwrap_or_default();
    has_language || INPUT_EXTENSIONS.split(' ').any(|known| extension == known)
}

/// The flag that begins with `argument`. It takes its value from `rest` if it has one.
fn flag(argument: OsString, rest: &mut impl Iterator<Item = OsString>) -> Word {
    if FLAGS_WITH_VALUE.split(' ').any(|name| argument == name) {
        return Word::Flag { name: argument, value: rest.next() };
    }
    for name in FLAGS_WITH_JOINED_VALUE {
        if let Some(value) = argument.to_str().and_then(|text| text.strip_prefix(name)) {
            return Word::Flag { name: name.into(), value: Some(value.into()) };
        }
    }
    Word::Flag { name: argument, value: None }
}

fn expand_response_files(arguments: &[OsString], folder: &Path) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    let mut pending: Vec<OsString> = arguments.iter().rev().cloned().collect();
    let mut files_read = 0;
    while let Some(argument) = pending.pop() {
        let named = argument.to_str().and_then(|text| text.strip_prefix('@')).map(|name| folder.join(name));
        // Like the compilers, we take `@name` literally if there is no such file.
        let Some(path) = named.filter(|path| path.is_file()) else {
            expanded.push(argument);
            continue;
        };
        files_read += 1;
        if files_read > MOST_RESPONSE_FILES {
            return Err(Error::Misuse(format!("{}: the response files name each other without end", path.display())));
        }
        let text = std::fs::read_to_string(&path).map_err(about(&path))?;
        let Some(words) = shlex::split(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n")) else {
            return Err(Error::Misuse(format!("{}: a quotation mark is not closed", path.display())));
        };
        pending.extend(words.into_iter().rev().map(OsString::from));
    }
    Ok(expanded)
}
