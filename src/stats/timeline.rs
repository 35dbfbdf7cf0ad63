//! The phases on a time axis, in Chrome's trace format, which Perfetto and `chrome://tracing` show.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use crate::ir::{Entity, Fork, Hooks, Phase, View};

struct Span {
    name: &'static str,
    function: Option<Arc<str>>,
    thread: usize,
    start: Duration,
    length: Duration,
}

/// Notes when each phase ran, and on which thread.
pub struct Timeline {
    origin: Instant,
    /// When each open phase began.
    open: Vec<Duration>,
    spans: Vec<Span>,
    /// The function of the last span, and its name, which its spans share.
    function: Entity,
    name: Arc<str>,
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline {
            origin: Instant::now(),
            open: Vec::new(),
            spans: Vec::new(),
            function: Entity::default(),
            name: Arc::default(),
        }
    }
}

/// A "complete event", with times in microseconds.
#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    ph: char,
    ts: f64,
    dur: f64,
    pid: u32,
    tid: usize,
    args: Arguments<'a>,
}

#[derive(Serialize)]
struct Arguments<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<&'a str>,
}

impl Span {
    fn event(&self) -> Event<'_> {
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        Event {
            name: self.name,
            ph: 'X',
            ts: micros(self.start),
            dur: micros(self.length),
            pid: 1,
            tid: self.thread,
            args: Arguments { function: self.function.as_deref() },
        }
    }
}

impl Timeline {
    /// Writes the JSON array of events.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut json = serde_json::Serializer::new(out);
        Ok(json.collect_seq(self.spans.iter().map(Span::event))?)
    }

    fn name_of(&mut self, g: View<'_>) -> Arc<str> {
        if g.entity() != self.function {
            self.function = g.entity();
            self.name = g.name().to_string().into();
        }
        Arc::clone(&self.name)
    }
}

impl Hooks for Timeline {
    fn phase_begun(&mut self, _: Phase<'_>) {
        self.open.push(self.origin.elapsed());
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        let end = self.origin.elapsed();
        let start = self.open.pop().unwrap_or_default();
        let function = phase.graph.map(|g| self.name_of(g));
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.spans.push(Span { name: phase.name, function, thread, start, length: end - start });
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Timeline { origin: self.origin, ..Timeline::default() }))
    }

    fn merge(&mut self, fork: Fork) {
        self.spans.extend(fork.into_inner::<Timeline>().spans);
    }
}
