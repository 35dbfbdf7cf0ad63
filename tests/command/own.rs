//! An own command: every subcommand and option knows what it adds.
//!
//! A command takes over its process. So each call starts the tests again, for just the one that is the command.

use std::fmt;
use std::io::Write;
use std::process::{Command, ExitCode, Output};

use irscope::analysis::dataflow::FactSource;
use irscope::ir::ops::OwnOp;
use irscope::prelude::*;

use crate::folder::{Folder, has, lacks};

/// A program with an op that LLVM does not have.
pub const OWN_OP: &str = "
    fir 1
    op Nand 2 pure commutative
    function @f(i8) -> i8 {
    start:
      memory = Proj M 0 (Start)
      arguments = Proj T 2 (Start)
      x = Proj i8 0 (arguments)
      twelve = Const i8 12
      nand = Nand i8 (x, twelve)
      done = Return X (memory, nand)
    end: (done)
    }";

const SUM: &str = "
    define i32 @f(i32 %x, i32 %y) {
      %either = or i32 %y, %x
      %both = and i32 %x, %y
      %sum = add i32 %either, %both
      ret i32 %sum
    }";

irscope::op! {
    /// The complement of a bitwise and.
    Nand(left, right) PURE COMMUTATIVE => !(left & right);
}

rules! { RULES for Int:
    /// The Or counts each set bit once; the And adds the shared bits a second time.
    "and-plus-or": Add(And(x, y), Or(x, y)) => Add(x, y);
}

/// A wrong pass, which takes every sum for a constant.
fn spoil() -> Pass {
    let pass = Pass::with_settings("spoil", |g, settings| {
        for sum in g.walk_op(Op::Add) {
            g.rewrite("guess-sum", sum, |g| {
                let guess = g.constant(Value::int(g.mode(sum), settings.option("guess")));
                g.replace(sum, guess);
            });
        }
    });
    pass.option("guess", 0, "What each sum is taken for")
}

#[derive(Default)]
struct Rewrites {
    count: usize,
}

impl Hooks for Rewrites {
    fn rewrite_ended(&mut self, _: View<'_>, _: Cause) {
        self.count += 1;
    }
}

impl fmt::Display for Rewrites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "saw {} rewrites", self.count)
    }
}

struct Tally;

impl Dumper for Tally {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> irscope::Result<()> {
        Ok(write!(out, "{} rows, {} graphs", subject.report.functions.len(), subject.graphs.len())?)
    }
}

fn sums(g: View<'_>) -> NodeMap<Option<String>> {
    let mut facts = NodeMap::new(&g);
    for sum in g.nodes_of(Op::Add) {
        facts[sum] = Some("a sum".to_owned());
    }
    facts
}

#[test]
#[ignore = "the other tests start this one as the command"]
fn the_command() {
    let Ok(line) = std::env::var("OWN_COMMAND_LINE") else { return };
    let command = irscope::Command::new()
        .pipeline("bad", "light,spoil")
        .pass(spoil())
        .rules(RULES)
        .op(Nand::info())
        .observer(Rewrites::default)
        .dumper("tally", Tally)
        .analysis(FactSource::new("sums", "Which nodes are sums", sums));
    assert_eq!(command.main_with(line.split(' ')), ExitCode::SUCCESS);
}

/// All that the own command prints.
#[track_caller]
fn mine(f: &Folder, arguments: &str) -> String {
    f.write("sum.ll", SUM);
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "own::the_command", "--nocapture"]).current_dir(f.path("."));
    let Output { status, stdout, stderr } =
        command.env("OWN_COMMAND_LINE", format!("mine {arguments}")).output().unwrap();
    let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert!(status.success(), "{printed}");
    printed
}

#[test]
fn the_lists_show_the_additions() {
    let f = Folder::new();
    has(&mine(&f, "list passes"), &["spoil", "--set spoil.guess=0", "What each sum is taken for", "bad"]);
    has(&mine(&f, "list rules"), &["and-plus-or"]);
    has(&mine(&f, "list ops"), &["Nand(left, right)"]);
    has(&mine(&f, "list facts"), &["Which nodes are sums"]);
}

#[test]
fn an_own_pass_has_options_and_every_tool() {
    let f = Folder::new();
    has(&mine(&f, "opt sum.ll -p bad --set spoil.guess=77"), &["ret i32 77"]);
    has(&mine(&f, "opt sum.ll -p bad --disable spoil"), &["add i32"]);
    has(&mine(&f, "opt sum.ll -p repeat(spoil,simplify) --dump-after spoil"), &["\"f\" after spoil"]);
    has(&mine(&f, "opt sum.ll -p bad --trace - --trace-pass spoil"), &["guess-sum"]);
    has(&mine(&f, "explain sum.ll -p bad -f f"), &["spoil/guess-sum"]);
    has(&mine(&f, "report sum.ll -p bad"), &["guess-sum"]);
    has(&mine(&f, "bisect sum.ll -p bad --entry f 1 2"), &["rule `guess-sum` of pass `spoil`"]);

    let table = mine(&f, "ablate sum.ll -p bad --entry f 1 2");
    let flagged: Vec<&str> = table.lines().filter(|line| line.ends_with("output differs")).collect();
    assert!(matches!(flagged[..], [line] if line.starts_with("spoil ")), "{table}");
}

#[test]
fn own_rules_are_in_every_pipeline() {
    let f = Folder::new();
    lacks(&mine(&f, "opt sum.ll"), &["or i32"]);
    has(&mine(&f, "opt sum.ll --disable and-plus-or"), &["or i32"]);
}

#[test]
fn an_own_op_keeps_its_evaluator() {
    let f = Folder::new();
    f.write("own.fir", OWN_OP);
    has(&mine(&f, "run own.fir --entry f 10"), &["-9\n"]);
}

#[test]
fn own_observers_dumpers_and_analyses_show() {
    let f = Folder::new();
    has(&mine(&f, "stats sum.ll -p spoil"), &["saw 1 rewrites"]);
    has(&mine(&f, "stats sample.ll -p none --format tally"), &["7 rows, 7 graphs"]);
    has(&mine(&f, "dump sample.ll -p none -f gcd --format tally"), &["7 rows, 1 graphs"]);
    mine(&f, "opt sum.ll --stats s.tally --dump-after read --dump-format tally --dump-dir after");
    assert_eq!(f.read("s.tally"), "1 rows, 1 graphs");
    assert_eq!(f.read("after/f.00.read.tally"), "0 rows, 1 graphs");
    has(&mine(&f, "dump sum.ll -f f --facts sums"), &["a sum"]);
}
