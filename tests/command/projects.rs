//! Several files, databases, cargo, and standing in for a compiler. A script plays the part of clang.

use std::process::Command;

use serde_json::json;

use crate::folder::{Folder, has, lacks, succeed};

/// It logs its arguments. As a front end it copies its last argument, whose text is LLVM assembly already, and as a
/// back end its input. Like clang, it rejects one of gcc's flags.
const CLANG: &str = r#"
echo "$*" >>"$(dirname "$0")/log"
for last; do
    [ "$before" = -o ] && output=$last
    before=$last
done
case "$*" in
    *-fconserve-stack*) echo "clang: error: unknown argument: '-fconserve-stack'" >&2; exit 1 ;;
    *"-x ir"*) { echo "; machine code"; cat; } >"$output" ;;
    *-emit-llvm*) cat "$last" ;;
esac"#;

const AREA: &str = "
    define internal i32 @scale(i32 %x) { %y = mul i32 %x, 2 ret i32 %y }
    define i32 @area(i32 %w) { %a = call i32 @scale(i32 %w) ret i32 %a }
    define i32 @spare() { ret i32 0 }";

/// A program that returns the area of `width`, plus one.
fn main_of(width: i32) -> String {
    format!(
        "declare i32 @area(i32)
        define internal i32 @scale(i32 %x) {{ %y = add i32 %x, 1 ret i32 %y }}
        define i32 @main() {{ %a = call i32 @area(i32 {width}) %b = call i32 @scale(i32 %a) ret i32 %b }}"
    )
}

fn project() -> Folder {
    let f = Folder::new();
    f.mock_clang(CLANG);
    f.write("src/area.c", AREA);
    f.write("src/main.c", &main_of(10));
    f
}

fn status(f: &Folder, arguments: &str) -> Option<i32> {
    f.command(arguments).output().unwrap().status.code()
}

/// Writes a database whose commands run in `src`. The last word of each is its file.
fn write_database(f: &Folder, commands: &[&str]) {
    let entry = |command: &&str| json!({"directory": "src", "file": command.rsplit(' ').next(), "command": command});
    f.write("compile_commands.json", &json!(commands.iter().map(entry).collect::<Vec<_>>()).to_string());
}

#[test]
fn several_inputs_are_linked() {
    let f = project();
    assert_eq!(status(&f, "run src/main.c src/area.c"), Some(21));
    assert_eq!(status(&f, "run src"), Some(21));
    lacks(&f.run("opt src/main.c src/area.c"), &["call "]);

    f.run("stats src -o apart.json");
    f.run("stats src --link -o linked.json");
    assert_eq!(f.report("apart.json").inlining.refused["no-body"], 1);
    assert_eq!(f.report("linked.json").inlining.refused.total(), 0);

    f.write("again.ll", "define i32 @area(i32 %w) { ret i32 0 }");
    has(&f.fail("opt src/area.c again.ll"), &["area", "src/area.c", "again.ll"]);
}

#[test]
fn a_whole_program_keeps_only_main_and_its_exports() {
    let f = project();
    has(&f.run("opt src"), &["@area", "@spare"]);
    lacks(&f.run("opt src --whole-program"), &["@area", "@spare"]);
    let exported = f.run("opt src --whole-program --export 'sp*'");
    has(&exported, &["@main", "@spare"]);
    lacks(&exported, &["@area"]);
    assert_eq!(f.run("run src --whole-program --entry area 4"), "8\n");
    has(&f.fail("opt src --whole-program --export aera"), &["did you mean `area`?"]);
}

#[test]
fn a_database_gives_each_file_its_flags() {
    let f = project();
    f.write("src/more.rsp", "-DFROM_FILE\r\n");
    let database = json!([
        {"directory": f.path("src"), "file": "main.c",
         "command": "ccache gcc -DTEXT=\"a b\" -fconserve-stack -MD -MF main.d -o main.o -c main.c"},
        {"directory": "src", "file": f.path("src/area.c"), "arguments": ["g++", "@more.rsp", "-c", "area.c"]},
        {"directory": "src", "file": "start.S", "command": "gcc -c start.S"},
    ]);
    f.write("other.json", &format!("\u{feff}{database}"));
    let output = f.command("run other.json -- -DALL").output().unwrap();
    assert_eq!(output.status.code(), Some(21));
    has(&String::from_utf8_lossy(&output.stderr), &["`-fconserve-stack`", "start.S"]);

    let log = f.read("log");
    let last_call = |file| log.lines().rfind(|line| line.ends_with(file)).unwrap();
    has(last_call("main.c"), &["-DTEXT=a b", "-DALL", "-x c "]);
    lacks(last_call("main.c"), &["main.d", "main.o", "-fconserve-stack", "gcc", "FROM_FILE"]);
    has(last_call("area.c"), &["-DFROM_FILE", "-DALL", "-x c++ "]);
}

#[test]
fn a_bad_database_is_refused_with_its_place() {
    let f = project();
    f.write("compile_commands.json", "[\n{\"directory\": 3}]");
    has(&f.fail("stats compile_commands.json"), &["compile_commands.json:2:"]);
    write_database(&f, &["cc 'unclosed main.c"]);
    has(&f.fail("stats compile_commands.json"), &["main.c", "not closed"]);
    write_database(&f, &[]);
    has(&f.fail("stats compile_commands.json"), &["no C and no C++"]);
}

#[test]
fn the_user_chooses_among_several_programs() {
    let f = project();
    f.write("src/tool.c", &main_of(20));
    f.write("src/unrelated.c", "define i32 @unrelated() { ret i32 0 }");
    write_database(
        &f,
        &[
            "cc -o CMakeFiles/shared.dir/area.o -fPIC -c area.c",
            "cc -o CMakeFiles/static.dir/area.o -c area.c",
            "cc -o CMakeFiles/app.dir/main.o -c main.c",
            "cc -c tool.c",
            "cc -c unrelated.c",
        ],
    );
    has(&f.fail("run compile_commands.json"), &["--program", "app (src/main.c)", "src/tool.c"]);
    assert_eq!(status(&f, "run compile_commands.json --program app"), Some(21));
    assert_eq!(status(&f, "run compile_commands.json --program tool.c"), Some(41));
    lacks(&f.run("opt compile_commands.json --program tool"), &["@unrelated"]);
    lacks(&f.run("opt compile_commands.json --program static"), &["@main"]);
    has(&f.fail("run compile_commands.json --program ap"), &["did you mean `app`?"]);

    f.run("stats compile_commands.json -o apart.json");
    assert_eq!(f.report("apart.json").functions.iter().filter(|row| row.name == "area").count(), 1);
}

#[test]
fn machine_code_comes_from_the_back_end_alone() {
    let f = project();
    for (file, mode) in [("x.o", " -c -X"), ("x.s", " -S -X"), ("x.bc", " -c -emit-llvm -X")] {
        f.run(&format!("opt src/area.c -o out/{file}"));
        has(&f.read(&format!("out/{file}")), &["; machine code", "@area"]);
        has(f.read("log").lines().last().unwrap(), &[mode, "-disable-llvm-passes", "-x ir"]);
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let f = Folder::new();
    f.write("a.c", "");
    has(&f.fail("stats a.c"), &["a.c", "install clang"]);
    has(&f.fail("opt sample.ll -o a.o"), &["install clang"]);
    assert_eq!(f.files("."), ["a.c", "sample.ll"]);
}

#[test]
fn as_a_compiler_it_optimises_and_leaves_reports() {
    let f = project();
    let cc = |arguments: &str| succeed(f.command(&format!("cc {arguments}")).env("IRSCOPE_REPORTS", "reports"));
    cc("-O2 -MMD -c src/area.c -o obj/area.o");
    has(&f.read("log"), &["-MF obj/area.d -MQ obj/area.o"]);
    lacks(&f.read("obj/area.o"), &["call "]);

    cc("-c src/area.c -oobj/area.o");
    cc("src/main.c obj/area.o -lm -o app");
    has(f.read("log").lines().last().unwrap(), &["main.o obj/area.o -lm -o app"]);
    f.write("conftest.c", AREA);
    cc("-c conftest.c");
    f.run("stats reports -o all.json");
    assert_eq!(f.report("all.json").functions.len(), 5);

    cc("-E src/main.c");
    assert_eq!(f.read("log").lines().last(), Some("-E src/main.c"));
    succeed(f.command("cc -c src/area.c").env("IRSCOPE_FLAGS", "-p none"));
    has(&f.read("area.o"), &["call "]);
    has(&f.fail("cc -c src/area.c -o src/area.c"), &["source file"]);
}

#[test]
fn as_a_compiler_it_leaves_what_it_cannot_read_to_clang() {
    let f = project();
    f.write("odd.c", "unheard of");
    let output = f.command("cc -O2 -c odd.c").output().unwrap();
    assert!(output.status.success());
    has(&String::from_utf8_lossy(&output.stderr), &["warning: odd.c"]);
    lacks(f.read("log").lines().last().unwrap(), &["-disable-llvm-passes"]);
}

#[test]
fn rust_sources_go_through_rustc() {
    let f = Folder::new();
    f.write("my-lib.rs", "#[cfg(on)] #[inline(never)] pub fn thrice(x: u32) -> u32 { x.wrapping_mul(3) }");
    has(&f.run("stats my-lib.rs -f *::thrice -- --cfg on"), &["Function my_lib::thrice ("]);
}

fn cargo_project() -> Folder {
    let f = Folder::new();
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    f.write("Cargo.toml", &(package("my-app") + "[dependencies]\nlibrary.path = 'library'\n[workspace]"));
    f.write("build.rs", "fn main() {}");
    f.write("src/main.rs", "fn main() { std::process::exit(library::thrice(14)) }");
    f.write("src/bin/other.rs", "fn main() {}");
    f.write("library/Cargo.toml", &package("library"));
    f.write("library/src/lib.rs", "#[inline(never)] pub fn thrice(x: i32) -> i32 { x.wrapping_mul(3) }");
    f
}

#[test]
fn a_manifest_stands_for_its_crates() {
    let f = cargo_project();
    let irscope = |arguments: &str| -> Command {
        let mut command = f.command(arguments);
        command.env("CARGO_TARGET_DIR", f.path("target"));
        command
    };
    let report = succeed(&mut irscope("stats Cargo.toml --format json"));
    has(&report, &["my_app::main", "other::main", "library::thrice"]);
    lacks(&report, &["build_script"]);

    has(&String::from_utf8_lossy(&irscope("opt Cargo.toml").output().unwrap().stderr), &["--program", "my-app"]);
    let linked = succeed(&mut irscope("stats Cargo.toml --program my-app --format json"));
    has(&linked, &["my_app::main", "library::thrice"]);
    lacks(&linked, &["other::main"]);
}
