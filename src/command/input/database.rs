//! A compilation database, `compile_commands.json`, as an input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::unit::{self, Origin, Unit};
use crate::command::messages;
use crate::toolchain::{CommandLine, Compilation, Language, Word};
use crate::{Error, InputError, Result};

/// The flags that choose what the compiler makes, or make it write further files into the user's build.
const DROPPED_FLAGS: [&str; 5] = ["-o", "-c", "-S", "-O0", "--serialize-diagnostics"];

/// The same by their beginnings, and those for debug information, where we need line tables.
const DROPPED_PREFIXES: [&str; 9] = [
    "-M",
    "-Wp,-M",
    "-save-temps",
    "-flto",
    "-ftime-trace",
    "-fsave-optimization-record",
    "-fdeps-",
    "-fmodule-mapper",
    "-g",
];

/// The programs that a build may put before its compiler.
const LAUNCHERS: [&str; 6] = ["ccache", "sccache", "distcc", "icecc", "buildcache", "irscope"];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    /// The command as words. It wins over `command`.
    arguments: Option<Vec<String>>,
    /// The command as a line for the shell.
    command: Option<String>,
    output: Option<PathBuf>,
}

/// Is this text a database? That is a JSON array, where a report is an object.
pub fn is_database(text: &[u8]) -> bool {
    without_byte_order_mark(text).trim_ascii_start().starts_with(b"[")
}

fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// The C and C++ units of a database. Each gets `further_flags` after its own.
pub fn units_of(database: &Path, further_flags: &[OsString]) -> Result<Vec<Unit>> {
    let home = std::path::absolute(database)?.with_file_name("");
    let mut units = Vec::new();
    let mut others = Vec::new();
    for mut entry in entries(database)? {
        entry.directory = home.join(&entry.directory);
        let blame = |error| Error::Misuse(format!("{}: {}: {error}", database.display(), entry.file.display()));
        match entry.unit(further_flags).map_err(blame)? {
            Some(unit) => units.push(unit),
            None => others.push(entry.file),
        }
    }

    if units.is_empty() {
        return Err(Error::Misuse(format!("{}: this database holds no C and no C++", database.display())));
    }
    if let Some(first) = others.first() {
        messages::say(format_args!(
            "note: {}: left out what is neither C nor C++, such as {} ({} in all)",
            database.display(),
            first.display(),
            others.len()
        ));
    }
    Ok(units)
}

fn entries(database: &Path) -> Result<Vec<Entry>> {
    let bytes = unit::read(database)?;
    let text = without_byte_order_mark(&bytes);
    serde_json::from_slice(text).map_err(|error| {
        let earlier_lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset = earlier_lines.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = format!("this is no compilation database: {error}");
        InputError::at(&database.display().to_string(), text, offset, message).into()
    })
}

impl Entry {
    /// The unit, unless it is in another language.
    fn unit(&self, further_flags: &[OsString]) -> Result<Option<Unit>> {
        let words = self.words()?;
        let mut words = words.iter().skip_while(|word| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name)));
        let compiler = words.next().and_then(|word| word.rsplit('/').next()).unwrap_or_default();
        let line = CommandLine::parse(&words.map(OsString::from).collect::<Vec<_>>(), &self.directory)?;
        let Some(language) = self.language(compiler, &line) else { return Ok(None) };

        let mut flags = implied_flags(compiler, language);
        flags.extend(self.kept_flags(&line));
        // The project builds with its own compiler, so what clang would warn of, or reject as bad style, is no concern.
        flags.push("-Wno-everything".into());
        flags.extend_from_slice(further_flags);
        flags.extend(["-x".into(), if language == Language::Cpp { "c++" } else { "c" }.into()]);

        let compilation = Compilation { language, file: self.file.clone(), folder: self.directory.clone(), flags };
        let output = self.output.as_deref().or(line.value("-o").map(Path::new));
        Ok(Some(Unit {
            name: self.name(),
            origin: Origin::Database(compilation),
            target: output.and_then(target_of),
            keeps_lines: line.wants_debug_information()
                || CommandLine::parse(further_flags, &self.directory)?.wants_debug_information(),
        }))
    }

    fn words(&self) -> Result<Vec<String>> {
        match (&self.arguments, &self.command) {
            (Some(arguments), _) => Ok(arguments.clone()),
            (None, Some(command)) => shlex::split(command)
                .ok_or_else(|| Error::Misuse("a quotation mark in `command` is not closed".to_owned())),
            (None, None) => Err(Error::Misuse("the entry has neither `arguments` nor `command`".to_owned())),
        }
    }

    /// The file's path, from the working folder if it lies below that.
    fn name(&self) -> String {
        let path: PathBuf = self.directory.join(&self.file).components().collect();
        let here = std::env::current_dir().unwrap_or_default();
        path.strip_prefix(here).unwrap_or(&path).display().to_string()
    }

    fn language(&self, compiler: &str, line: &CommandLine) -> Option<Language> {
        let named = line.words.iter().find_map(|word| match word {
            Word::Input { path, language } if path.file_name() == self.file.file_name() => language.as_deref(),
            _ => None,
        });
        let language = Language::for_clang(&self.file, named)?;
        // `g++` takes a `.c` file for C++.
        Some(if named.is_none() && compiler.contains("++") { Language::Cpp } else { language })
    }

    fn kept_flags(&self, line: &CommandLine) -> Vec<OsString> {
        let mut flags = Vec::new();
        for word in &line.words {
            let Word::Flag { value, .. } = word else { continue };
            let name = word.name();
            let is_dropped = DROPPED_FLAGS.contains(&name) || DROPPED_PREFIXES.iter().any(|it| name.starts_with(it));
            match value {
                // Clang's driver would look for a precompiled form of the header, and find that of the other compiler.
                Some(header) if name == "-include" => {
                    flags.extend(["-Xclang".into(), "-include".into(), "-Xclang".into(), header.clone()]);
                }
                _ if is_dropped => {}
                _ => flags.extend(word.spelt()),
            }
        }
        flags
    }
}

/// What a compiler of this name does without being told. The entry's own flags come later, and win.
fn implied_flags(compiler: &str, language: Language) -> Vec<OsString> {
    let mut flags = Vec::new();
    if language == Language::Cpp && !compiler.contains("clang") {
        flags.push("-std=gnu++17".into());
    }
    // A cross compiler is named after its target, as `arm-none-eabi-gcc` is.
    let prefix = compiler.split_once("-gcc").or(compiler.split_once("-g++")).map(|(prefix, _version)| prefix);
    if let Some(triple) = prefix.filter(|prefix| prefix.contains('-')) {
        flags.push(format!("--target={triple}").into());
    }
    flags
}

/// The target that an object is built for. CMake keeps its objects in `TARGET.dir`, and Meson in `TARGET.p`.
fn target_of(object: &Path) -> Option<String> {
    let mut folders = object.parent()?.iter().rev().filter_map(|folder| folder.to_str());
    folders.find_map(|folder| folder.strip_suffix(".dir").or(folder.strip_suffix(".p"))).map(str::to_owned)
}
