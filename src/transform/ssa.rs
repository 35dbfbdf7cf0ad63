//! SSA for a value that has several definitions, after Braun et al., "Simple and Efficient Construction of SSA Form".
//!
//! A question looks backwards from its block until it meets a definition. Each join on the way is noted as a Phi that may
//! be needed, and only those that merge different values become nodes. Nothing recurses, and no dominators are needed,
//! so it works in the middle of an edit.

use super::funnel::Funnel;
use crate::ir::{Attr, Edit, Graph, Make, Map, Mode, Node, Op, Set};
use crate::rules::remove_trivial_phis;

/// How often the joins of one question are searched for needless ones. Any that are left are removed as nodes.
const MOST_SWEEPS: usize = 8;
/// A question that passes more blocks is asked again at the neck of a funnel, if it has one.
const NEAR: usize = 48;

/// The definitions of one variable. It says which value reaches a block, and makes the Phis that this takes.
///
/// Give it all definitions before the first question, and change no edge between two questions. Where no definition
/// reaches, the value is an Unknown. For memory there is [`repair_memory`](super::Toolkit::repair_memory).
#[derive(Clone, Debug)]
pub struct Definitions {
    mode: Mode,
    /// The last definition in each block that has one.
    defined: Map<Node, Node>,
    /// The answers so far.
    on_entry: Map<Node, Node>,
    /// The Phis that were made for them. Some may be gone again.
    new_phis: Vec<Node>,
}

/// What a question may know or must do beyond the plain search.
#[derive(Clone, Copy, Default)]
pub(super) struct Guide<'a> {
    /// It lies behind all definitions.
    pub funnel: Option<&'a Funnel<'a>>,
    /// A value that passes one of these blocks gets a Phi there, even if that has only one value.
    pub phi_blocks: Option<&'a Set<Node>>,
}

impl Guide<'_> {
    fn demands_phi(self, block: Node) -> bool {
        self.phi_blocks.is_some_and(|blocks| blocks.contains(&block))
    }
}

impl Definitions {
    /// A variable of this mode, without any definition.
    pub fn new(mode: Mode) -> Definitions {
        Definitions { mode, defined: Map::default(), on_entry: Map::default(), new_phis: Vec::new() }
    }

    /// Says that the variable is `value` at the end of `block`.
    pub fn define(&mut self, block: Node, value: Node) {
        self.defined.insert(block, value);
    }

    /// The value at the end of a block.
    pub fn on_exit(&mut self, g: &mut Edit<'_>, block: Node) -> Node {
        match self.defined.get(&block) {
            Some(&value) => value,
            None => self.on_entry(g, block),
        }
    }

    /// The value as a block begins.
    pub fn on_entry(&mut self, g: &mut Edit<'_>, block: Node) -> Node {
        self.guided_on_entry(g, block, Guide::default())
    }

    /// Gives operand `index` of `user` the value that reaches it. A definition in the user's own block comes after it.
    pub fn rewire(&mut self, g: &mut Edit<'_>, user: Node, index: usize) {
        if let Some(value) = self.reaching(g, Use { user, index }, Guide::default()) {
            g.set_input(user, index, value);
        }
    }

    /// Like [`rewire`](Self::rewire), where each definition has the value that the use had. So promises stay.
    pub(super) fn rewire_equal(&mut self, g: &mut Edit<'_>, uses: &[Use], guide: Guide<'_>) {
        for &it in uses {
            if let Some(value) = self.reaching(g, it, guide) {
                g.set_equal_input(it.user, it.index, value);
            }
        }
    }

    /// The Phis that the questions have made so far.
    pub(super) fn new_phis(&self, g: &Graph) -> Vec<Node> {
        self.new_phis.iter().copied().filter(|&phi| g.is_live(phi)).collect()
    }

    fn reaching(&mut self, g: &mut Edit<'_>, Use { user, index }: Use, guide: Guide<'_>) -> Option<Node> {
        // A Phi may have gone as needless when its operand did.
        if !g.is_live(user) {
            return None;
        }
        let block = g.use_block(user, index)?;
        match self.defined.get(&block) {
            Some(&value) if g.op(user) == Op::Phi => g.resolve(value),
            _ => Some(self.guided_on_entry(g, block, guide)),
        }
    }

    pub(super) fn guided_on_entry(&mut self, g: &mut Edit<'_>, block: Node, guide: Guide<'_>) -> Node {
        let Some(funnel) = guide.funnel else { return self.ask(g, block, guide) };
        if !funnel.is_explored()
            && let Some(value) = self.ask_within(g, block, guide, NEAR)
        {
            return value;
        }
        self.ask(g, funnel.nearest_like(g, block), guide)
    }

    fn ask(&mut self, g: &mut Edit<'_>, block: Node, guide: Guide<'_>) -> Node {
        self.ask_within(g, block, guide, usize::MAX).expect("a function has fewer blocks")
    }

    /// The value as a block begins, unless the search for it passes too many blocks.
    fn ask_within(&mut self, g: &mut Edit<'_>, block: Node, guide: Guide<'_>, most_blocks: usize) -> Option<Node> {
        if let Some(value) = self.answer(g, block) {
            return Some(value);
        }
        let mut search = Search { definitions: self, guide, most_blocks, found: Map::default(), joins: Vec::new() };
        let source = search.look_above(g, block).ok()?;
        search.find_operands(g).ok()?;
        let is_minimal = search.skip_needless_joins();

        let phis = search.make_phis(g);
        let value = search.value_of(g, source);
        let answers = search.answers();
        self.on_entry.extend(answers);
        if !is_minimal {
            let optional: Vec<Node> = phis.iter().copied().filter(|&phi| !guide.demands_phi(g.block(phi))).collect();
            remove_trivial_phis(g, &optional);
        }
        self.new_phis.extend(phis);
        Some(g.resolve(value).unwrap_or(value))
    }

    fn answer(&self, g: &Graph, block: Node) -> Option<Node> {
        g.resolve(*self.on_entry.get(&block)?)
    }
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Value(Node),
    /// The join of this number.
    Join(usize),
    /// No definition reaches.
    Nothing,
    /// The edge is never taken.
    Never,
}

/// A Phi that may be needed.
struct Join {
    block: Node,
    operands: Vec<Source>,
    /// The one source of all its operands, or the Phi once that is made.
    outcome: Option<Source>,
}

/// A search has passed more blocks than it may.
struct TooFar;

/// The search for the answer to one question.
struct Search<'s> {
    definitions: &'s Definitions,
    guide: Guide<'s>,
    most_blocks: usize,
    /// The source as each block begins.
    found: Map<Node, Source>,
    joins: Vec<Join>,
}

impl Search<'_> {
    /// The source as a block begins. A join that it notes has no operands yet.
    fn look_above(&mut self, g: &Graph, mut block: Node) -> Result<Source, TooFar> {
        let mut passed = Vec::new();
        let source = loop {
            if let Some(value) = self.definitions.answer(g, block) {
                break Source::Value(value);
            }
            if let Some(&source) = self.found.get(&block) {
                break source;
            }
            if self.found.len() >= self.most_blocks || g.inputs(block).len() > self.most_blocks {
                return Err(TooFar);
            }
            // This ends a cycle of blocks with one predecessor each, which cannot run.
            self.found.insert(block, Source::Nothing);
            passed.push(block);
            if g.inputs(block).len() > 1 || self.guide.demands_phi(block) {
                self.joins.push(Join { block, operands: Vec::new(), outcome: None });
                break Source::Join(self.joins.len() - 1);
            }
            let Some(&edge) = g.inputs(block).first() else { break Source::Nothing };
            block = g.block(edge);
            if let Some(source) = self.defined_in(g, block) {
                break source;
            }
        };
        self.found.extend(passed.into_iter().map(|block| (block, source)));
        Ok(source)
    }

    fn defined_in(&self, g: &Graph, block: Node) -> Option<Source> {
        let &value = self.definitions.defined.get(&block)?;
        Some(Source::Value(g.resolve(value).unwrap_or(value)))
    }

    /// Gives each join its operands, those that are found on the way included.
    fn find_operands(&mut self, g: &Graph) -> Result<(), TooFar> {
        let mut done = 0;
        while let Some(&Join { block, .. }) = self.joins.get(done) {
            for index in 0..g.inputs(block).len() {
                let operand = match g.predecessor(block, index) {
                    Some(source) => match self.defined_in(g, source) {
                        Some(defined) => defined,
                        None => self.look_above(g, source)?,
                    },
                    None => Source::Never,
                };
                self.joins[done].operands.push(operand);
            }
            done += 1;
        }
        Ok(())
    }

    /// Lets each join with only one source stand for that, and says whether all such joins were found.
    fn skip_needless_joins(&mut self) -> bool {
        for _ in 0..MOST_SWEEPS {
            let mut has_skipped = false;
            // The search went backwards, so this mostly visits a join after its operands.
            for number in (0..self.joins.len()).rev() {
                let join = &self.joins[number];
                if join.outcome.is_none() && !self.guide.demands_phi(join.block) {
                    self.joins[number].outcome = self.sole_source(number);
                    has_skipped |= self.joins[number].outcome.is_some();
                }
            }
            if !has_skipped {
                return true;
            }
        }
        false
    }

    fn sole_source(&mut self, number: usize) -> Option<Source> {
        let mut sole = None;
        for index in 0..self.joins[number].operands.len() {
            let source = self.resolve(self.joins[number].operands[index]);
            if source != Source::Join(number) && source != Source::Never && *sole.get_or_insert(source) != source {
                return None;
            }
        }
        sole.or(Some(Source::Nothing))
    }

    /// What a source stands for by now. The joins on the way learn it too.
    fn resolve(&mut self, source: Source) -> Source {
        let mut last = source;
        while let Source::Join(number) = last
            && let Some(outcome) = self.joins[number].outcome
        {
            last = outcome;
        }
        let mut next = source;
        while let Source::Join(number) = next
            && let Some(outcome) = &mut self.joins[number].outcome
        {
            next = std::mem::replace(outcome, last);
        }
        last
    }

    /// Makes a Phi for each join that is needed.
    fn make_phis(&mut self, g: &mut Edit<'_>) -> Vec<Node> {
        let mut phis = Vec::new();
        let mut operands = Vec::new();
        for join in self.joins.iter_mut().filter(|join| join.outcome.is_none()) {
            let phi = g.new_phi(join.block, self.definitions.mode, &[]);
            join.outcome = Some(Source::Value(phi));
            phis.push(phi);
            operands.push(std::mem::take(&mut join.operands));
        }
        for (&phi, sources) in phis.iter().zip(operands) {
            for source in sources {
                let value = self.value_of(g, source);
                g.push_input(phi, value);
            }
        }
        phis
    }

    fn value_of(&mut self, g: &mut Edit<'_>, source: Source) -> Node {
        match self.resolve(source) {
            Source::Value(value) => value,
            _ if self.definitions.mode == Mode::M => g.no_memory(),
            _ => g.make(Op::Unknown, self.definitions.mode, &[], Attr::None),
        }
    }

    /// Each block that was passed and that a definition reaches, with the value there.
    fn answers(mut self) -> Vec<(Node, Node)> {
        let mut answers = Vec::with_capacity(self.found.len());
        for (block, source) in std::mem::take(&mut self.found) {
            if let Source::Value(value) = self.resolve(source) {
                answers.push((block, value));
            }
        }
        answers
    }
}

/// One operand of a node.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub user: Node,
    pub index: usize,
}

/// The uses of `value` outside of its own block and of the settled ones. That of End is none of them.
pub(super) fn far_uses(g: &Graph, value: Node, is_settled: impl Fn(Node) -> bool) -> Vec<Use> {
    let mut uses = Vec::new();
    for (user, index) in g.uses(value) {
        if g.use_block(user, index).is_some_and(|block| block != g.block(value) && !is_settled(block)) {
            uses.push(Use { user, index });
        }
    }
    uses
}

/// Takes `values` for the definitions of one variable, and gives their uses in other blocks the one that reaches them.
pub(super) fn repair(g: &mut Edit<'_>, values: &[Node]) {
    let Some(&first) = values.first() else { return };
    let uses: Vec<Use> = values.iter().flat_map(|&value| far_uses(g, value, |_| false)).collect();
    let mut definitions = Definitions::new(g.mode(first));
    for &value in values {
        definitions.define(g.block(value), value);
    }
    for Use { user, index } in uses {
        definitions.rewire(g, user, index);
    }
}
