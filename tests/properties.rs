//! Seeded properties on random programs and control-flow graphs, and planted faults that they must catch.

mod common;

use std::collections::BTreeMap;

use irscope::dump::{Dot, Json};
use irscope::format::text;
use irscope::prelude::*;
use irscope::random::{check_pass, find_counterexample, flows, programs};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn for_all<S: Strategy>(strategy: S, cases: u32, property: impl Fn(S::Value)) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_pass_keeps_the_verifier_and_the_result() {
    Pass::built_in().into_iter().for_each(check_pass);
}

/// `IRSCOPE_CASES` makes the search longer.
#[test]
fn the_whole_pipeline_does() {
    let cases = std::env::var("IRSCOPE_CASES").map_or(500, |cases| cases.parse().unwrap());
    if let Some(counterexample) = find_counterexample(&"default,default".parse().unwrap(), cases, 3) {
        panic!("{counterexample}");
    }
}

#[test]
fn any_prefix_of_the_rewrites_does() {
    for limit in [1, 3, 8] {
        check_pass(Pipeline::standard().gated(move |id: irscope::ir::RewriteId, _| id.index < limit));
    }
}

#[test]
fn planted_faults_are_caught_and_shrunk() {
    fn swap_subtraction(g: &mut Edit) {
        for n in g.walk_op(Op::Sub) {
            let (left, right) = (g.input(n, 0), g.input(n, 1));
            if !g.is_const(right) {
                g.set_input(n, 0, right);
                g.set_input(n, 1, left);
            }
        }
    }
    fn forget_aliasing(g: &mut Edit) {
        for load in g.walk_op(Op::Load) {
            let store = g.producer(g.input(load, 0));
            if g.op(store) == Op::Store && g.access(store) == g.access(load) {
                g.replace_result(load, g.input(store, 2));
            }
        }
    }
    fn lose_the_sign(g: &mut Edit) {
        g.walk_op(Op::Div).into_iter().for_each(|n| g.set_attr(n, Attr::Signed(false)));
    }
    fn hoist_everything(g: &mut Edit) {
        g.walk_op(Op::Eor).into_iter().for_each(|n| g.move_to(n, g.start_block()));
    }
    for pass in [pass!(swap_subtraction), pass!(forget_aliasing), pass!(lose_the_sign), pass!(hoist_everything)] {
        let found =
            find_counterexample(&pass.clone().into(), 2000, 1).unwrap_or_else(|| panic!("{pass:?} was not caught"));
        assert!(found.sample.build(()).function("f0").unwrap().node_count() < 160, "{found}");
    }
}

#[test]
fn dominators_and_loops_equal_what_petgraph_finds() {
    use petgraph::algo::dominators::simple_fast;
    for_all(flows(), 300, |flow| {
        let program = flow.build();
        let g = program.function("flow").unwrap();
        let (cfg, dom, post, loops) = (g.cfg(), g.dominators(), g.post_dominators(), g.loops());
        let theirs = simple_fast(&*cfg, g.start_block());
        let backwards =
            cfg.is_reachable(g.end_block()).then(|| simple_fast(petgraph::visit::Reversed(&*cfg), g.end_block()));
        for &block in cfg.blocks() {
            assert_eq!(dom.parent(block), theirs.immediate_dominator(block));
            assert_eq!(post.parent(block), backwards.as_ref().and_then(|tree| tree.immediate_dominator(block)));
            for &other in cfg.blocks() {
                let common = theirs
                    .dominators(block)
                    .unwrap()
                    .find(|&above| theirs.dominators(other).unwrap().any(|it| it == above));
                assert_eq!((dom.common(block, other), dom.dominates(block, other)), (common, common == Some(block)));
            }
            let is_header = cfg.predecessors(block).any(|source| dom.dominates(block, source));
            assert_eq!(loops.of(block).is_some_and(|it| it.header == block), is_header);
            assert_eq!(loops.all().iter().filter(|&&it| loops.contains(it, block)).count() as u32, loops.depth(block));
        }
    });
}

#[test]
fn passes_keep_endless_and_irreducible_graphs_valid() {
    for_all(flows(), 300, |flow| {
        let mut program = flow.build();
        Pipeline::standard().verifying(true).run(&mut program, ()).unwrap();
    });
}

#[test]
fn walkers_visit_each_live_node_once() {
    for_all(programs(), 50, |sample| {
        for g in sample.build(()).graphs() {
            let sorted = |mut nodes: Vec<Node>| (nodes.sort(), nodes).1;
            for order in [Order::Pre, Order::Post] {
                for walk in [g.depth_first(order), g.along_users(order), g.block_wise()] {
                    assert_eq!(sorted(walk), Vec::from_iter(g.nodes()));
                }
                assert_eq!(sorted(g.blocks(order)), g.nodes_of(Op::Block));
            }
        }
    });
}

#[test]
fn the_books_balance_on_any_number_of_threads() {
    for_all(programs(), 60, |sample| {
        let run = || {
            let mut stats = Stats::default().per_pass().with_shapes(2);
            let mut program = sample.build(&mut stats);
            Pipeline::standard().run(&mut program, &mut stats).unwrap();
            let mut report = stats.report(&program);
            assert_eq!(report, stats.report(&program));
            assert_eq!(report, Report::from_json("it", Json.text(&report).unwrap().as_bytes()).unwrap());
            common::assert_books_balance(&report);
            report.timers = Default::default();
            (report, text::to_string(&program))
        };
        assert_eq!(common::on_threads(1, run), common::on_threads(3, run));
    });
}

type Copy = BTreeMap<Node, (Op, Attr, Node, Vec<Node>)>;

/// Rebuilds each graph from what the events say has changed.
#[derive(Default)]
struct Replay(BTreeMap<Entity, Copy>);

impl Replay {
    fn of(&mut self, g: View) -> &mut Copy {
        self.0.entry(g.entity()).or_default()
    }
}

impl Hooks for Replay {
    fn node_created(&mut self, g: View, n: Node, _: Cause) {
        assert!(self.of(g).insert(n, (g.op(n), g.attr(n), g.block(n), g.inputs(n).to_vec())).is_none());
    }

    fn node_moved(&mut self, g: View, n: Node, from: Node, _: Cause) {
        assert_eq!(std::mem::replace(&mut self.of(g).get_mut(&n).unwrap().2, g.block(n)), from);
    }

    fn attr_changed(&mut self, g: View, n: Node, _: Attr, _: Cause) {
        self.of(g).get_mut(&n).unwrap().1 = g.attr(n);
    }

    fn input_changed(&mut self, g: View, n: Node, index: usize, old: Option<Node>, _: Cause) {
        let inputs = &mut self.of(g).get_mut(&n).unwrap().3;
        let removed: Vec<Node> =
            inputs.splice(index..index + usize::from(old.is_some()), g.inputs(n).get(index).copied()).collect();
        assert_eq!(removed, old.as_slice());
    }

    fn node_replaced(&mut self, g: View, old: Node, new: Node, _: Cause) {
        self.of(g).remove(&old).unwrap();
        self.of(g)
            .values_mut()
            .flat_map(|node| &mut node.3)
            .filter(|input| **input == old)
            .for_each(|input| *input = new);
    }

    fn node_dropped(&mut self, g: View, n: Node, _: Cause) {
        self.of(g).remove(&n).unwrap();
    }

    fn graph_compacted(&mut self, g: View, new: &NodeMap<Option<Node>>, _: Cause) {
        let map = |n: Node| new[n].unwrap();
        let renumber = |(n, (op, attr, block, inputs)): (Node, (_, _, _, Vec<Node>))| {
            (map(n), (op, attr, map(block), inputs.into_iter().map(map).collect()))
        };
        *self.of(g) = std::mem::take(self.of(g)).into_iter().map(renumber).collect();
    }

    fn graph_freed(&mut self, g: View, _: Cause) {
        self.0.remove(&g.entity());
    }
}

#[test]
fn replaying_the_events_rebuilds_the_graphs() {
    for_all(programs(), 50, |sample| {
        let mut replay = Replay::default();
        let mut program = sample.build(&mut replay);
        Pipeline::standard().run(&mut program, &mut replay).unwrap();
        let copy = |g: View| {
            (g.entity(), g.nodes().map(|n| (n, (g.op(n), g.attr(n), g.block(n), g.inputs(n).to_vec()))).collect())
        };
        assert_eq!(replay.0, program.graphs().map(copy).collect());
    });
}

#[test]
fn both_formats_round_trip_and_dot_parses() {
    for_all(programs(), 60, |sample| {
        let mut program = sample.build(());
        let behaviour = sample.behaviour(&program);
        assert!(behaviour.0.is_ok());
        for pipeline in [Pipeline::none(), Pipeline::standard()] {
            pipeline.run(&mut program, ()).unwrap();
            let written = text::to_string(&program);
            let again = text::parse(&written).unwrap();
            assert_eq!((text::to_string(&again), sample.behaviour(&again)), (written, behaviour.clone()));
            let mut ll = Vec::new();
            irscope::format::llvm::write(&program, &mut ll).unwrap();
            // A Mulh of more than 64 bits is written in integers that are too wide to interpret.
            let (result, output) = sample.behaviour(&Format::Llvm.read("written", ll, ()).unwrap());
            assert!(matches!(result, Err(irscope::interp::Stop::Unsupported(_))) || (result, output) == behaviour);
        }
        graphviz_rust::parse(&Dot::default().text(&program.function("main").unwrap()).unwrap()).unwrap();
    });
}
