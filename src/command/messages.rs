//! What the command says on standard error: notes, errors and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Error, InputError};

/// The progress bars, which step aside for each message.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a line, whether or not anything still reads standard error.
pub fn say(line: impl Display) {
    let line = format!("{line}\n");
    let _ = BARS.suspend(|| io::stderr().write_all(line.as_bytes()));
}

/// Prints an error. One in an input shows the offending line.
pub fn complain(error: &Error) {
    match error {
        Error::Input(fault) => say(with_excerpt(fault)),
        _ => say(format_args!("error: {error}")),
    }
}

fn with_excerpt(fault: &InputError) -> String {
    let title = format!("{}:{}:{}: {}", fault.file, fault.line, fault.column, fault.message);
    let start = fault.mark.min(fault.excerpt.len());
    let end = fault.excerpt[start..].find([' ', ',']).map_or(fault.excerpt.len(), |length| start + length);
    let mark = AnnotationKind::Primary.span(start..end);
    let snippet = Snippet::source(&fault.excerpt).line_start(fault.line).annotation(mark);
    let renderer = if io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[Level::ERROR.primary_title(title).element(snippet)])
}

/// A bar for so many steps. It shows only on a terminal, and not for a single step.
pub fn progress(activity: &'static str, steps: usize) -> ProgressBar {
    if steps <= 1 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is well formed");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(activity);
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}
