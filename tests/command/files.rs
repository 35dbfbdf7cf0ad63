//! No file gets lost: status 0 means that every output was written, and no input was replaced.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::folder::{Folder, SAMPLE, has, succeed};
use crate::own::OWN_OP;

/// Each option that writes a file, in a command that reads `sample.ll`.
const WRITERS: [&str; 11] = [
    "stats sample.ll -o",
    "stats sample.ll --trace",
    "stats sample.ll --timeline",
    "stats . -o",
    "opt sample.ll --emit fir -o",
    "opt sample.ll --stats",
    "run sample.ll --stats",
    "dump sample.ll -f main -o",
    "explain sample.ll -f main -o",
    "report sample.ll -o",
    "bisect sample.ll -o",
];

fn closed_pipe() -> io::PipeWriter {
    let (_reader, writer) = io::pipe().unwrap();
    writer
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let f = Folder::new();
    symlink("sample.ll", f.path("soft")).unwrap();
    fs::hard_link(f.path("sample.ll"), f.path("hard")).unwrap();
    for writer in WRITERS {
        for name in ["sample.ll", "./sample.ll", "new/../sample.ll", "soft", "hard"] {
            has(&f.fail(&format!("{writer} {name}")), &["is the same file as the input"]);
        }
    }
    assert_eq!(f.read("sample.ll"), SAMPLE);
    assert_eq!(f.files("."), ["hard", "sample.ll", "soft"]);
}

#[test]
fn reports_sources_and_redirected_files_are_inputs_too() {
    let f = Folder::new();
    f.run("run sample.ll --stats run.json");
    has(&f.fail("diff run.json run.json -o run.json"), &["the input run.json"]);
    has(&f.fail("stats sample.ll --profile run.json -o run.json"), &["the input run.json"]);
    f.write("header.h", "int f(void);");
    has(&f.fail("opt sample.ll -o header.h"), &["would replace a source file"]);
    f.write("after/main.00.read.fir", &f.run("opt sample.ll --emit fir"));
    has(&f.fail("stats after/main.00.read.fir --dump-after read --dump-dir after"), &["the same file"]);

    let redirected = File::open(f.path("sample.ll")).unwrap();
    assert!(!f.command("stats - -o sample.ll").stdin(redirected).output().unwrap().status.success());
    assert_eq!(f.read("sample.ll"), SAMPLE);
}

#[test]
fn a_program_can_be_optimised_in_place() {
    let f = Folder::new();
    f.run("opt sample.ll -o sample.ll");
    assert_ne!(f.read("sample.ll"), SAMPLE);
    assert_eq!(f.run("run sample.ll"), "21 45 1001 3\n");
}

#[test]
fn two_outputs_are_never_one_file() {
    let f = Folder::new();
    symlink("out", f.path("dangling")).unwrap();
    for outputs in ["-o out --stats out", "-o out --trace dangling", "--timeline a/../out --stats ./out"] {
        has(&f.fail(&format!("opt sample.ll {outputs}")), &["is the same file as"]);
    }
    let redirected = File::create(f.path("out")).unwrap();
    assert!(!f.command("opt sample.ll --stats out").stdout(redirected).output().unwrap().status.success());
    f.run("opt sample.ll -o /dev/null --stats /dev/null");
}

#[test]
fn an_output_goes_through_links_and_into_new_folders() {
    let f = Folder::new();
    symlink("deep/down/out.ll", f.path("link.ll")).unwrap();
    f.run("opt sample.ll -o link.ll --stats other/folder/s.json");
    has(&f.read("deep/down/out.ll"), &["@main"]);
    assert!(f.path("link.ll").is_symlink());
    assert_eq!(f.report("other/folder/s.json").functions.len(), 7);
}

#[test]
fn a_closed_pipe_costs_no_other_output() {
    let f = Folder::new();
    let output = f.command("opt sample.ll --stats s.json").stdout(closed_pipe()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert_eq!(f.report("s.json").functions.len(), 7);

    succeed(f.command("opt sample.ll --trace - -o a.ll").stdout(closed_pipe()));
    succeed(f.command("opt sample.ll --dump-after all -o b.ll").stderr(closed_pipe()));
    has(&f.read("a.ll"), &["@main"]);
    assert_eq!(f.read("a.ll"), f.read("b.ll"));

    let output = f.command("run sample.ll --stats run.json").stdout(closed_pipe()).output().unwrap();
    assert_eq!(output.status.code(), Some(141));
    assert!(f.report("run.json").total.executed.total() > 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_error_names_the_file() {
    let f = Folder::new();
    for writer in WRITERS {
        has(&f.fail(&format!("{writer} /dev/full")), &["/dev/full: "]);
        has(&f.fail(&format!("{writer} sample.ll/below")), &["sample.ll/below: "]);
    }
    for arguments in ["opt sample.ll", "run sample.ll", "list rules"] {
        let output = f.command(arguments).stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        has(&String::from_utf8_lossy(&output.stderr), &["output: "]);
    }
}

#[test]
fn a_failure_leaves_the_old_output() {
    let f = Folder::new();
    f.write("bad.ll", "define void @f() {\n  frobnicate\n}");
    f.write("old.ll", "old");
    has(&f.fail("opt bad.ll -o old.ll"), &["bad.ll:2:3: expected an instruction, found `frobnicate`"]);
    f.write("own.fir", OWN_OP);
    has(&f.fail("opt own.fir -o old.ll"), &["cannot be written as LLVM"]);
    assert_eq!(f.read("old.ll"), "old");
    assert_eq!(f.files("."), ["bad.ll", "old.ll", "own.fir", "sample.ll"]);
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let f = Folder::new();
    // The dumps fill the pipe, so the command is stuck with its trace begun.
    let arguments = "opt sample.ll -j 1 --trace out/t.jsonl --dump-after all --dump-format dot";
    let mut child = f.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut dumps = child.stderr.take().unwrap();
    dumps.read_exact(&mut [0]).unwrap();
    assert_eq!(f.files("out").len(), 1);

    succeed(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(f.files("out").is_empty());
}

#[test]
fn nothing_in_a_folder_counts_twice() {
    let f = Folder::new();
    f.run("stats sample.ll -o reports/a.json");
    f.run("stats reports -o reports/all.json");
    f.run("stats reports -o reports/all.json");
    assert_eq!(f.report("reports/all.json").functions.len(), 7);

    f.run("opt sample.ll -p none -o sample.fir");
    f.run("stats . -o both.json");
    assert_eq!(f.report("both.json").functions.len(), 7);
}
