//! petgraph's algorithms run on our graphs, on their control-flow graphs, and on the call graph.

use irscope::analysis::CallGraph;
use irscope::prelude::*;
use petgraph::algo::{has_path_connecting, is_cyclic_directed, kosaraju_scc};

fn main() -> irscope::Result<()> {
    let mut program = load("examples/sample.ll", ())?;
    assert!(is_cyclic_directed(CallGraph::of(&program).petgraph()));
    Pipeline::light().run(&mut program, ())?;

    let g = program.function("digit_sum")?;
    for cycle in kosaraju_scc(g.graph()).into_iter().filter(|cycle| cycle.len() > 1) {
        println!("carried round the loop: {:?}", cycle.iter().map(|&n| g.describe(n)).collect::<Vec<_>>());
    }
    assert!(has_path_connecting(&*g.cfg(), g.start_block(), g.end_block(), None));
    Ok(())
}
