//! The readers on good, odd and broken input; and the sample dumps and stored files.

mod common;

use irscope::Error;
use irscope::dump::{Csv, Dot, Html, Json, Simple, Vcg};
use irscope::format::{llvm, text};
use irscope::prelude::*;
use irscope::stats::History;

fn to_llvm(program: &Program) -> irscope::Result<String> {
    let mut out = Vec::new();
    llvm::write(program, &mut out).map(|()| String::from_utf8_lossy(&out).into_owned())
}

const SAMPLES: [&str; 7] = [
    "examples/sample.ll",
    "tests/data/refusals.ll",
    "tests/data/unwinding.ll",
    "tests/data/odd.ll",
    "tests/data/kinds.ir",
    "tests/data/version1.fir",
    "tests/passes/read-a-constant.fir",
];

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
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    for file in SAMPLES {
        let read = |text: String| text::to_string(&format_of(file).read(file, text, ()).unwrap());
        let clean = common::read(file);
        assert_eq!(read(format!("\u{feff}{}", clean.replace('\n', "\r\n"))), read(clean.clone()), "{file}");
        assert_eq!(read(clean.replace('\n', "\r")), read(clean), "{file}");
    }
}

#[test]
fn the_summaries_of_link_time_optimisation_are_skipped() {
    let text = "define void @f() { ret void }\n^0 = module: (path: \"\", hash: (0, 0, 0, 0, 0))\n^1 = flags: 8";
    assert_eq!(Format::Llvm.read("lto", text, ()).unwrap().functions().len(), 1);
}

#[test]
fn what_we_do_not_model_is_written_back() {
    let program = load(common::path("tests/data/odd.ll"), ()).unwrap();
    insta::assert_snapshot!(to_llvm(&program).unwrap());
}

#[test]
fn typed_pointers_keep_their_optimiser_away() {
    for (pointer, is_marked) in [("i32*", true), ("ptr", false)] {
        let text = format!("define i32 @f({pointer} %p) noinline optnone {{ %x = add i32 1, 2 ret i32 %x }}");
        let mut program = Format::Llvm.read("it", text, ()).unwrap();
        assert_eq!(Pipeline::light().run(&mut program, ()).unwrap().unmarked, 1);
        let written = to_llvm(&program).unwrap();
        assert!(written.contains("ret i32 3") && written.contains("optnone") == is_marked, "{written}");
    }
}

#[test]
fn layouts_decide_offsets_and_byte_order() {
    for (layout, expected) in [("e-i64:64", 0x0807), ("E-i64:64", 0x0801), ("e-p:32:32", 0x0407)] {
        let text = format!(
            "target datalayout = \"{layout}\" define i32 @f(i32 %x) {{
               %p = alloca i32 store i32 16909063, ptr %p %byte = load i8, ptr %p %low = zext i8 %byte to i32
               %field = getelementptr {{ i8, i64 }}, ptr null, i32 0, i32 1 %offset = ptrtoint ptr %field to i32
               %high = shl i32 %offset, 8 %both = or i32 %high, %low ret i32 %both }}"
        );
        assert_eq!(
            common::results(&common::check("default", Format::Llvm, &text, ()).0)[0],
            [expected.into()],
            "{layout}"
        );
    }
}

#[test]
fn every_kind_of_libfirm_node_is_read() {
    let (program, _) = common::check("default", Format::Firm, &common::read("tests/data/kinds.ir"), ());
    assert_eq!(common::results(&program), [17, 17, 16, 17, 18, 20].map(|result| vec![Value::from(result)]));
}

#[test]
fn bad_input_names_its_line() {
    let deep = format!("@x = global {}i8", "[1 x ".repeat(5000));
    let cases = [
        (Format::Llvm, "define i32 @f() {\n ret i32 %x\n}", 2, "not defined"),
        (Format::Llvm, "define void @f(i32 %x) {\n %x = add i32 1, 1\n ret void }", 2, "defined twice"),
        (Format::Llvm, "declare void @f()\ndeclare void @f()", 2, "defined twice"),
        (Format::Llvm, "define i32 @f(i64 %x) {\n\n ret i32 %x }", 3, "mismatched types"),
        (Format::Llvm, "define i32 @f() {\n %x = add i32 %x, 1 ret i32 %x }", 2, "before its use"),
        (
            Format::Llvm,
            "define i8 @f(i1 %c) { br i1 %c, label %a, label %b\na: %x = add i8 1, 1 br label %b\nb: ret i8 %x }",
            3,
            "every path",
        ),
        (Format::Llvm, "%a = type { %b }\n%b = type { %a }", 1, "contains itself"),
        (Format::Llvm, "define void @f() {\n ret void", 1, "never closed"),
        (Format::Llvm, "\n@x = global [99999999999999999 x i64] zeroinitializer", 2, "2^48"),
        (Format::Llvm, "declare void @f(<vscale x 4 x i32>)", 1, "cannot represent scalable vectors"),
        (Format::Llvm, "declare !kcfi_type !{i32 1} void @f()", 1, "cannot represent `!kcfi_type`"),
        (Format::Llvm, "declare i1 @llvm.type.test(ptr, metadata)", 1, "cannot represent type tests"),
        (Format::Llvm, &(deep + &"]".repeat(5000)), 1, "nested deeper"),
        (Format::Llvm, "\u{7f}ELF\0\0", 1, "the byte 0x7f"),
        (Format::Text, "fir 2", 1, "version 2"),
        (Format::Text, "fir 1\nfunction @f() {\n a = Not i8 (a)\n}", 3, "its own value"),
        (Format::Text, "fir 1\nfunction @f() {\n a = Const i8 1\n b = Not i16 (a) }", 4, "mismatched types"),
        (Format::Firm, "modes {\n}\ntypegraph {\n type 1 array 4 4 layout_fixed 2 1 1\n}", 4, "not defined"),
    ];
    for (format, text, line, words) in cases {
        let Err(Error::Input(error)) = format.read("bad", text, ()) else { panic!("{text} was read") };
        assert!(error.message.contains(words) && (error.line == line || words == "contains itself"), "{error}");
    }
    assert!(matches!(Report::from_json("bad", b"{\n\"version\": 9}"), Err(Error::Input(error)) if error.line == 2));
}

/// Whatever a mutant does, it must not panic; and what is read must come through every pass. `IRSCOPE_CASES` makes
/// the search longer, and `IRSCOPE_SEEDS` names more files to start from.
#[test]
fn mutated_input_never_panics() {
    use rayon::prelude::*;
    let cases = std::env::var("IRSCOPE_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let seeds = std::env::var("IRSCOPE_SEEDS").unwrap_or_default();
    let files: Vec<&str> = SAMPLES.into_iter().chain(["dumps/sample.json"]).chain(seeds.split_whitespace()).collect();
    let mutate = |file: &str, original: &str, case: u64| {
        let mut words: Vec<&str> = original.split_inclusive([' ', '\n', ',', '(', ')']).collect();
        let mut state = case.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % bound
        };
        for _ in 0..=below(2) {
            let at = below(words.len());
            let like: Vec<&str> = words
                .iter()
                .copied()
                .filter(|word| {
                    word.get(..1).map(|it| it.replace(char::is_numeric, "0"))
                        == words[at].get(..1).map(|it| it.replace(char::is_numeric, "0"))
                })
                .collect();
            match below(12) {
                0 => words[at] = "",
                1 => words.truncate(at + 1),
                2 => words[at] = ["0 ", "-1 ", "4294967295 ", "\"", "{", "void "][below(6)],
                3 => words[at] = words[below(words.len())],
                _ => words[at] = like[below(like.len())],
            }
        }
        let Some(format) = Format::of_path(file.as_ref()) else {
            return drop(
                Report::from_json(file, words.concat().as_bytes())
                    .map(|report| Simple::default().full(true).text(&report)),
            );
        };
        let mut stats = Stats::default();
        match format.read(file, words.concat(), &mut stats) {
            Ok(mut program) => {
                Pipeline::standard().verifying(true).run(&mut program, &mut stats).unwrap();
                common::assert_books_balance(&stats.report(&program));
                drop((to_llvm(&program), text::to_string(&program)));
                drop(
                    program
                        .lookup("main")
                        .or(program.lookup("f"))
                        .map(|entry| Interpreter::new(&program).fuel(5000).main(entry, &[])),
                );
            }
            Err(error) => assert!(matches!(error, Error::Input(_)), "{error}"),
        }
    };
    let failures = |&file: &&str| {
        let original = common::read(file);
        let failed = (0..cases).filter(|&case| std::panic::catch_unwind(|| mutate(file, &original, case)).is_err());
        failed.take(3).map(|case| format!("{file}, case {case}")).collect::<Vec<_>>()
    };
    assert_eq!(files.par_iter().flat_map(failures).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn stored_files_of_version_1_open_whole() {
    let stored = common::read("tests/data/version1.fir");
    assert_eq!(text::to_string(&text::parse(&stored).unwrap()), stored);
    let stored = common::read("tests/data/version1.json");
    let content = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert!(content(&Json.text(&Report::from_json("stored", stored.as_bytes()).unwrap()).unwrap()) == content(&stored));
}

/// `IRSCOPE_BLESS=1` writes them anew.
#[test]
fn the_sample_dumps_are_current() {
    let (mut stats, mut history) = (Stats::default(), History::new(std::sync::Arc::new(|_| true)).with_frames());
    let mut program = load(common::path("examples/sample.ll"), (&mut stats, &mut history)).unwrap();
    Pipeline::standard().run(&mut program, (&mut stats, &mut history)).unwrap();
    let mut report = stats.report(&program).of_file("sample.ll");
    // Times differ from run to run.
    report.timers = Default::default();
    let (g, page) = (
        program.function("weighted_sum").unwrap(),
        Html::default().with_history("sample.ll", &history.into_chronicles(), program.context()),
    );
    let dumps = [
        ("sample.txt", Simple::default().functions(|function| function.name == "nearest").remarks(true).text(&report)),
        ("sample.csv", Csv.text(&report)),
        ("sample.json", Json.text(&report)),
        ("sample.html", page.text(&report)),
        ("sample.fir", Ok(text::to_string(&program))),
        ("weighted_sum.dot", Dot::default().text(&g)),
        ("weighted_sum.vcg", Vcg::default().text(&g)),
    ];
    for (name, text) in dumps.map(|(name, text)| (format!("dumps/{name}"), text.unwrap())) {
        if std::env::var_os("IRSCOPE_BLESS").is_some() {
            std::fs::write(common::path(&name), &text).unwrap();
        }
        assert!(common::read(&name) == text, "{name} is out of date; run this test with IRSCOPE_BLESS=1");
    }
}

#[test]
fn the_json_dumper_writes_what_serde_would() {
    for file in SAMPLES {
        let mut stats = Stats::default().per_pass();
        let mut program = load(common::path(file), &mut stats).unwrap();
        Pipeline::standard().run(&mut program, &mut stats).unwrap();
        let mut report = stats.report(&program).of_file("a \"b\"");
        let mut interpreter = Interpreter::new(&program);
        program.lookup("main").into_iter().for_each(|main| drop(interpreter.main(main, &[b"main"])));
        report.add_execution(&program, &interpreter.profile());
        report.functions[0].demangled = Some("f<\\>".into());
        for report in [Report::default().since(&report), report] {
            assert_eq!(Json.text(&report).unwrap().replace('\n', ""), serde_json::to_string(&report).unwrap());
        }
    }
}
