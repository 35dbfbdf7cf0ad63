//! A graph together with its program, for reading.

use std::fmt::{Display, Write};
use std::ops::Deref;

use crate::Violation;
use crate::ir::{Attr, CallFlags, Graph, Mode, Name, Node, Op, Program, Text, ValueFacts};

/// Room for so many bytes is enough to describe most nodes.
const TYPICAL_DESCRIPTION: usize = 16;

/// A [`Graph`], to which it dereferences, and the program whose entities the graph names.
#[derive(Clone, Copy)]
pub struct View<'a> {
    program: &'a Program,
    graph: &'a Graph,
}

impl Deref for View<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        self.graph
    }
}

impl<'a> View<'a> {
    /// Pairs a graph, or a clone of one, with its program.
    pub fn new(program: &'a Program, graph: &'a Graph) -> View<'a> {
        View { program, graph }
    }

    /// The program. The graphs that are being edited are absent from it.
    pub fn program(self) -> &'a Program {
        self.program
    }

    /// The graph.
    pub fn graph(self) -> &'a Graph {
        self.graph
    }

    /// The name of the function.
    pub fn name(self) -> &'a Name {
        &self.program[self.entity()].name
    }

    /// The node's op, mode and attribute in a few words, such as `Cmp b slt` or `Address P @printf`.
    pub fn describe(self, n: Node) -> String {
        let mut words = String::with_capacity(TYPICAL_DESCRIPTION);
        words.push_str(&self.info(n).name);
        let mut add = |word: &dyn Display| write!(words, " {word}").expect("a String takes any text");
        if !matches!(self.op(n), Op::Block | Op::End) && self.mode(n) != Mode::T {
            add(&self.mode(n));
        }
        if let Some(attribute) = self.describe_attribute(n) {
            add(&attribute);
        }
        if let Some(callee) = self.callee(n).and_then(|callee| self.program.get(callee)) {
            add(&format_args!("@{}", callee.name));
        }
        words
    }

    fn describe_attribute(self, n: Node) -> Option<String> {
        let cx = self.context();
        let text = |text: Text| Name::from(&cx[text]).to_string();
        let volatile = |is_volatile: bool| if is_volatile { " volatile" } else { "" };
        Some(match self.attr(n) {
            Attr::None | Attr::Shift(_) | Attr::Call(_) | Attr::Word(0) => return None,
            Attr::Value(value) => value.to_string(),
            Attr::Entity(entity) => match self.program.get(entity) {
                Some(global) => format!("@{}", global.name),
                None => "(removed)".to_owned(),
            },
            Attr::Number(number) => number.to_string(),
            Attr::Signed(_) | Attr::Convert(_) if self.is_signed(n) => "signed".to_owned(),
            Attr::Signed(_) | Attr::Convert(_) => return None,
            Attr::Compare(comparison) => comparison.name().to_owned(),
            Attr::Slot(slot) if slot.index() < self.slots().len() && self.local(slot).name != Text::EMPTY => {
                format!("slot {}", text(self.local(slot).name))
            }
            Attr::Slot(slot) => format!("slot {}", slot.index()),
            Attr::Field(..) => format!("+{}", self.layout_constant(n).unwrap_or(0)),
            Attr::Type(ty) => format!("*{}", cx.layout(ty).size),
            Attr::Access(access) => format!("{}{}", access.mode, volatile(access.volatile)),
            Attr::Copy(copy) => format!("{} bytes{}", copy.size, volatile(copy.volatile)),
            Attr::Switch(table) => format!("{} cases", cx[table].cases().len()),
            Attr::Builtin(builtin) => builtin.name().to_owned(),
            Attr::Opaque(opaque) => format!("{:.48}", text(opaque.text).replace('`', "_")),
            Attr::Word(word) => word.to_string(),
        })
    }

    /// Where the node comes from, as `file:line:column`.
    pub fn source(self, n: Node) -> Option<String> {
        Some(self.position(n)?.describe(self.context()))
    }

    /// The report that node `n` breaks `rule`.
    #[cold]
    pub fn violation(self, n: Node, rule: &'static str) -> Violation {
        let mut violation = Violation {
            pass: "",
            function: self.name().to_string(),
            node: n.to_string(),
            index: n.index(),
            rule,
            place: String::new(),
            detail: String::new(),
        };
        if self.is_live(n) {
            violation.node = format!("{n} {}", self.describe(n));
            violation.place = self.source(n).unwrap_or_default();
            if self.check_node(n).is_err() {
                violation.detail = self.describe_operand_modes(n);
            }
        }
        violation
    }

    fn describe_operand_modes(self, n: Node) -> String {
        const MOST_SHOWN: usize = 8;
        let modes: Vec<String> =
            self.inputs(n).iter().take(MOST_SHOWN).map(|&input| self.mode(input).to_string()).collect();
        if modes.is_empty() { String::new() } else { format!("its operands have the modes {}", modes.join(", ")) }
    }

    /// What is known about a Call, from its own signature and from that of a callee that it names.
    #[inline]
    pub fn call_flags(self, call: Node) -> CallFlags {
        let Some(own) = self.call_signature(call) else { return CallFlags::empty() };
        match self.callee(call).and_then(|callee| self.program.signature(callee)) {
            Some(declared) => own.flags | declared.flags,
            None => own.flags,
        }
    }

    /// What is promised about a parameter, or about the result of a Load or of a Call.
    pub fn value_facts(self, value: Node) -> ValueFacts {
        let call = self.producer(value);
        let (Some(own), Some(index)) = (self.call_signature(call), self.proj_number(value)) else {
            return self.local_value_facts(value);
        };
        let Some(result) = own.results.get(index as usize).filter(|result| result.mode == self.mode(value)) else {
            return ValueFacts::default();
        };
        match self.callee(call).and_then(|callee| self.program.signature(callee)) {
            Some(declared) if result.facts.is_empty() && declared.accepts(own) => {
                declared.results[index as usize].facts
            }
            _ => result.facts,
        }
    }

    /// Does the function call one that may return twice, as `setjmp` does? Control then takes ways that the graph does
    /// not show, and each activation needs its own frame.
    pub fn calls_returns_twice(self) -> bool {
        // Most programs have no such function at all.
        if !self.context().has_signature_with(CallFlags::RETURNS_TWICE) {
            return false;
        }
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
