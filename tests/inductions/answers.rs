//! What the analyses say about ordinary loops, and what the random checks say about the passes.

use irscope::analysis::{Evolution, Sum};
use irscope::prelude::*;

/// A loop that stores to `a[i]` and loads from `a[i - 1]`, for `i` from 1 while it is less than `n`.
const NEIGHBOURS: &str = "
    define void @f(ptr %a, i32 %n) {
    entry:
      %any = icmp slt i32 1, %n
      br i1 %any, label %loop, label %done
    loop:
      %i = phi i32 [1, %entry], [%next, %loop]
      %less = add i32 %i, -1
      %back = sext i32 %less to i64
      %from = getelementptr i32, ptr %a, i64 %back
      %v = load i32, ptr %from
      %here = sext i32 %i to i64
      %to = getelementptr i32, ptr %a, i64 %here
      store i32 %v, ptr %to
      %next = add i32 %i, 1
      %again = icmp slt i32 %next, %n
      br i1 %again, label %loop, label %done
    done:
      ret void
    }";

fn address(g: &Graph, op: Op) -> Node {
    let MemoryAccess { pointer, .. } = g.unpack(g.nodes_of(op)[0]);
    pointer
}

#[test]
fn the_exit_test_proves_that_an_index_does_not_wrap() {
    let program = Format::Llvm.read("f", NEIGHBOURS, ()).unwrap();
    let g = program.function("f").unwrap();
    let evolution = Evolution::of(&g, g.loops().all()[0]);
    let read = evolution.affine(&g, address(&g, Op::Load)).unwrap();
    let written = evolution.affine(&g, address(&g, Op::Store)).unwrap();
    assert_eq!(read.constant_step(), Some(4));
    assert_eq!(read.distance_to(&written), Some(4));
    // Without the loop, nothing says that `i - 1` does not wrap.
    assert_eq!(Sum::of(&g, address(&g, Op::Load)).distance_to(&Sum::of(&g, address(&g, Op::Store))), None);
}

#[test]
fn a_guard_spares_the_count_its_test() {
    for (guard, is_linear) in [("slt", true), ("ne", false)] {
        let text = NEIGHBOURS.replace("icmp slt i32 1", &format!("icmp {guard} i32 1"));
        let program = Format::Llvm.read("f", &text, ()).unwrap();
        let g = program.function("f").unwrap();
        let evolution = Evolution::of(&g, g.loops().all()[0]);
        let repeats = evolution.only_counted_exit(&g).unwrap().repeats;
        assert_eq!(repeats.as_sum().map(Sum::constant), is_linear.then_some(-2));
        assert!(evolution.is_finite(&g));
    }
}

#[test]
#[cfg(feature = "proptest")]
fn the_passes_pass_the_random_checks() {
    let passes = "scalars,invariants,widen,counters,idioms,exit-values,strength-reduce,reassociate,place";
    irscope::random::check_pass(passes.parse::<Pipeline>().unwrap());
}
