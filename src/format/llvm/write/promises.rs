//! Giving promises back: flags, attributes and metadata.
//!
//! Metadata that needs a number gets it here, before any function is written, so that those can be written in parallel.

use super::printer::{Print, Printer, Quoted, print_range, put};
use crate::format::llvm::flags::{FLOAT_FLAGS, INTEGER_FLAGS};
use crate::ir::{
    AliasTag, AliasType, Entity, LoopHints, Map, Mode, Node, Op, Program, Promises, Unroll, ValueFacts, ValueFlags,
    View,
};

/// The numbered metadata of promises.
#[derive(Default)]
pub(super) struct PromiseTables {
    /// The definitions of the nodes.
    pub text: Vec<u8>,
    /// By the index of an access's word, the number of its tag.
    tags: Vec<Option<u32>>,
    /// By function and header.
    loops: Map<Entity, Map<Node, u32>>,
}

impl PromiseTables {
    /// The tables for these graphs, numbered from `first` on.
    pub fn of(program: &Program, graphs: &[View<'_>], first: u32) -> PromiseTables {
        let mut numbering = Numbering { p: Printer::new(program), next: first, types: Map::default() };
        let mut tables = PromiseTables::default();
        for g in graphs {
            for n in g.nodes_with_promises() {
                if g.op(n) == Op::Block {
                    tables.loops.entry(g.entity()).or_default().insert(n, numbering.hints(g.loop_hints(n)));
                    continue;
                }
                let index = g.access_word(n).index();
                if index >= tables.tags.len() {
                    tables.tags.resize(index + 1, None);
                }
                if index != 0 && tables.tags[index].is_none() {
                    tables.tags[index] = g.alias_tag(n).map(|tag| numbering.tag(tag));
                }
            }
        }
        PromiseTables { text: numbering.p.out, ..tables }
    }

    /// Prints the attachments of an access.
    pub fn attach_to_access(&self, p: &mut Printer<'_>, g: View<'_>, n: Node) {
        if let Some(&Some(number)) = self.tags.get(g.access_word(n).index()) {
            put!(p, ", !tbaa !", number);
        }
    }

    /// The number of the hints on the loop with this header.
    pub fn of_loop(&self, function: Entity, header: Node) -> Option<u32> {
        self.loops.get(&function)?.get(&header).copied()
    }

    pub fn has_loops_of(&self, function: Entity) -> bool {
        self.loops.contains_key(&function)
    }
}

struct Numbering<'p> {
    p: Printer<'p>,
    next: u32,
    types: Map<AliasType, u32>,
}

impl Numbering<'_> {
    /// Starts the definition of a new node.
    fn begin(&mut self) -> u32 {
        put!(&mut self.p, "!", self.next, " = ");
        self.next += 1;
        self.next - 1
    }

    fn hints(&mut self, hints: LoopHints) -> u32 {
        let number = self.begin();
        let p = &mut self.p;
        put!(p, "distinct !{!", number);
        if hints.must_progress {
            put!(p, ", !{!\"llvm.loop.mustprogress\"}");
        }
        match hints.unroll {
            Unroll::Unspecified => {}
            Unroll::Disable => put!(p, ", !{!\"llvm.loop.unroll.disable\"}"),
            Unroll::Enable => put!(p, ", !{!\"llvm.loop.unroll.enable\"}"),
            Unroll::Full => put!(p, ", !{!\"llvm.loop.unroll.full\"}"),
            Unroll::Count(count) => put!(p, ", !{!\"llvm.loop.unroll.count\", i32 ", count, "}"),
        }
        put!(p, hints.carried, "}\n");
        number
    }

    fn tag(&mut self, tag: AliasTag) -> u32 {
        let object = self.ty(tag.object);
        let scalar = self.ty(tag.scalar);
        let number = self.begin();
        put!(&mut self.p, "!{!", object, ", !", scalar, ", i64 ", tag.offset, "}\n");
        number
    }

    fn ty(&mut self, root: AliasType) -> u32 {
        let cx = self.p.cx;
        for ty in root.with_parts(cx, |ty| self.types.contains_key(&ty)) {
            let number = self.begin();
            put!(&mut self.p, "!{!", Quoted(cx[ty].name));
            for member in &cx[ty].members {
                put!(&mut self.p, ", !", self.types[&member.ty], ", i64 ", member.offset);
            }
            put!(&mut self.p, "}\n");
            self.types.insert(ty, number);
        }
        self.types[&root]
    }
}

/// The flags of an instruction, each with a space after it.
impl Print for Promises {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        match self {
            _ if self.is_empty() => {}
            Promises::FAST_MATH => put!(p, "fast "),
            _ if self.intersects(Promises::FAST_MATH) => print_flags(p, self, &FLOAT_FLAGS),
            _ => print_flags(p, self, &INTEGER_FLAGS),
        }
    }
}

fn print_flags(p: &mut Printer<'_>, promises: Promises, names: &[(&str, Promises)]) {
    for &(name, flag) in names {
        if promises.contains(flag) {
            put!(p, name, " ");
        }
    }
}

/// What is promised about the value of a Load, as attachments.
pub(super) struct Loaded(pub ValueFacts, pub Mode);

impl Print for Loaded {
    fn print(self, p: &mut Printer<'_>) {
        let Loaded(facts, mode) = self;
        if facts.is_empty() {
            return;
        }
        let facts = facts.fitted_to(mode);
        if facts.has(ValueFlags::INVARIANT) {
            put!(p, ", !invariant.load !{}");
        }
        if facts.has(ValueFlags::NON_NULL) {
            put!(p, ", !nonnull !{}");
        }
        if facts.dereferenceable > 0 {
            put!(p, ", !dereferenceable !{i64 ", facts.dereferenceable, "}");
        }
        if facts.align > 1 {
            put!(p, ", !align !{i64 ", facts.align, "}");
        }
        if let Some(bounds) = facts.bounds {
            put!(p, ", !range !{");
            print_range(p, bounds, mode, &format!("i{} ", mode.bits()));
            put!(p, "}");
        }
    }
}
