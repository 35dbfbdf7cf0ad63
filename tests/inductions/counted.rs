//! The passes keep what random loops compute, and the analysis tells how often those repeat.

use std::cell::Cell;
use std::collections::BTreeMap;

use irscope::analysis::Evolution;
use irscope::prelude::*;

use crate::generator::RandomLoop;

/// Enough for every loop that ends, since a counter has 256 values.
const FUEL: u64 = 40_000;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("IRSCOPE_CASES").map_or(600, |cases| cases.parse().unwrap())
}

/// What `f` returns, and what it leaves in the arrays. `None` if it traps or does not end.
fn outcome(program: &Program, arguments: [i8; 3]) -> Option<(Vec<Value>, Vec<u8>)> {
    let mut interpreter = Interpreter::new(program).fuel(FUEL).checking(true);
    let arrays = ["one", "two"].map(|name| interpreter.memory().address_of(program.lookup(name).unwrap()));
    let pattern: Vec<u8> = (0..4096).map(|place| (place % 251) as u8).collect();
    for (&array, bytes) in arrays.iter().zip(pattern.chunks(2048)) {
        interpreter.memory().put(array, bytes).unwrap();
    }
    let results = interpreter.call(program.lookup("f").unwrap(), &arguments.map(Value::from)).ok()?;
    let mut contents = Vec::new();
    for array in arrays {
        contents.extend_from_slice(interpreter.memory().read(array, 2048).unwrap());
    }
    Some((results, contents))
}

#[test]
fn random_loops_compute_what_they_did() {
    let pipelines = [
        "counters,idioms,exit-values,strength-reduce",
        "invariants,widen,counters,idioms,exit-values,lower,reassociate,strength-reduce",
        "lower,simplify,widen,simplify,counters,control-flow,idioms,widen,strength-reduce,exit-values,counters,place",
    ]
    .map(|text| text.parse::<Pipeline>().unwrap().verifying(true));
    let mut made = BTreeMap::<String, i64>::new();
    for seed in seeds() {
        let mut random = RandomLoop::new(seed);
        let checking = Format::Llvm.read("checking", &random.checking, ()).unwrap();
        let mut program = Format::Llvm.read("promising", &random.promising, ()).unwrap();
        let mut stats = Stats::default();
        pipelines[seed as usize % pipelines.len()].run(&mut program, &mut stats).unwrap();
        for (rule, count) in stats.report(&program).rules().largest() {
            *made.entry(rule.to_string()).or_default() += count;
        }
        for _ in 0..12 {
            let arguments = random.arguments();
            if let Some(expected) = outcome(&checking, arguments) {
                let is_same = outcome(&program, arguments) == Some(expected);
                assert!(is_same, "seed {seed} with {arguments:?}:\n{}", random.promising);
            }
        }
    }
    let is_tried =
        |pass: &Pass| ["widen", "counters", "idioms", "exit-values", "strength-reduce"].contains(&pass.name());
    for pass in Pass::built_in().into_iter().filter(is_tried) {
        for rewrite in pass.rewrites() {
            assert!(made.contains_key(rewrite.name), "no loop has tried `{}`: {made:?}", rewrite.name);
        }
    }
}

#[test]
fn a_loop_repeats_as_often_as_its_formula_says() {
    let mut compared = 0;
    for seed in seeds() {
        let mut random = RandomLoop::new(seed);
        let checking = Format::Llvm.read("checking", &random.checking, ()).unwrap();
        let mut program = Format::Llvm.read("promising", &random.promising, ()).unwrap();
        let counting = program.clone();
        let f = program.lookup("f").unwrap();
        let g = program.function("f").unwrap();
        let Some(&around) = g.loops().all().first() else { continue };
        let Some(exit) = Evolution::of(&g, around).only_counted_exit(&g) else { continue };
        let hash = g.phis(around.header).find(|&phi| g.mode(phi) == Mode::I64).unwrap();

        // The function returns the formula in place of its result.
        let return_formula = move |g: &mut Edit<'_>| {
            if g.entity() == f {
                g.rewrite("return-formula", exit.exit, |g| {
                    let (done, _) = g.target(exit.exit).unwrap();
                    let repeats = exit.repeats.build(g.in_block(done));
                    let result = g.conv(repeats, Mode::I64, false);
                    g.set_input(g.terminator(done).unwrap(), ops::Return::RESULTS, result);
                });
            }
        };
        Pipeline::from(Pass::new("return-formula", return_formula)).run(&mut program, ()).unwrap();

        for _ in 0..12 {
            let arguments = random.arguments();
            if outcome(&checking, arguments).is_none() {
                continue;
            }
            let rounds = Cell::new(0i64);
            let count = |g: View<'_>, n: Node, _| rounds.set(rounds.get() + i64::from(g.entity() == f && n == hash));
            Interpreter::new(&counting).watch(count).call(f, &arguments.map(Value::from)).unwrap();
            if rounds.get() > 0 {
                let (results, _) = outcome(&program, arguments).unwrap();
                assert_eq!(results, [(rounds.get() - 1).into()], "seed {seed}, {arguments:?}:\n{}", random.promising);
                compared += 1;
            }
        }
    }
    assert!(compared > 400, "only {compared} runs had a formula");
}
