//! Seeded properties on random programs and control-flow graphs.

mod common;

use std::collections::BTreeMap;

use irscope::dump::{Dot, Json};
use irscope::format::{llvm, text};
use irscope::ir::RewriteId;
use irscope::prelude::*;
use irscope::random::{Checker, Failure, find_counterexample, flows, programs};
use petgraph::algo::dominators::simple_fast;
use petgraph::visit::Reversed;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn for_all<S: Strategy>(strategy: S, cases: u32, property: impl Fn(S::Value)) {
    let rng_seed = RngSeed::Fixed(7);
    let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 10_000, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

fn from_environment(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

#[test]
fn random_programs_run_to_their_end() {
    for_all(programs(), 500, |sample| {
        let behaviour = sample.behaviour(&sample.build(()));
        assert_eq!(behaviour.stop, None);
        assert_eq!(behaviour.results.len(), sample.calls().len());
    });
}

#[test]
fn every_pass_keeps_the_verifier_and_the_result() {
    for pass in Pass::built_in() {
        if let Err(failure) = Checker::default().cases(100).check(pass.clone()) {
            panic!("{pass:?}: {failure}");
        }
    }
}

/// `IRSCOPE_CASES` makes the search longer, and `IRSCOPE_SEED` makes it another.
#[test]
fn the_whole_pipeline_does() {
    let cases = from_environment("IRSCOPE_CASES", 500);
    let seed = from_environment("IRSCOPE_SEED", 3).into();
    if let Some(counterexample) = find_counterexample(&"default,default".parse().unwrap(), cases, seed) {
        panic!("{counterexample}");
    }
}

#[test]
fn any_prefix_of_the_rewrites_does() -> Result<(), Failure> {
    for limit in [1, 3, 8] {
        let pipeline = Pipeline::standard().gated(move |id: RewriteId, _| id.index < limit);
        Checker::default().cases(100).check(pipeline)?;
    }
    Ok(())
}

#[test]
fn dominators_and_loops_equal_what_petgraph_finds() {
    for_all(flows(), 300, |flow| {
        let program = flow.build();
        let g = program.function("flow").unwrap();
        let cfg = g.cfg();
        let ours = g.dominators();
        let theirs = simple_fast(&*cfg, g.start_block());
        let their_post = cfg.is_reachable(g.end_block()).then(|| simple_fast(Reversed(&*cfg), g.end_block()));
        for &block in cfg.blocks() {
            assert_eq!(ours.parent(block), theirs.immediate_dominator(block));
            let their_parent = their_post.as_ref().and_then(|tree| tree.immediate_dominator(block));
            assert_eq!(g.post_dominators().parent(block), their_parent);

            for &other in cfg.blocks() {
                let above_other: Vec<Node> = theirs.dominators(other).unwrap().collect();
                let common = theirs.dominators(block).unwrap().find(|above| above_other.contains(above));
                assert_eq!(ours.common(block, other), common);
                assert_eq!(ours.dominates(block, other), common == Some(block));
            }

            let loops = g.loops();
            let is_header = cfg.predecessors(block).any(|source| ours.dominates(block, source));
            assert_eq!(loops.of(block).is_some_and(|around| around.header == block), is_header);
            let enclosing = loops.all().iter().filter(|&&around| loops.contains(around, block));
            assert_eq!(enclosing.count() as u32, loops.depth(block));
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

fn sorted(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort();
    nodes
}

#[test]
fn walkers_visit_each_live_node_once() {
    for_all(programs(), 50, |sample| {
        for g in sample.build(()).graphs() {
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

/// All that there is to know about a node.
#[derive(Debug, PartialEq)]
struct Record {
    op: Op,
    attr: Attr,
    block: Node,
    inputs: Vec<Node>,
}

impl Record {
    fn of(g: View, n: Node) -> Record {
        Record { op: g.op(n), attr: g.attr(n), block: g.block(n), inputs: g.inputs(n).to_vec() }
    }
}

type Records = BTreeMap<Node, Record>;

/// Rebuilds each graph from what the events say has changed.
#[derive(Default)]
struct Replay {
    graphs: BTreeMap<Entity, Records>,
}

impl Replay {
    fn graph(&mut self, g: View) -> &mut Records {
        self.graphs.entry(g.entity()).or_default()
    }

    fn node(&mut self, g: View, n: Node) -> &mut Record {
        self.graph(g).get_mut(&n).unwrap()
    }
}

impl Hooks for Replay {
    fn node_created(&mut self, g: View, n: Node, _: Cause) {
        assert_eq!(self.graph(g).insert(n, Record::of(g, n)), None);
    }

    fn node_moved(&mut self, g: View, n: Node, from: Node, _: Cause) {
        let record = self.node(g, n);
        assert_eq!(record.block, from);
        record.block = g.block(n);
    }

    fn attr_changed(&mut self, g: View, n: Node, _: Attr, _: Cause) {
        self.node(g, n).attr = g.attr(n);
    }

    fn input_changed(&mut self, g: View, n: Node, index: usize, old: Option<Node>, _: Cause) {
        let inputs = &mut self.node(g, n).inputs;
        if let Some(old) = old {
            assert_eq!(inputs.remove(index), old);
        }
        if let Some(&new) = g.inputs(n).get(index) {
            inputs.insert(index, new);
        }
    }

    fn node_replaced(&mut self, g: View, old: Node, new: Node, _: Cause) {
        self.graph(g).remove(&old).unwrap();
        for input in self.graph(g).values_mut().flat_map(|record| &mut record.inputs) {
            if *input == old {
                *input = new;
            }
        }
    }

    fn node_dropped(&mut self, g: View, n: Node, _: Cause) {
        self.graph(g).remove(&n).unwrap();
    }

    fn graph_compacted(&mut self, g: View, new: &NodeMap<Option<Node>>, _: Cause) {
        for (n, mut record) in std::mem::take(self.graph(g)) {
            record.block = new[record.block].unwrap();
            for input in &mut record.inputs {
                *input = new[*input].unwrap();
            }
            self.graph(g).insert(new[n].unwrap(), record);
        }
    }

    fn graph_freed(&mut self, g: View, _: Cause) {
        self.graphs.remove(&g.entity());
    }
}

#[test]
fn replaying_the_events_rebuilds_the_graphs() {
    for_all(programs(), 50, |sample| {
        let mut replay = Replay::default();
        let mut program = sample.build(&mut replay);
        Pipeline::standard().run(&mut program, &mut replay).unwrap();
        assert_eq!(replay.graphs.len(), program.graphs().count());
        for g in program.graphs() {
            let records: Records = g.nodes().map(|n| (n, Record::of(g, n))).collect();
            assert_eq!(*replay.graph(g), records);
        }
    });
}

#[test]
fn the_own_format_round_trips() {
    for_all(programs(), 100, |sample| {
        let mut program = sample.build(());
        let behaviour = sample.behaviour(&program);
        for pipeline in [Pipeline::none(), Pipeline::standard()] {
            pipeline.run(&mut program, ()).unwrap();
            let written = text::to_string(&program);
            let again = text::parse(&written).unwrap();
            assert_eq!(text::to_string(&again), written);
            assert_eq!(behaviour.difference(&sample.behaviour(&again)), None);
        }
    });
}

#[test]
fn llvm_text_round_trips() {
    for_all(programs(), 100, |sample| {
        let mut program = sample.build(());
        let behaviour = sample.behaviour(&program);
        for pipeline in [Pipeline::none(), Pipeline::standard()] {
            pipeline.run(&mut program, ()).unwrap();
            let mut written = Vec::new();
            llvm::write(&program, &mut written).unwrap();
            let again = Format::Llvm.read("written", written, ()).unwrap();
            assert_eq!(behaviour.difference(&sample.behaviour(&again)), None);
        }
    });
}

#[test]
fn dot_parses() {
    for_all(programs(), 20, |sample| {
        let dot = Dot::default().text(&sample.build(()).function("main").unwrap()).unwrap();
        graphviz_rust::parse(&dot).unwrap();
    });
}
