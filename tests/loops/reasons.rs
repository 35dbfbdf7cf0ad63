//! Why a loop is left alone, and that the option which a reason names admits it.

use irscope::ir::Reason;
use irscope::prelude::*;

use crate::{pipeline, rewrites_made};

#[derive(Default)]
struct Reasons(Vec<Reason>);

impl Hooks for Reasons {
    fn declined_because(&mut self, _: View<'_>, _: Node, reason: &Reason, _: Cause) {
        self.0.push(*reason);
    }
}

/// A loop that tests at its top, with a branch that no round changes and a side exit.
fn sample(function: &str, bound: &str) -> Program {
    let text = format!(
        "define void @{function}(i32 %n, ptr %p, i1 %stores) {{
         entry:
           br label %head
         head:
           %i = phi i32 [0, %entry], [%next, %latch]
           %goes_on = icmp slt i32 %i, {bound}
           br i1 %goes_on, label %body, label %done
         body:
           %value = load volatile i32, ptr %p
           %is_zero = icmp eq i32 %value, 0
           br i1 %is_zero, label %done, label %choice
         choice:
           br i1 %stores, label %store, label %latch
         store:
           store i32 %i, ptr %p
           br label %latch
         latch:
           %next = add i32 %i, 1
           br label %head
         done:
           ret void
         }}"
    );
    Format::Llvm.read("sample.ll", text, ()).unwrap()
}

fn only_reason(mut program: Program, passes: &str) -> Reason {
    let mut reasons = Reasons::default();
    pipeline(passes).run(&mut program, &mut reasons).unwrap();
    assert_eq!(reasons.0.len(), 1, "{passes}: {:?}", reasons.0);
    reasons.0[0]
}

#[test]
fn the_option_that_a_reason_names_admits_the_loop() {
    let cases = [
        ("rotate(size=1)", "header-too-large", "rotate-loop"),
        ("unroll-fully(size=12)", "too-large", "expand-loop"),
        ("unroll-fully(rounds=3)", "too-many-rounds", "expand-loop"),
        ("unswitch(size=1)", "too-large", "version-loop"),
        ("rotate,unroll-partly(exits=2,size=5)", "too-large", "unroll-loop"),
        ("rotate,unroll-partly(exits=1)", "several-exits", "unroll-loop"),
    ];
    for (passes, name, rewrite) in cases {
        let reason = only_reason(sample("f", "9"), passes);
        assert_eq!(reason.name, name);
        let remedy = reason.remedy.unwrap();
        let (pass, option) = remedy.option.split_once('.').unwrap();
        assert!(passes.contains(&format!("{pass}(")));
        let admitting = passes.replace(')', &format!(",{option}={})", remedy.value));
        assert_eq!(rewrites_made(&mut sample("f", "9"), &admitting, rewrite), 1, "{admitting}");
    }
}

#[test]
fn other_reasons_say_what_stands_in_the_way() {
    assert_eq!(only_reason(sample("f", "%n"), "unroll-fully").name, "unknown-count");
    assert_eq!(only_reason(sample("f", "%n"), "unroll-partly(exits=2)").name, "not-rotated");
    assert_eq!(only_reason(sample("main", "999"), "rotate,unroll-partly(exits=2)").name, "runs-seldom");
    assert_eq!(rewrites_made(&mut sample("main", "999999"), "rotate,unroll-partly(exits=2)", "unroll-loop"), 1);
}

/// A loop inside another, where it lies behind so many branches.
fn nest(branches: usize) -> Program {
    let mut guards = String::new();
    for number in 0..branches {
        let next = number + 1;
        guards += &format!(
            "guard{number}:
               %flag{number} = load volatile i1, ptr %p
               br i1 %flag{number}, label %guard{next}, label %latch\n"
        );
    }
    let text = format!(
        "define void @f(i32 %n, ptr %p) {{
         entry:
           br label %outer
         outer:
           br label %guard0
         {guards}
         guard{branches}:
           br label %inner
         inner:
           %i = phi i32 [0, %guard{branches}], [%next, %inner]
           store volatile i32 %i, ptr %p
           %next = add nsw i32 %i, 1
           %goes_on = icmp slt i32 %next, %n
           br i1 %goes_on, label %inner, label %latch
         latch:
           %again = load volatile i1, ptr %p
           br i1 %again, label %outer, label %done
         done:
           ret void
         }}"
    );
    Format::Llvm.read("nest.ll", text, ()).unwrap()
}

#[test]
fn a_loop_that_few_rounds_of_its_outer_loop_reach_is_not_unrolled() {
    assert_eq!(rewrites_made(&mut nest(2), "unroll-partly", "unroll-loop"), 1);
    assert_eq!(only_reason(nest(3), "unroll-partly").name, "seldom-reached");
}
