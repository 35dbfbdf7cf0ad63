//! The rules and their checker, and a pair of fixtures for each rewrite that is written by hand.

mod common;

use std::collections::BTreeSet;

use irscope::ir::OpInfo;
use irscope::prelude::*;
use irscope::rules::{
    ARITHMETIC, BITWISE, COMPARISONS, CONVERSIONS, FLOATS, Rule, RuleSet, SELECTIONS, SHIFTS, check_rule,
};
use rayon::prelude::*;

fn built_in_rules() -> Vec<Rule> {
    [ARITHMETIC, BITWISE, SHIFTS, CONVERSIONS, COMPARISONS, SELECTIONS, FLOATS].concat()
}

fn reason(rule: &Rule) -> String {
    check_rule(rule, 16).unwrap_err().reason
}

#[test]
fn the_built_in_rules_hold() {
    let rules = built_in_rules();
    assert_eq!(rules.len(), RuleSet::standard().rewrites().count() - RuleSet::empty().rewrites().count());
    check_rules(&rules);
}

#[test]
#[ignore = "takes minutes: run it in release mode after changing a rule"]
fn the_built_in_rules_hold_for_three_whole_bytes() {
    let failures: Vec<_> = built_in_rules().par_iter().filter_map(|rule| check_rule(rule, 24).err()).collect();
    assert_eq!(failures, []);
}

#[test]
fn wrong_rules_do_not() {
    rules! { WRONG for Int:
        "no-wrapping": Cmp[r](Add(x, Const(1)), x) if r == Comparison::SGT => Const(true);
        "one-byte-wrong": And(x, Const(c)) if c.bits() == 0x5B => x;
        "odd-width-wrong": Not(x) if !x.bits().is_power_of_two() => x;
        "guard-never-holds": Not(x) if x.bits() > 200 => x;
        "mixes-modes": Zext(x) => x;
    }
    rules! { WRONG_ON_FLOATS for Float:
        "forgets-nan": Eq(x, x) => Const(true);
        "forgets-minus-zero": Minus(Sub(x, y)) => Sub(y, x);
    }
    let expected = ["turns 0 into 1", "turns", "turns", "never fires", "mixes modes", "turns 0 into 1", "turns -0.0"];
    let rules = [WRONG, WRONG_ON_FLOATS].concat();
    assert_eq!(rules.len(), expected.len());
    for (rule, start) in rules.iter().zip(expected) {
        assert!(reason(rule).starts_with(start), "{}", reason(rule));
    }
}

op! {
    Nand(left, right) PURE COMMUTATIVE => !(left & right);
    Mystery(value) PURE;
}

/// An op that has no view.
struct AndNot;

impl OwnOp for AndNot {
    const NAME: &'static str = "AndNot";

    fn info() -> OpInfo {
        OpInfo::new(Self::NAME, 2, OpFlags::PURE).evaluated_by(|_, _, operands| operands[0] & !operands[1])
    }
}

rules! { OWN for Int:
    "nand-of-not": Nand(Not(x), y) => Not(AndNot(y, x));
    "and-not-self": AndNot(x, x) => Const(0);
}

#[test]
fn rules_on_own_ops_are_checked() {
    check_rules(OWN);
    rules! { WRONG for Int:
        "wrong-on-the-left": Nand(x, y) => And(x, y);
        "wrong-on-the-right": And(x, Not(y)) => AndNot(y, x);
        "no-evaluator": Mystery(Mystery(x)) => x;
        "too-few-on-the-left": Nand(x) => Not(x);
        "too-few-on-the-right": Not(x) => Nand(x);
    }
    let expected = ["turns", "turns", "has no evaluator", "as many operands", "as many operands"];
    for (rule, part) in WRONG.iter().zip(expected) {
        assert!(reason(rule).contains(part), "{}", reason(rule));
    }
}

/// `f(x) = Nand(x * 3, !x)`, with `word` on the Nand.
fn program_with_nand(word: u64) -> Program {
    let mut program = Program::default();
    program.register_op(Nand::info(), ()).unwrap();
    let f = program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32])).unwrap();
    let body = |b: &mut Builder| {
        let x = b.param(0);
        let three = b.constant(3);
        let nand = Nand { left: b.mul(x, three), right: b.not(x), word }.make(b, Mode::I32);
        b.ret(&[nand]);
    };
    Builder::build(&mut program, f, (), body).unwrap();
    program
}

#[test]
fn rules_match_and_make_own_ops() {
    for (word, rewrites) in [(0, 1), (5, 0)] {
        let mut program = program_with_nand(word);
        program.register_op(AndNot::info(), ()).unwrap();
        let before = common::results(&program);
        let mut stats = Stats::default();
        Pipeline::light().with_rules(OWN).verifying(true).run(&mut program, &mut stats).unwrap();
        let report = stats.report(&program);
        assert_eq!(report.rules()["nand-of-not"], rewrites);
        assert_eq!(report.total.alive["AndNot"], rewrites);
        assert_eq!(common::results(&program), before);
    }
}

#[test]
fn making_an_op_that_is_not_registered_is_an_error() {
    let error = Pipeline::light().with_rules(OWN).run(&mut program_with_nand(0), ()).unwrap_err().to_string();
    assert!(error.contains("an op that a rule makes is registered"), "{error}");
}

/// One case of `rules/fixtures.txt`, whose head describes the format.
struct Fixture {
    title: String,
    rewrite: String,
    must_fire: bool,
    text: String,
}

const FIXTURES: &str = include_str!("rules/fixtures.txt");

/// The program whose function `f` has these flags, and computes `result` by these lines.
fn in_frame(flags: &str, body: &str) -> String {
    let (frame, _cases) = FIXTURES.split_once("\n== ").unwrap();
    let memory = if body.contains("last =") { "last" } else { "memory" };
    frame.replace("$FLAGS", flags).replace("$BODY", body).replace("$MEMORY", memory)
}

fn fixtures() -> Vec<Fixture> {
    let mut fixtures = Vec::new();
    for case in FIXTURES.split("\n== ").skip(1) {
        let (title, body) = case.split_once('\n').unwrap();
        let (head, _why) = title.split_once(':').unwrap_or((title, ""));
        let words: Vec<&str> = head.split(' ').collect();
        let [verb @ ("fires" | "spares"), rewrite, ref flags @ ..] = words[..] else { panic!("bad title: {title}") };
        fixtures.push(Fixture {
            title: title.to_owned(),
            rewrite: rewrite.to_owned(),
            must_fire: verb == "fires",
            text: in_frame(&flags.join(" "), body),
        });
    }
    fixtures
}

#[test]
fn each_structural_rewrite_fires_where_it_must_and_nowhere_else() {
    let mut wrong = Vec::new();
    for fixture in fixtures() {
        println!("{}", fixture.title);
        let (_, report) = common::check("simplify", Format::Text, &fixture.text, ());
        let has_fired = report.rules()[fixture.rewrite.as_str()] > 0;
        if has_fired != fixture.must_fire {
            wrong.push(fixture.title);
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn each_structural_rewrite_has_both_fixtures() {
    let names: BTreeSet<String> = RuleSet::empty().rewrites().map(|rewrite| rewrite.name.to_owned()).collect();
    for must_fire in [true, false] {
        let of_this_kind = fixtures().into_iter().filter(|fixture| fixture.must_fire == must_fire);
        assert_eq!(of_this_kind.map(|fixture| fixture.rewrite).collect::<BTreeSet<_>>(), names);
    }
}

#[test]
fn a_division_that_traps_is_left_to_trap() {
    for (dividend, divisor) in [(7, 0), (i32::MIN, -1)] {
        let text = format!("define i32 @f() {{ %q = sdiv i32 {dividend}, {divisor}  ret i32 %q }}");
        let mut program = Format::Llvm.read("f.ll", &text, ()).unwrap();
        Pipeline::light().run(&mut program, ()).unwrap();
        assert_eq!(program.function("f").unwrap().nodes_of(Op::Div).len(), 1);
    }
}

#[test]
fn rules_on_floats_need_the_default_environment() {
    for (flags, rewrites) in [("", 1), ("strict_fp", 0), ("flushes_denormals", 0)] {
        let body = "a = Conv f64 signed (x)\n b = Minus f64 (a)\n c = Minus f64 (b)\n result = Conv i32 signed (c)";
        let (_, report) = common::check("simplify", Format::Text, &in_frame(flags, body), ());
        assert_eq!(report.rules()["float-minus-minus"], rewrites, "{flags}");
    }
}

#[test]
fn a_rule_that_gathers_constants_keeps_the_promise_not_to_wrap() {
    let cases = [("nsw", 1, true), ("", 1, false), ("nsw", i32::MAX, false)];
    for (inner, constant, is_kept) in cases {
        let text = format!(
            "define noundef i32 @f(i32 noundef %x) {{ %a = add {inner} i32 %x, {constant}  %b = add nsw i32 %a, 2  ret i32 %b }}"
        );
        let mut program = Format::Llvm.read("f.ll", &text, ()).unwrap();
        Pipeline::light().run(&mut program, ()).unwrap();
        let g = program.function("f").unwrap();
        let [sum] = g.nodes_of(Op::Add)[..] else { panic!("the sums are not joined") };
        assert_eq!(g.promises(sum).contains(irscope::ir::Promises::NO_SIGNED_WRAP), is_kept, "{text}");
    }
}
