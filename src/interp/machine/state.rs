//! The state of the machine.

use std::io::Write;
use std::rc::Rc;

use slotmap::SecondaryMap;

use crate::interp::libc::Provided;
use crate::interp::memory::{Memory, Origin};
use crate::interp::plan::{Plan, Registers};
use crate::interp::profile::Profile;
use crate::interp::stop::{Stop, Trap};
use crate::interp::trace::Event;
use crate::ir::{Entity, Map, Node, Program, Value, View};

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
type Watcher<'p> = Box<dyn FnMut(View<'_>, Node, Value) + 'p>;

/// What runs when a function is called.
#[derive(Clone)]
pub(super) enum Callee<'p> {
    Defined(Rc<Plan<'p>>),
    Host(HostFunction<'p>),
    Library(Provided),
}

/// An open call.
pub(super) struct Frame<'p> {
    pub plan: Rc<Plan<'p>>,
    /// Where its registers begin.
    pub base: usize,
    /// The step that is being executed.
    pub step: usize,
    /// Where its objects begin.
    pub first_object: usize,
    /// Grows from call to call.
    pub serial: u64,
    /// The address of its variadic arguments.
    pub variadic_area: u64,
}

pub(in crate::interp) struct Machine<'p> {
    pub program: &'p Program,
    pub hosts: Map<Vec<u8>, HostFunction<'p>>,
    pub watcher: Option<Watcher<'p>>,
    pub checks_promises: bool,
    /// `None` unless it was asked for.
    pub trace: Option<Vec<Event>>,
    /// The nodes that may be executed in all.
    pub fuel: u64,
    pub executed: u64,
    pub most_frames: usize,
    pub(super) callees: SecondaryMap<Entity, Callee<'p>>,
    pub(super) frames: Vec<Frame<'p>>,
    /// Those of all frames, and beyond them some that hold stale values.
    pub(super) registers: Vec<u64>,
    /// The addresses of the objects that die with the frames, the innermost frame's last.
    pub(super) objects: Vec<u64>,
    pub(super) calls_made: u64,
    /// How many library functions are calling the program back.
    pub(super) nesting: usize,
    /// What the last exception carried for its landing pad.
    pub(super) exception: u64,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program) -> Machine<'p> {
        Machine {
            program,
            hosts: Map::default(),
            watcher: None,
            checks_promises: false,
            trace: None,
            fuel: 1 << 40,
            executed: 0,
            most_frames: 100_000,
            callees: SecondaryMap::new(),
            frames: Vec::new(),
            registers: Vec::new(),
            objects: Vec::new(),
            calls_made: 0,
            nesting: 0,
            exception: 0,
        }
    }

    /// The innermost call.
    pub(super) fn frame(&mut self) -> &mut Frame<'p> {
        self.frames.last_mut().expect("steps run only while a call is open")
    }

    /// The registers of the innermost call.
    pub(super) fn frame_registers(&mut self) -> Registers<'_> {
        let base = self.frame().base;
        Registers { words: &mut self.registers[base..], cx: self.program.context() }
    }

    /// The address of a new object that dies with the innermost call.
    pub(super) fn create_object(&mut self, memory: &mut Memory, size: u64, align: u32) -> Result<u64, Stop> {
        let address = memory.create(size, align, Origin::Frame)?;
        self.objects.push(address);
        Ok(address)
    }

    /// Ends the objects of frames until only `count` are left.
    pub(super) fn keep_objects(&mut self, memory: &mut Memory, count: usize) {
        while self.objects.len() > count
            && let Some(object) = self.objects.pop()
        {
            memory.release(object, Origin::Frame).expect("only the machine ends the objects of frames");
        }
    }

    /// Closes calls until only `count` are open.
    pub fn keep_frames(&mut self, memory: &mut Memory, count: usize) {
        if let Some(outermost_closed) = self.frames.get(count) {
            self.keep_objects(memory, outermost_closed.first_object);
        }
        self.frames.truncate(count);
    }

    pub fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        for (function, callee) in &self.callees {
            if let Callee::Defined(plan) = callee {
                profile.set_blocks(function, plan.entered());
            }
        }
        profile
    }

    /// Says where the machine stands; `None` if no call is open.
    pub fn trap(&self, stop: &Stop) -> Option<Trap> {
        let frame = self.frames.last()?;
        let g = frame.plan.g;
        let n = *frame.plan.nodes.get(frame.step)?;
        let mut node = format!("{n} {}", g.describe(n));
        if let Some(source) = g.source(n) {
            node += &format!(" at {source}");
        }
        Some(Trap { stop: stop.clone(), function: g.name().to_string(), node })
    }
}
