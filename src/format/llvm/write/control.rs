//! The instructions that end a block, and landing pads.

use super::function::{FunctionWriter, assign};
use super::operands::{BlockName, Destination, Typed, Use, fill, has_own_block, own};
use super::printer::{End, Results, put};
use crate::ir::{Map, Node, Op, OpaqueFlags, Value, ops, proj};

impl FunctionWriter<'_, '_> {
    pub(super) fn jump(&mut self, n: Node) {
        put!(self.p, "  br label ", Destination(self.g, Some(n)));
        self.end_branch(n);
    }

    /// Ends a branch with the hints on its loop. LLVM would take them for both loops if it closed two.
    fn end_branch(&mut self, n: Node) {
        let g = self.g;
        if !self.has_loop_hints {
            return put!(self.p, End);
        }
        let block = g.block(n);
        let mut back = self.cfg.successors(block).iter().filter(|way| self.leads_back(block, way.block));
        if let (Some(way), None) = (back.next(), back.next())
            && !has_own_block(g, way.edge, way.block)
        {
            self.attach_loop_hints(block, way.block);
        }
        put!(self.p, End);
    }

    /// Prints the weights of the edges of a branch, if some of them are unlikely.
    fn weights(&mut self, edges: impl Iterator<Item = Option<Node>> + Clone) {
        let g = self.g;
        let is_unlikely = |edge: Option<Node>| edge.is_some_and(|edge| g.is_unlikely(edge));
        if !edges.clone().any(is_unlikely) || edges.clone().all(is_unlikely) {
            return;
        }
        put!(self.p, ", !prof !{!\"branch_weights\"");
        for edge in edges {
            put!(self.p, if is_unlikely(edge) { ", i32 1" } else { ", i32 2000" });
        }
        put!(self.p, "}");
    }

    pub(super) fn branch(&mut self, n: Node) {
        let g = self.g;
        let ops::Cond { selector } = g.unpack(n);
        let if_true = g.proj(n, proj::TRUE);
        let if_false = g.proj(n, proj::FALSE);
        put!(self.p, "  br i1 ", Use(g, selector));
        put!(self.p, ", label ", Destination(g, if_true), ", label ", Destination(g, if_false));
        self.weights([if_true, if_false].into_iter());
        self.end_branch(n);
    }

    pub(super) fn indirect_jump(&mut self, n: Node) {
        let g = self.g;
        let ops::IJmp { target } = g.unpack(n);
        let mut blocks: Vec<Node> = g.users(n).filter(|&user| g.op(user) == Op::Block).collect();
        blocks.sort_unstable();
        put!(self.p, "  indirectbr ", Typed(g, target), ", [");
        self.p.list(blocks, |p, block| put!(p, "label ", BlockName(g, block)));
        put!(self.p, "]", End);
    }

    pub(super) fn switch(&mut self, n: Node) {
        let g = self.g;
        let ops::Switch { selector, table } = g.unpack(n);
        let cases = g.context()[table].cases();
        let mode = g.mode(selector);
        let value = |bits| Value::from_bits(mode, bits);
        // LLVM has no ranges, so each is first mapped to its lowest value.
        let mut chosen = self.p.spell(Use(g, selector));
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.low < case.high) {
            let mapped = format!("%n{}.{index}", n.index());
            let distance = format!("{mapped}.from");
            let is_inside = format!("{mapped}.in");
            assign!(self, &distance, "sub ", Typed(g, selector), ", ", value(case.low));
            assign!(self, &is_inside, "icmp ule ", mode, " ", &distance, ", ", value(case.high - case.low));
            assign!(
                self,
                &mapped,
                "select i1 ",
                &is_inside,
                ", ",
                mode,
                " ",
                value(case.low),
                ", ",
                mode,
                " ",
                &chosen
            );
            chosen = mapped;
        }
        let edges: Map<u32, Node> = g.users(n).filter_map(|edge| Some((g.proj_number(edge)?, edge))).collect();
        let destination = |number| Destination(g, edges.get(&number).copied());
        put!(self.p, "  switch ", mode, " ", &chosen, ", label ", destination(proj::DEFAULT), " [\n");
        for case in cases {
            put!(self.p, "    ", mode, " ", value(case.low), ", label ", destination(case.proj), "\n");
        }
        put!(self.p, "  ]");
        let numbers = [proj::DEFAULT].into_iter().chain(cases.iter().map(|case| case.proj));
        self.weights(numbers.map(|number| edges.get(&number).copied()));
        self.end_branch(n);
    }

    pub(super) fn ret(&mut self, n: Node) {
        let g = self.g;
        let ops::Return { results: values, .. } = g.unpack(n);
        let results = &g.signature().results;
        let ty = Results(results);
        match *values {
            [] => put!(self.p, "  ret void", End),
            [value] if results[0].by_value.is_none() => put!(self.p, "  ret ", Typed(g, value), End),
            [object] => {
                assign!(self, own(n), "load ", ty, ", ", Typed(g, object), ", align 1");
                put!(self.p, "  ret ", ty, " ", own(n), End);
            }
            _ => {
                let mut so_far = "zeroinitializer".to_owned();
                for (index, &value) in values.iter().enumerate() {
                    let next = format!("%n{}.{index}", n.index());
                    assign!(self, &next, "insertvalue ", ty, " ", &so_far, ", ", Typed(g, value), ", ", index);
                    so_far = next;
                }
                put!(self.p, "  ret ", ty, " ", &so_far, End);
            }
        }
    }

    pub(super) fn resume(&mut self, n: Node) {
        let ops::Resume { personality, exception, .. } = self.g.unpack(n);
        self.personality = Some(personality);
        put!(self.p, "  resume ", Typed(self.g, exception), End);
    }

    pub(super) fn landing_pad(&mut self, n: Node) {
        let g = self.g;
        let ops::LandingPad { personality, clauses, opaque, .. } = g.unpack(n);
        self.personality = Some(personality);
        put!(self.p, "  ", own(n), " = landingpad ");
        match g.proj(n, proj::RESULT) {
            Some(exception) => put!(self.p, g.mode(exception)),
            None => put!(self.p, "{ ptr, i32 }"),
        }
        if opaque.flags.contains(OpaqueFlags::CLEANUP) {
            put!(self.p, " cleanup");
        }
        let text = &g.context()[opaque.text];
        if !text.is_empty() {
            put!(self.p, " ");
            fill(self.p, g, text, clauses, None);
        }
        put!(self.p, End);
    }
}
