//! A graph together with its program, for reading.

use std::fmt::Write;
use std::ops::Deref;

use crate::Violation;
use crate::ir::{Attr, CallFlags, Graph, Name, Node, Op, Program, Text};

/// A [`Graph`], to which it dereferences, and the program whose entities the graph names.
#[derive(Clone, Copy)]
pub struct View<'a> {
    program: &'a Program,
    graph: &'a Graph,
}

impl Deref for View<'_> {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        self.graph
    }
}

impl<'a> View<'a> {
    /// Pairs a graph, or a clone of one, with its program.
    #[inline]
    pub fn new(program: &'a Program, graph: &'a Graph) -> View<'a> {
        View { program, graph }
    }

    /// The program. While a pass runs, the graphs that it is working on are absent from it.
    #[inline]
    pub fn program(self) -> &'a Program {
        self.program
    }

    /// The graph.
    #[inline]
    pub fn graph(self) -> &'a Graph {
        self.graph
    }

    /// The name of the function.
    pub fn name(self) -> &'a Name {
        &self.program[self.entity()].name
    }

    /// The node's op, mode and attribute in a few words, such as `Cmp b slt` or `Address P @printf`.
    pub fn describe(self, n: Node) -> String {
        let cx = self.context();
        let text = |text: Text| Name::from(&cx[text]).to_string();
        let flag = |holds: bool, word: &'static str| if holds { word } else { "" };
        let mut out = self.info(n).name.to_string();
        if !matches!(self.op(n), Op::Block | Op::End) && self.mode(n) != crate::ir::Mode::T {
            let _ = write!(out, " {}", self.mode(n));
        }
        let _ = match self.attr(n) {
            Attr::None | Attr::Shift(_) | Attr::Call(_) | Attr::Word(0) => Ok(()),
            Attr::Value(value) => write!(out, " {value}"),
            Attr::Entity(entity) => match self.program.get(entity) {
                Some(global) => write!(out, " @{}", global.name),
                None => write!(out, " (removed)"),
            },
            Attr::Number(number) => write!(out, " {number}"),
            Attr::Signed(_) | Attr::Convert(_) => out.write_str(flag(self.is_signed(n), " signed")),
            Attr::Compare(comparison) => write!(out, " {}", comparison.name()),
            Attr::Slot(slot) if slot.index() < self.slots().len() && self.local(slot).name != Text::EMPTY => {
                write!(out, " slot {}", text(self.local(slot).name))
            }
            Attr::Slot(slot) => write!(out, " slot {}", slot.index()),
            Attr::Field(..) => write!(out, " +{}", self.layout_constant(n).unwrap_or(0)),
            Attr::Type(ty) => write!(out, " *{}", cx.layout(ty).size),
            Attr::Access(access) => write!(out, " {}{}", access.mode, flag(access.volatile, " volatile")),
            Attr::Copy(copy) => write!(out, " {} bytes{}", copy.size, flag(copy.volatile, " volatile")),
            Attr::Switch(table) => write!(out, " {} cases", cx[table].cases().len()),
            Attr::Builtin(builtin) => write!(out, " {}", builtin.name()),
            Attr::Opaque(opaque) => write!(out, " {:.48}", text(opaque.text).replace('`', "_")),
            Attr::Word(word) => write!(out, " {word}"),
        };
        if let Some(callee) = self.inputs(n).get(1).and_then(|_| self.program.get(self.callee(n)?)) {
            let _ = write!(out, " @{}", callee.name);
        }
        out
    }

    /// Where the node comes from, as `file:line:column`.
    pub fn source(self, n: Node) -> Option<String> {
        Some(self.position(n)?.describe(self.context()))
    }

    /// The report that node `n` breaks `rule`.
    #[cold]
    pub fn violation(self, n: Node, rule: &'static str) -> Violation {
        let node = if self.is_live(n) { format!("{n} {}", self.describe(n)) } else { n.to_string() };
        Violation { pass: "", function: self.name().to_string(), node, index: n.index(), rule }
    }

    /// What is known about a Call, from its own signature and from that of a callee that it names.
    #[inline]
    pub fn call_flags(self, call: Node) -> CallFlags {
        let declared = self.callee(call).and_then(|callee| self.program.get(callee)?.signature());
        let declared = declared.map(|signature| &self.context()[signature]);
        self.call_signature(call).into_iter().chain(declared).map(|signature| signature.flags).collect()
    }

    /// Does the function call one that may return twice, as `setjmp` does? Control then takes ways that the graph does
    /// not show, and each activation needs its own frame.
    pub fn calls_returns_twice(self) -> bool {
        self.nodes_of(Op::Call).into_iter().any(|call| self.call_flags(call).contains(CallFlags::RETURNS_TWICE))
    }

    /// Is this a Call that names the function `name` directly?
    pub fn is_call_to(self, n: Node, name: &str) -> bool {
        self.callee(n).is_some_and(|callee| self.program[callee].name.as_bytes() == name.as_bytes())
    }

    /// The Calls that name the function `name` directly.
    pub fn calls_to(self, name: &str) -> Vec<Node> {
        self.nodes().filter(|&n| self.is_call_to(n, name)).collect()
    }
}
