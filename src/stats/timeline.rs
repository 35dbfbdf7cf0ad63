//! The phases on a time axis, in Chrome's trace format, which Perfetto and `chrome://tracing` show.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::ir::{Entity, Fork, Hooks, Phase};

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
    open: Vec<Duration>,
    spans: Vec<Span>,
    last: (Entity, Arc<str>),
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline { origin: Instant::now(), open: Vec::new(), spans: Vec::new(), last: Default::default() }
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

impl Timeline {
    /// Writes the JSON array of events.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        let events = self.spans.iter().map(|span| {
            let args = Arguments { function: span.function.as_deref() };
            Event {
                name: span.name,
                ph: 'X',
                ts: micros(span.start),
                dur: micros(span.length),
                pid: 1,
                tid: span.thread,
                args,
            }
        });
        Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(out), events)?)
    }
}

impl Hooks for Timeline {
    fn phase_begun(&mut self, _: Phase<'_>) {
        self.open.push(self.origin.elapsed());
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        let (now, start) = (self.origin.elapsed(), self.open.pop().unwrap_or_default());
        if let Some(g) = phase.graph.filter(|g| g.entity() != self.last.0) {
            self.last = (g.entity(), g.name().to_string().into());
        }
        let (function, thread) =
            (phase.graph.map(|_| Arc::clone(&self.last.1)), rayon::current_thread_index().unwrap_or(0));
        self.spans.push(Span { name: phase.name, function, thread, start, length: now - start });
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Timeline { origin: self.origin, ..Timeline::default() }))
    }

    fn merge(&mut self, fork: Fork) {
        self.spans.extend(fork.into_inner::<Timeline>().spans);
    }
}
