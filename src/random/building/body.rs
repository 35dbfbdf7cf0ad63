//! The state while one function is built, and the small steps that all its parts use.

use super::shared::Shared;
use crate::build::{Builder, Var};
use crate::ir::{Attr, Builtin, Effect, Make, Mode, Node, Op, Opaque, OpaqueFlags, Promises};
use crate::random::recipe::{Counting, Function, SLOTS};

/// Where a variable of the recipe lives.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Register(Var),
    /// At this address, with this mode.
    Slot(Node, Mode),
}

/// A counted loop whose body is being built.
#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    pub counting: Counting,
    pub counter: Var,
    pub bound: Node,
    pub header: Node,
    pub exit: Node,
}

pub(super) struct Body<'b, 'g, 'a> {
    pub b: &'b mut Builder<'g, 'a>,
    pub shared: &'b Shared<'b>,
    /// The function's index in the recipe.
    pub index: usize,
    pub function: &'b Function,
    pub variables: Vec<Home>,
    /// The addresses of the slots that are used.
    pub slots: [Option<Node>; SLOTS],
    pub pointer: Option<Var>,
    /// The address of the innermost scope's slot.
    pub scoped: Option<Node>,
    pub innermost_loop: Option<OpenLoop>,
    pub promised: Promised,
}

/// What is true of a function by construction.
#[derive(Default)]
pub(super) struct Promised {
    pub nodes: Vec<(Node, Promises)>,
    /// The headers of the loops that are declared to end.
    pub headers: Vec<Node>,
}

impl<'b, 'g, 'a> Body<'b, 'g, 'a> {
    pub fn new(b: &'b mut Builder<'g, 'a>, shared: &'b Shared<'b>, index: usize) -> Self {
        let function = &shared.recipe.functions[index];
        let variables = Vec::new();
        Body {
            b,
            shared,
            index,
            function,
            variables,
            slots: [None; SLOTS],
            pointer: None,
            scoped: None,
            innermost_loop: None,
            promised: Promised::default(),
        }
    }

    /// Notes what holds for a new node whenever it runs.
    pub fn promise(&mut self, n: Node, promises: Promises) {
        self.promised.nodes.push((n, promises));
    }

    pub fn mode_of(&self, value: Node) -> Mode {
        self.b.mode_of(value)
    }

    /// A constant in the mode of another value.
    pub fn like(&mut self, value: Node, number: i128) -> Node {
        self.b.int(self.mode_of(value), number)
    }

    pub fn masked(&mut self, value: Node, mask: i128) -> Node {
        let mask = self.like(value, mask);
        self.b.and(value, mask)
    }

    /// The attribute of an opaque node with this LLVM text.
    pub fn opaque(&self, text: &str, effect: Effect, flags: OpaqueFlags) -> Attr {
        let opaque = Opaque::new(self.b.graph().context().text(text), effect);
        Attr::Opaque(Opaque { flags, ..opaque })
    }

    /// Builds what runs only if the selector holds.
    pub fn only_if(&mut self, selector: Node, build: impl FnOnce(&mut Self)) {
        let inside = self.b.new_block();
        let after = self.b.new_block();
        self.b.branch(selector, inside, after);
        self.b.switch_to(inside);
        build(self);
        self.b.jump(after);
        self.b.switch_to(after);
    }

    /// Builds a trap that must never be reached.
    pub fn trap_if(&mut self, selector: Node) {
        self.leave_if(selector, |body| {
            body.b.effect(Op::Builtin, &[], Attr::Builtin(Builtin::Trap));
            body.b.unreachable();
        });
    }

    /// Builds a side exit, which `build` must end.
    pub fn leave_if(&mut self, selector: Node, build: impl FnOnce(&mut Self)) {
        let leaving = self.b.new_block();
        let staying = self.b.new_block();
        self.b.branch(selector, leaving, staying);
        self.b.switch_to(leaving);
        build(self);
        self.b.switch_to(staying);
    }
}
