//! The programs that we start, and where they are.

use std::env;
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};

use crate::{Error, Result};

/// The versions of LLVM whose assembly we read.
const LLVM_VERSIONS: RangeInclusive<u32> = 14..=22;

/// Says which file an error is about, as in `.map_err(about(path))`.
pub fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// A program of the user's toolchain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    name: &'static str,
    /// The environment variable that names another program.
    variable: &'static str,
    /// What to install.
    package: &'static str,
}

impl Tool {
    /// `clang`, or `$CLANG`.
    pub const CLANG: Tool = Tool { name: "clang", variable: "CLANG", package: "clang" };
    /// `clang++`, or `$CLANGXX`.
    pub const CLANGXX: Tool = Tool { name: "clang++", variable: "CLANGXX", package: "clang" };
    /// `llvm-dis`, or `$LLVM_DIS`.
    pub const LLVM_DIS: Tool = Tool { name: "llvm-dis", variable: "LLVM_DIS", package: "llvm" };
    /// `rustc`, or `$RUSTC`.
    pub const RUSTC: Tool = Tool { name: "rustc", variable: "RUSTC", package: "Rust" };
    /// `cargo`, or `$CARGO`.
    pub const CARGO: Tool = Tool { name: "cargo", variable: "CARGO", package: "Rust" };
    /// `ar`, or `$AR`.
    pub const AR: Tool = Tool { name: "ar", variable: "AR", package: "binutils" };

    /// The program that the environment names, if it names one.
    fn named(self) -> Option<PathBuf> {
        env::var_os(self.variable).filter(|name| !name.is_empty()).map(PathBuf::from)
    }

    /// The installed programs that can serve, the preferred one first. Distributions install LLVM's tools under names
    /// like `clang-22`; those come after the plain name, the newest first.
    pub(super) fn installed(self) -> impl Iterator<Item = PathBuf> {
        let mut names = Vec::new();
        if let Some(name) = self.named() {
            names.push(name);
        } else {
            names.push(self.name.into());
            names.extend(LLVM_VERSIONS.rev().map(|version| format!("{}-{version}", self.name).into()));
        }
        names.into_iter().filter_map(|name| locate(&name))
    }

    /// The error for a tool that is not installed.
    pub(super) fn missing(self) -> Error {
        let Tool { name, variable, package } = self;
        let wanted = self.named().unwrap_or(name.into());
        Error::Misuse(format!(
            "this needs `{}`; install {package}, or name the program in ${variable}",
            wanted.display()
        ))
    }

    /// A command that starts the tool, or an error that says what to install.
    pub fn command(self) -> Result<Command> {
        self.installed().next().map(Command::new).ok_or_else(|| self.missing())
    }

    /// Runs a command, whose complaints go to standard error, and gives what it prints. It must succeed.
    pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
        let output = capture(command.stderr(Stdio::inherit()))?;
        check(command, output.status)?;
        Ok(output.stdout)
    }
}

/// Where a shell would find a program. The path is absolute, so it also holds in another working folder.
fn locate(program: &Path) -> Option<PathBuf> {
    let found = if program.components().count() > 1 {
        program.is_file().then(|| program.to_owned())
    } else {
        let folders = env::var_os("PATH")?;
        env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
    };
    std::path::absolute(found?).ok()
}

/// Runs a command to its end, and keeps what it prints.
pub(super) fn capture(command: &mut Command) -> io::Result<Output> {
    if let Some(folder) = command.get_current_dir().filter(|folder| !folder.is_dir()) {
        return Err(about(folder)(io::Error::new(ErrorKind::NotFound, "there is no such folder")));
    }
    command.output().map_err(about(Path::new(command.get_program())))
}

/// Fails, naming the program, unless a command has succeeded.
pub(super) fn check(command: &Command, status: ExitStatus) -> Result<()> {
    if status.success() {
        return Ok(());
    }
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    Err(Error::Misuse(format!("{} failed ({status})", program.display())))
}
