//! The checker must catch wrong passes, report them briefly, and let right ones through.

use irscope::format::text;
use irscope::ir::ops::{Division, Shift};
use irscope::ir::{Definition, Linkage};
use irscope::prelude::*;
use irscope::random::{Checker, Failure, check_pass, programs};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

/// Checks that the default search finds the fault whatever its seed, in a program of at most so many lines.
fn assert_caught(pass: Pass, most_lines: usize) {
    for seed in 1..=3 {
        let Err(Failure::Wrong(found)) = Checker::default().seed(seed).check(pass.clone()) else {
            panic!("{pass:?} was not caught with seed {seed}");
        };
        let lines = found.program.lines().filter(|line| !line.is_empty() && !line.starts_with(';')).count();
        assert!(lines <= most_lines, "{lines} lines: {found}");
        text::parse(&found.program).unwrap();
    }
}

#[test]
fn dropping_a_float_summand_is_caught() {
    fn drop_summands(g: &mut Edit) {
        for n in g.walk_op(Op::Add) {
            let ops::Add { left, .. } = g.unpack(n);
            if g.mode(n).is_float() {
                g.merge("drop-summand", n, left);
            }
        }
    }
    assert_caught(pass!(drop_summands), 24);
}

#[test]
fn dropping_a_float_zero_is_caught() {
    fn drop_zeros(g: &mut Edit) {
        for n in g.walk_op(Op::Add) {
            let ops::Add { left, right, .. } = g.unpack(n);
            if g.mode(n).is_float() && g.value(right).is_some_and(Value::is_zero) {
                g.merge("drop-zero", n, left);
            }
        }
    }
    assert_caught(pass!(drop_zeros), 24);
}

#[test]
fn deleting_volatile_stores_is_caught() {
    fn delete_volatile_stores(g: &mut Edit) {
        for n in g.walk_op(Op::Store) {
            let ops::Store { access, .. } = g.unpack(n);
            if access.volatile {
                g.rewrite("delete", n, |g| g.bypass(n));
            }
        }
    }
    assert_caught(pass!(delete_volatile_stores), 20);
}

#[test]
fn deleting_unused_volatile_loads_is_caught() {
    fn delete_unused_loads(g: &mut Edit) {
        for n in g.walk_op(Op::Load) {
            if g.proj(n, irscope::ir::proj::RESULT).is_none() {
                g.rewrite("delete", n, |g| g.bypass(n));
            }
        }
    }
    assert_caught(pass!(delete_unused_loads), 24);
}

#[test]
fn folding_pointer_comparisons_to_false_is_caught() {
    fn fold_pointer_comparisons(g: &mut Edit) {
        for n in g.walk_op(Op::Cmp) {
            let ops::Cmp { left, right, comparison, .. } = g.unpack(n);
            if g.mode(left).is_pointer() && comparison == Comparison::EQ && !g.is_const(right) {
                g.rewrite("fold", n, |g| {
                    let no = g.constant(false);
                    g.replace(n, no);
                });
            }
        }
    }
    assert_caught(pass!(fold_pointer_comparisons), 24);
}

#[test]
fn hoisting_guarded_divisions_is_caught() {
    /// It keeps the graph valid, so only a run can tell.
    fn hoist_divisions(g: &mut Edit) {
        for n in g.nodes().filter(|&n| g.parts::<Division>(n).is_some()).collect::<Vec<_>>() {
            let block = g.block(n);
            let &[edge] = g.inputs(block) else { continue };
            if g.is_plain_edge(edge) && g.inputs(n).iter().all(|&input| g.block(input) != block) {
                let above = g.block(edge);
                g.rewrite("hoist", n, |g| {
                    for moved in g.users(n).chain([n]).collect::<Vec<_>>() {
                        g.move_to(moved, above);
                    }
                });
            }
        }
    }
    let failure = Checker::default().check(pass!(hoist_divisions)).unwrap_err();
    assert!(failure.to_string().contains("division by zero"), "{failure}");
    assert_caught(pass!(hoist_divisions), 28);
}

#[test]
fn forgetting_aliasing_is_caught() {
    fn forward_any_store(g: &mut Edit) {
        for n in g.walk_op(Op::Load) {
            let ops::Load { memory, access, .. } = g.unpack(n);
            if let Some(store) = g.parts::<ops::Store>(g.producer(memory))
                && store.access == access
                && !access.volatile
            {
                g.rewrite("forward", n, |g| g.replace_result(n, store.value));
            }
        }
    }
    assert_caught(pass!(forward_any_store), 32);
}

#[test]
fn losing_the_sign_is_caught() {
    fn shift_without_sign(g: &mut Edit) {
        for n in g.walk_op(Op::Shrs) {
            let Shift { value, count, .. } = g.unpack(n);
            g.rewrite("unsign", n, |g| {
                let unsigned = g.make(Op::Shr, g.mode(n), &[value, count], g.attr(n));
                g.replace(n, unsigned);
            });
        }
    }
    assert_caught(pass!(shift_without_sign), 20);
}

#[test]
fn an_invalid_graph_is_caught() {
    fn hoist_everything(g: &mut Edit) {
        for n in g.walk_op(Op::Eor) {
            g.rewrite("hoist", n, |g| g.move_to(n, g.start_block()));
        }
    }
    let failure = Checker::default().check(pass!(hoist_everything)).unwrap_err();
    assert!(failure.to_string().contains("breaks the rule"), "{failure}");
}

/// A whole-program pass that marks variables as constant, either all local ones or only those that nothing names.
fn constant_marking(is_careful: bool) -> Pass {
    Pass::on_program("mark-constant", move |run| {
        let program = run.program();
        let is_named = |entity| program.graphs().any(|g| g.nodes().any(|n| g.addressed(n) == Some(entity)));
        let mut chosen = Vec::new();
        for (entity, global) in program.globals() {
            let is_writable = global.variable().is_some_and(|variable| !variable.constant);
            if is_writable && global.linkage == Linkage::Internal && !(is_careful && is_named(entity)) {
                chosen.push(entity);
            }
        }
        for entity in chosen {
            run.rewrite("mark-constant", entity, |program| {
                program.update(entity, |global| {
                    if let Definition::Variable(variable) = &mut global.definition {
                        variable.constant = true;
                    }
                })
            })?;
        }
        Ok(())
    })
}

#[test]
fn whole_program_passes_are_checked() {
    check_pass(constant_marking(true));
    assert_caught(constant_marking(false), 24);
}

/// No random program multiplies by this.
fn drop_a_rare_factor(g: &mut Edit) {
    for n in g.walk_op(Op::Mul) {
        let ops::Mul { left, right, .. } = g.unpack(n);
        if g.value(right) == Some(123_457.into()) {
            g.merge("drop-factor", n, left);
        }
    }
}

#[test]
fn a_pass_that_never_fires_fails() {
    let checker = Checker::default().cases(10);
    for pipeline in [pass!(drop_a_rare_factor).into(), Pipeline::light().then(pass!(drop_a_rare_factor))] {
        let failure = checker.check(pipeline).unwrap_err();
        assert!(matches!(&failure, Failure::NeverFired(name) if name == "drop_a_rare_factor"), "{failure}");
    }
}

#[test]
fn own_programs_are_tried() {
    let read = |text| Format::Llvm.read("own.ll", text, ()).unwrap();
    let function = read("define i32 @f(i32 %x) { %r = mul i32 %x, 123457  ret i32 %r }");
    let check = |checker: Checker| checker.cases(2).check(pass!(drop_a_rare_factor));
    let on = |argument: i32| check(Checker::default().with_function(function.clone(), "f", &[&[argument.into()]]));
    assert!(on(0).is_ok());
    assert!(on(2).unwrap_err().to_string().starts_with("the result was 246914, and now is 2"));

    let main = read("define i32 @main(i32 %argc) { %r = mul i32 %argc, 123457  ret i32 %r }");
    assert!(matches!(check(Checker::default().with_main(main)), Err(Failure::Wrong(_))));
    let trapping = read("define i32 @main() { unreachable }");
    assert!(matches!(check(Checker::default().with_main(trapping)), Err(Failure::CannotJudge(_))));
}

#[test]
fn random_programs_hold_every_kind_of_node() {
    let mut runner = TestRunner::deterministic();
    let mut all = String::new();
    for _ in 0..200 {
        all += &text::to_string(&programs().new_tree(&mut runner).unwrap().current().build(()));
    }
    let wanted = [
        "Add f64",
        "Mul f32",
        "volatile",
        "Extract",
        "Insert",
        "LandingPad",
        "Resume",
        "lifetime.end",
        "trap",
        "Switch",
        "CopyB",
        "Sel",
        "load atomic",
        "Opaque i32",
        "i128",
        "internal",
    ];
    for word in wanted {
        assert!(all.contains(word), "no program has `{word}`");
    }
}
