//! The reference interpreter.
//!
//! It computes with the evaluator that constant folding uses, checks every access to memory, and counts what it
//! executes: a measure of a pass's gain that has no noise. A division by zero, a wild access or an opaque node stops it
//! with a [`Trap`] that names the node.

mod libc;
mod machine;
mod memory;
mod plan;
mod printf;

use std::io::Write;
use std::rc::Rc;

pub use libc::LIBC;
pub use memory::Memory;
use slotmap::SecondaryMap;

use self::plan::Plan;
use crate::ir::{Entity, Map, Mode, Node, Program, Value};

/// Why a program stopped before it returned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It called `exit`.
    #[error("exit with status {0}")]
    Exit(i32),
    /// It divided an integer by zero, or the most negative one by -1.
    #[error("division by zero, or of the most negative integer by -1")]
    Division,
    /// It touched memory outside of any live object, wrote to a constant, or freed what it had not allocated.
    #[error("wild access of {size} bytes at {address:#x}")]
    WildAccess {
        /// The first byte.
        address: u64,
        /// The number of bytes.
        size: u64,
    },
    /// It executed as many nodes as it was allowed.
    #[error("out of fuel")]
    OutOfFuel,
    /// Its calls are nested as deeply as they were allowed.
    #[error("calls nested too deeply")]
    TooDeep,
    /// It needs more memory than it was allowed.
    #[error("out of memory")]
    OutOfMemory,
    /// It reached an Unreachable or a trap, or called `abort`.
    #[error("reached what must not be reached")]
    Unreachable,
    /// Its output could not be written.
    #[error("cannot write the output: {0}")]
    Output(std::io::ErrorKind),
    /// It needs something that the interpreter does not have, or breaks a rule of calling.
    #[error("{0}")]
    Unsupported(String),
}

/// A [`Stop`], and where it happened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("function `{function}`, {node}: {stop}")]
pub struct Trap {
    /// What happened.
    pub stop: Stop,
    /// The function.
    pub function: String,
    /// The node, such as `n12 Div signed`, with its source position if it has one.
    pub node: String,
}

/// What a host function may use.
pub struct Host<'h> {
    /// The program's memory.
    pub memory: &'h mut Memory,
    /// The program's standard output.
    pub output: &'h mut dyn Write,
    /// The arguments of the call.
    pub arguments: &'h [Value],
}

impl Host<'_> {
    /// An argument, which the call must have.
    pub fn argument(&self, index: usize) -> Result<Value, Stop> {
        self.arguments.get(index).copied().ok_or_else(|| Stop::Unsupported("the call has too few arguments".to_owned()))
    }
}

type HostFunction<'p> = Rc<dyn Fn(&mut Host<'_>) -> Result<Option<Value>, Stop> + 'p>;

/// How often each block was entered.
#[derive(Clone, Debug, Default)]
pub struct Profile(SecondaryMap<Entity, Vec<(Node, u64)>>);

impl Profile {
    /// Sets how often the blocks of a function were entered. Blocks that never ran are left out.
    pub fn set_blocks(&mut self, function: Entity, blocks: impl IntoIterator<Item = (Node, u64)>) {
        let ran = blocks.into_iter().filter(|&(_, entered)| entered > 0);
        self.0.insert(function, ran.collect());
    }

    /// The blocks of a function that ran, each with how often it was entered.
    pub fn blocks(&self, function: Entity) -> &[(Node, u64)] {
        self.0.get(function).map_or(&[], Vec::as_slice)
    }
}

/// Runs the functions of a program. Its memory lasts from call to call.
pub struct Interpreter<'p> {
    program: &'p Program,
    memory: Memory,
    hosts: Map<Vec<u8>, HostFunction<'p>>,
    plans: SecondaryMap<Entity, Rc<Plan>>,
    /// What was printed, unless there is a `sink`.
    output: Vec<u8>,
    sink: Option<Box<dyn Write + 'p>>,
    fuel: u64,
    executed: u64,
    depth: usize,
}

impl<'p> Interpreter<'p> {
    /// An interpreter with the functions of [`LIBC`], fuel for 2^32 nodes, 100,000 nested calls and 1 GiB of memory.
    pub fn new(program: &'p Program) -> Interpreter<'p> {
        let (hosts, plans, output) = Default::default();
        Interpreter {
            program,
            memory: Memory::new(program),
            hosts,
            plans,
            output,
            sink: None,
            fuel: 1 << 32,
            executed: 0,
            depth: 100_000,
        }
    }

    /// Stops once so many nodes have been executed.
    pub fn fuel(self, nodes: u64) -> Self {
        Interpreter { fuel: nodes, ..self }
    }

    /// Stops once so many calls are open.
    pub fn depth(self, calls: usize) -> Self {
        Interpreter { depth: calls, ..self }
    }

    /// Sends what the program prints there, instead of keeping it for [`output`](Self::output).
    pub fn print_to(self, sink: impl Write + 'p) -> Self {
        Interpreter { sink: Some(Box::new(sink)), ..self }
    }

    /// Provides the function of this name, if the program does not define it. An integer result is converted to the
    /// mode that the call expects.
    pub fn host(mut self, name: &str, function: impl Fn(&mut Host<'_>) -> Result<Option<Value>, Stop> + 'p) -> Self {
        self.hosts.insert(name.into(), Rc::new(function));
        self
    }

    /// The program's memory.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// What the program has printed.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Flushes what [`print_to`](Self::print_to) was given.
    pub fn flush(&mut self) -> std::io::Result<()> {
        self.sink.as_mut().map_or(Ok(()), Write::flush)
    }

    /// The nodes that were executed so far. All nodes of a block count when it is entered.
    pub fn executed(&self) -> u64 {
        self.executed
    }

    /// How often each block was entered so far.
    pub fn profile(&self) -> Profile {
        Profile(self.plans.iter().map(|(function, plan)| (function, plan.entered())).collect())
    }

    /// Runs the program as C does: its constructors, `entry` with `arguments` as `argv`, and its destructors. It gives
    /// the exit status.
    pub fn main(&mut self, entry: Entity, arguments: &[&[u8]]) -> Result<i32, Trap> {
        let signature = self.program.get(entry).and_then(|global| global.signature());
        let modes: Vec<Mode> = signature
            .map_or(Vec::new(), |signature| self.program.context()[signature].params.iter().map(|p| p.mode).collect());
        let argv = self.memory.strings(arguments).map_err(|stop| self.trap_at_entry(entry, stop))?;
        let passed = modes
            .iter()
            .zip([arguments.len() as u64, argv, 0])
            .map(|(&mode, bits)| Value::from_bits(mode, bits.into()));
        let passed: Vec<Value> = passed.collect();
        let status = |outcome: Result<Vec<Value>, Trap>| match outcome {
            Ok(results) => Ok(results.first().map_or(0, |status| status.signed() as i32)),
            Err(Trap { stop: Stop::Exit(status), .. }) => Ok(status),
            Err(trap) => Err(trap),
        };
        let constructed = listed(self.program, "llvm.global_ctors")
            .into_iter()
            .try_for_each(|function| self.call(function, &[]).map(drop));
        let result = status(constructed.and_then(|()| self.call(entry, &passed)))?;
        listed(self.program, "llvm.global_dtors")
            .into_iter()
            .rev()
            .try_for_each(|function| status(self.call(function, &[])).map(drop))?;
        Ok(result)
    }

    fn trap_at_entry(&self, function: Entity, stop: Stop) -> Trap {
        let function = self.program.get(function).map_or("(removed)".to_owned(), |global| global.name.to_string());
        Trap { stop, function, node: "on entry".to_owned() }
    }
}

/// The functions of a list of constructors or destructors, by priority.
fn listed(program: &Program, list: &str) -> Vec<Entity> {
    use crate::ir::Init;
    let init = program.lookup(list).and_then(|list| program[list].variable()?.init.as_ref());
    let Some(Init::Elements(entries)) = init else { return Vec::new() };
    let entry = |entry: &Init| match entry {
        Init::Elements(parts) if let [Init::Scalar(priority), Init::Address(function, 0), ..] = parts[..] => {
            Some((priority.bits(), function))
        }
        _ => None,
    };
    let mut functions: Vec<_> = entries.iter().filter_map(entry).collect();
    functions.sort_by_key(|function| function.0);
    functions.into_iter().map(|function| function.1).collect()
}
