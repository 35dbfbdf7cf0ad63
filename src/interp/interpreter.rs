//! The interpreter as its users see it.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::rc::Rc;
use std::time::Instant;

use super::libc::{self, ExitHandler, Files, Process};
use super::machine::{Host, Machine};
use super::memory::{self, Memory};
use super::profile::Profile;
use super::stop::{Stop, Trap};
use super::trace::Event;
use crate::ir::{Entity, GlobalFlags, Init, Node, Program, Value, View};

/// Runs the functions of a program. Its memory lasts from call to call.
///
/// Unless you connect it, it touches nothing outside: the input is empty, the output is kept, files live in memory, and
/// the clock says the same in every run.
pub struct Interpreter<'p> {
    machine: Machine<'p>,
    process: Process<'p>,
}

impl<'p> Interpreter<'p> {
    /// An interpreter with fuel for 2^40 nodes, 100,000 nested calls and 1 GiB of memory.
    pub fn new(program: &'p Program) -> Interpreter<'p> {
        let memory = memory::load(program, |global| libc::is_standard_stream(global.name.as_bytes()));
        Interpreter { machine: Machine::new(program), process: Process::new(program, memory) }
    }

    /// Stops once so many nodes have been executed.
    pub fn fuel(mut self, nodes: u64) -> Self {
        self.machine.fuel = nodes;
        self
    }

    /// Stops once so many calls are open.
    pub fn depth(mut self, calls: usize) -> Self {
        self.machine.most_frames = calls;
        self
    }

    /// Sends the standard output there, instead of keeping it for [`output`](Self::output).
    pub fn print_to(mut self, sink: impl Write + 'p) -> Self {
        self.process.output.writer = Some(Box::new(sink));
        self
    }

    /// Sends the standard error there, instead of keeping it for [`error_output`](Self::error_output).
    pub fn errors_to(mut self, sink: impl Write + 'p) -> Self {
        self.process.errors.writer = Some(Box::new(sink));
        self
    }

    /// Takes the standard input from there.
    pub fn read_from(mut self, source: impl Read + 'p) -> Self {
        self.process.set_input(source);
        self
    }

    /// Says which files the program may touch.
    pub fn files(mut self, access: Files) -> Self {
        self.process.files.access = access;
        self
    }

    /// Gives the program these environment variables, as names and values.
    pub fn environment(mut self, variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>) -> Self {
        for (name, value) in variables {
            let entry = [name.as_ref().as_encoded_bytes(), value.as_ref().as_encoded_bytes()].join(&b'=');
            self.process.environment.push(entry);
        }
        self
    }

    /// Lets the program see the real time.
    pub fn real_clock(mut self) -> Self {
        self.process.started = Some(Instant::now());
        self
    }

    /// Provides the function of this name, if the program does not define it. An integer result is converted to the
    /// mode that the call expects.
    pub fn host(mut self, name: &str, function: impl Fn(&mut Host<'_>) -> Result<Option<Value>, Stop> + 'p) -> Self {
        self.machine.hosts.insert(name.into(), Rc::new(function));
        self
    }

    /// Calls `watcher` whenever a scalar node gets its value, Phis, Projs and constants included. It applies to the
    /// functions that have not run yet.
    pub fn watch(mut self, watcher: impl FnMut(View<'_>, Node, Value) + 'p) -> Self {
        self.machine.watcher = Some(Box::new(watcher));
        self
    }

    /// With `true`, stops at a node that breaks its [promises](crate::ir::Promises), or at a value that contradicts its
    /// [facts](crate::ir::ValueFacts). It applies to the functions that have not run yet.
    pub fn checking(mut self, checks: bool) -> Self {
        self.machine.checks_promises = checks;
        self
    }

    /// Keeps a [`trace`](Self::trace).
    pub fn tracing(mut self) -> Self {
        self.machine.trace = Some(Vec::new());
        self
    }

    /// The program that it runs.
    pub fn program(&self) -> &'p Program {
        self.machine.program
    }

    /// The program's memory.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.process.memory
    }

    /// What the program has printed.
    pub fn output(&self) -> &[u8] {
        &self.process.output.kept
    }

    /// What the program has written to its standard error.
    pub fn error_output(&self) -> &[u8] {
        &self.process.errors.kept
    }

    /// The volatile accesses and the calls of host functions since [`tracing`](Self::tracing).
    pub fn trace(&self) -> &[Event] {
        self.machine.trace.as_deref().unwrap_or_default()
    }

    /// Flushes the standard streams and the program's open files.
    pub fn flush(&mut self) -> std::io::Result<()> {
        self.process.flush_all()
    }

    /// The nodes that were executed so far. All nodes of a block count when it is entered.
    pub fn executed(&self) -> u64 {
        self.machine.executed
    }

    /// How often each block was entered so far.
    pub fn profile(&self) -> Profile {
        self.machine.profile()
    }

    /// Calls a defined function with scalars, and gives its results.
    pub fn call(&mut self, function: Entity, arguments: &[Value]) -> Result<Vec<Value>, Trap> {
        let function = self.resolve(function);
        let takes_them = |g: View<'_>| {
            let modes = g.signature().params.iter().map(|param| param.mode);
            modes.eq(arguments.iter().map(|value| value.mode())) && arguments.iter().all(|it| it.mode().is_scalar())
        };
        let outcome = if self.program().graph(function).is_some_and(takes_them) {
            self.machine.call(&mut self.process, function, arguments)
        } else {
            Err(Stop::Unsupported("it has no body, or takes other arguments".to_owned()))
        };
        outcome.map_err(|stop| self.give_up(function, stop))
    }

    /// Runs the program as C does: its constructors, `entry` with `arguments` as `argv`, the handlers of `atexit`, and
    /// its destructors. It gives the exit status.
    pub fn main(&mut self, entry: Entity, arguments: &[&[u8]]) -> Result<i32, Trap> {
        let entry = self.resolve(entry);
        let status = match self.run_main(entry, arguments) {
            Ok(status) => status,
            Err(stop) => match self.give_up(entry, stop) {
                Trap { stop: Stop::Exit(status), .. } => status,
                trap => return Err(trap),
            },
        };
        self.flush().map_err(|error| self.give_up(entry, Stop::Output(error.kind())))?;
        Ok(status)
    }

    fn run_main(&mut self, entry: Entity, arguments: &[&[u8]]) -> Result<i32, Stop> {
        let Interpreter { machine, process } = self;
        let program = machine.program;
        if program.graph(entry).is_none() {
            return Err(Stop::Unsupported("it has no body".to_owned()));
        }
        let argv = process.memory.create_strings(arguments)?;
        let envp = process.memory.create_strings(&process.environment)?;
        let passed = [(arguments.len() as i64).into(), process.memory.pointer(argv), process.memory.pointer(envp)];
        // Handlers run last to first, so the destructors follow all that the program registers.
        for destructor in listed(program, GlobalFlags::LISTS_DESTRUCTORS) {
            process.exit_handlers.push(ExitHandler { function: process.memory.address_of(destructor), argument: 0 });
        }
        for constructor in listed(program, GlobalFlags::LISTS_CONSTRUCTORS) {
            machine.call_back(process, process.memory.address_of(constructor), &passed)?;
        }
        let status = machine.call_back(process, process.memory.address_of(entry), &passed)?;
        libc::run_exit_handlers(process, &mut |process, handler, arguments| {
            machine.call_back(process, handler, arguments)
        })?;
        Ok(status.map_or(0, |status| status.signed() as i32))
    }

    /// The function that an entity names, also through aliases.
    fn resolve(&self, entity: Entity) -> Entity {
        let memory = &self.process.memory;
        memory.sealed_around(memory.address_of(entity)).unwrap_or(entity)
    }

    /// Describes a stop in a call of `function`, and closes all open calls.
    fn give_up(&mut self, function: Entity, stop: Stop) -> Trap {
        let stop = self.explain(stop);
        let trap = self.machine.trap(&stop).unwrap_or_else(|| {
            let name = self.program().get(function).map(|global| global.name.to_string());
            Trap { stop, function: name.unwrap_or_else(|| "(removed)".to_owned()), node: "on entry".to_owned() }
        });
        self.machine.keep_frames(&mut self.process.memory, 0);
        trap
    }

    /// An access to a variable that has no bytes here is not the program's fault.
    fn explain(&self, stop: Stop) -> Stop {
        let Stop::WildAccess { address, .. } = stop else { return stop };
        let Some(global) = self.process.memory.sealed_around(address).map(|entity| &self.program()[entity]) else {
            return stop;
        };
        match global.variable() {
            Some(variable) if variable.init.is_none() => Stop::lacking(format_args!("the variable `{}`", global.name)),
            Some(_) => Stop::lacking(format_args!("the initial content of the variable `{}`", global.name)),
            None => stop,
        }
    }
}

/// The constructors or the destructors, by priority.
fn listed(program: &Program, kind: GlobalFlags) -> Vec<Entity> {
    let mut functions = Vec::new();
    for (_, global) in program.globals() {
        if !global.flags.contains(kind) {
            continue;
        }
        let Some(Init::Elements(entries)) = global.variable().and_then(|list| list.init.as_ref()) else { continue };
        for entry in entries {
            if let Init::Elements(parts) = entry
                && let [priority, Init::Address(function, 0), ..] = &parts[..]
            {
                let priority = if let Init::Scalar(priority) = priority { priority.bits() } else { 0 };
                functions.push((priority, *function));
            }
        }
    }
    functions.sort_by_key(|&(priority, _)| priority);
    functions.into_iter().map(|(_, function)| function).collect()
}
