//! The readers on good, odd and broken input, and the `.fir` format.

mod common;

use irscope::Error;
use irscope::format::{llvm, text};
use irscope::ir::{CallFlags, GlobalFlags};
use irscope::prelude::*;
use rayon::prelude::*;

const SAMPLES: [&str; 10] = [
    "tests/data/promises.ll",
    "tests/data/version2.fir",
    "examples/sample.ll",
    "tests/data/refusals.ll",
    "tests/data/unwinding.ll",
    "tests/data/odd.ll",
    "tests/llvm/carried.ll",
    "tests/data/kinds.ir",
    "tests/data/version1.fir",
    "tests/passes/read-a-constant.fir",
];

fn to_llvm(program: &Program) -> irscope::Result<String> {
    let mut out = Vec::new();
    llvm::write(program, &mut out)?;
    Ok(String::from_utf8_lossy(&out).into_owned())
}

fn format_of(file: &str) -> Format {
    Format::of_path(file.as_ref()).unwrap()
}

#[test]
fn the_text_format_loses_nothing() {
    for file in SAMPLES.into_iter().chain(["tests/data/names.ll"]) {
        let program = load(common::path(file), ()).unwrap();
        let written = text::to_string(&program);
        let again = text::parse(&written).unwrap();
        assert_eq!(text::to_string(&again), written, "{file}");
        assert_eq!(Stats::default().report(&again).total, Stats::default().report(&program).total, "{file}");
        for ((_, old), (_, new)) in program.globals().zip(again.globals()) {
            assert_eq!(old.flags, new.flags, "{file}: {}", old.name);
        }
        for (old, new) in program.graphs().zip(again.graphs()) {
            assert_eq!(old.signature().environment, new.signature().environment, "{file}: {}", old.name());
            assert_eq!(old.unmodelled(), new.unmodelled(), "{file}: {}", old.name());
        }
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    for file in SAMPLES {
        let read = |text: &str| text::to_string(&format_of(file).read(file, text, ()).unwrap());
        let clean = common::read(file);
        assert_eq!(read(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))), read(&clean), "{file}");
        assert_eq!(read(&clean.replace('\n', "\r")), read(&clean), "{file}");
    }
}

#[test]
fn stored_files_of_version_1_open_whole() {
    let stored = common::read("tests/data/version1.fir");
    assert_eq!(text::to_string(&text::parse(&stored).unwrap()), stored.replacen("fir 1", "fir 2", 1));
}

#[test]
fn stored_files_of_version_2_open_whole() {
    let stored = common::read("tests/data/version2.fir");
    assert_eq!(text::to_string(&text::parse(&stored).unwrap()), stored);
}

const EMPTY_BODY: &str = "{ memory = Proj M 0 (Start) done = Return X (memory) end: (done) }";

#[test]
fn a_stored_file_gets_the_facts_that_its_text_implies() {
    let stored = format!(
        r#"fir 1
        constant @k i32 = 0 before " externally_initialized"
        function @f() attributes " \22denormal-fp-math\22=\22preserve-sign\22" {EMPTY_BODY}"#
    );
    let program = text::parse(&stored).unwrap();
    assert!(program[program.lookup("k").unwrap()].flags.contains(GlobalFlags::EXTERNALLY_INITIALIZED));
    assert!(program.function("f").unwrap().signature().flags.contains(CallFlags::FLUSHES_DENORMALS));
}

#[test]
fn a_stored_file_says_whose_its_marks_are() {
    let has_default_marks =
        |program: &Program| program.function("f").unwrap().signature().without_default_marks().is_some();
    let before_the_word = text::parse(&format!("fir 1 function @f() no_inline opt_none {EMPTY_BODY}")).unwrap();
    assert!(has_default_marks(&before_the_word));

    let authors = Format::Llvm.read("it", "define void @f() noinline optnone { ret void }", ()).unwrap();
    assert!(!has_default_marks(&text::parse(&text::to_string(&authors)).unwrap()));
}

#[test]
fn layouts_decide_offsets_and_byte_order() {
    for (layout, expected) in [("e-i64:64", 0x0807), ("E-i64:64", 0x0801), ("e-p:32:32", 0x0407)] {
        let text = format!(
            r#"target datalayout = "{layout}"
            define i32 @f(i32 %x) {{
              %p = alloca i32
              store i32 16909063, ptr %p
              %byte = load i8, ptr %p
              %low = zext i8 %byte to i32
              %field = getelementptr {{ i8, i64 }}, ptr null, i32 0, i32 1
              %offset = ptrtoint ptr %field to i32
              %high = shl i32 %offset, 8
              %both = or i32 %high, %low
              ret i32 %both
            }}"#
        );
        let (program, _) = common::check("default", Format::Llvm, &text, ());
        assert_eq!(common::results(&program)[0], [expected.into()], "{layout}");
    }
}

#[test]
fn every_kind_of_libfirm_node_is_read() {
    let (program, _) = common::check("default", Format::Firm, &common::read("tests/data/kinds.ir"), ());
    assert_eq!(common::results(&program), [17, 17, 16, 17, 18, 20].map(|result| vec![Value::from(result)]));
}

fn assert_refused(format: Format, text: &str, line: usize, words: &str) {
    let Err(Error::Input(error)) = format.read("bad", text, ()) else { panic!("{text} was read") };
    assert!(error.message.contains(words) && error.line == line, "{error}");
}

#[test]
fn bad_llvm_names_its_line() {
    let deep = format!("@x = global {}i8{}", "[1 x ".repeat(5000), "]".repeat(5000));
    let stray_use =
        "define i8 @f(i1 %c) { br i1 %c, label %a, label %b\na: %x = add i8 1, 1 br label %b\nb: ret i8 %x }";
    let cases = [
        ("define i32 @f() {\n ret i32 %x\n}", 2, "not defined"),
        ("define void @f(i32 %x) {\n %x = add i32 1, 1\n ret void }", 2, "defined twice"),
        ("declare void @f()\ndeclare void @f()", 2, "defined twice"),
        ("define i32 @f(i64 %x) {\n\n ret i32 %x }", 3, "mismatched types"),
        ("define i32 @f() {\n %x = add i32 %x, 1 ret i32 %x }", 2, "before its use"),
        (stray_use, 3, "every path"),
        ("\n%a = type { i8, %a }", 2, "contains itself"),
        ("define void @f() {\n ret void", 1, "never closed"),
        ("define void @f() {\n /* ret void }", 1, "never closed"),
        ("\n@x = global [99999999999999999 x i64] zeroinitializer", 2, "2^48"),
        ("\ndeclare void @f(i8* sret)", 2, "the type of `sret`"),
        ("\ntarget datalayout = \"p:128:128:128:64\"", 2, "plain bits"),
        ("\ntarget triple = \"m68k-linux\"", 2, "needs a `target datalayout`"),
        ("\n@x = global i8 0, !mine !7", 2, "metadata is not defined"),
        (&deep, 1, "nested deeper"),
        ("\u{7f}ELF\0\0", 1, "the byte 0x7f"),
    ];
    for (text, line, words) in cases {
        assert_refused(Format::Llvm, text, line, words);
    }
}

#[test]
fn bad_input_of_other_formats_names_its_line() {
    assert_refused(Format::Text, "fir 3", 1, "version 3");
    assert_refused(Format::Text, "fir 1\nfunction @f() {\n a = Not i8 (a)\n}", 3, "its own value");
    assert_refused(Format::Text, "fir 1\nfunction @f() {\n a = Const i8 1\n b = Not i16 (a) }", 4, "mismatched types");
    assert_refused(Format::Text, "fir 1\nscope 0 = 3", 2, "source is not defined");
    assert_refused(Format::Firm, "modes {\n}\ntypegraph {\n type 1 array 4 4 layout_fixed 2 1 1\n}", 4, "not defined");
}

/// A generator of numbers that gives the same for the same case.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'t>(&mut self, words: &[&'t str]) -> &'t str {
        words[self.below(words.len())]
    }
}

/// The text with one or two words changed. Most become another word that begins alike, so that the text may still parse.
fn mutant(original: &str, case: u64) -> String {
    let kind = |word: &str| word.chars().next().map(|first| if first.is_numeric() { '0' } else { first });
    let mut words: Vec<&str> = original.split_inclusive([' ', '\n', ',', '(', ')']).collect();
    let mut dice = Dice(case.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    for _ in 0..=dice.below(2) {
        let at = dice.below(words.len());
        let alike: Vec<&str> = words.iter().copied().filter(|word| kind(word) == kind(words[at])).collect();
        match dice.below(12) {
            0 => words[at] = "",
            1 => words.truncate(at + 1),
            2 => words[at] = dice.pick(&["0 ", "-1 ", "4294967295 ", "\"", "{", "void "]),
            3 => words[at] = dice.pick(&words),
            _ => words[at] = dice.pick(&alike),
        }
    }
    words.concat()
}

/// Panics unless the text is refused as bad input, or comes through every pass, the writers and the interpreter.
fn survive(file: &str, text: String) {
    let mut stats = Stats::default();
    let mut program = match format_of(file).read(file, text, &mut stats) {
        Ok(program) => program,
        Err(Error::Input(_)) => return,
        Err(error) => panic!("{error}"),
    };
    Pipeline::standard().verifying(true).run(&mut program, &mut stats).unwrap();
    common::assert_books_balance(&stats.report(&program));
    text::to_string(&program);
    // These two may fail, but not panic.
    to_llvm(&program).ok();
    if let Some(entry) = program.lookup("main").or(program.lookup("f")) {
        Interpreter::new(&program).fuel(5000).main(entry, &[]).ok();
    }
}

/// `IRSCOPE_CASES` makes the search longer, and `IRSCOPE_SEEDS` names more files to start from.
#[test]
fn mutated_input_never_panics() {
    let cases = std::env::var("IRSCOPE_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let seeds = std::env::var("IRSCOPE_SEEDS").unwrap_or_default();
    let files: Vec<&str> = SAMPLES.into_iter().chain(seeds.split_whitespace()).collect();
    let first_failures = |&file: &&str| {
        let original = common::read(file);
        let fails = |&case: &u64| std::panic::catch_unwind(|| survive(file, mutant(&original, case))).is_err();
        (0..cases).filter(fails).take(3).map(|case| format!("{file}, case {case}")).collect::<Vec<_>>()
    };
    let failures: Vec<String> = files.par_iter().flat_map(first_failures).collect();
    assert!(failures.is_empty(), "{failures:?}");
}
