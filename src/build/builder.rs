//! The builder: blocks, variables and memory, on top of an [`Edit`].

use smallvec::SmallVec;

use super::ssa::{Ssa, Var};
use crate::Result;
use crate::analysis::{Analyses, verify_structure};
use crate::ir::{
    Access, Attr, Builtin, Case, Copying, Edit, Entity, Graph, Hooks, Local, Make, Mode, Node, Op, Position, Program,
    Signature, SwitchTable, Type, ValueNumbers, proj,
};
use crate::rules::{CSE, RuleSet, is_mergeable};

/// A function of this size is built without growing a table.
const EXPECTED_NODES: usize = 100;

/// Builds the body of a function, block by block. [`Make`] has the constructors for values.
///
/// Memory is threaded for you. Each new node is folded, simplified by the rules, and merged with an equal one of its
/// block; an observer hears that it was created, and then replaced. A handle stays good even if its node is replaced
/// later, as a Phi may be.
pub struct Builder<'g, 'a> {
    g: &'g mut Edit<'a>,
    rules: Option<RuleSet>,
    numbers: ValueNumbers,
    ssa: Ssa,
    block: Node,
    has_ended: bool,
    blocks: Vec<Node>,
}

impl Builder<'_, '_> {
    /// Gives `function` the body that `body` builds, beginning in the start block, and verifies it. Blocks that
    /// nothing leads to are dropped.
    pub fn build<T>(
        program: &mut Program,
        function: Entity,
        hooks: impl Hooks,
        body: impl FnOnce(&mut Builder<'_, '_>) -> T,
    ) -> Result<T> {
        if let Some(g) = program.graph(function) {
            return Err(crate::Error::Misuse(format!("`{}` has a body already", g.name())));
        }
        program.edit(function, hooks, |g| {
            let result = g.run_pass("build", 0, None, |g| {
                let (block, rules) = (g.start_block(), Some(RuleSet::standard()));
                g.reserve(EXPECTED_NODES);
                let (numbers, ssa) =
                    (ValueNumbers::with_capacity(EXPECTED_NODES / 2), Ssa::with_capacity(EXPECTED_NODES));
                let mut builder = Builder { g, rules, numbers, ssa, block, has_ended: false, blocks: vec![block] };
                builder.seal(block);
                let result = body(&mut builder);
                builder.finish();
                Ok(result)
            })?;
            verify_structure(g.view())?;
            Ok(result)
        })?
    }

    fn finish(&mut self) {
        let blocks = std::mem::take(&mut self.blocks);
        blocks.iter().for_each(|&block| self.seal(block));
        let cfg = self.g.cfg();
        for block in blocks.into_iter().filter(|&block| cfg.is_reachable(block)) {
            if self.g.terminator(block).is_none() {
                self.g.fail(block, "a block ends in a jump, a branch or a return");
            } else if cfg.is_loop_entry(block) {
                let memory = self.ssa.get(self.g, block, Var::MEMORY);
                self.g.keep_alive(block);
                self.g.keep_alive(memory);
            }
        }
        for block in cfg.blocks().iter().copied().chain([self.g.end_block(), self.g.end()]) {
            self.g.remove_predecessors_if(block, |g, edge| !cfg.is_reachable(g.block(edge)));
        }
    }

    /// Simplifies new nodes with these rules from now on. With `None` they stay just as they are made.
    pub fn use_rules(&mut self, rules: Option<RuleSet>) {
        self.rules = rules;
    }

    /// From now on, new nodes get this source position.
    pub fn set_position(&mut self, position: Option<Position>) {
        self.g.set_position(position);
    }

    /// A new block, which nothing enters yet.
    pub fn new_block(&mut self) -> Node {
        let block = self.g.new_block(&[]);
        self.blocks.push(block);
        block
    }

    /// Goes on building in `block`.
    pub fn switch_to(&mut self, block: Node) {
        self.has_ended = !self.g.is_live(block) || self.g.terminator(block).is_some();
        self.block = block;
    }

    /// Promises that no more edges will enter `block`. Sealing early saves Phis; at the end all blocks are sealed.
    pub fn seal(&mut self, block: Node) {
        self.ssa.seal(self.g, block);
    }

    /// A new variable, which from here on has the value `initial`. Where it was never set, it is zero.
    pub fn variable(&mut self, initial: Node) -> Var {
        let var = self.ssa.variable(self.mode_of(initial));
        self.set(var, initial);
        var
    }

    /// The value that a variable has here.
    pub fn get(&mut self, var: Var) -> Node {
        self.ssa.get(self.g, self.block, var)
    }

    /// Gives a variable a value from here on.
    pub fn set(&mut self, var: Var, value: Node) {
        match self.mode_of(value) == var.mode {
            true => self.ssa.set(self.block, var, value),
            false => self.g.fail(value, "a variable keeps its mode"),
        }
    }

    /// The state of memory here.
    pub fn memory(&mut self) -> Node {
        self.get(Var::MEMORY)
    }

    /// Makes a node that takes memory and then `operands`, and yields a tuple whose Proj 0 is the memory from here on.
    pub fn effect(&mut self, op: Op, operands: &[Node], attr: Attr) -> Node {
        let inputs: SmallVec<[Node; 8]> = [self.memory()].into_iter().chain(operands.iter().copied()).collect();
        let n = self.make(op, Mode::T, &inputs, attr);
        let memory = self.new_proj(n, proj::MEMORY, Mode::M);
        self.set(Var::MEMORY, memory);
        n
    }

    /// The address of a new frame slot.
    pub fn local(&mut self, name: &str, ty: Type) -> Node {
        let cx = self.g.context();
        let slot = self.g.add_slot(Local { name: cx.text(name), ty, align: cx.layout(ty).align, parameter: None });
        self.slot_address(slot)
    }

    fn aligned(&self, mode: Mode) -> Attr {
        let cx = self.g.context();
        Attr::Access(Access { mode, align: cx.layout(cx.type_of(mode)).align, volatile: false })
    }

    /// The value at an aligned address.
    pub fn load(&mut self, pointer: Node, mode: Mode) -> Node {
        let load = self.effect(Op::Load, &[pointer], self.aligned(mode));
        self.new_proj(load, proj::RESULT, mode)
    }

    /// Stores a value at an aligned address.
    pub fn store(&mut self, pointer: Node, value: Node) {
        self.effect(Op::Store, &[pointer, value], self.aligned(self.mode_of(value)));
    }

    /// Copies `size` bytes between ranges that are equal or apart.
    pub fn copy(&mut self, destination: Node, source: Node, size: u32) {
        let before = self.memory();
        let after = self.copy_bytes(before, destination, source, Copying { size, align: 1, volatile: false });
        self.set(Var::MEMORY, after);
    }

    /// The quotient.
    pub fn div(&mut self, left: Node, right: Node, signed: bool) -> Node {
        let memory = self.memory();
        self.divide(Op::Div, memory, left, right, signed)
    }

    /// The remainder.
    pub fn rem(&mut self, left: Node, right: Node, signed: bool) -> Node {
        let memory = self.memory();
        self.divide(Op::Mod, memory, left, right, signed)
    }

    /// The result of a pure builtin.
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Node]) -> Node {
        let memory = self.no_memory();
        let n = self.new_builtin(builtin, memory, arguments);
        self.project(n, proj::RESULT, arguments.first().map_or(Mode::T, |&first| self.mode_of(first)))
    }

    /// Calls a function, and returns its results.
    pub fn call(&mut self, function: Entity, arguments: &[Node]) -> Vec<Node> {
        let callee = self.address(function);
        let Some(signature) = self.g.program().get(function).and_then(|global| global.signature()) else {
            self.g.fail(callee, "a direct call names a function");
            return Vec::new();
        };
        self.call_pointer(callee, &self.g.program().context()[signature], arguments)
    }

    /// Calls the function at an address, and returns its results.
    pub fn call_pointer(&mut self, callee: Node, signature: &Signature, arguments: &[Node]) -> Vec<Node> {
        let mut actual = signature.clone();
        if actual.fixed.is_some() {
            let further = arguments.iter().skip(actual.params.len());
            actual.params.extend(further.map(|&argument| crate::ir::Param::from(self.mode_of(argument))));
        }
        let operands: SmallVec<[Node; 8]> = [callee].into_iter().chain(arguments.iter().copied()).collect();
        let call = self.effect(Op::Call, &operands, Attr::Call(self.g.context().signature(&actual)));
        (0..actual.results.len()).map(|index| self.result_of(call, index)).collect()
    }

    fn enter(&mut self, target: Node, edge: Node) {
        if self.ssa.is_sealed(target) {
            self.g.fail(target, "no edge enters a block after it is sealed");
        }
        self.g.push_input(target, edge);
    }

    /// Makes the node that ends the current block.
    fn end(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        let n = self.make(op, mode, inputs, attr);
        self.has_ended = true;
        n
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Node) {
        let jump = self.end(Op::Jmp, Mode::X, &[], Attr::None);
        self.enter(target, jump);
    }

    /// Ends the block with a branch on a truth value.
    pub fn branch(&mut self, selector: Node, if_true: Node, if_false: Node) {
        let cond = self.end(Op::Cond, Mode::T, &[selector], Attr::None);
        for (number, target) in [(proj::TRUE, if_true), (proj::FALSE, if_false)] {
            let edge = self.g.new_proj(cond, number, Mode::X);
            self.enter(target, edge);
        }
    }

    /// Ends the block with a branch on an integer.
    pub fn switch(&mut self, selector: Node, cases: &[(i128, Node)], default: Node) {
        let bits = |value| crate::ir::Value::int(self.mode_of(selector), value).bits();
        let numbered =
            cases.iter().zip(1..).map(|(&(value, _), proj)| Case { low: bits(value), high: bits(value), proj });
        let Some(table) = SwitchTable::new(numbered.collect()) else {
            return self.g.fail(selector, "the cases of a Switch differ");
        };
        let switch = self.end(Op::Switch, Mode::T, &[selector], Attr::Switch(self.g.context().table(&table)));
        for (target, number) in [default].into_iter().chain(cases.iter().map(|case| case.1)).zip(0..) {
            let edge = self.g.new_proj(switch, number, Mode::X);
            self.enter(target, edge);
        }
    }

    /// Ends the block by returning.
    pub fn ret(&mut self, results: &[Node]) {
        let inputs: SmallVec<[Node; 2]> = [self.memory()].into_iter().chain(results.iter().copied()).collect();
        let edge = self.end(Op::Return, Mode::X, &inputs, Attr::None);
        self.enter(self.g.end_block(), edge);
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        let memory = self.memory();
        let dead_end = self.end(Op::Unreachable, Mode::X, &[memory], Attr::None);
        self.g.keep_alive(dead_end);
    }

    /// Simplifies and merges the nodes from `first` on, among them those that this makes.
    fn settle(&mut self, first: usize) {
        /// Rules that undo each other must not hang the builder.
        const MOST_STEPS: usize = 256;
        let Some(rules) = &self.rules else { return };
        let mut index = first;
        while index < self.g.id_bound().min(first + MOST_STEPS) {
            let n = self.g.node(index).filter(|&n| self.g.mode(n).is_data() && !self.g.is_leaf(n));
            if let Some(n) = n
                && !rules.simplify(self.g, n)
                && is_mergeable(self.g, n)
            {
                let known = self.numbers.representative(self.g, n);
                if *known == n || self.g.block(*known) != self.g.block(n) || !self.g.merge(CSE, n, *known) {
                    *known = n;
                }
            }
            index += 1;
        }
    }
}

impl Make for Builder<'_, '_> {
    #[inline]
    fn graph(&self) -> &Graph {
        self.g
    }

    #[inline]
    fn make(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        let g = &mut *self.g;
        let current = |n: Node| if g.is_live(n) || !g.has_issued(n) { n } else { g.resolve(n).unwrap_or(n) };
        let inputs: SmallVec<[Node; 4]> = inputs.iter().copied().map(current).collect();
        let first = g.id_bound();
        let n = g.in_block(self.block).make(op, mode, &inputs, attr);
        if self.has_ended && op != Op::Proj && !g.is_leaf(n) {
            g.fail(n, "nothing follows the node that ends a block");
        }
        self.settle(first);
        self.g.resolve(n).unwrap_or(n)
    }
}
