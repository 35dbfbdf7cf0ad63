//! A function's blocks, branches and loops.

use super::body::{Body, Home, OpenLoop, Promised};
use crate::build::Var;
use crate::ir::{Comparison, Make, Mode, Node, Promises};
use crate::random::recipe::{Block, Counting, Exit, Expression, Leaf, LoopShape, Object, SLOTS, Sort, Statement};

/// How often one call of a function may jump backwards between its blocks.
const LAPS: i32 = 3;

/// The blocks of a function while they are built.
struct Blocks {
    /// Those of the recipe, and then the one for its ending.
    nodes: Vec<Node>,
    laps: Var,
}

impl Body<'_, '_, '_> {
    pub(super) fn build(mut self) -> Promised {
        self.make_objects();
        self.make_variables();
        if !self.function.blocks.is_empty() {
            self.blocks();
        }
        self.statements(&self.function.ending);
        let result = self.value(&self.function.result, self.shared.mode(self.function.result_sort));
        self.b.ret(&[result]);
        self.promised
    }

    fn make_objects(&mut self) {
        let named = self.function.objects();
        for index in (0..SLOTS).filter(|&index| named.contains(&Object::Slot(index))) {
            let slot = self.new_object();
            self.fill_object(slot, index as i8);
            self.slots[index] = Some(slot);
        }
        if named.contains(&Object::Pointed) {
            let first = self.object(Object::Passed);
            self.pointer = Some(self.b.variable(first));
        }
    }

    fn make_variables(&mut self) {
        let mut homes = Vec::new();
        for (index, variable) in self.function.variables.iter().enumerate() {
            let mode = self.shared.mode(variable.sort);
            let initial = self.leaf(Leaf::Parameter(index), mode);
            if variable.is_in_memory {
                let address = self.b.local("", self.b.graph().context().type_of(mode));
                self.b.store(address, initial);
                homes.push(Home::Slot(address, mode));
            } else {
                homes.push(Home::Register(self.b.variable(initial)));
            }
        }
        self.variables = homes;
    }

    /// Builds the recipe's blocks, and goes on in the one for its ending.
    fn blocks(&mut self) {
        let count = self.function.blocks.len();
        let laps = self.b.constant(LAPS);
        let blocks = Blocks { laps: self.b.variable(laps), nodes: (0..=count).map(|_| self.b.new_block()).collect() };
        self.b.jump(blocks.nodes[0]);
        for (index, block) in self.function.blocks.iter().enumerate() {
            self.b.switch_to(blocks.nodes[index]);
            self.statements(&block.statements);
            self.exit(&blocks, index, block);
        }
        self.b.switch_to(blocks.nodes[count]);
    }

    fn exit(&mut self, blocks: &Blocks, index: usize, block: &Block) {
        let next = blocks.nodes[index + 1];
        let targets: Vec<usize> = match &block.exit {
            Exit::Next => return self.b.jump(next),
            Exit::TailCall => return self.tail_call(&block.value, next),
            Exit::Branch(targets) => targets.iter().map(|target| target % blocks.nodes.len()).collect(),
            Exit::Switch(targets) => targets.iter().map(|target| target % blocks.nodes.len()).collect(),
        };
        // A way backwards gets a block of its own, which spends a lap.
        let mut ways = Vec::new();
        for &target in &targets {
            ways.push(if target > index { blocks.nodes[target] } else { self.b.new_block() });
        }
        if let Exit::Branch(_) = block.exit {
            let selector = self.condition(&block.value);
            self.b.branch(selector, ways[0], ways[1]);
        } else {
            let selector = self.value(&block.value, Mode::I8);
            let selector = self.masked(selector, 3);
            let cases: Vec<(i128, Node)> = (0..).zip(ways.iter().copied()).collect();
            self.b.switch(selector, &cases, next);
        }
        for (way, target) in ways.into_iter().zip(targets).filter(|&(_, target)| target <= index) {
            self.b.switch_to(way);
            self.spend_lap(blocks, target);
        }
    }

    fn spend_lap(&mut self, blocks: &Blocks, target: usize) {
        let laps = self.b.get(blocks.laps);
        let zero = self.b.constant(0);
        let one = self.b.constant(1);
        let has_laps = self.b.cmp(Comparison::SGT, laps, zero);
        let left = self.b.sub(laps, one);
        self.b.set(blocks.laps, left);
        self.b.branch(has_laps, blocks.nodes[target], blocks.nodes[blocks.nodes.len() - 1]);
    }

    fn tail_call(&mut self, argument: &Expression, next: Node) {
        if let Some(may_call) = self.may_go_deeper() {
            self.leave_if(may_call, |body| {
                let arguments = body.arguments(body.index, &[argument, &Leaf::Parameter(0).into()], Object::Passed);
                let results = body.b.call(body.shared.functions[body.index], &arguments);
                body.b.ret(&results);
            });
        }
        self.b.jump(next);
    }

    pub(super) fn branch(&mut self, statement: &Statement) {
        let selector = self.condition(&statement.value);
        if statement.alternative.is_empty() {
            return self.only_if(selector, |body| body.statements(&statement.body));
        }
        let if_true = self.b.new_block();
        let if_false = self.b.new_block();
        let after = self.b.new_block();
        self.b.branch(selector, if_true, if_false);
        for (block, statements) in [(if_true, &statement.body), (if_false, &statement.alternative)] {
            self.b.switch_to(block);
            self.statements(statements);
            self.b.jump(after);
        }
        self.b.switch_to(after);
    }

    pub(super) fn counted_loop(&mut self, counting: Counting, statement: &Statement) {
        let open = self.enter_loop(counting, &statement.value);
        if counting.shape != LoopShape::TestedLast {
            let body = self.b.new_block();
            let goes_on = self.goes_on(open);
            self.b.branch(goes_on, body, open.exit);
            self.b.switch_to(body);
        }
        let outer = self.innermost_loop.replace(open);
        self.statements(&statement.body);
        self.innermost_loop = outer;
        self.next_round(open);
        self.b.switch_to(open.exit);
    }

    /// Sets the counter up, and goes on in the loop's header.
    fn enter_loop(&mut self, counting: Counting, extent: &Expression) -> OpenLoop {
        let mode = self.shared.mode(Sort::Int(counting.bits));
        let extent = self.value(extent, mode);
        let mut bound = match self.b.graph().value(extent) {
            Some(constant) => self.b.constant(constant & 7),
            None => self.masked(extent, 7),
        };
        let mut start = self.b.int(mode, counting.start.into());
        match counting.shape {
            LoopShape::Up | LoopShape::UpTo | LoopShape::TestedLast => {}
            // It stops at `step` or above, so that an unsigned counter does not wrap.
            LoopShape::Down => {
                start = bound;
                bound = self.b.int(mode, (counting.step - 1).into());
            }
            LoopShape::UntilEqual => {
                let step = self.b.int(mode, counting.step.into());
                let distance = self.b.mul(bound, step);
                start = self.b.int(mode, -i128::from(counting.start));
                bound = self.b.add(start, distance);
            }
        }
        let counter = self.b.variable(start);
        let header = self.b.new_block();
        self.b.jump(header);
        self.b.switch_to(header);
        if counting.is_signed {
            self.promised.headers.push(header);
        }
        OpenLoop { counting, counter, bound, header, exit: self.b.new_block() }
    }

    fn goes_on(&mut self, open: OpenLoop) -> Node {
        let comparison = match (open.counting.shape, open.counting.is_signed) {
            (LoopShape::UntilEqual, _) => Comparison::NE,
            (LoopShape::Down, true) => Comparison::SGT,
            (LoopShape::Down, false) => Comparison::UGT,
            (LoopShape::UpTo, true) => Comparison::SLE,
            (LoopShape::UpTo, false) => Comparison::ULE,
            (_, true) => Comparison::SLT,
            (_, false) => Comparison::ULT,
        };
        let now = self.b.get(open.counter);
        self.b.cmp(comparison, now, open.bound)
    }

    /// Steps the counter, and ends the block.
    fn next_round(&mut self, open: OpenLoop) {
        let now = self.b.get(open.counter);
        let step = self.like(now, open.counting.step.into());
        let next = if open.counting.shape == LoopShape::Down { self.b.sub(now, step) } else { self.b.add(now, step) };
        if open.counting.is_signed {
            self.promise(next, Promises::NO_SIGNED_WRAP);
        } else if open.counting.shape != LoopShape::UntilEqual && open.counting.start > 0 {
            self.promise(next, Promises::NO_UNSIGNED_WRAP);
        }
        self.b.set(open.counter, next);
        if open.counting.shape == LoopShape::TestedLast {
            let goes_on = self.goes_on(open);
            self.b.branch(goes_on, open.header, open.exit);
        } else {
            self.b.jump(open.header);
        }
    }

    pub(super) fn break_if(&mut self, condition: &Expression) {
        if let Some(open) = self.innermost_loop {
            let selector = self.condition(condition);
            let staying = self.b.new_block();
            self.b.branch(selector, open.exit, staying);
            self.b.switch_to(staying);
        }
    }

    pub(super) fn continue_if(&mut self, condition: &Expression) {
        if let Some(open) = self.innermost_loop {
            let selector = self.condition(condition);
            self.leave_if(selector, |body| body.next_round(open));
        }
    }
}
