//! A temporary folder in which the command runs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use irscope::prelude::*;

pub const SAMPLE: &str = include_str!("../../examples/sample.ll");

/// The sample, with a pipeline that turns its division into a product.
pub const DIVIDING: &str = "sample.ll -p light,divmod,constant-operations";

pub struct Folder {
    root: tempfile::TempDir,
}

impl Folder {
    /// A folder with `sample.ll` in it.
    pub fn new() -> Folder {
        let folder = Folder { root: tempfile::tempdir().unwrap() };
        folder.write("sample.ll", SAMPLE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Installs a shell script as the command's clang, which otherwise has none.
    pub fn mock_clang(&self, script: &str) {
        // Another test's child could inherit an open script and make it busy, so `cp` writes the one that runs.
        self.write("clang.sh", &format!("#!/bin/sh\n{script}"));
        assert!(Command::new("cp").arg(self.path("clang.sh")).arg(self.path("clang-22")).status().unwrap().success());
        fs::set_permissions(self.path("clang-22"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn report(&self, name: &str) -> Report {
        Report::from_json(name, self.read(name).as_bytes()).unwrap()
    }

    /// The names in a folder, hidden ones too, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The command with these arguments, which are divided as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irscope"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.root);
        command.env("CLANG", self.path("clang-22")).env("CLANGXX", self.path("clang-22"));
        command
    }

    /// What the command prints. It must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        succeed(&mut self.command(arguments))
    }

    /// What the command complains of. It must end with status 1.
    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let complaint = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(1), "`{arguments}`: {complaint}");
        complaint
    }
}

/// What a command prints. It must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` in:\n{text}");
    }
}
