//! The passes that reason about tests, on random functions whose tests have much to do with each other.

mod tangle;

use irscope::prelude::*;

const PIPELINES: [&str; 7] = [
    "scalars,control-flow,control-flow(copy=40)",
    "control-flow,propagate,narrow,scalars,propagate,narrow",
    "scalars,simplify,propagate,control-flow,propagate,narrow,simplify,control-flow",
    "scalars,simplify,forward,control-flow,gvn,narrow,propagate,repeat(simplify,control-flow,propagate)",
    "scalars,simplify,control-flow,merge-tests,pre,common-code,switch-tables,default",
    "merge-tests(cases=2),common-code,scalars,pre,switch-tables(rows=99),simplify,merge-tests(cases=2),common-code",
    "default",
];

/// Some rewrites that the search must have tried.
const EXPECTED: [&str; 13] = [
    "thread-jump",
    "unfold-choice",
    "known-way",
    "known-test",
    "dead-case",
    "needless-mask",
    "unsigned",
    "join-tests",
    "join-branches",
    "tests-to-switch",
    "switch-to-table",
    "partially-redundant",
    "hoist-common",
];

/// The ends of both orders, their neighbours, and the constants that the functions test for.
const ARGUMENTS: [i8; 9] = [-128, -2, -1, 0, 1, 2, 3, 100, 127];

fn results(program: &Program) -> Vec<Vec<Value>> {
    let f = program.lookup("f").unwrap();
    let mut interpreter = Interpreter::new(program);
    let mut results = Vec::new();
    for a in ARGUMENTS {
        for b in ARGUMENTS {
            results.push(interpreter.call(f, &[a.into(), b.into()]).unwrap());
        }
    }
    results
}

/// `IRSCOPE_CASES` makes the search longer.
#[test]
fn related_tests_keep_their_results() {
    let cases = std::env::var("IRSCOPE_CASES").map_or(300, |text| text.parse().unwrap());
    let pipelines = PIPELINES.map(|text| text.parse::<Pipeline>().unwrap().verifying(true));
    let mut made = std::collections::BTreeSet::new();
    for seed in 0..cases {
        let text = tangle::function(seed);
        let original = Format::Llvm.read("tangle.ll", text.as_str(), ()).unwrap();
        let expected = results(&original);
        for pipeline in &pipelines {
            let mut program = original.clone();
            let mut stats = Stats::default();
            if let Err(error) = pipeline.run(&mut program, &mut stats) {
                panic!("{pipeline} on seed {seed}: {error}\n{text}");
            }
            assert!(results(&program) == expected, "{pipeline} changes the result of seed {seed}:\n{text}");
            let counts = stats.report(&program).rules();
            made.extend(pipeline.rewrites().iter().map(|rewrite| rewrite.name).filter(|&name| counts[name] > 0));
        }
    }
    for name in EXPECTED {
        assert!(made.contains(name), "no function has led to `{name}`");
    }
}
