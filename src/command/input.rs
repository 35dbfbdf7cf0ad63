//! Inputs: files of IR, sources that go through the user's compiler, and folders of either.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::format::{Format, Source};
use crate::ir::Hooks;
use crate::{Error, Result};

use crate::command::output::about;

/// A program that turns a kind of file into LLVM assembly on standard output.
struct Tool {
    extensions: &'static [&'static str],
    /// The environment variable that names another program.
    variable: &'static str,
    program: &'static str,
    flags: &'static [&'static str],
    /// What to install.
    package: &'static str,
}

/// `-O1` keeps `optnone` away and gives inline functions their bodies, and the next two keep LLVM's passes from running.
const CLANG: &[&str] = &["-O1", "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-S", "-emit-llvm", "-o", "-"];
const RUSTC: &[&str] = &[
    "-Copt-level=2",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cdebuginfo=line-tables-only",
    "--emit=llvm-ir=-",
];

const TOOLS: [Tool; 4] = [
    Tool { extensions: &["c"], variable: "CLANG", program: "clang", flags: CLANG, package: "clang" },
    Tool { extensions: &["cpp", "cc", "cxx"], variable: "CLANGXX", program: "clang++", flags: CLANG, package: "clang" },
    Tool { extensions: &["rs"], variable: "RUSTC", program: "rustc", flags: RUSTC, package: "Rust" },
    Tool { extensions: &["bc"], variable: "LLVM_DIS", program: "llvm-dis", flags: &["-o", "-"], package: "llvm" },
];

fn tool_for(path: &Path) -> Option<&'static Tool> {
    let extension = path.extension()?.to_str()?;
    TOOLS.iter().find(|tool| tool.extensions.contains(&extension))
}

impl Tool {
    fn run(&self, path: &Path, flags: &[OsString]) -> Result<Vec<u8>> {
        path.metadata().map_err(about(path))?;
        // Distributions install LLVM's tools under names like `clang-22`.
        let versions = (14..=22)
            .rev()
            .filter(|_| self.program != "rustc")
            .map(|version| format!("{}-{version}", self.program).into());
        let programs: Vec<OsString> = std::env::var_os(self.variable)
            .map_or_else(|| [self.program.into()].into_iter().chain(versions).collect(), |name| vec![name]);
        // An old `llvm-dis` cannot read new bitcode, so its complaint counts only if no other one does better.
        let (may_be_too_old, mut failure) = (self.program == "llvm-dis", None);
        for program in &programs {
            let mut command = Command::new(program);
            // A name that begins with `-` or `@` would be taken for flags.
            let is_plain = !path.to_string_lossy().starts_with(['-', '@']);
            command.args(self.flags).args(self.further_flags(path, flags)?).arg(if is_plain {
                path.into()
            } else {
                Path::new(".").join(path)
            });
            let complaints = if may_be_too_old { Stdio::piped() } else { Stdio::inherit() };
            match command.stdin(Stdio::null()).stderr(complaints).output() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Ok(output) if !output.status.success() => {
                    let (status, complaint) = (output.status, String::from_utf8_lossy(&output.stderr));
                    let message = format!("{}: {} failed ({status})\n{complaint}", path.display(), program.display());
                    failure.get_or_insert(message.trim_end().to_owned());
                    if !may_be_too_old {
                        break;
                    }
                }
                output => return Ok(output.map_err(about(Path::new(program)))?.stdout),
            }
        }
        let (program, Tool { package, variable, .. }) = (programs[0].display(), self);
        let missing = || {
            format!("{}: this needs `{program}`; install {package}, or name the program in ${variable}", path.display())
        };
        Err(Error::Misuse(failure.unwrap_or_else(missing)))
    }

    /// The user's flags, after those that rustc needs unless the user gives them.
    fn further_flags(&self, path: &Path, flags: &[OsString]) -> Result<Vec<OsString>> {
        let mut all = Vec::new();
        if self.program == "rustc" {
            let has_main = memchr::memmem::find(&std::fs::read(path).map_err(about(path))?, b"fn main").is_some();
            let defaults = [
                ("--edition", "2021"),
                ("--crate-name", "input"),
                ("--crate-type", if has_main { "bin" } else { "lib" }),
            ];
            let is_given = |name: &str| flags.iter().any(|flag| flag.to_string_lossy().starts_with(name));
            all.extend(
                defaults
                    .into_iter()
                    .filter(|flag| !is_given(flag.0))
                    .map(|(name, value)| format!("{name}={value}").into()),
            );
        }
        all.extend_from_slice(flags);
        Ok(all)
    }
}

/// The text of one input.
pub struct Input {
    /// Its name in messages.
    pub name: String,
    pub text: Vec<u8>,
    /// `None` for a saved report.
    pub format: Option<Format>,
}

impl Input {
    pub fn read(path: &Path, flags: &[OsString]) -> Result<Input> {
        let (mut name, mut text) = (path.display().to_string(), Vec::new());
        if let Some(tool) = tool_for(path) {
            return Ok(Input { name, text: tool.run(path, flags)?, format: Some(Format::Llvm) });
        } else if name == "-" {
            name = "<stdin>".to_owned();
            io::stdin().read_to_end(&mut text)?;
        } else {
            text = std::fs::read(path).map_err(about(path))?;
        }
        let is_report = path.extension().is_some_and(|extension| extension == "json") || text.starts_with(b"{");
        let format = Format::of_path(path).or_else(|| (!is_report).then(|| Format::of_text(&text)));
        Ok(Input { name, text, format })
    }

    pub fn open(self, hooks: impl Hooks) -> Result<Source<'static>> {
        let is_report = || Error::Misuse(format!("{}: this is a report, and not a program", self.name));
        self.format.ok_or_else(is_report)?.open(&self.name, self.text, hooks)
    }
}

/// The paths, with each folder replaced by the programs below it, in order; or by its reports if it has no programs.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let (mut found, mut folders) = (Vec::new(), vec![path.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir().map_err(about(&folder))? {
                let entry = entry.map_err(about(&folder))?;
                if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                    if entry.file_type()?.is_dir() { &mut folders } else { &mut found }.push(entry.path());
                }
            }
        }
        found.sort();
        let is_program = |file: &PathBuf| Format::of_path(file).is_some() || tool_for(file).is_some();
        let has_programs = found.iter().any(is_program);
        found.retain(
            |file| if has_programs { is_program(file) } else { file.extension().is_some_and(|it| it == "json") },
        );
        if found.is_empty() {
            return Err(Error::Misuse(format!("{}: this folder holds no program and no report", path.display())));
        }
        files.extend(found);
    }
    Ok(files)
}
