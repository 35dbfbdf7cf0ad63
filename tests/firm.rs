//! libFirm's format: what becomes of each property of an entity, and how structs are passed.

mod common;

use std::fmt::Write;

use irscope::format::{Format, llvm};
use irscope::ir::{CallFlags, Global, GlobalFlags, Linkage};
use irscope::prelude::*;

/// The numbers of the types that every [`File`] has.
const INT: u32 = 1;
const LONG: u32 = 2;
const CHAR: u32 = 3;
const FLOAT: u32 = 4;
const DOUBLE: u32 = 5;
const LONG_DOUBLE: u32 = 6;
const POINTER: u32 = 7;
const PROCEDURE: u32 = 8;
const GLOBAL: u32 = 10;
const THREAD_LOCAL: u32 = 11;
const CONSTRUCTORS: u32 = 12;
const OWN_SEGMENT: u32 = 13;

const HEAD: &str = r#"modes {
    int_mode "Bs" twos_complement 8 1 32
    int_mode "Is" twos_complement 32 1 32
    int_mode "Ls" twos_complement 64 1 64
    float_mode "F" ieee754 8 23 0
    float_mode "D" ieee754 11 52 0
    float_mode "E" x86_extended_float 15 64 0
    reference_mode "P" twos_complement 64 64 "Ls" 1
}
typegraph {
    type 1 primitive 4 4 layout_fixed 2 "Is"
    type 2 primitive 8 8 layout_fixed 2 "Ls"
    type 3 primitive 1 1 layout_fixed 2 "Bs"
    type 4 primitive 4 4 layout_fixed 2 "F"
    type 5 primitive 8 8 layout_fixed 2 "D"
    type 6 primitive 16 16 layout_fixed 2 "E"
    type 7 pointer 8 8 layout_fixed 2 1
    type 8 method 0 1 layout_fixed 2 0 0 0 0 0
    type 9 class 0 0 layout_undefined 5 "<frame_type>"
    type 10 segment 0 0 layout_undefined 1 "GlobalType"
    type 11 segment 0 0 layout_undefined 1 "ThreadLocal"
    type 12 segment 0 0 layout_undefined 1 "Constructors"
    type 13 segment 0 0 layout_undefined 9 "table"
"#;

const SEGMENTS: &str = "program {
    segment_type global 10
    segment_type thread_local 11
    segment_type constructors 12
}";

/// A file under construction.
#[derive(Default)]
struct File {
    typegraph: String,
    graphs: String,
    constants: String,
    records: u32,
}

impl File {
    /// Adds a record to the `typegraph`, and gives its number.
    fn record(&mut self, kind: &str, rest: &str) -> u32 {
        self.records += 1;
        let number = 1000 + self.records;
        writeln!(self.typegraph, "{kind} {number} {rest}").unwrap();
        number
    }

    fn variable(&mut self, name: &str, words: &str, owner: u32, tail: &str) {
        self.record("entity", &format!(r#""{name}" "{name}" {words} {INT} {owner} volatility_non_volatile {tail}"#));
    }

    fn function(&mut self, name: &str, words: &str, ty: u32, properties: u32) -> u32 {
        self.record(
            "method",
            &format!(r#""{name}" "{name}" {words} {ty} {GLOBAL} volatility_non_volatile {properties}"#),
        )
    }

    /// Gives a struct its members: types with their offsets.
    fn members(&mut self, owner: u32, members: &[(u32, u32)]) {
        for (ty, offset) in members {
            let member = format!(r#""m" "m" external [] {ty} {owner} volatility_non_volatile {offset} 0 0"#);
            self.record("compound_member", &member);
        }
    }

    fn method_type(&mut self, params: &[u32], result: u32) -> u32 {
        let types: String = params.iter().map(|ty| format!("{ty} ")).collect();
        self.record("type", &format!("method 0 1 layout_fixed 2 0 0 {} 1 0 {types}{result}", params.len()))
    }

    /// Gives a function one block. There 22 is the block, 26 memory and 27 the arguments, and 70 must return.
    fn define(&mut self, function: u32, nodes: &str) {
        let anchors = "Anchor 20 [21 22 23 24 ]\nBlock 21 [70 ]\nBlock 22 []\nEnd 23 []\nStart 24";
        let start = "Proj 26 24 \"M\" 0\nProj 27 24 \"T\" 2";
        writeln!(self.graphs, "irg {function} 9 {{\n{anchors}\n{start}\n{nodes}\n}}").unwrap();
    }

    fn text(&self) -> String {
        let File { typegraph, graphs, constants, .. } = self;
        format!("{HEAD}{typegraph}}}\n{graphs}constirg 99 {{\n{constants}}}\n{SEGMENTS}")
    }

    fn read(&self) -> irscope::Result<Program> {
        Format::Firm.read("test.ir", self.text(), ())
    }

    fn global(&self, name: &str) -> Global {
        let program = self.read().unwrap();
        program[program.lookup(name).unwrap()].clone()
    }
}

fn written(program: &Program) -> irscope::Result<String> {
    let mut out = Vec::new();
    llvm::write(program, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

#[track_caller]
fn assert_writes(file: &File, parts: &[&str]) {
    let mut program = file.read().unwrap();
    Pipeline::standard().verifying(true).run(&mut program, ()).unwrap();
    let text = written(&program).unwrap();
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

const ZERO: &str = "initializer IR_INITIALIZER_NULL";
const ONE: &str = "initializer IR_INITIALIZER_TARVAL \"Is\" 1";
const RETURN: &str = "Return 70 22 26 []";

#[test]
fn each_linkage_has_its_counterpart() {
    let cases = [
        ("external []", ONE, Linkage::External),
        ("external []", "none", Linkage::External),
        ("local []", ONE, Linkage::Internal),
        ("local []", "none", Linkage::Internal),
        ("private [merge ]", ZERO, Linkage::Private),
        ("external [weak ]", ONE, Linkage::Weak),
        ("external [weak ]", "none", Linkage::ExternWeak),
        ("external [merge ]", ZERO, Linkage::Common),
        ("external [merge ]", ONE, Linkage::Weak),
        ("external [constant merge ]", ZERO, Linkage::Weak),
        ("external [garbage_collect ]", ONE, Linkage::External),
        ("external [garbage_collect merge ]", ONE, Linkage::LinkOnceOdr),
        ("external [weak garbage_collect ]", ONE, Linkage::LinkOnce),
        ("external [no_codegen ]", ONE, Linkage::AvailableExternally),
    ];
    for (words, tail, linkage) in cases {
        let mut file = File::default();
        file.variable("x", words, GLOBAL, tail);
        assert_eq!(file.global("x").linkage, linkage, "{words} {tail}");
    }
}

#[test]
fn visibility_segments_and_hidden_users_are_written() {
    let mut file = File::default();
    file.variable("hidden", "external_private []", GLOBAL, ONE);
    file.variable("protected", "external_protected []", GLOBAL, ONE);
    file.variable("each", "external []", THREAD_LOCAL, "none");
    file.variable("listed", "local []", OWN_SEGMENT, ONE);
    let used = file.function("used", "local [hidden_user ]", PROCEDURE, 0);
    file.define(used, RETURN);
    assert_writes(&file, &["@hidden = hidden ", "@protected = protected ", "@each = external thread_local "]);
    assert_writes(&file, &["section \"table\"", "define internal void @used()", "@llvm.compiler.used"]);
}

#[test]
fn constructors_are_listed() {
    let mut file = File::default();
    let function = file.function("first", "local []", PROCEDURE, 0);
    file.define(function, RETURN);
    file.constants = format!("Address 500 {function}\n");
    let pointer = format!("\"p\" \"\" private [] {POINTER} {CONSTRUCTORS} volatility_non_volatile");
    file.record("entity", &format!("{pointer} initializer IR_INITIALIZER_CONST 500"));
    assert!(file.global("llvm.global_ctors").flags.contains(GlobalFlags::LISTS_CONSTRUCTORS));
    assert_writes(&file, &["i32 65535, ptr @first", "define internal void @first()"]);
}

#[test]
fn a_volatile_variable_is_never_constant() {
    let mut file = File::default();
    file.record("entity", &format!(r#""x" "x" local [constant ] {INT} {GLOBAL} volatility_is_volatile {ONE}"#));
    assert_writes(&file, &["@x = internal global"]);
}

#[test]
fn method_properties_become_flags() {
    let cases = [
        (2 | 8 | 64 | 256, CallFlags::empty()),
        (1, CallFlags::READ_ONLY),
        (4, CallFlags::NO_RETURN),
        (16, CallFlags::NO_UNWIND),
        (32, CallFlags::NAKED),
        (128, CallFlags::RETURNS_TWICE),
        (512, CallFlags::ALWAYS_INLINE),
        (512 | 1024, CallFlags::NO_INLINE),
        (2048, CallFlags::INLINE_HINT),
    ];
    for (properties, flags) in cases {
        let mut file = File::default();
        file.function("own", "external []", PROCEDURE, properties);
        let ty = file.record("type", &format!("method 0 1 layout_fixed 2 0 {properties} 0 0 0"));
        file.function("inherited", "external []", ty, 0);
        let program = file.read().unwrap();
        for (_, global) in program.globals() {
            assert_eq!(program.context()[global.signature().unwrap()].flags, flags, "{properties}");
        }
    }
}

#[test]
fn a_call_that_writes_nothing_need_not_pass_its_memory_on() {
    let mut file = File::default();
    let ty = file.method_type(&[], INT);
    let reader = file.function("reader", "external []", ty, 1);
    let function = file.function("f", "external []", ty, 0);
    let call = format!("Address 30 {reader}\nCall 31 22 26 30 {ty} op_pin_state_floats nothrow []");
    file.define(function, &format!("{call}\nProj 32 31 \"T\" 1\nProj 33 32 \"Is\" 0\nReturn 70 22 26 [33 ]"));
    assert_writes(&file, &["call i32 @reader()"]);
}

#[test]
fn a_call_that_never_returns_hangs_on_end() {
    let mut file = File::default();
    let abort = file.function("abort", "external []", PROCEDURE, 4);
    let function = file.function("f", "external []", PROCEDURE, 0);
    let call = format!("Address 30 {abort}\nCall 31 22 26 30 {PROCEDURE} op_pin_state_pinned nothrow []");
    file.define(function, &format!("{call}\nBad 70 \"X\""));
    file.graphs = file.graphs.replace("End 23 []", "End 23 [31 22 ]");
    assert_writes(&file, &["call void @abort()", "unreachable"]);
}

#[test]
fn a_call_that_throws_is_read_but_not_written() {
    let mut file = File::default();
    let thrower = file.function("thrower", "external []", PROCEDURE, 0);
    let function = file.function("f", "external []", PROCEDURE, 0);
    let call = format!("Address 30 {thrower}\nCall 31 22 26 30 {PROCEDURE} op_pin_state_pinned throw []");
    let ways = "Proj 32 31 \"M\" 0\nProj 33 31 \"X\" 2\nProj 34 31 \"X\" 3";
    let blocks = "Block 40 [33 ]\nJmp 41 40\nBlock 42 [34 ]\nJmp 43 42\nBlock 44 [41 43 ]";
    file.define(function, &format!("{call}\n{ways}\n{blocks}\nReturn 70 44 32 []"));
    let outcome = written(&file.read().unwrap());
    assert!(outcome.unwrap_err().to_string().contains("cannot be written as LLVM"));
}

#[test]
fn what_we_do_not_know_is_refused_by_name() {
    let cases = [
        ("external [sticky ]", 0, "linkage `sticky`"),
        ("faint []", 0, "visibility `faint`"),
        ("external []", 1 << 20, "method properties 1048576"),
    ];
    for (words, properties, message) in cases {
        let mut file = File::default();
        file.function("f", words, PROCEDURE, properties);
        let error = file.read().err().unwrap().to_string();
        assert!(error.starts_with("test.ir:24:") && error.contains(message), "{error}");
    }
}

#[test]
fn a_program_for_an_unknown_machine_is_read_but_not_written() {
    let mut file = File::default();
    let function = file.function("f", "external []", PROCEDURE, 0);
    file.define(function, RETURN);
    let text = file.text().replace("64 64 \"Ls\" 1", "32 32 \"Is\" 1");
    let program = Format::Firm.read("test.ir", text, ()).unwrap();
    assert!(written(&program).unwrap_err().to_string().contains("calling convention"));
}

/// A struct, as C declares it and as libFirm lays it out.
struct Passed {
    members: &'static str,
    size: u32,
    align: u32,
    layout: &'static [(u32, u32)],
    /// LLVM's type for it as a parameter.
    parameter: &'static str,
}

#[rustfmt::skip]
const STRUCTS: [Passed; 9] = [
    Passed { members: "char a, b, c;", size: 3, align: 1, layout: &[(CHAR, 0), (CHAR, 1), (CHAR, 2)], parameter: "<{ i24 }>" },
    Passed { members: "int a; float b;", size: 8, align: 4, layout: &[(INT, 0), (FLOAT, 4)], parameter: "<{ i64 }>" },
    Passed { members: "float a, b, c;", size: 12, align: 4, layout: &[(FLOAT, 0), (FLOAT, 4), (FLOAT, 8)], parameter: "<{ double, float }>" },
    Passed { members: "double a; long b;", size: 16, align: 8, layout: &[(DOUBLE, 0), (LONG, 8)], parameter: "<{ double, i64 }>" },
    Passed { members: "long a, b;", size: 16, align: 8, layout: &[(LONG, 0), (LONG, 8)], parameter: "<{ i64, i64 }>" },
    Passed { members: "union { double d; int i; } a;", size: 8, align: 8, layout: &[(DOUBLE, 0), (INT, 0)], parameter: "<{ i64 }>" },
    Passed { members: "long double a;", size: 16, align: 16, layout: &[(LONG_DOUBLE, 0)], parameter: "ptr byval" },
    Passed { members: "long a, b, c;", size: 24, align: 8, layout: &[(LONG, 0), (LONG, 8), (LONG, 16)], parameter: "ptr byval" },
    Passed { members: "char a; int b __attribute__((packed));", size: 5, align: 1, layout: &[(CHAR, 0), (INT, 1)], parameter: "ptr byval" },
];

/// A file in which `ours(longs.., s, long)` returns `theirs` of the same arguments.
fn forwarding(passed: &Passed, longs: usize) -> File {
    let mut file = File::default();
    let structure = file.record("type", &format!("struct {} {} layout_fixed 3 NULL", passed.size, passed.align));
    let params = [&vec![LONG; longs][..], &[structure, LONG]].concat();
    let ty = file.method_type(&params, structure);
    let theirs = file.function("theirs", "external []", ty, 0);
    let ours = file.function("ours", "external []", ty, 0);
    // As in libFirm's own files, they come after the functions.
    file.members(structure, passed.layout);
    let mut nodes = format!("Address 30 {theirs}\n");
    let mut arguments = String::new();
    for (index, &param) in params.iter().enumerate() {
        let mode = if param == LONG { "Ls" } else { "P" };
        writeln!(nodes, "Proj {} 27 \"{mode}\" {index}", 40 + index).unwrap();
        write!(arguments, "{} ", 40 + index).unwrap();
    }
    writeln!(nodes, "Call 31 22 26 30 {ty} op_pin_state_pinned nothrow [{arguments}]").unwrap();
    nodes += "Proj 32 31 \"M\" 0\nProj 33 31 \"T\" 1\nProj 34 33 \"P\" 0\nReturn 70 22 32 [34 ]";
    file.define(ours, &nodes);
    file
}

#[test]
fn small_structs_travel_in_registers_while_there_are_enough() {
    for passed in &STRUCTS {
        assert_writes(&forwarding(passed, 0), &[&format!("@theirs({}", passed.parameter)]);
    }
    let pair = &STRUCTS[4];
    assert_writes(&forwarding(pair, 4), &["@theirs(i64, i64, i64, i64, <{ i64, i64 }>, i64)"]);
    assert_writes(&forwarding(pair, 5), &["@theirs(i64, i64, i64, i64, i64, ptr byval"]);
}

#[test]
#[ignore = "needs clang"]
fn structs_pass_between_our_code_and_that_of_c() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("theirs.c");
    for passed in &STRUCTS {
        for longs in [0, 4, 5] {
            let params: String = (0..longs).map(|index| format!("long p{index}, ")).collect();
            let arguments = "1, ".repeat(longs);
            let text = format!(
                "#include <string.h>
                 typedef struct {{ {members} }} S;
                 S ours({params}S, long);
                 S theirs({params}S s, long last) {{ *(char *)&s += last; return s; }}
                 int main(void) {{
                     S s;
                     memcpy(&s, \"abcdefg\\377ijklmnopqrstuvwxyz\", sizeof s);
                     S back = ours({arguments}s, 2);
                     *(char *)&s += 2;
                     return memcmp(&s, &back, _Alignof(S) == 16 ? 10 : sizeof s) != 0;
                 }}",
                members = passed.members
            );
            std::fs::write(&source, text).unwrap();
            let program = forwarding(passed, longs).read().unwrap();
            let executable = irscope::native::Executable::plain(&program, &[source.clone().into()]).unwrap();
            assert!(executable.command().status().unwrap().success(), "{} after {longs} integers", passed.members);
        }
    }
}

#[test]
fn the_kinds_of_node_that_front_ends_rarely_emit_are_read() {
    let (program, _) = common::check("default", Format::Firm, &common::read("tests/data/kinds.ir"), ());
    assert_eq!(common::results(&program), [17, 17, 16, 17, 18, 20].map(|result| vec![Value::from(result)]));
    assert!(written(&program).unwrap_err().to_string().contains("cannot be written as LLVM"));
}
