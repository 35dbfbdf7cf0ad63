//! The remarks of a function's row, from the decisions of passes and the ledger.

use super::ledger::{Followed, Page, Why, Word};
use super::rows::{Decision, Statement};
use crate::analysis::Analyses;
use crate::ir::{Context, Entity, Global, Map, Name, Node, Op, Position, Program, Text, View};
use crate::stats::report::{CallReport, Declined, Grounds, Link, PassRemark, Remark};
use crate::stats::spot::{Role, position_of_loop};

/// Spells out entities and positions.
#[derive(Clone, Copy)]
pub(super) struct Teller<'t> {
    pub program: &'t Program,
    /// The entities that passes have removed, which rows and remarks still refer to.
    pub removed: &'t Map<Entity, Global>,
}

impl<'t> Teller<'t> {
    /// An entity as it is, or as it was last.
    pub fn global(&self, entity: Entity) -> Option<&'t Global> {
        self.program.get(entity).or_else(|| self.removed.get(&entity))
    }

    pub fn name_of(&self, entity: Entity) -> String {
        self.global(entity).map(|global| global.name.to_string()).unwrap_or_default()
    }

    pub fn text(&self, text: Text) -> String {
        Name::from(&self.context()[text]).to_string()
    }

    fn context(&self) -> &'t Context {
        self.program.context()
    }

    fn name_of_callee(&self, callee: Option<Entity>) -> String {
        callee.map(|callee| self.name_of(callee)).unwrap_or_default()
    }

    fn place(&self, position: Option<Position>) -> String {
        position.map(|position| position.describe(self.context())).unwrap_or_default()
    }

    fn link(&self, function: String, position: Option<Position>) -> Link {
        match position {
            Some(Position { file, line, column, .. }) => Link { function, file: self.text(file), line, column },
            None => Link { function, ..Link::default() },
        }
    }

    /// The chain that the debug information has for a position in `holder`; none if the code was written there.
    fn chain(&self, holder: Entity, position: Option<Position>) -> Vec<Link> {
        let cx = self.context();
        let Some(position) = position.filter(|position| position.inlined_at(cx).is_some()) else { return Vec::new() };
        let function_of = |place: Position| match place.function(cx) {
            Some(_) if place.inlined_at(cx).is_none() => self.name_of(holder),
            Some(function) if function.symbol != Text::EMPTY => self.text(function.symbol),
            Some(function) => self.text(function.name),
            None => String::new(),
        };
        position.chain(cx).map(|place| self.link(function_of(place), Some(place))).collect()
    }

    fn grounds(&self, why: &Why) -> Grounds {
        let obstacle = why.obstacle.as_ref().map(|spot| spot.describe(self.context(), |it| self.name_of(it)));
        Grounds::of(&why.reason, obstacle)
    }

    pub fn decision(&self, caller: Entity, Decision { site, refusal }: &Decision) -> Remark {
        Remark {
            node: site.call.index() as u32,
            callee: self.name_of_callee(site.callee),
            outcome: refusal.as_ref().map_or(Remark::INLINED, |reason| reason.name).into(),
            caller_size: site.caller_size as u64,
            callee_size: site.callee_size as u64,
            budget: site.budget as u64,
            frame_bytes: site.frame_bytes,
            grounds: refusal.as_ref().map(|reason| Grounds::of(reason, None)).unwrap_or_default(),
            position: self.place(site.position),
            chain: self.chain(caller, site.position),
        }
    }

    pub fn statement(&self, function: Entity, statement: &Statement) -> PassRemark {
        PassRemark {
            node: statement.node.index() as u32,
            pass: statement.pass.into(),
            name: statement.name.into(),
            subject: statement.spot.subject(self.context(), |it| self.name_of(it)),
            values: statement.values.iter().map(|&(key, value)| (key.into(), value)).collect(),
            position: self.place(statement.spot.position),
            chain: self.chain(function, statement.spot.position),
        }
    }

    pub fn calls_left(&self, g: View<'_>, page: &Page) -> Vec<CallReport> {
        g.nodes_of(Op::Call).into_iter().map(|call| self.call_left(g, call, &page.call(g.entity(), call))).collect()
    }

    fn call_left(&self, g: View<'_>, call: Node, followed: &Followed) -> CallReport {
        let mut report = CallReport {
            node: call.index() as u32,
            callee: self.name_of_callee(g.callee(call)),
            reason: self.reason_of_call(g.callee(call), followed).into(),
            position: self.place(g.position(call)),
            chain: self.chain_of_call(g, call, followed),
            ..CallReport::default()
        };
        if followed.written_in != g.entity() {
            report.written_in = self.name_of(followed.written_in);
        }
        if let Some(refusal) = &followed.refusal {
            report.grounds = self.grounds(&refusal.why);
            report.callee_size = refusal.site.callee_size as u64;
            report.budget = refusal.site.budget as u64;
        }
        report
    }

    /// The inliner's reason, unless that is out of date, or the call came too late for it.
    fn reason_of_call(&self, callee: Option<Entity>, followed: &Followed) -> &'static str {
        match &followed.refusal {
            Some(refusal) if refusal.site.callee.is_some() || callee.is_none() => return refusal.why.reason.name,
            None if followed.way.is_empty() => return CallReport::NOT_CONSIDERED,
            _ => {}
        }
        match callee {
            None => "indirect",
            Some(callee) if !self.program.is_defined(callee) => "no-body",
            Some(_) if followed.refusal.is_some() => CallReport::MADE_DIRECT_LATER,
            Some(_) => CallReport::CAME_WITH_A_CYCLE,
        }
    }

    /// The way that we have seen a call come has whole names, and needs no debug information. But only the latter
    /// knows what another compiler has inlined.
    fn chain_of_call(&self, g: View<'_>, call: Node, followed: &Followed) -> Vec<Link> {
        let position = g.position(call);
        let inlined_calls = position.map_or(0, |position| position.chain(self.context()).count() - 1);
        if followed.way.is_empty() || inlined_calls > followed.way.len() {
            return self.chain(g.entity(), position);
        }
        let mut chain = vec![self.link(self.name_of(followed.written_in), position)];
        chain.extend(followed.way.iter().map(|it| self.link(self.name_of(it.function), it.position)));
        chain
    }

    /// The last words on the nodes that are still there, in the order of those.
    pub fn declined(&self, g: View<'_>, page: &Page) -> Vec<Declined> {
        let mut subjects: Vec<Option<Node>> = page.words.keys().copied().collect();
        subjects.retain(|subject| subject.is_none_or(|n| g.is_live(n)));
        subjects.sort_by_key(|subject| subject.map(Node::index));
        let mut declined = Vec::new();
        for subject in subjects {
            let n = subject.unwrap_or(g.start());
            declined.extend(page.words[&subject].iter().filter_map(|word| self.word(g, n, word)));
        }
        declined
    }

    /// The last words on a function that was deleted. Its nodes have the numbers that they had last.
    pub fn declined_in_deleted(&self, function: Entity, page: &Page) -> Vec<Declined> {
        let mut declined = Vec::new();
        for (subject, words) in &page.words {
            let index = subject.map_or(0, Node::index);
            declined.extend(words.iter().map(|word| self.declined_at(function, index, word, word.spot.position)));
        }
        declined.sort_by_key(|declined| declined.node);
        declined
    }

    /// It is `None` if the word was about a loop that is no more.
    fn word(&self, g: View<'_>, n: Node, word: &Word) -> Option<Declined> {
        let position = match word.spot.role {
            Role::Loop => {
                let loops = g.loops();
                position_of_loop(&g, &loops, loops.of(n)?)
            }
            Role::Function => self.position_of_function(g.entity()),
            _ => word.spot.position,
        };
        Some(self.declined_at(g.entity(), n.index(), word, position))
    }

    fn declined_at(&self, function: Entity, index: usize, word: &Word, position: Option<Position>) -> Declined {
        Declined {
            node: index as u32,
            pass: word.pass.into(),
            subject: word.spot.subject(self.context(), |it| self.name_of(it)),
            reason: word.why.reason.name.into(),
            grounds: self.grounds(&word.why),
            position: self.place(position),
            chain: self.chain(function, position),
        }
    }

    fn position_of_function(&self, function: Entity) -> Option<Position> {
        let source = self.global(function)?.spelling.source?;
        Some(Position::new(source.file.name, source.line, 0))
    }
}
