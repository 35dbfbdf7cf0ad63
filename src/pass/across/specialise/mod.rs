//! Specialisation: a call with a constant argument gets a copy of its callee in which that parameter is the constant.
//!
//! Calls with the same constants share a copy. A copy may pass its constants on, to another function or to its own
//! original, so the calls in the copies are looked at in a further round. The copy keeps its signature, which makes it
//! right for any of those calls and lets each be redirected on its own.

mod gain;

use std::collections::BTreeMap;

use self::gain::Gains;
use super::constant::{Binding, Constant};
use super::entry::parameter_nodes;
use super::tidy::tidy;
use crate::analysis::{Caller, Mentions, operations_in};
use crate::ir::{
    Arguments, CallFlags, Edit, Entity, GlobalFlags, Make, Map, Node, Op, OpaqueFlags, Program, Reason, View, ops,
};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    COPY "specialise-function" Other "A function gets a copy for some constant arguments.";
    REDIRECT "call-specialised" Other "A call with those arguments goes to that copy.";
}

/// A constant is handed on through at most so many copies.
const MOST_ROUNDS: usize = 4;

pub(super) fn pass() -> Pass {
    Pass::on_program("specialise", run)
        .making(ALL, "Copies a function for constant arguments that it calls or divides by, again and again.")
        .option("size", 300usize, "The largest function that is copied, in operations.")
        .option("copies", 3usize, "The most copies of one function.")
        .option("growth", 1000usize, "The operations of all copies together, beyond 1% of the program's nodes.")
}

/// A function, with constants for some of its parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Version {
    original: Entity,
    bindings: Vec<Binding>,
}

/// What becomes of a call.
struct Decision {
    call: Node,
    copy: Result<Entity, Reason>,
}

struct Specialiser {
    gains: Gains,
    /// The copy for each version that a call has asked for, or why there is none.
    versions: Map<Version, Result<Entity, Reason>>,
    copies_of: Map<Entity, usize>,
    /// The size of each function that was to be copied, or why it cannot be.
    sizes: Map<Entity, Result<usize, &'static str>>,
    /// The copies of this round.
    fresh: Vec<Entity>,
    growth: usize,
    /// The growth that the size of the program allows for, before the option adds to it.
    allowance: usize,
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let mut specialiser = Specialiser {
        gains: Gains::default(),
        versions: Map::default(),
        copies_of: Map::default(),
        sizes: Map::default(),
        fresh: Vec::new(),
        growth: 0,
        allowance: run.program().graphs().map(|g| g.node_count()).sum::<usize>() / 100,
    };
    let mut calls = Vec::new();
    for (g, mentions) in Mentions::of_all(run.program()) {
        calls.extend(calls_with_constants(g, &mentions));
    }
    for _ in 0..MOST_ROUNDS {
        let copies = specialiser.round(run, &calls)?;
        let graphs = copies.iter().filter_map(|&copy| run.program().graph(copy));
        calls = graphs.flat_map(|g| calls_with_constants(g, &g.analysis())).collect();
    }
    Ok(())
}

fn calls_with_constants(g: View<'_>, mentions: &Mentions) -> Vec<Caller> {
    let is_wanted = |caller: &&Caller| !caller.constants.is_empty() && g.program().is_defined(caller.callee);
    mentions.calls.iter().filter(is_wanted).copied().collect()
}

impl Specialiser {
    /// Specialises the callees of some calls, and gives the new copies.
    fn round(&mut self, run: &mut Run<'_>, calls: &[Caller]) -> Result<Vec<Entity>> {
        let mut decisions = BTreeMap::<Entity, Vec<Decision>>::new();
        for caller in calls {
            let Some(version) = self.version_for(run.program(), caller) else { continue };
            let copy = match self.versions.get(&version) {
                Some(&known) => known,
                None => self.make_copy(run, version)?,
            };
            decisions.entry(caller.function).or_default().push(Decision { call: caller.call, copy });
        }

        let copies = std::mem::take(&mut self.fresh);
        let settings = run.settings();
        let callers: Vec<Entity> = decisions.keys().copied().collect();
        run.edit_each(&callers, |g| redirect(g, &decisions[&g.entity()]))?;
        run.edit_each(&copies, |g| tidy(g, settings))?;
        Ok(copies)
    }

    /// The version of its callee that a call would gain from.
    fn version_for(&mut self, program: &Program, caller: &Caller) -> Option<Version> {
        let mut wanted = Arguments::NONE;
        for place in 0..program.context()[caller.signature].params.len().min(Arguments::LAST) {
            if caller.constants.contains(place) && self.gains.pays(program, caller.callee, place) {
                wanted = wanted.with(place);
            }
        }
        if wanted.is_empty() {
            return None;
        }
        let g = program.graph(caller.function).filter(|g| g.reason_to_skip().is_none())?;
        let is_unimportant =
            (g.signature().flags | g.call_flags(caller.call)).intersects(CallFlags::COLD | CallFlags::OPT_SIZE);
        if is_unimportant || !g.is_summarised_call(caller.call) {
            return None;
        }
        let mut bindings = Vec::new();
        // A copy has the handles of its original.
        for (place, parameter) in parameter_nodes(&*program.graph(caller.callee)?)?.into_iter().enumerate() {
            if let Some(parameter) = parameter.filter(|_| wanted.contains(place))
                && let Some(constant) = Constant::of(g, g.arg(caller.call, place))
                && is_usable(program, constant)
            {
                bindings.push(Binding { parameter, constant });
            }
        }
        (!bindings.is_empty()).then_some(Version { original: caller.callee, bindings })
    }

    /// Makes the copy for a version, if the options allow it, and remembers the outcome.
    fn make_copy(&mut self, run: &mut Run<'_>, version: Version) -> Result<Result<Entity, Reason>> {
        let original = version.original;
        let mut outcome = Err(Reason::new("disabled"));
        match self.admit(run, original) {
            Err(reason) => outcome = Err(reason),
            Ok(size) => {
                let name = format!("{}.specialised", String::from_utf8_lossy(run.program()[original].name.as_bytes()));
                run.rewrite(COPY, original, |program| {
                    let copy = program.clone_entity(original, &name)?;
                    outcome = Ok(copy);
                    program.edit(copy, |g| {
                        for binding in &version.bindings {
                            binding.apply(g);
                        }
                    })
                })?;
                self.growth += size;
                *self.copies_of.entry(original).or_default() += 1;
            }
        }
        if let Ok(copy) = outcome {
            self.fresh.push(copy);
        }
        self.versions.insert(version, outcome);
        Ok(outcome)
    }

    /// The size of a function that may get a further copy.
    fn admit(&mut self, run: &Run<'_>, function: Entity) -> Result<usize, Reason> {
        let settings = run.settings();
        let copies = self.copies_of.get(&function).copied().unwrap_or(0) + 1;
        let most_copies: usize = settings.option("copies");
        if copies > most_copies {
            let reason = Reason::new("too-many-copies").measured(copies, "copies", most_copies);
            return Err(reason.admitted_by("specialise.copies", copies));
        }
        let size = (*self.sizes.entry(function).or_insert_with(|| size_if_copyable(run.program(), function)))?;
        let largest: usize = settings.option("size");
        if size > largest {
            return Err(Reason::new("too-large")
                .measured(size, "operations", largest)
                .admitted_by("specialise.size", size));
        }
        let growth = self.growth + size;
        let most_growth = self.allowance.saturating_add(settings.option("growth"));
        if growth > most_growth {
            let reason = Reason::new("too-much-growth").measured(growth, "operations", most_growth);
            return Err(reason.admitted_by("specialise.growth", growth - self.allowance));
        }
        Ok(size)
    }
}

/// Can the constant be called, or divided by?
fn is_usable(program: &Program, constant: Constant) -> bool {
    match constant {
        Constant::Number(value) => !value.mode().is_pointer() && !value.is_zero(),
        Constant::Address(entity) => program.signature(entity).is_some(),
    }
}

/// The size of a function; or why the program could tell a copy from it.
fn size_if_copyable(program: &Program, function: Entity) -> Result<usize, &'static str> {
    let g = program.graph(function).ok_or("no-body")?;
    if program[function].is_interposable() {
        Err("interposable")
    } else if program[function].flags.contains(GlobalFlags::KEPT) || g.has_observable_activations() {
        Err("observable-activations")
    } else if g.nodes().any(|n| g.label(n).is_some() || !g.may_duplicate(n) || is_assembly(g, n)) {
        Err("must-not-be-duplicated")
    } else {
        Ok(operations_in(&g))
    }
}

/// Assembly may define a symbol, which a copy would define again.
fn is_assembly(g: View<'_>, n: Node) -> bool {
    g.op(n) == Op::ASM
        || g.parts(n).is_some_and(|ops::Opaque { opaque, .. }| opaque.flags.contains(OpaqueFlags::ASSEMBLY))
}

fn redirect(g: &mut Edit<'_>, decisions: &[Decision]) {
    for &Decision { call, copy } in decisions {
        match copy {
            Err(reason) => g.decline(call, reason),
            Ok(copy) => {
                g.rewrite(REDIRECT, call, |g| {
                    let callee = g.address(copy);
                    g.set_input(call, ops::Call::CALLEE, callee);
                });
            }
        }
    }
}
