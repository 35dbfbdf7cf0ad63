//! Shapes on which a plain algorithm takes quadratic time. The passes count their work and give up past a linear
//! budget, so finishing the job shows that the work was linear.

use irscope::prelude::*;

const SIZE: usize = 1500;

/// The text for each number below `SIZE`.
fn each(separator: &str, text: impl Fn(usize) -> String) -> String {
    (0..SIZE).map(text).collect::<Vec<_>>().join(separator)
}

/// How often `pass` makes `rewrite` in a function with this body.
fn count(pass: &str, rewrite: &str, body: &str) -> usize {
    let text = format!("declare void @use(i32)\ndeclare i32 @get()\ndefine void @f(i32 %x) {{\n{body}\n}}");
    let mut program = Format::Llvm.read("shape", text, ()).unwrap();
    let mut stats = Stats::default();
    pass.parse::<Pipeline>().unwrap().verifying(true).run(&mut program, &mut stats).unwrap();
    stats.report(&program).rules()[rewrite] as usize
}

/// Steps that each set a local of their own, and either read it or leave for the block that `exit` names.
fn steps_with_locals(exit: impl Fn(usize) -> String) -> String {
    let locals = each("\n", |i| format!("%s{i} = alloca i32  store i32 0, ptr %s{i}"));
    let steps = each("\n", |i| {
        format!(
            "b{i}: %v{i} = call i32 @get()  store i32 %v{i}, ptr %s{i}
               %c{i} = icmp eq i32 %v{i}, 0  br i1 %c{i}, label %t{i}, label %{}
             t{i}: %l{i} = load i32, ptr %s{i}  call void @use(i32 %l{i})  br label %b{}",
            exit(i),
            i + 1
        )
    });
    format!("{locals}\nbr label %b0\n{steps}\n")
}

/// Blocks `x0`, `x1` and so on, each of which goes on to the one before.
fn nested_exits() -> String {
    each("\n", |i| format!("x{}: call void @use(i32 {i})  br label %x{i}", i + 1))
}

#[test]
fn locals_that_share_an_exit_are_all_promoted() {
    // The loop around it all lets the exit lead back to every load.
    let steps = steps_with_locals(|_| "exit".to_owned());
    let body = format!("{steps} b{SIZE}: ret void\nexit: br label %b0");
    assert_eq!(count("scalars", "promote", &body), SIZE);
}

#[test]
fn locals_with_nested_exits_are_all_promoted() {
    let steps = steps_with_locals(|i| format!("x{i}"));
    let body = format!("{steps} b{SIZE}: br label %x{SIZE}\n{}\nx0: ret void", nested_exits());
    assert_eq!(count("scalars", "promote", &body), SIZE);
}

#[test]
fn locals_that_need_quadratically_many_phis_stay_in_memory() {
    let steps = steps_with_locals(|i| format!("x{i}"));
    let body = format!("{steps} b{SIZE}: br label %x{SIZE}\n{}\nx0: br label %b0", nested_exits());
    let promoted = count("scalars", "promote", &body);
    assert!((1..SIZE).contains(&promoted), "{promoted}");
}

/// A switch whose ways meet in the block `join`, where `%tag` tells which was taken.
fn tagged_join() -> String {
    let cases = each(" ", |i| format!("i32 {i}, label %a{i}"));
    let ways = each("\n", |i| format!("a{i}: %v{i} = call i32 @get()  br label %join"));
    let tags = each(", ", |i| format!("[{i}, %a{i}]"));
    format!("switch i32 %x, label %done [{cases}]\n{ways}\ndone: ret void\njoin: %tag = phi i32 {tags}\n")
}

#[test]
fn every_edge_between_two_switches_is_threaded() {
    let payloads = each(", ", |i| format!("[%v{i}, %a{i}]"));
    let cases = each(" ", |i| format!("i32 {i}, label %b{i}"));
    let ways = each("\n", |i| format!("b{i}: call void @use(i32 %payload)  br label %done"));
    let body =
        format!("{}%payload = phi i32 {payloads}\nswitch i32 %tag, label %done [{cases}]\n{ways}", tagged_join());
    assert_eq!(count("control-flow", "thread-jump", &body), SIZE);
}

#[test]
fn edges_are_not_threaded_through_a_whole_chain_of_tests() {
    let tests = each("\n", |i| {
        format!(
            "%c{i} = icmp eq i32 %tag, {i}  br i1 %c{i}, label %y{i}, label %n{i}
             y{i}: call void @use(i32 {i})  ret void
             n{i}:"
        )
    });
    let threaded = count("control-flow", "thread-jump", &format!("{}{tests} ret void", tagged_join()));
    assert!((1..50).contains(&threaded), "{threaded}");
}
