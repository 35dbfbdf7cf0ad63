//! From a source to LLVM assembly that no pass of LLVM has touched.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::tool::{Tool, about, capture, check};
use crate::{Error, Result};

/// With `-O2` clang states its promises, gives inline functions their bodies, and forbids neither optimising nor
/// unrolling. The user's flags come later, and win.
const CLANG_DEFAULTS: [&str; 3] = ["-O2", "-gline-tables-only", "-Qunused-arguments"];

/// These come last, so that they win.
const CLANG_WITHOUT_PASSES: [&str; 6] = ["-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-"];

/// With these flags rustc makes one module of a crate, and runs none of LLVM's passes on it.
pub const RUSTC_WITHOUT_PASSES: [&str; 2] = ["-Cno-prepopulate-passes", "-Ccodegen-units=1"];

const RUSTC_DEFAULTS: [&str; 4] =
    ["-Copt-level=2", "-Csymbol-mangling-version=v0", "-Cdebuginfo=line-tables-only", "--emit=llvm-ir=-"];

/// A kind of file that another program turns into LLVM assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C, for clang.
    C,
    /// C++, for clang++.
    Cpp,
    /// Rust, for rustc.
    Rust,
    /// LLVM bitcode, for llvm-dis.
    Bitcode,
}

impl Language {
    /// The language that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()? {
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" | "c++" | "cp" | "C" | "CPP" => Some(Language::Cpp),
            "rs" => Some(Language::Rust),
            "bc" => Some(Language::Bitcode),
            _ => None,
        }
    }

    /// The language of an input of clang, which `-x` may have `named`, if that is C or C++.
    pub fn for_clang(path: &Path, named: Option<&OsStr>) -> Option<Language> {
        if let Some(name) = named {
            return match name.to_str()? {
                "c" | "cpp-output" => Some(Language::C),
                "c++" | "c++-cpp-output" => Some(Language::Cpp),
                _ => None,
            };
        }
        // Tools that cache or distribute a build hand over preprocessed files.
        match path.extension()?.to_str()? {
            "i" => Some(Language::C),
            "ii" => Some(Language::Cpp),
            _ => Language::of_path(path).filter(|language| matches!(language, Language::C | Language::Cpp)),
        }
    }

    /// The program that reads it.
    pub fn tool(self) -> Tool {
        match self {
            Language::C => Tool::CLANG,
            Language::Cpp => Tool::CLANGXX,
            Language::Rust => Tool::RUSTC,
            Language::Bitcode => Tool::LLVM_DIS,
        }
    }
}

/// One source, and how to compile it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compilation {
    /// Its language, which picks the compiler.
    pub language: Language,
    /// The source, as seen from `folder`.
    pub file: PathBuf,
    /// The folder in which the compiler runs.
    pub folder: PathBuf,
    /// The user's flags for the compiler.
    pub flags: Vec<OsString>,
}

impl Compilation {
    /// Compiles the source. The compiler's warnings and errors go to standard error.
    pub fn llvm_text(&self) -> Result<Vec<u8>> {
        let text = match self.language {
            Language::C | Language::Cpp => self.clang().and_then(|mut clang| Tool::output_of(&mut clang)),
            Language::Rust => self.rustc().and_then(|mut rustc| Tool::output_of(&mut rustc)),
            Language::Bitcode => self.disassemble(),
        };
        text.map_err(|error| self.blame(&error))
    }

    /// Compiles C or C++ whose flags were written for another compiler. It takes the flags that clang rejects out of
    /// [`flags`](Self::flags), and tries again.
    pub fn llvm_text_without_foreign_flags(&mut self) -> Result<Vec<u8>> {
        self.flags.push("-fno-color-diagnostics".into());
        // Each round but the last removes a flag.
        loop {
            let mut clang = self.clang().map_err(|error| self.blame(&error))?;
            let output = capture(&mut clang)?;
            let Err(failure) = check_quoting(&clang, &output) else { return Ok(output.stdout) };
            let complaints = String::from_utf8_lossy(&output.stderr);
            let count = self.flags.len();
            self.flags.retain(|flag| !is_rejected(flag, &complaints));
            if self.flags.len() == count {
                return Err(self.blame(&failure));
            }
        }
    }

    fn blame(&self, error: &Error) -> Error {
        Error::Misuse(format!("{}: {error}", self.file.display()))
    }

    /// The source as an argument. A name that begins with `-` or `@` would be taken for flags.
    fn file_argument(&self) -> PathBuf {
        let name = self.file.to_string_lossy();
        if name != "-" && name.starts_with(['-', '@']) { Path::new(".").join(&self.file) } else { self.file.clone() }
    }

    fn clang(&self) -> Result<Command> {
        let mut clang = self.language.tool().command()?;
        clang.current_dir(&self.folder);
        clang.args(CLANG_DEFAULTS).args(&self.flags).args(CLANG_WITHOUT_PASSES).arg(self.file_argument());
        if self.file == Path::new("-") {
            clang.stdin(Stdio::inherit());
        }
        Ok(clang)
    }

    fn rustc(&self) -> Result<Command> {
        let path = self.folder.join(&self.file);
        let source = std::fs::read(&path).map_err(about(&path))?;
        let crate_type = if memchr::memmem::find(&source, b"fn main").is_some() { "bin" } else { "lib" };
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let crate_name = stem.replace(|c: char| !c.is_alphanumeric(), "_");

        let mut rustc = Tool::RUSTC.command()?;
        rustc.current_dir(&self.folder).args(RUSTC_WITHOUT_PASSES).args(RUSTC_DEFAULTS);
        // rustc takes each of these only once, so the user's replace ours.
        for (name, value) in [("--edition", "2021"), ("--crate-name", &crate_name), ("--crate-type", crate_type)] {
            if !self.flags.iter().any(|flag| flag.to_string_lossy().starts_with(name)) {
                rustc.args([name, value]);
            }
        }
        rustc.args(&self.flags).arg(self.file_argument());
        Ok(rustc)
    }

    /// An old `llvm-dis` cannot read new bitcode, so its complaint counts only if no other one does better.
    fn disassemble(&self) -> Result<Vec<u8>> {
        let is_for_linker = |flag: &OsStr| ["-l", "-L"].iter().any(|start| flag.to_string_lossy().starts_with(start));
        let mut first_failure = None;
        for program in Tool::LLVM_DIS.installed() {
            let mut command = Command::new(program);
            command.current_dir(&self.folder).args(self.flags.iter().filter(|flag| !is_for_linker(flag)));
            let output = capture(command.args(["-o", "-"]).arg(self.file_argument()))?;
            let Err(failure) = check_quoting(&command, &output) else { return Ok(output.stdout) };
            first_failure.get_or_insert(failure);
        }
        Err(first_failure.unwrap_or_else(|| Tool::LLVM_DIS.missing()))
    }
}

/// Fails, with what the command has complained of, unless it has succeeded.
fn check_quoting(command: &Command, output: &Output) -> Result<()> {
    let complaints = String::from_utf8_lossy(&output.stderr);
    check(command, output.status).map_err(|failure| Error::Misuse(format!("{failure}\n{}", complaints.trim_end())))
}

/// Does one of clang's complaints say that it does not know or support this flag, or its value?
fn is_rejected(flag: &OsStr, complaints: &str) -> bool {
    let Some(flag) = flag.to_str().filter(|flag| flag.starts_with('-')) else { return false };
    complaints.lines().any(|line| {
        let Some((_, complaint)) = line.split_once("error: ") else { return false };
        let complaint = complaint.split("; did you mean").next().unwrap_or(complaint);
        let quotes = |text: &str| complaint.contains(&format!("'{text}'"));
        let quotes_both_parts = flag
            .split_once('=')
            .is_some_and(|(name, value)| quotes(value) && complaint.contains(name.trim_start_matches('-')));
        let is_about_a_flag = complaint.starts_with("unknown argument") || complaint.starts_with("unsupported");
        is_about_a_flag && (quotes(flag) || quotes_both_parts)
    })
}
