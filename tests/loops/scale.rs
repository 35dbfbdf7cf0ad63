//! Functions with many loops: a pass analyses them once, and its repairs stay near each loop.

use std::sync::Arc;

use irscope::prelude::*;
use irscope::transform::{Known, LoopBody, LoopTools};

use crate::rewrites_made;

const LOOPS: usize = 300;

/// A row of loops with a shared exit and a branch that no round changes. All their sums are used at the end.
fn row(bound: &str) -> Program {
    let mut text = "define i32 @f(i32 %n, ptr %p, i1 %stores) {\nh:\n%t = add i32 0, 0 br label %h0\n".to_owned();
    for k in 0..LOOPS {
        let before = k.checked_sub(1).map_or(String::new(), |before| before.to_string());
        text += &format!(
            "h{k}: %i{k} = phi i32 [0, %h{before}], [%j{k}, %l{k}]  %s{k} = phi i32 [0, %h{before}], [%u{k}, %l{k}]
               %c{k} = icmp slt i32 %i{k}, {bound}  br i1 %c{k}, label %b{k}, label %h{next}
             b{k}: %v{k} = load i32, ptr %p  %z{k} = icmp eq i32 %v{k}, 0  br i1 %z{k}, label %out, label %a{k}
             a{k}: %u{k} = add i32 %s{k}, %v{k}  br i1 %stores, label %w{k}, label %l{k}
             w{k}: store i32 %u{k}, ptr %p  br label %l{k}
             l{k}: %j{k} = add i32 %i{k}, 1  br label %h{k}\n",
            next = k + 1
        );
    }
    text += &format!("h{LOOPS}:\n");
    for k in 0..LOOPS {
        text += &format!("store volatile i32 %s{k}, ptr %p\n");
    }
    text += "ret i32 0\nout: ret i32 1 }";
    Format::Llvm.read("row.ll", text, ()).unwrap()
}

#[test]
fn each_pass_takes_every_loop_of_a_long_row() {
    assert_eq!(rewrites_made(&mut row("%n"), "rotate", "rotate-loop"), LOOPS);
    assert_eq!(rewrites_made(&mut row("%n"), "unswitch", "version-loop"), LOOPS);
    assert_eq!(rewrites_made(&mut row("3"), "unroll-fully", "expand-loop"), LOOPS);
    assert_eq!(rewrites_made(&mut row("%n"), "rotate,unroll-partly(exits=2)", "unroll-loop"), LOOPS);
}

/// Asking for any analysis drops those that have expired, so the graph would let go of the loops.
#[test]
fn the_tools_ask_for_no_analysis() {
    let mut program = row("%n");
    let change_all = |g: &mut Edit| {
        let loops = g.loops();
        for (number, &around) in loops.all().iter().enumerate() {
            let body = LoopBody::of(&loops, around);
            let entry = body.entries(g)[0].edge;
            match number % 4 {
                0 => assert!(g.rotate_loop(&body, &Known::default()).is_some()),
                1 => {
                    g.peel_rounds(&body, &[entry], &[Known::default()]);
                }
                2 => {
                    let copy = g.copy_region(&body);
                    g.enter_through(&copy, &around);
                }
                _ => {
                    let preheader = g.make_preheader(&body).unwrap();
                    let pointer = g.param(1);
                    let access = g.access(g.nodes_of(Op::Load)[0]).unwrap();
                    g.insert_effect(Point::Exit(preheader), |g, memory| g.load_from(memory, pointer, access).0);
                }
            }
        }
        assert_eq!(Arc::strong_count(&loops), 2);
        g.cfg();
        assert_eq!(Arc::strong_count(&loops), 1);
    };
    program.edit(program.lookup("f").unwrap(), (), change_all).unwrap();
    irscope::analysis::verify_program(&program).unwrap();
}
