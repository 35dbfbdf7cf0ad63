//! Writing `.fir`: the items, and the nodes of a function.

use std::io::Write;

use super::printer::Printer;
use super::words::{ANCHORS, HOISTED, OWN_MARKS, VA_LISTS, VERSION, name};
use crate::Result;
use crate::analysis::{Analyses, Search};
use crate::format::llvm::facts::implied_flags;
use crate::ir::{
    CallFlags, Definition, Entity, Graph, Linkage, Node, NodeMap, NodeSet, Op, Position, Preamble, Program, Signature,
    Snippet, Spelling, Target, Text, View,
};

/// Writes a program. Reading the text gives the same program, and writing that the same text.
pub fn write(program: &Program, mut out: impl Write) -> Result<()> {
    let mut p = Printer::new(program);
    p.numbered("fir ", VERSION);
    p.plain("\n");
    target(&mut p);
    p.flush(&mut out)?;
    own_ops(&mut p);
    preamble(&mut p);
    p.flush(&mut out)?;
    for (entity, _) in program.globals() {
        global(&mut p, entity);
        match program.graph(entity) {
            Some(g) => body(&mut p, g, Purpose::Storing),
            None => p.plain("\n"),
        }
        p.flush(&mut out)?;
    }
    Ok(out.flush()?)
}

/// Writes one function for people to read. Its nodes have the numbers that they have in dumps and events.
pub fn write_graph(g: View<'_>, mut out: impl Write) -> Result<()> {
    let mut p = Printer::new(g.program());
    p.plain("function ");
    p.entity(g.entity());
    p.signature(&Signature { features: Text::EMPTY, attributes: Text::EMPTY, ..g.signature().clone() });
    body(&mut p, g, Purpose::Showing);
    Ok(p.flush(&mut out)?)
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The nodes are numbered in the order in which they are written, which reading preserves.
    Storing,
    /// The nodes keep their numbers, positions go without their scopes, and accesses without their types.
    Showing,
}

fn target(p: &mut Printer<'_>) {
    let target = p.cx.target();
    let usual = Target::default();
    if *target == usual {
        return;
    }
    write!(p, "target {} {} ", if target.big_endian { "big" } else { "little" }, target.pointer);
    p.list("[]", &target.alignments, |p, (mode, align)| write!(p, "{mode} {align}"));
    p.plain(" ");
    p.list("[]", &target.vector_alignments, |p, (bits, align)| write!(p, "{bits} {align}"));
    if target.mulh_bits != usual.mulh_bits {
        p.numbered(" mulh ", target.mulh_bits);
    }
    if target.va_list != usual.va_list {
        write!(p, " va_list {}", name(&VA_LISTS, target.va_list));
    }
    p.plain("\n");
}

fn own_ops(p: &mut Printer<'_>) {
    let cx = p.cx;
    for op in cx.ops().filter(|op| op.built_in().is_none()) {
        let info = cx.op_info(op);
        write!(p, "op {} {}", info.name, info.arity);
        p.flags(info.flags);
        p.plain("\n");
    }
}

fn preamble(p: &mut Printer<'_>) {
    let preamble = &p.program.preamble;
    if *preamble == Preamble::default() {
        return;
    }
    p.plain("llvm ");
    p.list("[]", &preamble.types, |p, &ty| p.ty(ty));
    p.text("header", preamble.header);
    p.text("metadata", preamble.metadata);
    if !preamble.metadata_entities.is_empty() {
        p.plain(" naming ");
        p.list("()", &preamble.metadata_entities, |p, &entity| p.entity(entity));
    }
    if preamble.metadata_bound > 0 {
        p.numbered(" numbered_below ", preamble.metadata_bound);
    }
    p.word_if(preamble.line_tables, "line_tables");
    p.word_if(preamble.has_newer_flags, "newer_flags");
    p.plain("\n");
}

fn global(p: &mut Printer<'_>, entity: Entity) {
    let global = &p.program[entity];
    p.plain(match &global.definition {
        Definition::Function(_) => "\nfunction ",
        Definition::Variable(variable) if variable.constant => "constant ",
        Definition::Variable(_) => "variable ",
        Definition::Alias(_) => "alias ",
        Definition::Label(_) => "label ",
        Definition::Foreign(_) => "symbol ",
    });
    p.entity(entity);
    definition(p, &global.definition);
    p.word_if(global.linkage != Linkage::External, global.linkage.name());
    p.flags(global.flags - implied_flags(p.cx, global, p.program.graph(entity).is_some()));
    spelling(p, &global.spelling);
}

fn definition(p: &mut Printer<'_>, definition: &Definition) {
    match definition {
        Definition::Function(signature) => {
            let signature = &p.cx[*signature];
            let marks = signature.flags & (CallFlags::OPT_NONE | CallFlags::DEFAULT_OPT_NONE);
            p.signature(signature);
            p.word_if(marks == CallFlags::OPT_NONE, OWN_MARKS);
        }
        Definition::Variable(variable) => {
            p.plain(" ");
            p.ty(variable.ty);
            if let Some(init) = &variable.init {
                p.plain(" = ");
                p.init(init);
            }
            if let Some(align) = variable.align {
                p.numbered(" align ", align);
            }
        }
        &(Definition::Alias(entity) | Definition::Label(entity)) => {
            p.plain(" of ");
            p.entity(entity);
        }
        Definition::Foreign(snippet) => {
            p.plain(" ");
            p.snippet(snippet);
        }
    }
}

fn spelling(p: &mut Printer<'_>, spelling: &Spelling) {
    p.text("before", spelling.before);
    p.text("after", spelling.after);
    p.text("comdat", spelling.comdat);
    snippet_after(p, "tail", &spelling.tail);
    snippet_after(p, "metadata", &spelling.metadata);
    if let Some(source) = spelling.source {
        let number = p.source_number(source);
        p.numbered(" from ", number);
    }
}

/// Writes ` key` and the snippet, unless that is empty.
fn snippet_after(p: &mut Printer<'_>, key: &str, snippet: &Snippet) {
    if snippet.text != Text::EMPTY {
        write!(p, " {key} ");
        p.snippet(snippet);
    }
}

fn body(p: &mut Printer<'_>, g: View<'_>, purpose: Purpose) {
    p.out.reserve(g.node_count() * 40);
    p.plain(" {\n");
    slots(p, g);
    let lines = node_order(&g);
    let mut numbers = NodeMap::<usize>::new(&g);
    for (line, &n) in lines.iter().enumerate() {
        numbers[n] = if purpose == Purpose::Storing { line } else { n.index() };
    }
    for n in lines {
        node(p, g, n, &numbers);
        promises(p, &g, n, purpose);
        if let Some(position) = g.position(n) {
            p.plain(" ! ");
            p.position(if purpose == Purpose::Storing { position } else { Position { scope: None, ..position } });
        }
        p.plain("\n");
    }
    p.plain("}\n");
}

fn slots(p: &mut Printer<'_>, g: View<'_>) {
    for slot in g.slots() {
        let local = g.local(slot);
        write!(p, "  slot s{} ", slot.index());
        p.ty(local.ty);
        p.numbered(" align ", local.align);
        if let Some(index) = local.parameter {
            p.numbered(" parameter ", index);
        }
        p.text("named", local.name);
        p.plain("\n");
    }
}

fn node(p: &mut Printer<'_>, g: View<'_>, n: Node, numbers: &NodeMap<usize>) {
    let name = |p: &mut Printer<'_>, n: Node| match ANCHORS.get(n.index()) {
        Some(anchor) => p.plain(anchor),
        None => p.numbered("n", numbers[n]),
    };
    if g.op(n) == Op::Block {
        name(p, n);
        p.plain(":");
    } else {
        p.plain("  ");
        name(p, n);
        if n != g.end() {
            p.plain(" = ");
            p.plain(&g.info(n).name);
            p.plain(" ");
            p.mode(g.mode(n));
        }
    }
    p.attr(g.attr(n));
    if !g.inputs(n).is_empty() {
        p.plain(" ");
        p.list("()", g.inputs(n), |p, &input| name(p, input));
    }
}

fn promises(p: &mut Printer<'_>, g: &Graph, n: Node, purpose: Purpose) {
    match g.op(n) {
        Op::Block => p.loop_hints(g.loop_hints(n)),
        Op::Load | Op::Store | Op::CopyB => {
            if let Some(tag) = g.alias_tag(n).filter(|_| purpose == Purpose::Storing) {
                p.alias_tag(tag);
            }
            p.value_facts(g.access_promises(n).loaded);
        }
        _ => {
            p.flags(g.promises_where_used(n));
            p.word_if(g.is_hoisted(n), HOISTED);
        }
    }
}

/// The nodes that get a line: each block, and then its members.
fn node_order(g: &Graph) -> Vec<Node> {
    let mut placed = NodeSet::new(g);
    let mut lines = Vec::new();
    for block in block_order(g) {
        lines.push(block);
        let first = lines.len();
        g.order_block(block, &mut placed, &mut lines);
        // A new Phi goes before the others of its block, so reading turns them round.
        lines[first..first + g.phis(block).count()].reverse();
    }
    lines.retain(|&n| n != g.start() && (n != g.end() || !g.kept_alive().is_empty()));
    lines
}

/// Reverse postorder, with the end block last. It does not depend on the numbers of the nodes, which reading changes.
fn block_order(g: &Graph) -> Vec<Node> {
    let cfg = g.cfg();
    let mut successors: Vec<Vec<u32>> = Vec::new();
    for &block in cfg.blocks() {
        let mut ways = cfg.successors(block).to_vec();
        ways.sort_by_key(|way| (g.proj_number(way.edge), g.label(way.block)));
        successors.push(ways.iter().filter_map(|way| cfg.number(way.block)).collect());
    }
    let search = Search::from(0, successors.len(), |block| successors[block as usize].iter().copied());
    let mut order: Vec<Node> = search.left.iter().rev().map(|&number| cfg.blocks()[number as usize]).collect();
    order.retain(|&block| block != g.end_block());
    order.extend(cfg.unreachable());
    order.push(g.end_block());
    order
}
