//! Giving promises back: flags, attributes and metadata.

use std::cell::Cell;

use super::printer::{Print, Printer, Quoted, print_range, put};
use crate::format::llvm::flags::{FLOAT_FLAGS, INTEGER_FLAGS};
use crate::ir::{
    AccessWord, AliasTag, AliasType, LoopHints, Map, Mode, Node, Program, Promises, Unroll, ValueFacts, ValueFlags,
};

/// Numbers and defines the metadata of promises, each when it is first attached.
pub(super) struct PromiseNumbers<'p> {
    /// The definitions.
    p: Printer<'p>,
    next: &'p Cell<u32>,
    types: Map<AliasType, u32>,
    /// By the index of an access's word, the number of its tag.
    tags: Vec<Option<u32>>,
    /// By the headers of the current function.
    loops: Map<Node, u32>,
}

impl<'p> PromiseNumbers<'p> {
    pub fn new(program: &'p Program, next: &'p Cell<u32>) -> PromiseNumbers<'p> {
        PromiseNumbers {
            p: Printer::new(program),
            next,
            types: Map::default(),
            tags: Vec::new(),
            loops: Map::default(),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.p.out
    }

    pub fn begin_function(&mut self) {
        self.loops = Map::default();
    }

    pub fn attach_to_access(&mut self, p: &mut Printer<'_>, word: AccessWord) {
        if word.index() >= self.tags.len() {
            self.tags.resize(word.index() + 1, None);
        }
        if self.tags[word.index()].is_none() {
            self.tags[word.index()] = self.p.cx.access_promises(word).tag.map(|tag| self.tag(tag));
        }
        if let Some(number) = self.tags[word.index()] {
            put!(p, ", !tbaa !", number);
        }
    }

    pub fn attach_to_jump(&mut self, p: &mut Printer<'_>, header: Node, hints: LoopHints) {
        let number = self.loops.get(&header).copied().unwrap_or_else(|| self.hints(hints));
        self.loops.insert(header, number);
        put!(p, ", !llvm.loop !", number);
    }

    /// Starts the definition of a new node.
    fn begin(&mut self) -> u32 {
        let number = self.next.replace(self.next.get() + 1);
        put!(&mut self.p, "!", number, " = ");
        number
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
