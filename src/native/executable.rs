//! Building a program with the user's clang, and collecting what its runs have counted.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::counters::BlockCounters;
use crate::Result;
use crate::interp::Profile;
use crate::ir::{Linkage, Program};
use crate::toolchain::{Scratch, about, build_executable};

const RUNTIME: &str = include_str!("runtime.c");

/// The functions that the runtime calls, and whose names C leaves to programs.
const CALLED_BY_RUNTIME: [&str; 4] = ["mkstemp", "ftruncate", "mmap", "close"];

/// A program in machine code. Its files are removed when this is dropped.
#[derive(Debug)]
pub struct Executable {
    folder: Scratch,
    counters: Option<BlockCounters>,
}

impl Executable {
    /// Builds a program as it is. `flags` are clang's, such as `-lz`.
    pub fn plain(program: &Program, flags: &[OsString]) -> Result<Executable> {
        let executable = Executable { folder: Scratch::folder()?, counters: None };
        build_executable(program, flags, &executable.path())?;
        Ok(executable)
    }

    /// Builds a copy of the program that counts how often each block is entered. `flags` are clang's, such as `-lz`.
    pub fn counting(program: &Program, flags: &[OsString]) -> Result<Executable> {
        let mut program = program.clone();
        let counters = BlockCounters::instrument(&mut program, ())?;
        for name in CALLED_BY_RUNTIME {
            // The program's own function of such a name must not stand in for the system's.
            if let Some(function) = program.lookup(name).filter(|&function| program.graph(function).is_some()) {
                program.update(function, |global| global.linkage = Linkage::Internal)?;
            }
        }
        let count = counters.count();
        let executable = Executable { folder: Scratch::folder()?, counters: Some(counters) };

        let counts = executable.counts_folder();
        fs::create_dir(&counts).map_err(about(&counts))?;
        let runtime = executable.folder.path().join("runtime.c");
        let template = c_string(&std::path::absolute(counts.join("XXXXXX"))?);
        let source = format!("#define COUNTERS {count}\n#define FILE_TEMPLATE {template}\n{RUNTIME}");
        fs::write(&runtime, source).map_err(about(&runtime))?;

        build_executable(&program, &[&[runtime.into()], flags].concat(), &executable.path())?;
        Ok(executable)
    }

    /// Its file.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("main")
    }

    /// A command that runs it. Add arguments and streams as for any other.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.path());
        // As in the interpreter, so that a program that looks at its name does the same in both.
        command.arg0("main");
        command
    }

    /// What the runs since the last call have executed, in all their threads and forked processes. The blocks are those
    /// of the program that was given to [`counting`](Self::counting). For a [`plain`](Self::plain) one it is empty.
    pub fn take_profile(&self) -> Result<Profile> {
        let Some(counters) = &self.counters else { return Ok(Profile::default()) };
        let mut sums = vec![0u64; counters.count()];
        let folder = self.counts_folder();
        for entry in folder.read_dir().map_err(about(&folder))? {
            let file = entry?.path();
            let bytes = fs::read(&file).map_err(about(&file))?;
            let (values, _) = bytes.as_chunks();
            for (sum, &value) in sums.iter_mut().zip(values) {
                *sum = sum.wrapping_add(u64::from_ne_bytes(value));
            }
            fs::remove_file(&file).map_err(about(&file))?;
        }
        Ok(counters.profile(&sums))
    }

    /// Where each thread leaves a file with its counters.
    fn counts_folder(&self) -> PathBuf {
        self.folder.path().join("counts")
    }
}

/// A path as a string literal of C. Every byte is escaped, so that none can mean anything else.
fn c_string(path: &Path) -> String {
    let escapes: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escapes}\"")
}
