//! Instrumenting a whole program, and turning its counters into a profile.

use std::ops::Range;

use super::flow::Flow;
use super::instrument::{Counter, Runtime, count_blocks};
use crate::Result;
use crate::interp::Profile;
use crate::ir::{
    CallFlags, Definition, Entity, Global, GlobalFlags, Hooks, Init, Linkage, Program, Set, Signature, Type, Variable,
};

/// The name of the pass.
const PASS: &str = "count-blocks";

#[derive(Debug)]
struct CountedFunction {
    entity: Entity,
    flow: Flow,
    /// Its part of the array of counters.
    places: Range<usize>,
}

/// The counters of an instrumented program, and what they mean.
///
/// [`Executable`](super::Executable) does all of this for you. Use it directly to run a program in some other way.
#[derive(Debug)]
pub struct BlockCounters {
    functions: Vec<CountedFunction>,
    count: usize,
}

impl BlockCounters {
    /// The thread-local pointer to the counters, which an instrumented program defines.
    pub const POINTER: &str = "__irscope_counters";

    /// The function without parameters that an instrumented program calls while that pointer is null. It must point it
    /// to [`count`](Self::count) zeroed integers of 64 bits.
    pub const ATTACH: &str = "__irscope_attach";

    /// Makes every function count its blocks, except those that are naked, only carried as text, or resolve an ifunc.
    pub fn instrument(program: &mut Program, mut hooks: impl Hooks) -> Result<BlockCounters> {
        let mut functions = Vec::new();
        let mut count = 0;
        let resolvers = resolvers(program);
        for g in program.graphs() {
            let can_be_edited = g.unmodelled().is_none() && !g.signature().flags.contains(CallFlags::NAKED);
            if can_be_edited && !resolvers.contains(&g.entity()) {
                let flow = Flow::of(&g);
                let places = count..count + flow.counted().len();
                count = places.end;
                functions.push(CountedFunction { entity: g.entity(), flow, places });
            }
        }
        let entities: Vec<Entity> = functions.iter().map(|function| function.entity).collect();
        for &entity in &entities {
            // Otherwise a library's copy would run, and count nothing.
            if program[entity].linkage == Linkage::AvailableExternally {
                program.update(entity, |global| global.linkage = Linkage::Internal)?;
            }
        }

        // No pipeline runs the pass, since that would leave out the functions that must not be optimised.
        let runtime = declare_runtime(program)?;
        program.edit_each(&entities, &mut hooks, &functions, |g, index, functions| {
            let CountedFunction { flow, places, .. } = &functions[index];
            let blocks = flow.counted().zip(places.clone());
            let counters: Vec<Counter> = blocks.map(|(block, index)| Counter { block, index }).collect();
            g.run_pass(PASS, 0, None, |g| {
                count_blocks(g, &counters, runtime);
                Ok(())
            })
        })?;
        Ok(BlockCounters { functions, count })
    }

    /// How many counters there are. Many blocks need none, since their counts follow from those of others.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How often each block of the program as it was before the instrumentation was entered.
    ///
    /// # Panics
    ///
    /// If there are fewer `values` than counters.
    pub fn profile(&self, values: &[u64]) -> Profile {
        let mut profile = Profile::default();
        for CountedFunction { entity, flow, places } in &self.functions {
            profile.set_blocks(*entity, flow.solve(&values[places.clone()]));
        }
        profile
    }
}

/// The functions that ifuncs name. The loader may call them before the C library, and so our runtime, can work.
fn resolvers(program: &Program) -> Set<Entity> {
    let mut resolvers = Set::default();
    for (_, global) in program.globals() {
        if let Definition::Foreign(ifunc) = &global.definition {
            resolvers.extend(&ifunc.entities);
        }
    }
    resolvers
}

fn declare_runtime(program: &mut Program) -> Result<Runtime> {
    let cx = program.shared_context();
    let variable = Variable::new(Type::of(cx.target().pointer), Init::Zero);
    let mut pointer = Global::new(BlockCounters::POINTER, Definition::Variable(variable));
    pointer.flags = GlobalFlags::THREAD_LOCAL;
    // Only an executable may use this model, in which one instruction reaches the variable.
    pointer.spelling.before = cx.text(" dso_local thread_local(localexec)");
    let signature = Signature { flags: CallFlags::COLD | CallFlags::NO_UNWIND, ..Signature::default() };
    Ok(Runtime {
        counters: program.add(pointer)?,
        attach: program.declare(BlockCounters::ATTACH, &signature)?,
        attach_signature: cx.signature(&signature),
    })
}
