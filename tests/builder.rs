//! The builder: what it builds, and what is left after an error.

mod common;

use irscope::ir::Position;
use irscope::prelude::*;

fn declare_f(program: &mut Program) -> Entity {
    program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32])).unwrap()
}

fn identity(b: &mut Builder) {
    let x = b.param(0);
    b.ret(&[x]);
}

fn set_line(b: &mut Builder, line: u32) {
    let file = b.graph().context().text("input.toy");
    b.set_position(Some(Position::new(file, line, 5)));
}

/// The error of a build. It checks that the function is left without a body, and can then be built.
fn error_of(body: impl FnOnce(&mut Builder)) -> String {
    let mut program = Program::default();
    let mut stats = Stats::default();
    let f = declare_f(&mut program);
    let error = Builder::build(&mut program, f, &mut stats, body).unwrap_err();
    assert!(program.graph(f).is_none());
    let report = stats.report(&program);
    assert_eq!(report.total.alive.total(), 0);
    common::assert_books_balance(&report);

    Builder::build(&mut program, f, &mut stats, identity).unwrap();
    assert_eq!(Interpreter::new(&program).call(f, &[7.into()]).unwrap(), [7.into()]);
    common::assert_books_balance(&stats.report(&program));
    error.to_string()
}

#[track_caller]
fn assert_mentions(error: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn an_error_gives_the_position_and_the_modes_that_clash() {
    let mixed_operands = error_of(|b| {
        let x = b.param(0);
        let wide = b.constant(1i64);
        set_line(b, 12);
        let sum = b.add(x, wide);
        set_line(b, 13);
        b.ret(&[sum]);
    });
    assert_mentions(&mixed_operands, &["input.toy:12:5", "i32", "i64", "operands have the node's mode"]);

    let mixed_variable = error_of(|b| {
        set_line(b, 3);
        let x = b.param(0);
        let narrow = b.conv(x, Mode::I8, false);
        let var = b.variable(x);
        set_line(b, 4);
        b.set(var, narrow);
        b.ret(&[x]);
    });
    assert_mentions(&mixed_variable, &["input.toy:4:5", "the variable has mode i32, and the value i8"]);

    let wrong_result = error_of(|b| {
        let half = b.constant(0.5);
        set_line(b, 9);
        b.ret(&[half]);
    });
    assert_mentions(&wrong_result, &["input.toy:9:5", "f64", "results fit the function's signature"]);
}

#[test]
fn misused_blocks_are_errors() {
    assert_mentions(&error_of(|_| {}), &["a block ends in a jump"]);
    let after_the_end = error_of(|b| {
        identity(b);
        identity(b);
    });
    assert_mentions(&after_the_end, &["nothing follows the node that ends a block"]);
    let into_a_sealed_block = error_of(|b| {
        let next = b.new_block();
        b.seal(next);
        b.jump(next);
    });
    assert_mentions(&into_a_sealed_block, &["no edge enters a block after it is sealed"]);
    let value_as_block = error_of(|b| {
        let x = b.param(0);
        b.switch_to(x);
        b.jump(x);
    });
    assert_mentions(&value_as_block, &["a block is a Block"]);
    let repeated_case = error_of(|b| {
        let x = b.param(0);
        let next = b.new_block();
        b.switch(x, &[(1, next), (1, next)], next);
    });
    assert_mentions(&repeated_case, &["the cases of a Switch differ"]);
}

#[test]
fn what_only_the_verifier_finds_leaves_no_body_either() {
    let body = |b: &mut Builder| {
        let x = b.param(0);
        let side = b.new_block();
        let join = b.new_block();
        let bit = b.conv(x, Mode::B, false);
        b.branch(bit, side, join);
        b.switch_to(side);
        let square = b.mul(x, x);
        b.jump(join);
        b.switch_to(join);
        b.ret(&[square]);
    };
    assert_mentions(&error_of(body), &["dominates"]);

    let mut program = Program::default();
    let f = declare_f(&mut program);
    let error = program.edit(f, (), |g| drop(Builder::build_in(g, body))).unwrap_err();
    assert_mentions(&error.to_string(), &["dominates"]);
    assert!(program.graph(f).is_none());
}

#[test]
fn a_second_body_is_refused_and_the_first_stays() {
    let mut program = Program::default();
    let f = declare_f(&mut program);
    Builder::build(&mut program, f, (), identity).unwrap();
    let again = Builder::build(&mut program, f, (), identity).unwrap_err();
    assert_mentions(&again.to_string(), &["`f` has a body already"]);
    let inside = program.edit(f, (), |g| Builder::build_in(g, identity)).unwrap().unwrap_err();
    assert_mentions(&inside.to_string(), &["`f` has a body already"]);
    assert_eq!(Interpreter::new(&program).call(f, &[7.into()]).unwrap(), [7.into()]);
}

#[test]
fn the_position_outlasts_the_removal_of_a_phi() {
    let mut program = Program::default();
    let f = declare_f(&mut program);
    let body = |b: &mut Builder| {
        let x = b.param(0);
        let var = b.variable(x);
        let next = b.new_block();
        b.jump(next);
        b.switch_to(next);
        set_line(b, 1);
        let phi = b.get(var);
        set_line(b, 2);
        b.seal(next);
        let square = b.mul(phi, phi);
        b.ret(&[square]);
        square
    };
    let square = Builder::build(&mut program, f, (), body).unwrap();
    let g = program.graph(f).unwrap();
    assert_eq!(g.nodes_of(Op::Phi), []);
    assert_eq!(g.source(square).unwrap(), "input.toy:2:5");
}
