//! The builder: blocks, variables and memory, on top of an [`Edit`].

use smallvec::SmallVec;

use super::ssa::{Ssa, Var};
use crate::analysis::{Analyses, verify_structure};
use crate::ir::{
    Access, Attr, Builtin, Case, Copying, Edit, Entity, Graph, Hooks, Local, Make, Mode, Node, Op, Param, Position,
    Program, Signature, SwitchTable, Type, Value, proj,
};
use crate::rules::{Cse, RuleSet};
use crate::{Error, Result};

/// A function of this size is built without growing a table.
const EXPECTED_NODES: usize = 100;

/// The most nodes that are simplified for one that is made. Rules that undo each other must not hang the builder.
const MOST_SIMPLIFIED: usize = 256;

/// Builds the body of a function, block by block. [`Make`] has the constructors for values.
///
/// Memory is threaded for you. Each new node is folded, simplified by the rules, and merged with an equal one of its
/// block; an observer hears that it was created, and then replaced. A handle stays good even if its node is replaced
/// later, as a Phi may be.
pub struct Builder<'g, 'a> {
    g: &'g mut Edit<'a>,
    rules: Option<RuleSet>,
    cse: Cse,
    ssa: Ssa,
    /// The block that is being built.
    block: Node,
    /// That block has its last node.
    has_ended: bool,
    blocks: Vec<Node>,
}

impl<'g, 'a> Builder<'g, 'a> {
    /// Gives `function` the body that `body` builds, beginning in the start block, and verifies it. Blocks that
    /// nothing leads to are dropped. After an error the function has no body, and can be built again.
    pub fn build<T>(
        program: &mut Program,
        function: Entity,
        hooks: impl Hooks,
        body: impl FnOnce(&mut Builder<'_, '_>) -> T,
    ) -> Result<T> {
        if let Some(g) = program.graph(function) {
            return Err(has_a_body(&g.name().to_string()));
        }
        program.try_edit(function, hooks, |g| g.run_pass("build", 0, None, |g| Builder::build_in(g, body)))
    }

    /// Like [`build`](Self::build), in the empty graph of a function that a pass has added.
    pub fn build_in<T>(g: &'g mut Edit<'a>, body: impl FnOnce(&mut Builder<'_, '_>) -> T) -> Result<T> {
        let start = g.start_block();
        if g.terminator(start).is_some() {
            return Err(has_a_body(&g.view().name().to_string()));
        }
        g.reserve(EXPECTED_NODES);
        let mut builder = Builder {
            g,
            rules: Some(RuleSet::standard()),
            cse: Cse::for_nodes(EXPECTED_NODES),
            ssa: Ssa::with_capacity(EXPECTED_NODES),
            block: start,
            has_ended: false,
            blocks: vec![start],
        };
        builder.seal(start);
        let result = body(&mut builder);
        builder.finish()?;
        Ok(result)
    }

    fn finish(mut self) -> Result<()> {
        self.check()?;
        // What is wrong from here on is not the fault of the last line of the source.
        self.set_position(None);
        let blocks = std::mem::take(&mut self.blocks);
        for &block in &blocks {
            self.seal(block);
        }
        let cfg = self.g.cfg();
        for block in blocks.into_iter().filter(|&block| cfg.is_reachable(block)) {
            if self.g.terminator(block).is_none() {
                self.g.fail(block, "a block ends in a jump, a branch or a return");
            } else if cfg.is_loop_entry(block) {
                // The loop may never end, and then nothing else needs it or its effects.
                let memory = self.ssa.get(self.g, block, Var::MEMORY);
                self.g.keep_alive(block);
                self.g.keep_alive(memory);
            }
        }
        for block in cfg.blocks().iter().copied().chain([self.g.end_block(), self.g.end()]) {
            self.g.remove_predecessors_if(block, |g, edge| !cfg.is_reachable(g.block(edge)));
        }
        self.check()?;
        self.g.drop_unreachable();
        if let Err(violation) = verify_structure(self.g.view()) {
            // As a fault, it also fails the edit around `build_in`, which then frees the graph.
            self.g.fail_with(violation);
        }
        self.check()
    }

    /// Fails if a rule has been broken.
    fn check(&self) -> Result<()> {
        match self.g.fault() {
            Some(fault) => Err(fault.clone().into()),
            None => Ok(()),
        }
    }

    /// Is `block` a Block of this function? If not, the build fails.
    fn check_block(&mut self, block: Node) -> bool {
        let is_block = self.g.is_live(block) && self.g.op(block) == Op::Block;
        if !is_block {
            self.g.fail(block, "a block is a Block of the function that is being built");
        }
        is_block
    }

    /// Simplifies new nodes with these rules from now on. With `None` they stay just as they are made.
    pub fn use_rules(&mut self, rules: Option<RuleSet>) {
        self.rules = rules;
    }

    /// From now on, new nodes get this source position, and errors name it.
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
        if self.check_block(block) {
            self.has_ended = self.g.terminator(block).is_some();
            self.block = block;
        }
    }

    /// Promises that no more edges will enter `block`. Sealing early saves Phis; at the end all blocks are sealed.
    pub fn seal(&mut self, block: Node) {
        if self.check_block(block) {
            self.ssa.seal(self.g, block);
        }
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
        let mode = self.mode_of(value);
        if !self.g.has_issued(value) {
            self.g.fail(value, "a variable's value is a node of the function that is being built");
        } else if mode == var.mode {
            self.ssa.set(self.block, var, value);
        } else {
            let clash = format!("the variable has mode {}, and the value {mode}", var.mode);
            self.g.fail_because(value, "a variable keeps its mode", clash);
        }
    }

    /// The state of memory here.
    pub fn memory(&mut self) -> Node {
        self.get(Var::MEMORY)
    }

    /// Makes a node that takes memory and then `operands`, and yields a tuple whose Proj 0 is the memory from here on.
    pub fn effect(&mut self, op: Op, operands: &[Node], attr: Attr) -> Node {
        let inputs = prepend(self.memory(), operands);
        let n = self.make(op, Mode::T, &inputs, attr);
        let memory = self.new_proj(n, proj::MEMORY, Mode::M);
        self.set(Var::MEMORY, memory);
        n
    }

    /// The address of a new frame slot.
    pub fn local(&mut self, name: &str, ty: Type) -> Node {
        let cx = self.g.context();
        let local = Local { name: cx.text(name), ty, align: cx.layout(ty).align, parameter: None };
        let slot = self.g.add_slot(local);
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
        let mode = arguments.first().map_or(Mode::T, |&first| self.mode_of(first));
        self.project(n, proj::RESULT, mode)
    }

    /// Calls a function, and returns its results.
    pub fn call(&mut self, function: Entity, arguments: &[Node]) -> Vec<Node> {
        let callee = self.address(function);
        let program = self.g.program();
        let Some(signature) = program.get(function).and_then(|global| global.signature()) else {
            self.g.fail(callee, "a direct call names a function");
            return Vec::new();
        };
        self.call_pointer(callee, &program.context()[signature], arguments)
    }

    /// Calls the function at an address, and returns its results.
    pub fn call_pointer(&mut self, callee: Node, signature: &Signature, arguments: &[Node]) -> Vec<Node> {
        let call = self.make_call(callee, signature, arguments);
        self.results_of(call, signature)
    }

    /// Ends the block with a call that goes on in `normal`, or in `unwind` if it throws. It returns the results, which
    /// exist in `normal`. The block `unwind` begins with a LandingPad, which [`effect`](Self::effect) can make.
    pub fn invoke(
        &mut self,
        callee: Node,
        signature: &Signature,
        arguments: &[Node],
        normal: Node,
        unwind: Node,
    ) -> Vec<Node> {
        let call = self.make_call(callee, signature, arguments);
        let results = self.results_of(call, signature);
        self.has_ended = true;
        self.enter_by_way(normal, call, proj::NORMAL);
        self.enter_by_way(unwind, call, proj::UNWIND);
        results
    }

    fn make_call(&mut self, callee: Node, signature: &Signature, arguments: &[Node]) -> Node {
        // The signature of a Call lists the variadic arguments too.
        let mut actual = signature.clone();
        if signature.fixed.is_some() {
            for &argument in arguments.iter().skip(signature.params.len()) {
                actual.params.push(Param::from(self.mode_of(argument)));
            }
        }
        let attr = Attr::Call(self.g.context().signature(&actual));
        self.effect(Op::Call, &prepend(callee, arguments), attr)
    }

    fn results_of(&mut self, call: Node, signature: &Signature) -> Vec<Node> {
        (0..signature.results.len()).map(|index| self.result_of(call, index)).collect()
    }

    /// Leads `edge` into `target`.
    fn enter(&mut self, target: Node, edge: Node) {
        if !self.check_block(target) {
            return;
        }
        if self.ssa.is_sealed(target) {
            self.g.fail(target, "no edge enters a block after it is sealed");
        } else {
            self.g.push_input(target, edge);
        }
    }

    /// Leads the Proj `number` of a Cond, Switch or Call into `target`.
    fn enter_by_way(&mut self, target: Node, branch: Node, number: u32) {
        let edge = self.g.new_proj(branch, number, Mode::X);
        self.enter(target, edge);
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
        self.enter_by_way(if_true, cond, proj::TRUE);
        self.enter_by_way(if_false, cond, proj::FALSE);
    }

    /// Ends the block with a branch on an integer. Each case is a value and its block.
    pub fn switch(&mut self, selector: Node, cases: &[(i128, Node)], default: Node) {
        let mut numbered = Vec::new();
        for (&(value, _), proj) in cases.iter().zip(1..) {
            let bits = Value::int(self.mode_of(selector), value).bits();
            numbered.push(Case { low: bits, high: bits, proj });
        }
        let Some(table) = SwitchTable::new(numbered) else {
            self.g.fail(selector, "the cases of a Switch differ");
            return;
        };
        let attr = Attr::Switch(self.g.context().table(&table));
        let switch = self.end(Op::Switch, Mode::T, &[selector], attr);
        self.enter_by_way(default, switch, proj::DEFAULT);
        for (&(_, target), number) in cases.iter().zip(1..) {
            self.enter_by_way(target, switch, number);
        }
    }

    /// Ends the block by returning.
    pub fn ret(&mut self, results: &[Node]) {
        let inputs = prepend(self.memory(), results);
        let edge = self.end(Op::Return, Mode::X, &inputs, Attr::None);
        self.enter(self.g.end_block(), edge);
    }

    /// Ends the block by unwinding further, with the exception that a LandingPad has received.
    pub fn resume(&mut self, personality: Node, exception: Node) {
        let memory = self.memory();
        let edge = self.end(Op::Resume, Mode::X, &[memory, personality, exception], Attr::None);
        self.enter(self.g.end_block(), edge);
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        let memory = self.memory();
        let dead_end = self.end(Op::Unreachable, Mode::X, &[memory], Attr::None);
        self.g.keep_alive(dead_end);
    }

    /// The node that has replaced `n`, or else `n`, which may be no node of this graph at all.
    fn current(&self, n: Node) -> Node {
        if self.g.has_issued(n) { self.g.resolve(n).unwrap_or(n) } else { n }
    }

    /// Simplifies and merges the nodes from the index `first` on, among them those that this makes.
    fn simplify_from(&mut self, first: usize) {
        let Some(rules) = &self.rules else { return };
        let mut index = first;
        while index < self.g.id_bound().min(first + MOST_SIMPLIFIED) {
            if let Some(n) = self.g.node(index)
                && self.g.mode(n).is_data()
                && !self.g.is_leaf(n)
                && !rules.simplify(self.g, n)
            {
                self.cse.merge_in_block(self.g, n);
            }
            index += 1;
        }
    }
}

impl Make for Builder<'_, '_> {
    fn graph(&self) -> &Graph {
        self.g
    }

    fn make(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        let inputs: SmallVec<[Node; 4]> = inputs.iter().map(|&input| self.current(input)).collect();
        let first = self.g.id_bound();
        let n = self.g.in_block(self.block).make(op, mode, &inputs, attr);
        if self.has_ended && op != Op::Proj && !self.g.is_leaf(n) {
            self.g.fail(n, "nothing follows the node that ends a block");
        }
        self.simplify_from(first);
        self.current(n)
    }
}

fn prepend(first: Node, others: &[Node]) -> SmallVec<[Node; 8]> {
    let mut nodes = SmallVec::new();
    nodes.push(first);
    nodes.extend_from_slice(others);
    nodes
}

fn has_a_body(function: &str) -> Error {
    Error::Misuse(format!("`{function}` has a body already"))
}
