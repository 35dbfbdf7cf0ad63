//! Linking: each of the linker's rules on a few lines of LLVM assembly.

mod common;

use irscope::format::link::{self, Unit};
use irscope::format::{Format, Source, llvm};
use irscope::ir::{CallFlags, Linkage};
use irscope::prelude::*;

/// The texts as the units `0.ll`, `1.ll` and so on.
fn units(texts: &[&str]) -> Vec<Unit> {
    texts.iter().enumerate().map(|(index, &text)| Unit::new(format!("{index}.ll"), Format::Llvm, text)).collect()
}

fn open(texts: &[&str]) -> irscope::Result<Source<'static>> {
    link::open("all", units(texts), ())
}

fn linked(texts: &[&str]) -> Program {
    let program = open(texts).unwrap().finish(()).unwrap();
    irscope::analysis::verify_program(&program).unwrap();
    program
}

fn refusal(texts: &[&str]) -> String {
    let outcome = open(texts).and_then(|source| source.finish(()));
    outcome.err().expect("the units are refused").to_string()
}

fn written(program: &Program) -> String {
    let mut out = Vec::new();
    llvm::write(program, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// What a function without parameters returns.
fn result(program: &Program, function: &str) -> i128 {
    Interpreter::new(program).call(program.lookup(function).unwrap(), &[]).unwrap()[0].signed()
}

fn status(program: &Program) -> i32 {
    Interpreter::new(program).main(program.lookup("main").unwrap(), &[]).unwrap()
}

fn linkage(program: &Program, name: &str) -> Linkage {
    program[program.lookup(name).unwrap()].linkage
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

const CALLS_F: &str = "declare i32 @f()\ndefine i32 @main() { %x = call i32 @f()  ret i32 %x }";

/// A definition of `f` with a linkage, which returns `value`.
fn f(linkage: &str, value: i32) -> String {
    format!("define {linkage} i32 @f() {{ ret i32 {value} }}")
}

#[test]
fn local_names_stay_apart() {
    let unit = |name: &str, value: i32| {
        format!(
            "@0 = private constant i32 {value}
             @\"a b\" = internal global ptr @0
             @f.1 = internal constant [8 x i8] c\"@f; !0 %\"
             define internal i32 @f() {{ %p = load ptr, ptr @\"a b\"  %x = load i32, ptr %p  ret i32 %x }}
             define i32 @{name}() {{ %x = call i32 @f()  ret i32 %x }}"
        )
    };
    let program = linked(&[&unit("one", 1), &unit("two", 2), CALLS_F, &f("", 3)]);
    assert_eq!(["one", "two", "main", "f"].map(|name| result(&program, name)), [1, 2, 3, 3]);
    assert_eq!(written(&program).matches("c\"@f; !0 %\"").count(), 2);
}

#[test]
fn the_strongest_definition_wins_and_else_the_first() {
    let cases = [
        ("weak", "", 2, Linkage::External),
        ("", "weak", 1, Linkage::External),
        ("weak", "weak", 1, Linkage::Weak),
        ("linkonce_odr", "linkonce_odr", 1, Linkage::LinkOnceOdr),
        ("linkonce_odr", "weak_odr", 1, Linkage::WeakOdr),
        ("available_externally", "linkonce_odr", 2, Linkage::LinkOnceOdr),
        ("available_externally", "available_externally", 1, Linkage::AvailableExternally),
    ];
    for (first, second, value, expected) in cases {
        let program = linked(&[CALLS_F, &f(first, 1), &f(second, 2)]);
        assert_eq!(result(&program, "main"), value, "{first}, {second}");
        assert_eq!(linkage(&program, "f"), expected, "{first}, {second}");
    }
}

#[test]
fn a_declaration_is_weak_only_if_all_are() {
    let weak = "declare !dbg !0 extern_weak i32 @f()\n!0 = !{}";
    assert_eq!(linkage(&linked(&[weak, weak]), "f"), Linkage::ExternWeak);
    assert_eq!(linkage(&linked(&[weak, CALLS_F]), "f"), Linkage::External);
}

#[test]
fn a_tentative_definition_gets_the_largest_size_and_alignment() {
    let small = "@x = common global i32 0, align 64";
    let large = "@x = common global [9 x i32] zeroinitializer, align 4";
    let program = linked(&["@x = weak global i32 5", small, large]);
    assert_has(&written(&program), &["@x = common global [9 x i32] zeroinitializer, align 64"]);
    assert_eq!(program.globals().count(), 1);
    assert_has(&written(&linked(&[small, "@x = global i32 7"])), &["@x = global i32 7"]);
}

#[test]
fn the_winner_meets_what_every_unit_expects() {
    let program = linked(&["@x = unnamed_addr constant i32 1", "@x = external hidden constant i32"]);
    assert_has(&written(&program), &["@x = hidden constant i32 1"]);
}

#[test]
fn an_alias_keeps_the_body_that_another_unit_overrides() {
    let aliased = format!("@g = alias i32 (), ptr @f\n{}", f("weak", 1));
    let caller = "declare i32 @g()\ndefine i32 @h() { %x = call i32 @g()  ret i32 %x }";
    let program = linked(&[&aliased, &f("", 2), CALLS_F, caller]);
    assert_eq!([result(&program, "h"), result(&program, "main")], [1, 2]);
}

/// A unit with an inline variable, whose constructor adds `step` to `@count`.
fn inline_variable(step: i32) -> String {
    format!(
        "$v = comdat any
         @v = linkonce_odr global i32 {step}, comdat
         @count = external global i32
         @llvm.global_ctors = appending global [2 x {{ i32, ptr, ptr }}] [
           {{ i32, ptr, ptr }} {{ i32 65535, ptr @init, ptr @v }}, {{ i32, ptr, ptr }} {{ i32 65535, ptr @own, ptr null }}]
         @llvm.used = appending global [1 x ptr] [ptr @init], section \"llvm.metadata\"
         define internal void @init() comdat($v) {{ call void @add(i32 {step})  ret void }}
         define internal void @own() {{ call void @add(i32 9)  ret void }}
         define internal void @add(i32 %step) {{
           %old = load i32, ptr @count  %shifted = mul i32 %old, 10  %new = add i32 %shifted, %step
           store i32 %new, ptr @count  ret void
         }}"
    )
}

#[test]
fn constructors_join_and_go_with_their_comdats() {
    let main = "@count = global i32 0\ndefine i32 @main() { %x = load i32, ptr @count  ret i32 %x }";
    let program = linked(&[&inline_variable(1), &inline_variable(2), main]);
    assert_eq!(status(&program), 199);
    let text = written(&program);
    assert_has(&text, &["@v = linkonce_odr global i32 1", "[1 x ptr] [ptr @init]"]);
    assert_eq!(text.matches("$v = comdat any").count(), 1);
}

#[test]
fn a_comdat_survives_as_a_whole() {
    let group = |members: &[&str], value: i32| {
        let member = |name| format!("define weak_odr i32 @{name}() comdat($c) {{ ret i32 {value} }}\n");
        format!("$c = comdat any\n{}", members.iter().map(member).collect::<String>())
    };
    let program = linked(&[&group(&["a", "b"], 1), &group(&["b", "a", "only_here"], 2)]);
    assert_eq!(["a", "b", "only_here"].map(|name| result(&program, name)), [1, 1, 2]);
}

#[test]
fn comdats_that_must_not_merge_get_names_of_their_own() {
    let unit = "$c = comdat nodeduplicate\n@c = internal global i32 1, comdat";
    assert_has(&written(&linked(&[unit, unit])), &["$c = comdat nodeduplicate", "$c.1 = comdat nodeduplicate"]);
}

#[test]
fn appending_arrays_of_any_spelling_join() {
    let parts = ["[1 x i8] [i8 1]", "[2 x i8] c\"\\02\\03\"", "[1 x i8] zeroinitializer", "[0 x i8] []"];
    let [a, b, c, d] = parts.map(|part| format!("@all = appending global {part}"));
    let reader = "@all = appending global [0 x i8] []\ndefine i32 @f() { %x = load i32, ptr @all  ret i32 %x }";
    assert_eq!(result(&linked(&[&a, &b, &c, &d, reader]), "f"), 0x0003_0201);
}

#[test]
fn types_merge_by_name_and_structure() {
    let unit = |function: &str, outer: &str, element: &str| {
        format!(
            "%{outer} = type {{ %inner, i8 }}
             %inner = type {{ [3 x {element}] }}
             define i64 @{function}() {{
               br label %inner
             inner:
               %end = getelementptr %{outer}, ptr null, i64 1
               %size = ptrtoint ptr %end to i64
               ret i64 %size
             }}"
        )
    };
    let program = linked(&[&unit("a", "outer", "i8"), &unit("b", "outer", "i32"), &unit("c", "outer.7", "i32")]);
    assert_eq!(["a", "b", "c"].map(|name| result(&program, name)), [4, 16, 16]);
    assert_eq!(program.preamble.types.len(), 4);
}

#[test]
fn typed_pointers_may_lead_back_to_their_type() {
    let unit =
        "%list = type { %list*, void (%list)*, [2 x %list]*, i32 }\n@head = internal global %list zeroinitializer";
    assert_eq!(linked(&[unit, unit]).preamble.types.len(), 1);
}

#[test]
fn numbered_types_are_told_from_numbered_values() {
    let unit = |function: &str, element: &str| {
        format!(
            "%0 = type {{ {element}, {element} }}
             define i64 @{function}() {{
               br label %1
             1:
               %2 = phi i64 [ 1, %0 ]
               %3 = getelementptr %0, ptr null, i64 %2
               %4 = ptrtoint ptr %3 to i64
               ret i64 %4
             }}"
        )
    };
    let program = linked(&[&unit("a", "i8"), &unit("b", "i32")]);
    assert_eq!([result(&program, "a"), result(&program, "b")], [2, 8]);
}

#[test]
fn attribute_groups_and_positions_stay_with_their_units() {
    let unit = |name: &str, attribute: &str, line: u32| {
        format!(
            "define i32 @{name}(i32 %x) #0 !dbg !1 {{ %y = add i32 %x, 1, !dbg !2  ret i32 %y }}
             attributes #0 = {{ {attribute} }}
             !0 = !DIFile(filename: \"{name}.c\", directory: \".\")
             !1 = distinct !DISubprogram(name: \"{name}\", file: !0, unit: !3)
             !3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0)
             !2 = !DILocation(line: {line}, column: 2, scope: !1)"
        )
    };
    let program = linked(&[&unit("a", "noinline", 5), &unit("b", "cold", 6)]);
    for (name, flag, position) in [("a", CallFlags::NO_INLINE, "a.c:5:2"), ("b", CallFlags::COLD, "b.c:6:2")] {
        let g = program.function(name).unwrap();
        assert_eq!(g.signature().flags & (CallFlags::NO_INLINE | CallFlags::COLD), flag);
        assert_eq!(g.source(g.nodes_of(Op::Add)[0]).unwrap(), position);
    }
}

/// A unit with one module flag.
fn flag(behaviour: u8, value: &str) -> String {
    format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 {behaviour}, !\"key\", {value}}}\n!1 = !{{!\"a\", !\"b\"}}")
}

#[test]
fn module_flags_merge_as_they_ask() {
    let cases = [
        (flag(1, "i32 3"), flag(1, "i32 3"), "i32 3}"),
        (flag(2, "i32 3"), flag(2, "i32 4"), "i32 3}"),
        (flag(1, "i32 3"), flag(4, "i32 4"), "i32 4}"),
        (flag(7, "i32 3"), flag(7, "i32 10"), "i32 10}"),
        (flag(8, "i32 3"), flag(8, "i32 2"), "i32 2}"),
        (flag(8, "i32 3"), "!llvm.module.flags = !{}".to_owned(), "i32 0}"),
        (flag(5, "!{!\"a\"}"), flag(5, "!1"), "!{!\"a\", !\"a\", !\"b\"}"),
        (flag(6, "!{!\"a\"}"), flag(6, "!1"), "!{!\"a\", !\"b\"}"),
    ];
    for (first, second, value) in cases {
        let text = written(&linked(&[&first, &second]));
        assert_has(&text, &[value]);
        assert_eq!(text.matches("!\"key\"").count(), 1, "{text}");
    }
}

#[test]
fn assembly_and_linker_options_join() {
    let unit = |word: &str| format!("module asm \"# {word}\"\n!llvm.linker.options = !{{!0}}\n!0 = !{{!\"-l{word}\"}}");
    let text = written(&linked(&[&unit("one"), &unit("two")]));
    assert_has(&text, &["module asm \"# one\"\nmodule asm \"# two\"", "-lone", "-ltwo"]);
}

#[test]
fn a_local_symbol_that_assembly_names_keeps_its_name() {
    let pinned = format!("module asm \"jmp f\"\n{}", f("internal", 2));
    assert_eq!(result(&linked(&[&f("internal", 1), &pinned]), "f"), 2);
    assert_has(&refusal(&[&f("", 1), &pinned]), &["assembly names it", "in 0.ll and in 1.ll"]);
}

#[test]
fn a_clash_names_both_files() {
    let cases = [
        (f("", 1), f("", 2), "`f` is defined twice"),
        ("@x = thread_local global i8 0".into(), "@x = external global i8".into(), "thread-local"),
        ("target triple = \"x86_64-pc-linux\"".into(), "target triple = \"i386-pc-linux\"".into(), "targets"),
        ("target datalayout = \"e\"".into(), "target datalayout = \"E\"".into(), "data layouts"),
        (flag(1, "i32 2"), flag(1, "i32 4"), "module flag"),
    ];
    for (first, second, reason) in cases {
        assert_has(&refusal(&["", &first, &second]), &["1.ll", "2.ll", reason]);
    }
}

#[test]
fn an_error_names_the_line_of_its_unit() {
    let before = format!("; a comment\n{}\n\n", f("weak", 2).replace('{', "{\n"));
    let cases = [
        ("define void @g() {\n  frobnicate\n}", "1.ll:6:3: expected an instruction"),
        ("@x = global i32 frobnicate", "1.ll:5:"),
        ("@x = global ptr @main", "1.ll:5:17: `@main` is not defined"),
        ("%t = type { %t }", "1.ll:5:1: the type `%t` contains itself"),
        ("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"key\", !0}", "1.ll:6:23: this module flag is too large"),
    ];
    for (bad, message) in cases {
        let first = format!("{}\ndefine void @main() {{ ret void }}", f("", 1));
        assert_has(&refusal(&[&first, &format!("{before}{bad}"), CALLS_F.lines().next().unwrap()]), &[message]);
    }
}

#[test]
fn damaged_units_never_panic() {
    let unit =
        format!("%t = type {{ i8, [2 x %t]* }}\n@g = alias i8, ptr @v\n{}\n{}", inline_variable(1), flag(5, "!1"));
    let mut refused = 0;
    for cut in 0..unit.len() {
        for damaged in [unit[..cut].to_owned(), [&unit[..cut], &unit[cut + 1..]].concat()] {
            refused += usize::from(open(&[&damaged, &unit]).and_then(|source| source.finish(())).is_err());
        }
    }
    assert!(refused > unit.len() / 2);
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let [first, second] = [inline_variable(1), inline_variable(2)];
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(written(&linked(&[&windows(&first), &windows(&second)])), written(&linked(&[&first, &second])));
}

#[test]
fn other_formats_link_too() {
    let library = irscope::format::text::to_string(&linked(&[&f("", 4)]));
    let units = vec![Unit::new("main.ll", Format::Llvm, CALLS_F), Unit::new("f.fir", Format::Text, library)];
    assert_eq!(status(&link::open("all", units, ()).unwrap().finish(()).unwrap()), 4);
}

#[test]
fn the_books_balance_on_any_number_of_threads() {
    let texts = [&inline_variable(1), &inline_variable(2), CALLS_F, &f("linkonce_odr", 1), &f("linkonce_odr", 1)];
    let [serial, parallel] = [1, 4].map(|threads| {
        common::on_threads(threads, || {
            let mut stats = Stats::default();
            let source = link::open("all", units(&texts), &mut stats).unwrap();
            let (program, _) = Pipeline::standard().read_and_run(source, &mut stats).unwrap();
            let report = stats.report(&program);
            common::assert_books_balance(&report);
            assert_eq!(report.functions.len(), 7, "a definition that loses is never read");
            written(&program)
        })
    });
    assert_eq!(serial, parallel);
}

#[test]
fn internalizing_leaves_main_the_exports_and_what_the_system_calls() {
    let library = "$inline = comdat any
        @count = hidden global i32 0
        define linkonce_odr void @inline() comdat { ret void }
        define available_externally void @copy() { ret void }
        define void @exported() { ret void }
        define ptr @malloc(i64 %size) { ret ptr null }
        declare void @elsewhere()";
    let mut source = open(&[CALLS_F, &f("weak", 1), library]).unwrap();
    assert_eq!(link::internalize(&mut source, |name| name.as_bytes() == b"exported").unwrap(), 3);
    let program = source.finish(()).unwrap();
    let local = program.globals().filter(|(_, global)| global.linkage.is_local());
    let local: Vec<String> = local.map(|(_, global)| global.name.to_string()).collect();
    assert_eq!(local, ["f", "count", "inline"]);
    assert_has(&written(&program), &["@count = internal global i32 0", "define internal void @inline() {"]);
}
