//! Random control-flow graphs.

use proptest::collection::vec;
use proptest::strategy::Strategy;

use crate::build::Builder;
use crate::ir::{Make, Mode, Node, Program, Signature};

/// A random control-flow graph: for each block, its successors. A block without any returns; block 0 is the first.
#[derive(Clone, Debug)]
pub struct Flow(pub Vec<Vec<usize>>);

impl Flow {
    /// A program whose one function, `flow`, has these blocks and computes nothing. It need not end.
    pub fn build(&self) -> Program {
        let mut program = Program::default();
        let function = program.declare("flow", &Signature::new(&[Mode::I32], &[])).expect("the program is empty");
        Builder::build(&mut program, function, (), |b| self.build_blocks(b)).expect("every flow makes a valid graph");
        program
    }

    fn build_blocks(&self, b: &mut Builder<'_, '_>) {
        let Flow(successors) = self;
        let selector = b.param(0);
        let blocks: Vec<Node> = successors.iter().map(|_| b.new_block()).collect();
        b.jump(blocks[0]);
        for (&block, successors) in blocks.iter().zip(successors) {
            b.switch_to(block);
            match successors[..] {
                [] => b.ret(&[]),
                [only] => b.jump(blocks[only]),
                [default, ref others @ ..] => {
                    let cases: Vec<(i128, Node)> = (0..).zip(others.iter().map(|&other| blocks[other])).collect();
                    b.switch(selector, &cases, blocks[default]);
                }
            }
        }
    }
}

/// Random control-flow graphs, with endless loops, irreducible loops and blocks that cannot be reached.
pub fn flows() -> impl Strategy<Value = Flow> {
    vec(vec(0..64usize, 0..4), 1..40).prop_map(|mut blocks| {
        let count = blocks.len();
        for successor in blocks.iter_mut().flatten() {
            *successor %= count;
        }
        Flow(blocks)
    })
}
