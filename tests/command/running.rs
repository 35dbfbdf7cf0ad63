//! The commands that execute a program, in the interpreter.

use std::fs::File;
use std::process::Stdio;

use crate::folder::{DIVIDING, Folder, has, lacks, succeed};

/// Prints its arguments and then its standard input, and returns the number of arguments.
const ECHO: &str = "
    declare i32 @puts(ptr)
    declare i32 @getchar()
    declare i32 @putchar(i32)
    define i32 @main(i32 %argc, ptr %argv) {
    entry:
      br label %arguments
    arguments:
      %i = phi i32 [0, %entry], [%next, %print]
      %next = add i32 %i, 1
      %more = icmp slt i32 %next, %argc
      br i1 %more, label %print, label %read
    print:
      %place = getelementptr ptr, ptr %argv, i32 %next
      %word = load ptr, ptr %place
      call i32 @puts(ptr %word)
      br label %arguments
    read:
      %c = call i32 @getchar()
      %ended = icmp slt i32 %c, 0
      br i1 %ended, label %done, label %copy
    copy:
      call i32 @putchar(i32 %c)
      br label %read
    done:
      ret i32 %i
    }";

#[test]
fn arguments_input_and_status_pass_through() {
    let f = Folder::new();
    f.write("echo.ll", ECHO);
    f.write("input", "typed");
    let input = File::open(f.path("input")).unwrap();
    let output = f.command("run echo.ll one --arg=-t two --arg a.c -3").stdin(input).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "one\n-t\ntwo\na.c\n-3\ntyped");
    assert_eq!(output.status.code(), Some(5));
}

#[test]
fn every_run_of_a_search_gets_the_same_input() {
    let f = Folder::new();
    f.write("echo.ll", ECHO);
    f.write("input", "typed");
    let with_input = |arguments| succeed(f.command(arguments).stdin(File::open(f.path("input")).unwrap()));
    has(&with_input("bisect echo.ll"), &["The program is good after all"]);
    lacks(&with_input("ablate echo.ll"), &["differs"]);
    assert_ne!(with_input("ablate echo.ll"), f.run("ablate echo.ll"));
}

#[test]
fn a_search_does_not_wait_for_input_that_nobody_reads() {
    let f = Folder::new();
    let mut child = f.command("bisect sample.ll").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let _open_pipe = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn ablating_agrees_with_single_runs() {
    let f = Folder::new();
    f.run("run sample.ll --stats with.json");
    f.run("run sample.ll --disable scalars --stats without.json");
    let with = f.report("with.json").total;
    let without = f.report("without.json").total;
    let executed = without.executed.total();
    let nodes = without.alive.total();
    let row = format!(
        "\nscalars,{executed},{},{nodes},{},same\n",
        executed - with.executed.total(),
        nodes - with.alive.total()
    );
    let table = f.run("ablate sample.ll --format csv -j 3");
    has(&table, &["without,executed,executed_change,nodes,nodes_change,output\n", &row]);
    assert_eq!(table, f.run("ablate sample.ll --format csv -j 1"));

    let text = f.run("ablate sample.ll --rules");
    assert_eq!(text.lines().count(), 3 + f.report("with.json").rules().iter().count());
    has(&text, &["Without rule", "promote"]);
}

#[test]
fn a_profile_must_be_of_the_same_program() {
    let f = Folder::new();
    f.write("echo.ll", ECHO);
    f.run("run sample.ll --stats run.json");
    f.run("stats sample.ll --profile run.json -o ranked.json");
    assert_eq!(f.report("ranked.json").total.executed, f.report("run.json").total.executed);
    for command in ["stats", "report", "explain -f main"] {
        f.run(&format!("{command} sample.ll --profile run.json"));
        has(&f.fail(&format!("{command} echo.ll --profile run.json")), &["run.json: "]);
    }
}

#[test]
fn a_test_finds_the_file_however_it_is_quoted() {
    let f = Folder::new();
    f.write("odd 'name\" $HOME/.keep", "");
    let tests = [
        "grep -q udiv",
        "grep -q udiv {}",
        "grep -q udiv '{}'",
        "grep -q udiv \"{}\"",
        "test -n \"$(grep udiv '{}')\"",
    ];
    for test in tests {
        let text = succeed(
            f.command(&format!("bisect {DIVIDING} --test")).arg(test).env("TMPDIR", f.path("odd 'name\" $HOME")),
        );
        has(&text, &["rule `divide-by-multiplying` of pass `constant-operations`", "Before:", "After:"]);
    }
    assert_eq!(f.files("odd 'name\" $HOME"), [".keep"]);
}

#[test]
fn a_test_that_cannot_start_is_no_verdict() {
    let f = Folder::new();
    for test in ["no-such-command {}", "./sample.ll {}", "no-such-command {} | grep -q x", "if {}"] {
        has(&f.fail(&format!("bisect sample.ll --test '{test}'")), &["the test cannot be started"]);
    }
    has(&f.fail("bisect sample.ll --test false"), &["bad before any rewrite"]);
}

#[test]
fn a_test_that_does_not_end_is_stopped() {
    let f = Folder::new();
    has(&f.fail("bisect sample.ll --test 'sleep 1000; true' --time-limit 0.1"), &["--time-limit"]);

    f.write("div.ll", "define i32 @f(i32 %x) { %y = udiv i32 %x, 10 ret i32 %y }");
    let text = f.run("bisect div.ll -p constant-operations --test 'grep -q udiv {} || sleep 1000' --time-limit 3");
    has(&text, &["rule `divide-by-multiplying`"]);
}
