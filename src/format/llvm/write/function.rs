//! Writing one function: its frame and its blocks. The other files add the instructions for each op.

use super::drafts::{Filling, Location};
use super::module::{function_head, open_body, require_known_abi};
use super::operands::{BlockName, Typed, Use, has_own_block, own};
use super::printer::{Bytes, LabelName, Print, Printer, Storage, put};
use crate::analysis::{Analyses, Cfg};
use crate::format::llvm::effects::with_inferred_effects;
use crate::ir::{Entity, Graph, Mode, Node, NodeSet, Op, Promises, Set, Slot, View, ops, proj};
use crate::{Error, Result};

/// Writes the instruction `name = parts`.
macro_rules! assign {
    ($writer:expr, $name:expr, $($part:expr),*) => {
        $crate::format::llvm::write::printer::put!(
            $writer.p, "  ", $name, " = ", $($part,)* $crate::format::llvm::write::printer::End
        )
    };
}
pub(super) use assign;

pub(super) struct FunctionWriter<'w, 'p> {
    pub p: &'w mut Printer<'p>,
    pub g: &'p Graph,
    pub view: View<'p>,
    pub cfg: &'w Cfg,
    pub has_loop_hints: bool,
    /// Further allocas for the entry block.
    pub temporaries: String,
    /// The personality that a landing pad names.
    pub personality: Option<Node>,
    /// A callee could reach something in the frame. It is worked out when first needed, as the next one is.
    pub has_frame: Option<bool>,
    /// Every lifetime marker is on a slot.
    pub has_sound_markers: Option<bool>,
}

pub(super) fn write<'p>(p: &mut Printer<'p>, view: View<'p>, labels: &[Entity]) -> Result<()> {
    view.prefetch();
    let g = view.graph();
    require_known_abi(view.name(), g.signature())?;
    put!(p, "\ndefine");
    function_head(p, g.entity(), &with_inferred_effects(p.program, g.entity(), g.signature()), |p, index| {
        let travels_in_registers = g.signature().params[index].in_registers.is_some();
        put!(p, " %a", index, if travels_in_registers { ".value" } else { "" });
    });
    let head_end = p.out.len();
    open_body(p, g.entity());
    put!(p, "\nn", g.start_block().index(), ":\n");
    let entry = p.out.len();

    let cfg = g.cfg();
    let mut writer = FunctionWriter {
        p,
        g,
        view,
        cfg: &cfg,
        has_loop_hints: cfg.blocks().iter().any(|&block| g.has_loop_hints(block)),
        temporaries: String::new(),
        personality: None,
        has_frame: None,
        has_sound_markers: None,
    };
    writer.frame()?;
    writer.blocks(labels)?;

    let FunctionWriter { p, temporaries, personality, .. } = writer;
    put!(p, "}\n");
    if !temporaries.is_empty() {
        p.insert(entry, &temporaries);
    }
    if let Some(personality) = personality {
        let text = format!(" personality {}", p.spell(Typed(g, personality)));
        p.insert(head_end, &text);
    }
    Ok(())
}

impl FunctionWriter<'_, '_> {
    #[cold]
    pub fn unwritable(&self, n: Node, why: &str) -> Error {
        let function = self.view.name();
        let node = self.view.describe(n);
        Error::Unwritable(format!("function `{function}`: {n} {node} cannot be written as LLVM: {why}"))
    }

    /// Those of `allowed` that `n` promises wherever its value is used.
    #[inline]
    pub fn flags(&self, n: Node, allowed: Promises) -> Promises {
        self.g.promises_where_used(n) & allowed
    }

    /// The same for flags that the versions of LLVM before 19 may not know on this instruction.
    pub fn newer_flags(&self, n: Node, allowed: Promises) -> Promises {
        if self.p.has_newer_flags { self.flags(n, allowed) } else { Promises::empty() }
    }

    /// The fast-math flags of `n`, if `value` is a float.
    #[inline]
    pub fn float_flags(&self, n: Node, value: Node) -> Promises {
        if self.g.mode(value).is_float() { self.flags(n, Promises::FAST_MATH) } else { Promises::empty() }
    }

    /// Does an edge between these blocks close a loop?
    pub fn leads_back(&self, from: Node, to: Node) -> bool {
        self.cfg.number(to) <= self.cfg.number(from)
    }

    /// Prints the hints on the loop that an edge between these blocks closes, if it does and there are any.
    pub fn attach_loop_hints(&mut self, from: Node, to: Node) {
        if self.g.has_loop_hints(to) && self.leads_back(from, to) {
            self.p.leave_gap(Filling::Loop(to, self.g.loop_hints(to)));
        }
    }

    /// Prints the type through which an access reaches memory, if it has one.
    pub fn attach_tag(&mut self, access: Node) {
        let word = self.g.access_word(access);
        if word.index() != 0 {
            self.p.leave_gap(Filling::Tag(word));
        }
    }

    /// Writes an alloca for each slot that is used, and fills those that hold arguments.
    fn frame(&mut self) -> Result<()> {
        let g = self.g;
        for (index, param) in g.signature().params.iter().enumerate() {
            if let (Some(layout), Some(ty)) = (param.by_value, param.in_registers) {
                put!(self.p, "  %a", index, " = alloca ", Bytes(layout.size), ", align ", layout.align, "\n");
                put!(self.p, "  store ", ty, " %a", index, ".value, ptr %a", index, ", align 1\n");
            }
        }
        let mut is_used = vec![false; g.slots().len()];
        for user in g.frame_users() {
            let slot = g.slot(user).ok_or_else(|| self.unwritable(user, "it uses the bare frame pointer"))?;
            is_used[slot.index()] = true;
        }
        for slot in g.slots().filter(|slot| is_used[slot.index()]) {
            let local = g.local(slot);
            put!(self.p, "  %s", slot.index(), " = alloca ", Storage(local.ty), ", align ", local.align, "\n");
            if let Some(index) = local.parameter {
                self.store_argument(slot, index);
            }
        }
        Ok(())
    }

    fn store_argument(&mut self, slot: Slot, index: u32) {
        let Some(param) = self.g.signature().params.get(index as usize) else { return };
        let slot = slot.index();
        match param.by_value {
            Some(layout) => {
                let bytes = Bytes(layout.size);
                put!(self.p, "  %s", slot, ".in = load ", bytes, ", ptr %a", index, ", align 1\n");
                put!(self.p, "  store ", bytes, " %s", slot, ".in");
            }
            None => put!(self.p, "  store ", param.mode, " %a", index),
        }
        put!(self.p, ", ptr %s", slot, ", align 1\n");
    }

    fn blocks(&mut self, labels: &[Entity]) -> Result<()> {
        let g = self.g;
        let cfg = self.cfg;
        let mut placed = NodeSet::new(g);
        let mut nodes = Vec::with_capacity(256);
        for block in cfg.body() {
            nodes.clear();
            g.order_block(block, &mut placed, &mut nodes);
            self.block(block, &nodes, cfg)?;
        }
        // LLVM wants every address-taken block, even one that cannot run.
        if !labels.is_empty() {
            let written: Set<Entity> = cfg.body().filter_map(|block| g.label(block)).collect();
            for &label in labels.iter().filter(|label| !written.contains(*label)) {
                self.begin(LabelName(label));
                put!(self.p, "  unreachable\n");
            }
        }
        Ok(())
    }

    /// Starts the block of this name. A new line takes the place of its sigil.
    fn begin(&mut self, name: impl Print) {
        let sigil = self.p.out.len();
        put!(self.p, name, ":\n");
        self.p.out[sigil] = b'\n';
    }

    fn block(&mut self, block: Node, nodes: &[Node], cfg: &Cfg) -> Result<()> {
        let g = self.g;
        if block != g.start_block() {
            self.begin(BlockName(g, block));
        }
        let (phis, others) = nodes.split_at(nodes.iter().take_while(|&&n| g.op(n) == Op::Phi).count());
        for &phi in phis.iter().filter(|&&phi| g.mode(phi) != Mode::M) {
            self.phi(phi, block, cfg);
        }
        // A landing pad must come first.
        let pad = self.pad_of(block, others)?;
        if let Some(pad) = pad {
            self.locate(pad);
            self.node(pad)?;
        }
        for &n in others {
            if Some(n) != pad && !is_silent(g, n) {
                self.locate(n);
                self.node(n)?;
            }
        }
        self.p.location = None;
        if g.terminator(block).is_none() {
            put!(self.p, "  unreachable\n");
        }
        for way in cfg.successors(block).iter().filter(|way| has_own_block(g, way.edge, way.block)) {
            self.begin(own(way.edge));
            put!(self.p, "  br label ", BlockName(g, way.block));
            self.attach_loop_hints(block, way.block);
            put!(self.p, "\n");
        }
        Ok(())
    }

    /// The LandingPad among the `nodes` of a block, if a Call unwinds to it.
    fn pad_of(&self, block: Node, nodes: &[Node]) -> Result<Option<Node>> {
        let g = self.g;
        let is_unwinding = |edge: Node| g.proj_number(edge) == Some(proj::UNWIND);
        let mut sources =
            g.inputs(block).iter().filter(|&&edge| is_unwinding(edge)).map(|&edge| g.op(g.producer(edge)));
        // A Switch and opaque nodes have Projs of that number too.
        let Some(source) = sources.find(|&op| op != Op::Switch) else { return Ok(None) };
        let pad = nodes.iter().copied().find(|&n| g.op(n) == Op::LandingPad);
        if pad.is_none() && source == Op::Call {
            return Err(self.unwritable(block, "an exception arrives there without a LandingPad"));
        }
        Ok(pad)
    }

    /// Lets the next instructions have the position of `n`.
    #[inline]
    fn locate(&mut self, n: Node) {
        if self.p.has_lines {
            // LLVM wants a location on each call that it might inline.
            let is_needed = matches!(self.g.op(n), Op::Call | Op::Opaque);
            self.p.location = Some(Location { position: self.g.position(n), is_needed });
        }
    }

    fn phi(&mut self, phi: Node, block: Node, cfg: &Cfg) {
        let g = self.g;
        put!(self.p, "  ", own(phi), " = phi ", self.float_flags(phi, phi), g.mode(phi), " ");
        let entries = g.inputs(block).iter().zip(g.inputs(phi));
        let taken = entries.filter(|&(&edge, _)| g.op(edge) != Op::Bad && cfg.is_reachable(g.block(edge)));
        self.p.list(taken, |p, (&edge, &value)| {
            put!(p, "[ ", Use(g, value), ", ");
            if has_own_block(g, edge, block) {
                put!(p, own(edge), " ]");
            } else {
                put!(p, BlockName(g, g.block(edge)), " ]");
            }
        });
        put!(self.p, "\n");
    }
}

/// Is this one of the many Projs and constants that need no instruction?
#[inline]
fn is_silent(g: &Graph, n: Node) -> bool {
    match g.parts(n) {
        Some(ops::Proj { tuple, .. }) => !g.mode(n).is_data() || g.op(tuple) == Op::Load,
        None => matches!(g.op(n), Op::Const | Op::Address),
    }
}
